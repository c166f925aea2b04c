//! Pulsegate, an authoritative game server whose game logic is a deterministic function of its recorded inputs.
//!
//! A game of your own starts from [`prelude`], as `docs/developers/new-mode.md` shows. This crate only gathers the
//! engine's crates and the built-in games.
//!
//! | Feature | Adds |
//! |---|---|
//! | `tanks`, `moba`, `gems`, `galaxy` | A built-in game |
//! | `economy` | The coins of the built-in games. Each of them turns it on |
//! | `cluster` | Room nodes on NATS |
//! | `sheets` | `data import` and `data export` |
//! | `physics` | The module `physics`, with rapier |
//!
//! All but `physics` are on by default.
//!
//! # A whole mode
//!
//! Players toss coins into a pot, which loses one each second. The pot is saved state, a row shows it to
//! clients, a handler fills it and a rule drains it. A [`Scenario`](offline::Scenario) plays it with no server.
//!
//! ```
//! use pulsegate::prelude::*;
//!
//! struct Wishing;
//!
//! impl Mode for Wishing {
//!     const NAME: &str = "wishing";
//!     const RULES: u32 = 1;
//!
//!     type Data = ();
//!     type Setup = Well;
//!
//!     fn load(_: &mut Loader) -> Option<()> {
//!         Some(())
//!     }
//!
//!     fn maps(_: &()) -> Vec<MapOffer> {
//!         vec![MapOffer { name: "well".into(), title: "The well".into(), seats: 8, in_rotation: true }]
//!     }
//!
//!     fn setup(_: &Arc<()>, _: &Spec) -> Option<Well> {
//!         Some(Well)
//!     }
//!
//!     fn briefing(_: &Well) -> serde_json::Value {
//!         json!({ "orders": ["toss"] })
//!     }
//!
//!     fn plugin(app: &mut App) {
//!         app.save::<Pot>("wishing.pot").replicate(|pot: &Pot| PotRow { coins: pot.coins });
//!         app.handle(toss).add_rules(Phase::Resolve, leak);
//!     }
//! }
//!
//! // Marks a room as this mode's, and gives it a pot.
//! #[derive(Component)]
//! #[require(Pot)]
//! struct Well;
//!
//! saved! { struct Pot { coins: u32 } }
//! row! { struct PotRow = "pot" { coins: u32 = Number(4), } }
//! message! { struct Toss {} }
//! command!(Toss, FIGHT, "toss", Empty);
//!
//! fn toss(In(request): In<Request<Toss>>, mut pots: Query<&mut Pot>) -> Result<Empty, Refusal> {
//!     pots.get_mut(request.room).unwrap().coins += 1;
//!     Ok(Empty {})
//! }
//!
//! fn leak(rooms: Query<(&Room, &mut Pot)>) {
//!     for (room, mut pot) in rooms {
//!         if room.tick().is_multiple_of(room.tick_rate()) {
//!             pot.coins = pot.coins.saturating_sub(1);
//!         }
//!     }
//! }
//!
//! fn main() {
//!     let modes = pulsegate::modes::lobby().with::<Wishing>();
//!     let mut game = Scenario::new(&modes, "wishing").players(2).start();
//!     // Unit 0 is the room.
//!     let coins_seen = |game: &Game| game.frame(1).row::<PotRow>(0).unwrap().coins;
//!
//!     game.request(0, &Toss {}).unwrap();
//!     assert_eq!(coins_seen(&game), 1);
//!     game.run_ticks(30);
//!     assert_eq!(coins_seen(&game), 0);
//!
//!     // Panics unless the game is deterministic and survives being restored from a checkpoint.
//!     game.check();
//! }
//! ```
//!
//! To serve it, give the same `modes` to [`cli::main`], as the example on [`Allocator`] does.

#![warn(missing_docs)]

#[cfg(doctest)]
mod manual;
pub mod modes;
#[cfg(feature = "physics")]
pub mod physics;

/// For a binary's `#[global_allocator]`. It packs the links' small parts into huge pages, which makes a tick cheaper.
///
/// A whole server program, with every subcommand of `pulsegate`:
///
/// ```no_run
/// #[global_allocator]
/// static ALLOCATOR: pulsegate::Allocator = pulsegate::Allocator;
///
/// fn main() -> std::process::ExitCode {
///     pulsegate::cli::main(&pulsegate::modes::built_in())
/// }
/// ```
pub use mimalloc::MiMalloc as Allocator;
pub use pulsegate_base::{clock, stream};
pub use pulsegate_gateway::{gateway, relay};
#[cfg(any(feature = "moba", feature = "gems"))]
pub use pulsegate_heroes as heroes;
pub use pulsegate_host::{cluster, host};
pub use pulsegate_lobby as lobby;
pub use pulsegate_service::{admin, balance, cli, schema, service, settings};
pub use pulsegate_store::{accounts, store};
pub use pulsegate_world::{
    anyhow, call, catalog, clap, effect, files, journal, message, meta, names, offline, rand, record, result, saved,
    table, world,
};

/// All that a game needs, with no dependency but this crate: `use pulsegate::prelude::*;`.
pub mod prelude {
    pub use pulsegate_world::prelude::*;
    pub use {pulsegate_client as client, pulsegate_shared as shared};
}
