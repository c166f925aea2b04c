//! Where game data comes from.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pulsegate_data::{Faults, Files};

use super::{GameData, Modes};

const USUAL_FOLDER: &str = "assets/data";

/// A folder, or without one the built-in copy.
#[derive(Debug, Clone)]
pub struct DataSource(pub Option<PathBuf>);

impl DataSource {
    /// The named folder; else `assets/data`, if it exists and is not another program's; else the built-in copy.
    pub fn choose(named: Option<&Path>, modes: &Modes) -> Self {
        let usual = Path::new(USUAL_FOLDER);
        if named.is_some() || !usual.is_dir() {
            return Self(named.map(Into::into));
        }
        // As when an example runs in this repository, where the usual folder is another program's.
        let brought = modes.brought_data();
        let folders: Vec<&str> = brought.iter().filter_map(|(path, _)| path.split('/').next()).collect();
        if !folders.is_empty() && !folders.iter().any(|folder| usual.join(folder).is_dir()) {
            _ = writeln!(
                std::io::stderr(),
                "{USUAL_FOLDER} has no folder `{}`, so the built-in data is used",
                folders[0]
            );
            return Self(None);
        }
        Self(Some(usual.into()))
    }

    /// Reads and checks every mode's data, in the order of [`Modes::iter`], or gives every fault.
    pub fn load(&self, modes: &Modes, tick_rate: u32) -> Result<Vec<Arc<GameData>>, Faults> {
        match &self.0 {
            Some(folder) => modes.load(&Files::read(folder)?, tick_rate).map_err(|faults| faults.under(folder)),
            None => modes.load(modes.catalog(tick_rate).built_in(), tick_rate),
        }
    }
}
