//! What both ends of a Pulsegate connection need: messages, the link, the snapshot codec, and under a feature each the
//! built-in games' requests, rows and predicted rules.

#![warn(missing_docs)]

#[cfg(feature = "economy")]
pub use pulsegate_economy::wire as economy;
#[cfg(feature = "galaxy")]
pub use pulsegate_galaxy::wire as galaxy;
#[cfg(feature = "gems")]
pub use pulsegate_gems::wire as gems;
#[cfg(feature = "moba")]
pub use pulsegate_moba::wire as moba;
#[cfg(feature = "tanks")]
pub use pulsegate_tanks::wire as tanks;
pub use pulsegate_wire::*;
