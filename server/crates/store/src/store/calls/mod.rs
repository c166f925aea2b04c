//! What the lobby asks of the store. Each call is a type of its own, which the meta game's registry carries out like a
//! room's effect. Their names and fields are in checkpoints.
//!
//! What follows from game data or from who is online, such as levels and presence, is left for the lobby to fill in.

mod changes;
mod notices;
mod players;

use pulsegate_base::call::StoreCall;
use pulsegate_base::effect;
use pulsegate_wire::protocol::guilds::{Guild, GuildId, GuildList};
use pulsegate_wire::protocol::profile::{Deleted, History, Leaderboard, Player, Profile};
use pulsegate_wire::protocol::{AccountId, AreaId};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{Awards, Denied, guilds, profiles, standings};
pub use changes::{Change, ContactChange, GuildChange, SocialChange};
pub use notices::SocialNotice;
pub(super) use notices::tell_heir;
pub use players::{GuildTies, PlayerRecord, PlayerRecords, ReadPlayers, Wanted};

/// A call that changes nothing.
pub trait Read: StoreCall {
    /// Looks the reply up.
    fn run(self, db: &Connection) -> Result<Self::Reply, Denied>;
}

/// Looks a player up by name.
#[derive(Debug, Serialize, Deserialize)]
pub struct Find {
    /// The name, as the asker typed it.
    pub name: String,
}
effect!(Find, "find", Player, writes: false);

impl Read for Find {
    fn run(self, db: &Connection) -> Result<Player, Denied> {
        profiles::find(db, &self.name)
    }
}

/// Reads one player's profile. Refused if there is no such player.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadProfile {
    /// Whose profile to read.
    pub account: AccountId,
    /// Who wants to see it. Only its owner sees the wallet.
    #[serde(default)]
    pub asker: AccountId,
}
effect!(ReadProfile, "profile", Profile, writes: false);

impl Read for ReadProfile {
    fn run(self, db: &Connection) -> Result<Profile, Denied> {
        Ok(profiles::read(db, profiles::player(db, self.account)?)?)
    }
}

/// Asks which of some accounts no longer exist.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindDeleted {
    /// The accounts to check.
    pub accounts: Vec<AccountId>,
}
effect!(FindDeleted, "deleted", Deleted, writes: false);

impl Read for FindDeleted {
    fn run(self, db: &Connection) -> Result<Deleted, Denied> {
        Ok(Deleted { accounts: profiles::deleted_among(db, &self.accounts)? })
    }
}

/// Reads a page of a player's past matches, the newest first.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadHistory {
    /// Whose matches to list.
    pub account: AccountId,
    /// Who wants to see them. A private match is listed only if the asker played in it.
    #[serde(default)]
    pub asker: AccountId,
    /// Only matches with a lower area id, for paging. `None` starts at the newest.
    pub before: Option<AreaId>,
}
effect!(ReadHistory, "history", History, writes: false);

impl Read for ReadHistory {
    fn run(self, db: &Connection) -> Result<History, Denied> {
        Ok(profiles::history(db, profiles::player(db, self.account)?.account, self.asker, self.before)?)
    }
}

/// Reads a page of a ranking by rating.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadLeaderboard {
    /// The mode whose players are ranked. `None` for the board of guilds.
    pub mode: Option<String>,
    /// Whose own place to look up, or whose guild's.
    pub asker: AccountId,
    /// Whether to show the places around the asker's and not the top, if the asker has one.
    pub around: bool,
}
effect!(ReadLeaderboard, "leaderboard", Leaderboard, writes: false);

impl Read for ReadLeaderboard {
    fn run(self, db: &Connection) -> Result<Leaderboard, Denied> {
        Ok(standings::leaderboard(db, self.mode.as_deref(), self.asker, self.around)?)
    }
}

/// Lists guilds by name.
#[derive(Debug, Serialize, Deserialize)]
pub struct ListGuilds {
    /// What their names begin with. If it is empty, the newest guilds are listed.
    pub search: String,
}
effect!(ListGuilds, "guilds", GuildList, writes: false);

impl Read for ListGuilds {
    fn run(self, db: &Connection) -> Result<GuildList, Denied> {
        Ok(guilds::list(db, &self.search)?)
    }
}

/// Reads all of one guild as its leader sees it, with the applicants and the invited.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadGuild {
    /// The guild to read. Refused if there is none.
    pub guild: GuildId,
}
effect!(ReadGuild, "guild", Guild, writes: false);

impl Read for ReadGuild {
    fn run(self, db: &Connection) -> Result<Guild, Denied> {
        guilds::read(db, self.guild)
    }
}

/// Sets the experience that results give from now on.
#[derive(Debug, Serialize, Deserialize)]
pub struct SetAwards(pub Awards);
effect!(SetAwards, "set_awards", ());

impl SetAwards {
    /// Idempotent.
    pub fn run(self, db: &Connection) -> rusqlite::Result<()> {
        profiles::set_awards(db, self.0)
    }
}
