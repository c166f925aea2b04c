//! One client's stream of snapshots from one room. None of this is saved or journaled.

use pulsegate_wire::bytes::{put_block, put_varint};
use pulsegate_wire::inputs::Ack;
use pulsegate_wire::protocol::matches::Following;
use pulsegate_wire::protocol::{DATAGRAM_SNAPSHOT_BYTES_MAX, UNRELIABLE_SNAPSHOT_BYTES_MAX, UnitId};
use pulsegate_wire::snapshot::{Audience, EVERYONE, FrameHeader};

use super::budget::Pace;
use super::personal_view::{PersonalView, Scope};
use super::viewpoint::Viewpoint;
use super::{Viewer, Views};

/// How long a snapshot that was sent reliably may go unacknowledged before the whole view is sent again.
const RELIABLE_TICKS_MAX: u32 = 300;
/// How often it is checked whether a spectator's list of seats has changed.
const NEWS_TICKS: u8 = 15;

/// What one client has been sent and has acknowledged, from which its next snapshot's baseline is chosen.
#[derive(Debug)]
pub struct Watcher {
    pub(super) viewer: Viewer,
    incarnation: u16,
    /// The newest snapshot that the client is known to hold. It only moves forward, or back to none.
    acked: u32,
    /// A snapshot that was sent reliably is sure to arrive, so nothing more is sent until it has.
    sent_reliably: u32,
    sent: u32,
    /// The audiences held besides [`EVERYONE`], each with the first tick whose snapshot had it.
    held_since: Vec<(Audience, u32)>,
    /// The last tick at which the audiences or the last input changed.
    header_changed: u32,
    last_input: u32,
    personal: Option<(Scope, Box<PersonalView>)>,
    /// None while its snapshots are too small to need pacing.
    pace: Option<Box<Pace>>,
    told: Option<Box<Following>>,
    ticks_to_news: u8,
}

impl Watcher {
    /// A stream with no baseline yet. `incarnation` tells its snapshots and acks from those of an earlier stream.
    pub fn new(viewer: impl Into<Viewer>, incarnation: u16) -> Self {
        Self {
            viewer: viewer.into(),
            incarnation,
            acked: 0,
            sent_reliably: 0,
            sent: 0,
            held_since: Vec::new(),
            header_changed: 0,
            last_input: 0,
            personal: None,
            pace: None,
            told: None,
            ticks_to_news: 0,
        }
    }

    /// A watcher whose client holds the snapshot of tick `baseline`, with the audiences that it has now.
    pub(super) fn holding(seat: UnitId, baseline: u32, audiences: impl Iterator<Item = Audience>) -> Self {
        let held_since = audiences.map(|audience| (audience, 0)).collect();
        Self { acked: baseline, held_since, ..Self::new(Viewer::Player(seat), 0) }
    }

    /// Notes which snapshot the client holds; tick 0 means none. Ignores another incarnation, or a tick not yet sent.
    #[inline]
    pub fn ack(&mut self, ack: Ack) {
        if ack.incarnation == self.incarnation && ack.tick <= self.sent {
            self.acked = if ack.tick == 0 { 0 } else { self.acked.max(ack.tick) };
        }
    }

    /// A spectator would like to see from this seat. It does nothing to a player.
    pub fn follow(&mut self, seat: Option<UnitId>) {
        if let Viewer::Spectator(wanted) | Viewer::Replay(wanted) = &mut self.viewer {
            (*wanted, self.told, self.ticks_to_news) = (seat, None, 0);
        }
    }

    #[inline]
    pub(super) fn news(&mut self, following: impl FnOnce(Viewer) -> Option<Following>) -> Option<&Following> {
        if matches!(self.viewer, Viewer::Player(_)) {
            return None;
        } else if self.ticks_to_news > 0 {
            self.ticks_to_news -= 1;
            return None;
        }
        self.ticks_to_news = NEWS_TICKS;
        let following = following(self.viewer).filter(|it| self.told.as_deref() != Some(it))?;
        Some(self.told.insert(Box::new(following)))
    }

    /// The oldest tick that it can still name as a baseline. 0 while that is not known.
    #[inline]
    pub(super) fn oldest_baseline(&self) -> u32 {
        self.acked
    }

