//! What the lobby keeps of its members, read for several at once.

use std::collections::BTreeMap;

use pulsegate_base::effect;
use pulsegate_wire::protocol::friends::Contacts;
use pulsegate_wire::protocol::guilds::{Guild, GuildId, GuildTag};
use pulsegate_wire::protocol::profile::{PastMatch, Profile};
use pulsegate_wire::protocol::{AccountId, AreaId};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::Read;
use crate::store::{Denied, contacts, guilds, profiles};

/// Reads the wanted parts of several players' records, in the order asked.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadPlayers(pub Vec<(AccountId, Wanted)>);
effect!(ReadPlayers, "dossiers", PlayerRecords, writes: false);

/// Which parts of a [`PlayerRecord`] to read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wanted {
    /// The player's profile.
    pub profile: bool,
    /// Friends, requests to be friends, and blocks.
    pub contacts: bool,
    /// The player's ties with guilds, and all of the guild that the player is in.
    pub guild: bool,
    /// A match whose outcome for this player to read. `None` for no match.
    pub result: Option<AreaId>,
}

impl Wanted {
    const NOTHING: Self = Self { profile: false, contacts: false, guild: false, result: None };
    /// Profile, contacts and guild, but no match's result.
    pub const ALL: Self = Self { profile: true, contacts: true, guild: true, result: None };
    /// Only friends, requests and blocks.
    pub const CONTACTS: Self = Self { contacts: true, ..Self::NOTHING };
    /// Only the ties with guilds.
    pub const GUILD: Self = Self { guild: true, ..Self::NOTHING };
    /// Only the profile.
    pub const PROFILE: Self = Self { profile: true, ..Self::NOTHING };

    /// What either wants. If both name a result, that of `more` wins.
    pub fn and(self, more: Self) -> Self {
        Self {
            profile: self.profile || more.profile,
            contacts: self.contacts || more.contacts,
            guild: self.guild || more.guild,
            result: more.result.or(self.result),
        }
    }
}

/// The records of some players, with the guilds that they are in.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PlayerRecords {
    /// Deleted accounts are left out.
    pub players: Vec<(AccountId, PlayerRecord)>,
    /// Each once, however many of its members are among the players.
    pub guilds: BTreeMap<GuildId, Guild>,
    /// After a change to a guild that not all its members can see: those who can.
    #[serde(default)]
    pub seen_only_by: Option<Vec<AccountId>>,
}

/// What the store has on one player. A part is `None` unless it was [`Wanted`].
#[derive(Debug, Serialize, Deserialize)]
pub struct PlayerRecord {
    /// What the player's results add up to.
    pub profile: Option<Profile>,
    /// Friends, requests to be friends, and blocks.
    pub contacts: Option<Contacts>,
    /// The player's guild, invitations and applications.
    pub guild: Option<GuildTies>,
    /// The wanted match as it went for this player. Also `None` if there is no such result.
    pub result: Option<PastMatch>,
}

/// Where one player stands with guilds.
#[derive(Debug, Serialize, Deserialize)]
pub struct GuildTies {
    /// `None` for a player who is in no guild.
    pub member_of: Option<GuildId>,
    /// The guilds that have invited the player, and await an answer.
    pub invitations: Vec<GuildTag>,
    /// The guilds that the player has asked to join, and that have yet to answer.
    pub applications: Vec<GuildTag>,
}

impl Read for ReadPlayers {
    fn run(self, db: &Connection) -> Result<PlayerRecords, Denied> {
        let mut all = PlayerRecords::default();
        for (account, wanted) in self.0 {
            let Ok(player) = Denied::split(profiles::player(db, account))? else { continue };
            let player_record = PlayerRecord {
                profile: wanted.profile.then(|| profiles::read(db, player)).transpose()?,
                contacts: wanted.contacts.then(|| contacts::read(db, account)).transpose()?,
                guild: wanted.guild.then(|| guilds::ties(db, account)).transpose()?,
                result: wanted.result.map(|area| profiles::past_match(db, account, area)).transpose()?.flatten(),
            };
            if let Some(guild) = player_record.guild.as_ref().and_then(|ties| ties.member_of)
                && !all.guilds.contains_key(&guild)
            {
                all.guilds.insert(guild, guilds::read(db, guild)?);
            }
            all.players.push((account, player_record));
        }
        Ok(all)
    }
}
