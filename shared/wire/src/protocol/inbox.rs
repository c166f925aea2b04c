//! The inbox, which keeps notices and their gifts for a player who may be away. Every command goes to area 0.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::login::Empty;
use crate::{command, event};

/// Asks for a page of the player's inbox.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GetInbox {
    /// For the next page: the `id` of the last notice of the page before.
    pub before: Option<i64>,
}
command!(GetInbox, USER, "inbox", Inbox);

/// The reply to [`GetInbox`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inbox {
    /// Newest first, at most [`Inbox::LEN_MAX`].
    pub notices: Vec<InboxNotice>,
    /// Whether there are older ones.
    pub more: bool,
    /// As in [`InboxChanged`].
    pub waiting: u32,
}

impl Inbox {
    /// The most notices on a page.
    pub const LEN_MAX: usize = 20;
}

/// Its words are text: never show them as markup.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InboxNotice {
    /// Higher for later notices, and never reused.
    pub id: i64,
    /// One line.
    pub title: String,
    /// May be empty, or have several lines.
    pub text: String,
    /// When it was sent, in seconds since 1970 UTC.
    pub sent_unix_s: i64,
    /// When it goes, with its gift, at the earliest. `None` if it stays.
    pub expires_unix_s: Option<i64>,
    /// Whether [`ReadInbox`] has covered it.
    pub read: bool,
    /// What [`ClaimGift`] gives, or has given.
    pub gift: Option<Gift>,
    /// Whether the gift has been claimed.
    pub claimed: bool,
}

/// What comes with a notice.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gift {
    /// Amounts for the wallet, by currency.
    pub currencies: BTreeMap<String, u64>,
    /// A few words for each thing of the game's own, such as a skin.
    pub items: Vec<String>,
}

/// Marks notices as read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadInbox {
    /// The `id` of the newest notice that the player has seen. Older ones are marked with it.
    pub through: i64,
}
command!(ReadInbox, USER, "read_inbox", Empty);

/// Takes a notice's gift. The second time it is refused with [`ClaimGift::ALREADY_CLAIMED`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClaimGift {
    /// The notice's `id`.
    pub notice: i64,
}
command!(ClaimGift, USER, "claim_gift", Gift);

impl ClaimGift {
    /// The refusal's code for a gift that has been taken.
    pub const ALREADY_CLAIMED: &str = "already_claimed";
}

/// Deletes a notice. While its gift is unclaimed, that is refused with [`DeleteNotice::UNCLAIMED`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeleteNotice {
    /// The notice's `id`.
    pub notice: i64,
}
command!(DeleteNotice, USER, "delete_notice", Empty);

impl DeleteNotice {
    /// The refusal's code for a notice whose gift would be lost.
    pub const UNCLAIMED: &str = "unclaimed";
}

/// A notice has arrived, or been read, claimed or deleted. After a `welcome`, ask with [`GetInbox`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InboxChanged {
    /// How many notices are unread or have an unclaimed gift.
    pub waiting: u32,
    /// The title of the notice that has arrived, if that is the change.
    pub arrived: Option<String>,
}
event!(InboxChanged, USER, "inbox_changed");
