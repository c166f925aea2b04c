//! What operators keep in the database to tell who is calling: providers' secrets, and service tokens.

use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::Refusal;
use rusqlite::params;
use serde::Serialize;
use serde_json::json;

use super::{Json, check_name, malformed};
use crate::Tx;

/// Of secrets, of service tokens and of endpoints.
const ENTRIES_MAX: u32 = 64;
const SECRET_BYTES: std::ops::RangeInclusive<usize> = 8..=4096;

/// A backend's right to make some calls.
#[derive(Debug, Clone, Serialize)]
pub struct ServiceToken {
    /// Says who holds it, also in the audit log.
    pub name: String,
    /// The token's SHA-256.
    #[serde(skip)]
    pub hash: Vec<u8>,
    /// Each a call's path, or a section followed by `/*`.
    pub scopes: Vec<String>,
    /// In seconds since 1970 UTC.
    pub created_unix_s: i64,
}

impl Tx<'_> {
    /// What the operator has set under this name. Until then it refuses with `unavailable`, so a provider tries again.
    pub fn secret(&mut self, name: &str) -> Result<String, Refusal> {
        let secret = self.sql(|db| db.row("SELECT secret FROM secrets WHERE name = ?", [name], |row| row.get(0)))?;
        secret.ok_or_else(|| Refusal::new(Refusal::UNAVAILABLE, format!("The operator has not set the secret {name}.")))
    }

    /// For the console, and for tests.
    pub fn set_secret(&mut self, name: &str, secret: &str) -> Result<(), Refusal> {
        if !SECRET_BYTES.contains(&secret.len()) {
            return Err(malformed(format!("A secret has {} to {} bytes.", SECRET_BYTES.start(), SECRET_BYTES.end())));
        }
        self.check_new("secrets", "secret", name)?;
        self.sql(|db| db.run("REPLACE INTO secrets VALUES (?, ?)", [name, secret])).map(drop)
    }

    /// For the console.
    pub fn secret_names(&mut self) -> Result<Vec<String>, Refusal> {
        self.sql(|db| db.rows("SELECT name FROM secrets ORDER BY name", [], |row| row.get(0)))
    }

    /// For the console.
    pub fn remove_secret(&mut self, name: &str) -> Result<(), Refusal> {
        self.remove_named("secrets", "secret", name)
    }

    /// For the console, which alone checks tokens.
    #[doc(hidden)]
    pub fn add_service_token(&mut self, name: &str, hash: &[u8], scopes: &[String]) -> Result<(), Refusal> {
        self.check_new("service_tokens", "token", name)?;
        let (sql, unix_s) = ("INSERT INTO service_tokens VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", self.unix_s());
        let added = self.sql(|db| db.run(sql, params![name, hash, json!(scopes).to_string(), unix_s]))? > 0;
        added.then_some(()).ok_or_else(|| Refusal::new(Refusal::NAME_TAKEN, "A service token has that name already."))
    }

    #[doc(hidden)]
    pub fn service_tokens(&mut self) -> Result<Vec<ServiceToken>, Refusal> {
        self.sql(|db| {
            db.rows("SELECT * FROM service_tokens ORDER BY name", [], |row| {
                let (name, hash, Json(scopes), created_unix_s) = row.try_into()?;
                Ok(ServiceToken { name, hash, scopes, created_unix_s })
            })
        })
    }

    #[doc(hidden)]
    pub fn remove_service_token(&mut self, name: &str) -> Result<(), Refusal> {
        self.remove_named("service_tokens", "token", name)
    }

    /// Whether `table` may get a row of this name, or have it replaced.
    pub(super) fn check_new(&mut self, table: &'static str, what: &str, name: &str) -> Result<(), Refusal> {
        check_name(what, name)?;
        let others: u32 = self.sql(|db| db.value(&format!("SELECT count(*) FROM {table} WHERE name != ?"), [name]))?;
        let full = || Refusal::new(Refusal::FULL, format!("A server has at most {ENTRIES_MAX} {what}s."));
        (others < ENTRIES_MAX).then_some(()).ok_or_else(full)
    }

    pub(super) fn remove_named(&mut self, table: &'static str, what: &str, name: &str) -> Result<(), Refusal> {
        let removed = self.sql(|db| db.run(&format!("DELETE FROM {table} WHERE name = ?"), [name]))? > 0;
        removed.then_some(()).ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, format!("There is no such {what}.")))
    }
}
