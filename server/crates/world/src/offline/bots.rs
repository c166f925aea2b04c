//! The bots that hold a shard's empty seats. They see what a client sees, and what they do is journaled as items.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use pulsegate_wire::brain::{Brain, ORDERS_PER_THOUGHT_MAX, Start, THOUGHTS_PER_SECOND_MAX};
use pulsegate_wire::inputs::Packed;
use pulsegate_wire::protocol::{AreaId, UnitId};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::catching;
use crate::world::{Item, Room, SeatChange, Shard};

/// The modes whose brains are running at this moment. No journal holds a brain, so only this can tell which one hangs.
#[derive(Clone, Default)]
pub struct BotsAtWork(Arc<Mutex<Vec<&'static str>>>);

impl BotsAtWork {
    /// Their names, at this moment. Any thread may ask.
    pub fn modes(&self) -> Vec<&'static str> {
        self.0.lock().unwrap().clone()
    }

    /// Gives a panic's message.
    fn run<T>(&self, mode: &'static str, work: impl FnOnce() -> T) -> Result<T, String> {
        self.0.lock().unwrap().push(mode);
        let outcome = catching(work);
        let mut modes = self.0.lock().unwrap();
        let index = modes.iter().position(|other| *other == mode).expect("pushed above");
        modes.swap_remove(index);
        outcome
    }
}

/// The brains of one shard's bot seats. They are not saved: only what they do is journaled.
pub struct Bots {
    seed: u64,
    at_work: BotsAtWork,
    /// Why brains have failed, for the owner to take. Their seats are idle.
    pub faults: Vec<(&'static str, String)>,
    by_area: BTreeMap<AreaId, BTreeMap<UnitId, Bot>>,
}

struct Bot {
    brain: Box<dyn Brain>,
    controls: Packed,
}

impl Bots {
    /// No bots yet. Each brain's seed is derived from `seed`, and `at_work` shows which modes are thinking.
    pub fn new(seed: u64, at_work: BotsAtWork) -> Self {
        Self { seed, at_work, faults: Vec::new(), by_area: BTreeMap::new() }
    }

    /// Gives a brain to each seat that has been taken without a person, and ends it with that seat.
    pub fn follow(&mut self, shard: &Shard, changes: &[SeatChange]) {
        for &SeatChange { area, seat, taken, .. } in changes.iter().filter(|change| change.person.is_none()) {
            let bots = self.by_area.entry(area).or_default();
            bots.remove(&seat);
            let mode = shard.mode(area).filter(|mode| taken && !mode.brains.is_empty());
            if let Some((mode, briefing)) = mode.zip(shard.briefing(area)) {
                let seed = xxh3_64_with_seed(&(u64::from(area) << 32 | u64::from(seat)).to_le_bytes(), self.seed);
                let make = || {
                    let brain = (mode.brains[0].make)(Start { seat, briefing, seed }).map_err(|why| why.to_string())?;
                    let fields = shard.room(area).map_or(&[][..], Room::input_fields);
                    brain.check_input(fields).map(|()| brain).map_err(|why| why.to_string())
                };
                match self.at_work.run(mode.name, make).flatten() {
                    Ok(brain) => _ = bots.insert(seat, Bot { brain, controls: 0 }),
                    Err(why) => {
                        self.faults.push((mode.name, format!("its brain cannot be made from the briefing: {why}")))
                    }
                }
            }
            if bots.is_empty() {
                self.by_area.remove(&area);
            }
        }
    }

    /// Drops the brains of one room's bots.
    pub fn forget(&mut self, area: AreaId) {
        self.by_area.remove(&area);
    }

    /// How many bots it holds, over all rooms.
    pub fn count(&self) -> usize {
        self.by_area.values().map(BTreeMap::len).sum()
    }

    /// Appends the items of a room's bots for its next tick.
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
                let (controls, orders) =
                    match self.at_work.run(mode.name, || (bot.brain.think_packed(&frame), bot.brain.orders())) {
                        Ok(thought) => thought,
                        Err(why) => {
                            self.faults.push((mode.name, format!("its brain has panicked: {why}")));
                            return false;
                        }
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
