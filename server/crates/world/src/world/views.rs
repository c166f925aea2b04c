//! The rows that a room shows, by who may see them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::{Audience, EVERYONE, Layout, Table, View};

use super::interest::{Grid, Spot};
use super::mask::Mask;
use super::personal_view::Scope;
use super::replication::{Replication, Shown};
use super::shared_view::SharedView;
use super::{Holds, Person, Units};

/// How often the views of audiences that nobody holds are freed.
const SWEEP_TICKS: u32 = 64;

/// On a room's entity: what each audience sees.
#[derive(Component)]
pub struct Views {
    pub(super) replication: Arc<Replication>,
    by_audience: BTreeMap<Audience, SharedView>,
    /// Who sees each row whose audiences are chosen, by kind and unit.
    seen_by: BTreeMap<(usize, UnitId), Vec<Audience>>,
    /// The rows that are shown by distance, and those that only their seat sees, by kind.
    near: BTreeMap<usize, Grid>,
    own: BTreeMap<usize, Table>,
    changed: Vec<Audience>,
    /// Whether a row that not everyone sees has changed in this tick, and the last tick in which one did.
    hidden_changed: bool,
    hidden_changed_tick: u32,
    tick: u32,
    /// No client will name a baseline before this tick.
    pub(super) oldest_baseline: u32,
    pub(super) mask: Mask,
}

impl Views {
    pub(super) fn new(replication: Arc<Replication>) -> Self {
        let (by_audience, seen_by, near, own, changed, mask) = Default::default();
        let (hidden_changed, hidden_changed_tick, tick, oldest_baseline) = Default::default();
        Self {
            replication,
            by_audience,
            seen_by,
            near,
            own,
            changed,
            hidden_changed,
            hidden_changed_tick,
            tick,
            oldest_baseline,
            mask,
        }
    }

