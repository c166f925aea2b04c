//! Getting into and out of rooms, as a player or a spectator.

use serde::{Deserialize, Serialize};

use super::login::Empty;
use super::{AreaId, UnitId};
use crate::inputs::InputField;
use crate::snapshot::Layout;
use crate::{command, event};

/// Asks the lobby for a seat in a drop-in arena. [`Entered`] follows the answer. A party's leader brings its members.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play {
    /// The name of a mode without queues.
    pub mode: String,
    /// Without one, any map of the rotation.
    #[serde(default)]
    pub map: Option<String>,
}
command!(Play, MATCH, "play", Placed);

/// The reply to [`Play`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placed {
    /// The room in which the player has been given a seat.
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
    /// The mode's name, which says how to read the briefing and the rows.
    pub mode: String,
    /// The map's name, not its title.
    pub map: String,
    /// Snapshots and acks of this stay carry it.
    pub incarnation: u16,
    /// The client's own unit. Spectators have none.
    pub seat: Option<UnitId>,
    /// The next input must be numbered above this.
    pub last_input: u32,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The kinds of row that this room's snapshots hold.
    pub layout: Layout,
    /// The fields of the mode's typed input. Empty if its controls are one word.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub input: Vec<InputField>,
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
    /// How the stay ended, for programs.
    pub why: Parting,
    /// Whether the player, or a spectator, goes on to a next round, so that [`Entered`] follows.
    pub next_round: bool,
    /// For people to read.
    pub reason: String,
}
event!(Left, MATCH, "left");

/// How a stay in a room ended.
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

/// To the players of a match that goes on: someone has left it for good.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerLeft {
    /// The unit that they played.
    pub seat: UnitId,
    /// Show it as text, never as markup.
    pub name: String,
    /// Whether they were on the listener's team. `None` in a drop-in room.
    pub teammate: Option<bool>,
    /// Whether a bot plays on in that seat.
    pub bot: bool,
}
event!(PlayerLeft, MATCH, "player_left");

/// Leaving this made match is no escape from now on. Sent again on each new link.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FreeToLeave {
    /// What has made it so.
    pub why: Excuse,
}
event!(FreeToLeave, MATCH, "free_to_leave");

/// Why a player may leave a made match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Excuse {
    /// It is a practice without other people.
    Practice,
    /// All the opponents of the last team with people have left.
    Forfeit,
    /// The player is out of the game.
    KnockedOut,
}

/// The envelope's area stands still after a restart until its players are back, or for this long at most.
/// The pause ends with the next snapshot of a later tick.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paused {
    /// How many players have yet to come back.
    pub waiting_for: u32,
    /// Until the room goes on without them, as of sending.
    pub seconds_left: u32,
}
event!(Paused, MATCH, "paused");

/// Words from the operator, such as why no new matches start.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Announcement {
    /// For the player to read.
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
    /// A private match's code, as its players were shown it.
    pub code: String,
}
command!(ShowCode, WATCH, "code", Empty);

/// Newest first, at most [`MatchList::LEN_MAX`] of each.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchList {
    /// Running matches, for [`Spectate`].
    pub live: Vec<Listing>,
    /// Finished matches, for [`WatchReplay`].
    pub replays: Vec<Listing>,
}

impl MatchList {
    /// The most entries in each of the two lists.
    pub const LEN_MAX: usize = 30;
}

/// A match that can be watched, live or as a replay.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// What [`Spectate`] and [`WatchReplay`] take.
    pub area: AreaId,
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
    /// The map's name, not its title.
    pub map: String,
    /// How long it has run, or ran.
    pub seconds: u32,
    /// The names of the people in it.
    pub players: Vec<String>,
    /// Of a replay: whether everyone left before the match was decided.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub abandoned: bool,
}

/// Watches a running match without a seat, seeing only what all its players may see. [`Entered`] follows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spectate {
    /// The room, as in [`MatchList::live`].
    pub area: AreaId,
}
command!(Spectate, WATCH, "spectate", Empty);

/// Plays a finished match's replay from its start. [`Entered`] and [`Playback`] follow.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct WatchReplay {
    /// The room that the match was played in, as in [`MatchList::replays`].
    pub area: AreaId,
}
command!(WatchReplay, WATCH, "replay", Empty);

/// Steers the replay being watched. What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Steer {
    /// True stops the replay, and false lets it go on.
    pub paused: Option<bool>,
    /// 100 is real time; from 25 to 800.
    pub speed_percent: Option<u32>,
    /// A new [`Entered`] follows.
    pub seek_tick: Option<u32>,
    /// Shows the view of this team's first seat, or the viewer's own there. A new [`Entered`] follows.
    pub team: Option<u8>,
}
command!(Steer, WATCH, "steer", Empty);

/// For a spectator or a replay's viewer, to the room's area: chooses whose view to show. [`Following`] says what came
/// of it, in a replay after a new [`Entered`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Follow {
    /// One of [`Following::seats`]. Without one, the widest view that is allowed.
    pub seat: Option<UnitId>,
}
command!(Follow, WATCH, "follow", Empty);

/// Whose view a spectator or a replay's viewer is shown. Sent after [`Entered`], and when it or the seats change.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Following {
    /// The seat whose view is shown. Without one, it is everything if `may_see_all`, and else what is public.
    pub seat: Option<UnitId>,
    /// Whether the match is over, so that it has no secrets.
    pub may_see_all: bool,
    /// Those that can be followed, at most [`Following::SEATS_MAX`]. Empty if all would show the same.
    pub seats: Vec<FollowableSeat>,
}
event!(Following, WATCH, "following");

impl Following {
    /// The most seats that are listed. Any other can still be followed by its id.
    pub const SEATS_MAX: usize = 100;
}

/// An entry of [`Following::seats`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FollowableSeat {
    /// Its unit id, for [`Follow`].
    pub seat: UnitId,
    /// Its player's or bot's name.
    pub name: String,
    /// Its team, if the lobby made the match.
    pub team: Option<u8>,
}

/// Stops spectating or watching a replay. [`Left`] follows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StopWatching {}
command!(StopWatching, WATCH, "stop", Empty);

/// How the replay is playing. Sent at its start and whenever that changes; it pauses by itself at the end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Playback {
    /// The tick at which the replay ends.
    pub last_tick: u32,
    /// Whether it stands still, by request or at its end.
    pub paused: bool,
    /// 100 is real time; from 25 to 800.
    pub speed_percent: u32,
    /// Other rules recorded it, so it drifts between its checkpoints.
    pub approximate: bool,
    /// The team whose view is shown. None if all see the same.
    pub team: Option<u8>,
}
event!(Playback, WATCH, "playback");
