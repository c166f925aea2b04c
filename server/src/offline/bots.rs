//! The bots that hold a shard's empty seats. They see what a client sees, and what they do is journaled as items.

use std::collections::BTreeMap;

use pulsegate_client::brain::{Brain, ORDERS_PER_THOUGHT_MAX, Start, THOUGHTS_PER_SECOND_MAX};
use pulsegate_shared::protocol::{AreaId, UnitId};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::catching;
use crate::world::{Item, SeatChange, Shard};

pub struct Bots {
    seed: u64,
    by_area: BTreeMap<AreaId, BTreeMap<UnitId, Bot>>,
}

struct Bot {
    brain: Box<dyn Brain>,
    controls: u32,
}

impl Bots {
    pub fn new(seed: u64) -> Self {
        Self { seed, by_area: BTreeMap::new() }
    }

    /// Gives a brain to each seat that has been taken without a person, and ends it with that seat.
    pub fn follow(&mut self, shard: &Shard, changes: &[SeatChange]) {
        for &SeatChange { area, seat, taken, .. } in changes.iter().filter(|change| change.person.is_none()) {
            let bots = self.by_area.entry(area).or_default();
            bots.remove(&seat);
            let kind = shard.mode(area).and_then(|mode| mode.brains.first()).filter(|_| taken);
            if let Some((kind, briefing)) = kind.zip(shard.briefing(area)) {
                let seed = xxh3_64_with_seed(&(u64::from(area) << 32 | u64::from(seat)).to_le_bytes(), self.seed);
                let brain = (kind.make)(Start { seat, briefing, seed }).expect("a mode's brain reads its briefing");
                bots.insert(seat, Bot { brain, controls: 0 });
            }
            if bots.is_empty() {
                self.by_area.remove(&area);
            }
        }
    }

    pub fn forget(&mut self, area: AreaId) {
        self.by_area.remove(&area);
    }

    pub fn count(&self) -> usize {
        self.by_area.values().map(BTreeMap::len).sum()
    }

    /// Appends the items of a room's bots for its next tick. A brain that panics leaves its seat idle.
    pub fn play(&mut self, shard: &Shard, area: AreaId, items: &mut Vec<u8>) {
        let Some(bots) = self.by_area.get_mut(&area) else { return };
        let Some((room, mode)) = shard.room(area).filter(|room| !room.is_closed()).zip(shard.mode(area)) else {
            return;
        };
        let ticks_per_thought = room.tick_rate().div_ceil(THOUGHTS_PER_SECOND_MAX);
        bots.retain(|&seat, bot| {
            // A room's bots think at the same tick, so that neither team reacts sooner. Rooms take turns.
            if room.tick().wrapping_add(area).is_multiple_of(ticks_per_thought) {
                let Some(frame) = shard.frame(area, Some(seat)) else { return false };
                let Ok((controls, orders)) = catching(|| (bot.brain.think(&frame), bot.brain.orders())) else {
                    return false;
                };
                bot.controls = controls;
                for order in orders.iter().take(ORDERS_PER_THOUGHT_MAX) {
                    Item::Request { seat, envelope: &order.envelope(area, 0) }.encode(items);
                }
            }
            if mode.steady || bot.controls != 0 {
                Item::Input { seat, skipped: 0, controls: bot.controls, lag: 0 }.encode(items);
            }
            true
        });
    }
}
