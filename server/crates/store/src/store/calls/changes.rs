//! What players change about friends, blocks and guilds.

use pulsegate_base::effect;
use pulsegate_wire::protocol::guilds::{GuildId, Role};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{PlayerRecords, Read, ReadPlayers, Wanted};
use crate::store::{Denied, contacts, guilds, profiles};

/// Changes contacts or a guild for a player. The reply has the records of those whom it names, as they are after it,
/// and the guild that it concerns. It holds a refusal too, since that must be remembered and not undone.
#[derive(Debug, Serialize, Deserialize)]
pub struct Change {
    /// The player who makes the change, and whose rights are checked.
    pub by: AccountId,
    /// What the player wants done.
    pub change: SocialChange,
}
effect!(Change, "change", Result<(PlayerRecords, Option<GuildId>), Refusal>);

/// What a player can change about friends, blocks and guilds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SocialChange {
    /// A change between the player and one other.
    Contact {
        /// The other player, who must exist and be someone else.
        other: AccountId,
        /// What to do about them.
        change: ContactChange,
    },
    /// A change to a guild, or to the player's ties with one.
    Guild {
        /// What the player wants done.
        change: GuildChange,
        /// How many members a guild may have. It comes from the game data, which the store does not know.
        members_max: u32,
    },
}

/// What one player does about another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactChange {
    /// Asks to be friends, or accepts if the other has asked already.
    Befriend,
    /// Ends a friendship, or a request for one.
    Unfriend,
    /// Blocks the other, which also ends any friendship or request between the two.
    Block,
    /// Lifts the player's own block. One that the other has made stays.
    Unblock,
}

/// What a player does to a guild. Where none is named, it is the player's own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GuildChange {
    /// Founds a guild with this name, led by the player.
    Create(String),
    /// Asks to join, or joins if invited.
    Apply(GuildId),
    /// Turns down an invitation, or withdraws an application.
    Decline(GuildId),
    /// Invites a player, or admits one who has applied. For officers and the leader.
    Invite(AccountId),
    /// Removes a member of a lower role, or ends an invitation or application. For officers and the leader.
    Kick(AccountId),
    /// For the leader alone, who becomes an officer on making someone else the leader.
    SetRole(AccountId, Role),
    /// Leaves the guild. If its leader leaves, another member takes over.
    Leave,
}

impl Change {
    /// Makes the change, and gives the guild that it concerns.
    pub fn apply(&self, db: &Connection, unix_s: i64) -> Result<Option<GuildId>, Denied> {
        profiles::player(db, self.by)?;
        match &self.change {
            SocialChange::Contact { other, change } => contacts::change(db, self.by, *other, *change),
            SocialChange::Guild { change, members_max } => {
                guilds::change(db, self.by, change, *members_max, unix_s).map(Some)
            }
        }
    }

    /// The records of those whom it names. `guild` is from [`Change::apply`].
    pub fn named(&self, db: &Connection, guild: Option<GuildId>) -> Result<PlayerRecords, Denied> {
        let seen_only_by = match (&self.change, guild) {
            (SocialChange::Guild { change, .. }, Some(guild)) => guilds::sole_audience(db, guild, self.by, change)?,
            _ => None,
        };
        let (other, wanted) = match self.change {
            SocialChange::Contact { other, .. } if guild.is_some() => {
                (Some(other), Wanted::CONTACTS.and(Wanted::GUILD))
            }
            SocialChange::Contact { other, .. } => (Some(other), Wanted::CONTACTS),
            SocialChange::Guild { change: GuildChange::Invite(other) | GuildChange::Kick(other), .. } => {
                (Some(other), Wanted::GUILD.and(Wanted::PROFILE))
            }
            SocialChange::Guild { .. } => (None, Wanted::GUILD.and(Wanted::PROFILE)),
        };
        let named = ReadPlayers([self.by].into_iter().chain(other).map(|account| (account, wanted)).collect());
        Ok(PlayerRecords { seen_only_by, ..named.run(db)? })
    }
}
