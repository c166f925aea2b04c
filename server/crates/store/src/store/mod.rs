//! SQLite: accounts, tokens, results, and the profiles, friends, guilds and ratings that the lobby asks about.
//!
//! [`Store`] is synchronous and has no clock, so a simulator can drive it. A server gives it a [`StoreThread`].

mod accounts;
mod addresses;
mod audit;
pub mod calls;
mod clock;
mod contacts;
mod files;
mod guilds;
mod lookup;
mod passwords;
mod profiles;
mod ratings;
mod rescue;
mod results;
mod sanctions;
mod sql;
mod standings;
#[cfg(test)]
pub(crate) mod tests;
mod thread;
mod weng_lin;
mod witness;

use std::path::PathBuf;
use std::time::Duration;

pub(crate) use accounts::TokenRow;
pub use audit::{Act, AuditEntry, AuditFilter};
pub use contacts::Vetting;
pub use lookup::Found;
pub use profiles::Awards;
pub use pulsegate_base::result::STARTING_POINTS;
pub use results::SavedResult;
use rusqlite::{Connection, ErrorCode};
pub use sanctions::{Sanction, SanctionKind};
pub use sql::{Denied, Sql};
pub use thread::{Busy, StoreThread};
pub use witness::{KnownRoom, Progress, Witness};

/// How long a write waits for another program's lock.
const LOCK_WAIT: Duration = Duration::from_millis(200);
/// More than an ordinary transaction writes, so that a nearly full disk is not called well.
const PROBE_BYTES: u32 = 256 * 1024;

/// Why the database could not do what was asked. The messages are for the operator, not for players.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// Another program holds SQLite's lock. A later try may work.
    #[error("the database is locked by another program")]
    Locked,
    /// A write found no room. A later try may work, once space is freed.
    #[error("the disk that holds the database is full")]
    DiskFull,
    /// A later build has migrated the file, so this one will not use it.
    #[error("{} is from a newer Pulsegate: its schema is version {found}, and this build knows {known}", path.display())]
    Newer {
        /// The database's file.
        path: PathBuf,
        /// The schema version of the file.
        found: u32,
        /// The highest schema version that this build has.
        known: u32,
    },
    /// A file could not be opened, read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder at fault.
        path: PathBuf,
        /// What went wrong, in words.
        cause: String,
    },
    /// Any other failure, in words.
    #[error("the database failed: {0}")]
    Failed(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// A write that has returned `Ok` outside any [`Store::transaction`] is on the disk.
pub struct Store {
    db: Connection,
    /// How the open transaction has gone so far, if there is one.
    transaction: Option<Result<(), StoreError>>,
    /// What to do if it commits.
    after_commit: Vec<Box<dyn FnOnce() + Send>>,
    problem: Option<StoreError>,
    /// A password's hash has been overwritten, and the write-ahead log has not been emptied since.
    log_holds_old_hash: bool,
    progress: Progress,
    files: Option<rescue::OpenFiles>,
}

impl Store {
    /// Why the latest write failed, until one works again.
    pub fn problem(&self) -> Option<&StoreError> {
        self.problem.as_ref()
    }

    /// Commits all of `work`'s writes with one sync, or none of them if any fails, even one whose error `work`
    /// ignores. Inside another transaction it becomes part of that one.
    pub fn transaction<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, StoreError>) -> Result<T, StoreError> {
        if let Some(so_far) = self.transaction.clone() {
            so_far?;
            return work(self).inspect_err(|error| self.transaction = Some(Err(error.clone())));
        }
        let changes_before = self.db.total_changes();
        let outcome = self.begin_and_commit(work);
        match &outcome {
            Err(error) => {
                self.roll_back();
                self.problem = Some(error.clone());
            }
            // Getting the lock says nothing about the disk.
            Ok(_) if self.db.total_changes() == changes_before && self.problem != Some(StoreError::Locked) => {}
            Ok(_) => self.problem = None,
        }
        self.erase_old_hashes();
        std::mem::take(&mut self.after_commit).into_iter().for_each(|then| then());
        outcome
    }

    /// Runs `then` when the open transaction has been committed, or never. Panics if none is open.
    pub fn after_commit(&mut self, then: Box<dyn FnOnce() + Send>) {
        assert!(self.transaction.is_some(), "no transaction is open");
        self.after_commit.push(then);
    }

    /// Lends the connection, to read or to write within a [`Store::transaction`]. An error fails that transaction.
    pub fn with_db<T>(&mut self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, StoreError> {
        if self.transaction.is_some() { self.write(work) } else { Ok(work(&self.db)?) }
    }

    /// Brings [`Store::problem`] up to date. Writes nothing while all is well.
    pub fn probe(&mut self) {
        // The outcomes are kept in `problem`.
        if let Err(error) = self.rescue_if_removed() {
            self.problem = Some(error);
        } else if matches!(self.problem, None | Some(StoreError::Locked)) {
            _ = self.write(|_| Ok(()));
        } else if self.write(|db| db.execute("INSERT INTO probe VALUES (zeroblob(?))", [PROBE_BYTES])).is_ok() {
            _ = self.write(|db| db.execute("DELETE FROM probe", []));
        }
    }

    fn write<T>(&mut self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, StoreError> {
        self.transaction(|store| Ok(work(&store.db)?))
    }

    fn begin_and_commit<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, StoreError>) -> Result<T, StoreError> {
        // Waiting again for a lock that is known to be held would hold up the reads queued behind this write.
        self.db.busy_timeout(if self.problem == Some(StoreError::Locked) { Duration::ZERO } else { LOCK_WAIT })?;
        self.db.execute_batch("BEGIN IMMEDIATE")?;
        self.transaction = Some(Ok(()));
        let changes_before = self.db.total_changes();
        let value = work(self)?;
        self.transaction.take().expect("set above")?;
        let has_written = self.db.total_changes() != changes_before;
        let progress = if has_written { witness::count_commit(&self.db)? } else { self.progress };
        self.db.execute_batch("COMMIT")?;
        self.progress = progress;
        Ok(value)
    }

    fn roll_back(&mut self) {
        self.transaction = None;
        self.after_commit.clear();
        // After some errors SQLite has rolled back already, and this fails harmlessly.
        _ = self.db.execute_batch("ROLLBACK");
    }
}
