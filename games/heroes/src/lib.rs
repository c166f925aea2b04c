//! The hero table that the MOBA and the gem battle share.

#![warn(missing_docs)]

#[cfg(feature = "rules")]
mod table;
pub mod wire;

#[cfg(feature = "rules")]
pub use table::*;
