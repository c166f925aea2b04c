//! Parties, of three kinds: plain ones, guilds' team rooms and private matches. Every command goes to area 0.
//!
//! A player is in one party at most, and it outlasts its matches. Any change of members takes it out of the queue
//! and clears its ready marks.

use serde::{Deserialize, Serialize};

use super::login::Empty;
use super::options::Options;
use super::profile::Player;
use super::{AccountId, AreaId, Refusal};
use crate::{command, event};

impl Refusal {
    /// This takes a party, and the player is in none.
    pub const NOT_IN_PARTY: &str = "not_in_party";
    /// Only the party's leader may do this.
    pub const NOT_LEADER: &str = "not_leader";
    /// Someone whom this concerns is in a queue, a select or a room, or has no link.
    pub const BUSY: &str = "busy";
}

/// Never reused.
pub type PartyId = u32;

/// Sent after each `welcome`, and when any of it changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MyParty {
    /// `None` while the player is in no party.
    pub party: Option<Party>,
    /// They lapse after a minute.
    pub invitations: Vec<Invitation>,
}
event!(MyParty, MATCH, "party");

/// Players who go into matches together.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Party {
    /// What [`JoinParty`] takes.
    pub id: PartyId,
    /// Which of the three kinds of party it is.
    pub purpose: Purpose,
    /// How many members it has room for.
    pub seats: u8,
    /// The first leads. When the leader leaves, the next does.
    pub members: Vec<PartyMember>,
    /// A private match's, with a value for each of the mode's options.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<MatchSettings>,
}

/// What the leader of a private match's party has set. As a request it replaces all that was set before.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchSettings {
    /// Those of the mode's [options](super::login::ModeOffer::options) that are left out have their defaults.
    pub options: Options,
    /// Whether bots fill the queue's largest match, as by default, or only the smallest that holds everyone.
    pub fill: bool,
}
command!(MatchSettings, MATCH, "set_private", Empty);

impl Default for MatchSettings {
    fn default() -> Self {
        Self { options: Options::new(), fill: true }
    }
}

/// Such as `{"kind": "plain"}` or `{"kind": "team_room", "mode": "gems", "queue": "guild", "called": false}`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Purpose {
    /// Its leader takes it into a queue with [`JoinQueue`](super::queues::JoinQueue).
    #[default]
    Plain,
    /// `called` from [`GoToBattle`] until the team enters the queue: ask those who are not ready to confirm.
    TeamRoom {
        /// The mode's name, as `welcome` lists it.
        mode: String,
        /// The name of the queue that the team will enter.
        queue: String,
        /// Whether the leader has called for battle, and waits for the others to confirm.
        called: bool,
    },
    /// All the teams of an unrated match, with the shape of its queue. Bots take the seats that stay empty.
    Private {
        /// The mode's name, as `welcome` lists it.
        mode: String,
        /// The name of the queue whose map and shape the match has.
        queue: String,
        /// What others send in [`JoinByCode`].
        code: String,
    },
}

/// One player of a [`Party`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyMember {
    /// The member's id, which commands take.
    pub account: AccountId,
    /// What other players see. Show it as text, never as markup.
    pub name: String,
    /// Has no link at the moment.
    pub away: bool,
    /// In a team room.
    pub ready: bool,
    /// In a private match, from 0.
    pub team: u8,
    /// In a private match: the member to whom they have sent [`SwapTeams`], who has yet to agree.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub swap_with: Option<AccountId>,
}

/// An offer to join a party. Answer it with [`JoinParty`] or [`DeclineParty`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    /// What [`JoinParty`] takes.
    pub party: PartyId,
    /// The member who sent it.
    pub from: Player,
}

/// Where the player has gone: exactly one of the two. `party` or `entered` follows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Joined {
    /// The party that the player is now in.
    pub party: Option<PartyId>,
    /// The drop-in room in which the player now has a seat.
    pub area: Option<AreaId>,
}

/// Any member may invite someone who is online. A player without a party gets a plain one, and leads it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InviteToParty {
    /// The player to invite.
    pub account: AccountId,
}
command!(InviteToParty, MATCH, "invite", Empty);

