//! One ECS world with its rooms, stepped by pulses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use pulsegate_wire::bytes::Malformed;
use pulsegate_wire::protocol::{AreaId, UnitId};
use pulsegate_wire::snapshot::Layout;

use super::app::Registration;
use super::replication::Source;
use super::request::Requests;
use super::saving::{HasUnknown, Ledger, Part, ROOM, Settled};
use super::seat::LastInput;
use super::{
    GameData, Holds, Lifetime, ModeApp, ModeEntry, Modes, Output, Room, RoomPulses, Seat, Slot, State, Unit, Units,
    Views,
};

/// Any method may panic on a bug in a mode. The shard is then half way through a tick, and must be dropped.
pub struct Shard {
    world: World,
    modes: Vec<Installed>,
    /// The components that rooms of every mode save.
    core: Registration,
    rooms: BTreeMap<AreaId, Loaded>,
}

struct Installed {
    entry: ModeEntry,
    registration: Registration,
    layout: Arc<Layout>,
    sources: Arc<[Source]>,
    rooms: usize,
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
    Component(String, rmp_serde::decode::Error),
    /// The build has no mode of this name.
    #[error("this build has no mode `{0}`")]
    Mode(String),
    /// [`Mode::setup`](super::Mode::setup) gave `None` for the room on this map.
    #[error("its data lacks the map `{0}` or one of its heroes")]
    Map(String),
}

impl Shard {
    /// A shard with no rooms. Runs every mode's plugins, and panics if conflicting rules are unordered.
    pub fn new(modes: &Modes) -> Self {
        Self::build(modes, App::empty())
    }

    pub(super) fn build(modes: &Modes, mut app: App) -> Self {
        app.init_resource::<Output>().init_resource::<Settled>().insert_resource(modes.clone());
        let mut register = |lifetime, plugins: &[fn(&mut App)]| {
            app.insert_resource(Registration::new(lifetime));
            for plugin in plugins {
                plugin(&mut app);
                app.world_mut().resource_mut::<Registration>().layer += 1;
            }
            let mut registration = app.world_mut().remove_resource::<Registration>().expect("just inserted");
            if let Err(error) = registration.rules.initialize(app.world_mut()) {
                panic!("{}", error.to_string(registration.rules.graph(), app.world()));
            }
            registration
        };
        let core = register(Lifetime::Match, &[save_core]);
        let install = |entry: &ModeEntry| {
            let registration = register(entry.lifetime, &entry.plugins);
            let (layout, sources) = (Arc::new(registration.layout.clone()), registration.sources.as_slice().into());
            Installed { entry: entry.clone(), registration, layout, sources, rooms: 0 }
        };
        let modes = modes.iter().map(install).collect();
        app.finish();
        app.cleanup();
        Self { world: std::mem::take(app.world_mut()), modes, core, rooms: BTreeMap::new() }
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
                let read = rmp_serde::from_slice::<Room>(part.fields);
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
        let loaded = self
            .spawn_room(room, data)
            .and_then(|()| order.iter().try_for_each(|id| self.spawn_unit(area, &units[id])));
        if loaded.is_err() {
            self.unload(area);
            self.world.resource_mut::<Output>().seats.retain(|change| change.area != area);
        }
        loaded.map(|()| area)
    }

