//! The state folder: one server at a time, and none older than its files.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, bail};
use pulsegate_store::store::{Store, StoreError};
use pulsegate_world::journal::{Disk, FORMAT_VERSION, Folder, RESERVE, unless_missing};

/// The SQLite database's file name, at the top of the state folder.
pub const DATABASE: &str = "pulsegate.db";
/// Asks the running server to drain, with the reason as its text.
pub const DRAIN: &str = "drain";
const FORMAT: &str = "format";
const LOCK: &str = "lock";

/// Held until it is dropped or the process ends.
pub struct StateFolder {
    path: PathBuf,
    lock: Mutex<File>,
}

impl StateFolder {
    /// Makes the folder if need be. A folder that is refused is left untouched.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let lock = Self::take(path).with_context(|| format!("cannot use the state folder {}", path.display()))?;
        Folder(path.into()).remove(DRAIN)?;
        Ok(Self { path: path.into(), lock: lock.into() })
    }

    /// Takes the folder again if its lock or its format has been removed.
    pub fn mend(&self) -> anyhow::Result<()> {
        let lock = &mut *self.lock.lock().unwrap();
        if ![LOCK, FORMAT].iter().all(|name| self.path.join(name).exists()) {
            lock.unlock()?;
            *lock = Self::take(&self.path)?;
        }
        Ok(())
    }

    /// SQLite cannot open a database on a full disk, so that is what the reserve is for too.
    pub fn open_store(&self) -> anyhow::Result<Store> {
        let open = || Store::open(&self.path.join(DATABASE));
        match open() {
            Err(StoreError::DiskFull | StoreError::File { .. } | StoreError::Failed(_)) => {
                Folder(self.path.clone()).remove(RESERVE)?;
                open().context("cannot open the database: is it damaged, or its disk full?")
            }
            opened => Ok(opened?),
        }
    }

    fn take(path: &Path) -> anyhow::Result<File> {
        let (folder, format) = (Folder(path.into()), Self::format(path)?);
        folder.make("")?;
        let lock = File::options().create(true).append(true).open(path.join(LOCK))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another Pulsegate server is using it"),
            locked => locked?,
        }
        if format != Some(FORMAT_VERSION) {
            folder.replace(FORMAT, "format.new", format!("{FORMAT_VERSION}\n").as_bytes())?;
        }
        Ok(lock)
    }

    /// None if no server has used the folder. Fails if a newer one has.
    pub fn format(path: &Path) -> anyhow::Result<Option<u32>> {
        let Some(text) = unless_missing(fs::read_to_string(path.join(FORMAT)))? else { return Ok(None) };
        match text.trim().parse().context("its file `format` does not hold a version number")? {
            version @ ..=FORMAT_VERSION => Ok(Some(version)),
            newer => {
                bail!("it has format version {newer}, and this build reads up to {FORMAT_VERSION}: use a newer build")
            }
        }
    }

    /// Whether a process holds the lock of the state folder at `path`. It creates nothing.
    pub fn is_in_use(path: &Path) -> std::io::Result<bool> {
        let lock = unless_missing(File::open(path.join(LOCK)))?;
        Ok(lock.is_some_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock))))
    }

    /// Whether a file at the top of the folder belongs to the running server alone, and not in a copy.
    pub fn is_transient(name: &str) -> bool {
        [LOCK, DRAIN, RESERVE, super::cluster::CLUSTER_KEY].contains(&name) || name.starts_with(DATABASE)
    }

    /// The folder itself, for finding the files in it.
    pub fn path(&self) -> &Path {
        &self.path
    }
}
