//! Our own ids for entities. `Entity` values and query order are storage details, and never affect a result.

use std::collections::BTreeMap;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pulsegate_wire::protocol::{AccountId, UnitId};
use serde::{Deserialize, Serialize};

/// On every entity of a room, the room's own included, which is unit 0. Added by [`Room::spawn`](super::Room::spawn).
#[derive(Debug, Clone, Copy, Component)]
#[component(immutable, on_add = index, on_remove = unindex)]
pub struct Unit {
    /// The entity of the room that it is in.
    pub room: Entity,
    /// Unique within the room, and the same after a restore. Send this, and save it or a [`UnitRef`].
    pub id: UnitId,
}

/// A reference to another unit of the same room, for a saved component, which cannot hold an `Entity`.
///
/// Follow it with [`RoomQuery::get`](super::RoomQuery::get) or [`RoomWorld::get`](super::RoomWorld::get). They give
/// `None` once the unit is gone, and for the default, which refers to nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UnitRef(Option<UnitId>);

impl UnitRef {
    /// Refers to nothing.
    pub const NONE: Self = Self(None);

    /// The unit's id, by which clients know it. It stays when the unit is gone.
    pub fn id(self) -> Option<UnitId> {
        self.0
    }
}

impl From<&Unit> for UnitRef {
    fn from(unit: &Unit) -> Self {
        unit.id.into()
    }
}

impl From<UnitId> for UnitRef {
    fn from(id: UnitId) -> Self {
        Self(Some(id))
    }
}

/// A way to name a unit: its id, its entity or a [`UnitRef`].
pub trait FindUnit: Copy {
    /// None if the room has no such unit.
    fn find_in<'a>(self, units: impl FnOnce() -> &'a Units) -> Option<Entity>;
}

impl FindUnit for UnitId {
    fn find_in<'a>(self, units: impl FnOnce() -> &'a Units) -> Option<Entity> {
        units().get(self)
    }
}

impl FindUnit for UnitRef {
    fn find_in<'a>(self, units: impl FnOnce() -> &'a Units) -> Option<Entity> {
        units().get(self.0?)
    }
}

impl FindUnit for Entity {
    fn find_in<'a>(self, _: impl FnOnce() -> &'a Units) -> Option<Entity> {
        Some(self)
    }
}

/// On a room's entity: its units by id.
#[derive(Debug, Default, Component)]
pub struct Units {
    by_id: BTreeMap<UnitId, Entity>,
    pub(super) seats: BTreeMap<UnitId, Entity>,
    pub(super) by_account: BTreeMap<AccountId, Entity>,
}

impl Units {
    /// The entity of the unit with this id. `None` if it has been despawned or never was.
    #[inline]
    pub fn get(&self, id: UnitId) -> Option<Entity> {
        self.by_id.get(&id).copied()
    }

    /// In order of id, which is the order to use wherever order can change a result.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.by_id.values().copied()
    }

    /// Every unit with its id, in order of id, which is deterministic. The room itself comes first.
    #[inline]
    pub fn iter_with_ids(&self) -> impl Iterator<Item = (UnitId, Entity)> {
        self.by_id.iter().map(|(id, entity)| (*id, *entity))
    }

    /// The units with a [`Seat`](super::Seat), in order of id.
    #[inline]
    pub fn seats(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.seats.values().copied()
    }

    /// The seat that this account holds in the room, if any.
    pub fn seat_of(&self, account: AccountId) -> Option<Entity> {
        self.by_account.get(&account).copied()
    }
}

fn index(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let unit = *world.get::<Unit>(entity).expect("just added");
    world.get_mut::<Units>(unit.room).expect("a unit's room exists").by_id.insert(unit.id, entity);
}

fn unindex(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let unit = *world.get::<Unit>(entity).expect("still there");
    // A room that is being unloaded goes before its units.
    if let Some(mut units) = world.get_mut::<Units>(unit.room) {
        units.by_id.remove(&unit.id);
    }
}
