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
    /// In the order drawn. Cells count row by row from 0 at the top left.
    pub cells: Vec<i32>,
}
command!(Link, FIGHT, "link", Empty);

/// Shows teammates the whole line so far, which may be short or empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// The [`BoardRow::version`](super::BoardRow::version) that the line is being drawn on.
    pub board: u32,
    /// In the order drawn, in place of the last trace. Empty clears it.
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
    /// The seat of an enemy whose hero still stands.
    pub target: UnitId,
}
command!(Aim, FIGHT, "aim", Empty);

/// The codes of this mode's refusals.
pub mod refused {
    /// The countdown is still running. Only aiming works during it.
    pub const NOT_STARTED: &str = "not_started";
    /// The battle has been decided, and the room only shows its result.
    pub const BATTLE_OVER: &str = "battle_over";
    /// The line was drawn on a board that has since changed.
    pub const OLD_BOARD: &str = "old_board";
    /// It is a teammate's turn.
    pub const OUT_OF_TURN: &str = "out_of_turn";
    /// The next turn has not opened, since the last line's gems are still falling.
    pub const STILL_FALLING: &str = "still_falling";
    /// The line has fewer gems than `line_min`.
    pub const TOO_SHORT: &str = "too_short";
    /// One of the cells is not on the board.
    pub const OFF_BOARD: &str = "off_board";
    /// The line takes a gem twice.
    pub const REPEATED_GEM: &str = "repeated_gem";
    /// A gem does not touch the one before it, even diagonally.
    pub const BROKEN_LINE: &str = "broken_line";
    /// The gems are not all of one colour.
    pub const MIXED_COLOURS: &str = "mixed_colours";
    /// The hero's skill needs more gems of its colour.
    pub const NOT_CHARGED: &str = "not_charged";
    /// The player's hero has fallen, and cannot cast.
    pub const HERO_DOWN: &str = "hero_down";
    /// The target is not an enemy who still stands.
    pub const BAD_TARGET: &str = "bad_target";
}
