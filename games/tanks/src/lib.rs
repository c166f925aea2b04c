//! The tank battle. A client needs only [`wire`] and [`bots`], which build without the feature `rules`.

#![warn(missing_docs)]

pub mod bots;
#[cfg(feature = "rules")]
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
mod rules;
pub mod wire;

#[cfg(feature = "rules")]
pub use rules::*;
