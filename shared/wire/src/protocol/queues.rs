//! From the queue through hero select and loading into a room. Every command goes to area 0.
//!
//! A client draws whatever the latest [`Activity`] says, and answers each [`Stage`] of a select.

use serde::{Deserialize, Serialize};

use super::login::Empty;
use super::{AccountId, AreaId, Refusal};
use crate::{command, event};

impl Refusal {
    /// The party has more members than a team has seats.
    pub const PARTY_TOO_BIG: &str = "party_too_big";
    /// Someone of the party is waiting out a penalty.
    pub const PENALISED: &str = "penalised";
    /// The queue, mode or party is not of the kind that this command is for.
    pub const WRONG_KIND: &str = "wrong_kind";
    /// The player is in no queue.
    pub const NOT_QUEUED: &str = "not_queued";
    /// Too late to cancel: the match has been made.
    pub const ALREADY_MATCHED: &str = "already_matched";
    /// The player is in no select, or it has ended.
    pub const NOT_IN_SELECT: &str = "not_in_select";
    /// The select is not at the [`Stage`] that this command is for.
    pub const WRONG_STAGE: &str = "wrong_stage";
    /// The hero is not among those of the player's profile.
    pub const HERO_NOT_OWNED: &str = "hero_not_owned";
    /// A teammate has picked that hero.
    pub const HERO_TAKEN: &str = "hero_taken";
    /// [`Ready`] came before any [`Pick`].
    pub const NO_PICK: &str = "no_pick";
}

/// Queues the player, or the plain party that they lead. A queue with `guild_teams` takes this only for practice,
/// and is otherwise entered from a [team room](super::parties::OpenTeamRoom).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinQueue {
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
    /// The name of one of the mode's queues, such as `2v2`.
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
    /// In the lobby, and in no queue, select or room.
    Idle {
        /// For people: why a queue or select has just ended, if the player did not ask for that.
        reason: Option<String>,
        /// How long until the player may queue again.
        penalty_seconds: u32,
    },
    /// Sent again about once a second, and less often in a queue of many thousands.
    Queued(QueueStatus),
    /// A match has been made, and its players are entering, picking or loading.
    Selecting(Select),
    /// `entered` comes from the room, and `left` before the next `idle`.
    Playing {
        /// The name of the room's mode.
        mode: String,
        /// The room in which the seat is.
        area: AreaId,
        /// A private drop-in room's.
        code: Option<String>,
    },
}
event!(Activity, MATCH, "activity");

/// How the wait for a match is going.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueueStatus {
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
    /// The name of one of the mode's queues, such as `2v2`.
    pub queue: String,
    /// How long the party has waited, as of sending.
    pub waited_seconds: u32,
    /// Everyone in this queue, the player included.
    pub players: u32,
    /// Why there is no match yet, for programs.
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

/// Why a queue has not made a match for a party yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WaitingFor {
    /// There are too few in the queue.
    Players,
    /// There are enough, but not within the range.
    CloserRatings,
    /// There are enough, but their parties make no whole teams.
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
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
    /// The name of one of the mode's queues, such as `2v2`.
    pub queue: String,
    /// The map's name, not its title.
    pub map: String,
    /// Whether the result will change ratings.
    pub rated: bool,
    /// Says what the player must send next.
    pub stage: Stage,
    /// Until this stage's deadline.
    pub seconds_left: u32,
    /// How long the whole stage is.
    pub stage_seconds: u32,
    /// Team by team from team 0, each team's leader first.
    pub seats: Vec<SelectSeat>,
    /// Whether this is backfill: the match is running, `seats` has only those who join it, and nobody picks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub running: bool,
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

/// One player or bot of a [`Select`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SelectSeat {
    /// None for a bot, which is always done and gets its hero in the room.
    pub account: Option<AccountId>,
    /// The player's or the bot's. Show it as text, never as markup.
    pub name: String,
    /// From 0.
    pub team: u8,
    /// The player's profile level.
    pub level: u32,
    /// In a match between guilds, its guild's name.
    pub guild: Option<String>,
    /// The code of its pick. `None` without one.
    pub hero: Option<u32>,
    /// Has entered, is ready or has loaded, according to the stage.
    pub done: bool,
    /// Has no link at the moment.
    pub away: bool,
}

/// Accepts the match that has been made, during [`Stage::Entering`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnterSelect {}
command!(EnterSelect, SELECT, "enter", Empty);

/// An owned hero that no teammate has picked. It can be changed until [`Ready`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    /// Its [`code`](super::login::HeroOffer::code).
    pub hero: u32,
}
command!(Pick, SELECT, "pick", Empty);

/// Needs a pick, and makes it final.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ready {}
command!(Ready, SELECT, "ready", Empty);

/// Says that the client can show the match, during [`Stage::Loading`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loaded {}
command!(Loaded, SELECT, "loaded", Empty);

/// Leaves at any stage. In a match that the queue made with other people, it costs a penalty and the player's place
/// in their party, and the others go back to the queue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dodge {}
command!(Dodge, SELECT, "dodge", Empty);
