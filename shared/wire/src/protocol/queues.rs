//! From the queue through hero select and loading into a room. Every command goes to area 0.
//!
//! A client draws whatever the latest [`Activity`] says, and answers each [`Stage`] of a select.

use serde::{Deserialize, Serialize};

use super::login::Empty;
use super::{AccountId, AreaId, Refusal};
use crate::{command, event};

impl Refusal {
    pub const PARTY_TOO_BIG: &str = "party_too_big";
    /// Someone of the party is waiting out a penalty.
    pub const PENALISED: &str = "penalised";
    /// The queue, mode or party is not of the kind that this command is for.
    pub const WRONG_KIND: &str = "wrong_kind";
    pub const NOT_QUEUED: &str = "not_queued";
    /// Too late to cancel: the match has been made.
    pub const ALREADY_MATCHED: &str = "already_matched";
    pub const NOT_IN_SELECT: &str = "not_in_select";
    pub const WRONG_STAGE: &str = "wrong_stage";
    pub const HERO_NOT_OWNED: &str = "hero_not_owned";
    pub const HERO_TAKEN: &str = "hero_taken";
    pub const NO_PICK: &str = "no_pick";
}

/// Queues the player, or the plain party that they lead. A queue with `guild_teams` takes this only for practice,
/// and is otherwise entered from a [team room](super::parties::OpenTeamRoom).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinQueue {
    pub mode: String,
    pub queue: String,
    /// Bots fill the other seats at once, and the match is unrated.
    #[serde(default)]
    pub practice: bool,
}
command!(JoinQueue, MATCH, "queue", Empty);

/// Any member takes the whole party out. Either this succeeds and no match comes, or it is refused.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CancelQueue {}
command!(CancelQueue, MATCH, "cancel", Empty);

/// What the player is doing, whole, such as `{"state": "queued", "mode": "moba", ...}`. Sent after each `welcome`
/// and on every change. Its seconds are as of sending: count on from them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Activity {
    Idle {
        /// For people: why a queue or select has just ended, if the player did not ask for that.
        reason: Option<String>,
        /// How long until the player may queue again.
        penalty_seconds: u32,
    },
    /// Sent again about once a second, and less often in a queue of many thousands.
    Queued(QueueStatus),
    Selecting(Select),
    /// `entered` comes from the room, and `left` before the next `idle`.
    Playing {
        mode: String,
        area: AreaId,
        /// A private drop-in room's.
        code: Option<String>,
    },
}
event!(Activity, MATCH, "activity");

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueueStatus {
    pub mode: String,
    pub queue: String,
    pub waited_seconds: u32,
    /// Everyone in this queue, the player included.
    pub players: u32,
    pub waiting_for: WaitingFor,
    /// The same as a sentence, such as "Waiting for 2 more players."
    pub explanation: String,
    /// How far from the party's rating the others may be, in points. None once anyone will do.
    pub range: Option<u32>,
    /// When bots fill the empty seats.
    pub bots_in_seconds: u32,
    /// For people: why the player is back in the queue, if a select fell through.
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WaitingFor {
    /// There are too few in the queue.
    Players,
    /// There are enough, but not within the range.
    CloserRatings,
    /// There are enough, but their parties make no two whole teams.
    PartySizes,
    /// The mode does not let these meet, or no other guild's team of this size is there.
    Opponents,
    /// The server has no room for another match.
    Room,
    /// The queue has yet to look at this party.
    Turn,
}

/// A match that has been made and has not begun. It is sent at every pick, so it leaves out the mode's heroes, which
/// may be thousands: [`ListHeroes`](super::profile::ListHeroes) gives them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Select {
    /// Tells a select from the next.
    pub id: u32,
    pub mode: String,
    pub queue: String,
    pub map: String,
    pub rated: bool,
    pub stage: Stage,
    /// Until this stage's deadline.
    pub seconds_left: u32,
    /// How long the whole stage is.
    pub stage_seconds: u32,
    /// Team 0's, then team 1's, each team's leader first.
    pub seats: Vec<SelectSeat>,
}

/// Practice begins at `picking`, and a mode without heroes at `loading`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Everyone sends [`EnterSelect`].
    #[default]
    Entering,
    /// Everyone sends [`Pick`], then [`Ready`]. At the deadline a pick is enough.
    Picking,
    /// Everyone loads what the mode needs and sends [`Loaded`]. Then the room opens.
    Loading,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SelectSeat {
    /// None for a bot, which is always done and gets its hero in the room.
    pub account: Option<AccountId>,
    pub name: String,
    pub team: u8,
    pub level: u32,
    /// In a match between guilds, its guild's name.
    pub guild: Option<String>,
    pub hero: Option<u32>,
    /// Has entered, is ready or has loaded, according to the stage.
    pub done: bool,
    /// Has no link at the moment.
    pub away: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnterSelect {}
command!(EnterSelect, SELECT, "enter", Empty);

/// An owned hero that no teammate has picked. It can be changed until [`Ready`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    pub hero: u32,
}
command!(Pick, SELECT, "pick", Empty);

/// Needs a pick, and makes it final.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ready {}
command!(Ready, SELECT, "ready", Empty);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loaded {}
command!(Loaded, SELECT, "loaded", Empty);

/// Leaves at any stage. In a match that the queue made with other people, it costs a penalty and the player's place
/// in their party, and the others go back to the queue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dodge {}
command!(Dodge, SELECT, "dodge", Empty);
