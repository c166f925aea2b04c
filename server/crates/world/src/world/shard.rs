//! One thread's rooms, in an ECS world for each mode, stepped by pulses.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use pulsegate_wire::bytes::Malformed;
use pulsegate_wire::protocol::{AreaId, UnitId};
use pulsegate_wire::unpack::{Unreadable, unpack};

use super::app::Registration;
use super::install::Installed;
use super::saving::{HasUnknown, Ledger, Part, ROOM, Settled};
use super::{GameData, ModeEntry, Modes, Output, Room, RoomPulses, Seat, State, Unit, Units, Views};

/// Any method may panic on a bug in a mode. The shard is then half way through a tick, and must be dropped.
pub struct Shard {
    modes: Vec<Installed>,
    rooms: BTreeMap<AreaId, Loaded>,
}

struct Loaded {
    entity: Entity,
    mode: usize,
    briefing: serde_json::Value,
    listed: bool,
    disabled: bool,
}

/// Why a room cannot be made from a saved state.
#[derive(Debug, thiserror::Error)]
pub enum Unloadable {
    /// The state's bytes cannot be split into units and components.
    #[error("its saved state is damaged ({0})")]
    Damaged(#[from] Malformed),
    /// The component saved under this name no longer fits its type.
    #[error("its saved component `{0}` cannot be read: {1}")]
    Component(String, Unreadable),
    /// The build has no mode of this name.
    #[error("this build has no mode `{0}`")]
    Mode(String),
    /// [`Mode::setup`](super::Mode::setup) gave `None` for the room on this map.
    #[error("its data lacks the map `{0}` or one of its heroes")]
    Map(String),
}

impl Shard {
    /// A shard with no rooms. Runs every mode's plugins, and panics if one asks for something that would not work.
    pub fn new(modes: &Modes) -> Self {
        Self::build(modes, App::empty)
    }

    pub(super) fn build(modes: &Modes, new_app: fn() -> App) -> Self {
        let install = |entry| Installed::new(entry, modes, new_app());
        Self { modes: modes.iter().map(install).collect(), rooms: BTreeMap::new() }
    }

    /// Adds a room, replacing any of the same area. Components that this build does not know are carried along.
    pub fn load(&mut self, state: &State, data: &GameData) -> Result<AreaId, Unloadable> {
        self.load_in_order(state, data, |_| {})
    }

    /// Like [`Shard::load`], but `reorder` may change the order in which units are spawned. That must not matter.
    pub fn load_in_order(
        &mut self,
        state: &State,
        data: &GameData,
        reorder: impl FnOnce(&mut [UnitId]),
    ) -> Result<AreaId, Unloadable> {
        let mut units: BTreeMap<UnitId, Vec<Part>> = BTreeMap::new();
        let mut room = None;
        for part in state.parts()? {
            if (part.unit, part.name) == (0, ROOM) {
                let read = unpack::<Room>(part.fields);
                room = Some(read.map_err(|error| Unloadable::Component(ROOM.into(), error))?);
            } else {
                units.entry(part.unit).or_default().push(part);
            }
        }
        let room = room.ok_or(Malformed("room"))?;
        let area = room.area();
        self.unload(area);
        let mut order: Vec<UnitId> = units.keys().copied().collect();
        reorder(&mut order);
        self.spawn_room(room, data)?;
        let loaded = self.spawn_units(area, order.iter().map(|id| &*units[id]).collect());
        if loaded.is_err() {
            let mode = self.rooms[&area].mode;
            self.unload(area);
            self.modes[mode].world.resource_mut::<Output>().seats.retain(|change| change.area != area);
        }
        loaded.map(|()| area)
    }

    fn spawn_room(&mut self, mut room: Room, data: &GameData) -> Result<(), Unloadable> {
        let (area, spec) = (room.area(), room.spec().clone());
        let mode = self.modes.iter().position(|mode| mode.entry.name == spec.mode);
        let mode = mode.ok_or_else(|| Unloadable::Mode(spec.mode.clone()))?;
        let installed = &mut self.modes[mode];
        let mut views = Views::new(installed.replication.clone());
        views.hide(&room.departed.deleted);
        let ledger = Ledger::new(installed.world.increment_change_tick());
        let mut spawned = installed.world.spawn((Units::default(), ledger, views));
        let entity = spawned.id();
        room.entity = Some(entity);
        room.inputs.fields = installed.registration.input;
        spawned.insert((Unit { room: entity, id: 0 }, room));
        let Some(briefing) = (installed.entry.insert_setup)(data, &spec, &mut spawned) else {
            spawned.despawn();
            return Err(Unloadable::Map(spec.map));
        };
        installed.rooms += 1;
        self.rooms.insert(area, Loaded { entity, mode, briefing, listed: false, disabled: false });
        Ok(())
    }

