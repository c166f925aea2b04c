//! What designers and operators do to a running server: live game data, and the console's calls.

mod audit;
mod balance_runs;
mod calls;
mod console;
mod editor;

mod host_line;
mod live_data;
mod meta_line;
mod nodes;
mod outside;
mod player_data;
mod players;
mod rooms;
mod server;
mod service_tokens;
mod store_line;
mod tokens;
mod versions;

use std::sync::Arc;

use pulsegate_gateway::gateway::http::Role;
use pulsegate_host::cluster::ConsoleLine;
use pulsegate_host::host::Host;
use pulsegate_store::store::StoreThread;
use pulsegate_world::world::{ConsoleCall, Modes};

pub use calls::{Section, act, look};
pub use console::{Console, read};
pub use host_line::{HostLine, Task};
pub use live_data::LiveData;
pub use meta_line::MetaLine;

/// The calls under `/api/console/`, the modes' own among them. A cluster's lobby has a line to its nodes.
pub fn sections(
    modes: &Modes,
    live: &Arc<LiveData>,
    host: &HostLine,
    store: &StoreThread,
    to_nodes: Option<Arc<dyn ConsoleLine>>,
) -> Vec<Section> {
    let nodes = to_nodes.map(|line| nodes::Nodes { host: host.clone(), line });
    let mut sections = vec![
        editor::Editor::new(live).section(),
        versions::Versions::new(live, host).section(),
        balance_runs::BalanceRuns::new(live).section(),
        players::Players { store: store.clone(), host: host.clone() }.section(),
        rooms::Rooms { host: host.clone(), nodes: nodes.clone() }.section(),
        server::Server(host.clone()).section(),
    ];
    sections.extend(nodes.map(nodes::Nodes::section));
    for mode in modes.iter().filter(|mode| !mode.console.is_empty()) {
        let call = |&ConsoleCall { name, run }| look(name, move |(), body| run(read(body)?));
        sections.push(Section::new(mode.name, Role::Designer, (), mode.console.iter().map(call).collect()));
    }
    sections
}

/// The calls on the meta game, which a room node does not have.
pub fn meta_sections(line: &MetaLine) -> Vec<Section> {
    player_data::sections(line).into_iter().chain(outside::sections(line)).collect()
}

/// How many players wait for a match.
pub fn queued(host: &Host) -> usize {
    pulsegate_lobby::queued(host.lobby_shard())
}
