//! What designers and operators do to a running server: live game data, and the console's calls.

mod balance_runs;
mod console;
mod editor;
mod galaxy_preview;
mod host_line;
mod live_data;
mod versions;

use std::sync::Arc;

pub use console::{Console, Section};
pub use host_line::{HostLine, Task};
pub use live_data::LiveData;

/// The calls under `/api/console/`, by the first part of their path.
pub fn sections(live: &Arc<LiveData>, host: &HostLine) -> Vec<(&'static str, Box<dyn Section>)> {
    vec![
        ("data", Box::new(editor::Editor::new(live))),
        ("galaxy", Box::new(galaxy_preview::GalaxyPreview)),
        ("versions", Box::new(versions::Versions::new(live, host))),
        ("balance", Box::new(balance_runs::BalanceRuns::new(live))),
    ]
}
