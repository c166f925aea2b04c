//! The JSON bodies of the HTTP calls under `/api/`. A refused call answers with a [`Refusal`](super::Refusal).
//!
//! Types that hold a secret have no `Debug`, so that they cannot reach a log.

use serde::{Deserialize, Serialize};

use super::AccountId;

/// `POST /api/login` and `POST /api/register`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    /// The account's name, or when registering the one that it is to have.
    pub name: String,
    /// As the player typed it, not hashed.
    pub password: String,
    /// When registering: a guest's token, whose account then takes this name and password.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

/// `POST /api/resume`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Resume {
    /// From an earlier [`SignedIn`].
    pub token: String,
    /// The session to go on with, refused if a newer one has begun. Without it, a new session takes the seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<u32>,
}

/// `POST /api/logout`, answered with `{}`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Logout {
    /// The token to revoke.
    pub token: String,
    /// Revokes every token of the account, not only this one.
    #[serde(default)]
    pub everywhere: bool,
}

/// `POST /api/password`, answered with `{}`. Revokes every token of the account but this one.
#[derive(Clone, Serialize, Deserialize)]
pub struct PasswordChange {
    /// Says whose password it is, and stays valid.
    pub token: String,
    /// The present password.
    pub password: String,
    /// Takes its place, and must meet the same rules as when registering.
    pub new_password: String,
}

/// `POST /api/delete`, answered with `{}`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Deletion {
    /// A token of the account to delete.
    pub token: String,
    /// A guest has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
}

/// `POST /api/seat` on a room node, answered with a [`Ticket`].
#[derive(Clone, Serialize, Deserialize)]
pub struct ShownPass {
    /// As the lobby gave it in [`SeatPass`](super::matches::SeatPass).
    pub pass: String,
}

/// Who is behind a link.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// Stays the same when a guest registers.
    pub id: AccountId,
    /// What other players see. The server makes one up for a guest.
    pub name: String,
    /// Whether the account has no password yet, so that only its token leads back to it.
    pub guest: bool,
    /// Grows with each sign-in. Requests are numbered within a session.
    pub session: u32,
}

/// The answer to `/api/guest`, `/api/register`, `/api/login` and `/api/resume`.
#[derive(Clone, Serialize, Deserialize)]
pub struct SignedIn {
    /// Who has signed in, and the session that this is.
    pub account: Identity,
    /// The secret for resuming and for other calls on the account. Keep it in place of the password.
    pub token: String,
    /// Opens the session's link. Use it at once, since it expires.
    pub ticket: Ticket,
}

/// Opens one link, once, over UDP or WebSocket.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ticket {
    /// The server's [`PROTOCOL_VERSION`](super::PROTOCOL_VERSION). A client that speaks another must stop.
    pub protocol: u32,
    /// The id by which the client names this link to the server.
    pub link: u32,
    /// Seals what the client sends.
    #[serde(with = "hex")]
    pub up_key: [u8; 16],
    /// Seals what the server sends.
    #[serde(with = "hex")]
    pub down_key: [u8; 16],
    /// The server's UDP address as `host:port`. The host `0.0.0.0` or `[::]` means the one that gave the ticket.
    pub udp: String,
    /// The WebSocket's path on the host that gave the ticket.
    pub ws: String,
    /// The reliable lane to use over UDP.
    pub lane: String,
    /// Seconds from its issue within which the link must be opened.
    pub expires_in_s: u32,
}
