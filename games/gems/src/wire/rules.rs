//! The briefing, which everyone in a room gets. No team's pool rule is in it.

pub use pulsegate_heroes::wire::{Colour, Effect};
use serde::{Deserialize, Serialize};

/// The most columns or rows of a board.
pub const SIDE_CELLS_MAX: u8 = 9;
/// The cells of the largest board, and so the longest that a line can be.
pub const CELLS_MAX: usize = (SIDE_CELLS_MAX * SIDE_CELLS_MAX) as usize;
/// The most colours that a battle can have.
pub const COLOURS_MAX: usize = 7;

/// The board and the numbers of one battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// Ticks a second.
    pub tick_rate: u32,
    /// A board's width in cells, at most [`SIDE_CELLS_MAX`].
    pub columns: u8,
    /// A board's height in cells, at most [`SIDE_CELLS_MAX`].
    pub rows: u8,
    /// Those in play. Rows give a colour as an index into this.
    pub colours: Vec<Colour>,
    /// The fewest gems that make a line.
    pub line_min: u8,
    /// The fewest gems of a line that leaves a bomb, and a star.
    pub bomb_line: u8,
    /// The fewest gems of a line that leaves a star, in place of a bomb.
    pub star_line: u8,
    /// What each gem of a line past `line_min` adds to its damage.
    pub bonus_percent: u32,
    /// The share of an attack that a gem is worth if no standing hero of the team has its colour.
    pub off_colour_percent: u32,
    /// From the room's opening until the first turn.
    pub countdown_ticks: u32,
    /// How long a player has for a line before the turn passes on.
    pub turn_ticks: u32,
    /// From a line until the next turn opens.
    pub fall_ticks: u32,
    /// The time limit, at which the team with the greater share of its health wins.
    pub battle_ticks: u32,
    /// How long the room stays open after the end.
    pub result_ticks: u32,
}

impl Rules {
    /// How many cells a board has. Every cell's number is below this.
    pub fn cells(&self) -> u8 {
        self.columns * self.rows
    }

    /// The damage of a line of this length, beside 100 for the shortest.
    pub fn strength_percent(&self, gems: usize) -> u32 {
        100 + self.bonus_percent * (gems as u32).saturating_sub(self.line_min.into())
    }
}
