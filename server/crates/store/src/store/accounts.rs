//! The rows of accounts and tokens. Their rules are in [`crate::accounts`].

use pulsegate_base::clock::Now;
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::account::Identity;
use rusqlite::{OptionalExtension, Row, params};

use super::{Store, StoreError, calls};

pub(crate) struct TokenRow {
    pub owner: Identity,
    /// The latest session that began with this token.
    pub session: u32,
    pub expires_run_s: i64,
}

impl Store {
    /// `None` if there is no such account, or it has been deleted.
    pub fn account(&self, id: AccountId) -> Result<Option<Identity>, StoreError> {
        let mut select = self.db.prepare_cached("SELECT * FROM accounts WHERE id = ?")?;
        Ok(select.query_row([id], identity).optional()?)
    }

    /// Those of `accounts` that do not exist.
    pub fn deleted_among(&self, accounts: &[AccountId]) -> Result<Vec<AccountId>, StoreError> {
        Ok(super::profiles::deleted_among(&self.db, accounts)?)
    }

    /// The account registered under a name's key, and its password's hash.
    pub(crate) fn registered(&self, name_key: &str) -> Result<Option<(AccountId, String)>, StoreError> {
        let mut select = self.db.prepare_cached(
            "SELECT account, rtrim(hash) FROM accounts JOIN passwords ON account = accounts.id WHERE name_key = ?",
        )?;
        Ok(select.query_row([name_key], |row| row.try_into()).optional()?)
    }

    pub(crate) fn add_guest(
        &mut self,
        name_for: fn(AccountId) -> String,
        unix_s: i64,
    ) -> Result<AccountId, StoreError> {
        self.write(|db| {
            let id = db
                .prepare_cached(
                    "INSERT INTO accounts (name, created_at, signed_in_at) VALUES ('', ?1, ?1) RETURNING id",
                )?
                .query_one([unix_s], |row| row.get(0))?;
            db.prepare_cached("UPDATE accounts SET name = ? WHERE id = ?")?.execute(params![name_for(id), id])?;
            Ok(id)
        })
    }

    pub(crate) fn set_credentials(
        &mut self,
        id: AccountId,
        name: &str,
        name_key: &str,
        password_hash: &str,
    ) -> Result<(), StoreError> {
        let sql = "UPDATE accounts SET name = ?, name_key = ?, registered = '' WHERE id = ?";
        self.transaction(|store| {
            store.change(sql, params![name, name_key, id])?;
            store.set_password(id, password_hash)
        })
    }

    /// Takes along every row that refers to the account with `ON DELETE CASCADE`.
    pub(crate) fn delete_account(&mut self, id: AccountId, now: Now) -> Result<(), StoreError> {
        self.log_holds_old_hash |= self.password_hash(id)?.is_some();
        self.transaction(|store| {
            store.write(|db| calls::tell_heir(db, id, now))?;
            store.change("DELETE FROM accounts WHERE id = ?", [id])
        })
    }

    /// Counts a new session, and stores or renews the token that begins it.
    pub(crate) fn begin_session(
        &mut self,
        id: AccountId,
        token_hash: &[u8],
        unix_s: i64,
        expires_run_s: i64,
    ) -> Result<Identity, StoreError> {
        self.write(|db| {
            let who = db
                .prepare_cached("UPDATE accounts SET session = session + 1, signed_in_at = ? WHERE id = ? RETURNING *")?
                .query_one(params![unix_s, id], identity)?;
            db.prepare_cached("REPLACE INTO tokens (hash, account, session, expires_at) VALUES (?, ?, ?, ?)")?
                .execute(params![token_hash, id, who.session, expires_run_s])?;
            Ok(who)
        })
    }

    pub(crate) fn token(&self, hash: &[u8]) -> Result<Option<TokenRow>, StoreError> {
        let mut select = self.db.prepare_cached(
            "SELECT accounts.*, tokens.session AS token_session, expires_at
             FROM tokens JOIN accounts ON id = account WHERE hash = ?",
        )?;
        let read = |row: &Row| {
            Ok(TokenRow {
                owner: identity(row)?,
                session: row.get("token_session")?,
                expires_run_s: row.get("expires_at")?,
            })
        };
        Ok(select.query_row([hash], read).optional()?)
    }

    pub(crate) fn renew_token(&mut self, hash: &[u8], expires_run_s: i64) -> Result<(), StoreError> {
        self.change("UPDATE tokens SET expires_at = ? WHERE hash = ?", params![expires_run_s, hash])
    }

    /// Renews the token of an account's latest session, unless it lasts beyond `due_run_s`.
    pub(crate) fn renew_live_token(
        &mut self,
        id: AccountId,
        due_run_s: i64,
        expires_run_s: i64,
    ) -> Result<(), StoreError> {
        let sql = "UPDATE tokens SET expires_at = ?3
                   WHERE account = ?1 AND session = (SELECT session FROM accounts WHERE id = ?1) AND expires_at <= ?2";
        self.change(sql, params![id, due_run_s, expires_run_s])
    }

    pub(crate) fn revoke_token(&mut self, hash: &[u8]) -> Result<(), StoreError> {
        self.change("DELETE FROM tokens WHERE hash = ?", params![hash])
    }

    /// Revokes an account's tokens, except the `kept` that began its latest sessions.
    pub fn revoke_tokens(&mut self, id: AccountId, kept: u32) -> Result<(), StoreError> {
        let sql = "DELETE FROM tokens WHERE hash IN
                   (SELECT hash FROM tokens WHERE account = ? ORDER BY session DESC LIMIT -1 OFFSET ?)";
        self.change(sql, params![id, kept])
    }

    pub(crate) fn revoke_other_tokens(&mut self, id: AccountId, kept_hash: &[u8]) -> Result<(), StoreError> {
        self.change("DELETE FROM tokens WHERE account = ? AND hash != ?", params![id, kept_hash])
    }

    /// Hashes and owners, oldest first.
    pub(crate) fn expired_tokens(&self, now: Now, count_max: u32) -> Result<Vec<(Vec<u8>, Identity)>, StoreError> {
        let mut select = self.db.prepare_cached(
            "SELECT accounts.*, hash FROM tokens JOIN accounts ON id = account
             WHERE expires_at <= ? ORDER BY expires_at LIMIT ?",
        )?;
        let rows = select.query_map(params![now.run_s, count_max], |row| Ok((row.get("hash")?, identity(row)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn change(&mut self, sql: &str, values: impl rusqlite::Params) -> Result<(), StoreError> {
        self.write(|db| db.prepare_cached(sql)?.execute(values).map(drop))
    }
}

fn identity(row: &Row) -> rusqlite::Result<Identity> {
    let guest = row.get::<_, Option<String>>("name_key")?.is_none();
    Ok(Identity { id: row.get("id")?, name: row.get("name")?, guest, session: row.get("session")? })
}
