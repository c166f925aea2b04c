//! An entity for each unit in view, with a component for each of its rows.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use bevy_app::{App, PreUpdate};
use bevy_ecs::prelude::*;
use pulsegate_net::PolledClient;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::{Layout, Row, Table};

use crate::PulsegateSystems;

pub fn plugin(app: &mut App) {
    app.init_resource::<Units>().configure_sets(PreUpdate, Kinds.in_set(PulsegateSystems::Mirror));
    app.add_systems(PreUpdate, (follow_stay.before(Kinds), despawn_gone.after(Kinds)).in_set(PulsegateSystems::Mirror));
}

/// Adds [`MirrorApp::mirror`] to an app.
pub trait MirrorApp {
    /// Keeps a [`Mirrored<R>`] on the entity of each unit that has this row. Call it once for a kind.
    fn mirror<R: Row + PartialEq + Send + Sync>(&mut self) -> &mut Self;
}

impl MirrorApp for App {
    fn mirror<R: Row + PartialEq + Send + Sync>(&mut self) -> &mut Self {
        self.add_systems(PreUpdate, mirror::<R>.in_set(Kinds))
    }
}

/// The unit that an entity stands for. It is despawned with its last mirrored row, and when the stay ends.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unit(pub UnitId);

/// Marks the player's own unit.
#[derive(Component, Debug, Clone, Copy)]
pub struct Own;

/// A row as of the newest snapshot. It counts as changed only when it differs.
#[derive(Component, Debug, PartialEq)]
pub struct Mirrored<R: Send + Sync + 'static>(pub R);

impl<R: Send + Sync> Deref for Mirrored<R> {
    type Target = R;

    fn deref(&self) -> &R {
        &self.0
    }
}

/// Finds a unit's entity, as for a row that names another unit.
#[derive(Resource, Debug, Default)]
pub struct Units {
    /// With the number of its mirrored rows.
    entities: HashMap<UnitId, (Entity, u32)>,
    /// Every stay has one of its own, whichever client it is of.
    layout: Option<Arc<Layout>>,
    /// Counts the stays, and the times between them.
    generation: u64,
}

impl Units {
    /// `None` if it has no mirrored row in view.
    pub fn get(&self, id: UnitId) -> Option<Entity> {
        self.entities.get(&id).map(|(entity, _)| *entity)
    }
}

#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Kinds;

/// What one kind has mirrored so far.
#[derive(Default)]
struct Known {
    generation: u64,
    tables: Vec<Arc<Table>>,
    /// Each unit's entity, and the last pass that has seen it.
    rows: HashMap<UnitId, (Entity, u64)>,
    pass: u64,
}

fn follow_stay(client: Option<NonSend<PolledClient>>, mut units: ResMut<Units>, mut commands: Commands) {
    let layout = client.as_ref().and_then(|client| client.session().frame()).map(|frame| &frame.layout);
    if layout.map(Arc::as_ptr) != units.layout.as_ref().map(Arc::as_ptr) {
        units.entities.drain().for_each(|(_, (entity, _))| commands.entity(entity).try_despawn());
        (units.layout, units.generation) = (layout.cloned(), units.generation + 1);
    }
}

fn mirror<R: Row + PartialEq + Send + Sync>(
    client: Option<NonSend<PolledClient>>,
    mut units: ResMut<Units>,
    mut known: Local<Known>,
    mut mirrored: Query<&mut Mirrored<R>>,
    mut commands: Commands,
) {
    let Some(room) = client.as_ref().and_then(|client| client.session().room()) else { return };
    let Some(frame) = room.frame() else { return };
    if known.generation != units.generation {
        *known = Known { generation: units.generation, ..Known::default() };
    }
    if frame.tables::<R>().map(Arc::as_ptr).eq(known.tables.iter().map(Arc::as_ptr)) {
        return;
    }
    known.tables = frame.tables::<R>().cloned().collect();
    known.pass += 1;
    let pass = known.pass;

    for (id, row) in frame.rows::<R>() {
        if let Some((entity, seen)) = known.rows.get_mut(&id) {
            *seen = pass;
            if let Ok(mut old) = mirrored.get_mut(*entity) {
                old.set_if_neq(Mirrored(row));
            }
            continue;
        }
        let (entity, rows) = units
            .entities
            .entry(id)
            .or_insert_with(|| (commands.spawn(Unit(id)).insert_if(Own, || room.seat() == Some(id)).id(), 0));
        *rows += 1;
        // The app may have despawned it.
        commands.entity(*entity).try_insert(Mirrored(row));
        known.rows.insert(id, (*entity, pass));
    }
    for (id, (entity, _)) in known.rows.extract_if(|_, (_, seen)| *seen != pass) {
        commands.entity(entity).try_remove::<Mirrored<R>>();
        units.entities.entry(id).and_modify(|(_, rows)| *rows -= 1);
    }
}

/// After all kinds, so that a unit which trades one row for another keeps its entity.
fn despawn_gone(mut units: ResMut<Units>, mut commands: Commands) {
    if units.is_changed() {
        let gone = units.entities.extract_if(|_, (_, rows)| *rows == 0);
        gone.for_each(|(_, (entity, _))| commands.entity(entity).try_despawn());
    }
}
