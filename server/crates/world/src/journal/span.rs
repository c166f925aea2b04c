//! A checkpoint and the ticks that followed it: the unit of recovery, replays and seeking.

use pulsegate_wire::bytes::{Reader, put_block};
use pulsegate_wire::protocol::AreaId;
use serde::{Deserialize, Serialize};

use crate::world::{GameData, Lifetime, ModeEntry, Seed, Spec, State};

/// This build's name and version, as checkpoints record it.
pub const BUILD: &str = concat!("pulsegate ", env!("CARGO_PKG_VERSION"));
/// How often a room is checkpointed, which bounds what recovery and seeking must run again.
pub const CHECKPOINT_SECONDS: u32 = 10;

/// A room's whole saved state at one tick, with all that is needed to load it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The room's id.
    pub area: AreaId,
    /// Its mode, map and lineup.
    pub spec: Spec,
    /// Its mode's lifetime, which says what becomes of a room that cannot be loaded.
    pub lifetime: Lifetime,
    /// The rules version that ran the ticks after this checkpoint, and the build that it came in.
    pub rules: String,
    /// The [`BUILD`] that wrote it. It tells people which version to run it with.
    pub build: String,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The version of the game data.
    pub data: u64,
    /// The last tick that the state includes. 0 for a room that has not run yet.
    pub tick: u32,
    /// Whether the ticks before lead exactly to this state. They need not when other rules saved it.
    pub continues: bool,
    /// Every saved component of the room, encoded.
    pub state: State,
}

impl Checkpoint {
    /// A room before its first tick.
    pub fn opening(
        area: AreaId,
        mut spec: Spec,
        mode: &ModeEntry,
        data: &GameData,
        tick_rate: u32,
        seed: Seed,
    ) -> Self {
        spec.draw_heroes(&data.offer.heroes, seed);
        spec.options = pulsegate_wire::protocol::options::with_defaults(&data.offer.mode.options, &spec.options);
        Self {
            area,
            state: State::opening(area, spec.clone(), tick_rate, seed),
            spec,
            lifetime: mode.lifetime,
            rules: mode.rules.clone(),
            build: BUILD.into(),
            tick_rate,
            data: data.version,
            tick: 0,
            continues: false,
        }
    }

    /// A later checkpoint of the same room, to which this build's ticks have led.
    pub fn next(&self, tick: u32, state: State) -> Self {
        let Self { area, lifetime, tick_rate, data, .. } = *self;
        let (spec, rules) = (self.spec.clone(), self.rules.clone());
        Self { area, spec, lifetime, rules, build: BUILD.into(), tick_rate, data, tick, continues: true, state }
    }
}

/// A checkpoint and the items of each tick after it, from which those ticks can be run again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LogSpan {
    /// The state from which its ticks start.
    pub checkpoint: Checkpoint,
    ticks: u32,
    /// A block of items for each tick.
    #[serde(with = "serde_bytes")]
    items: Vec<u8>,
    /// The room's hash after some of the ticks, in order.
    pub hashes: Vec<(u32, u64)>,
}

/// The end of a span, for whoever has the rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ticks {
    after: u32,
    count: u32,
    #[serde(with = "serde_bytes")]
    items: Vec<u8>,
    hashes: Vec<(u32, u64)>,
}

impl Ticks {
    /// The last of them, if they are the ones after `tick`.
    pub fn follow(&self, tick: u32) -> Option<u32> {
        (self.after == tick).then_some(tick.saturating_add(self.count))
    }

    /// The size of the encoded items, without the hashes.
    pub fn size_bytes(&self) -> usize {
        self.items.len()
    }
}

impl LogSpan {
    /// A span with no ticks yet.
    pub fn new(checkpoint: Checkpoint) -> Self {
        Self { checkpoint, ticks: 0, items: Vec::new(), hashes: Vec::new() }
    }

    /// The room that it records.
    pub fn area(&self) -> AreaId {
        self.checkpoint.area
    }

    /// The checkpoint's tick. The first recorded items are those of the tick after.
    pub fn first_tick(&self) -> u32 {
        self.checkpoint.tick
    }

    /// The newest tick recorded, or the checkpoint's if there is none.
    pub fn last_tick(&self) -> u32 {
        self.checkpoint.tick.saturating_add(self.ticks)
    }

    /// Records one more tick, with its encoded items, which may be empty.
    #[inline]
    pub fn push(&mut self, items: &[u8]) {
        self.ticks = self.ticks.saturating_add(1);
        put_block(&mut self.items, items);
    }

    /// Each tick's number and items.
    pub fn ticks(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let mut reader = Reader(&self.items);
        (self.first_tick()..self.last_tick()).map_while(move |before| Some((before + 1, reader.block().ok()?)))
    }

    /// A copy of the items and hashes of the ticks after `tick`, which is clamped to the span.
    pub fn since(&self, tick: u32) -> Ticks {
        let mut reader = Reader(&self.items);
        let skipped = (self.first_tick()..tick).map_while(|_| reader.block().ok()).count() as u32;
        let after = self.first_tick() + skipped;
        let hashes = self.hashes.iter().copied().filter(|(hashed, _)| *hashed > after).collect();
        Ticks { after, count: self.ticks - skipped, items: reader.0.to_vec(), hashes }
    }

    /// Does nothing unless they follow its last tick.
    pub fn extend(&mut self, ticks: &Ticks) {
        if ticks.after == self.last_tick() {
            self.ticks += ticks.count;
            self.items.extend(&ticks.items);
            self.hashes.extend(&ticks.hashes);
        }
    }

    /// Forgets the ticks after `tick`.
    pub fn truncate(&mut self, tick: u32) {
        if tick < self.last_tick() {
            let mut reader = Reader(&self.items);
            self.ticks = (self.first_tick()..tick).map_while(|_| reader.block().ok()).count() as u32;
            self.items.truncate(self.items.len() - reader.0.len());
            self.hashes.retain(|(hashed, _)| *hashed <= tick);
        }
    }

    /// This span running on through `next`, as if `next` had no checkpoint.
    pub fn joined(&self, next: &Self) -> Option<Self> {
        let follows = next.checkpoint.continues
            && self.last_tick() == next.first_tick()
            && self.checkpoint.rules == next.checkpoint.rules;
        follows.then(|| Self {
            checkpoint: self.checkpoint.clone(),
            ticks: self.ticks.saturating_add(next.ticks),
            items: [&self.items[..], &next.items].concat(),
            hashes: [&self.hashes[..], &next.hashes].concat(),
        })
    }

    /// Adds this to an area's history. A checkpoint overrules whatever the history holds after its tick, which
    /// is how a room is taken back after a bug or an upgrade, and why writing a span twice does no harm.
    pub fn append_to(self, history: &mut Vec<Self>) {
        let mut span = self;
        while let Some(overruled) = history.pop_if(|last| last.first_tick() >= span.first_tick()) {
            span.checkpoint.continues &= overruled.first_tick() > span.first_tick() || overruled.checkpoint.continues;
        }
        if let Some(last) = history.last_mut() {
            last.truncate(span.first_tick());
        }
        history.push(span);
    }

    /// The size of the checkpoint's state and the encoded items: roughly its memory.
    pub fn size_bytes(&self) -> usize {
        self.checkpoint.state.0.len() + self.items.len()
    }
}
