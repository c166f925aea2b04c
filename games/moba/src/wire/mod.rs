//! The MOBA's messages. `games/moba/README.md` has the rules.
//!
//! A client gives orders as requests and sends no controls. Everything that happens, the kill feed included, is in
//! snapshot rows rather than events, so spectators, replays and players who reconnect miss nothing.
//!
//! Positions are in map units, from the top left corner, with y growing downwards. Team 0 is on the left of the
//! built-in maps.

mod briefing;
mod orders;
mod point;
mod rows;

pub use briefing::*;
pub use orders::*;
pub use point::Point;
pub use rows::*;

use pulsegate_wire::snapshot::Audience;

/// The name by which requests and the command line know this mode.
pub const MODE: &str = "moba";

/// The team of jungle monsters. The players' teams are 0 and 1.
pub const NEUTRAL: u8 = 2;
/// The most heroes in a team.
pub const TEAM_SEATS_MAX: usize = 5;
/// How many skills each hero has. Slots count from 0.
pub const SKILL_SLOTS: usize = 4;
/// How many items a hero can carry. Slots count from 0.
pub const ITEM_SLOTS: usize = 6;
/// A skill's highest rank. Ranks count from 1, and 0 is not learned.
pub const RANKS: usize = 5;

/// The audience that a team's players hold.
pub fn team_audience(team: u8) -> Audience {
    1 + Audience::from(team)
}
