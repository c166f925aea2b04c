//! Changes to a folder's list of files that outlast a power cut. Syncing a file does not save its name.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Waits until the folder's list of files is on disk. Does nothing except on Unix.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    // Only Unix can open a folder, and only Unix needs this.
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// After a file has been made or removed.
pub fn sync_name(path: &Path) -> io::Result<()> {
    std::path::absolute(path)?.parent().map_or(Ok(()), sync_folder)
}

/// The content must have been synced.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    sync_name(to)
}

/// Deletes a file and syncs its folder. Fails if the file is missing.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    sync_name(path)
}

/// Makes a folder and those above it that are missing.
pub fn create_folders(folder: &Path) -> io::Result<()> {
    let missing: Vec<&Path> = folder.ancestors().take_while(|it| !it.as_os_str().is_empty() && !it.exists()).collect();
    fs::create_dir_all(folder)?;
    missing.into_iter().try_for_each(sync_name)
}
