//! The reliable lane: a byte stream over packets that may be lost, repeated or reordered.

mod on_laminar;
#[cfg(test)]
mod tests;

use std::str::FromStr;
use std::time::{Duration, Instant};

use crate::bytes::Malformed;

pub(super) trait Lane: Send {
    /// Queues bytes for the peer. The caller bounds [`Lane::queued_bytes`].
    fn write(&mut self, bytes: &[u8]);

    /// Bytes written and not yet acknowledged.
    fn queued_bytes(&self) -> usize;

    /// Takes one packet, and appends to `stream` whatever is now in order.
    fn receive(&mut self, now: Instant, packet: &[u8], stream: &mut Vec<u8>) -> Result<(), Malformed>;

    /// Emits what is due: new data, repeats and acknowledgements. Each packet is non-empty and fits a datagram.
    fn flush(&mut self, now: Instant, round_trip: Duration, emit: &mut dyn FnMut(&[u8]));

    /// Whether flushing is pointless until the next `write` or `receive`.
    fn is_idle(&self) -> bool;
}

/// Which library carries the lane. The ticket names it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LaneKind {
    #[default]
    Laminar,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no lane called {0:?}; this build has \"laminar\"")]
pub struct UnknownLane(pub String);

impl LaneKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Laminar => "laminar",
        }
    }

    pub(super) fn make(self, now: Instant) -> Box<dyn Lane> {
        match self {
            Self::Laminar => Box::new(on_laminar::LaminarLane::new(now)),
        }
    }
}

impl FromStr for LaneKind {
    type Err = UnknownLane;

    fn from_str(name: &str) -> Result<Self, UnknownLane> {
        [Self::Laminar].into_iter().find(|kind| kind.name() == name).ok_or_else(|| UnknownLane(name.into()))
    }
}
