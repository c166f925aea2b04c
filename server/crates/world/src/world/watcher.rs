//! One client's stream of snapshots from one room. None of this is saved or journaled.

use pulsegate_wire::bytes::{put_block, put_varint};
use pulsegate_wire::inputs::Ack;
use pulsegate_wire::protocol::{DATAGRAM_SNAPSHOT_BYTES_MAX, UnitId};
use pulsegate_wire::snapshot::{Audience, EVERYONE, FrameHeader};

use super::Views;

/// How long a snapshot that travels in parts may go unacknowledged before the whole view is sent again.
const IN_PARTS_TICKS_MAX: u32 = 300;

/// What one client has been sent and has acknowledged, from which its next snapshot's baseline is chosen.
#[derive(Debug)]
pub struct Watcher {
    /// None for a spectator.
    pub seat: Option<UnitId>,
    incarnation: u16,
    /// The newest snapshot that the client is known to hold. It only moves forward, or back to none.
    acked: u32,
    /// A snapshot that travels in parts is sure to arrive, so nothing more is sent until it has.
    in_parts: u32,
    sent: u32,
    /// The audiences held besides [`EVERYONE`], each with the first tick whose snapshot had it.
    held_since: Vec<(Audience, u32)>,
    /// The last tick at which the audiences or the last input changed.
    header_changed: u32,
    last_input: u32,
}

impl Watcher {
    /// A stream with no baseline yet. `incarnation` tells its snapshots and acks from those of an earlier stream.
    pub fn new(seat: Option<UnitId>, incarnation: u16) -> Self {
        let held_since = Vec::new();
        Self { seat, incarnation, acked: 0, in_parts: 0, sent: 0, held_since, header_changed: 0, last_input: 0 }
    }

    /// Notes which snapshot the client holds; tick 0 means none. Ignores another incarnation, or a tick not yet sent.
    #[inline]
    pub fn ack(&mut self, ack: Ack) {
        if ack.incarnation == self.incarnation && ack.tick <= self.sent {
            self.acked = if ack.tick == 0 { 0 } else { self.acked.max(ack.tick) };
        }
    }

    /// The oldest tick that it can still name as a baseline. 0 while that is not known.
    #[inline]
    pub(super) fn oldest_baseline(&self) -> u32 {
        self.acked
    }

    /// Takes note of what the seat holds at this tick. `audiences` ascend, and leave out [`EVERYONE`].
    #[inline]
    pub(super) fn follow(&mut self, tick: u32, last_input: u32, audiences: impl Iterator<Item = Audience> + Clone) {
        if std::mem::replace(&mut self.last_input, last_input) != last_input {
            self.header_changed = tick;
        }
        if !audiences.clone().eq(self.held_since.iter().map(|(audience, _)| *audience)) {
            let since =
                |audience| self.held_since.iter().find(|(held, _)| *held == audience).map_or(tick, |held| held.1);
            self.held_since = audiences.map(|audience| (audience, since(audience))).collect();
            self.header_changed = tick;
        }
    }

    /// Appends this tick's snapshot, if one is due. Without `steady`, none is while the client lacks nothing.
    #[inline]
    pub(super) fn write(&mut self, views: &mut Views, tick: u32, steady: bool, out: &mut Vec<u8>) -> bool {
        let acked = self.acked;
        let held = || [(EVERYONE, 0)].into_iter().chain(self.held_since.iter().copied());
        let awaits_parts = self.in_parts > acked && tick - self.in_parts < IN_PARTS_TICKS_MAX;
        let lacks_something =
            || self.header_changed > acked || held().any(|(audience, _)| views.has_changed_since(audience, acked));
        if tick == acked || awaits_parts || !(steady || acked == 0 || lacks_something()) {
            return false;
        }
        let (start, age) = (out.len(), if acked == 0 { 0 } else { tick - acked });
        FrameHeader { incarnation: self.incarnation, tick, age, last_input: self.last_input }.encode(out);
        for (audience, since) in held() {
            put_varint(out, audience);
            put_block(out, views.encoding(audience, (acked > 0 && acked >= since).then_some(acked)));
        }
        self.sent = tick;
        self.in_parts = if out.len() - start > DATAGRAM_SNAPSHOT_BYTES_MAX { tick } else { 0 };
        true
    }

    /// A watcher whose client holds the snapshot of tick `baseline`, with the audiences that it has now.
    pub(super) fn holding(seat: UnitId, baseline: u32, audiences: impl Iterator<Item = Audience>) -> Self {
        let held_since = audiences.map(|audience| (audience, 0)).collect();
        Self { acked: baseline, held_since, ..Self::new(Some(seat), 0) }
    }
}
