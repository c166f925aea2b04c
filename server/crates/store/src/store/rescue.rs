//! Puts the database back on the disk if its files are removed or replaced while it is open. SQLite would go on
//! writing to the nameless files, and lose everything when it closes them.

use std::fs;
use std::path::{Path, PathBuf};

use pulsegate_base::durable;
use rusqlite::config::DbConfig;

use super::files::{at, beside};
use super::{Store, StoreError};

/// The database's path, and which files it and its log were when they were opened.
#[derive(Clone, PartialEq)]
pub(super) struct OpenFiles {
    path: PathBuf,
    inodes: [Option<u64>; 2],
}

impl OpenFiles {
    pub fn at(path: &Path) -> Self {
        Self { path: path.into(), inodes: ["", "-wal"].map(|suffix| inode(&beside(path, suffix))) }
    }
}

#[cfg(unix)]
fn inode(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|metadata| std::os::unix::fs::MetadataExt::ino(&metadata))
}

/// Other systems let nobody remove an open file.
#[cfg(not(unix))]
fn inode(_: &Path) -> Option<u64> {
    None
}

impl Store {
    pub(super) fn rescue_if_removed(&mut self) -> Result<(), StoreError> {
        let Some(opened) = self.files.clone() else { return Ok(()) };
        let (path, found) = (&opened.path, OpenFiles::at(&opened.path));
        if found == opened {
            return Ok(());
        }
        let copy = beside(path, ".rescued");
        _ = fs::remove_file(&copy);
        self.backup_to(&copy)?;
        if found.inodes[0].is_some() && found.inodes[0] != opened.inodes[0] {
            fs::rename(path, beside(path, ".replaced")).map_err(at(path))?;
        }
        // The old connection must leave the new files alone when it closes.
        self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        for suffix in ["-wal", "-shm"] {
            _ = fs::remove_file(beside(path, suffix));
        }
        durable::rename(&copy, path).map_err(at(path))?;
        *self = Self::open(path)?;
        tracing::error!("{} was removed or replaced while in use, and has been written anew", path.display());
        Ok(())
    }
}
