//! Parties, of three kinds: plain ones, guilds' team rooms and private matches. Every command goes to area 0.
//!
//! A player is in one party at most, and it outlasts its matches. Any change of members takes it out of the queue
//! and clears its ready marks.

use serde::{Deserialize, Serialize};

use super::login::Empty;
use super::profile::Player;
use super::{AccountId, AreaId, Refusal};
use crate::{command, event};

impl Refusal {
    pub const NOT_IN_PARTY: &str = "not_in_party";
    pub const NOT_LEADER: &str = "not_leader";
    /// Someone whom this concerns is in a queue, a select or a room, or has no link.
    pub const BUSY: &str = "busy";
}

/// Never reused.
pub type PartyId = u32;

/// Sent after each `welcome`, and when any of it changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MyParty {
    pub party: Option<Party>,
    /// They lapse after a minute.
    pub invitations: Vec<Invitation>,
}
event!(MyParty, MATCH, "party");

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Party {
    pub id: PartyId,
    pub purpose: Purpose,
    pub seats: u8,
    /// The first leads. When the leader leaves, the next does.
    pub members: Vec<PartyMember>,
}

/// Such as `{"kind": "plain"}` or `{"kind": "team_room", "mode": "gems", "queue": "guild", "called": false}`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Purpose {
    /// Its leader takes it into a queue with [`JoinQueue`](super::queues::JoinQueue).
    #[default]
    Plain,
    /// `called` from [`GoToBattle`] until the team enters the queue: ask those who are not ready to confirm.
    TeamRoom { mode: String, queue: String, called: bool },
    /// Both teams of an unrated match, half of `seats` each. Bots take the seats that stay empty.
    Private { mode: String, queue: String, code: String },
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyMember {
    pub account: AccountId,
    pub name: String,
    /// Has no link at the moment.
    pub away: bool,
    /// In a team room.
    pub ready: bool,
    /// In a private match: 0 or 1.
    pub team: u8,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    pub party: PartyId,
    pub from: Player,
}

/// Where the player has gone: exactly one of the two. `party` or `entered` follows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Joined {
    pub party: Option<PartyId>,
    pub area: Option<AreaId>,
}

/// Any member may invite someone who is online. A player without a party gets a plain one, and leads it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InviteToParty {
    pub account: AccountId,
}
command!(InviteToParty, MATCH, "invite", Empty);

/// Accepts an invitation, or enters a team room of the player's guild. It leaves any other party.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinParty {
    pub party: PartyId,
}
command!(JoinParty, MATCH, "join_party", Joined);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeclineParty {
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
    pub account: AccountId,
}
command!(KickFromParty, MATCH, "kick", Empty);

/// For the leader: hands the lead to another member.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PromoteInParty {
    pub account: AccountId,
}
command!(PromoteInParty, MATCH, "promote", Empty);

/// Opens a team room for a queue with `guild_teams`, and leads it. It leaves any other party.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenTeamRoom {
    pub mode: String,
    pub queue: String,
}
command!(OpenTeamRoom, MATCH, "open_team_room", Joined);

/// The team rooms of the player's guild, oldest first. Sent with each `guild`, and when one changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamRooms {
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
    pub ready: bool,
}
command!(ConfirmReady, MATCH, "confirm_ready", Empty);

/// Opens a match that only those with its code, the invited and friends can join.
///
/// With a `queue`, it is a party with [`Purpose::Private`]; a plain party that the asker leads becomes it. For a
/// mode without queues it is a drop-in room on `map`, whose code is in [`Activity`](super::queues::Activity).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenPrivate {
    pub mode: String,
    #[serde(default)]
    pub queue: Option<String>,
    #[serde(default)]
    pub map: Option<String>,
}
command!(OpenPrivate, MATCH, "open_private", Joined);

/// Case, spaces and hyphens don't matter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinByCode {
    pub code: String,
}
command!(JoinByCode, MATCH, "join_by_code", Joined);

/// In a private match's party.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SwitchTeam {
    pub team: u8,
}
command!(SwitchTeam, MATCH, "switch_team", Empty);

/// For the leader of a private match's party: goes on to select.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StartPrivate {}
command!(StartPrivate, MATCH, "start_private", Empty);
