//! Rooms run without sockets, clocks or files: again from their records, by bots alone, or by a test's script.

mod bots;
mod exhibition;
mod rerun;
mod scenario;
mod verify;

pub use bots::{Bots, BotsAtWork};
pub use exhibition::Exhibition;
pub use rerun::{Library, RERUN_STEPS, Rerun, Unrunnable, catching};
pub use scenario::{Departure, Game, MetaScenario, Scenario, check_mode};
pub use verify::{Verified, verify};
