//! Whole matches between bots.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Game, Scenario, catching};
use crate::world::{GameData, Lifetime, Modes, Slot};

/// A match that lasts longer is taken to have no end. A persistent room may well, and is just stopped.
const MATCH_HOURS_MAX: u32 = 6;

/// The kinds of match to play, which take turns.
pub struct Exhibition {
    scenarios: Vec<Scenario>,
    tick_rate: u32,
    lasts: bool,
}

impl Exhibition {
    /// Each of the mode's queues, or else each map of its rotation; with `wanted`, only those of that name.
    /// A persistent mode's rotation lasts for months, so its other maps are played if it has any.
    pub fn new(
        modes: &Modes,
        data: &[Arc<GameData>],
        tick_rate: u32,
        mode: &str,
        wanted: Option<&str>,
    ) -> Result<Self, String> {
        let playable = || modes.iter().zip(data).filter(|(entry, _)| !entry.brains.is_empty());
        let (_, data) = playable().find(|(entry, _)| entry.name == mode).ok_or_else(|| {
            format!(
                "there is no mode `{mode}`; there are: {}",
                playable().map(|(entry, _)| entry.name).collect::<Vec<_>>().join(", ")
            )
        })?;
        let on = |map: &str| Scenario::new(modes, mode).data(data.clone()).tick_rate(tick_rate).map(map).bots_play();
        let offer = &data.offer.mode;
        let lasts = data.offer.lifetime == Lifetime::Persistent;
        let scenarios: Vec<Scenario> = if offer.queues.is_empty() {
            let rotation = !lasts || offer.maps.iter().all(|map| map.in_rotation);
            let maps = data.offer.all_maps();
            let maps = maps.filter(|map| wanted.map_or(map.in_rotation == rotation, |wanted| map.name == wanted));
            maps.map(|map| on(&map.name)).collect()
        } else {
            let queues = offer
                .queues
                .iter()
                .filter(|queue| wanted.is_none_or(|wanted| queue.name == wanted || queue.map == wanted));
            queues.map(|queue| on(&queue.map).fill(queue.teams, queue.team_seats)).collect()
        };
        if scenarios.is_empty() {
            let names: Vec<_> = offer
                .queues
                .iter()
                .map(|queue| &*queue.name)
                .chain(data.offer.all_maps().map(|map| &*map.name))
                .collect();
            return Err(format!("{mode} has no such map or queue; it has: {}", names.join(", ")));
        }
        Ok(Self { scenarios, tick_rate, lasts })
    }

    /// The kinds of match that it plays: one for each chosen queue, or else each map.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
    }

    /// Plays match `number` of the series that `seed` names, up to its result, which only a persistent room may lack.
    /// Fails if a rule panics.
    pub fn play(&self, seed: u64, number: u32) -> Result<Game, String> {
        self.play_with(seed, number, |_| {})
    }

    /// Like [`Exhibition::play`], after `choose` has given the seats their heroes.
    pub fn play_with(&self, seed: u64, number: u32, choose: impl FnOnce(&mut [Slot])) -> Result<Game, String> {
        let mut seeds = ChaCha8Rng::seed_from_u64(seed);
        seeds.set_stream(number.into());
        let scenario = self.scenarios[number.saturating_sub(1) as usize % self.scenarios.len()].clone();
        let ticks_max = MATCH_HOURS_MAX * 3600 * self.tick_rate;
        let game = catching(|| {
            let mut game = scenario.edit_lineup(choose).area(number).seed(seeds.random()).start();
            game.run_until(ticks_max, |game| game.result().is_some() || game.tick() >= ticks_max);
            game
        })?;
        match game.result().is_some() || self.lasts {
            true => Ok(game),
            false => Err(format!("it has not ended within {MATCH_HOURS_MAX} hours")),
        }
    }
}
