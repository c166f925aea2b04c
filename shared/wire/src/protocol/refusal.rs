//! Why a request was not carried out.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A code for programs and a reason for people. Modes add codes of their own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    pub code: Cow<'static, str>,
    pub reason: String,
}

impl Refusal {
    pub const MALFORMED: &str = "malformed";
    pub const TOO_DEEP: &str = "too_deep";
    pub const TOO_BIG: &str = "too_big";
    pub const TOO_FAST: &str = "too_fast";
    pub const UNKNOWN_COMMAND: &str = "unknown_command";
    pub const NOT_IN_ROOM: &str = "not_in_room";
    pub const ALREADY_IN_ROOM: &str = "already_in_room";
    pub const NOT_FOUND: &str = "not_found";
    /// The request was handled before or may have been, and its answer is no longer known.
    pub const OUTCOME_UNKNOWN: &str = "outcome_unknown";
    pub const FULL: &str = "full";
    pub const DRAINING: &str = "draining";
    /// The server cannot do this now; trying later may work.
    pub const UNAVAILABLE: &str = "unavailable";
    pub const BAD_NAME: &str = "bad_name";
    pub const BAD_PASSWORD: &str = "bad_password";
    pub const NAME_TAKEN: &str = "name_taken";
    pub const WRONG_CREDENTIALS: &str = "wrong_credentials";
    pub const BAD_TOKEN: &str = "bad_token";
    /// The account has signed in elsewhere since this session began.
    pub const SUPERSEDED: &str = "superseded";
    pub const WRONG_PROTOCOL: &str = "wrong_protocol";

    pub fn new(code: &'static str, reason: impl Into<String>) -> Self {
        Self { code: code.into(), reason: reason.into() }
    }

    pub fn too_deep() -> Self {
        Self::new(Self::TOO_DEEP, format!("A message may nest at most {} levels deep.", super::MESSAGE_DEPTH_MAX))
    }
}