    /// The kinds of row that the room's mode replicates, with their fields.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.replication.layout
    }

    /// A copy of one audience's rows as they are now. Empty if it has never been shown any.
    pub fn view(&self, audience: Audience) -> View {
        self.by_audience.get(&audience).map_or_else(|| View::empty(self.layout()), |shared| shared.draft.clone())
    }

    /// How many audiences take up memory.
    pub fn audience_count(&self) -> usize {
        self.by_audience.len()
    }

    /// Whether a new version of that audience's view has been published after `tick`.
    pub fn has_changed_since(&self, audience: Audience, tick: u32) -> bool {
        self.by_audience.get(&audience).is_some_and(|shared| shared.has_changed_since(tick))
    }

    pub(super) fn has_personal_change_since(&self, tick: u32) -> bool {
        self.hidden_changed_tick > tick
    }

    /// The audience's view as a difference from that of tick `baseline`; whole if that is none or forgotten.
    #[inline]
    pub fn encoding(&mut self, audience: Audience, baseline: Option<u32>) -> &[u8] {
        let Self { replication, by_audience, tick, .. } = self;
        let layout = &*replication.layout;
        let shared = by_audience.entry(audience).or_insert_with(|| SharedView::new(View::empty(layout), *tick));
        shared.encoding(layout, *tick, baseline)
    }

    /// Replaces the rows of `view` with those of a scope, and `remoteness` with theirs, in the same order.
    pub(super) fn gather(&self, scope: Scope, view: &mut View, remoteness: &mut Vec<f32>) {
        let mut seen = Vec::with_capacity(remoteness.len() + 16);
        remoteness.clear();
        for (kind, table) in view.0.iter_mut().enumerate() {
            let table = Arc::make_mut(table);
            table.clear();
            let (near, own) = (self.near.get(&kind), self.own.get(&kind));
            let Scope::Seat { eye, owner } = scope else {
                self.hidden_rows(kind).for_each(|(unit, fields)| table.push(unit, fields));
                continue;
            };
            if let Some((owner, fields)) = owner.and_then(|owner| Some((owner, own?.get(owner)?))) {
                table.push(owner, fields);
                remoteness.push(0.0);
            } else if let Some((grid, from)) = near.and_then(|grid| Some((grid, self.spot(eye)?))) {
                grid.look(eye, from, &mut seen);
                seen.iter().for_each(|it| table.push(it.unit, it.fields));
                remoteness.extend(seen.iter().map(|it| it.remoteness));
            }
        }
    }

    fn spot(&self, unit: UnitId) -> Option<Spot> {
        self.near.values().find_map(|grid| grid.get(unit)).map(|(spot, _)| spot)
    }

    /// Every row of a kind that some seats could see and others not, in order of unit.
    fn hidden_rows(&self, kind: usize) -> impl Iterator<Item = (UnitId, &[i32])> {
        let near = self.near.get(&kind).into_iter().flat_map(Grid::rows).map(|(unit, _, fields)| (unit, fields));
        let chosen = self.seen_by.range((kind, 0)..=(kind, UnitId::MAX)).filter(|(_, by)| !by.contains(&EVERYONE));
        let chosen = chosen.filter_map(move |(&(_, unit), audiences)| {
            Some((unit, self.by_audience[audiences.first()?].draft.0[kind].get(unit)?))
        });
        near.chain(self.own.get(&kind).into_iter().flat_map(Table::rows)).chain(chosen)
    }

    /// Shows a row to an audience, or with `None` hides it.
    #[inline]
    pub(super) fn put(&mut self, audience: Audience, kind: usize, unit: UnitId, fields: Option<&[i32]>) {
        let layout = &*self.replication.layout;
        let masked = fields.and_then(|fields| self.mask.row(&layout.0[kind], unit, fields));
        let fields = masked.as_deref().or(fields);
        let shared =
            self.by_audience.entry(audience).or_insert_with(|| SharedView::new(View::empty(layout), self.tick));
        let table = &mut shared.draft.0[kind];
        match fields {
            _ if table.get(unit) == fields => return,
            Some(fields) => Arc::make_mut(table).set(unit, fields),
            None => Arc::make_mut(table).remove(unit),
        }
        self.hidden_changed |= matches!(self.replication.sources[kind].shown, Shown::Chosen(_));
        if !std::mem::replace(&mut shared.changed, true) {
            self.changed.push(audience);
        }
    }

    /// Shows a row to these audiences, and hides it from those that had it before.
    pub(super) fn put_for(&mut self, audiences: &[Audience], kind: usize, unit: UnitId, fields: &[i32]) {
        let seen_by = self.seen_by.entry((kind, unit)).or_default();
        if seen_by != audiences {
            let formers = std::mem::replace(seen_by, audiences.to_vec());
            for former in formers.into_iter().filter(|former| !audiences.contains(former)) {
                self.put(former, kind, unit, None);
            }
        }
        audiences.iter().for_each(|audience| self.put(*audience, kind, unit, Some(fields)));
    }

    /// Shows a row by distance, or without a spot to its own seat.
    pub(super) fn put_personal(&mut self, spot: Option<Spot>, kind: usize, unit: UnitId, fields: &[i32]) {
        let masked = self.mask.row(&self.replication.layout.0[kind], unit, fields);
        let fields = masked.as_deref().unwrap_or(fields);
        if let (Some(spot), Shown::Near(sight)) = (spot, self.replication.sources[kind].shown) {
            self.hidden_changed |= self.near.entry(kind).or_insert_with(|| Grid::new(sight)).set(unit, spot, fields);
        } else {
            let table = self.own.entry(kind).or_insert_with(|| Table::new(1 + fields.len()));
            self.hidden_changed |= table.get(unit) != Some(fields);
            table.set(unit, fields);
        }
    }

    /// Takes these people's names out of the rows that there are, and of all later ones.
    pub(super) fn hide(&mut self, deleted: &[Person]) {
        if deleted.is_empty() {
            return;
        }
        self.mask.deleted.extend_from_slice(deleted);
        let views: Vec<_> = self.by_audience.iter().map(|(audience, it)| (*audience, it.draft.clone())).collect();
        for (audience, view) in views {
            for (kind, table) in view.0.iter().enumerate() {
                table.rows().for_each(|(unit, fields)| self.put(audience, kind, unit, Some(fields)));
            }
        }
        for (kind, grid) in std::mem::take(&mut self.near) {
            grid.rows().for_each(|(unit, spot, fields)| self.put_personal(Some(spot), kind, unit, fields));
        }
        for (kind, table) in std::mem::take(&mut self.own) {
            table.rows().for_each(|(unit, fields)| self.put_personal(None, kind, unit, fields));
        }
    }

    /// Hides the rows that stood on a component that is being removed.
    pub(super) fn forget(&mut self, unit: UnitId, component: ComponentId) {
        for kind in 0..self.replication.sources.len() {
            let source = self.replication.sources[kind];
            match source.shown {
                _ if source.component != component && source.shown != Shown::Chosen(component) => {}
                Shown::Everyone => self.put(EVERYONE, kind, unit, None),
                Shown::Chosen(_) => {
                    let audiences = self.seen_by.remove(&(kind, unit)).unwrap_or_default();
                    audiences.into_iter().for_each(|audience| self.put(audience, kind, unit, None));
                }
                Shown::Near(_) | Shown::Own => {
                    self.near.entry(kind).and_modify(|grid| grid.remove(unit));
                    self.own.entry(kind).and_modify(|table| table.remove(unit));
                    self.hidden_changed = true;
                }
            }
        }
    }

    /// Makes a room's rows those of this tick.
    #[inline]
    pub(super) fn publish(world: &mut World, room: Entity, tick: u32) {
        let views = world.get_mut::<Self>(room).expect("a room").into_inner();
        let sweeps = std::mem::replace(&mut views.tick, tick) != tick && tick.is_multiple_of(SWEEP_TICKS);
        if std::mem::take(&mut views.hidden_changed) {
            views.hidden_changed_tick = tick;
        }
        for audience in views.changed.drain(..) {
            views.by_audience.get_mut(&audience).expect("it was changed").publish(tick, views.oldest_baseline);
        }
        if sweeps && views.by_audience.len() > 1 {
            let seats = world.get::<Units>(room).expect("a room").seats();
            let held = seats.filter_map(|seat| world.get::<Holds>(seat)).flat_map(|holds| &holds.0);
            let held: BTreeSet<Audience> = held.copied().chain([EVERYONE]).collect();
            let mut views = world.get_mut::<Self>(room).expect("a room");
            views.by_audience.retain(|audience, shared| held.contains(audience) || shared.shed());
        }
    }
}
