//! One room on a node: cutting its new ticks for its log, and holding back what must be in the log first.
//!
//! A match's log is in JetStream, and a persistent room's is the lobby's journal. Either takes an append only from the
//! room's owner, so nothing leaves a node that has lost the room.

use std::collections::VecDeque;

use pulsegate_world::journal::LogSpan;

use super::View;
use super::postbox::{Outbound, Postbox};
use crate::cluster::{Batch, Piece, Said, ToLobby};
use crate::host::area::Area;

/// What a persistent room keeps while the lobby is out of reach. Past it, the lobby's journal gets a gap.
const UNSENT_BYTES_MAX: usize = 16 << 20;
/// A batch is sent again after half a second, and as long again for each so many bytes.
const BYTES_PER_WAIT: usize = 1 << 20;

/// A room that this node owns, as far as it knows. One that is being restored has no area yet.
#[derive(Default)]
pub struct Hosted {
    pub postbox: Postbox,
    pub term: u64,
    /// Of its last append to JetStream.
    pub sequence: u64,
    /// For a persistent room.
    pub chain: Option<Chain>,
    pub stage: Stage,
    /// Whether it appends in this step, whatever it has.
    pub is_due: bool,
    /// For its next append.
    pieces: Vec<Piece>,
    /// The last tick that has been cut from the area's present span.
    cut_through: Option<u32>,
    /// Each waits for an append of its step or a later one.
    unlogged: VecDeque<(u64, Outbound)>,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The lobby has yet to be told that it is here.
    #[default]
    Arriving,
    Running,
    /// It has stood still since this step, and is given up when its log has all its ticks.
    Leaving(u64),
    /// Its log is being ended.
    Ending,
    /// It stays until the lobby has its replay, since NATS may yet lose that.
    Ended,
}

/// The batches that go to the lobby. Each names the one before it, and one is on its way at a time.
pub struct Chain {
    head: u64,
    /// With the step that it brings the lobby up to, and the one at which it is sent again.
    unanswered: Option<(Batch, u64, u64)>,
}

impl Chain {
    pub fn after(head: u64) -> Self {
        Self { head, unanswered: None }
    }

    pub fn awaits(&self, batch: u64) -> bool {
        self.unanswered.as_ref().is_some_and(|(unanswered, ..)| unanswered.id == batch)
    }

    /// Gives the step that the lobby now has, if this is news.
    pub fn kept(&mut self, batch: u64) -> Option<u64> {
        let (_, step, _) = self.unanswered.take_if(|(unanswered, ..)| unanswered.id == batch)?;
        self.head = batch;
        Some(step)
    }
}

impl Hosted {
    pub fn new(term: u64, chain: Option<Chain>) -> Self {
        Self { term, chain, is_due: true, ..Self::default() }
    }

    /// Takes a span that another has followed.
    pub fn finish(&mut self, span: &LogSpan) {
        self.cut(span);
        self.cut_anew();
    }

    /// The next cut takes the whole span.
    pub fn cut_anew(&mut self) {
        self.cut_through = None;
    }

    fn cut(&mut self, span: &LogSpan) {
        match self.cut_through.replace(span.last_tick()) {
            None => {
                if self.pieces.iter().map(Piece::size_bytes).sum::<usize>() > UNSENT_BYTES_MAX {
                    self.pieces.clear();
                }
                self.pieces.push(Piece::LogSpan(Box::new(span.clone())));
            }
            Some(tick) if tick < span.last_tick() => self.pieces.push(Piece::Ticks(span.since(tick))),
            Some(_) => {}
        }
    }

    /// `id` is for a batch, and must be like no other.
    pub fn append(&mut self, area: &Area, id: u64, view: &View) -> Option<Said> {
        let (room, step) = (area.span.area(), view.step);
        let again_at = |batch: &Batch| {
            let waits = 1 + batch.pieces.iter().map(Piece::size_bytes).sum::<usize>() / BYTES_PER_WAIT;
            step + waits as u64 * u64::from(view.tick_rate / 2)
        };
        if let Some(Chain { unanswered: Some((batch, _, due)), .. }) = &mut self.chain {
            let is_overdue = step >= *due;
            *due = if is_overdue { again_at(batch) } else { *due };
            return is_overdue.then(|| Said::ToLobby(ToLobby::Batch(room, batch.clone())));
        }
        self.cut(&area.span);
        if !std::mem::take(&mut self.is_due) && self.pieces.is_empty() {
            return None;
        }
        let (pieces, files) = (std::mem::take(&mut self.pieces), area.files().cloned());
        let Some(chain) = &mut self.chain else {
            let data = files.map(|files| (area.span.checkpoint.data, files));
            return Some(Said::Append { area: room, step, pieces, data });
        };
        let files = files.filter(|_| pieces.iter().any(Piece::is_span));
        let batch = Batch { id, follows: chain.head, pieces, files };
        chain.unanswered = Some((batch.clone(), step, again_at(&batch)));
        Some(Said::ToLobby(ToLobby::Batch(room, batch)))
    }

    /// Called within a step, before its appends.
    pub fn hold_until_logged(&mut self, step: u64, outbound: Outbound) {
        self.unlogged.push_back((step, outbound));
        self.is_due = true;
    }

    /// What may leave, now that the log has this step.
    pub fn release(&mut self, step: u64) -> Vec<Outbound> {
        let logged = std::iter::from_fn(|| self.unlogged.pop_front_if(|(held, _)| *held <= step));
        logged.map(|(_, outbound)| outbound).collect()
    }
}
