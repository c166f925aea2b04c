//! Friends, their presence, and blocking. Every command goes to area 0.

use serde::{Deserialize, Serialize};

use super::login::Empty;
use super::parties::Joined;
use super::profile::Player;
use super::{AccountId, Refusal};
use crate::{command, event};

impl Refusal {
    /// One of the two has blocked the other.
    pub const BLOCKED: &str = "blocked";
    pub const OFFLINE: &str = "offline";
    /// The asker lacks the role, invitation or friendship that this takes.
    pub const NOT_ALLOWED: &str = "not_allowed";
}

/// Asks to be friends, or agrees if the other has asked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AddFriend {
    pub account: AccountId,
}
command!(AddFriend, USER, "add_friend", Empty);

/// Ends a friendship, declines a request, or takes one back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoveFriend {
    pub account: AccountId,
}
command!(RemoveFriend, USER, "remove_friend", Empty);

/// Ends any friendship, and keeps out that player's chat, requests and invitations.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    pub account: AccountId,
}
command!(Block, USER, "block", Empty);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unblock {
    pub account: AccountId,
}
command!(Unblock, USER, "unblock", Empty);

/// Takes a seat in the drop-in room where a friend plays, or else joins their party, making one if need be.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinFriend {
    pub account: AccountId,
}
command!(JoinFriend, USER, "join_friend", Joined);

/// The whole of the player's lists, each by name. Sent a moment after each `welcome`, and when one changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contacts {
    pub friends: Vec<Friend>,
    /// Those who have asked the player, and wait for [`AddFriend`] or [`RemoveFriend`].
    pub incoming: Vec<Player>,
    /// Those whom the player has asked.
    pub outgoing: Vec<Player>,
    pub blocked: Vec<Player>,
}
event!(Contacts, USER, "contacts");

/// As an event: this friend's presence has changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Friend {
    pub account: AccountId,
    pub name: String,
    pub presence: Presence,
}
event!(Friend, USER, "presence");

/// Such as `{"state": "playing", "mode": "tanks", "area": 7, "joinable": true}`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Presence {
    #[default]
    Offline,
    /// In the lobby, where [`JoinFriend`] joins their party.
    Online,
    /// In a queue, in select or loading.
    Matching { mode: String },
    /// `area` can be spectated unless it is private. `joinable` if it is a drop-in room, which may still be full.
    Playing { mode: String, area: super::AreaId, joinable: bool },
}
