//! The text of a data folder, held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::write::UNDO_FILE;
use super::{Fault, Faults, Place};

pub const FILE_BYTES_MAX: usize = 8 << 20;
pub const TOTAL_BYTES_MAX: usize = 64 << 20;
/// Files and folders of every kind, so that a wrong folder is refused rather than searched.
pub const ENTRIES_MAX: usize = 20_000;
pub const FOLDER_DEPTH_MAX: usize = 8;
const INIT_HINT: &str = "`pulsegate data init DIR` writes the built-in data to a folder";

/// Relative, `/`-separated paths and their text, without byte-order marks and with `\n` line ends. Cheap to clone.
#[derive(Debug, Clone, Default, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Files {
    texts: Arc<BTreeMap<String, String>>,
    /// Of the files that had any. They are no part of the data, and serve only to write a file as it was.
    #[serde(skip)]
    marks: Arc<BTreeMap<String, Marks>>,
}

/// What an editor leaves in a file beside its text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Marks {
    byte_order: bool,
    crlf: bool,
}

impl Marks {
    pub fn of(saved: &str) -> Self {
        Self { byte_order: saved.starts_with('\u{feff}'), crlf: saved.contains("\r\n") }
    }

    /// The reverse of [`plain`].
    pub fn put_in(self, text: &str) -> String {
        let first = if self.byte_order { "\u{feff}" } else { "" };
        first.to_owned() + &if self.crlf { text.replace('\n', "\r\n") } else { text.to_owned() }
    }
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        self.texts == other.texts
    }
}

impl Files {
    /// Reads the TOML files beneath a folder. Its faults name files from `dir` on.
    pub fn read(dir: impl AsRef<Path>) -> Result<Self, Faults> {
        let files = Self::read_with(dir.as_ref(), read_text)?;
        if files.texts.is_empty() {
            return Err(at(dir.as_ref()).fault("this folder holds no .toml files").hint(INIT_HINT).into());
        }
        Ok(files)
    }

    /// For showing and replacing what a folder holds, never for loading it: the folder may be empty, and a file that
    /// is not UTF-8 gives what can be made out of it.
    pub fn read_lossy(dir: impl AsRef<Path>) -> Result<Self, Faults> {
        Self::read_with(dir.as_ref(), |path| Ok(legible(&read_bytes(path)?)))
    }

    fn read_with(dir: &Path, read: fn(&Path) -> Result<String, Box<Fault>>) -> Result<Self, Faults> {
        let (mut files, mut faults, mut total_bytes) = (Self::default(), Faults::default(), 0);
        for (name, path) in list(dir)? {
            match read(&path) {
                Ok(text) => {
                    total_bytes += text.len();
                    files.insert(name, text);
                }
                Err(fault) => faults.push(*fault),
            }
            if total_bytes > TOTAL_BYTES_MAX {
                let message = format!("the data is larger than {} MiB", TOTAL_BYTES_MAX >> 20);
                return Err(at(dir).fault(message).into());
            }
        }
        faults.into_result().map(|()| files)
    }

    /// The data files among those that `files!` has built in, with `prefix` before each path.
    pub fn embedded(prefix: &str, embedded: &[(&str, &[u8])]) -> Self {
        let mut files = Self::default();
        for (path, bytes) in embedded.iter().filter(|(path, _)| is_data(path) && !path.split('/').any(is_hidden)) {
            files.insert(format!("{prefix}{path}"), str::from_utf8(bytes).expect("built-in data is UTF-8"));
        }
        files
    }

    /// These and `others`, whose text counts where both have a path.
    pub fn with(mut self, others: &Self) -> Self {
        others.iter().for_each(|(path, text)| self.insert(path, text));
        self
    }

    /// Adds or replaces a file, in memory only. `path` is relative to the data folder, as in `tanks/rules.toml`.
    pub fn insert(&mut self, path: impl Into<String>, text: impl AsRef<str>) {
        let (path, marks) = (path.into(), Marks::of(text.as_ref()));
        if marks != Marks::default() {
            Arc::make_mut(&mut self.marks).insert(path.clone(), marks);
        }
        Arc::make_mut(&mut self.texts).insert(path, plain(text.as_ref()));
    }

    pub(super) fn marks(&self, path: &str) -> Marks {
        self.marks.get(path).copied().unwrap_or_default()
    }

    /// By path, each text with its marks.
    pub(super) fn as_saved(&self) -> BTreeMap<&str, String> {
        self.iter().map(|(path, text)| (path, self.marks(path).put_in(text))).collect()
    }

    pub(super) fn has_marks_of(&self, other: &Self) -> bool {
        self.marks == other.marks
    }

