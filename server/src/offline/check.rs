//! What every mode must hold to, checked on any game that a test has played.

use pulsegate_shared::protocol::{AreaId, UnitId};

use super::{Game, Library, Rerun, verify};
use crate::journal::Stretch;
use crate::world::{GameData, RoomPulses, Shard, State};

/// A longer game is restored at this many ticks, evenly spread.
const RESTORES_MAX: u32 = 200;

impl Game {
    /// Panics, naming the unit and the component, unless the game so far replays alone to the same hashes, and
    /// takes the same course beside another room when it is restored again and again in another entity order.
    pub fn check(&mut self) {
        self.record_hash();
        let (mut library, mut alone) = (Library::new(&self.modes, self.versions.clone()), Rerun::new(&self.modes));
        if let Err(why) = verify(&mut alone, &mut library, &self.history, u32::MAX) {
            panic!("the game does not replay, so a rule reads something besides its room and its items: {why}");
        }
        let mut pair = Pair { alone, crowded: Shard::new(&self.modes), area: self.history[0].area() };
        let opening = &self.history[0].checkpoint;
        let neighbour = State::opening(pair.area + 1, opening.spec.clone(), opening.tick_rate, [7; 32]);
        pair.crowded.load(&neighbour, &library.data(opening).expect("verified")).expect("verified");
        for stretch in &self.history {
            pair.run(
                stretch,
                &library.data(&stretch.checkpoint).expect("verified"),
                self.tick().div_ceil(RESTORES_MAX),
            );
        }
    }
}

/// The same room twice: left alone, and disturbed in every way that must not matter.
struct Pair {
    alone: Rerun,
    crowded: Shard,
    area: AreaId,
}

impl Pair {
    fn run(&mut self, stretch: &Stretch, data: &GameData, ticks_between_restores: u32) {
        self.alone.load(&stretch.checkpoint, data).expect("verified");
        self.restore(&stretch.checkpoint.state, data);
        for (tick, items) in stretch.ticks() {
            self.alone.step(items).expect("verified");
            let mut pulses = RoomPulses::default();
            pulses.push(self.area + 1, items);
            pulses.push(self.area, items);
            self.crowded.step(&pulses);
            if tick.is_multiple_of(ticks_between_restores) || tick == stretch.last_tick() {
                let state = self.alone.state().expect("verified");
                self.compare(tick);
                self.restore(&state, data);
            }
        }
    }

    fn restore(&mut self, state: &State, data: &GameData) {
        self.crowded.load_in_order(state, data, <[UnitId]>::reverse).expect("a saved state loads");
    }

    fn compare(&mut self, tick: u32) {
        self.crowded.settle();
        let (area, alone, crowded) = (self.area, &self.alone.shard, &self.crowded);
        let difference = if alone.hash(area) != crowded.hash(area) {
            first_difference(alone, crowded, area)
        } else {
            let mut seats = alone.seats(area).map(|(seat, _)| Some(seat)).chain([None]);
            let Some(seat) = seats.find(|seat| alone.frame(area, *seat) != crowded.frame(area, *seat)) else { return };
            format!("the state is the same, but seat {seat:?} is shown something else")
        };
        panic!(
            "at tick {tick} a restored copy of the room has taken another course: {difference}.\nEither a rule depends on \
             query order or on a neighbouring room, or it needs one of these components, which are not saved: {:?}",
            alone.unsaved(area)
        );
    }
}

fn first_difference(one: &Shard, other: &Shard, area: AreaId) -> String {
    let parts = |shard: &Shard| -> std::collections::BTreeMap<_, _> {
        let units = shard.show(area).expect("the room").into_iter();
        units.flat_map(|(unit, parts)| parts.into_iter().map(move |(name, value)| ((unit, name), value))).collect()
    };
    let (one, other) = (parts(one), parts(other));
    let shown = |value: Option<&serde_json::Value>| {
        value.map_or("nothing".into(), |value| format!("{:.400}", value.to_string()))
    };
    // The room's own counters follow from any other difference, so they come last.
    let differing = one.keys().chain(other.keys()).filter(|key| one.get(key) != other.get(key));
    differing.min_by_key(|(unit, name)| (*name == "room", *unit)).map_or_else(
        || "a saved component is written in no fixed order".into(),
        |key @ (unit, name)| {
            format!("unit {unit}'s `{name}` is {} instead of {}", shown(other.get(key)), shown(one.get(key)))
        },
    )
}
