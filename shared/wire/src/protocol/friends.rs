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
    /// The other player is not connected.
    pub const OFFLINE: &str = "offline";
    /// The asker lacks the role, invitation or friendship that this takes.
    pub const NOT_ALLOWED: &str = "not_allowed";
}

/// Asks to be friends, or agrees if the other has asked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AddFriend {
    /// The player to ask, or whose request to accept.
    pub account: AccountId,
}
command!(AddFriend, USER, "add_friend", Empty);

/// Ends a friendship, declines a request, or takes one back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoveFriend {
    /// The friend, or the other party to the request.
    pub account: AccountId,
}
command!(RemoveFriend, USER, "remove_friend", Empty);

/// Ends any friendship, and keeps out that player's chat, requests and invitations.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// The player to keep out.
    pub account: AccountId,
}
command!(Block, USER, "block", Empty);

/// Lifts a [`Block`]. A friendship that it ended does not come back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unblock {
    /// A player whom the asker has blocked.
    pub account: AccountId,
}
command!(Unblock, USER, "unblock", Empty);

/// Takes a seat in the drop-in room where a friend plays, or else joins their party, making one if need be.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinFriend {
    /// The friend to follow.
    pub account: AccountId,
}
command!(JoinFriend, USER, "join_friend", Joined);

/// The whole of the player's lists, each by name. Sent a moment after each `welcome`, and when one changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contacts {
    /// Those who have agreed, online or not.
    pub friends: Vec<Friend>,
    /// Those who have asked the player, and wait for [`AddFriend`] or [`RemoveFriend`].
    pub incoming: Vec<Player>,
    /// Those whom the player has asked.
    pub outgoing: Vec<Player>,
    /// Those whom the player has blocked, not those who block the player.
    pub blocked: Vec<Player>,
}
event!(Contacts, USER, "contacts");

/// As an event: this friend's presence has changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Friend {
    /// The friend's id, which commands take.
    pub account: AccountId,
    /// What other players see. Show it as text, never as markup.
    pub name: String,
    /// Whether they are online, and what they are doing.
    pub presence: Presence,
}
event!(Friend, USER, "presence");

/// Such as `{"state": "playing", "mode": "tanks", "area": 7, "joinable": true}`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Presence {
    /// Not connected.
    #[default]
    Offline,
    /// In the lobby, where [`JoinFriend`] joins their party.
    Online,
    /// In a queue, in select or loading.
    Matching {
        /// The name of the mode that they are about to play.
        mode: String,
    },
    /// `area` can be spectated unless it is private. `joinable` if it is a drop-in room, which may still be full.
    Playing {
        /// The name of the room's mode.
        mode: String,
        /// The room in which the seat is.
        area: super::AreaId,
        /// Whether [`JoinFriend`] would try for a seat in that room.
        joinable: bool,
    },
}
