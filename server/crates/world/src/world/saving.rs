//! Saved components, from which come a room's hash and its checkpoints. Both follow what changed.

use std::collections::BTreeMap;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::{SystemChangeTick, SystemParam};
use bevy_ecs::world::DeferredWorld;
use pulsegate_wire::bytes::{Malformed, Reader, put_block, put_varint};
use pulsegate_wire::protocol::{AreaId, UnitId, encode};
use pulsegate_wire::unpack::{Unreadable, unpack};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Room, Seed, Spec, Unit};

pub(super) const ROOM: &str = "room";

/// A room's saved components: for each, its unit's id, its name and its fields as MessagePack.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct State(#[serde(with = "serde_bytes")] pub Vec<u8>);

impl State {
    /// A room before its first tick.
    pub fn opening(area: AreaId, spec: Spec, tick_rate: u32, seed: Seed) -> Self {
        let mut state = Self::default();
        state.push(0, ROOM, &encode(&Room::new(area, spec, tick_rate, seed)));
        state
    }

    /// Panics if it has not been saved by a shard.
    pub fn at_tick_rate(&self, tick_rate: u32) -> Self {
        let mut state = Self::default();
        for Part { unit, name, fields } in self.parts().expect("a saved state") {
            if (unit, name) == (0, ROOM) {
                let mut room: Room = unpack(fields).expect("a saved room");
                room.tick_rate = tick_rate;
                state.push(unit, name, &encode(&room));
            } else {
                state.push(unit, name, fields);
            }
        }
        state
    }

    /// What the room's hash was when this was saved.
    pub fn hash(&self) -> Result<u64, Malformed> {
        Ok(self.parts()?.iter().fold(0, |sum, part| sum.wrapping_add(hash(part.unit, part.name, part.fields))))
    }

    fn push(&mut self, unit: UnitId, name: &str, fields: &[u8]) {
        put_varint(&mut self.0, unit);
        put_block(&mut self.0, name.as_bytes());
        put_block(&mut self.0, fields);
    }

    pub(super) fn parts(&self) -> Result<Vec<Part<'_>>, Malformed> {
        let (mut reader, mut parts) = (Reader(&self.0), Vec::new());
        while !reader.is_empty() {
            let (unit, name) = (reader.varint()?, str::from_utf8(reader.block()?).map_err(|_| Malformed("name"))?);
            parts.push(Part { unit, name, fields: reader.block()? });
        }
        Ok(parts)
    }
}

pub(super) struct Part<'a> {
    pub unit: UnitId,
    pub name: &'a str,
    pub fields: &'a [u8],
}

fn hash(unit: UnitId, name: &str, fields: &[u8]) -> u64 {
    xxh3_64_with_seed(fields, xxh3_64_with_seed(name.as_bytes(), unit.into()))
}

/// How to restore and show one saved type.
#[derive(Clone, Copy)]
pub(super) struct SavedType {
    pub component: ComponentId,
    pub insert: fn(&mut EntityWorldMut, &[u8]) -> Result<(), Unreadable>,
    pub show: fn(&World, Entity) -> Option<serde_json::Value>,
}

impl SavedType {
    pub fn of<T: Component + Serialize + DeserializeOwned>(component: ComponentId) -> Self {
        Self {
            component,
            insert: |entity, fields| unpack::<T>(fields).map(|component| _ = entity.insert(component)),
            show: |world, entity| serde_json::to_value(world.get::<T>(entity)?).ok(),
        }
    }
}

/// On a room's entity: its saved components as they were when it was last settled.
#[derive(Component)]
pub(super) struct Ledger {
    entries: BTreeMap<(UnitId, ComponentId), Entry>,
    /// The names and fields of components that this build does not know. They stay for as long as their unit.
    unknown: BTreeMap<UnitId, Vec<(String, Vec<u8>)>>,
    sum: u64,
    /// Later changes have not been entered.
    pub settled: Tick,
    /// Whether the [`settle`] systems are running for this room.
    pub is_due: bool,
}

/// On a unit whose ledger carries components that this build does not know.
#[derive(Component)]
#[component(on_remove = drop_unknown)]
pub(super) struct HasUnknown;

