//! Plays the matches. Each depends on the seed and its number alone, so any number of threads gives the same report.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use pulsegate_wire::protocol::login::HeroOffer;
use pulsegate_world::offline::Exhibition;
use pulsegate_world::world::{GameData, Modes, Offer, Slot};
use thread_priority::{ThreadPriority, set_current_thread_priority};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Report;

/// For each version.
pub const MATCHES_MAX: u32 = 1_000_000;

/// What a balance run is to play.
pub struct Plan {
    /// The name of a mode that has bots, heroes and a queue.
    pub mode: String,
    /// By default the mode's first.
    pub queue: Option<String>,
    /// For each version, from 1 to [`MATCHES_MAX`].
    pub matches: u32,
    /// Every match follows from this and its own number.
    pub seed: u64,
    /// Ticks in a second of game time. The matches do not wait for a clock.
    pub tick_rate: u32,
}

/// One version of the game data to play with.
pub struct Version {
    /// What the report calls it.
    pub label: String,
    /// From [`Modes::load`].
    pub data: Vec<Arc<GameData>>,
}

/// A plan that has been checked against its game data, and is ready to play.
pub struct Series {
    pub(super) plan: Plan,
    pub(super) queue_title: String,
    /// The version under test, then the one that it is compared with.
    pub(super) entrants: Vec<Entrant>,
}

pub(super) struct Entrant {
    pub label: String,
    pub heroes: Vec<HeroOffer>,
    exhibition: Exhibition,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Match {
    /// Heroes' codes.
    pub teams: Vec<Vec<u32>>,
    /// By team. In co-op the game's own comes after the players'.
    pub places: Vec<u8>,
    pub seconds: u32,
    pub timed_out: bool,
}

/// Shared with whoever waits for a series.
#[derive(Default)]
pub struct Progress {
    played: AtomicU32,
    stopped: AtomicBool,
}

impl Progress {
    /// The matches that have been played so far. Any thread may ask.
    pub fn played(&self) -> u32 {
        self.played.load(Relaxed)
    }

    /// No further match begins.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }
}

/// How many threads this process can run at once, or 1 if the system does not say.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The modes that have bots, heroes and a queue.
pub fn playable<'a>(modes: &'a Modes, data: &'a [Arc<GameData>]) -> impl Iterator<Item = &'a Offer> {
    let with_bots = modes.iter().zip(data).filter(|(mode, _)| !mode.brains.is_empty());
    with_bots.map(|(_, data)| &data.offer).filter(|offer| !offer.heroes.is_empty() && !offer.mode.queues.is_empty())
}

impl Series {
    /// Checks the plan against `now`, and against the version to compare with, if any. The error is for people.
    pub fn new(modes: &Modes, mut plan: Plan, now: Version, against: Option<Version>) -> Result<Self, String> {
        if !(1..=MATCHES_MAX).contains(&plan.matches) {
            return Err(format!("the number of matches must be from 1 to {MATCHES_MAX}"));
        }
        let (mut entrants, mut queues) = (Vec::new(), Vec::new());
        for Version { label, data } in [now].into_iter().chain(against) {
            let offer = playable(modes, &data).find(|offer| offer.mode.name == plan.mode).ok_or_else(|| {
                let names: Vec<_> = playable(modes, &data).map(|offer| &*offer.mode.name).collect();
                format!("`{:.60}` is not a mode with heroes; those are: {}", plan.mode, names.join(", "))
            })?;
            let wanted = plan.queue.get_or_insert_with(|| offer.mode.queues[0].name.clone());
            let queue = offer.mode.queues.iter().find(|queue| queue.name == *wanted).ok_or_else(|| {
                let names: Vec<_> = offer.mode.queues.iter().map(|queue| &*queue.name).collect();
                format!("in {label}, {} has no queue `{wanted:.60}`; it has: {}", plan.mode, names.join(", "))
            })?;
            let exhibition = Exhibition::new(modes, &data, plan.tick_rate, &plan.mode, Some(wanted))?;
            queues.push(queue.title.clone());
            entrants.push(Entrant { label, heroes: offer.heroes.to_vec(), exhibition });
        }
        Ok(Self { plan, queue_title: queues.swap_remove(0), entrants })
    }

    /// Of all versions together.
    pub fn matches(&self) -> u32 {
        self.plan.matches * self.entrants.len() as u32
    }

    /// Fails if a rule panics, or if it is stopped. With `gives_way`, the threads have the lowest priority.
    pub fn play(&self, threads: usize, gives_way: bool, progress: &Progress) -> Result<Report, String> {
        let next = AtomicU32::new(0);
        let work = || {
            if gives_way && let Err(error) = set_current_thread_priority(ThreadPriority::Min) {
                tracing::warn!("bot matches run at the same priority as the ticks: {error}");
            }
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let turns = turns.take_while(|turn| *turn < self.matches() && !progress.stopped.load(Relaxed));
            let play = |turn| {
                let played = self.play_turn(turn).inspect_err(|_| progress.stop())?;
                progress.played.fetch_add(1, Relaxed);
                Ok((turn, played))
            };
            turns.map(play).collect::<Result<Vec<_>, String>>()
        };
        let shares = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
            workers.into_iter().map(|worker| worker.join().expect("a match's panic is caught")).collect::<Vec<_>>()
        });
        let mut played: Vec<_> = shares.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        if played.len() < self.matches() as usize {
            return Err("the matches were stopped".into());
        }
        played.sort_by_key(|(turn, _)| *turn);
        let mut now: Vec<Match> = played.into_iter().map(|(_, played)| played).collect();
        let before = now.split_off(self.plan.matches as usize);
        Ok(Report::new(self, &now, &before))
    }

    fn play_turn(&self, turn: u32) -> Result<Match, String> {
        let Plan { matches, seed, .. } = self.plan;
        let (entrant, number) = (&self.entrants[(turn / matches) as usize], turn % matches + 1);
        let mut teams = Vec::new();
        let game = entrant.exhibition.play_with(seed, number, |lineup| {
            draw_heroes(lineup, &entrant.heroes, seed, number);
            let by_team = lineup.chunk_by(|one, other| one.team == other.team);
            teams = by_team.map(|team| team.iter().filter_map(|slot| slot.hero).collect()).collect();
        });
        let game = game.map_err(|why| format!("match {number} with {} has failed: {why}", entrant.label))?;
        let result = game.result().ok_or_else(|| format!("match {number} with {} has no end", entrant.label))?;
        let places = (0..result.teams().max(2)).map(|team| result.place(team)).collect();
        Ok(Match { teams, places, seconds: result.seconds, timed_out: result.timed_out })
    }
}

/// Each seat takes the least used hero whose code hashes lowest for that seat. So a hero that only one of two
/// versions has changes few line-ups but those that it is in.
pub(super) fn draw_heroes(lineup: &mut [Slot], heroes: &[HeroOffer], seed: u64, number: u32) {
    for seat in 0..lineup.len() {
        let (taken, team) = (&lineup[..seat], lineup[seat].team);
        let rank = |code: &u32| {
            let uses = || taken.iter().filter(|slot| slot.hero == Some(*code));
            let lot = [number, seat as u32, *code].map(u32::to_le_bytes);
            (
                uses().filter(|slot| slot.team == team).count(),
                uses().count(),
                xxh3_64_with_seed(lot.as_flattened(), seed),
            )
        };
        lineup[seat].hero = heroes.iter().map(|hero| hero.code).min_by_key(rank);
    }
}
