//! The server API: how other services reach a game, and how it reaches them. Nothing here touches a socket.

mod calls;
mod deliveries;
mod endpoints;
mod feed;
mod routes;
mod secrets;

use std::collections::BTreeMap;

use pulsegate_wire::protocol::Refusal;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::calls::HttpCall;
pub use self::deliveries::{Delivery, DeliveryId};
pub use self::endpoints::{Endpoint, EndpointStatus};
pub use self::feed::{Cursor, EventKind, FeedPage};
pub use self::secrets::ServiceToken;
use crate::limits::NAME_BYTES_MAX;

/// What games have declared.
#[derive(Clone, Default)]
pub(crate) struct Outside {
    routes: BTreeMap<&'static str, routes::Route>,
    console: BTreeMap<(&'static str, &'static str), routes::ConsoleCall>,
    replies: BTreeMap<&'static str, calls::OnReply>,
}

fn check_name(what: &str, name: &str) -> Result<(), Refusal> {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-.".contains(&byte);
    if (1..=NAME_BYTES_MAX).contains(&name.len()) && name.bytes().all(is_plain) {
        return Ok(());
    }
    Err(malformed(format!("The {what}'s name needs 1 to {NAME_BYTES_MAX} small letters, digits, `_`, `-` or `.`.")))
}

fn malformed(reason: impl Into<String>) -> Refusal {
    Refusal::new(Refusal::MALFORMED, reason)
}

/// For what an earlier transaction has left to a hook, perhaps under another build.
pub(crate) fn read_stored<T: DeserializeOwned>(value: Value) -> Result<T, Refusal> {
    serde_json::from_value(value)
        .map_err(|error| Refusal::new(Refusal::UNAVAILABLE, format!("This build cannot read what was stored: {error}")))
}

/// A column that holds JSON.
pub(crate) struct Json<T>(pub T);

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}
