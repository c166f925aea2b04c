//! Finds out why a disturbed copy of a room has taken another course, by trying one disturbance at a time.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use pulsegate_wire::protocol::UnitId;

use super::twins::{Twin, difference};
use crate::journal::LogSpan;
use crate::offline::catching;
use crate::world::unsupported::KEEP_ON_THE_ROOM;
use crate::world::{GameData, Modes, Shard};

/// Each is tried against a copy that was only restored. They come in the order in which they exclude each other.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Outside,
    QueryOrder,
    Neighbour,
    Unsaved,
}

pub(super) struct Case<'a> {
    pub modes: &'a Modes,
    pub span: &'a LogSpan,
    pub data: &'a GameData,
    /// The copies were the same before these ticks, and not after.
    pub ticks: RangeInclusive<u32>,
}

impl Case<'_> {
    /// None if no disturbance does it alone.
    pub fn explain(&self) -> Option<String> {
        [Cause::Outside, Cause::QueryOrder, Cause::Neighbour, Cause::Unsaved].into_iter().find_map(|cause| {
            let (tick, difference) = self.run(&mut self.twins(cause), *self.ticks.end()).err()?;
            let (what, remedy) = self.describe(cause);
            let found = self.blame(cause, tick).unwrap_or(difference);
            Some(format!("{what}.\nAt tick {tick}, {found}.\n{remedy}"))
        })
    }

    /// Both as they are before the first of the ticks. The second is the disturbed one.
    fn twins(&self, cause: Cause) -> [Twin; 2] {
        let checkpoint = &self.span.checkpoint;
        let [mut live, mut restored, mut other] =
            [(); 3].map(|()| Twin::new(Shard::probed(self.modes), checkpoint.area));
        live.restore(&checkpoint.state, self.data, false);
        for (_, items) in self.span.ticks().take_while(|(tick, _)| tick < self.ticks.start()) {
            live.step(items).expect("these ticks have run before");
        }
        let state = live.state();
        restored.restore(&state, self.data, false);
        match cause {
            Cause::Unsaved => return [live, restored],
            Cause::Neighbour => other.crowd(checkpoint, self.data),
            Cause::Outside | Cause::QueryOrder => {}
        }
        other.restore(&state, self.data, cause == Cause::QueryOrder);
        [restored, other]
    }

    /// Fails with the first tick after which they differ, and how.
    fn run(&self, [one, other]: &mut [Twin; 2], last_tick: u32) -> Result<(), (u32, String)> {
        for (tick, items) in self.span.ticks().filter(|(tick, _)| (*self.ticks.start()..=last_tick).contains(tick)) {
            match (one.step(items), other.step(items)) {
                (Ok(()), Ok(())) => one.compare(other).map_err(|difference| (tick, difference))?,
                // That both panic says nothing of the disturbance.
                (Err(_), Err(_)) => break,
                (Err(panic), _) | (_, Err(panic)) => return Err((tick, panic)),
            }
        }
        Ok(())
    }

    /// The first difference within a tick, and the systems that made it.
    fn blame(&self, cause: Cause, tick: u32) -> Option<String> {
        let mut twins = self.twins(cause);
        self.run(&mut twins, tick - 1).ok()?;
        let (_, items) = self.span.ticks().find(|(other, _)| *other == tick)?;
        let [one, other] = twins.map(|mut twin| {
            let pulses = twin.pulses(items);
            catching(|| twin.shard.step_slowly(twin.area, &pulses)).ok()
        });
        one?.iter().zip(other?).find_map(|(one, other)| {
            let difference = difference(&one.picture, &other.picture)?;
            Some(match one.after.join("` or `").as_str() {
                "" => format!("after the handlers of requests and notices, {difference}"),
                systems => format!("after the system `{systems}`, {difference}"),
            })
        })
    }

    fn describe(&self, cause: Cause) -> (String, &'static str) {
        if let Some(resources) = self.changed_resources(cause) {
            return (format!("a rule keeps state in a resource: `{resources}`"), KEEP_ON_THE_ROOM);
        }
        match cause {
            Cause::Outside => (
                "a rule reads something outside the world".into(),
                "Look for a clock, a static, a `HashMap` or a random number that is not from `Room::rng`.",
            ),
            Cause::QueryOrder => (
                "a rule depends on query order".into(),
                "Use a `RoomQuery`, which goes in order of id. Never compare an `Entity`, and save a `UnitRef` instead.",
            ),
            Cause::Neighbour => (
                "a rule depends on another room".into(),
                "A `Query`, `Single`, run condition, `Local` or message serves every room of the mode. Use a `RoomQuery`.",
            ),
            Cause::Unsaved => self.describe_unsaved(),
        }
    }

    fn changed_resources(&self, cause: Cause) -> Option<String> {
        let mut twins = matches!(cause, Cause::Neighbour | Cause::Unsaved).then(|| self.twins(Cause::Unsaved))?;
        _ = self.run(&mut twins, *self.ticks.end());
        Some(twins[0].shard.changed_resources(twins[0].area).join("`, `")).filter(|names| !names.is_empty())
    }

    fn describe_unsaved(&self) -> (String, &'static str) {
        let [live, restored] = self.twins(Cause::Unsaved).map(|twin| twin.shard.unsaved(twin.area));
        let listed = |is_suspect: &dyn Fn(&(String, UnitId)) -> bool| {
            let by_name: BTreeMap<_, _> = live.keys().rev().filter(|key| is_suspect(key)).cloned().collect();
            let names: Vec<_> = by_name.iter().map(|(name, unit)| format!("`{name}` on unit {unit}")).collect();
            Some(names.join(", ")).filter(|names| !names.is_empty())
        };
        match listed(&|key| !restored.contains_key(key)).or_else(|| listed(&|key| live[key])) {
            Some(names) if names.contains("::ObservedBy`") => (
                format!("a restored room loses an entity's own observer: {names}"),
                "Add the observer in the mode's plugin, with `app.add_observer`.",
            ),
            Some(names) => (
                format!("a restored room loses a component that is not saved: {names}"),
                "Register it in the mode's plugin, with `app.save::<T>(\"name\")` or `app.save_relationship`.",
            ),
            None => (
                "a rule needs something that is not saved".into(),
                "Look for a skipped field, a `Local`, `Added`, `Changed` or an entity that is not from `Room::spawn`. \
                Keep it in a saved component.",
            ),
        }
    }
}
