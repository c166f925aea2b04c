//! The JSON bodies of the HTTP calls under `/api/`. A refused call answers with a [`Refusal`](super::Refusal).
//!
//! Types that hold a secret have no `Debug`, so that they cannot reach a log.

use serde::{Deserialize, Serialize};

use super::AccountId;

/// `POST /api/login` and `POST /api/register`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub name: String,
    pub password: String,
    /// When registering: a guest's token, whose account then takes this name and password.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

/// `POST /api/resume`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Resume {
    pub token: String,
    /// The session to go on with, refused if a newer one has begun. Without it, a new session takes the seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<u32>,
}

/// `POST /api/logout`, answered with `{}`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Logout {
    pub token: String,
    /// Revokes every token of the account, not only this one.
    #[serde(default)]
    pub everywhere: bool,
}

/// `POST /api/password`, answered with `{}`. Revokes every token of the account but this one.
#[derive(Clone, Serialize, Deserialize)]
pub struct PasswordChange {
    pub token: String,
    pub password: String,
    pub new_password: String,
}

/// `POST /api/delete`, answered with `{}`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Deletion {
    pub token: String,
    /// A guest has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
}

/// `POST /api/seat` on a room node, answered with a [`Ticket`].
#[derive(Clone, Serialize, Deserialize)]
pub struct ShownPass {
    pub pass: String,
}

/// Who is behind a link.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub id: AccountId,
    pub name: String,
    pub guest: bool,
    /// Grows with each sign-in. Requests are numbered within a session.
    pub session: u32,
}

/// The answer to `/api/guest`, `/api/register`, `/api/login` and `/api/resume`.
#[derive(Clone, Serialize, Deserialize)]
pub struct SignedIn {
    pub account: Identity,
    pub token: String,
    pub ticket: Ticket,
}

/// Opens one link, once, over UDP or WebSocket.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ticket {
    pub protocol: u32,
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
    pub expires_in_s: u32,
}
