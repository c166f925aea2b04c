//! A server as a process: the real clock, threads, signals and folders around the gateway and the host.

mod charts;
mod cluster;
mod deliveries;
mod exposure;
mod front;
mod hung_bots;
mod jobs;
mod joining;
pub mod log;
mod logic;
mod metronome;
mod signals;
mod state;
mod status;
mod upgrade;
mod watchdog;

pub(crate) use deliveries::connect;
pub use front::Front;
pub use logic::Logic;
pub use metronome::Metronome;
pub use signals::on_stop_signal;
pub use state::{DATABASE, DRAIN, StateFolder};
