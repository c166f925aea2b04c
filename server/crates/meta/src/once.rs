//! Doing something once for each key, however often it is asked for.

use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::Refusal;
use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Tx;
use crate::limits::{KEY_BYTES_MAX, ONCE_OUTCOME_BYTES_MAX, at_most};

impl Tx<'_> {
    /// Runs `work` unless it has succeeded under this idempotency key before, and then gives that first outcome.
    /// A refusal is undone and uses no key up. Keys are kept for ever and shared by the whole server, so begin each
    /// with what it is for, as in `payment/ch_3Nq`.
    pub fn once<T: Serialize + DeserializeOwned>(
        &mut self,
        key: &str,
        work: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let misfit =
            |error| Refusal::new(Refusal::FAILED, format!("The outcome under that key does not fit: {error}."));
        if let Some(outcome) = self.outcome_under(key)? {
            return serde_json::from_str(&outcome).map_err(misfit);
        }
        self.attempt(|tx| {
            let outcome = work(tx)?;
            tx.keep_outcome(key, &serde_json::to_string(&outcome).map_err(misfit)?)?;
            Ok(outcome)
        })
    }

    fn outcome_under(&self, key: &str) -> Result<Option<String>, Refusal> {
        if key.is_empty() {
            return Err(Refusal::new(Refusal::MALFORMED, "An idempotency key cannot be empty."));
        }
        at_most(key.len(), KEY_BYTES_MAX, "bytes in a key")?;
        self.sql(|db| db.row("SELECT outcome FROM done_once WHERE key = ?", [key], |row| row.get(0)))
    }

    fn keep_outcome(&self, key: &str, outcome: &str) -> Result<(), Refusal> {
        at_most(outcome.len(), ONCE_OUTCOME_BYTES_MAX, "bytes in the outcome under a key")?;
        self.sql(|db| db.run("REPLACE INTO done_once VALUES (?, ?, ?)", params![key, outcome, self.unix_s()])).map(drop)
    }
}
