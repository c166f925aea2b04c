//! Bevy's relationships between units. The target's list is what is saved, since that also holds their order.

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::relationship::Relationship;
use bevy_ecs::world::DeferredWorld;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::unpack::{Unreadable, unpack};

use super::saving::{SavedType, SavedUnits, Settling};
use super::{Room, Unit, Units};

type AllUnits<'w, 's> = Query<'w, 's, &'static Unit, Allow<Disabled>>;

pub(super) fn saved_type<R: Relationship>(component: ComponentId) -> SavedType {
    SavedType {
        component,
        insert: restore::<R>,
        show: |world, entity| {
            let sources = world.get::<R::RelationshipTarget>(entity)?.iter();
            Some(sources.filter_map(|source| Some(world.get::<Unit>(source)?.id)).collect())
        },
    }
}

/// Like [`settle`](super::saving::settle), with unit ids in place of entities.
pub(super) fn settle<R: Relationship>(
    name: &'static str,
    component: ComponentId,
) -> impl FnMut(SavedUnits<R::RelationshipTarget>, AllUnits, Settling) {
    move |targets, units, mut settling| {
        for (unit, sources) in &targets {
            settling.enter(unit, (name, component), sources.last_changed(), &|fields| {
                let ids: Vec<UnitId> = units.iter_many(sources.iter()).flatten().map(|unit| unit.id).collect();
                rmp_serde::encode::write(fields, &ids)
            });
        }
    }
}

fn restore<R: Relationship>(target: &mut EntityWorldMut, fields: &[u8]) -> Result<(), Unreadable> {
    let room = target.get::<Unit>().expect("a unit").room;
    let units = target.world().get::<Units>(room).expect("a room");
    let ids: Vec<UnitId> = unpack(fields)?;
    let known: Vec<Option<Entity>> = ids.iter().map(|id| units.get(*id)).collect();
    // A unit with no saved component is named only here.
    let sources: Vec<Entity> = target.world_scope(|world| {
        let spawn =
            |(id, known): (UnitId, Option<Entity>)| known.unwrap_or_else(|| world.spawn(Unit { room, id }).id());
        ids.into_iter().zip(known).map(spawn).collect()
    });
    target.insert(R::RelationshipTarget::with_capacity(sources.len())).add_related::<R>(&sources);
    Ok(())
}

/// The `on_add` hook. `with_child` and its kin spawn entities that are in no room, so each joins its parent's.
pub(super) fn adopt<R: Relationship>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if world.get::<Unit>(entity).is_none() {
        world.commands().queue(move |world: &mut World| join_room::<R>(world, entity));
    }
}

fn join_room<R: Relationship>(world: &mut World, mut entity: Entity) {
    let mut outsiders = Vec::new();
    let room = loop {
        match (world.get::<Unit>(entity), world.get::<R>(entity)) {
            (Some(unit), _) => break unit.room,
            (None, Some(parent)) if !outsiders.contains(&entity) => {
                outsiders.push(std::mem::replace(&mut entity, parent.get()));
            }
            _ => return,
        }
    };
    for entity in outsiders.into_iter().rev() {
        let unit = Room::free_unit(world, room);
        world.entity_mut(entity).insert(unit);
    }
}
