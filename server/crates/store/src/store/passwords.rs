//! Password hashes, kept so that an old one is gone from the files and not only from its table.

use std::time::Duration;

use pulsegate_wire::protocol::AccountId;
use rusqlite::params;

use super::sql::Sql;
use super::{LOCK_WAIT, Store, StoreError};

impl Store {
    /// A guest has none.
    pub(crate) fn password_hash(&self, id: AccountId) -> Result<Option<String>, StoreError> {
        Ok(self.db.row("SELECT rtrim(hash) FROM passwords WHERE account = ?", [id], |row| row.get(0))?)
    }

    /// Sets or replaces the account's password hash. It revokes no token, and ignores an account that is gone.
    pub fn set_password(&mut self, id: AccountId, password_hash: &str) -> Result<(), StoreError> {
        self.log_holds_old_hash |= self.password_hash(id)?.is_some();
        let sql = "INSERT INTO passwords SELECT NULL, id, printf('%-128s', ?) FROM accounts WHERE id = ?
                   ON CONFLICT (account) DO UPDATE SET hash = excluded.hash";
        self.write(|db| db.run(sql, params![password_hash, id]).map(drop))
    }

    /// Writes the write-ahead log's pages over the database's, and empties it. While another program reads, that has
    /// to wait for a later commit or probe.
    pub(super) fn erase_old_hashes(&mut self) {
        if self.log_holds_old_hash {
            _ = self.db.busy_timeout(Duration::ZERO);
            self.log_holds_old_hash = self.db.value("PRAGMA wal_checkpoint(TRUNCATE)", []) != Ok(0);
            _ = self.db.busy_timeout(LOCK_WAIT);
        }
    }

    /// For a start: after an upgrade, or a crash that came before the erasing.
    pub(super) fn erase_leftovers(&mut self) -> Result<(), StoreError> {
        self.log_holds_old_hash = true;
        if self.db.value("SELECT EXISTS (SELECT 1 FROM vacuum_due)", [])? {
            self.db.execute_batch("VACUUM; DELETE FROM vacuum_due")?;
        }
        self.erase_old_hashes();
        Ok(())
    }
}
