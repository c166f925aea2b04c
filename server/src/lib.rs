//! Pulsegate, an authoritative game server whose game logic is a pure function of a stream of pulses.

pub mod accounts;
pub mod admin;
pub mod balance;
pub mod catalog;
pub mod cli;
pub mod gateway;
pub mod heroes;
pub mod host;
pub mod journal;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod lobby;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod modes;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod offline;
pub mod relay;
pub mod result;
mod secret;
pub mod service;
pub mod settings;
pub mod store;
pub mod stream;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod world;
