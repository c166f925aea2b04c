//! What a shard sends those who look at its rooms.

use pulsegate_wire::protocol::matches::{Entered, Following};
use pulsegate_wire::protocol::{AreaId, UnitId};
use pulsegate_wire::snapshot::{EVERYONE, Frame, Layout, View};

use super::mask::Briefer;
use super::viewpoint::Lookout;
use super::{Person, Room, Shard, Viewer, Views, Watcher};

impl Shard {
    fn lookout(&self, area: AreaId) -> Option<Lookout<'_>> {
        self.world(area).map(|(world, room)| Lookout::of(world, room))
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
            last_input: self.lookout(area)?.viewpoint(seat.into())?.last_input,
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
        world.get_mut::<Views>(room).expect("a room").hide(deleted);
        Views::publish(world, room, tick);
    }

    /// What a viewer's client has after decoding this tick's snapshot, if its budget holds nothing back.
    pub fn frame(&self, area: AreaId, viewer: impl Into<Viewer>) -> Option<Frame> {
        let (views, lookout) = (self.get::<Views>(area, 0)?, self.lookout(area)?);
        let viewpoint = lookout.viewpoint(viewer.into())?;
        let shared =
            [EVERYONE].into_iter().chain(viewpoint.audiences()).map(|audience| (audience, views.view(audience)));
        let personal = viewpoint.scope.map(|scope| {
            let mut view = View::empty(views.layout());
            views.gather(scope, &mut view, &mut Vec::new());
            (lookout.personal_audience, view)
        });
        Some(Frame {
            layout: views.layout().clone(),
            tick: self.room(area)?.tick(),
            last_input: viewpoint.last_input,
            views: shared.chain(personal).collect(),
        })
    }

    /// Whose view a watcher without a seat is shown, if they have yet to be told. Call it once a server tick.
    #[inline]
    pub fn following<'a>(&self, area: AreaId, watcher: &'a mut Watcher) -> Option<&'a Following> {
        watcher.news(|viewer| Some(self.lookout(area)?.following(viewer)))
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
        let (state, lookout) = (world.get::<Room>(room).expect("a room"), Lookout::of(world, room));
        let (tick, tick_rate) = (state.tick(), state.tick_rate());
        watchers
            .retain_mut(|(_, watcher)| lookout.viewpoint(watcher.viewer).map(|it| watcher.take(tick, &it)).is_some());
        let views = world.get_mut::<Views>(room).expect("a room").into_inner();
        views.oldest_baseline = watchers.iter().map(|(_, watcher)| watcher.oldest_baseline()).min().unwrap_or(tick);
        for (key, watcher) in watchers {
            buffer.clear();
            if watcher.write(views, tick, tick_rate, steady, buffer) {
                send(key, buffer);
            }
        }
    }

    /// What a seat would be sent now if its client held the snapshot of tick `baseline`. Nothing if none is due.
    pub fn snapshot(&mut self, area: AreaId, seat: UnitId, baseline: Option<u32>, out: &mut Vec<u8>) {
        let Some(viewpoint) = self.lookout(area).and_then(|it| it.viewpoint(Viewer::Player(seat))) else { return };
        let watcher = Watcher::holding(seat, baseline.unwrap_or(0), viewpoint.audiences());
        self.snapshots(area, &mut vec![((), watcher)], out, |_, _| {});
        // The next call may name any baseline.
        let (world, room) = self.world_mut(area).expect("a room with a seat");
        world.get_mut::<Views>(room).expect("a room").oldest_baseline = 0;
    }
}
