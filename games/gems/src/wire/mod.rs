//! The gem battle as clients know it: its requests, its rows, its briefing and what makes a line.

mod commands;
mod lines;
mod rows;
mod rules;

pub use commands::{Aim, Cast, Link, Trace, refused};
pub use lines::{Cell, CellSet, Gem, LineFault, Special};
pub use rows::{
    AimRow, BattleRow, BoardRow, GemRow, HeroRow, PlayerRow, PoolRow, TallyRow, TraceRow, TurnRow, VitalsRow, board_of,
};
pub use rules::{CELLS_MAX, COLOURS_MAX, Colour, Effect, Rules, SIDE_CELLS_MAX};

/// The name by which requests and the command line know this mode.
pub const MODE: &str = "gems";