    /// Takes a file out, in memory only, and gives its text. `None` if there was no such file.
    pub fn remove(&mut self, path: &str) -> Option<String> {
        Arc::make_mut(&mut self.texts).remove(path)
    }

    /// The text of the file at this path within the data folder, if there is one.
    pub fn get(&self, path: &str) -> Option<&str> {
        self.texts.get(path).map(String::as_str)
    }

    /// Paths and texts, in the order of the paths.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// Each path whose text differs, with its text here and in `other`.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<(&'a str, Option<&'a str>, Option<&'a str>)> {
        let paths: BTreeSet<&str> = self.iter().chain(other.iter()).map(|(path, _)| path).collect();
        paths.into_iter().map(|path| (path, self.get(path), other.get(path))).filter(|(_, a, b)| a != b).collect()
    }

    /// A hash of the paths and texts that is the same on every machine and in every build.
    pub fn version(&self) -> u64 {
        let mut hash = Xxh3::new();
        for part in self.iter().flat_map(|(path, text)| [path, text]) {
            hash.update(&(part.len() as u64).to_le_bytes());
            hash.update(part.as_bytes());
        }
        hash.digest()
    }
}

/// The name and the path of each data file beneath a folder.
pub fn list(dir: &Path) -> Result<BTreeMap<String, PathBuf>, Faults> {
    if !dir.is_dir() {
        let message = if dir.is_file() { "this is a file, not a data folder" } else { "there is no such folder" };
        return Err(at(dir).fault(message).hint(INIT_HINT).into());
    }
    if dir.join(UNDO_FILE).exists() {
        let fault = at(dir).fault("a write to this folder is under way, or was cut off");
        return Err(fault.hint("try again; if it was cut off, `pulsegate data recover DIR` undoes it").into());
    }
    let mut walk = Walk::default();
    walk.folder(dir, "").map_err(|fault| *fault)?;
    Ok(walk.found)
}

#[derive(Default)]
struct Walk {
    found: BTreeMap<String, PathBuf>,
    entries: usize,
}

impl Walk {
    fn folder(&mut self, dir: &Path, prefix: &str) -> Result<(), Box<Fault>> {
        let too_much = |what: String| Err(at(dir).fault(what).hint("is this the right data folder?").into());
        if prefix.matches('/').count() > FOLDER_DEPTH_MAX {
            return too_much(format!("folders are nested more than {FOLDER_DEPTH_MAX} deep"));
        }
        let entries = fs::read_dir(dir).and_then(|entries| entries.take(ENTRIES_MAX + 1).collect());
        let entries: Vec<fs::DirEntry> =
            entries.map_err(|error| at(dir).fault(format!("cannot read this folder: {error}")))?;
        self.entries += entries.len();
        if self.entries > ENTRIES_MAX {
            return too_much(format!("the data has more than {ENTRIES_MAX} files and folders"));
        }
        for entry in entries {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if is_hidden(&name) {
                continue;
            }
            if is_data(&name) {
                self.found.insert(format!("{prefix}{name}"), path);
            } else if path.is_dir() {
                self.folder(&path, &format!("{prefix}{name}/"))?;
            }
        }
        Ok(())
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Box<Fault>> {
    read_bounded(path).map_err(|error| at(path).fault(format!("cannot read this file: {error}")).into())
}

/// UTF-8 as it is. Of other encodings, the letters that they share with it, which in UTF-16 stand between zeros.
pub fn legible(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).replace('\0', ""), str::to_owned)
}

fn read_text(path: &Path) -> Result<String, Box<Fault>> {
    String::from_utf8(read_bytes(path)?).map_err(|error| {
        let line = Some(error.as_bytes()[..error.utf8_error().valid_up_to()].split(|byte| *byte == b'\n').count());
        let fault = Place { line, ..at(path) }.fault("this file is not UTF-8 text");
        fault.hint("save it again with the encoding UTF-8").into()
    })
}

pub fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(FILE_BYTES_MAX as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > FILE_BYTES_MAX {
        return Err(io::Error::other(format!("it is larger than {} MiB", FILE_BYTES_MAX >> 20)));
    }
    Ok(bytes)
}

/// A text without the marks that its editor left.
pub fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

pub fn at(path: &Path) -> Place {
    Place::file(path.display().to_string())
}

/// Hidden files, and editors' locks and autosaves.
fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '~', '#'])
}

/// Takes in `map.TOML` and Notepad's `map.toml.txt` too, so that they are reported and not passed over in silence.
fn is_data(name: &str) -> bool {
    name.to_lowercase().trim_end_matches(".txt").ends_with(".toml")
}
