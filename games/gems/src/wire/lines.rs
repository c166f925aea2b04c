//! What makes a line, and what it destroys. A board is its gems in order of cell.

use pulsegate_wire::protocol::Refusal;
use serde::{Deserialize, Serialize};

use super::{Rules, refused};

/// Counts row by row from the top left.
pub type Cell = u8;

/// What lies in one cell of a board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gem {
    /// An index into [`Rules::colours`].
    pub colour: u8,
    /// Whether it is a bomb, a star or neither.
    pub special: Special,
}

/// What a gem takes with it when it is destroyed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Special {
    /// Nothing.
    #[default]
    Plain = 0,
    /// Its neighbours.
    Bomb = 1,
    /// Its row and its column.
    Star = 2,
}

/// Iterates in ascending order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CellSet(u128);

impl CellSet {
    /// Whether the cell is in the set. Cells must be below 128.
    pub fn contains(self, cell: Cell) -> bool {
        self.0 >> cell & 1 == 1
    }

    /// A copy with this cell added.
    pub fn with(self, cell: Cell) -> Self {
        Self(self.0 | 1 << cell)
    }

    /// The cells of this set that are not in `other`.
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Iterator for CellSet {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        let lowest = self.0.trailing_zeros();
        self.0 &= self.0.checked_sub(1)?;
        Some(lowest as Cell)
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::default(), Self::with)
    }
}

/// Why some cells make no line. Its message is for the player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum LineFault {
    /// It has fewer gems than the least allowed, which this holds.
    #[error("A line needs at least {0} gems.")]
    TooShort(u8),
    /// One of the cells is not on the board.
    #[error("That line leaves the board.")]
    OffBoard,
    /// It takes a gem twice.
    #[error("A line cannot take a gem twice.")]
    Repeated,
    /// A gem does not touch the one before it, even diagonally.
    #[error("Each gem of a line must touch the one before it.")]
    Broken,
    /// Its gems are not all of one colour.
    #[error("All gems of a line must have one colour.")]
    Mixed,
}

impl From<LineFault> for Refusal {
    fn from(fault: LineFault) -> Self {
        let code = match fault {
            LineFault::TooShort(_) => refused::TOO_SHORT,
            LineFault::OffBoard => refused::OFF_BOARD,
            LineFault::Repeated => refused::REPEATED_GEM,
            LineFault::Broken => refused::BROKEN_LINE,
            LineFault::Mixed => refused::MIXED_COLOURS,
        };
        Self::new(code, fault.to_string())
    }
}

impl Rules {
    /// Diagonals included.
    pub fn neighbours(&self, cell: Cell) -> CellSet {
        let around = |at: u8, size: u8| at.saturating_sub(1)..(at + 2).min(size);
        let columns = around(cell % self.columns, self.columns);
        let cells_of = |row: u8| columns.clone().map(move |column| row * self.columns + column);
        around(cell / self.columns, self.rows).flat_map(cells_of).filter(|other| *other != cell).collect()
    }

    /// Checks all that makes a line but its length, so that it serves for one that is still being drawn.
    pub fn check_path(&self, cells: &[i32], colour_at: impl Fn(Cell) -> u8) -> Result<Vec<Cell>, LineFault> {
        let mut line: Vec<Cell> = Vec::new();
        for &cell in cells {
            let cell = Cell::try_from(cell).ok().filter(|cell| *cell < self.cells()).ok_or(LineFault::OffBoard)?;
            match line.last() {
                _ if line.contains(&cell) => return Err(LineFault::Repeated),
                Some(&last) if !self.neighbours(last).contains(cell) => return Err(LineFault::Broken),
                Some(&last) if colour_at(last) != colour_at(cell) => return Err(LineFault::Mixed),
                _ => line.push(cell),
            }
        }
        Ok(line)
    }

    /// Checks a finished line as the server does, length included, and gives its cells.
    pub fn check_line(&self, cells: &[i32], colour_at: impl Fn(Cell) -> u8) -> Result<Vec<Cell>, LineFault> {
        let line = self.check_path(cells, colour_at)?;
        if line.len() < self.line_min.into() { Err(LineFault::TooShort(self.line_min)) } else { Ok(line) }
    }

    /// One of the shortest lines, unless the board has none.
    pub fn any_line(&self, colour_at: impl Fn(Cell) -> u8) -> Option<Vec<Cell>> {
        let mut line = Vec::new();
        (0..self.cells()).any(|cell| self.extend(&mut line, cell, &colour_at)).then_some(line)
    }

    fn extend(&self, line: &mut Vec<Cell>, cell: Cell, colour_at: &impl Fn(Cell) -> u8) -> bool {
        line.push(cell);
        let mut onward = self.neighbours(cell).filter(|next| colour_at(*next) == colour_at(cell));
        let found = line.len() >= self.line_min.into()
            || onward.any(|next| !line.contains(&next) && self.extend(line, next, colour_at));
        if !found {
            line.pop();
        }
        found
    }

    /// A line's gems and those that its special gems take with them, which may be special in turn.
    pub fn destroyed_by(&self, line: &[Cell], special_at: impl Fn(Cell) -> Special) -> CellSet {
        let mut destroyed: CellSet = line.iter().copied().collect();
        let mut spent = CellSet::default();
        while let Some(cell) = destroyed.without(spent).next() {
            spent = spent.with(cell);
            let in_line_with = |other: &Cell| {
                other / self.columns == cell / self.columns || other % self.columns == cell % self.columns
            };
            destroyed = match special_at(cell) {
                Special::Plain => continue,
                Special::Bomb => destroyed.chain(self.neighbours(cell)).collect(),
                Special::Star => destroyed.chain((0..self.cells()).filter(in_line_with)).collect(),
            };
        }
        destroyed
    }

    /// What a line of this length leaves in its last cell, unless that is `Plain`.
    pub fn special_left_by(&self, gems: usize) -> Special {
        match gems {
            _ if gems >= self.star_line.into() => Special::Star,
            _ if gems >= self.bomb_line.into() => Special::Bomb,
            _ => Special::Plain,
        }
    }
}
