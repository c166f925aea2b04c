//! The Rust client of a Pulsegate server, and the bots. Start with [`Client`].

#![warn(missing_docs)]

pub mod bot;
pub mod connection;
mod net;
#[cfg(test)]
mod script;
pub mod session;
pub mod swarm;
pub mod timeline;

pub use net::{
    Client, Fingerprint, Options, PolledClient, Posted, Server, Traffic, Transport, crypto_provider, is_loopback,
};
