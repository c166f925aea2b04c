//! Why a request was not carried out.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A code for programs and a reason for people. Modes add codes of their own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    /// In `snake_case`: one of this type's constants, or a mode's own.
    pub code: Cow<'static, str>,
    /// A sentence that can be shown to the player. Programs should go by `code`.
    pub reason: String,
}

impl Refusal {
    /// The message could not be read, or its fields do not fit its command.
    pub const MALFORMED: &str = "malformed";
    /// The message nests deeper than [`MESSAGE_DEPTH_MAX`](super::MESSAGE_DEPTH_MAX).
    pub const TOO_DEEP: &str = "too_deep";
    /// The message is over a size limit, such as [`REQUEST_BYTES_MAX`](super::REQUEST_BYTES_MAX).
    pub const TOO_BIG: &str = "too_big";
    /// The sender is over a rate limit; trying later may work.
    pub const TOO_FAST: &str = "too_fast";
    /// The area has no such command in that module.
    pub const UNKNOWN_COMMAND: &str = "unknown_command";
    /// The sender is not in the room that this is for.
    pub const NOT_IN_ROOM: &str = "not_in_room";
    /// The sender must first leave the room that they are in.
    pub const ALREADY_IN_ROOM: &str = "already_in_room";
    /// Something that the request names, such as a mode, map or match, does not exist.
    pub const NOT_FOUND: &str = "not_found";
    /// The request was handled before or may have been, and its answer is no longer known.
    pub const OUTCOME_UNKNOWN: &str = "outcome_unknown";
    /// There is no room for one more, be it in a match, a party or a list.
    pub const FULL: &str = "full";
    /// The server is letting its matches finish, and starts no new ones.
    pub const DRAINING: &str = "draining";
    /// The server cannot do this now; trying later may work.
    pub const UNAVAILABLE: &str = "unavailable";
    /// The name breaks the rules for names. The reason says how.
    pub const BAD_NAME: &str = "bad_name";
    /// The password to be set breaks the rules for passwords. The reason says how.
    pub const BAD_PASSWORD: &str = "bad_password";
    /// Someone else has that name.
    pub const NAME_TAKEN: &str = "name_taken";
    /// The name and the password do not belong to one account.
    pub const WRONG_CREDENTIALS: &str = "wrong_credentials";
    /// The token is unknown, expired or revoked, so the player must sign in again.
    pub const BAD_TOKEN: &str = "bad_token";
    /// The account has signed in elsewhere since this session began.
    pub const SUPERSEDED: &str = "superseded";
    /// The two ends speak different versions of the protocol.
    pub const WRONG_PROTOCOL: &str = "wrong_protocol";

    /// A refusal with this code, and a sentence for the player.
    pub fn new(code: &'static str, reason: impl Into<String>) -> Self {
        Self { code: code.into(), reason: reason.into() }
    }

    /// The refusal of a message that nests too deeply, which names the limit.
    pub fn too_deep() -> Self {
        Self::new(Self::TOO_DEEP, format!("A message may nest at most {} levels deep.", super::MESSAGE_DEPTH_MAX))
    }
}
