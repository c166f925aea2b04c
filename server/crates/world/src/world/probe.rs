//! Looking into a room: its saved components in readable form, those that are not saved, and what each rule did.

use std::collections::BTreeMap;
use std::sync::Mutex;

use bevy_app::App;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::{AreaId, UnitId};

use super::saving::SavedType;
use super::shard::members;
use super::unsupported::is_engines;
use super::{Modes, RoomPulses, Shard, Unit};

/// A room's saved components, by unit id and then by name.
pub type Picture = BTreeMap<UnitId, BTreeMap<&'static str, serde_json::Value>>;

/// A point between two rules of a tick.
pub struct Step {
    /// The systems whose work has shown since the step before. None before the first, where the items have.
    pub after: Vec<String>,
    /// The room's components at this point.
    pub picture: Picture,
}

type SavedTypes = Vec<(&'static str, SavedType)>;

/// In a shard that has this, [`look`] runs before every rule.
#[derive(Default, Resource)]
pub(super) struct Probe {
    aim: Option<(Entity, SavedTypes)>,
    // A run condition may only read the world.
    pictures: Mutex<Vec<Picture>>,
}

pub(super) fn look(world: &World) -> bool {
    let probe = world.resource::<Probe>();
    if let Some((room, types)) = &probe.aim {
        probe.pictures.lock().expect("one thread").push(picture(world, *room, types));
    }
    true
}

fn picture(world: &World, room: Entity, types: &SavedTypes) -> Picture {
    let show = |entity| {
        let components = types.iter().filter_map(|(name, saved)| Some((*name, (saved.show)(world, entity)?)));
        (world.get::<Unit>(entity).expect("a unit").id, components.collect())
    };
    members(world, room).into_iter().map(show).collect()
}

impl Shard {
    /// A shard on which [`Shard::step_slowly`] works.
    pub fn probed(modes: &Modes) -> Self {
        Self::build(modes, || {
            let mut app = App::empty();
            app.init_resource::<Probe>();
            app
        })
    }

    fn saved_types(&self, area: AreaId) -> SavedTypes {
        let saved = self.registration(area).into_iter().flat_map(|registration| &registration.saved);
        saved.map(|(name, saved)| (*name, *saved)).collect()
    }

    /// The room's components now, in readable form. `None` if the room is not here.
    pub fn show(&self, area: AreaId) -> Option<Picture> {
        self.world(area).map(|(world, room)| picture(world, room, &self.saved_types(area)))
    }

    /// A mode's components that no checkpoint holds, by type and unit, and whether each has been written to.
    pub fn unsaved(&self, area: AreaId) -> BTreeMap<(String, UnitId), bool> {
        let (Some((world, room)), saved) = (self.world(area), self.saved_types(area)) else { return BTreeMap::new() };
        let mut found = BTreeMap::new();
        for entity in members(world, room).into_iter().map(|entity| world.entity(entity)) {
            let components = entity.archetype().components().iter().copied();
            for component in components.filter(|id| saved.iter().all(|(_, saved)| saved.component != *id)) {
                let name = world.components().get_name(component).expect("a registered component").to_string();
                let ticks = entity.get_change_ticks_by_id(component).expect("its archetype has it");
                found.insert((name, entity.get::<Unit>().expect("a unit").id), ticks.changed != ticks.added);
            }
        }
        found.retain(|(name, _), _| !is_engines(name) || name.ends_with("::Name") || name.ends_with("::ObservedBy"));
        found
    }

    /// The mode's own resources that have been written to since its plugins ran.
    pub fn changed_resources(&self, area: AreaId) -> Vec<String> {
        let Some(((world, _), registration)) = self.world(area).zip(self.registration(area)) else { return Vec::new() };
        let is_changed = |id| {
            let is_new = |changed: Tick| changed.is_newer_than(registration.built, world.read_change_tick());
            world.get_resource_change_ticks_by_id(id).is_some_and(|ticks| is_new(ticks.changed))
        };
        let changed = world.iter_resources().filter(|(id, ..)| is_changed(*id));
        changed.map(|(_, info, _)| info.name().to_string()).filter(|name| !is_engines(name)).collect()
    }

    /// Like [`Shard::step`], and gives one room as it was before each rule and at the end.
    pub fn step_slowly(&mut self, area: AreaId, pulses: &RoomPulses) -> Vec<Step> {
        let types = self.saved_types(area);
        let (world, room) = self.world_mut(area).expect("a loaded room");
        world.resource_mut::<Probe>().aim = Some((room, types));
        self.step(pulses);
        let probe = std::mem::take(&mut *self.world_mut(area).expect("the room").0.resource_mut::<Probe>());
        let pictures = probe.pictures.into_inner().expect("one thread").into_iter().chain(self.show(area));

        let registration = self.registration(area).expect("the room");
        let (mut authors, mut deferring) = (vec![Vec::new()], Vec::new());
        for (_, system) in registration.rules.systems().expect("it has run") {
            if system.name() == System::name(&ApplyDeferred) {
                authors.last_mut().expect("never empty").append(&mut deferring);
            } else {
                authors.push(vec![system.name().to_string()]);
                deferring.extend(system.has_deferred().then(|| system.name().to_string()));
            }
        }
        authors.last_mut().expect("never empty").append(&mut deferring);
        let step = |(mut after, picture): (Vec<String>, Picture)| {
            after.sort();
            after.dedup();
            Step { after, picture }
        };
        authors.into_iter().zip(pictures).map(step).collect()
    }
}
