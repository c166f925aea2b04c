//! Replicated components, kept as a view for each audience with its recent versions.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::{Audience, BASELINES_MAX, EVERYONE, Kind, Layout, Row, Span, View, encode_view};

use super::mask::Mask;
use super::{Person, Seat, Unit};

const CHECKSUM_EVERY_TICKS: u32 = 32;
/// A version that was replaced longer ago is dropped, or each slowly changing view would come to hold its full count.
const REPLACED_TICKS_MAX: u32 = 300;

/// A component that says who may see another. See [`ModeApp::replicate_for`](super::ModeApp::replicate_for).
pub trait Audiences: Component {
    /// The audiences that may see the entity's row now. With none, it is hidden from all.
    fn audiences(&self) -> impl Iterator<Item = Audience>;
}

/// The components behind one kind of row.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub component: ComponentId,
    pub audiences: Option<ComponentId>,
}

/// On a room's entity: what each audience sees.
#[derive(Component)]
pub struct Views {
    layout: Arc<Layout>,
    sources: Arc<[Source]>,
    by_audience: BTreeMap<Audience, Versions>,
    /// Who sees each row whose audiences are chosen, by unit and kind.
    seen_by: BTreeMap<(UnitId, usize), Vec<Audience>>,
    changed: Vec<Audience>,
    tick: u32,
    /// No client will name a baseline before this tick.
    pub(super) oldest_baseline: u32,
    pub(super) mask: Mask,
}

struct Versions {
    draft: View,
    changed: bool,
    /// Each with the tick from which it held, oldest first.
    published: VecDeque<(u32, View)>,
    /// Encodings made at `encoded_tick`, by baseline tick, shared between clients.
    encodings: Vec<(Option<u32>, Range<usize>)>,
    encoded: Vec<u8>,
    encoded_tick: u32,
}

impl Views {
    pub(super) fn new(layout: Arc<Layout>, sources: Arc<[Source]>) -> Self {
        let (by_audience, seen_by, mask) = Default::default();
        Self { layout, sources, by_audience, seen_by, changed: Vec::new(), tick: 0, oldest_baseline: 0, mask }
    }

    /// The kinds of row that the room's mode replicates, with their fields.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// A copy of one audience's rows as they are now. Empty if it has never been shown any.
    pub fn view(&self, audience: Audience) -> View {
        self.by_audience.get(&audience).map_or_else(|| View::empty(&self.layout), |versions| versions.draft.clone())
    }

    /// Whether a new version of that audience's view has been published after `tick`.
    pub fn has_changed_since(&self, audience: Audience, tick: u32) -> bool {
        let newest = self.by_audience.get(&audience).and_then(|versions| versions.published.back());
        newest.is_some_and(|(since, _)| *since > tick)
    }

    /// The audience's view as a difference from that of tick `baseline`; whole if that is none or forgotten.
    #[inline]
    pub fn encoding(&mut self, audience: Audience, baseline: Option<u32>) -> &[u8] {
        let Self { layout, by_audience, tick, .. } = self;
        let versions = by_audience.entry(audience).or_insert_with(|| Versions::new(layout, *tick));
        if std::mem::replace(&mut versions.encoded_tick, *tick) != *tick {
            versions.encodings.clear();
            versions.encoded.clear();
        }
        if let Some((_, range)) = versions.encodings.iter().find(|(made_for, _)| *made_for == baseline) {
            return &versions.encoded[range.clone()];
        }
        let before = baseline.and_then(|baseline| versions.published.iter().rfind(|(since, _)| *since <= baseline));
        let span = Span { tick: *tick, age: baseline.map_or(0, |baseline| *tick - baseline) };
        let checked = before.is_none() || tick.is_multiple_of(CHECKSUM_EVERY_TICKS) || span.age > CHECKSUM_EVERY_TICKS;
        let start = versions.encoded.len();
        encode_view(layout, before.map(|(_, view)| view), &versions.draft, span, checked, &mut versions.encoded);
        versions.encodings.push((baseline, start..versions.encoded.len()));
        &versions.encoded[start..]
    }

