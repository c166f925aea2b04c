//! Guilds. Every command goes to area 0. Their team rooms are among the [parties](super::parties).

use serde::{Deserialize, Serialize};

use super::friends::Presence;
use super::login::Empty;
use super::profile::Player;
use super::{AccountId, Refusal};
use crate::{command, event};

impl Refusal {
    pub const NOT_IN_GUILD: &str = "not_in_guild";
    pub const ALREADY_IN_GUILD: &str = "already_in_guild";
}

/// Never reused.
pub type GuildId = u32;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuildTag {
    pub id: GuildId,
    pub name: String,
}

/// Officers invite, admit and kick members. The one leader also kicks officers and sets roles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Member,
    Officer,
    Leader,
}

/// Founds a guild and leads it. Its name follows the rules for players' names.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CreateGuild {
    pub name: String,
}
command!(CreateGuild, USER, "create_guild", GuildTag);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListGuilds {
    /// How their names begin, whatever the case. If it is empty, the newest guilds are listed.
    pub search: String,
}
command!(ListGuilds, USER, "list_guilds", GuildList);

/// At most [`GuildList::LEN_MAX`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuildList {
    pub guilds: Vec<GuildSummary>,
}

impl GuildList {
    pub const LEN_MAX: usize = 30;
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuildSummary {
    pub id: GuildId,
    pub name: String,
    pub members: u32,
    pub members_max: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GetGuild {
    pub guild: GuildId,
}
command!(GetGuild, USER, "get_guild", Guild);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guild {
    pub id: GuildId,
    pub name: String,
    pub members_max: u32,
    /// The leader, the officers, then the rest, each in order of joining.
    pub members: Vec<GuildMember>,
    /// Those who wait for [`InviteToGuild`] or [`KickFromGuild`]. Empty except for its officers and leader.
    pub applicants: Vec<Player>,
    /// Empty except for its officers and leader.
    pub invited: Vec<Player>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuildMember {
    pub account: AccountId,
    pub name: String,
    pub role: Role,
    /// As it was when this was sent: ask again for fresh ones. Those outside the guild see `offline`.
    pub presence: Presence,
}

/// Applies, or joins if the guild has invited the asker.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApplyToGuild {
    pub guild: GuildId,
}
command!(ApplyToGuild, USER, "apply_to_guild", Empty);

/// Declines an invitation, or takes an application back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeclineGuild {
    pub guild: GuildId,
}
command!(DeclineGuild, USER, "decline_guild", Empty);

/// Invites a player, or admits one who has applied.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InviteToGuild {
    pub account: AccountId,
}
command!(InviteToGuild, USER, "invite_to_guild", Empty);

/// Removes a member of a lower role, turns down an application, or takes an invitation back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct KickFromGuild {
    pub account: AccountId,
}
command!(KickFromGuild, USER, "kick_from_guild", Empty);

/// A leader who names another leader becomes an officer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetGuildRole {
    pub account: AccountId,
    pub role: Role,
}
command!(SetGuildRole, USER, "set_guild_role", Empty);

/// A leader is followed by the longest-serving officer, or else member. The last to leave ends the guild.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeaveGuild {}
command!(LeaveGuild, USER, "leave_guild", Empty);

/// Sent a moment after each `welcome`, and when any of it changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MyGuild {
    pub guild: Option<Guild>,
    /// The guilds that wait for the player's [`ApplyToGuild`] or [`DeclineGuild`].
    pub invitations: Vec<GuildTag>,
    /// The guilds that the player has applied to.
    pub applications: Vec<GuildTag>,
}
event!(MyGuild, USER, "guild");
