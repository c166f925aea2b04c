//! The games that ship with the server.

pub mod tanks;
