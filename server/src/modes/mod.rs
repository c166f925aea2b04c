//! The games. A mode knows `world` and no other mode.

pub mod galaxy;
pub mod gems;
pub mod moba;
pub mod tanks;

use crate::lobby::Lobby;
use crate::world::Modes;

/// What every server needs, and no game.
pub fn lobby() -> Modes {
    Modes::default().with::<Lobby>()
}

/// The lobby and the games that ship with the server.
pub fn built_in() -> Modes {
    lobby().with::<tanks::Tanks>().with::<moba::Moba>().with::<gems::Gems>().with::<galaxy::Galaxy>()
}
