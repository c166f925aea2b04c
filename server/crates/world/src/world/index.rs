//! Indexes: ways to find a room's units without looking through them.

use std::collections::BTreeMap;

use bevy_ecs::component::Mutable;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pulsegate_wire::protocol::UnitId;

use super::Unit;

/// A component that files its unit in `I`, a component of the room's entity that the mode's `Setup` requires.
///
/// Declare it with `#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]`, so that
/// no change can pass the hooks by. They also run while a checkpoint loads, so `I` needs no saving.
pub trait Indexed<I: Component<Mutability = Mutable>>: Component + Sized {
    /// Names the unit's keys. It runs both when the component comes and when it goes.
    fn file(&self, entry: IndexEntry, index: &mut I);

    /// The `on_insert` hook. Panics on the room's own entity.
    fn enter_index(world: DeferredWorld, context: HookContext) {
        file::<Self, I>(world, context.entity, true);
    }

    /// The `on_discard` hook.
    fn leave_index(world: DeferredWorld, context: HookContext) {
        file::<Self, I>(world, context.entity, false);
    }
}

/// Units in order of a key, and of their ids within it.
pub type Groups<K> = BTreeMap<(K, UnitId), Entity>;

/// A unit that is entering an index, or leaving it.
#[derive(Clone, Copy)]
pub struct IndexEntry {
    entity: Entity,
    /// The unit's id.
    pub id: UnitId,
    /// False if it is leaving.
    pub enters: bool,
}

impl IndexEntry {
    /// Files the unit under a key of its own. Panics if another unit has it.
    pub fn under<K: Ord>(self, map: &mut BTreeMap<K, Entity>, key: K) {
        let old = if self.enters { map.insert(key, self.entity) } else { map.remove(&key) };
        assert_eq!(old, (!self.enters).then_some(self.entity), "one entity to a key");
    }

    /// Files the unit under a key that others may share.
    pub fn among<K: Ord>(self, groups: &mut Groups<K>, key: K) {
        self.under(groups, (key, self.id));
    }
}

fn file<T: Indexed<I>, I: Component<Mutability = Mutable>>(mut world: DeferredWorld, entity: Entity, enters: bool) {
    let Unit { room, id } = *world.get::<Unit>(entity).expect("indexed components lie on units");
    assert_ne!(room, entity, "a room is not in its own index");
    // A room that is being unloaded goes before its units.
    let Ok([mut room, unit]) = world.get_entity_mut([room, entity]) else { return };
    let mut index = room.get_mut::<I>().expect("the mode's setup requires its index");
    unit.get::<T>().expect("this hook's component").file(IndexEntry { entity, id, enters }, &mut index);
}