    /// Shows a row to an audience, or with `None` hides it.
    #[inline]
    fn put(&mut self, audience: Audience, kind: usize, unit: UnitId, fields: Option<&[i32]>) {
        let masked = fields.and_then(|fields| self.mask.row(&self.layout.0[kind], unit, fields));
        let fields = masked.as_deref().or(fields);
        let versions = self.by_audience.entry(audience).or_insert_with(|| Versions::new(&self.layout, self.tick));
        let table = &mut versions.draft.0[kind];
        match fields {
            _ if table.get(unit) == fields => return,
            Some(fields) => Arc::make_mut(table).set(unit, fields),
            None => Arc::make_mut(table).remove(unit),
        }
        if !std::mem::replace(&mut versions.changed, true) {
            self.changed.push(audience);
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
    }

    /// Hides the rows that stood on a component that is being removed.
    pub(super) fn forget(&mut self, unit: UnitId, component: ComponentId) {
        for kind in 0..self.sources.len() {
            match self.sources[kind] {
                Source { component: source, audiences: None } if source == component => {
                    self.put(EVERYONE, kind, unit, None)
                }
                Source { component: source, audiences: Some(chooser) } if [source, chooser].contains(&component) => {
                    for audience in self.seen_by.remove(&(unit, kind)).unwrap_or_default() {
                        self.put(audience, kind, unit, None);
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn publish(&mut self, tick: u32) {
        self.tick = tick;
        for audience in self.changed.drain(..) {
            let versions = self.by_audience.get_mut(&audience).expect("it was changed");
            versions.changed = false;
            while versions.published.get(1).is_some_and(|(since, _)| tick - since > REPLACED_TICKS_MAX) {
                versions.published.pop_front();
            }
            let (published, mut view) = (&mut versions.published, View::default());
            // Versions that go soon give their memory to the next ones while it is still in the cache.
            while published.len() == BASELINES_MAX
                || published.get(1).is_some_and(|next| next.0 <= self.oldest_baseline)
            {
                view = published.pop_front().expect("it is not empty").1;
            }
            view.0.clone_from(&versions.draft.0);
            versions.published.push_back((tick, view));
        }
    }
}

impl Versions {
    fn new(layout: &Layout, tick: u32) -> Self {
        let draft = View::empty(layout);
        // Before its first publication a loaded room knows nothing of earlier ticks.
        let published = (tick > 0).then(|| (tick, draft.clone())).into_iter().collect();
        Self { draft, changed: false, published, encodings: Vec::new(), encoded: Vec::new(), encoded_tick: 0 }
    }
}

type AllViews<'w, 's> = Query<'w, 's, &'static mut Views, Allow<Disabled>>;
type ChangedRows<'w, 's, T> = Query<'w, 's, (&'static Unit, &'static T), (Changed<T>, Allow<Disabled>)>;
type ChangedPairs<'w, 's, T, A> =
    Query<'w, 's, (&'static Unit, &'static T, &'static A), (Or<(Changed<T>, Changed<A>)>, Allow<Disabled>)>;

/// The system that shows the changed `T`s to everyone.
pub(super) fn show<T: Component, R: Row>(kind: usize, row: impl Fn(&T) -> R) -> impl FnMut(ChangedRows<T>, AllViews) {
    let mut fields = vec![0; Kind::of::<R>().width() - 1];
    move |changed, mut views| {
        for (unit, component) in &changed {
            row(component).write(&mut fields);
            views.get_mut(unit.room).expect("a unit's room exists").put(EVERYONE, kind, unit.id, Some(&fields));
        }
    }
}

/// Like [`show`], for a row that is also made of the seat.
pub(super) fn show_seat<T: Component, R: Row>(
    kind: usize,
    row: impl Fn(&Seat, &T) -> R,
) -> impl FnMut(ChangedPairs<T, Seat>, AllViews) {
    let mut fields = vec![0; Kind::of::<R>().width() - 1];
    move |changed, mut views| {
        for (unit, component, seat) in &changed {
            row(seat, component).write(&mut fields);
            views.get_mut(unit.room).expect("a unit's room exists").put(EVERYONE, kind, unit.id, Some(&fields));
        }
    }
}

/// The system that shows the changed `T`s to those whom `A` names, and hides them from those whom it no longer does.
pub(super) fn show_for<T: Component, A: Audiences, R: Row>(
    kind: usize,
    row: impl Fn(&T) -> R,
) -> impl FnMut(ChangedPairs<T, A>, AllViews) {
    let mut fields = vec![0; Kind::of::<R>().width() - 1];
    move |changed, mut views| {
        for (unit, component, chooser) in &changed {
            row(component).write(&mut fields);
            let mut views = views.get_mut(unit.room).expect("a unit's room exists");
            let seen_by = views.seen_by.entry((unit.id, kind)).or_default();
            if !chooser.audiences().eq(seen_by.iter().copied()) {
                let formers = std::mem::replace(seen_by, chooser.audiences().collect());
                for former in formers.into_iter().filter(|former| chooser.audiences().all(|now| now != *former)) {
                    views.put(former, kind, unit.id, None);
                }
            }
            chooser.audiences().for_each(|audience| views.put(audience, kind, unit.id, Some(&fields)));
        }
    }
}