    fn spawn_units(&mut self, area: AreaId, units: Vec<&[Part]>) -> Result<(), Unloadable> {
        let Loaded { entity: room, mode, .. } = self.rooms[&area];
        let Installed { world, registration, .. } = &mut self.modes[mode];
        // All come first, since a relationship names other units.
        let spawn = |parts: &&[Part]| match parts[0].unit {
            0 => room,
            id => world.spawn(Unit { room, id }).id(),
        };
        let entities: Vec<Entity> = units.iter().map(spawn).collect();
        for (parts, entity) in units.into_iter().zip(entities) {
            let mut entity = world.entity_mut(entity);
            for part in parts {
                if let Some(saved) = registration.saved.get(part.name) {
                    (saved.insert)(&mut entity, part.fields)
                        .map_err(|error| Unloadable::Component(part.name.into(), error))?;
                } else if !registration.retired.contains(&part.name) {
                    entity
                        .insert(HasUnknown)
                        .world_scope(|world| world.get_mut::<Ledger>(room).expect("a room").carry(part));
                }
            }
        }
        Ok(())
    }

    /// The names of a room's saved components that this build neither knows nor has retired.
    pub fn unknown_components(&self, area: AreaId) -> BTreeSet<&str> {
        self.get::<Ledger>(area, 0).into_iter().flat_map(Ledger::unknown_names).collect()
    }

    /// Despawns a room and all its units, without saving or notice. Does nothing if it is not here.
    pub fn unload(&mut self, area: AreaId) {
        let Some(loaded) = self.rooms.remove(&area) else { return };
        let Installed { world, rooms, .. } = &mut self.modes[loaded.mode];
        *rooms -= 1;
        // The room is unit 0, so it goes first and its units' hooks find nothing to keep up.
        for entity in members(world, loaded.entity) {
            // A child has gone with its parent.
            _ = world.try_despawn(entity);
        }
    }

    /// Runs one tick of each listed room. The others stand still.
    pub fn step(&mut self, pulses: &RoomPulses) -> Output {
        for (area, _) in RoomPulses::parse(&pulses.0) {
            self.rooms.entry(area).and_modify(|loaded| loaded.listed = true);
        }
        for loaded in self.rooms.values_mut() {
            let world = &mut self.modes[loaded.mode].world;
            let closed = world.get::<Room>(loaded.entity).is_some_and(Room::is_closed);
            let disabled = closed || !std::mem::take(&mut loaded.listed);
            loaded.set_disabled(world, disabled);
        }
        for (area, items) in RoomPulses::parse(&pulses.0) {
            if let Some(loaded) = self.rooms.get_mut(&area) {
                let mode = &mut self.modes[loaded.mode];
                mode.registration.reception.receive(&mut mode.world, loaded.entity, items);
                loaded.stop_if_closed(mode);
            }
        }
        for mode in self.modes.iter_mut().filter(|mode| mode.rooms > 0) {
            mode.registration.rules.run(&mut mode.world);
        }
        for loaded in self.rooms.values_mut() {
            loaded.stop_if_closed(&mut self.modes[loaded.mode]);
        }
        let mut output = Output::default();
        for mode in &mut self.modes {
            if mode.rooms > 0 {
                mode.registration.send.run(&mut mode.world);
            }
            output.append(&mut mode.world.resource_mut::<Output>());
        }
        for loaded in self.rooms.values() {
            let Installed { world, entry, .. } = &mut self.modes[loaded.mode];
            super::request::deliver_late_answers(world, loaded.entity);
            let mut room = world.get_mut::<Room>(loaded.entity).expect("a room");
            room.bypass_change_detection().hand_over(entry.lifetime, &mut output);
            let tick = room.tick;
            Views::publish(world, loaded.entity, tick);
        }
        self.modes.iter_mut().for_each(Installed::end_tick);
        output
    }

    /// Brings every room's hash and state up to date, at a cost in proportion to what changed since the last time.
    pub fn settle(&mut self) {
        self.settle_rooms(|_| true);
    }

    /// Like [`Shard::settle`], for some of the rooms.
    pub fn settle_rooms(&mut self, is_due: impl Fn(AreaId) -> bool) {
        let due: Vec<&Loaded> = self.rooms.iter().filter(|(area, _)| is_due(**area)).map(|(_, room)| room).collect();
        for mode in due.iter().map(|loaded| loaded.mode).collect::<BTreeSet<_>>() {
            let Installed { world, registration, .. } = &mut self.modes[mode];
            let due = due.iter().filter(|loaded| loaded.mode == mode);
            let now = world.change_tick();
            let mut earliest = now;
            for loaded in due.clone() {
                let mut ledger = world.get_mut::<Ledger>(loaded.entity).expect("a room");
                ledger.is_due = true;
                if earliest.is_newer_than(ledger.settled, now) {
                    earliest = ledger.settled;
                }
            }
            world.resource_mut::<Settled>().0 = earliest;
            registration.settle.run(world);
            let settled = world.increment_change_tick();
            for loaded in due {
                let mut ledger = world.get_mut::<Ledger>(loaded.entity).expect("a room");
                (ledger.settled, ledger.is_due) = (settled, false);
            }
        }
    }

