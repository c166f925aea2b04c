//! The Rust client of a Pulsegate server, and under a feature each the built-in games' bots. Start with [`Client`].

#[cfg(feature = "tanks")]
pub mod tanks;

#[cfg(feature = "galaxy")]
pub use pulsegate_galaxy::bots as galaxy;
#[cfg(feature = "gems")]
pub use pulsegate_gems::bots as gems;
#[cfg(feature = "moba")]
pub use pulsegate_moba::bots as moba;
pub use pulsegate_net::*;
pub use pulsegate_wire::brain;
