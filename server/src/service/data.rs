//! Where game data comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalog::{Faults, Files};
use crate::world::{GameData, Modes};

const USUAL_FOLDER: &str = "assets/data";

/// A folder, or without one the built-in copy.
#[derive(Debug, Clone)]
pub struct DataSource(pub Option<PathBuf>);

impl DataSource {
    pub fn choose(named: Option<&Path>) -> Self {
        Self(named.or(Some(Path::new(USUAL_FOLDER)).filter(|folder| folder.is_dir())).map(Into::into))
    }

    pub fn load(&self, modes: &Modes, tick_rate: u32) -> Result<Vec<Arc<GameData>>, Faults> {
        match &self.0 {
            Some(folder) => modes.load(&Files::read(folder)?, tick_rate).map_err(|faults| faults.under(folder)),
            None => modes.load(&Files::built_in(), tick_rate),
        }
    }
}
