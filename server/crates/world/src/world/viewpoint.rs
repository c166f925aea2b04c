//! What a player, a spectator or a replay's viewer may see of a room.

use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::protocol::matches::{FollowableSeat, Following};
use pulsegate_wire::snapshot::{Audience, EVERYONE};

use super::personal_view::Scope;
use super::replication::Shown;
use super::seat::LastInput;
use super::{Eye, Holds, Room, Seat, Slot, Units, Views};

/// Who is looking at a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    /// The player or bot in this seat.
    Player(UnitId),
    /// Someone without a seat, who would like to see from this one.
    Spectator(Option<UnitId>),
    /// Like a spectator, of a match that is over.
    Replay(Option<UnitId>),
}

/// A seat's player, or without one a spectator.
impl From<Option<UnitId>> for Viewer {
    fn from(seat: Option<UnitId>) -> Self {
        seat.map_or(Self::Spectator(None), Self::Player)
    }
}

/// One room at one tick, for working out its viewers' viewpoints.
pub(super) struct Lookout<'a> {
    world: &'a World,
    units: &'a Units,
    views: &'a Views,
    is_finished: bool,
    has_personal_rows: bool,
    pub personal_audience: Audience,
}

#[derive(Default)]
pub(super) struct Viewpoint<'a> {
    /// The seat whose view it is.
    seat: Option<UnitId>,
    pub last_input: u32,
    holds: Option<&'a Holds>,
    /// None if it has no personal view.
    pub scope: Option<Scope>,
    /// No shared view that it holds is this audience's or a higher one's.
    audience_limit: Option<Audience>,
}

impl Viewpoint<'_> {
    /// The shared views that it holds, in ascending order, without [`EVERYONE`].
    #[inline]
    pub fn audiences(&self) -> impl Iterator<Item = Audience> + Clone {
        let is_shared =
            |audience: &Audience| *audience != EVERYONE && self.audience_limit.is_none_or(|it| *audience < it);
        self.holds.into_iter().flat_map(|holds| holds.0.iter().copied()).filter(is_shared)
    }
}

impl<'a> Lookout<'a> {
    #[inline]
    pub fn of(world: &'a World, room: Entity) -> Self {
        let (state, units, views) = world.entity(room).components::<(&Room, &Units, &Views)>();
        let has_personal_rows = views.replication.has(|shown| matches!(shown, Shown::Near(_) | Shown::Own));
        let personal_audience = views.replication.personal_audience();
        Self { world, units, views, is_finished: state.is_finished(), has_personal_rows, personal_audience }
    }

    /// None for a player whose seat has gone.
    #[inline]
    pub fn viewpoint(&self, viewer: Viewer) -> Option<Viewpoint<'a>> {
        match viewer {
            Viewer::Player(seat) => self.seat(seat, true),
            Viewer::Spectator(seat) | Viewer::Replay(seat) => Some(self.unseated(seat, self.is_over_for(viewer))),
        }
    }

    fn is_over_for(&self, viewer: Viewer) -> bool {
        self.is_finished || matches!(viewer, Viewer::Replay(_))
    }

    #[inline]
    fn seat(&self, seat: UnitId, sees_own_rows: bool) -> Option<Viewpoint<'a>> {
        let entity = self.world.entity(*self.units.seats.get(&seat)?);
        let scope = self.has_personal_rows.then(|| Scope::Seat {
            eye: entity.get::<Eye>().map_or(seat, |eye| eye.0),
            owner: sees_own_rows.then_some(seat),
        });
        let (last_input, audience_limit) = (entity.get::<LastInput>()?.0, scope.map(|_| self.personal_audience));
        Some(Viewpoint { seat: Some(seat), last_input, holds: entity.get(), scope, audience_limit })
    }

    fn unseated(&self, wanted: Option<UnitId>, is_over: bool) -> Viewpoint<'a> {
        if !self.may_follow(is_over) {
            return Viewpoint::default();
        }
        let first = || self.units.by_account.values().chain(self.units.seats.values()).next().copied();
        let fallback = || self.world.get::<super::Unit>(first().filter(|_| !is_over)?).map(|unit| unit.id);
        let seat = wanted.filter(|seat| self.units.seats.contains_key(seat)).or_else(fallback);
        match seat.and_then(|seat| self.seat(seat, is_over)) {
            Some(viewpoint) => Viewpoint { last_input: 0, ..viewpoint },
            None => Viewpoint { scope: is_over.then_some(Scope::All), ..Viewpoint::default() },
        }
    }

    fn may_follow(&self, is_over: bool) -> bool {
        let replication = &self.views.replication;
        (is_over || replication.has_open_seats) && replication.has(|shown| shown != Shown::Everyone)
    }

    /// What a viewer without a seat is told of their viewpoint.
    pub fn following(&self, viewer: Viewer) -> Following {
        let may_see_all = self.is_over_for(viewer);
        let listed = if self.may_follow(may_see_all) { Following::SEATS_MAX } else { 0 };
        let entry = |(&seat, &entity): (&UnitId, &Entity)| {
            let name = self.views.mask.name(seat, &self.world.get::<Seat>(entity)?.name);
            Some(FollowableSeat { seat, name, team: self.world.get::<Slot>(entity).map(|slot| slot.team) })
        };
        let seats = self.units.seats.iter().take(listed).filter_map(entry).collect();
        Following { seat: self.viewpoint(viewer).and_then(|viewpoint| viewpoint.seat), may_see_all, seats }
    }
}
