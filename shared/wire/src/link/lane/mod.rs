//! The reliable lane: a byte stream over packets that may be lost, repeated or reordered.

mod on_laminar;
mod on_renet;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::str::FromStr;
use std::time::{Duration, Instant};

use super::messages::SPARE_BYTES_MAX;
use crate::bytes::Malformed;

/// What a datagram holds beside its flags, stamps and lengths.
const PACKET_BYTES_MAX: usize = 1160;
/// The window. One of laminar's acknowledgements covers 33 packets.
const UNACKNOWLEDGED_CHUNKS_MAX: usize = 32;
const NEW_CHUNKS_PER_FLUSH_MAX: usize = 8;
/// How far a chunk may be ahead of the first missing one, which bounds the ordering buffer.
const CHUNKS_AHEAD_MAX: u16 = 256;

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

    /// How many sent packets the library keeps, if it tells.
    #[cfg(test)]
    fn hoarded_packets(&self) -> Option<usize> {
        None
    }
}

/// Which library carries the lane. The ticket names it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LaneKind {
    /// The `laminar` crate.
    #[default]
    Laminar,
    /// The `renet` crate.
    Renet,
}

/// Holds a name that no [`LaneKind`] has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no lane called {0:?}; the lanes are \"laminar\" and \"renet\"")]
pub struct UnknownLane(pub String);

impl LaneKind {
    /// Every lane, the default first.
    pub const ALL: [Self; 2] = [Self::Laminar, Self::Renet];

    /// Its name in tickets, which `parse` reads back.
    pub fn name(self) -> &'static str {
        match self {
            Self::Laminar => "laminar",
            Self::Renet => "renet",
        }
    }

    pub(super) fn make(self, now: Instant) -> Box<dyn Lane> {
        match self {
            Self::Laminar => Box::new(on_laminar::LaminarLane::new(now)),
            Self::Renet => Box::new(on_renet::RenetLane::new(now)),
        }
    }
}

impl FromStr for LaneKind {
    type Err = UnknownLane;

    fn from_str(name: &str) -> Result<Self, UnknownLane> {
        Self::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(|| UnknownLane(name.into()))
    }
}

/// How long a chunk waits for its acknowledgement before it is sent again.
fn resend_delay(round_trip: Duration) -> Duration {
    round_trip * 5 / 4 + Duration::from_millis(100)
}

/// The part of the stream that waits behind the window.
#[derive(Default)]
struct Unsent(VecDeque<u8>);

impl Unsent {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn put(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn take(&mut self, bytes_max: usize) -> Vec<u8> {
        let bytes = self.0.drain(..self.len().min(bytes_max)).collect();
        if self.is_empty() {
            self.0.shrink_to(SPARE_BYTES_MAX);
        }
        bytes
    }
}
