//! What an operator does to one player.

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::event;

impl Refusal {
    /// The reason says why, and for how long.
    pub const BANNED: &str = "banned";
    /// For a chat line. The reason says why, and for how long.
    pub const MUTED: &str = "muted";
    /// For chat, invitations and rated queues, from an account that is new at a banned or muted player's address.
    pub const PROBATION: &str = "probation";
}

/// After a kick or a ban nothing more is answered, and the link soon ends with
/// [`Goodbye::Removed`](super::login::Goodbye::Removed).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moderated {
    /// What was done, for programs.
    pub measure: Measure,
    /// For the player to read: what was done, why, and for how long.
    pub text: String,
}
event!(Moderated, LOGIN, "moderated");

/// What an operator has done to the player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Disconnected, and free to come back.
    Kicked,
    /// Disconnected, and kept out while the ban lasts.
    Banned,
    /// May play, but not chat.
    Muted,
    /// May chat again.
    Unmuted,
}