    /// Takes note of what its viewer may see at this tick.
    #[inline]
    pub(super) fn take(&mut self, tick: u32, viewpoint: &Viewpoint) {
        // A room that stands still repeats its tick, which must mean the same each time.
        if tick == self.sent {
            return;
        }
        if std::mem::replace(&mut self.last_input, viewpoint.last_input) != viewpoint.last_input {
            self.header_changed = tick;
        }
        if !viewpoint.audiences().eq(self.held_since.iter().map(|(audience, _)| *audience)) {
            let since =
                |audience| self.held_since.iter().find(|(held, _)| *held == audience).map_or(tick, |held| held.1);
            self.held_since = viewpoint.audiences().map(|audience| (audience, since(audience))).collect();
            self.header_changed = tick;
        }
        if viewpoint.scope != self.personal.as_ref().map(|(scope, _)| *scope) {
            let personal = self.personal.take().map(|(_, personal)| personal);
            self.personal = viewpoint.scope.map(|scope| (scope, personal.unwrap_or_default()));
            self.header_changed = tick;
        }
    }

    /// Appends this tick's snapshot, if one is due. Without `steady`, none is while the client lacks nothing.
    #[inline]
    pub(super) fn write(
        &mut self,
        views: &mut Views,
        tick: u32,
        tick_rate: u32,
        steady: bool,
        out: &mut Vec<u8>,
    ) -> bool {
        let acked = self.acked;
        let is_paced = self.pace.as_mut().is_some_and(|pace| !pace.tick(acked));
        let awaits_ack = self.sent_reliably > acked && tick - self.sent_reliably < RELIABLE_TICKS_MAX;
        if tick == acked || is_paced || awaits_ack {
            return false;
        }
        let mut is_due = steady || acked == 0 || self.lacks_something(views);
        if !is_due && !self.personal.as_ref().is_some_and(|(scope, personal)| personal.may_be_behind(views, *scope)) {
            return false;
        }
        let (start, age) = (out.len(), if acked == 0 { 0 } else { tick - acked });
        FrameHeader { incarnation: self.incarnation, tick, age, last_input: self.last_input }.encode(out);
        for (audience, since) in self.held() {
            put_varint(out, audience);
            put_block(out, views.encoding(audience, (acked > 0 && acked >= since).then_some(acked)));
        }
        if self.personal.is_some() || out.len() - start > DATAGRAM_SNAPSHOT_BYTES_MAX {
            self.pace.get_or_insert_with(|| Box::new(Pace::new(views.replication.budget, tick_rate)));
        }
        if let Some(((scope, personal), pace)) = self.personal.as_mut().zip(self.pace.as_ref()) {
            // A replay can be paused, and rows that waited then would never come.
            let is_replay = matches!(self.viewer, Viewer::Replay(_));
            let bytes = if is_replay { usize::MAX } else { pace.bytes_left(out.len() - start) };
            put_varint(out, views.replication.personal_audience());
            put_block(out, personal.encoding(views, *scope, tick, acked, bytes));
            is_due |= personal.has_changed_since(acked);
        }
        if !is_due {
            out.truncate(start);
            return false;
        }
        self.note_sent(tick, out.len() - start);
        true
    }

    #[inline]
    fn held(&self) -> impl Iterator<Item = (Audience, u32)> {
        [(EVERYONE, 0)].into_iter().chain(self.held_since.iter().copied())
    }

    fn lacks_something(&self, views: &Views) -> bool {
        self.header_changed > self.acked
            || self.held().any(|(audience, _)| views.has_changed_since(audience, self.acked))
            || self.personal.as_ref().is_some_and(|(_, personal)| personal.has_changed_since(self.acked))
    }

    #[inline]
    fn note_sent(&mut self, tick: u32, bytes: usize) {
        let is_reliable = bytes > UNRELIABLE_SNAPSHOT_BYTES_MAX;
        (self.sent, self.sent_reliably) = (tick, if is_reliable { tick } else { 0 });
        let Some(pace) = &mut self.pace else { return };
        // A big first view is free, or play would begin with a pause.
        if !is_reliable || self.acked > 0 {
            pace.spend(bytes);
        }
        // A reliable one is slow to arrive on any link.
        if !is_reliable {
            pace.time(tick);
        }
    }
}
