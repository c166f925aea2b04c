//! Pulsegate, an authoritative game server whose game logic is a deterministic function of its recorded inputs.
//!
//! A game of your own starts from [`prelude`], as `docs/developers/new-mode.md` shows. This crate only gathers the
//! engine's crates and the built-in games.
//!
//! | Feature | Adds |
//! |---|---|
//! | `tanks`, `moba`, `gems`, `galaxy` | A built-in game |
//! | `cluster` | Room nodes on NATS |
//! | `sheets` | `data import` and `data export` |
//!
//! All are on by default.

pub mod modes;

/// For a binary's `#[global_allocator]`. It packs the links' small parts into huge pages, which makes a tick cheaper.
pub use mimalloc::MiMalloc as Allocator;
pub use pulsegate_base::{clock, stream};
pub use pulsegate_gateway::{gateway, relay};
#[cfg(any(feature = "moba", feature = "gems"))]
pub use pulsegate_heroes as heroes;
pub use pulsegate_host::{cluster, host};
pub use pulsegate_lobby as lobby;
pub use pulsegate_service::{admin, balance, cli, service, settings};
pub use pulsegate_store::{accounts, store};
pub use pulsegate_world::{
    anyhow, catalog, clap, files, journal, message, names, offline, result, saved, table, world,
};

/// All that a game needs, with no dependency but this crate: `use pulsegate::prelude::*;`.
pub mod prelude {
    pub use pulsegate_world::prelude::*;
    pub use {pulsegate_client as client, pulsegate_shared as shared};
}
