//! The SQLite database, and the accounts in it.

#![warn(missing_docs)]

pub mod accounts;
pub mod store;
