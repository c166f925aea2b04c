//! Notices changes to a data folder, and checks them on a thread of its own.
//!
//! It compares sizes and times and takes no events from the system, which miss a folder that is replaced, a file
//! behind a link and most shared volumes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use super::files::list;
use super::source::Source;
use super::{Faults, Files, History, Place};

const LOOK_INTERVAL: Duration = Duration::from_millis(200);
/// The further looks that must find the folder the same before a save counts as over.
const QUIET_LOOKS: u32 = 2;

/// A whole version of the data that passed its check, and what the check made of it.
#[derive(Debug)]
pub struct Checked<D> {
    /// The text that was checked.
    pub files: Files,
    /// What was loaded from that text.
    pub data: D,
}

/// Watches until it is dropped.
pub struct Watcher {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Watcher {
    /// Calls `report` with each new version that differs from the one in use, or with its faults. When the faults
    /// are mended it reports a version in any case, even the one in use. Both functions run on the watcher's thread.
    /// `faults` are those that are known already.
    pub fn spawn<D>(
        dir: PathBuf,
        in_use: Files,
        faults: Option<Faults>,
        check: impl Fn(&Files) -> Result<D, Faults> + Send + 'static,
        report: impl FnMut(Result<Checked<D>, Faults>) + Send + 'static,
    ) -> io::Result<Self> {
        Self::with_history(dir, None, in_use, faults, check, report)
    }

    /// Like [`Watcher::spawn`], for a folder whose versions `report` records in `history`. A file that goes back to a
    /// text that it has had there is never taken for cut off.
    pub fn with_history<D>(
        dir: PathBuf,
        history: Option<History>,
        in_use: Files,
        faults: Option<Faults>,
        check: impl Fn(&Files) -> Result<D, Faults> + Send + 'static,
        mut report: impl FnMut(Result<Checked<D>, Faults>) + Send + 'static,
    ) -> io::Result<Self> {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().name("data-watcher".into()).spawn(move || {
            let mut watch = Watch { faults, ..Watch::new(dir, history, in_use) };
            while stopped.recv_timeout(LOOK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                watch.look(&check).into_iter().for_each(&mut report);
            }
        })?;
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // Either fails only after a panic, which has been printed.
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

type Stamps = Result<BTreeMap<String, Option<Stamp>>, Faults>;

/// A file's size, and when it was changed and made. A copy can keep the first time, but not the second.
type Stamp = (u64, Option<SystemTime>, Option<SystemTime>);

/// The watcher without its clock.
pub(super) struct Watch {
    dir: PathBuf,
    history: Option<History>,
    in_use: Files,
    stamps: Stamps,
    /// Counts down to the look that reads the folder. None once it is read.
    looks_left: Option<u32>,
    faults: Option<Faults>,
}

impl Watch {
    /// Its first read is the chance to catch what was saved since `in_use` was read.
    pub fn new(dir: PathBuf, history: Option<History>, in_use: Files) -> Self {
        Self { stamps: stamps(&dir), dir, history, in_use, looks_left: Some(QUIET_LOOKS), faults: None }
    }

    pub fn look<D>(&mut self, check: impl Fn(&Files) -> Result<D, Faults>) -> Option<Result<Checked<D>, Faults>> {
        if self.has_changed() {
            return None;
        }
        self.looks_left = Some(self.looks_left? - 1).filter(|left| *left > 0);
        if self.looks_left.is_some() {
            return None;
        }
        let files = Files::read(&self.dir);
        if self.has_changed() {
            return None;
        }
        if let Some(same) = files.as_ref().ok().filter(|files| **files == self.in_use && self.faults.is_none()) {
            if let Some(history) = self.history.as_ref().filter(|_| !same.has_marks_of(&self.in_use)) {
                // A failure costs a roll-back no more than the new line ends.
                _ = history.record(same, SystemTime::now());
            }
            self.in_use = same.clone();
            return None;
        }
        let outcome = files.and_then(|files| check_saved(&self.dir, files, &self.in_use, self.history.as_ref(), check));
        let earlier = std::mem::replace(&mut self.faults, outcome.as_ref().err().cloned());
        match &outcome {
            Ok(checked) => self.in_use = checked.files.clone(),
            Err(faults) if earlier.as_ref() == Some(faults) => return None,
            Err(_) => {}
        }
        Some(outcome)
    }

    fn has_changed(&mut self) -> bool {
        let earlier = std::mem::replace(&mut self.stamps, stamps(&self.dir));
        let has_changed = earlier != self.stamps;
        if has_changed {
            self.looks_left = Some(QUIET_LOOKS);
        }
        has_changed
    }
}

fn stamps(dir: &Path) -> Stamps {
    let stamp = |path| fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok(), file.created().ok()));
    Ok(list(dir)?.into_iter().map(|(name, path)| (name, stamp(path))).collect())
}

/// Checks the files of a folder. Half a file can be sound TOML, as when `hp = 500` is cut to `hp = 5`, so a file
/// that is the beginning of its last good text, and stops in mid-line, is refused too, unless it has been in use so.
pub(super) fn check_saved<D>(
    dir: &Path,
    files: Files,
    last_good: &Files,
    history: Option<&History>,
    check: impl Fn(&Files) -> Result<D, Faults>,
) -> Result<Checked<D>, Faults> {
    let is_changed = |place: &Place| files.get(&place.file) != last_good.get(&place.file);
    let data = check(&files).map_err(|faults| faults.blaming(is_changed).under(dir))?;
    let mut faults = Faults::default();
    for (path, text) in files.iter().filter(|(_, text)| !text.ends_with('\n')) {
        let lost = last_good.get(path).and_then(|good| good.strip_prefix(text)).unwrap_or_default();
        if !lost.trim().is_empty() && !history.is_some_and(|history| history.has_held(path, text)) {
            let fault = Source::new(path, text).place(text.len()..text.len()).fault("this file seems cut off");
            faults.push(fault.hint("save it again; if it is meant to stop here, end its last line with a line break"));
        }
    }
    faults.under(dir).into_result().map(|()| Checked { files, data })
}
