//! What the whole-server tests stand on.
//!
//! [`TestServer`] is the real gateway, host and store on a fake clock, network and disk.

pub mod cluster;
#[path = "../../server/examples/coins/rules.rs"]
pub mod coins;
mod disk;
pub mod fuzz;
mod jobs;
pub mod lobby_kit;
pub mod mine;
mod player;
pub mod realm;
mod records;
pub mod sealing;
mod server;
pub mod simulator;
pub mod steps;
pub mod swarm;
pub mod toy;
pub mod vectors;
pub mod whims;

pub use disk::SimDisk;
pub use player::Player;
pub use pulsegate::modes::{built_in, built_in_data};
pub use pulsegate::{accounts, clock};
pub use server::{Setup, TestServer, set};

/// Whether `PULSEGATE_LONG` is set, as by `.ci/run --all`. The same tests then run with more seeds, players and kills.
pub fn is_long_run() -> bool {
    std::env::var_os("PULSEGATE_LONG").is_some()
}
