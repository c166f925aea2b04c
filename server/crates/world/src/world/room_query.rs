//! A query over one room's units, in order of id.

use std::cell::RefCell;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{ArchetypeFilter, IterQueryData, ROQueryItem};
use bevy_ecs::system::{SystemChangeTick, SystemParam};
use pulsegate_wire::protocol::UnitId;

use super::{FindUnit, Room, Unit, UnitRef, Units};

/// Like a `Query`, for one room at a time and in order of unit id, so no result depends on other rooms or on storage.
///
/// Serving every room costs about as much as sorting the units that match. A handler, which serves one room, pays for
/// no more than that room's units. `Added` and `Changed` are not allowed as filters, since a restore resets them.
#[derive(SystemParam)]
pub struct RoomQuery<'w, 's, D: IterQueryData + 'static, F: ArchetypeFilter + 'static = ()> {
    query: Query<'w, 's, (Entity, &'static Unit, D), F>,
    rooms: Query<'w, 's, &'static Units>,
    units: Query<'w, 's, &'static Unit>,
    ticks: SystemChangeTick,
    finder: Local<'s, RefCell<Finder>>,
}

impl<'w, 's, D: IterQueryData, F: ArchetypeFilter> RoomQuery<'w, 's, D, F> {
    /// The room's units that match, in order of id. The room itself is unit 0.
    pub fn of<'a>(&'a mut self, room: &Room) -> impl Iterator<Item = D::Item<'a, 's>> + use<'a, 'w, 's, D, F> {
        let entities: EntityIndexSet = self.entities(room).into_iter().collect();
        self.query.iter_many_unique_mut(entities).flatten().map(|(_, _, item)| item)
    }

    /// Like [`RoomQuery::of`], only to read, so that one such loop can lie inside another.
    pub fn read<'a>(&'a self, room: &Room) -> impl Iterator<Item = ROQueryItem<'a, 's, D>> + use<'a, 'w, 's, D, F> {
        self.query.iter_many(self.entities(room)).flatten().map(|(_, _, item)| item)
    }

    /// One unit, named by its id, its entity or a [`UnitRef`]. None if it is gone, or does not match.
    pub fn get(&self, room: &Room, unit: impl FindUnit) -> Option<ROQueryItem<'_, 's, D>> {
        let (_, unit, item) = self.query.get(unit.find_in(|| self.units_of(room))?).ok()?;
        (unit.room == room.entity()).then_some(item)
    }

    /// Like [`RoomQuery::get`], to change it.
    pub fn get_mut(&mut self, room: &Room, unit: impl FindUnit) -> Option<D::Item<'_, 's>> {
        let entity = unit.find_in(|| self.units_of(room))?;
        let (_, unit, item) = self.query.get_mut(entity).ok()?;
        (unit.room == room.entity()).then_some(item)
    }

    /// A reference that can be saved, to any unit. Panics if the entity is none, as when its spawn is still queued.
    pub fn reference(&self, entity: Entity) -> UnitRef {
        self.units.get(entity).expect("to refer to a unit as it is spawned, make it with `Room::new_unit`").into()
    }

    fn units_of(&self, room: &Room) -> &Units {
        self.rooms.get(room.entity()).expect("a room that takes this tick")
    }

    fn entities(&self, room: &Room) -> Vec<Entity> {
        let mut finder = self.finder.borrow_mut();
        if finder.run != Some(self.ticks.this_run()) {
            finder.begin(self.ticks.this_run(), self.query.iter().size_hint().1.unwrap_or(usize::MAX));
        }
        let all = |sorted: &mut Vec<_>| {
            sorted.extend(self.query.iter().map(|(entity, unit, _)| (unit.room, unit.id, entity)));
        };
        finder.find(room.entity(), self.units_of(room), &|entity| self.query.contains(entity), &all)
    }
}

type Sorted = Vec<(Entity, UnitId, Entity)>;

/// Looks through rooms until that has cost as much as sorting the matching units of all rooms, and then sorts those.
#[derive(Default)]
struct Finder {
    run: Option<Tick>,
    /// How many more units may be looked through in this run. None once `sorted` is filled.
    allowance: Option<usize>,
    sorted: Sorted,
}

impl Finder {
    fn begin(&mut self, run: Tick, matching: usize) {
        (self.run, self.allowance) = (Some(run), Some(matching));
        self.sorted.clear();
    }

    fn find(
        &mut self,
        room: Entity,
        units: &Units,
        matches: &dyn Fn(Entity) -> bool,
        all: &dyn Fn(&mut Sorted),
    ) -> Vec<Entity> {
        if let Some(allowance) = self.allowance {
            self.allowance = allowance.checked_sub(units.iter().len());
            if self.allowance.is_some() {
                return units.iter().filter(|entity| matches(*entity)).collect();
            }
            all(&mut self.sorted);
            self.sorted.sort_unstable();
        }
        let from = &self.sorted[self.sorted.partition_point(|(other, ..)| *other < room)..];
        from.iter().take_while(|(other, ..)| *other == room).map(|(.., entity)| *entity).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// How many units are looked at to serve `served` of 50 rooms, each with 100 units of which `matching` match.
    fn cost(served: usize, matching: u32) -> usize {
        let mut world = World::new();
        let rooms: Vec<Entity> = (0..50).map(|_| world.spawn(Units::default()).id()).collect();
        let mut wanted = Sorted::new();
        for (room, id) in rooms.iter().flat_map(|room| (0..100).rev().map(|id| (*room, id))) {
            let entity = world.spawn(Unit { room, id }).id();
            wanted.extend((id < matching).then_some((room, id, entity)));
        }
        let (mut finder, looked_at) = (Finder::default(), Cell::new(0));
        let id = |entity| world.get::<Unit>(entity).unwrap().id;
        let matches = |entity| {
            looked_at.update(|count| count + 1);
            id(entity) < matching
        };
        let all = |sorted: &mut Sorted| {
            looked_at.update(|count| count + wanted.len());
            sorted.extend(&wanted);
        };
        finder.begin(Tick::new(1), wanted.len());
        for room in &rooms[..served] {
            let found = finder.find(*room, world.get(*room).unwrap(), &matches, &all);
            assert!(found.iter().all(|entity| world.get::<Unit>(*entity).unwrap().room == *room));
            assert!(found.into_iter().map(id).eq(0..matching));
        }
        looked_at.get()
    }

    #[test]
    fn the_cost_follows_the_matching_units_and_for_one_room_is_no_more_than_its_own() {
        assert_eq!([cost(50, 1), cost(50, 10), cost(50, 100)], [50, 1000, 5000]);
        assert_eq!([cost(1, 1), cost(1, 100)], [50, 100]);
    }
}
