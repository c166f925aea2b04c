//! One room's part of the world, for rules whose next step must see the last, which deferred commands cannot give.

use std::any::type_name;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::UnitId;

use super::{FindUnit, Room, Unit, Units};

/// Reads and changes one room's units at once. A system that takes `&mut World` has one in `(world, room)`, and a mode
/// may implement it for a type that carries its own rules. All but [`get`](Self::get) panic if what they name is missing.
pub trait RoomWorld: Sized {
    /// The whole world, and the room's entity.
    fn scope(&self) -> (&World, Entity);

    /// The whole world.
    fn world_mut(&mut self) -> &mut World;

    /// The room's own state.
    fn room(&self) -> &Room {
        self.of(self.scope().1)
    }

    /// The room's own state, to change.
    fn room_mut(&mut self) -> &mut Room {
        self.edit(self.scope().1)
    }

    /// The room's units by id.
    fn units(&self) -> &Units {
        self.of(self.scope().1)
    }

    /// A unit's entity.
    fn entity(&self, unit: impl FindUnit) -> Entity {
        unit.find_in(|| self.units()).expect("a unit that exists")
    }

    /// An entity's unit id.
    fn id(&self, entity: Entity) -> UnitId {
        self.of::<Unit>(entity).id
    }

    /// A unit's component, if both exist.
    fn get<T: Component>(&self, unit: impl FindUnit) -> Option<&T> {
        self.scope().0.get(unit.find_in(|| self.units())?)
    }

    /// A unit's component.
    fn of<T: Component>(&self, unit: impl FindUnit) -> &T {
        self.get(unit).unwrap_or_else(|| missing::<T>())
    }

    /// A unit's component, to change.
    fn edit<T: Component<Mutability = Mutable>>(&mut self, unit: impl FindUnit) -> &mut T {
        let entity = self.entity(unit);
        self.world_mut().get_mut::<T>(entity).unwrap_or_else(|| missing::<T>()).into_inner()
    }

    /// Changes an [`Indexed`](super::Indexed) component, and the index with it.
    fn modify<T: Component, R>(&mut self, unit: impl FindUnit, change: impl FnOnce(&mut T) -> R) -> R {
        let entity = self.entity(unit);
        self.world_mut().modify_component(entity, change).ok().flatten().unwrap_or_else(|| missing::<T>())
    }

    /// Adds components to a unit, or replaces them.
    fn put(&mut self, unit: impl FindUnit, bundle: impl Bundle) {
        let entity = self.entity(unit);
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    /// Removes those of these components that a unit has.
    fn strip<B: Bundle>(&mut self, unit: impl FindUnit) {
        let entity = self.entity(unit);
        self.world_mut().entity_mut(entity).remove::<B>();
    }

    /// Adds a unit to the room.
    fn spawn(&mut self, bundle: impl Bundle) -> UnitId {
        let room = self.scope().1;
        let entity = Room::spawn_in(self.world_mut(), room, bundle);
        self.id(entity)
    }

    /// Removes a unit.
    fn despawn(&mut self, unit: impl FindUnit) {
        let entity = self.entity(unit);
        self.world_mut().despawn(entity);
    }
}

impl RoomWorld for (&mut World, Entity) {
    fn scope(&self) -> (&World, Entity) {
        (self.0, self.1)
    }

    fn world_mut(&mut self) -> &mut World {
        self.0
    }
}

fn missing<T>() -> ! {
    panic!("expected a unit with a {}", type_name::<T>())
}
