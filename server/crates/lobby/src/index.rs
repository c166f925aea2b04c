//! Ways to find the lobby's entities without looking through them.
//!
//! None of it is saved. Hooks keep it equal to the saved components, also while a checkpoint loads, and those
//! components are immutable so that no change can pass the hooks by.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pulsegate_wire::protocol::guilds::GuildId;
use pulsegate_wire::protocol::{AccountId, AreaId, UnitId};
use pulsegate_world::world::Unit;

use super::directory::Vacancy;
use super::matchmaker::Pool;

#[derive(Default, Component)]
pub struct Index {
    pub rooms: BTreeMap<AreaId, Entity>,
    /// Public drop-in rooms, by mode and map.
    pub arenas: BTreeMap<(String, String), BTreeSet<Vacancy>>,
    pub room_member_of: BTreeMap<AccountId, Entity>,
    /// In the order in which they sat down.
    pub room_members: Groups<AreaId>,
    /// Private rooms and private matches' parties.
    pub codes: BTreeMap<String, Entity>,
    pub party_of: BTreeMap<AccountId, Entity>,
    pub team_rooms: Groups<GuildId>,
    pub guildmates: Groups<GuildId>,
    /// Members, by each account that they have among their contacts.
    pub known_by: Groups<AccountId>,
    pub ticket_of: BTreeMap<AccountId, Entity>,
    /// By the tick since which they wait.
    pub tickets: Groups<u32>,
    /// By mode and queue.
    pub pools: BTreeMap<(String, String), Pool>,
    pub select_of: BTreeMap<AccountId, Entity>,
    /// By deadline.
    pub selects: Groups<u32>,
    /// By the tick since which they are away.
    pub absences: Groups<u32>,
    /// Members with invitations, by when the first lapses.
    pub invited: Groups<u32>,
    /// Members whose cached profiles must be read again.
    pub stale: BTreeMap<UnitId, Entity>,
}

/// Entities in order of a key, and of their ids within it.
pub type Groups<K> = BTreeMap<(K, UnitId), Entity>;

pub fn group(groups: &Groups<u32>, key: u32) -> impl Iterator<Item = Entity> {
    groups.range((key, 0)..=(key, UnitId::MAX)).map(|(_, entity)| *entity)
}

/// Those whose key is `key` or lower.
pub fn up_to(groups: &Groups<u32>, key: u32) -> Vec<Entity> {
    groups.range(..=(key, UnitId::MAX)).map(|(_, entity)| *entity).collect()
}

/// An entity that is entering the index, or leaving it.
#[derive(Clone, Copy)]
pub struct Entry {
    entity: Entity,
    pub id: UnitId,
    pub enters: bool,
}

impl Entry {
    pub fn under<K: Ord>(self, map: &mut BTreeMap<K, Entity>, key: K) {
        let old = if self.enters { map.insert(key, self.entity) } else { map.remove(&key) };
        assert_eq!(old, (!self.enters).then_some(self.entity), "one entity to a key");
    }

    pub fn among<K: Ord>(self, groups: &mut Groups<K>, key: K) {
        self.under(groups, (key, self.id));
    }
}

/// A component that is declared with `#[component(immutable, on_insert = enter::<Self>, on_discard = leave::<Self>)]`.
pub trait Indexed: Component {
    fn file(&self, entry: Entry, index: &mut Index);
}

pub fn enter<T: Indexed>(world: DeferredWorld, context: HookContext) {
    file::<T>(world, context.entity, true);
}

pub fn leave<T: Indexed>(world: DeferredWorld, context: HookContext) {
    file::<T>(world, context.entity, false);
}

fn file<T: Indexed>(mut world: DeferredWorld, entity: Entity, enters: bool) {
    let Unit { room, id } = *world.get::<Unit>(entity).expect("indexed components lie on units");
    // A lobby that is being unloaded goes before its units.
    let Ok([mut hall, unit]) = world.get_entity_mut([room, entity]) else { return };
    let mut index = hall.get_mut::<Index>().expect("the lobby's index");
    unit.get::<T>().expect("this hook's component").file(Entry { entity, id, enters }, &mut index);
}