fn drop_unknown(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let unit = *world.get::<Unit>(entity).expect("saved components lie on units");
    if let Some(mut ledger) = world.get_mut::<Ledger>(unit.room) {
        for (name, fields) in ledger.unknown.remove(&unit.id).unwrap_or_default() {
            ledger.sum = ledger.sum.wrapping_sub(hash(unit.id, &name, &fields));
        }
    }
}

/// No room that is due has a change to enter from this tick or before.
#[derive(Default, Resource)]
pub(super) struct Settled(pub Tick);

struct Entry {
    name: &'static str,
    fields: Vec<u8>,
    hash: u64,
}

impl Ledger {
    pub fn new(settled: Tick) -> Self {
        Self { entries: BTreeMap::new(), unknown: BTreeMap::new(), sum: 0, settled, is_due: false }
    }

    pub fn hash(&self) -> u64 {
        self.sum
    }

    pub fn state(&self) -> State {
        let mut state = State::default();
        for ((unit, _), entry) in &self.entries {
            state.push(*unit, entry.name, &entry.fields);
        }
        for (unit, parts) in &self.unknown {
            parts.iter().for_each(|(name, fields)| state.push(*unit, name, fields));
        }
        state
    }

    pub fn carry(&mut self, &Part { unit, name, fields }: &Part) {
        self.unknown.entry(unit).or_default().push((name.into(), fields.into()));
        self.sum = self.sum.wrapping_add(hash(unit, name, fields));
    }

    pub fn unknown_names(&self) -> impl Iterator<Item = &str> {
        self.unknown.values().flatten().map(|(name, _)| name.as_str())
    }

    /// In order of unit.
    pub fn parts_from(&self, first: UnitId) -> impl Iterator<Item = (UnitId, &'static str, &[u8])> {
        self.entries.range((first, ComponentId::new(0))..).map(|((unit, _), entry)| (*unit, entry.name, &*entry.fields))
    }

    pub fn forget(&mut self, unit: UnitId, component: ComponentId) {
        if let Some(entry) = self.entries.remove(&(unit, component)) {
            self.sum = self.sum.wrapping_sub(entry.hash);
        }
    }
}

pub(super) type SavedUnits<'w, 's, T> = Query<'w, 's, (&'static Unit, Ref<'static, T>), Allow<Disabled>>;

/// Enters changed components in the ledgers that are due. Rooms are settled at different times, so `Changed`, which
/// counts from a system's last run, would not do.
#[derive(SystemParam)]
pub(super) struct Settling<'w, 's> {
    ledgers: Query<'w, 's, &'static mut Ledger, Allow<Disabled>>,
    earliest: Res<'w, Settled>,
    ticks: SystemChangeTick,
}

type Encoder<'a> = &'a dyn Fn(&mut Vec<u8>) -> Result<(), rmp_serde::encode::Error>;

impl Settling<'_, '_> {
    #[inline]
    pub fn enter(&mut self, unit: &Unit, saved_as: (&'static str, ComponentId), changed: Tick, encode: Encoder) {
        if changed.is_newer_than(self.earliest.0, self.ticks.this_run()) {
            self.enter_if_due(unit, saved_as, changed, encode);
        }
    }

    fn enter_if_due(&mut self, unit: &Unit, saved_as: (&'static str, ComponentId), changed: Tick, encode: Encoder) {
        let (name, component) = saved_as;
        let Ledger { entries, sum, settled, is_due, .. } =
            &mut *self.ledgers.get_mut(unit.room).expect("a unit's room exists");
        if !*is_due || !changed.is_newer_than(*settled, self.ticks.this_run()) {
            return;
        }
        let entry = entries.entry((unit.id, component)).or_insert(Entry { name, fields: Vec::new(), hash: 0 });
        entry.fields.clear();
        encode(&mut entry.fields).expect("saved components serialize");
        let old = std::mem::replace(&mut entry.hash, hash(unit.id, name, &entry.fields));
        *sum = sum.wrapping_sub(old).wrapping_add(entry.hash);
    }
}

/// The system that enters the changed `T`s.
pub(super) fn settle<T: Component + Serialize>(
    name: &'static str,
    component: ComponentId,
) -> impl FnMut(SavedUnits<T>, Settling) {
    move |units, mut settling| {
        for (unit, value) in &units {
            let encode = |fields: &mut Vec<u8>| rmp_serde::encode::write_named(fields, &*value);
            settling.enter(unit, (name, component), value.last_changed(), &encode);
        }
    }
}
