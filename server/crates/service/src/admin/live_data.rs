//! The game data that a server uses, kept in step with its folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use pulsegate_data::{Catalog, Checked, Faults, Files, History, Start, Watcher};
use pulsegate_wire::protocol::Refusal;
use pulsegate_world::world::{GameData, Modes};

use super::console::failed;

/// In the state folder.
const HISTORIES: &str = "data-history";

type Data = Vec<Arc<GameData>>;

/// The game data in use and the folder that it comes from, shared between threads.
pub struct LiveData {
    /// The modes that load and check the data.
    pub modes: Modes,
    /// Ticks a second, which the data is loaded for.
    pub tick_rate: u32,
    pub(super) catalog: Catalog,
    /// None with the built-in data.
    pub folder: Option<DataFolder>,
    in_use: Mutex<InUse>,
}

pub struct DataFolder {
    pub path: PathBuf,
    pub history: History,
}

#[derive(Clone)]
pub struct InUse {
    pub files: Files,
    /// Of the files.
    pub version: u64,
    pub data: Data,
    /// What keeps the folder's present files from being used.
    pub faults: Option<Faults>,
}

impl LiveData {
    /// Takes the folder's files, or the last good ones that this same folder has had. Writes nothing.
    pub fn load(modes: &Modes, tick_rate: u32, folder: Option<PathBuf>, state: &Path) -> Result<Arc<Self>, Faults> {
        let check = |files: &Files| modes.load(files, tick_rate);
        let folder = folder.map(|path| DataFolder { history: Self::history(&path, state), path });
        let catalog = modes.catalog(tick_rate);
        let Start { checked, faults } = match &folder {
            Some(folder) => folder.history.start(&folder.path, check)?,
            None => {
                let files = catalog.built_in().clone();
                Start { checked: Checked { data: check(&files)?, files }, faults: None }
            }
        };
        let in_use = Mutex::new(InUse { faults, ..checked.into() });
        Ok(Arc::new(Self { modes: modes.clone(), tick_rate, catalog, folder, in_use }))
    }

    /// What a state folder keeps of a data folder's past.
    pub fn history(folder: &Path, state: &Path) -> History {
        History::of(folder, &state.join(HISTORIES))
    }

    /// A copy of what is in use now, which later changes leave alone.
    pub fn in_use(&self) -> InUse {
        self.in_use.lock().unwrap().clone()
    }

    /// What the folder holds now, checked or not.
    pub(super) fn saved_files(&self) -> Result<Files, Faults> {
        self.folder.as_ref().map_or_else(|| Ok(self.in_use().files), |folder| Files::read(&folder.path))
    }

    /// What people call a version: the number under which it was last in use, if it has one.
    pub(super) fn name_of(&self, version: u64) -> String {
        let Some(folder) = &self.folder else { return "the built-in data".into() };
        let past = folder.history.list().unwrap_or_default().into_iter().find(|past| past.version == version);
        past.map_or_else(|| format!("the data {version:016x}"), |past| format!("version {}", past.number))
    }

    pub(super) fn past_files(&self, number: u64) -> Result<Files, Refusal> {
        self.editable()?.history.files(number).map_err(failed)
    }

    pub(super) fn editable(&self) -> Result<&DataFolder, Refusal> {
        let remedy = "Run `pulsegate data init DIR`, and serve with `--data DIR`.";
        self.folder.as_ref().ok_or_else(|| failed(format!("The built-in data cannot be changed. {remedy}")))
    }

    /// Calls `offer` on the watcher's thread with each new version that passes the check.
    pub fn watch(self: &Arc<Self>, offer: impl Fn(Data) + Send + 'static) -> std::io::Result<Option<Watcher>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        let InUse { files, faults, .. } = self.in_use();
        match &faults {
            Some(faults) => log_faults(faults),
            None => self.record(&files),
        }
        let (checker, live) = (self.clone(), self.clone());
        let check = move |files: &Files| checker.modes.load(files, checker.tick_rate);
        // Held until the next version comes, so that freeing it falls to this thread and not to the tick's.
        let mut retired = None;
        let report = move |outcome: Result<Checked<Data>, Faults>| match outcome {
            Ok(checked) => {
                let new = InUse::from(checked);
                offer(new.data.clone());
                tracing::info!("game data {:016x} is in use", new.version);
                live.record(&new.files);
                let old = std::mem::replace(&mut *live.in_use.lock().unwrap(), new);
                retired.replace(old);
            }
            Err(faults) => {
                log_faults(&faults);
                live.in_use.lock().unwrap().faults = Some(faults);
            }
        };
        Watcher::with_history(folder.path.clone(), Some(folder.history.clone()), files, faults, check, report).map(Some)
    }

    fn record(&self, files: &Files) {
        let Some(folder) = &self.folder else { return };
        let recorded = folder.history.record(files, SystemTime::now());
        if let Err(error) = recorded.and_then(|()| folder.history.keep_codes(self.catalog.tables())) {
            tracing::error!("cannot keep this version of the game data in the state folder: {error}");
        }
    }
}

impl From<Checked<Data>> for InUse {
    fn from(Checked { files, data }: Checked<Data>) -> Self {
        Self { version: files.version(), files, data, faults: None }
    }
}

fn log_faults(faults: &Faults) {
    tracing::error!("the last good version stays in use, because {faults}");
}
