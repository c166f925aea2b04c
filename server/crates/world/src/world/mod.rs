//! The ECS world that every mode stands on: rooms, their schedule, saving and replication.
//!
//! Nothing here has a clock, socket, disk, thread or unseeded random number. A room's course depends on its
//! starting state and its own [`Item`]s alone.

mod app;
mod attendance;
mod data_source;
mod departed;
mod effect;
mod hero_list;
mod history;
mod index;
mod inputs;
mod install;
mod item;
mod lineup;
pub mod lobby;
mod mask;
mod mode;
mod output;
mod page;
mod probe;
mod random;
mod receive;
mod relationships;
mod replication;
mod request;
mod room;
mod room_query;
mod room_world;
mod roster;
mod saving;
mod seat;
mod shard;
mod sight;
mod tools;
mod unit;
pub(crate) mod unsupported;
mod watcher;

pub use app::{ModeApp, Phase};
pub use attendance::Effort;
pub use data_source::DataSource;
pub use effect::{Effect, Person, RoomMessage};
pub use hero_list::{HeroList, ListedHero};
pub use history::{History, HistoryWindow, Recorded, Seconds, TicksFrom};
pub use index::{Groups, IndexEntry, Indexed};
pub use item::{Item, LiveRoom, News, Note, Offer, RoomPulses};
pub use lineup::{Privacy, Side, Slot, Spec};
pub use mode::{Brought, GameData, Lifetime, Mode, ModeEntry, Modes};
pub use output::{Output, SeatChange, Told};
pub use page::{Page, PageRequest, SavedComponent};
pub use probe::{Picture, Step};
pub use random::RoomRng;
pub use receive::Notice;
pub use replication::{Audiences, Views};
pub use request::{Pending, Request};
pub use room::{Room, Seed};
pub use room_query::RoomQuery;
pub use room_world::RoomWorld;
pub use saving::State;
pub use seat::{Holds, Seat};
pub use shard::{Shard, Unloadable};
pub use tools::{ConsoleCall, Tool, ToolEntry};
pub use unit::{FindUnit, Unit, UnitRef, Units};
pub use watcher::Watcher;
