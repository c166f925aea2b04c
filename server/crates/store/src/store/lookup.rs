//! Finding players for an operator.

use pulsegate_base::names;
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::profile::{PastMatch, Player, Profile};
use rusqlite::{Row, params};
use serde::Serialize;

use super::sql::Sql;
use super::{Store, StoreError, profiles};

/// No index finds the middle of a name, so that search reads only this many of the newest accounts.
const SCANNED_ACCOUNTS_MAX: u32 = 20_000;

/// An account, as an operator's search shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Found {
    /// Its id, which stays when its name changes.
    pub account: AccountId,
    /// The name that other players see.
    pub name: String,
    /// Whether it has never been registered, and so has no password.
    pub guest: bool,
    /// When it was made, in Unix seconds.
    pub created_unix_s: i64,
    /// When its latest session began, in Unix seconds.
    pub signed_in_unix_s: i64,
}

impl Store {
    /// The best matches first: by number, by the start of a name, and by any part of it.
    pub fn search(&self, typed: &str, count: u32) -> Result<Vec<AccountId>, StoreError> {
        let key = names::key(typed);
        let number = key.rsplit(names::GUEST_MARK).next().and_then(|digits| digits.parse::<AccountId>().ok());
        let sql = "SELECT id FROM (
                SELECT id, 0 AS tier, '' AS name FROM accounts WHERE id = ?1
                UNION ALL SELECT * FROM (SELECT id, 1, name_key FROM accounts
                    WHERE name_key >= ?2 AND name_key < ?2 || char(1114111) ORDER BY name_key LIMIT ?3)
                UNION ALL SELECT * FROM (SELECT id, 2, '' FROM accounts
                    WHERE id > (SELECT max(id) FROM accounts) - ?4 AND instr(coalesce(name_key, lower(name)), ?2)
                    ORDER BY id DESC LIMIT ?3)
            ) GROUP BY id ORDER BY min(tier), max(name), id DESC LIMIT ?3";
        Ok(self.db.rows(sql, params![number, key, count, SCANNED_ACCOUNTS_MAX], |row| row.get(0))?)
    }

    /// What a search shows of one account. `None` if there is no such account.
    pub fn found(&self, account: AccountId) -> Result<Option<Found>, StoreError> {
        let read = |row: &Row| {
            let (name, guest, created_unix_s, signed_in_unix_s) = row.try_into()?;
            Ok(Found { account, name, guest, created_unix_s, signed_in_unix_s })
        };
        let sql = "SELECT name, name_key IS NULL, created_at, signed_in_at FROM accounts WHERE id = ?";
        Ok(self.db.row(sql, [account], read)?)
    }

    /// With the latest matches. What follows from game data, such as the level, is not filled in.
    pub fn career(&self, Found { account, name, .. }: Found) -> Result<(Profile, Vec<PastMatch>), StoreError> {
        Ok((
            profiles::read(&self.db, Player { account, name })?,
            profiles::history(&self.db, account, account, None)?.matches,
        ))
    }
}
