//! A room node's side: cutting each room's new ticks for its log, and holding back what must be in the log first.
//!
//! An append works only for the room's owner, so nothing leaves a node that has lost the room.

use pulsegate_base::stream::Sends;
use pulsegate_wire::protocol::AreaId;
use pulsegate_world::journal::{LogSpan, Summary};

use super::Outbound;
use super::hosting::Hosted;
use crate::cluster::{Piece, Said, ToLobby};
use crate::host::Host;
use crate::host::area::{Area, AreaState};
use crate::host::worker::ShardCommand;

/// With the time that an append takes, this keeps what a dead node loses under a second.
const APPENDS_PER_SECOND: u32 = 2;

impl Hosted {
    fn cut(&mut self, span: &LogSpan) {
        match self.cut_through.replace(span.last_tick()) {
            None => self.pieces.push(Piece::LogSpan(Box::new(span.clone()))),
            Some(tick) if tick < span.last_tick() => self.pieces.push(Piece::Ticks(span.since(tick))),
            Some(_) => {}
        }
    }

    fn append(&mut self, area: &Area, step: u64) -> Option<Said> {
        self.cut(&area.span);
        (std::mem::take(&mut self.is_due) || !self.pieces.is_empty()).then(|| Said::Append {
            area: area.span.area(),
            step,
            pieces: std::mem::take(&mut self.pieces),
            data: area.files().map(|files| (area.span.checkpoint.data, files.clone())),
        })
    }
}

impl Host {
    /// Takes a span that another has followed.
    pub(in crate::host) fn log_finished(&mut self, span: &LogSpan) {
        if let Some(room) = self.hosted(span.area()) {
            room.cut(span);
            room.cut_through = None;
        }
    }

    /// Rooms take turns, so that each step appends for a few of them.
    pub(super) fn append_tails(&mut self) {
        let Some(hosting) = &mut self.cluster.hosting else { return };
        let every = u64::from(self.tick_rate / APPENDS_PER_SECOND);
        for (&id, room) in &mut hosting.rooms {
            if (room.is_due || (self.steps + u64::from(id)).is_multiple_of(every))
                && let Some(area) = self.areas.get_mut(&id)
            {
                self.cluster.said.extend(room.append(area, self.steps));
                if matches!(area.stage, AreaState::Leaving { until_step, .. } if self.steps >= until_step) {
                    area.stage = AreaState::Running;
                }
            }
        }
    }

    /// Called within a step, before its appends.
    pub(super) fn hold_until_logged(&mut self, id: AreaId, outbound: Outbound) {
        let step = self.steps;
        if let Some(room) = self.hosted(id) {
            room.unlogged.push_back((step, outbound));
            room.is_due = true;
        }
    }

    pub(super) fn take_logged(&mut self, id: AreaId, step: u64, sequence: u64, sends: &mut Sends) {
        let Some(room) = self.hosted(id) else { return };
        room.sequence = sequence;
        let logged: Vec<_> = std::iter::from_fn(|| room.unlogged.pop_front_if(|(held, _)| *held <= step)).collect();
        logged.into_iter().for_each(|(_, outbound)| self.send_outbound(id, outbound));
        let stage = self.areas.get(&id).map(|area| &area.stage);
        if matches!(stage, Some(AreaState::Leaving { since_step, .. }) if step > *since_step) {
            tracing::info!("match {id} is handed over at tick {}", self.areas[&id].span.last_tick());
            self.let_go(id, false, sends);
            self.cluster.said.push(Said::ToLobby(ToLobby::Released { area: id, sequence }));
        }
    }

    /// The area stays until the log has its end, so a restart ends it again.
    pub(in crate::host) fn end_log(&mut self, id: AreaId, summary: Option<Summary>) {
        let room = self.cluster.hosting.as_mut().and_then(|hosting| hosting.rooms.get_mut(&id));
        let Some((room, area)) = room.zip(self.areas.get_mut(&id)) else { return };
        // Whole, since a closed room's last hash comes after its last tick.
        room.cut_through = None;
        self.cluster.said.extend(room.append(area, self.steps));
        self.cluster.said.push(Said::End(id, summary));
        area.stage = AreaState::Sealing;
        self.shard_pool.turn(area.shard).commands.push(ShardCommand::Unload(id));
    }
}
