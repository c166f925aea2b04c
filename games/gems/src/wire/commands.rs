//! What a player can ask of a gem room.

use pulsegate_wire::command;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::protocol::login::Empty;
use serde::{Deserialize, Serialize};

/// Plays the turn. Cells are wide numbers, so that one off the board is refused as that.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// The [`BoardRow::version`](super::BoardRow::version) that the line was drawn on.
    pub board: u32,
    pub cells: Vec<i32>,
}
command!(Link, FIGHT, "link", Empty);

/// Shows teammates the whole line so far, which may be short or empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    pub board: u32,
    pub cells: Vec<i32>,
}
command!(Trace, FIGHT, "trace", Empty);

/// Uses the charged skill of the player's own hero, on anyone's turn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cast {}
command!(Cast, FIGHT, "cast", Empty);

/// Sets the enemy that the whole team attacks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aim {
    pub target: UnitId,
}
command!(Aim, FIGHT, "aim", Empty);

/// The codes of this mode's refusals.
pub mod refused {
    pub const NOT_STARTED: &str = "not_started";
    pub const BATTLE_OVER: &str = "battle_over";
    pub const OLD_BOARD: &str = "old_board";
    pub const OUT_OF_TURN: &str = "out_of_turn";
    pub const STILL_FALLING: &str = "still_falling";
    pub const TOO_SHORT: &str = "too_short";
    pub const OFF_BOARD: &str = "off_board";
    pub const REPEATED_GEM: &str = "repeated_gem";
    pub const BROKEN_LINE: &str = "broken_line";
    pub const MIXED_COLOURS: &str = "mixed_colours";
    pub const NOT_CHARGED: &str = "not_charged";
    pub const HERO_DOWN: &str = "hero_down";
    pub const BAD_TARGET: &str = "bad_target";
}
