//! The versions of the data that have been in use, kept in a folder of their own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};
use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::watch::check_saved;
use super::write::replace;
use super::{Checked, Faults, Files};

pub const VERSIONS_MAX: usize = 100;
const BYTES_MAX: u64 = 64 << 20;
/// The data folders that have a history under one root.
pub const FOLDERS_MAX: usize = 8;

/// Holds nothing but its folder's path. Only one thread may record.
#[derive(Debug, Clone)]
pub struct History {
    pub(super) dir: PathBuf,
}

/// One time that a version came into use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PastVersion {
    /// Counts up from 1.
    pub number: u64,
    /// When it came into use, by the wall clock.
    pub unix_seconds: u64,
    /// Its [`Files::version`]. In JSON, 16 hex digits.
    #[serde(serialize_with = "as_hex")]
    pub version: u64,
}

/// The data that a server starts with.
#[derive(Debug)]
pub struct Start<D> {
    /// The files to serve, and what was loaded from them.
    pub checked: Checked<D>,
    /// The data folder's faults, because of which this is the last good version.
    pub faults: Option<Faults>,
}

/// How one file differs between two versions of the data.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct FileDiff {
    /// Relative to the data folder.
    pub path: String,
    /// `added`, `changed` or `removed`.
    pub change: &'static str,
    /// The hunks of a unified diff.
    pub lines: String,
}

impl History {
    /// Each data folder has a history of its own beneath `root`, so that none falls back on another's files.
    pub fn of(data_dir: &Path, root: &Path) -> Self {
        // Links are not followed: one that is pointed at each new release stays the same folder.
        let absolute = std::path::absolute(data_dir).unwrap_or_else(|_| data_dir.into());
        let name = xxh3_64(absolute.components().collect::<PathBuf>().as_os_str().as_encoded_bytes());
        Self { dir: root.join(format!("{name:016x}")) }
    }

    /// The data in a folder, or else the newest past version that passes the check, or else the folder's faults.
    /// Records nothing.
    pub fn start<D>(&self, data_dir: &Path, check: impl Fn(&Files) -> Result<D, Faults>) -> Result<Start<D>, Faults> {
        // A damaged history must not keep sound data from being served.
        let past = self.list().unwrap_or_default();
        let mut past = past.iter().filter_map(|past| self.read(past).ok()).peekable();
        let last_good = past.peek().cloned().unwrap_or_default();
        match Files::read(data_dir).and_then(|files| check_saved(data_dir, files, &last_good, Some(self), &check)) {
            Ok(checked) => Ok(Start { checked, faults: None }),
            // A mistyped path is no bad save.
            Err(faults) if !data_dir.is_dir() => Err(faults),
            Err(faults) => match past.find_map(|files| Some(Checked { data: check(&files).ok()?, files })) {
                Some(checked) => Ok(Start { checked, faults: Some(faults) }),
                None => Err(faults),
            },
        }
    }

    /// Keeps a version that passed its check, unless it is the newest already, and drops the oldest beyond the limits.
    pub fn record(&self, files: &Files, now: SystemTime) -> io::Result<()> {
        let past = self.list()?;
        let packed = || zstd::encode_all(serde_json::to_vec(&files.as_saved())?.as_slice(), 0);
        if let Some(newest) = past.first().filter(|newest| newest.version == files.version())
            && let Ok(kept) = self.read(newest)
        {
            // Other line ends make no new version, but a deleted file is to come back with the last that it had.
            return if kept.has_marks_of(files) { Ok(()) } else { replace(&self.path(newest), &packed()?) };
        }
        let number = past.first().map_or(1, |newest| newest.number + 1);
        let unix_seconds = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let bytes = packed()?;
        replace(&self.path(&PastVersion { number, unix_seconds, version: files.version() }), &bytes)?;
        let mut total_bytes = bytes.len() as u64;
        for (index, older) in past.iter().enumerate() {
            total_bytes += fs::metadata(self.path(older))?.len();
            if index + 1 >= VERSIONS_MAX || total_bytes > BYTES_MAX {
                fs::remove_file(self.path(older))?;
            }
        }
        if past.is_empty() { self.forget_other_folders() } else { Ok(()) }
    }

    /// Drops the histories that have gone unchanged the longest, beyond [`FOLDERS_MAX`].
    fn forget_other_folders(&self) -> io::Result<()> {
        let mut others = Vec::new();
        for entry in fs::read_dir(self.dir.parent().expect("a history lies in its root"))? {
            let (path, metadata) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
            if metadata.is_dir() && path != self.dir {
                others.push((metadata.modified()?, path));
            }
        }
        others.sort();
        others.iter().rev().skip(FOLDERS_MAX - 1).try_for_each(|(_, path)| fs::remove_dir_all(path))
    }

    /// Newest first.
    pub fn list(&self) -> io::Result<Vec<PastVersion>> {
        let mut past = Vec::new();
        if !self.dir.try_exists()? {
            return Ok(past);
        }
        for entry in fs::read_dir(&self.dir)? {
            past.extend(entry?.file_name().to_str().and_then(parse_name));
        }
        past.sort_by(|a, b| b.cmp(a));
        Ok(past)
    }

    /// The files of the version with this [`PastVersion::number`].
    pub fn files(&self, number: u64) -> io::Result<Files> {
        let past = self.list()?.into_iter().find(|past| past.number == number);
        self.read(
            &past.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, format!("version {number} is not kept")))?,
        )
    }

    /// Whether a file has had exactly this text in a version that is kept.
    pub(super) fn has_held(&self, path: &str, text: &str) -> bool {
        let past = self.list().unwrap_or_default();
        past.iter().filter_map(|past| self.read(past).ok()).any(|files| files.get(path) == Some(text))
    }

    fn read(&self, past: &PastVersion) -> io::Result<Files> {
        let saved: BTreeMap<String, String> =
            serde_json::from_slice(&zstd::decode_all(fs::File::open(self.path(past))?)?)?;
        let mut files = Files::default();
        saved.into_iter().for_each(|(path, text)| files.insert(path, text));
        if files.version() != past.version {
            return Err(io::Error::new(io::ErrorKind::InvalidData, format!("version {} is damaged", past.number)));
        }
        Ok(files)
    }

    fn path(&self, PastVersion { number, unix_seconds, version }: &PastVersion) -> PathBuf {
        self.dir.join(format!("{number:06}-{unix_seconds}-{version:016x}.json.zst"))
    }
}

/// What turns one version into another, file by file.
pub fn diff<'a>(from: &'a Files, to: &'a Files) -> impl Iterator<Item = FileDiff> + 'a {
    from.differences(to).into_iter().map(|(path, old, new)| {
        let change = old.map_or("added", |_| new.map_or("removed", |_| "changed"));
        let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
        let input = InternedInput::new(old, new);
        // This variant gives up the fewest differences before it takes long.
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_lines(&input);
        let lines =
            diff.unified_diff(&BasicLineDiffPrinter(&input.interner), UnifiedDiffConfig::default(), &input).to_string();
        FileDiff { path: path.to_owned(), change, lines }
    })
}

fn parse_name(name: &str) -> Option<PastVersion> {
    let mut parts = name.strip_suffix(".json.zst")?.split('-');
    let mut next = |radix| u64::from_str_radix(parts.next()?, radix).ok();
    Some(PastVersion { number: next(10)?, unix_seconds: next(10)?, version: next(16)? })
}

fn as_hex<S: Serializer>(version: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{version:016x}"))
}
