//! How a board changes: gems go, the rest fall, new ones are drawn, and a board without a line is reshuffled.
//!
//! `roll(n)` gives a number below `n`.

use pulsegate_wire::protocol::UnitId;

use crate::wire::{Cell, Gem, Rules, Special};

/// A gem on its way through a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Piece {
    /// None for a new one.
    pub unit: Option<UnitId>,
    pub gem: Gem,
}

pub struct Outcome {
    pub destroyed: Vec<Piece>,
    pub reshuffled: bool,
}

pub fn deal(rules: &Rules, weights: &[u32], roll: &mut impl FnMut(u32) -> u32) -> Vec<Piece> {
    let mut board: Vec<Piece> = (0..rules.cells()).map(|_| draw(weights, roll)).collect();
    make_playable(rules, &mut board, roll);
    board
}

/// `line` must have been checked.
pub fn play(
    rules: &Rules,
    board: &mut [Piece],
    line: &[Cell],
    weights: &[u32],
    roll: &mut impl FnMut(u32) -> u32,
) -> Outcome {
    let mut gaps = rules.destroyed_by(line, |cell| board[usize::from(cell)].gem.special);
    let destroyed = gaps.map(|cell| board[usize::from(cell)]).collect();
    let special = rules.special_left_by(line.len());
    if let Some(&last) = line.last().filter(|_| special != Special::Plain) {
        let piece = &mut board[usize::from(last)];
        *piece = Piece { unit: None, gem: Gem { special, ..piece.gem } };
        gaps = gaps.filter(|cell| *cell != last).collect();
    }
    for column in 0..rules.columns {
        let bottom_up = (0..rules.rows).rev().map(|row| row * rules.columns + column);
        let mut kept = bottom_up.clone().filter(|cell| !gaps.contains(*cell));
        for cell in bottom_up {
            board[usize::from(cell)] = kept.next().map_or_else(|| draw(weights, roll), |from| board[usize::from(from)]);
        }
    }
    Outcome { destroyed, reshuffled: make_playable(rules, board, roll) }
}

fn draw(weights: &[u32], roll: &mut impl FnMut(u32) -> u32) -> Piece {
    let (ticket, mut total) = (roll(weights.iter().sum()), 0);
    let colour = weights.iter().position(|weight| {
        total += weight;
        ticket < total
    });
    Piece { unit: None, gem: Gem { colour: colour.expect("a roll below the sum") as u8, special: Special::Plain } }
}

/// Whether it had to move any gems.
fn make_playable(rules: &Rules, board: &mut [Piece], roll: &mut impl FnMut(u32) -> u32) -> bool {
    let has_line = |board: &[Piece]| rules.any_line(|cell| board[usize::from(cell)].gem.colour).is_some();
    if has_line(board) {
        return false;
    }
    for last in (1..board.len()).rev() {
        board.swap(last, roll(last as u32 + 1) as usize);
    }
    // Shuffling until a line appears would have no bound.
    if !has_line(board) {
        plant_line(rules, board, roll);
    }
    true
}

/// Gathers gems of the commonest colour on a stretch of the path that snakes through the rows.
fn plant_line(rules: &Rules, board: &mut [Piece], roll: &mut impl FnMut(u32) -> u32) {
    let count = |colour: &u8| board.iter().filter(|piece| piece.gem.colour == *colour).count();
    let colour = (0..rules.colours.len() as u8).max_by_key(count).expect("there are colours");
    let on_snake = |step: u8| {
        let (row, along) = (step / rules.columns, step % rules.columns);
        usize::from(row * rules.columns + if row % 2 == 0 { along } else { rules.columns - 1 - along })
    };
    let first = roll(u32::from(rules.cells() - rules.line_min) + 1) as u8;
    let stretch: Vec<usize> = (first..first + rules.line_min).map(on_snake).collect();
    for (placed, &cell) in stretch.iter().enumerate() {
        let is_spare = |other: &usize| board[*other].gem.colour == colour && !stretch[..placed].contains(other);
        let spare = (0..board.len()).find(is_spare).expect("the data's check leaves some colour enough gems");
        board.swap(cell, spare);
    }
}
