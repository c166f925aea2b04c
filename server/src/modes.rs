//! The lobby, and the games that this build has.

#[cfg(feature = "economy")]
pub use pulsegate_economy as economy;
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
///
/// Add your own with [`Modes::with`], as [the whole mode](crate#a-whole-mode) on the front page does.
///
/// ```
/// let modes = pulsegate::modes::lobby();
/// let names: Vec<_> = modes.iter().map(|mode| mode.name).collect();
/// assert_eq!(names, ["lobby"]);
/// ```
pub fn lobby() -> Modes {
    Modes::default().with_data(files!("../../assets/data")).with_shell(files!("../../assets/web")).with::<Lobby>()
}

/// The lobby, and the games that ship with the server with their coins.
///
/// [`Modes::extend`] adds rules to one of them. Here a tank battle ends in a draw after two seconds:
///
/// ```
/// # #[cfg(feature = "tanks")] {
/// use pulsegate::modes::{built_in, tanks::Tanks};
/// use pulsegate::prelude::*;
///
/// fn call_time(rooms: Query<&mut Room, With<<Tanks as Mode>::Setup>>) {
///     for mut room in rooms {
///         if room.tick() >= 2 * room.tick_rate() && !room.is_finished() {
///             room.finish(MatchResult { timed_out: true, ..MatchResult::default() });
///             room.close();
///         }
///     }
/// }
///
/// let modes = built_in().extend::<Tanks>("short.1", |app| _ = app.add_rules(Phase::Conclude, call_time));
///
/// let mut game = Scenario::new(&modes, "tanks").map("open").players(2).start();
/// game.input(0, 1).run_ticks(1);
/// assert_eq!(game.frame(0).last_input, 1);
/// game.run_until(90, Game::is_closed);
/// assert!(game.result().unwrap().timed_out);
/// game.check();
/// # }
/// ```
pub fn built_in() -> Modes {
    let modes = lobby();
    #[cfg(feature = "economy")]
    let modes = modes.with_meta(economy::plugin);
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