/// Accepts an invitation, or enters a team room of the player's guild. It leaves any other party.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinParty {
    /// From an [`Invitation`] or from [`TeamRooms`].
    pub party: PartyId,
}
command!(JoinParty, MATCH, "join_party", Joined);

/// Turns an [`Invitation`] down.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeclineParty {
    /// The party that the invitation is to.
    pub party: PartyId,
}
command!(DeclineParty, MATCH, "decline_party", Empty);

/// Refused with `busy` during select and loading.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeaveParty {}
command!(LeaveParty, MATCH, "leave_party", Empty);

/// For the leader. Whoever is kicked stays out until the leader invites them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct KickFromParty {
    /// The member to remove.
    pub account: AccountId,
}
command!(KickFromParty, MATCH, "kick", Empty);

/// For the leader: hands the lead to another member.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PromoteInParty {
    /// The member who is to lead.
    pub account: AccountId,
}
command!(PromoteInParty, MATCH, "promote", Empty);

/// Opens a team room for a queue with `guild_teams`, and leads it. It leaves any other party.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenTeamRoom {
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
    /// The name of one of that mode's queues with `guild_teams`.
    pub queue: String,
}
command!(OpenTeamRoom, MATCH, "open_team_room", Joined);

/// The team rooms of the player's guild, oldest first. Sent with each `guild`, and when one changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamRooms {
    /// Each is a party with [`Purpose::TeamRoom`], which [`JoinParty`] enters.
    pub rooms: Vec<Party>,
}
event!(TeamRooms, MATCH, "team_rooms");

/// For a team room's leader, who is then ready. When all are, the team enters the queue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GoToBattle {}
command!(GoToBattle, MATCH, "go_to_battle", Empty);

/// Answers [`GoToBattle`]. False calls it off and clears every mark.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConfirmReady {
    /// True marks the player as ready.
    pub ready: bool,
}
command!(ConfirmReady, MATCH, "confirm_ready", Empty);

/// Opens a match that only those with its code, the invited and friends can join.
///
/// With a `queue`, it is a party with [`Purpose::Private`]; a plain party that the asker leads becomes it. For a
/// mode without queues it is a drop-in room on `map`, whose code is in [`Activity`](super::queues::Activity).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenPrivate {
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
    /// For a mode with queues: the one whose map and shape the match takes.
    #[serde(default)]
    pub queue: Option<String>,
    /// For a mode without queues: the map's name. Without one, the server chooses.
    #[serde(default)]
    pub map: Option<String>,
}
command!(OpenPrivate, MATCH, "open_private", Joined);

/// [`OpenPrivate`] with values for the mode's options. On the wire the two are one request.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenPrivateWith {
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
    /// For a mode with queues: the one whose map and shape the match takes.
    #[serde(default)]
    pub queue: Option<String>,
    /// For a mode without queues: the map's name. Without one, the server chooses.
    #[serde(default)]
    pub map: Option<String>,
    /// Those that are left out have their defaults. A drop-in room keeps them from round to round.
    #[serde(default)]
    pub options: Options,
}
command!(OpenPrivateWith, MATCH, "open_private", Joined);

/// Case, spaces and hyphens don't matter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinByCode {
    /// The six symbols that the match's players were shown.
    pub code: String,
}
command!(JoinByCode, MATCH, "join_by_code", Joined);

/// In a private match's party.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SwitchTeam {
    /// The team to move to, from 0.
    pub team: u8,
}
command!(SwitchTeam, MATCH, "switch_team", Empty);

/// In a private match's party: trades teams with another member, as when theirs is full. The leader does so at once.
/// From anyone else it is an offer, which the other accepts by sending it in turn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SwapTeams {
    /// The other member.
    pub account: AccountId,
    /// The team that they are on. One who is on it already stays there, so asking twice does not swap back.
    pub team: u8,
}
command!(SwapTeams, MATCH, "swap_teams", Empty);

/// For the leader of a private match's party: goes on to select.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StartPrivate {}
command!(StartPrivate, MATCH, "start_private", Empty);
