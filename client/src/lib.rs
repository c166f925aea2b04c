//! The Rust client of a Pulsegate server, and the bots. Start with [`Client`].

pub mod bot;
pub mod brain;
pub mod connection;
pub mod galaxy;
pub mod gems;
pub mod moba;
mod net;
#[cfg(test)]
mod script;
pub mod session;
pub mod swarm;
pub mod tanks;

pub use net::{Client, Fingerprint, Options, Server, Traffic, Transport, crypto_provider};
