//! What the lobby knows of one room that is away.

use pulsegate_world::journal::{LogSpan, Placement};

use super::postbox::Postbox;
use crate::cluster::{Batch, Holding, LEASE_MS, NodeId, Piece};

/// A room whose rules hang would stop every node in turn. It is given up when this many have died holding it, each
/// within so many seconds of play after the last.
pub const STRIKES_MAX: u32 = 3;
const STRIKE_SECONDS: u32 = 10;

#[derive(Default)]
pub struct Placed {
    pub postbox: Postbox,
    pub place: Place,
    /// All of this that outlasts a restart.
    pub record: Placement,
    pub is_persistent: bool,
    /// Of its holder's newest word.
    pub beat_ms: u64,
    /// How many seconds a new room has waited, until a node has held it.
    pub unplaced_seconds: Option<u32>,
    /// How many of its holders have died in a row, and its tick at the last death.
    strikes: (u32, u32),
}

/// From `Chosen` on, the node is the record's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Place {
    /// The journal does not say, so a node that has not been heard yet may hold it.
    #[default]
    Unknown,
    Nowhere,
    /// The node may not hear of it before the choice is safe in the journal.
    Chosen,
    Asked,
    /// The node is running it up to its last tick.
    Restoring,
    Held,
    /// It is given to no further node.
    StruckOut,
    Ended,
    /// Its replay is being written.
    Collected {
        voided: bool,
    },
    /// It is out of the host, but a power cut could still bring it back.
    Gone,
}

/// Of two readings of a node's clock. No word is a whole lease late, so a longer step back is the clock being set.
pub fn is_later(beat_ms: u64, known_ms: u64) -> bool {
    beat_ms > known_ms || known_ms - beat_ms > LEASE_MS
}

impl Placed {
    pub fn holder(&self) -> Option<NodeId> {
        (self.place == Place::Held).then_some(self.record.node)
    }

    /// Whether its node has been told to take it, and is still meant to run it.
    pub fn is_with(&self, node: NodeId) -> bool {
        self.record.node == node && matches!(self.place, Place::Asked | Place::Restoring | Place::Held)
    }

    /// By the date, so that terms rise even if the journal has lost the last.
    pub fn give_to(&mut self, node: NodeId, unix_ms: u64) {
        let term = unix_ms.max(self.record.term + 1);
        (self.record.node, self.record.term, self.record.head, self.place) = (node, term, term, Place::Chosen);
    }

    /// Whether this is the newest word of the room's holder. A node of an older build names no term.
    pub fn believes(&self, node: NodeId, holding: &Holding, beat_ms: u64) -> bool {
        let is_its_term = holding.term == self.record.term || holding.term == 0;
        match self.place {
            Place::Unknown => holding.sequence > 0,
            Place::Asked => self.is_with(node) && is_its_term,
            _ => self.is_with(node) && is_its_term && (beat_ms == self.beat_ms || is_later(beat_ms, self.beat_ms)),
        }
    }

    /// Whether the batch goes on exactly where the lobby's copy ends.
    pub fn is_continued_by(&self, node: NodeId, batch: &Batch, copy: &LogSpan) -> bool {
        let go_on = |tick, piece: &Piece| match piece {
            Piece::LogSpan(span) => (span.area() == copy.area()).then(|| span.last_tick()),
            Piece::Ticks(ticks) => ticks.follow(tick),
        };
        self.is_with(node)
            && batch.follows == self.record.head
            && batch.pieces.iter().try_fold(copy.last_tick(), go_on).is_some()
    }

    /// Counts the death of its holder at this tick, and gives whether that is one too many.
    pub fn strike(&mut self, tick: u32, tick_rate: u32) -> bool {
        let (count, last_tick) = self.strikes;
        self.strikes = (if tick < last_tick + STRIKE_SECONDS * tick_rate { count + 1 } else { 1 }, tick);
        self.strikes.0 >= STRIKES_MAX
    }
}
