//! What designers and operators do to a running server: live game data, and the console's calls.

mod audit;
mod balance_runs;
mod calls;
mod console;
mod editor;
mod galaxy_preview;
mod host_line;
mod live_data;
mod players;
mod rooms;
mod server;
mod store_line;
mod tokens;
mod versions;

use std::sync::Arc;

pub use console::{Console, Section, Sections, read};
pub use host_line::{HostLine, Task};
pub use live_data::LiveData;

use crate::host::Host;
use crate::store::StoreThread;

/// The calls under `/api/console/`, by the first part of their path. Each must also be listed in `calls.rs`.
pub fn sections(live: &Arc<LiveData>, host: &HostLine, store: &StoreThread) -> Sections {
    vec![
        ("data", Box::new(editor::Editor::new(live))),
        ("galaxy", Box::new(galaxy_preview::GalaxyPreview)),
        ("versions", Box::new(versions::Versions::new(live, host))),
        ("balance", Box::new(balance_runs::BalanceRuns::new(live))),
        ("players", Box::new(players::Players { store: store.clone(), host: host.clone() })),
        ("rooms", Box::new(rooms::Rooms(host.clone()))),
        ("server", Box::new(server::Server(host.clone()))),
    ]
}

/// How many players wait for a match.
pub fn queued(host: &Host) -> usize {
    crate::lobby::queued(host.lobby_shard())
}
