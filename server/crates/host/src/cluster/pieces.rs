//! A room's history as it goes to JetStream, a little at a time.

use pulsegate_world::journal::{LogSpan, Ticks};
use serde::{Deserialize, Serialize};

/// One addition to a room's log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// Begins a span: a checkpoint, with the ticks that have followed it so far.
    #[serde(rename = "stretch")]
    LogSpan(Box<LogSpan>),
    /// Extends the last span.
    Ticks(Ticks),
}

impl Piece {
    /// A piece that comes twice does no harm, and ticks after a gap are left out.
    pub fn append_to(self, history: &mut Vec<LogSpan>) {
        match self {
            Self::LogSpan(span) => span.append_to(history),
            Self::Ticks(ticks) => history.last_mut().into_iter().for_each(|last| last.extend(&ticks)),
        }
    }

    /// Whether it begins with a checkpoint, and so needs no earlier piece.
    pub fn is_span(&self) -> bool {
        matches!(self, Self::LogSpan(_))
    }

    /// The size of the span or the ticks that it holds.
    pub fn size_bytes(&self) -> usize {
        match self {
            Self::LogSpan(span) => span.size_bytes(),
            Self::Ticks(ticks) => ticks.size_bytes(),
        }
    }
}
