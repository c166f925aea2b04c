//! Guilds. Every command goes to area 0. Their team rooms are among the [parties](super::parties).

use serde::{Deserialize, Serialize};

use super::friends::Presence;
use super::login::Empty;
use super::profile::Player;
use super::{AccountId, Refusal};
use crate::{command, event};

impl Refusal {
    /// This takes a guild, and the player is in none.
    pub const NOT_IN_GUILD: &str = "not_in_guild";
    /// A player can be in only one guild at a time.
    pub const ALREADY_IN_GUILD: &str = "already_in_guild";
}

/// Never reused.
pub type GuildId = u32;

/// Just enough of a guild to show it and to ask for more.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuildTag {
    /// What commands name the guild by.
    pub id: GuildId,
    /// As its founder wrote it. Show it as text, never as markup.
    pub name: String,
}

/// Officers invite, admit and kick members. The one leader also kicks officers and sets roles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Has no say over others.
    Member,
    /// Invites, admits and kicks members.
    Officer,
    /// Does what officers do, and also kicks them and sets roles.
    Leader,
}

/// Founds a guild and leads it. Its name follows the rules for players' names.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CreateGuild {
    /// One that no other guild has.
    pub name: String,
}
command!(CreateGuild, USER, "create_guild", GuildTag);

/// Searches the guilds by name.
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
    /// Those that the search found, which may be none.
    pub guilds: Vec<GuildSummary>,
}

impl GuildList {
    /// The most guilds in one answer. Narrow the search to find others.
    pub const LEN_MAX: usize = 30;
}

/// A guild's line in a [`GuildList`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuildSummary {
    /// What commands name the guild by.
    pub id: GuildId,
    /// As its founder wrote it. Show it as text, never as markup.
    pub name: String,
    /// How many it has now, its leader included.
    pub members: u32,
    /// How many members it has room for.
    pub members_max: u32,
}

/// Asks for a guild and its members. Outsiders may ask too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GetGuild {
    /// Its id, as in a [`GuildTag`] or a [`GuildSummary`].
    pub guild: GuildId,
}
command!(GetGuild, USER, "get_guild", Guild);

/// A guild with its members, as the asker may see it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guild {
    /// What commands name the guild by.
    pub id: GuildId,
    /// As its founder wrote it. Show it as text, never as markup.
    pub name: String,
    /// How many members it has room for.
    pub members_max: u32,
    /// The leader, the officers, then the rest, each in order of joining.
    pub members: Vec<GuildMember>,
    /// Those who wait for [`InviteToGuild`] or [`KickFromGuild`]. Empty except for its officers and leader.
    pub applicants: Vec<Player>,
    /// Empty except for its officers and leader.
    pub invited: Vec<Player>,
}

/// A line of a [`Guild`]'s roster.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuildMember {
    /// The member's id, which commands take.
    pub account: AccountId,
    /// What other players see. Show it as text, never as markup.
    pub name: String,
    /// What they may do in the guild.
    pub role: Role,
    /// As it was when this was sent: ask again for fresh ones. Those outside the guild see `offline`.
    pub presence: Presence,
}

/// Applies, or joins if the guild has invited the asker.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApplyToGuild {
    /// The guild to join.
    pub guild: GuildId,
}
command!(ApplyToGuild, USER, "apply_to_guild", Empty);

/// Declines an invitation, or takes an application back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeclineGuild {
    /// The guild that invited the player, or that the player applied to.
    pub guild: GuildId,
}
command!(DeclineGuild, USER, "decline_guild", Empty);

/// Invites a player, or admits one who has applied.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InviteToGuild {
    /// The player to invite, or the applicant to admit.
    pub account: AccountId,
}
command!(InviteToGuild, USER, "invite_to_guild", Empty);

/// Removes a member of a lower role, turns down an application, or takes an invitation back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct KickFromGuild {
    /// The member, applicant or invited player.
    pub account: AccountId,
}
command!(KickFromGuild, USER, "kick_from_guild", Empty);

/// A leader who names another leader becomes an officer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetGuildRole {
    /// Another member of the asker's guild.
    pub account: AccountId,
    /// The role that they are to have.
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
    /// `None` while the player is in no guild.
    pub guild: Option<Guild>,
    /// The guilds that wait for the player's [`ApplyToGuild`] or [`DeclineGuild`].
    pub invitations: Vec<GuildTag>,
    /// The guilds that the player has applied to.
    pub applications: Vec<GuildTag>,
}
event!(MyGuild, USER, "guild");
