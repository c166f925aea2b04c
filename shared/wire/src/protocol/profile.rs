//! Profiles, match history and leaderboards. Every command goes to area 0.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::guilds::GuildTag;
use super::login::{HeroOffer, ModeOffer};
use super::{AccountId, AreaId};
use crate::{command, event};

/// Stands wherever a deleted account's name would. Nobody can register it.
pub const DELETED_NAME: &str = "Deleted player";

/// Names are their owners' text: show them as text, never as markup.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub account: AccountId,
    pub name: String,
}

/// Looks up a whole name, whatever its case. Other commands take the account that this gives.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindPlayer {
    pub name: String,
}
command!(FindPlayer, USER, "find", Player);

/// For a client that keeps names, as a chat log does: gives those of the accounts that have been deleted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindDeleted {
    /// At most [`FindDeleted::LEN_MAX`].
    pub accounts: Vec<AccountId>,
}
command!(FindDeleted, USER, "find_deleted", Deleted);

impl FindDeleted {
    pub const LEN_MAX: usize = 100;
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deleted {
    pub accounts: Vec<AccountId>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GetProfile {
    /// Without one, the asker's.
    pub account: Option<AccountId>,
}
command!(GetProfile, USER, "get_profile", Profile);

/// As an event it is the player's own: a moment after each `welcome`, and whenever it changes. Until the first
/// one, queues, parties and chat refuse with `unavailable`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub account: AccountId,
    pub name: String,
    /// From 1.
    pub level: u32,
    /// All that was ever earned.
    pub experience: u32,
    /// The experience at which this level began.
    pub level_experience: u32,
    /// The experience at which the next level begins. None at the top level.
    pub next_level_experience: Option<u32>,
    pub wins: u32,
    pub losses: u32,
    pub escapes: u32,
    /// The codes of the owned heroes, ascending.
    pub heroes: Vec<u32>,
    /// By mode. A mode appears with the first rated match in it.
    pub ratings: BTreeMap<String, Rating>,
    pub guild: Option<GuildTag>,
}
event!(Profile, USER, "profile");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    /// Everyone starts at 1500.
    pub points: u32,
    /// As on the leaderboard.
    pub rank: u32,
    /// How many rated matches it rests on.
    pub matches: u32,
}

/// A mode's heroes, owned or not. Empty for a mode without heroes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListHeroes {
    pub mode: String,
}
command!(ListHeroes, USER, "heroes", Heroes);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heroes {
    pub heroes: Vec<HeroOffer>,
}

/// Edited game data has changed what `welcome` listed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModesChanged {
    pub modes: Vec<ModeOffer>,
}
event!(ModesChanged, USER, "modes");

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GetHistory {
    /// Without one, the asker's.
    pub account: Option<AccountId>,
    /// For the next page: the `area` of the last entry of the page before.
    pub before: Option<AreaId>,
}
command!(GetHistory, USER, "history", History);

/// Newest first, at most [`History::LEN_MAX`]. A private match is there only if the asker played in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    pub matches: Vec<PastMatch>,
    /// Whether there are older ones.
    pub more: bool,
}

impl History {
    pub const LEN_MAX: usize = 20;
}

/// A match as it went for one player. As an event, it has just been saved; the new `profile` comes with it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastMatch {
    /// [`WatchReplay`](super::matches::WatchReplay) plays it, while the server keeps its replay.
    pub area: AreaId,
    pub mode: String,
    pub map: String,
    pub ended_unix_s: i64,
    pub seconds: u32,
    pub outcome: Outcome,
    /// The player's own, counted from 0.
    pub team: u8,
    /// By team.
    pub scores: Vec<u32>,
    pub hero: Option<u32>,
    /// Whatever the mode counts, such as kills.
    pub stats: BTreeMap<String, i64>,
    pub experience_gained: u32,
    /// In points. None if the match was unrated.
    pub rating_change: Option<i32>,
    #[serde(default)]
    pub remark: Option<Remark>,
}
event!(PastMatch, USER, "result");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Won,
    Lost,
    Drew,
    Escaped,
}

/// Why an outcome does not count as it usually would.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remark {
    /// The player or the other side did not really play, so a win or a draw gives nothing.
    NotPlayed,
    /// A loss or a draw leaves the rating and the counts as they are. A win is by forfeit, and counts.
    OpponentLeft,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GetLeaderboard {
    /// A mode with queues. Without one, the guilds' board.
    pub mode: Option<String>,
    /// The rows around the asker or their guild, not the top. One who is not on the board gets the top.
    pub around_me: bool,
}
command!(GetLeaderboard, USER, "leaderboard", Leaderboard);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leaderboard {
    /// Best first, at most [`Leaderboard::LEN_MAX`].
    pub rows: Vec<Standing>,
    /// The asker's row or their guild's, whether or not it is among `rows`.
    pub mine: Option<Standing>,
    /// How many are on the whole board.
    pub total: u32,
}

impl Leaderboard {
    pub const LEN_MAX: usize = 21;
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// One more than how many have more points, so ties share a rank: 1, 2, 2, 4.
    pub rank: u32,
    /// An account, or a guild on the guilds' board.
    pub id: u32,
    pub name: String,
    pub points: u32,
    /// In rated matches.
    pub wins: u32,
    pub losses: u32,
}
