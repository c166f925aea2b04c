//! The first and last messages on a link.

use serde::{Deserialize, Serialize};

use super::account::Identity;
use super::options::MatchOption;
pub use super::shapes::{Count, QueueOffer};
use crate::{command, event};

/// A message or reply with nothing to say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Empty {}

/// Sent when a link opens, and again if the logic behind it restarts. Any room that the client was in is void
/// until the next `entered`. The client answers with [`Hello`], then sends its unanswered requests again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// Who the link is signed in as.
    pub account: Identity,
    /// Tells this welcome from others. [`Hello`] must echo it.
    pub greeting: u32,
    /// Whether the server remembers this session's requests. If not, those already sent must not be sent again.
    pub resumed: bool,
    /// Whether the account has a seat, in which case `entered` or `left` follows.
    pub seated: bool,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The games that this server offers.
    pub modes: Vec<ModeOffer>,
}
event!(Welcome, LOGIN, "welcome");

/// A game that the server offers, and the ways into it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModeOffer {
    /// What commands take as `mode`, such as `tanks`.
    pub name: String,
    /// The maps that it can be played on.
    pub maps: Vec<MapOffer>,
    /// A mode with queues is played through them. One without is dropped into with `play`.
    #[serde(default)]
    pub queues: Vec<QueueOffer>,
    /// What the host of a private match may set.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<MatchOption>,
}

/// A hero that a mode's players can pick.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HeroOffer {
    /// The number by which picks, profiles and results know this hero.
    pub code: u32,
    /// The name that players see.
    pub name: String,
    /// A line on how it plays in this mode.
    pub about: String,
    /// The profile level from which a player owns it.
    pub unlock_level: u32,
}

/// One of a mode's maps.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapOffer {
    /// What commands take as `map`.
    pub name: String,
    /// The name that players see.
    pub title: String,
    /// The most players in one room, all teams together.
    pub seats: u32,
    /// Whether players who name no map are sent here.
    pub in_rotation: bool,
}

/// Echoes the latest welcome. Requests sent before it are dropped, so that repeated ones keep their order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// Copied from [`Welcome::greeting`].
    pub greeting: u32,
}
event!(Hello, LOGIN, "hello");

/// Answered at the next tick, for measuring the round trip.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ping {}
command!(Ping, LOGIN, "ping", Empty);

/// Something that the client sent was too broken to be answered under its own header.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unreadable(pub super::Refusal);
event!(Unreadable, LOGIN, "unreadable");

/// Why a link ends. Over UDP it is one byte; over WebSocket, the close code less 4000.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum Goodbye {
    /// The client left on purpose, which frees its seat at once.
    #[error("The player quit.")]
    Quit = 0,
    /// The account has begun a newer session elsewhere.
    #[error("This account has signed in somewhere else.")]
    Superseded = 1,
    /// The account was signed out, so the player must sign in again.
    #[error("This account has been signed out.")]
    SignedOut = 2,
    /// The server has no room for another client.
    #[error("The server is full.")]
    Full = 3,
    /// The client broke the protocol or sent too much.
    #[error("The client broke the protocol or sent too much.")]
    Misbehaved = 4,
    /// The client did not take what it was sent. It may resume.
    #[error("The client was not reading what it was sent.")]
    TooSlow = 5,
    /// The other end was silent for too long. The client may resume.
    #[error("Nothing was heard for too long.")]
    TimedOut = 6,
    /// The server is shutting down or restarting. The client may resume.
    #[error("The server is restarting.")]
    Stopping = 7,
    /// The ticket is unknown, used or expired. Resuming gives a new one.
    #[error("The ticket is unknown, used or expired.")]
    BadTicket = 8,
    /// An operator kicked or banned the player.
    #[error("An operator has disconnected you.")]
    Removed = 9,
}

impl Goodbye {
    /// The goodbye of this number, or `None` if there is none.
    pub fn from_byte(byte: u8) -> Option<Self> {
        use Goodbye::*;
        let all = [Quit, Superseded, SignedOut, Full, Misbehaved, TooSlow, TimedOut, Stopping, BadTicket, Removed];
        all.into_iter().find(|goodbye| *goodbye as u8 == byte)
    }

    /// Whether a client should try to resume after this.
    pub fn invites_resume(self) -> bool {
        matches!(self, Self::TooSlow | Self::TimedOut | Self::Stopping | Self::BadTicket)
    }
}
