//! Profiles, match history and leaderboards. Every command goes to area 0.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::guilds::GuildTag;
use super::login::{HeroOffer, ModeOffer};
use super::player_data::Balances;
use super::{AccountId, AreaId};
use crate::{command, event};

/// Stands wherever a deleted account's name would. Nobody can register it.
pub const DELETED_NAME: &str = "Deleted player";

/// Names are their owners' text: show them as text, never as markup.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// The player's id, which commands take.
    pub account: AccountId,
    /// What other players see. Show it as text, never as markup.
    pub name: String,
}

/// Looks up a whole name, whatever its case. Other commands take the account that this gives.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindPlayer {
    /// The whole name, not just its beginning.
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
    /// The most accounts that one request may ask about.
    pub const LEN_MAX: usize = 100;
}

/// The reply to [`FindDeleted`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deleted {
    /// Those of the accounts asked about that have been deleted.
    pub accounts: Vec<AccountId>,
}

/// Asks for a player's level, record, heroes and ratings.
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
    /// The player's id, which commands take.
    pub account: AccountId,
    /// What other players see. Show it as text, never as markup.
    pub name: String,
    /// From 1.
    pub level: u32,
    /// All that was ever earned.
    pub experience: u32,
    /// The experience at which this level began.
    pub level_experience: u32,
    /// The experience at which the next level begins. None at the top level.
    pub next_level_experience: Option<u32>,
    /// Matches that counted as won, in all modes together.
    pub wins: u32,
    /// Matches that counted as lost, in all modes together.
    pub losses: u32,
    /// Matches that the player left early. See [`Outcome::Escaped`].
    pub escapes: u32,
    /// The codes of the owned heroes, ascending.
    pub heroes: Vec<u32>,
    /// By mode. A mode appears with the first rated match in it.
    pub ratings: BTreeMap<String, Rating>,
    /// `None` for a player who is in no guild.
    pub guild: Option<GuildTag>,
    /// How much the player has of each currency. Only in their own profile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wallet: Option<Balances>,
}
event!(Profile, USER, "profile");

/// How strong a player is in one mode, by their rated matches.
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
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
}
command!(ListHeroes, USER, "heroes", Heroes);

/// The reply to [`ListHeroes`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heroes {
    /// All of the mode's. [`Profile::heroes`] says which the player owns.
    pub heroes: Vec<HeroOffer>,
}

/// Edited game data has changed what `welcome` listed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModesChanged {
    /// The whole list, in place of the earlier one.
    pub modes: Vec<ModeOffer>,
}
event!(ModesChanged, USER, "modes");

/// Asks for a page of a player's finished matches.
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
    /// This page, which is empty if there are none.
    pub matches: Vec<PastMatch>,
    /// Whether there are older ones.
    pub more: bool,
}

impl History {
    /// The most matches on a page.
    pub const LEN_MAX: usize = 20;
}

/// A match as it went for one player. As an event, it has just been saved; the new `profile` comes with it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastMatch {
    /// [`WatchReplay`](super::matches::WatchReplay) plays it, while the server keeps its replay.
    pub area: AreaId,
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
    /// The map's name, not its title.
    pub map: String,
    /// When it ended, in seconds since 1970 UTC.
    pub ended_unix_s: i64,
    /// How long it ran.
    pub seconds: u32,
    /// How it ended for this player.
    pub outcome: Outcome,
    /// The player's own, counted from 0.
    pub team: u8,
    /// Where the player's team came, from 1. Tied teams share a place.
    #[serde(default)]
    pub place: u8,
    /// How many teams played: 1 in co-op, where place 2 is a defeat.
    #[serde(default)]
    pub teams: u8,
    /// By team.
    pub scores: Vec<u32>,
    /// The code of the hero played. `None` in a mode without heroes.
    pub hero: Option<u32>,
    /// Whatever the mode counts, such as kills.
    pub stats: BTreeMap<String, i64>,
    /// What it added to [`Profile::experience`], which may be 0.
    pub experience_gained: u32,
    /// In points. None if the match was unrated.
    pub rating_change: Option<i32>,
    /// `None` if the outcome counted as usual.
    #[serde(default)]
    pub remark: Option<Remark>,
}
event!(PastMatch, USER, "result");

/// How a match ended for one player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The player's team came first, alone.
    Won,
    /// Another team came before the player's.
    Lost,
    /// The player's team shared the first place.
    Drew,
    /// The player left a made match, or stayed away too long. It is rated as a loss, whoever won.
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
    /// The player joined a running match too late for it to change their rating and counts.
    JoinedLate,
}

/// Asks for a page of a mode's ranking of players, or of the ranking of guilds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GetLeaderboard {
    /// A mode with queues. Without one, the guilds' board.
    pub mode: Option<String>,
    /// The rows around the asker or their guild, not the top. One who is not on the board gets the top.
    pub around_me: bool,
}
command!(GetLeaderboard, USER, "leaderboard", Leaderboard);

/// The reply to [`GetLeaderboard`].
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
    /// The most rows in one answer.
    pub const LEN_MAX: usize = 21;
}

/// A player's or a guild's row on a [`Leaderboard`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// One more than how many have more points, so ties share a rank: 1, 2, 2, 4.
    pub rank: u32,
    /// An account, or a guild on the guilds' board.
    pub id: u32,
    /// The player's or the guild's. Show it as text, never as markup.
    pub name: String,
    /// The rating by which the board is sorted.
    pub points: u32,
    /// In rated matches.
    pub wins: u32,
    /// In rated matches.
    pub losses: u32,
}
