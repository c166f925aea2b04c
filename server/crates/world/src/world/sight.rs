//! What each seat and spectator gets to see of a room.

use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::matches::Entered;
use pulsegate_wire::protocol::{AreaId, UnitId};
use pulsegate_wire::snapshot::{Audience, EVERYONE, Frame, Layout};

use super::mask::Briefer;
use super::seat::LastInput;
use super::{Holds, Person, Room, Shard, Units, Views, Watcher};

struct Sight<'a> {
    last_input: u32,
    holds: Option<&'a Holds>,
}

impl<'a> Sight<'a> {
    /// None if there is no such seat.
    #[inline]
    fn of(world: &'a World, units: &Units, seat: Option<UnitId>) -> Option<Self> {
        let Some(seat) = seat else { return Some(Self { last_input: 0, holds: None }) };
        let entity = world.entity(*units.seats.get(&seat)?);
        Some(Self { last_input: entity.get::<LastInput>()?.0, holds: entity.get() })
    }

    /// In ascending order, without [`EVERYONE`].
    #[inline]
    fn audiences(&self) -> impl Iterator<Item = Audience> + Clone {
        self.holds.into_iter().flat_map(|holds| holds.0.iter().copied()).filter(|audience| *audience != EVERYONE)
    }
}

impl Shard {
    fn sight(&self, area: AreaId, seat: Option<UnitId>) -> Option<Sight<'_>> {
        let (world, room) = self.world(area)?;
        Sight::of(world, world.get(room)?, seat)
    }

    /// What a client is told before its first snapshot. None if there is no such seat.
    pub fn entered(&self, area: AreaId, seat: Option<UnitId>, incarnation: u16) -> Option<Entered> {
        let (room, views) = (self.room(area)?, self.get::<Views>(area, 0)?);
        let briefing = match views.mask.spec(room.spec()) {
            Some(masked) => (self.get::<Briefer>(area, 0)?.0)(&masked)?,
            None => self.briefing(area)?.clone(),
        };
        Some(Entered {
            mode: room.spec().mode.clone(),
            map: room.spec().map.clone(),
            incarnation,
            seat,
            last_input: self.sight(area, seat)?.last_input,
            tick_rate: room.tick_rate(),
            layout: Layout::clone(views.layout()),
            input: room.input_fields().into(),
            briefing,
        })
    }

    /// For a room that has just been loaded: it shows these people's names nowhere.
    pub fn hide_names(&mut self, area: AreaId, deleted: &[Person]) {
        let Some((world, room)) = self.world_mut(area) else { return };
        let tick = world.get::<Room>(room).expect("a room").tick();
        let mut views = world.get_mut::<Views>(room).expect("a room");
        views.hide(deleted);
        views.publish(tick);
    }

    /// What a client in this seat, or with `None` a spectator, has after decoding this tick's snapshot.
    pub fn frame(&self, area: AreaId, seat: Option<UnitId>) -> Option<Frame> {
        let (views, sight) = (self.get::<Views>(area, 0)?, self.sight(area, seat)?);
        let audiences = [EVERYONE].into_iter().chain(sight.audiences());
        Some(Frame {
            layout: views.layout().clone(),
            tick: self.room(area)?.tick(),
            last_input: sight.last_input,
            views: audiences.map(|audience| (audience, views.view(audience))).collect(),
        })
    }

    /// Gives `send` this tick's snapshot for each of a room's watchers that is due one, by way of `buffer`. A
    /// watcher whose seat has gone is dropped.
    pub fn snapshots<K>(
        &mut self,
        area: AreaId,
        watchers: &mut Vec<(K, Watcher)>,
        buffer: &mut Vec<u8>,
        mut send: impl FnMut(&K, &[u8]),
    ) {
        let Some(steady) = self.mode(area).map(|mode| mode.steady) else { return };
        let (world, room) = self.world_mut(area).expect("a room with a mode");
        let (tick, units) = (world.get::<Room>(room).expect("a room").tick(), world.get(room).expect("a room"));
        watchers.retain_mut(|(_, watcher)| {
            let sight = Sight::of(world, units, watcher.seat);
            sight.map(|sight| watcher.follow(tick, sight.last_input, sight.audiences())).is_some()
        });
        let views = world.get_mut::<Views>(room).expect("a room").into_inner();
        views.oldest_baseline = watchers.iter().map(|(_, watcher)| watcher.oldest_baseline()).min().unwrap_or(tick);
        for (key, watcher) in watchers {
            buffer.clear();
            if watcher.write(views, tick, steady, buffer) {
                send(key, buffer);
            }
        }
    }

    /// What a seat would be sent now if its client held the snapshot of tick `baseline`. Nothing if none is due.
    pub fn snapshot(&mut self, area: AreaId, seat: UnitId, baseline: Option<u32>, out: &mut Vec<u8>) {
        let Some(sight) = self.sight(area, Some(seat)) else { return };
        let watcher = Watcher::holding(seat, baseline.unwrap_or(0), sight.audiences());
        self.snapshots(area, &mut vec![((), watcher)], out, |_, _| {});
        // The next call may name any baseline.
        let (world, room) = self.world_mut(area).expect("a room with a seat");
        world.get_mut::<Views>(room).expect("a room").oldest_baseline = 0;
    }
}
