//! What has been done to the server, and by whom.

use pulsegate_base::clock::{DAY_S, Now};
use pulsegate_wire::protocol::AccountId;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::results::from_json;
use super::sql::Sql;
use super::{Store, StoreError};

/// By age alone, so that nobody can push an entry out by making more.
const KEPT_S: i64 = 2 * 365 * DAY_S;

/// One action for the audit log. It is written down before it is carried out.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Act {
    /// When it began, in Unix seconds.
    pub unix_s: i64,
    /// Who did it: the role of a console token, or `command line`.
    pub actor: String,
    /// The IP address that the call came from. `None` if it did not come over the network.
    pub address: Option<String>,
    /// What was done, such as the name of a console call.
    pub action: String,
    /// Whom it is about.
    pub account: Option<AccountId>,
    /// What the actor sent, without secrets, and abridged if it is large.
    pub details: Value,
    /// None until it has ended.
    pub outcome: Option<String>,
}

/// An [`Act`] as it is read back from the log.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AuditEntry {
    /// Higher for later entries. [`AuditFilter::before`] takes it, for paging.
    pub id: i64,
    /// What was done. In JSON, its fields stand beside the others.
    #[serde(flatten)]
    pub act: Act,
    /// The account's, while it exists.
    pub name: Option<String>,
}

/// Which entries [`Store::audit`] gives. The default leaves none out.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AuditFilter {
    /// Only the entries about this account. `None` for all.
    pub account: Option<AccountId>,
    /// An entry's id.
    pub before: Option<i64>,
}

impl Store {
    /// Gives the entry's id.
    pub fn record_act(&mut self, act: &Act, now: Now) -> Result<i64, StoreError> {
        let Act { unix_s, actor, address, action, account, details, outcome } = act;
        self.write(|db| {
            db.run("DELETE FROM audit WHERE at_run < ?", [now.run_s - KEPT_S])?;
            let values = params![unix_s, actor, address, action, account, details.to_string(), outcome, now.run_s];
            // An id that nobody has yet would later name whoever gets it.
            let sql = "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, (SELECT id FROM accounts WHERE id = ?), ?, ?, ?)
                RETURNING id";
            db.value(sql, values)
        })
    }

    /// Notes how an action ended. `id` is what [`Store::record_act`] gave.
    pub fn record_outcome(&mut self, id: i64, outcome: &str) -> Result<(), StoreError> {
        self.write(|db| db.run("UPDATE audit SET outcome = ? WHERE id = ?", params![outcome, id]).map(drop))
    }

    /// The newest first.
    pub fn audit(
        &self,
        AuditFilter { account, before }: AuditFilter,
        count: u32,
    ) -> Result<Vec<AuditEntry>, StoreError> {
        let about = if account.is_some() { "account = ?1" } else { "?1 IS NULL" };
        let sql = format!(
            "SELECT audit.*, name FROM audit LEFT JOIN accounts ON accounts.id = account
             WHERE {about} AND audit.id < ?2 ORDER BY audit.id DESC LIMIT ?3"
        );
        Ok(self.db.rows(&sql, params![account, before.unwrap_or(i64::MAX), count], read)?)
    }
}

fn read(row: &Row) -> rusqlite::Result<AuditEntry> {
    let act = Act {
        unix_s: row.get("at")?,
        actor: row.get("actor")?,
        address: row.get("address")?,
        action: row.get("action")?,
        account: row.get("account")?,
        details: from_json(row, "details")?,
        outcome: row.get("outcome")?,
    };
    Ok(AuditEntry { id: row.get("id")?, act, name: row.get("name")? })
}
