//! Pulsegate, an authoritative game server whose game logic is a pure function of a stream of pulses.
//!
//! A game of your own starts from [`prelude`], as `docs/new-mode.md` shows.

pub mod accounts;
pub mod admin;
pub mod balance;
pub mod catalog;
pub mod cli;
pub mod clock;
pub mod cluster;
mod durable;
pub mod gateway;
pub mod heroes;
pub mod host;
pub mod journal;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod lobby;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod modes;
mod names;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod offline;
pub mod prelude;
pub mod relay;
pub mod result;
mod secret;
pub mod service;
pub mod settings;
pub mod store;
pub mod stream;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod world;

/// For a binary's `#[global_allocator]`. It packs the links' small parts into huge pages, which makes a tick cheaper.
pub use mimalloc::MiMalloc as Allocator;
