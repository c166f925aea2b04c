//! The same room twice, once disturbed in a way that must not matter, and how the two differ.

use std::collections::BTreeMap;

use pulsegate_wire::protocol::{AreaId, UnitId};
use pulsegate_wire::snapshot::{Frame, Kind};
use serde_json::Value;

use crate::journal::Checkpoint;
use crate::offline::catching;
use crate::world::{GameData, Picture, RoomPulses, Shard, State};

/// How much of a value a message quotes.
const QUOTE_CHARS_MAX: usize = 200;
pub(super) const UNORDERED: &str = "a saved component is written in no fixed order, as a `HashMap` is";

/// One copy of the room, on a shard of its own.
pub(super) struct Twin {
    pub shard: Shard,
    pub area: AreaId,
    crowded: bool,
}

impl Twin {
    pub fn new(shard: Shard, area: AreaId) -> Self {
        Self { shard, area, crowded: false }
    }

    /// Opens another room of the same kind beside it, which is given the same items.
    pub fn crowd(&mut self, like: &Checkpoint, data: &GameData) {
        self.crowded = true;
        self.restore(&State::opening(self.area ^ 1, like.spec.clone(), like.tick_rate, [7; 32]), data, false);
    }

    pub fn restore(&mut self, state: &State, data: &GameData, reversed: bool) {
        let reorder = if reversed { <[UnitId]>::reverse } else { |_: &mut [UnitId]| {} };
        self.shard
            .load_in_order(state, data, reorder)
            .unwrap_or_else(|why| panic!("a checkpoint does not load: {why}"));
    }

    pub fn state(&mut self) -> State {
        self.shard.settle();
        self.shard.state(self.area).expect("the room")
    }

    pub fn pulses(&self, items: &[u8]) -> RoomPulses {
        let mut pulses = RoomPulses::default();
        if self.crowded {
            pulses.push(self.area ^ 1, items);
        }
        pulses.push(self.area, items);
        pulses
    }

    /// Fails if a rule panics, after which the shard is of no use.
    pub fn step(&mut self, items: &[u8]) -> Result<(), String> {
        let pulses = self.pulses(items);
        catching(|| drop(self.shard.step(&pulses))).map_err(|message| format!("a rule panics: {message}"))
    }

    /// Fails with the first saved component in which `other` differs.
    pub fn compare_saved(&mut self, other: &mut Self) -> Result<(), String> {
        let (area, one, other) = (self.area, &mut self.shard, &mut other.shard);
        one.settle();
        other.settle();
        if one.hash(area) != other.hash(area) {
            let [one, other] = [one, other].map(|shard| shard.show(area).expect("the room"));
            return Err(difference(&one, &other).unwrap_or_else(|| UNORDERED.into()));
        }
        Ok(())
    }

    /// Fails with the first thing in which `other` differs, saved or shown.
    pub fn compare(&mut self, other: &mut Self) -> Result<(), String> {
        self.compare_saved(other)?;
        let (area, one, other) = (self.area, &self.shard, &other.shard);
        for seat in one.seats(area).map(|(seat, _)| Some(seat)).chain([None]) {
            let [one, other] = [&one, &other].map(|shard| shard.frame(area, seat).expect("the same seats"));
            if one != other {
                let viewer = seat.map_or("a spectator".into(), |seat| format!("seat {seat}"));
                return Err(format!("{viewer} is shown {}", shown_difference(&one, &other)));
            }
        }
        Ok(())
    }
}

/// Names the unit, the component and, where it has them, the field or element.
pub(super) fn difference(one: &Picture, other: &Picture) -> Option<String> {
    let keys = [one, other].into_iter().flatten().flat_map(|(unit, parts)| parts.keys().map(|name| (*unit, *name)));
    let values = |(unit, name): (UnitId, &str)| [one, other].map(|picture| picture.get(&unit)?.get(name));
    // The room's own counters follow from any other difference, so they come last.
    let differing = keys.filter(|key| values(*key)[0] != values(*key)[1]);
    let (unit, name) = differing.min_by_key(|(unit, name)| (*name == "room", *unit))?;
    let ([mut was, mut is], mut path) = (values((unit, name)), String::new());
    while let Some((step, inner)) = was.zip(is).and_then(|(was, is)| first_differing_part(was, is)) {
        path += &step;
        [was, is] = inner;
    }
    let verb = if path.is_empty() { "is".into() } else { format!("has `{}`", path.trim_start_matches('.')) };
    let [was, is] = [was, is].map(|value| value.map_or("missing".into(), Value::to_string));
    Some(format!("unit {unit}'s `{name}` {verb} {is:.QUOTE_CHARS_MAX$} instead of {was:.QUOTE_CHARS_MAX$}"))
}

/// With its name or index, as a step of a path.
fn first_differing_part<'a>(was: &'a Value, is: &'a Value) -> Option<(String, [Option<&'a Value>; 2])> {
    match (was, is) {
        (Value::Object(was), Value::Object(is)) => {
            let field = was.keys().chain(is.keys()).find(|field| was.get(*field) != is.get(*field))?;
            Some((format!(".{field}"), [was.get(field), is.get(field)]))
        }
        (Value::Array(was), Value::Array(is)) => {
            let index = (0..was.len().max(is.len())).find(|index| was.get(*index) != is.get(*index))?;
            Some((format!("[{index}]"), [was.get(index), is.get(index)]))
        }
        _ => None,
    }
}

fn shown_difference(one: &Frame, other: &Frame) -> String {
    let rows = |frame: &Frame| -> BTreeMap<(UnitId, String), Vec<i32>> {
        let tables = frame.views.iter().flat_map(|(_, view)| frame.layout.0.iter().zip(&view.0));
        let rows = tables.flat_map(|(Kind { name, .. }, table)| table.rows().map(move |row| (name, row)));
        rows.map(|(name, (unit, words))| ((unit, name.to_string()), words.to_vec())).collect()
    };
    let (one, other) = (rows(one), rows(other));
    match one.keys().chain(other.keys()).find(|key| one.get(key) != other.get(key)) {
        Some(key @ (unit, name)) if !other.contains_key(key) => format!("no row `{name}` for unit {unit}"),
        Some((unit, name)) => format!("another row `{name}` for unit {unit}"),
        None => "the same rows through other audiences".into(),
    }
}
