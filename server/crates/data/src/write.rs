//! Writes changes to a data folder, all or nothing.
//!
//! While a write lasts, the folder holds a record of how to undo it. That record keeps other writers and all readers
//! out, so half a change is never taken for data, even after a crash.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use pulsegate_base::durable;
use serde::{Deserialize, Serialize};

use super::files::{ENTRIES_MAX, FILE_BYTES_MAX, Marks, TOTAL_BYTES_MAX, at, legible, plain, read_bounded};
use super::{Faults, Files};

pub const UNDO_FILE: &str = ".unfinished-write.json";
/// Leaves room for the folders and for files of other kinds.
const FILES_MAX: usize = ENTRIES_MAX * 9 / 10;

/// Why a change to the data was not saved.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// Somebody has changed this file since the editor read it.
    #[error("{0} has changed since it was read; look at the change and try again")]
    Unseen(String),
    /// Another write holds the folder. Try again.
    #[error("another write to this data folder is under way")]
    Busy,
    /// The change would leave the data with these faults.
    #[error(transparent)]
    Faulty(#[from] Faults),
    /// The file system has failed a write.
    #[error("cannot write {path}: {error}")]
    Disk {
        /// The file or folder that could not be written.
        path: String,
        /// What the system reported.
        error: io::Error,
    },
}

impl SaveError {
    /// For a report that has one form for every failure.
    pub fn into_faults(self, dir: &Path) -> Faults {
        match self {
            Self::Faulty(faults) => faults,
            other => at(dir).fault(other.to_string()).into(),
        }
    }
}

/// A file's exact content before and after. None where there is no file.
#[derive(Serialize, Deserialize)]
struct Step {
    path: String,
    old: Option<Content>,
    new: Option<Content>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    /// Not UTF-8. Only a roll-back replaces such a file.
    Bytes(Vec<u8>),
}

impl Content {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }
}

/// Writes the files in which `after` differs from `seen`, provided that each still holds what `seen` says. A file
/// keeps its line ends, byte-order mark and permissions, and a link is written through. A new one gets the line ends
/// and mark with which it went into `after`.
pub fn save(dir: &Path, seen: &Files, after: &Files) -> Result<(), SaveError> {
    if seen == after {
        return Ok(());
    }
    check_size(dir, after)?;
    let undo_path = dir.join(UNDO_FILE);
    let mut record = File::create_new(&undo_path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => SaveError::Busy,
        _ => failed_at(dir)(error),
    })?;
    let outcome = match prepare(dir, seen, after, &mut record) {
        Ok(steps) => {
            let outcome = steps.iter().try_for_each(|step| put(&dir.join(&step.path), step.new.as_ref()));
            if outcome.is_err() {
                // If this fails too, the record stays for `recover`.
                undo(dir, &steps)?;
            }
            outcome
        }
        Err(error) => Err(error),
    };
    durable::remove(&undo_path).map_err(failed_at(&undo_path))?;
    outcome
}

/// Undoes a write that was cut off. False if there was none.
pub fn recover(dir: &Path) -> Result<bool, SaveError> {
    let undo_path = dir.join(UNDO_FILE);
    let mut record = match File::open(&undo_path) {
        Err(error) if error.kind() == ErrorKind::NotFound && dir.is_dir() => return Ok(false),
        record => record.map_err(failed_at(dir))?,
    };
    record.try_lock().map_err(|_| SaveError::Busy)?;
    let mut bytes = Vec::new();
    record.read_to_end(&mut bytes).map_err(failed_at(&undo_path))?;
    // No file is touched before the record is whole.
    let mut steps: Vec<Step> = serde_json::from_slice(&bytes).unwrap_or_default();
    steps.retain(|step| Path::new(&step.path).components().all(|part| matches!(part, Component::Normal(_))));
    undo(dir, &steps)?;
    durable::remove(&undo_path).map_err(failed_at(&undo_path)).map(|()| true)
}

fn check_size(dir: &Path, files: &Files) -> Result<(), Faults> {
    let sizes = || files.iter().map(|(_, text)| text.len());
    if sizes().count() <= FILES_MAX
        && sizes().max() <= Some(FILE_BYTES_MAX)
        && sizes().sum::<usize>() <= TOTAL_BYTES_MAX
    {
        return Ok(());
    }
    let allowed =
        format!("{FILES_MAX} files, {} MiB a file and {} in all", FILE_BYTES_MAX >> 20, TOTAL_BYTES_MAX >> 20);
    Err(at(dir).fault("the data would be too large").allowed(allowed).into())
}

fn prepare(dir: &Path, seen: &Files, after: &Files, record: &mut File) -> Result<Vec<Step>, SaveError> {
    record.lock().map_err(failed_at(dir))?;
    let mut steps = Vec::new();
    for (path, seen, new) in seen.differences(after) {
        let old = current(&dir.join(path))?;
        if old.as_ref().map(|old| plain(&legible(old.bytes()))).as_deref() != seen {
            return Err(SaveError::Unseen(path.to_owned()));
        }
        let marks = if let Some(Content::Text(old)) = &old { Marks::of(old) } else { after.marks(path) };
        let new = new.map(|new| Content::Text(marks.put_in(new)));
        steps.push(Step { path: path.to_owned(), old, new });
    }
    let bytes = serde_json::to_vec(&steps).expect("steps are plain data");
    record
        .write_all(&bytes)
        .and_then(|()| record.sync_all())
        .and_then(|()| durable::sync_folder(dir))
        .map_err(failed_at(dir))?;
    Ok(steps)
}

/// Leaves alone what the write did not reach, and what somebody has changed since.
fn undo(dir: &Path, steps: &[Step]) -> Result<(), SaveError> {
    steps.iter().try_for_each(|step| {
        let path = dir.join(&step.path);
        // Only the file at which a write was cut off has one.
        let _ = fs::remove_file(staged(&path));
        if current(&path)? == step.new { put(&path, step.old.as_ref()) } else { Ok(()) }
    })
}

fn current(path: &Path) -> Result<Option<Content>, SaveError> {
    let bytes = match read_bounded(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(failed_at(path))?,
    };
    Ok(Some(String::from_utf8(bytes).map_or_else(|error| Content::Bytes(error.into_bytes()), Content::Text)))
}

fn put(path: &Path, content: Option<&Content>) -> Result<(), SaveError> {
    content.map_or_else(|| durable::remove(path), |content| replace(path, content.bytes())).map_err(failed_at(path))
}

/// Gives a file its content in one step.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let permissions = fs::metadata(&path).ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    path.parent().map_or(Ok(()), durable::create_folders)?;
    let staged = staged(&path);
    let write = || {
        let mut file = File::create(&staged)?;
        file.write_all(bytes)?;
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.sync_all()
    };
    write().and_then(|()| durable::rename(&staged, &path)).inspect_err(|_| drop(fs::remove_file(&staged)))
}

fn staged(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}.new", path.file_name().unwrap_or_default().display()))
}

pub fn failed_at(path: &Path) -> impl Fn(io::Error) -> SaveError {
    move |error| SaveError::Disk { path: path.display().to_string(), error }
}
