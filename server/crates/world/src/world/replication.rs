//! The systems that turn changed components into rows.

use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use pulsegate_wire::snapshot::{Audience, EVERYONE, Kind, Layout, Row};

use super::{BytesPerSecond, Seat, Sight, Spot, Unit, Views};

/// A component that says who may see another. See [`ModeApp::replicate_for`](super::ModeApp::replicate_for).
pub trait Audiences: Component {
    /// The audiences that may see the entity's row now. With none, it is hidden from all.
    fn audiences(&self) -> impl Iterator<Item = Audience>;
}

/// What a mode shows, and to whom.
#[derive(Clone, Default)]
pub(super) struct Replication {
    pub layout: Arc<Layout>,
    /// For each kind of the layout.
    pub sources: Vec<Source>,
    pub budget: BytesPerSecond,
    pub has_open_seats: bool,
}

/// The component behind one kind of row.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub component: ComponentId,
    pub shown: Shown,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shown {
    Everyone,
    /// To the audiences that this component names.
    Chosen(ComponentId),
    Near(Sight),
    Own,
}

impl Replication {
    pub fn add(&mut self, kind: Kind, source: Source) -> usize {
        assert!(self.layout.0.iter().all(|other| other.name != kind.name), "two rows are named {}", kind.name);
        if let Shown::Near(Sight(sight)) = source.shown {
            assert!(sight > 0.0 && sight.is_finite(), "the sight of the row {} must be above 0", kind.name);
        }
        Arc::make_mut(&mut self.layout).0.push(kind);
        self.sources.push(source);
        self.sources.len() - 1
    }

    pub fn has(&self, is_wanted: impl Fn(Shown) -> bool) -> bool {
        self.sources.iter().any(|source| is_wanted(source.shown))
    }

    /// The audience under which a client's personal view travels. It comes last, and is short where it can be.
    pub fn personal_audience(&self) -> Audience {
        if self.has(|shown| matches!(shown, Shown::Chosen(_))) { Audience::MAX } else { 1 }
    }
}

type AllViews<'w, 's> = Query<'w, 's, &'static mut Views, Allow<Disabled>>;
type ChangedRows<'w, 's, T> = Query<'w, 's, (&'static Unit, &'static T), (Changed<T>, Allow<Disabled>)>;
type ChangedPairs<'w, 's, T, A> =
    Query<'w, 's, (&'static Unit, &'static T, &'static A), (Or<(Changed<T>, Changed<A>)>, Allow<Disabled>)>;

fn blank<R: Row>() -> Vec<i32> {
    vec![0; Kind::of::<R>().width() - 1]
}

/// The system that shows the changed `T`s to everyone.
pub(super) fn show<T: Component, R: Row>(kind: usize, row: impl Fn(&T) -> R) -> impl FnMut(ChangedRows<T>, AllViews) {
    let mut fields = blank::<R>();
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
    let mut fields = blank::<R>();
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
    let (mut fields, mut audiences) = (blank::<R>(), Vec::new());
    move |changed, mut views| {
        for (unit, component, chooser) in &changed {
            row(component).write(&mut fields);
            audiences.clear();
            audiences.extend(chooser.audiences());
            views.get_mut(unit.room).expect("a unit's room exists").put_for(&audiences, kind, unit.id, &fields);
        }
    }
}

/// The system that shows the changed `T`s to the seats near their spot, or without one to their own seat.
pub(super) fn show_personally<T: Component, R: Row>(
    kind: usize,
    place: impl Fn(&T) -> (Option<Spot>, R),
) -> impl FnMut(ChangedRows<T>, AllViews) {
    let mut fields = blank::<R>();
    move |changed, mut views| {
        for (unit, component) in &changed {
            let (spot, row) = place(component);
            row.write(&mut fields);
            views.get_mut(unit.room).expect("a unit's room exists").put_personal(spot, kind, unit.id, &fields);
        }
    }
}
