//! What the whole-server tests stand on.
//!
//! [`TestServer`] is the real gateway, host and store on a fake clock, network and disk.

mod disk;
mod errands;
pub mod foyer;
mod player;
mod records;
mod server;
pub mod simulator;
pub mod toy;
pub mod whims;

pub use disk::SimDisk;
pub use player::Player;
pub use server::{Setup, TestServer, set};
