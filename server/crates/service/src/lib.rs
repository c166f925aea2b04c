//! A server as a process: its settings, threads and folders, the console, and the command line.

#![warn(missing_docs)]

pub mod admin;
pub mod balance;
#[cfg(test)]
mod built_in;
pub mod cli;
pub mod schema;
pub mod service;
pub mod settings;
