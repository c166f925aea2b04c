//! The first and last messages on a link.

use serde::{Deserialize, Serialize};

use super::account::Identity;
use crate::{command, event};

/// A message or reply with nothing to say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Empty {}

/// Sent when a link opens, and again if the logic behind it restarts. Any room that the client was in is void
/// until the next `entered`. The client answers with [`Hello`], then sends its unanswered requests again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub account: Identity,
    pub greeting: u32,
    /// Whether the server remembers this session's requests. If not, those already sent must not be sent again.
    pub resumed: bool,
    /// Whether the account has a seat, in which case `entered` or `left` follows.
    pub seated: bool,
    pub tick_rate: u32,
    pub modes: Vec<ModeOffer>,
}
event!(Welcome, LOGIN, "welcome");

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModeOffer {
    pub name: String,
    pub maps: Vec<MapOffer>,
    /// A mode with queues is played through them. One without is dropped into with `play`.
    #[serde(default)]
    pub queues: Vec<QueueOffer>,
}

/// A kind of match between two teams that the lobby makes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct QueueOffer {
    pub name: String,
    pub title: String,
    pub map: String,
    pub team_seats: u8,
    /// Whether each team is one guild's team room as it stands, even with empty seats, and is never made up of
    /// strangers.
    pub guild_teams: bool,
}

impl QueueOffer {
    /// Two teams of this size, under a name such as `2v2`.
    pub fn versus(team_seats: u8, map: &str) -> Self {
        let name = format!("{team_seats}v{team_seats}");
        Self { title: name.clone(), name, map: map.into(), team_seats, guild_teams: false }
    }
}

/// A hero that a mode's players can pick.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HeroOffer {
    pub code: u32,
    pub name: String,
    /// A line on how it plays in this mode.
    pub about: String,
    /// The profile level from which a player owns it.
    pub unlock_level: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapOffer {
    pub name: String,
    pub title: String,
    pub seats: u32,
    /// Whether players who name no map are sent here.
    pub in_rotation: bool,
}

/// Echoes the latest welcome. Requests sent before it are dropped, so that repeated ones keep their order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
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
    #[error("The player quit.")]
    Quit = 0,
    #[error("This account has signed in somewhere else.")]
    Superseded = 1,
    #[error("This account has been signed out.")]
    SignedOut = 2,
    #[error("The server is full.")]
    Full = 3,
    #[error("The client broke the protocol or sent too much.")]
    Misbehaved = 4,
    #[error("The client was not reading what it was sent.")]
    TooSlow = 5,
    #[error("Nothing was heard for too long.")]
    TimedOut = 6,
    #[error("The server is restarting.")]
    Stopping = 7,
    #[error("The ticket is unknown, used or expired.")]
    BadTicket = 8,
    #[error("An operator has disconnected you.")]
    Removed = 9,
}

impl Goodbye {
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
