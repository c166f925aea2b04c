//! The Rust client of a Pulsegate server, and the bots.

pub mod bot;
pub mod brain;
pub mod connection;
pub mod session;
pub mod tanks;
