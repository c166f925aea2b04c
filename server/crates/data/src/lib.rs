//! Game data: reading a folder of TOML files, checking it and naming every fault; editing, importing and watching
//! it. Knows no mode.
//!
//! A table is any type that derives `Deserialize` and `JsonSchema`. Its file is checked against the schema before
//! serde sees it, because serde would stop at the first fault. Every tool here works from the same schemas, so a
//! table gets them all by being loaded through a [`Loader`].

#![warn(missing_docs)]

mod check;
mod codes;
mod comments;
mod document;
mod editors;
mod fault;
mod files;
mod history;
mod loader;
mod overrides;
mod registry;
mod rows;
mod schema;
#[cfg(feature = "sheets")]
pub mod sheet;
mod source;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod watch;
mod write;

pub use editors::write_schemas;
pub use fault::{Fault, Faults, Place};
pub use files::Files;
pub use history::{FileDiff, History, PastVersion, Start, diff};
pub use loader::Loader;
pub use overrides::Overrides;
pub use registry::{Catalog, Layout, TableInfo};
pub use rows::{Edit, Row};
pub use table::Table;
pub use watch::{Checked, Watcher};
pub use write::replace as replace_file;
pub use write::{SaveError, recover, save};

/// For the tests that need whole games, and so lie in another crate.
#[doc(hidden)]
pub mod internals {
    pub use crate::check::join;
    pub use crate::document::{assign, number, to_json};
    pub use crate::loader::name_in;
    pub use crate::rows::Draft;
    pub use crate::schema::{Shape, tag_of};
}
