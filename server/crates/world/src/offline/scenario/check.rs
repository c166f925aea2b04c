//! What every mode must hold to, checked on any game that has been played.

use super::diagnosis::Case;
use super::twins::{Twin, UNORDERED};
use super::{Game, Scenario};
use crate::offline::{Exhibition, Library, Rerun, verify};
use crate::world::{Modes, Shard};

/// [`Game::check`] restores a longer game at this many ticks, evenly spread.
const RESTORES_MAX: u32 = 200;
const TICK_RATE: u32 = 30;
const RELOADED: &str = "Hooks, `#[require]` and observers of `Add` and `Insert` run again as a room loads, so they must \
    change nothing that is saved. Do that in a rule, or in the observer of an event that a rule triggers.";

/// Has the mode's bots play each of its queues, or else its maps, to the end or for `seconds`, on the built-in data.
/// A queue with a range of sizes is also played at its smallest, and one with backfill with late joiners.
/// Panics like [`Game::check_every_tick`].
#[track_caller]
pub fn check_mode(modes: &Modes, mode: &str, seconds: u32) {
    let modes = if modes.get(mode).is_some() { &modes.only(mode) } else { modes };
    let data = modes.load(modes.catalog(TICK_RATE).built_in(), TICK_RATE).unwrap_or_else(|faults| panic!("{faults}"));
    let exhibition = Exhibition::new(modes, &data, TICK_RATE, mode, None).unwrap_or_else(|why| panic!("{why}"));
    for scenario in exhibition.scenarios() {
        let mut game = scenario.clone().start();
        game.run_until(u32::MAX, |game| game.is_closed() || game.tick() >= seconds * TICK_RATE);
        game.check_every_tick();
    }
    let offer = &data.iter().find(|data| data.offer.mode.name == mode).expect("its exhibition has played").offer;
    for queue in offer.mode.queues.iter().filter(|queue| queue.backfill || queue.seats().count() > 1) {
        let (teams, team_seats) = (*queue.team_counts().start(), *queue.team_sizes().start());
        let mut game = Scenario::new(modes, mode).map(&queue.map).fill(teams, team_seats).bots_play().start();
        game.run_until(u32::MAX, |game| game.is_closed() || game.tick() >= TICK_RATE);
        if queue.backfill {
            game.backfill(0, 0);
            if teams < queue.teams && team_seats == 1 && offer.heroes.is_empty() {
                game.backfill(1, teams);
            }
        }
        game.run_until(u32::MAX, |game| game.is_closed() || game.tick() >= seconds * TICK_RATE);
        game.check_every_tick();
    }
}

impl Game {
    /// Panics unless the game so far replays alone to the same hashes, and takes the same course beside another
    /// room when it is restored again and again in another entity order. The message names the cause, the tick,
    /// the system, the unit and the component.
    #[track_caller]
    pub fn check(&mut self) {
        if let Err(why) = self.try_check() {
            panic!("{why}");
        }
    }

    /// Like [`Game::check`], with a restore after every tick however long the game is.
    #[track_caller]
    pub fn check_every_tick(&mut self) {
        if let Err(why) = self.check_restoring_every(1) {
            panic!("{why}");
        }
    }

    /// [`Game::check`] without the panic.
    pub fn try_check(&mut self) -> Result<(), String> {
        self.check_restoring_every(self.tick().div_ceil(RESTORES_MAX))
    }

    fn check_restoring_every(&mut self, ticks: u32) -> Result<(), String> {
        self.record_hash();
        let mut library = Library::new(&self.modes, self.versions.clone());
        self.disturb(&mut library, ticks)?;
        match verify(&mut Rerun::new(&self.modes), &mut library, &self.history, u32::MAX) {
            Ok(_) => Ok(()),
            Err(why) => Err(format!("the game does not replay, so a rule reads more than its room and items: {why}")),
        }
    }

    /// Runs the room twice: left alone, and disturbed in every way at once.
    fn disturb(&self, library: &mut Library, ticks_between_restores: u32) -> Result<(), String> {
        let twin = || Twin::new(Shard::new(&self.modes), self.area);
        let (mut alone, mut crowded, mut restores) = (twin(), twin(), 0_u32);
        for span in &self.history {
            let checkpoint = &span.checkpoint;
            let data = &*library.data(checkpoint).map_err(|why| why.to_string())?;
            let (mut state, mut restored_tick) = (checkpoint.state.clone(), checkpoint.tick);
            alone.restore(&state, data, false);
            for (tick, items) in span.ticks() {
                let is_restored = tick == restored_tick + 1;
                if is_restored {
                    restores += 1;
                    // Only a new shard forgets what systems and resources hold, but one takes long to build.
                    if restores.is_power_of_two() {
                        crowded = twin();
                        crowded.crowd(checkpoint, data);
                    }
                    crowded.restore(&state, data, true);
                    if restored_tick > checkpoint.tick {
                        alone.compare_saved(&mut crowded).map_err(|how| changed_by_loading(restored_tick, &how))?;
                    }
                }
                let is_due = tick.is_multiple_of(ticks_between_restores) || tick == span.last_tick();
                let stepped = alone.step(items).and_then(|()| crowded.step(items));
                if let Err(difference) =
                    stepped.and_then(|()| if is_due || is_restored { alone.compare(&mut crowded) } else { Ok(()) })
                {
                    let case = Case { modes: &self.modes, span, data, ticks: restored_tick + 1..=tick };
                    return Err(case.explain().unwrap_or_else(|| {
                        format!("restored beside another room, the game takes another course.\nBy tick {tick}, {difference}.")
                    }));
                }
                if is_due {
                    (state, restored_tick) = (alone.state(), tick);
                }
            }
        }
        Ok(())
    }
}

fn changed_by_loading(tick: u32, difference: &str) -> String {
    let remedy = if difference == UNORDERED { "Use a `BTreeMap` or a `BTreeSet`." } else { RELOADED };
    format!("loading a checkpoint changes the room.\nAfter tick {tick}, {difference}.\n{remedy}")
}
