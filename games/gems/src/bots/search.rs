//! Choosing a line.

use crate::wire::{Cell, CellSet, Gem, Rules, Special};

/// The longest path is a hard problem on a board of one colour, so the search from each gem stops after this many steps.
const STEPS_PER_START_MAX: u32 = 40;
/// What a special gem is taken to be worth, in gems of its colour.
const BOMB_GEMS: u32 = 2;
const STAR_GEMS: u32 = 4;

/// Given the board and what a gem of each colour is worth.
pub type Search = fn(&Rules, &[Gem], &[u32]) -> Option<Vec<Cell>>;

pub fn first_line(rules: &Rules, board: &[Gem], _: &[u32]) -> Option<Vec<Cell>> {
    rules.any_line(|cell| board[usize::from(cell)].colour)
}

pub fn best_line(rules: &Rules, board: &[Gem], worth: &[u32]) -> Option<Vec<Cell>> {
    let colour_at = |cell: Cell| board[usize::from(cell)].colour;
    let links_of = |cell| rules.neighbours(cell).filter(|next| colour_at(*next) == colour_at(cell)).collect();
    let links = (0..rules.cells()).map(links_of).collect();
    let best = (0, first_line(rules, board, worth)?);
    let mut walk = Walk { rules, board, worth, links, line: Vec::new(), steps_left: 0, best };
    for start in 0..rules.cells() {
        walk.steps_left = STEPS_PER_START_MAX;
        walk.visit(start, CellSet::default());
    }
    Some(walk.best.1)
}

struct Walk<'a> {
    rules: &'a Rules,
    board: &'a [Gem],
    worth: &'a [u32],
    /// By cell: its neighbours of the same colour.
    links: Vec<CellSet>,
    line: Vec<Cell>,
    steps_left: u32,
    best: (u32, Vec<Cell>),
}

impl Walk<'_> {
    fn visit(&mut self, cell: Cell, taken: CellSet) {
        let taken = taken.with(cell);
        let onward = self.links[usize::from(cell)].without(taken);
        self.line.push(cell);
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 || onward == CellSet::default() {
            self.weigh();
        }
        for next in onward {
            if self.steps_left > 0 {
                self.visit(next, taken);
            }
        }
        self.line.pop();
    }

    fn weigh(&mut self) {
        let Self { rules, board, worth, line, .. } = self;
        if line.len() < rules.line_min.into() {
            return;
        }
        let worth_of = |cell: Cell| worth[usize::from(board[usize::from(cell)].colour)];
        let destroyed: u32 = rules.destroyed_by(line, |cell| board[usize::from(cell)].special).map(worth_of).sum();
        let left_gems = match rules.special_left_by(line.len()) {
            Special::Plain => 0,
            Special::Bomb => BOMB_GEMS,
            Special::Star => STAR_GEMS,
        };
        let score = (destroyed + left_gems * worth_of(line[0])).saturating_mul(rules.strength_percent(line.len()));
        if score > self.best.0 {
            self.best = (score, line.clone());
        }
    }
}
