//! Getting into and out of rooms, as a player or a spectator.

use serde::{Deserialize, Serialize};

use super::login::Empty;
use super::{AreaId, UnitId};
use crate::snapshot::Layout;
use crate::{command, event};

/// Asks the lobby for a seat in a drop-in arena. [`Entered`] follows the answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play {
    pub mode: String,
    /// Without one, any map of the rotation.
    #[serde(default)]
    pub map: Option<String>,
}
command!(Play, MATCH, "play", Placed);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placed {
    pub area: AreaId,
}

/// Asks the lobby to give up the seat. [`Left`] follows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leave {}
command!(Leave, MATCH, "leave", Empty);

/// Snapshots of the envelope's area follow. Sent again after a resume, a recovery or a seek: whatever the client
/// held before is then void.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entered {
    pub mode: String,
    pub map: String,
    /// Snapshots and acks of this stay carry it.
    pub incarnation: u16,
    /// The client's own unit. Spectators have none.
    pub seat: Option<UnitId>,
    /// The next input must be numbered above this.
    pub last_input: u32,
    pub tick_rate: u32,
    pub layout: Layout,
    /// The game data that this mode's clients need.
    pub briefing: serde_json::Value,
}
event!(Entered, MATCH, "entered");

/// In a cluster, from the lobby: the envelope's area is on this room node, or has moved there. The client shows the
/// pass at the node's `/api/seat`, and opens a second link with the ticket that it gets. [`Entered`] comes on that.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatPass {
    /// The node's HTTP address.
    pub node: String,
    /// The SHA-256 of the node's certificate, if that is self-signed.
    pub fingerprint: Option<String>,
    /// Whether it is a spectator's.
    pub watching: bool,
    /// Good for as long as the match runs. Keep it secret.
    pub pass: String,
}
event!(SeatPass, MATCH, "pass");

impl std::fmt::Debug for SeatPass {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("SeatPass").field("node", &self.node).finish_non_exhaustive()
    }
}

/// The client is no longer in the envelope's area.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Left {
    pub why: Parting,
    /// Whether the lobby is seating the player in a next round, so that [`Entered`] follows.
    pub next_round: bool,
    /// For people to read.
    pub reason: String,
}
event!(Left, MATCH, "left");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parting {
    /// The match was played to its end.
    Finished,
    /// The match could not go on, and counts for nobody.
    Voided,
    /// The client asked to leave or stayed away too long, or everyone else left the room that it watched.
    Withdrew,
}

/// The envelope's area stands still after a restart until its players are back, or for this long at most.
/// The pause ends with the next snapshot of a later tick.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paused {
    pub waiting_for: u32,
    pub seconds_left: u32,
}
event!(Paused, MATCH, "paused");

/// Words from the operator, such as why no new matches start.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Announcement {
    pub text: String,
}
event!(Announcement, MATCH, "announcement");

/// Asks what there is to watch. This and the commands below go to area 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListMatches {}
command!(ListMatches, WATCH, "list", MatchList);

/// Lets the account list, spectate and replay the private matches of this code, until the server restarts. Case,
/// spaces and hyphens don't matter, and the answer does not tell whether there is such a match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShowCode {
    pub code: String,
}
command!(ShowCode, WATCH, "code", Empty);

/// Newest first, at most [`MatchList::LEN_MAX`] of each.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchList {
    pub live: Vec<Listing>,
    pub replays: Vec<Listing>,
}

impl MatchList {
    pub const LEN_MAX: usize = 30;
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub area: AreaId,
    pub mode: String,
    pub map: String,
    /// How long it has run, or ran.
    pub seconds: u32,
    /// The names of the people in it.
    pub players: Vec<String>,
}

/// Watches a running match without a seat, seeing only what all its players may see. [`Entered`] follows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spectate {
    pub area: AreaId,
}
command!(Spectate, WATCH, "spectate", Empty);

/// Plays a finished match's replay from its start. [`Entered`] and [`Playback`] follow.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct WatchReplay {
    pub area: AreaId,
}
command!(WatchReplay, WATCH, "replay", Empty);

/// Steers the replay being watched. What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Steer {
    pub paused: Option<bool>,
    /// 100 is real time; from 25 to 800.
    pub speed_percent: Option<u32>,
    /// A new [`Entered`] follows.
    pub seek_tick: Option<u32>,
    /// Whose view to show. A new [`Entered`] follows.
    pub team: Option<u8>,
}
command!(Steer, WATCH, "steer", Empty);

/// Stops spectating or watching a replay. [`Left`] follows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StopWatching {}
command!(StopWatching, WATCH, "stop", Empty);

/// How the replay is playing. Sent at its start and whenever that changes; it pauses by itself at the end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Playback {
    pub last_tick: u32,
    pub paused: bool,
    pub speed_percent: u32,
    /// Other rules recorded it, so it drifts between its checkpoints.
    pub approximate: bool,
    /// The team whose view is shown. None if all see the same.
    pub team: Option<u8>,
}
event!(Playback, WATCH, "playback");
