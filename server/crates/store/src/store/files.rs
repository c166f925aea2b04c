//! Opening, migrating and copying the database file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use pulsegate_base::durable;
use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::rescue::OpenFiles;
use super::witness::read_progress;
use super::{LOCK_WAIT, Store, StoreError};

/// Append only: a database's version is the number of these that it has had.
pub(super) const MIGRATIONS: &[M] = &[
    M::up(include_str!("migrations/001_accounts.sql")),
    M::up(include_str!("migrations/002_results.sql")),
    M::up(include_str!("migrations/003_probe.sql")),
    M::up(include_str!("migrations/004_lobby.sql")),
    M::up(include_str!("migrations/005_operators.sql")),
    M::up(include_str!("migrations/006_running_time.sql")),
    M::up(include_str!("migrations/007_probation.sql")),
    M::up(include_str!("migrations/008_passwords.sql")),
    M::up(include_str!("migrations/009_witness.sql")),
    M::up(include_str!("migrations/010_fair_results.sql")),
    M::up(include_str!("migrations/011_player_data.sql")),
    M::up(include_str!("migrations/012_places.sql")),
    M::up(include_str!("migrations/013_services.sql")),
    M::up(include_str!("migrations/014_notices_about.sql")),
];

impl Store {
    /// Creates the database if it is missing, and migrates it. Its folder must exist.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        // An existing file is not opened here: closing it would drop the locks that SQLite holds in this process.
        if !path.exists() {
            create_private(path).map_err(at(path))?;
        }
        let store = Self::open_existing(path)?;
        #[cfg(unix)]
        for suffix in ["", "-wal", "-shm"] {
            let file = beside(path, suffix);
            if file.exists() {
                fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o600)).map_err(at(&file))?;
            }
        }
        // macOS needs `fullfsync` for a sync to reach the disk.
        store.db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
        let mut store = store.migrated()?;
        store.files = Some(OpenFiles::at(path));
        if let Err(error) = store.erase_leftovers() {
            tracing::warn!("old password hashes stay in the database's unused space until the next start: {error}");
        }
        // Purchases touch pages all over the file, and each has a savepoint, whose journal must not go to a file.
        store.db.execute_batch(
            "PRAGMA cache_size = -65536; PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 8000",
        )?;
        Ok(store)
    }

    /// An empty database with the current schema and no file, for tests and simulations.
    pub fn in_memory() -> Result<Self, StoreError> {
        Self::around(Connection::open_in_memory()?)?.migrated()
    }

    /// Creates and migrates nothing, so another process may call it while a server runs.
    pub fn open_existing(path: &Path) -> Result<Self, StoreError> {
        fs::metadata(path).map_err(at(path))?;
        let had_log = beside(path, "-wal").exists();
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let store = Self::around(Connection::open_with_flags(path, flags).map_err(at(path))?)?;
        let found = store.db.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(at(path))?;
        let known = MIGRATIONS.len() as u32;
        if found > known {
            // Closing would otherwise fold the newer build's log into its database.
            store.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log)?;
            return Err(StoreError::Newer { path: path.into(), found, known });
        }
        Ok(store)
    }

    /// Writes a consistent copy to a new file, without holding up writers. A failed copy leaves nothing at `path`.
    pub fn backup_to(&self, path: &Path) -> Result<(), StoreError> {
        if path.exists() {
            return Err(at(path)("it exists already, and a backup overwrites nothing"));
        }
        let partial = beside(path, &format!(".{}.partial", std::process::id()));
        create_private(&partial).map_err(at(path))?;
        let outcome = self.copy_into(&partial).and_then(|()| durable::rename(&partial, path).map_err(at(path)));
        if outcome.is_err() {
            _ = fs::remove_file(&partial);
        }
        outcome
    }

    fn copy_into(&self, path: &Path) -> Result<(), StoreError> {
        let mut copy = Connection::open(path)?;
        // All pages in one step, since a copy in several starts over whenever the server writes.
        let step = Backup::new(&self.db, &mut copy)?.step(-1)?;
        if step != StepResult::Done {
            return Err(StoreError::Locked);
        }
        // Unused space may hold what has been deleted, if an earlier build still serves the original.
        Ok(copy.execute_batch("VACUUM")?)
    }

    fn around(db: Connection) -> Result<Self, StoreError> {
        db.busy_timeout(LOCK_WAIT)?;
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, true)?;
        db.pragma_update(None, "secure_delete", true)?;
        db.set_prepared_statement_cache_capacity(256);
        Ok(Self {
            db,
            transaction: None,
            after_commit: Vec::new(),
            problem: None,
            log_holds_old_hash: false,
            progress: (0, 0),
            files: None,
        })
    }

    fn migrated(mut self) -> Result<Self, StoreError> {
        match Migrations::from_slice(MIGRATIONS).to_latest(&mut self.db) {
            Ok(()) => Ok(Self { progress: read_progress(&self.db)?, ..self }),
            Err(rusqlite_migration::Error::RusqliteError { err, .. }) => Err(err.into()),
            Err(error) => Err(StoreError::Failed(error.to_string())),
        }
    }
}

fn create_private(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop)
}

pub(super) fn beside(path: &Path, suffix: &str) -> std::path::PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

pub(super) fn at<E: Display>(path: &Path) -> impl FnOnce(E) -> StoreError {
    move |cause| StoreError::File { path: path.into(), cause: cause.to_string() }
}
