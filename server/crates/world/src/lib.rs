//! All that a game stands on: rooms and their API, the journal that records them, and the kit that tests them.
//!
//! The crate `pulsegate` has all of this under the same names. A built-in game, which that crate depends on, uses
//! this one under the name `pulsegate`, so its code reads as an outside game's does.

#![warn(missing_docs)]

pub mod journal;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod offline;
pub mod prelude;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod world;

pub use pulsegate_base::{call, effect, names, result};
pub use pulsegate_macros::files;
pub use {anyhow, clap, pulsegate_data as catalog, pulsegate_meta as meta, rand};