    fn spawn_room(&mut self, mut room: Room, data: &GameData) -> Result<(), Unloadable> {
        let (area, spec) = (room.area(), room.spec().clone());
        let mode = self.modes.iter().position(|mode| mode.entry.name == spec.mode);
        let mode = mode.ok_or_else(|| Unloadable::Mode(spec.mode.clone()))?;
        let installed = &mut self.modes[mode];
        let mut views = Views::new(installed.layout.clone(), installed.sources.clone());
        views.hide(&room.departed.deleted);
        let ledger = Ledger::new(self.world.increment_change_tick());
        let mut spawned = self.world.spawn((Units::default(), ledger, views));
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

    fn spawn_unit(&mut self, area: AreaId, parts: &[Part]) -> Result<(), Unloadable> {
        let Loaded { entity: room, mode, .. } = self.rooms[&area];
        let mut entity = match parts[0].unit {
            0 => self.world.entity_mut(room),
            id => self.world.spawn(Unit { room, id }),
        };
        for part in parts {
            let registration = &self.modes[mode].registration;
            if let Some(saved) = self.core.saved.get(part.name).or_else(|| registration.saved.get(part.name)) {
                (saved.insert)(&mut entity, part.fields)
                    .map_err(|error| Unloadable::Component(part.name.into(), error))?;
            } else if !registration.retired.contains(&part.name) {
                entity
                    .insert(HasUnknown)
                    .world_scope(|world| world.get_mut::<Ledger>(room).expect("a room").carry(part));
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
        self.modes[loaded.mode].rooms -= 1;
        // The room is unit 0, so it goes first and its units' hooks find nothing to keep up.
        for entity in members(&self.world, loaded.entity) {
            self.world.despawn(entity);
        }
    }

    /// Runs one tick of each listed room. The others stand still.
    pub fn step(&mut self, pulses: &RoomPulses) -> Output {
        let world = &mut self.world;
        for (area, _) in RoomPulses::parse(&pulses.0) {
            self.rooms.entry(area).and_modify(|loaded| loaded.listed = true);
        }
        for loaded in self.rooms.values_mut() {
            let closed = world.get::<Room>(loaded.entity).is_some_and(Room::is_closed);
            let disabled = closed || !std::mem::take(&mut loaded.listed);
            loaded.set_disabled(world, disabled);
        }
        for (area, items) in RoomPulses::parse(&pulses.0) {
            if let Some(loaded) = self.rooms.get_mut(&area) {
                self.modes[loaded.mode].registration.reception.receive(world, loaded.entity, items);
                loaded.set_disabled(world, world.get::<Room>(loaded.entity).is_some_and(Room::is_closed));
            }
        }
        for mode in self.modes.iter_mut().filter(|mode| mode.rooms > 0) {
            mode.registration.rules.run(world);
            mode.registration.send.run(world);
        }
        let mut output = std::mem::take(&mut *world.resource_mut::<Output>());
        for loaded in self.rooms.values() {
            let mut room = world.get_mut::<Room>(loaded.entity).expect("a room");
            for (pending, answer) in std::mem::take(&mut room.bypass_change_detection().late_answers) {
                pending.deliver(world, loaded.entity, answer);
            }
            let mut room = world.get_mut::<Room>(loaded.entity).expect("a room");
            room.bypass_change_detection().hand_over(self.modes[loaded.mode].entry.lifetime, &mut output);
            let tick = room.tick;
            world.get_mut::<Views>(loaded.entity).expect("a room").publish(tick);
        }
        world.clear_trackers();
        output
    }

    /// Brings every room's hash and state up to date, at a cost in proportion to what changed since the last time.
    pub fn settle(&mut self) {
        self.settle_rooms(|_| true);
    }

    /// Like [`Shard::settle`], for some of the rooms.
    pub fn settle_rooms(&mut self, is_due: impl Fn(AreaId) -> bool) {
        let due: Vec<&Loaded> = self.rooms.iter().filter(|(area, _)| is_due(**area)).map(|(_, room)| room).collect();
        if due.is_empty() {
            return;
        }
        let (world, mut modes) = (&mut self.world, BTreeSet::new());
        let now = world.change_tick();
        let mut earliest = now;
        for loaded in &due {
            let mut ledger = world.get_mut::<Ledger>(loaded.entity).expect("a room");
            ledger.is_due = true;
            if earliest.is_newer_than(ledger.settled, now) {
                earliest = ledger.settled;
            }
            modes.insert(loaded.mode);
        }
        world.resource_mut::<Settled>().0 = earliest;
        self.core.settle.run(world);
        for mode in modes {
            self.modes[mode].registration.settle.run(world);
        }
        let settled = world.increment_change_tick();
        for loaded in due {
            let mut ledger = world.get_mut::<Ledger>(loaded.entity).expect("a room");
            (ledger.settled, ledger.is_due) = (settled, false);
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

    /// What every mode has registered, and what a room's own mode has.
    pub(super) fn registrations(&self, area: AreaId) -> Option<[&Registration; 2]> {
        Some([&self.core, &self.modes[self.rooms.get(&area)?.mode].registration])
    }

    /// Whether a room can be loaded again with other data, or why not.
    pub fn accepts(&self, area: AreaId, data: &GameData) -> Result<(), String> {
        let (loaded, room) = self.rooms.get(&area).zip(self.room(area)).ok_or("it has closed")?;
        (self.modes[loaded.mode].entry.accepts)(data, room.spec(), &self.world, loaded.entity)
    }

    /// Gives a room data that it [accepts](Shard::accepts), without the cost of loading it again.
    pub fn adopt(&mut self, area: AreaId, data: &GameData) {
        let Some(spec) = self.room(area).map(|room| room.spec().clone()) else { return };
        let loaded = self.rooms.get_mut(&area).expect("just seen");
        let insert_setup = self.modes[loaded.mode].entry.insert_setup;
        loaded.briefing = insert_setup(data, &spec, &mut self.world.entity_mut(loaded.entity)).expect("accepted data");
    }

    /// The world and a room's entity in it.
    pub fn world(&self, area: AreaId) -> Option<(&World, Entity)> {
        Some((&self.world, self.rooms.get(&area)?.entity))
    }

    /// A change to saved state that is made through this is in no journal.
    pub fn world_mut(&mut self, area: AreaId) -> Option<(&mut World, Entity)> {
        Some((&mut self.world, self.rooms.get(&area)?.entity))
    }

    /// The ids of the rooms that are loaded, closed ones included.
    pub fn areas(&self) -> impl Iterator<Item = AreaId> {
        self.rooms.keys().copied()
    }

    /// The room's own component. `None` if the room is not here.
    pub fn room(&self, area: AreaId) -> Option<&Room> {
        self.world.get(self.rooms.get(&area)?.entity)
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
        self.world.get(self.world.get::<Units>(self.rooms.get(&area)?.entity)?.get(unit)?)
    }

    /// A room's seats, in order of id.
    pub fn seats(&self, area: AreaId) -> impl Iterator<Item = (UnitId, &Seat)> {
        let seats = self.get::<Units>(area, 0).into_iter().flat_map(|units| &units.seats);
        seats.filter_map(|(id, entity)| Some((*id, self.world.get(*entity)?)))
    }

    /// How many entities belong to rooms.
    pub fn unit_count(&self) -> usize {
        self.rooms
            .values()
            .filter_map(|loaded| self.world.get::<Units>(loaded.entity))
            .map(|units| units.iter().len())
            .sum()
    }
}

impl Loaded {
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

fn save_core(app: &mut App) {
    app.save::<Room>(ROOM).save::<Seat>("seat").save::<Holds>("holds");
    app.save::<LastInput>("last_input").save::<Requests>("requests").save::<Slot>("slot");
}

pub(super) fn members(world: &World, room: Entity) -> Vec<Entity> {
    world.get::<Units>(room).expect("a room").iter().collect()
}
