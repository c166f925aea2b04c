//! What a player keeps of the galaxy outside its rooms.

use pulsegate_wire::protocol::AreaId;
use serde::{Deserialize, Serialize};

/// The player's record `galaxy.epochs`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PastEpochs {
    /// The latest epochs in which the player had a trader, oldest first.
    pub results: Vec<EpochResult>,
}

/// How one epoch ended for a player.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EpochResult {
    /// The room that it was played in.
    pub area: AreaId,
    /// Its number in that room.
    pub epoch: u32,
    /// The title of the room's map.
    pub title: String,
    /// When it ended, by the server's clock.
    pub ended_unix_s: i64,
    /// The name of the player's trader.
    pub name: String,
    /// From 1.
    pub place: u32,
    /// How many traders there were, bots included.
    pub traders: u32,
    /// By the last count.
    pub worth: u64,
}
