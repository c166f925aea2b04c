//! Game data: reading a folder of TOML files, checking it and naming every fault. Knows no mode.
//!
//! A table is any type that derives `Deserialize` and `JsonSchema`. Its file is checked against the schema before
//! serde sees it, because serde would stop at the first fault.

mod check;
mod fault;
mod files;
mod loader;
mod overrides;
mod schema;
mod source;
mod syntax;
mod table;
#[cfg(test)]
mod tests;

pub use fault::{Fault, Faults, Place};
pub use files::Files;
pub use loader::Loader;
pub use overrides::Overrides;
pub use table::Table;
