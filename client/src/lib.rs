//! The Rust client of a Pulsegate server, and the bots.

pub mod brain;
pub mod tanks;
