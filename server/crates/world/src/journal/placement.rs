//! What a machine of a cluster must still know of a room after a restart.

use serde::{Deserialize, Serialize};

/// Whom the lobby has given a room to. A node keeps only the term.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    /// The only node that the lobby listens to about this room.
    pub node: u64,
    /// Rises each time that the room is given to a node. 0 if an older build did that.
    pub term: u64,
    /// For a persistent room: the last batch of its ticks that the lobby has taken, which the next must name.
    pub head: u64,
    /// Whether the lobby has taken its result, so that it can no longer be voided.
    pub has_result: bool,
    /// Why it is to be voided, and the words for its players.
    pub voiding: Option<(String, String)>,
}
