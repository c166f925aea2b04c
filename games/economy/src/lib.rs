//! The coins of the built-in games: matches pay them, a gift comes daily, and they buy heroes before their level.

#![warn(missing_docs)]

#[cfg(feature = "rules")]
mod rules;
pub mod wire;

#[cfg(feature = "rules")]
pub use rules::plugin;
