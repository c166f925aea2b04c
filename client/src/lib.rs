//! The Rust client of a Pulsegate server, and under a feature each the built-in games' bots. Start with [`Client`].
//!
//! This signs in as a guest, joins a tank battle and plays it for ten seconds:
//!
//! ```no_run
//! use pulsegate_client::{Client, Options, Server};
//! use pulsegate_shared::protocol::LOBBY;
//! use pulsegate_shared::protocol::matches::Play;
//! use pulsegate_shared::tanks::{Controls, TankRow};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let mut client = Client::guest(&Server::new("http://127.0.0.1:8080")?, Options::default())?;
//!     client.call(LOBBY, &Play { mode: "tanks".into(), map: None })?;
//!     for _ in 0..10 * client.session().tick_rate() {
//!         // There is no room between rounds, or while the client resumes.
//!         if let Some(room) = client.session_mut().room_mut() {
//!             room.input(Controls { drive: Some(2), fire: true }.into());
//!         }
//!         // Sends the input, and blocks until the next tick.
//!         client.tick()?;
//!         if let Some(frame) = client.session().frame() {
//!             println!("{} tanks in view", frame.rows::<TankRow>().count());
//!         }
//!     }
//!     client.quit();
//!     Ok(())
//! }
//! ```

#![warn(missing_docs)]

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
