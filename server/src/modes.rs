//! The lobby, and the games that this build has.

#[cfg(feature = "galaxy")]
pub use pulsegate_galaxy as galaxy;
#[cfg(feature = "gems")]
pub use pulsegate_gems as gems;
#[cfg(feature = "moba")]
pub use pulsegate_moba as moba;
#[cfg(feature = "tanks")]
pub use pulsegate_tanks as tanks;

use crate::catalog::Files;
use crate::files;
use crate::lobby::Lobby;
use crate::world::Modes;

/// What every server needs, and no game.
pub fn lobby() -> Modes {
    Modes::default().with_data(files!("../../assets/data")).with_shell(files!("../../assets/web")).with::<Lobby>()
}

/// The lobby and the games that ship with the server.
pub fn built_in() -> Modes {
    let modes = lobby();
    #[cfg(feature = "tanks")]
    let modes = modes.with::<tanks::Tanks>();
    #[cfg(feature = "moba")]
    let modes = modes.with::<moba::Moba>();
    #[cfg(feature = "gems")]
    let modes = modes.with::<gems::Gems>();
    #[cfg(feature = "galaxy")]
    let modes = modes.with::<galaxy::Galaxy>();
    modes
}

/// The copy of `assets/data` inside the program.
pub fn built_in_data() -> Files {
    lobby().built_in_data()
}
