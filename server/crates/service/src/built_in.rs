//! The built-in games, for the tests of tools that work on any.

use pulsegate_data::Files;
use pulsegate_world::files;
use pulsegate_world::world::Modes;

pub fn modes() -> Modes {
    let modes = Modes::default().with_data(files!("../../../../assets/data")).with::<pulsegate_lobby::Lobby>();
    let modes =
        modes.with_meta(pulsegate_economy::plugin).with::<pulsegate_tanks::Tanks>().with::<pulsegate_moba::Moba>();
    modes.with::<pulsegate_gems::Gems>().with::<pulsegate_galaxy::Galaxy>()
}

pub fn data() -> Files {
    modes().built_in_data()
}
