//! A room's history as it goes to JetStream, a little at a time.

use pulsegate_world::journal::{LogSpan, Ticks};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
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

    pub fn is_span(&self) -> bool {
        matches!(self, Self::LogSpan(_))
    }

    pub fn size_bytes(&self) -> usize {
        match self {
            Self::LogSpan(span) => span.size_bytes(),
            Self::Ticks(ticks) => ticks.size_bytes(),
        }
    }
}
