//! The outside services that an operator has named. Games call no other address.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::Refusal;
use rand::RngExt;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use super::{Cursor, EventKind, Json, malformed};
use crate::Tx;

const HEADERS_MAX: usize = 16;
const HEADER_BYTES_MAX: usize = 2048;
/// The server sets these itself.
const RESERVED_HEADERS: [&str; 7] = [
    "host",
    "connection",
    "content-length",
    "transfer-encoding",
    "webhook-id",
    "webhook-timestamp",
    "webhook-signature",
];

/// Where an outside service is, and what it is sent. Its address and headers may hold secrets, so it has no `Debug`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Endpoint {
    /// Events go here, and a call's path is added to it.
    pub url: String,
    /// The SHA-256 of its certificate, if that is self-signed.
    pub fingerprint: Option<String>,
    /// Sent with everything, such as `authorization`.
    pub headers: BTreeMap<String, String>,
    /// What it is sent of the feed. With none, it is only for games' calls.
    pub events: Vec<EventKind>,
}

/// How an endpoint is doing, without its secrets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct EndpointStatus {
    /// What games and the console call it.
    pub name: String,
    /// Its scheme, host and port.
    pub url: String,
    /// What it is sent of the feed.
    pub events: Vec<EventKind>,
    /// How far it has taken the feed.
    pub cursor: Cursor,
    /// Whether it has a batch to confirm.
    pub events_waiting: bool,
    /// Games' calls that have no outcome yet.
    pub calls_waiting: u32,
    /// Failed tries in a row.
    pub failures: u32,
    /// Why the last of them failed.
    pub problem: Option<String>,
}

impl Endpoint {
    /// What may be shown of an address: its path, query and user may be secret.
    pub fn origin_of(url: &str) -> String {
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        format!("{scheme}://{}", authority.rsplit('@').next().unwrap_or_default())
    }
}

pub(super) fn check_headers(headers: &BTreeMap<String, String>) -> Result<(), Refusal> {
    let is_fit = |(name, value): (&String, &String)| {
        !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && !RESERVED_HEADERS.iter().any(|reserved| name.eq_ignore_ascii_case(reserved))
            && value.bytes().all(|byte| matches!(byte, b' '..=b'~'))
            && name.len() + value.len() <= HEADER_BYTES_MAX
    };
    if headers.len() <= HEADERS_MAX && headers.iter().all(is_fit) {
        return Ok(());
    }
    Err(malformed(format!(
        "There may be {HEADERS_MAX} headers, each of up to {HEADER_BYTES_MAX} printable ASCII characters, and none of {}.",
        RESERVED_HEADERS.join(", ")
    )))
}

impl Tx<'_> {
    /// For the console, which checks the address, and for tests. A new endpoint takes the feed from its end, unless
    /// `after` says otherwise. Gives the signing secret if that is new: for a new endpoint, or with `new_secret`.
    pub fn set_endpoint(
        &mut self,
        name: &str,
        endpoint: &Endpoint,
        after: Option<Cursor>,
        new_secret: bool,
    ) -> Result<Option<String>, Refusal> {
        self.check_new("endpoints", "endpoint", name)?;
        check_headers(&endpoint.headers)?;
        after.map(|after| self.feed(after, &[], 1)).transpose()?;
        let (settings, secret) = (serde_json::json!(endpoint).to_string(), rand::rng().random::<[u8; 32]>());
        let kept: Vec<u8> = self.sql(|db| {
            let end = Cursor::end(db)?.to_string();
            // One that has been sent no events has no place in the feed to go on from.
            let sql = "INSERT INTO endpoints (name, settings, secret, cursor) VALUES (?1, ?2, ?3, ?4)
                       ON CONFLICT DO UPDATE SET settings = ?2, secret = iif(?5, ?3, secret),
                       cursor = iif(json_array_length(settings, '$.events') = 0, ?4, cursor) RETURNING secret";
            let kept = db.value(sql, params![name, settings, secret, end, new_secret])?;
            if after.is_some() || endpoint.events.is_empty() {
                let sql = "UPDATE endpoints SET cursor = ?, batch_id = NULL, batch_end = NULL WHERE name = ?";
                db.run(sql, [&after.map_or(end, String::from), name])?;
            }
            Ok(kept)
        })?;
        self.retry_endpoint(name)?;
        Ok((kept == secret).then(|| format!("whsec_{}", BASE64_STANDARD.encode(secret))))
    }

    /// For the console: what waits for an endpoint is due at once.
    pub fn retry_endpoint(&mut self, name: &str) -> Result<(), Refusal> {
        let found = self.sql(|db| {
            db.run("UPDATE calls SET due_run = 0 WHERE endpoint = ?", [name])?;
            db.run("UPDATE endpoints SET batch_tries = 0, batch_due_run = 0 WHERE name = ?", [name])
        })?;
        (found > 0).then_some(()).ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "There is no such endpoint."))
    }

    /// For the console. The calls that wait for it fail.
    pub fn remove_endpoint(&mut self, name: &str) -> Result<(), Refusal> {
        self.remove_named("endpoints", "endpoint", name)?;
        self.sql(|db| db.run("UPDATE calls SET endpoint = '', due_run = 0 WHERE endpoint = ?", [name])).map(drop)
    }

    /// For the console.
    pub fn endpoints(&mut self) -> Result<Vec<EndpointStatus>, Refusal> {
        let sql =
            "SELECT name, settings, cursor, batch_id NOT NULL, (SELECT count(*) FROM calls WHERE endpoint = name),
                   failures, problem FROM endpoints ORDER BY name";
        let read = |row: &Row| {
            let (name, Json(Endpoint { url, events, .. }), cursor, events_waiting, calls_waiting, failures, problem) =
                row.try_into()?;
            let url = Endpoint::origin_of(&url);
            Ok(EndpointStatus { name, url, events, cursor, events_waiting, calls_waiting, failures, problem })
        };
        self.sql(|db| db.rows(sql, [], read))
    }
}
