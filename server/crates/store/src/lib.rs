//! The SQLite database, and the accounts in it.

pub mod accounts;
pub mod store;