    /// As of the last [`Shard::settle`].
    pub fn hash(&self, area: AreaId) -> Option<u64> {
        self.get::<Ledger>(area, 0).map(Ledger::hash)
    }

    /// As of the last [`Shard::settle`].
    pub fn state(&self, area: AreaId) -> Option<State> {
        self.get::<Ledger>(area, 0).map(Ledger::state)
    }

    /// What a room's mode has registered.
    pub(super) fn registration(&self, area: AreaId) -> Option<&Registration> {
        Some(&self.modes[self.rooms.get(&area)?.mode].registration)
    }

    /// Whether a room can be loaded again with other data, or why not.
    pub fn accepts(&self, area: AreaId, data: &GameData) -> Result<(), String> {
        let (loaded, room) = self.rooms.get(&area).zip(self.room(area)).ok_or("it has closed")?;
        let Installed { entry, world, .. } = &self.modes[loaded.mode];
        (entry.accepts)(data, room.spec(), world, loaded.entity)
    }

    /// Gives a room data that it [accepts](Shard::accepts), without the cost of loading it again.
    pub fn adopt(&mut self, area: AreaId, data: &GameData) {
        let Some(spec) = self.room(area).map(|room| room.spec().clone()) else { return };
        let loaded = self.rooms.get_mut(&area).expect("just seen");
        let Installed { entry, world, .. } = &mut self.modes[loaded.mode];
        loaded.briefing =
            (entry.insert_setup)(data, &spec, &mut world.entity_mut(loaded.entity)).expect("accepted data");
    }

    /// The world of a room's mode, and the room's entity in it.
    #[inline]
    pub fn world(&self, area: AreaId) -> Option<(&World, Entity)> {
        self.rooms.get(&area).map(|loaded| (&self.modes[loaded.mode].world, loaded.entity))
    }

    /// A change to saved state that is made through this is in no journal.
    pub fn world_mut(&mut self, area: AreaId) -> Option<(&mut World, Entity)> {
        self.rooms.get(&area).map(|loaded| (&mut self.modes[loaded.mode].world, loaded.entity))
    }

    /// The ids of the rooms that are loaded, closed ones included.
    pub fn areas(&self) -> impl Iterator<Item = AreaId> {
        self.rooms.keys().copied()
    }

    /// The room's own component. `None` if the room is not here.
    pub fn room(&self, area: AreaId) -> Option<&Room> {
        self.world(area).and_then(|(world, room)| world.get(room))
    }

    /// The mode that the room runs. `None` if the room is not here.
    pub fn mode(&self, area: AreaId) -> Option<&ModeEntry> {
        self.rooms.get(&area).map(|loaded| &self.modes[loaded.mode].entry)
    }

    /// What clients are told on entering the room. `None` if the room is not here.
    pub fn briefing(&self, area: AreaId) -> Option<&serde_json::Value> {
        self.rooms.get(&area).map(|loaded| &loaded.briefing)
    }

    /// A component of one unit, where unit 0 is the room. `None` if the room, unit or component is missing.
    pub fn get<T: Component>(&self, area: AreaId, unit: UnitId) -> Option<&T> {
        let (world, room) = self.world(area)?;
        world.get(world.get::<Units>(room)?.get(unit)?)
    }

    /// A room's seats, in order of id.
    pub fn seats(&self, area: AreaId) -> impl Iterator<Item = (UnitId, &Seat)> {
        let seats = self.get::<Units>(area, 0).into_iter().flat_map(|units| &units.seats);
        let world = self.world(area).map(|(world, _)| world);
        seats.filter_map(move |(id, entity)| Some((*id, world?.get(*entity)?)))
    }

    /// How many entities belong to rooms.
    pub fn unit_count(&self) -> usize {
        self.areas().filter_map(|area| self.get::<Units>(area, 0)).map(|units| units.iter().len()).sum()
    }
}

impl Loaded {
    #[inline]
    fn stop_if_closed(&mut self, Installed { world, registration, .. }: &mut Installed) {
        if !self.disabled && world.get::<Room>(self.entity).is_some_and(Room::is_closed) {
            registration.reception.see_off(world, self.entity);
            self.set_disabled(world, true);
        }
    }

    /// Queries skip disabled entities, which is how one run of a system serves only the rooms that take a tick.
    #[inline]
    fn set_disabled(&mut self, world: &mut World, disabled: bool) {
        if std::mem::replace(&mut self.disabled, disabled) == disabled {
            return;
        }
        for entity in members(world, self.entity) {
            let mut entity = world.entity_mut(entity);
            _ = if disabled { entity.insert(Disabled) } else { entity.remove::<Disabled>() };
        }
    }
}

pub(super) fn members(world: &World, room: Entity) -> Vec<Entity> {
    world.get::<Units>(room).expect("a room").iter().collect()
}
