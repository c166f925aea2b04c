//! The command line, a file per command.

pub mod bots;
pub mod data;
