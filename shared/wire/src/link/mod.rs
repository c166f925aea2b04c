//! The UDP link: sealed datagrams that carry inputs, snapshots and a reliable lane. `docs/developers/link.md` has the
//! bytes.
//!
//! Nothing here does I/O or reads a clock. Each end is given the time and the datagrams that arrived, and hands the
//! datagrams to send to an `emit` callback.

mod channel;
mod client;
mod lane;
pub mod lossy;
mod messages;
mod payload;
mod pieces;
mod seal;
mod server;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use client::{ClientLink, LinkEvent};
pub use lane::{LaneKind, UnknownLane};
pub use messages::MessageKind;
pub use payload::Payload;
pub use seal::link_id;
pub use server::{Heard, LinkKeys, ServerLink};

use crate::bytes::Malformed;
use crate::protocol::MESSAGE_BYTES_MAX;
pub use crate::protocol::{DATAGRAM_SNAPSHOT_BYTES_MAX, UNRELIABLE_SNAPSHOT_BYTES_MAX};

/// The largest datagram, which crosses any IPv6 path whole.
pub const DATAGRAM_BYTES_MAX: usize = 1200;
/// How much may wait for the peer's acknowledgement, in each direction.
pub const QUEUE_BYTES_MAX: usize = 2 * MESSAGE_BYTES_MAX;

/// The longest that the server stays silent.
pub const SERVER_KEEPALIVE: Duration = Duration::from_millis(500);
/// The longest that a client stays silent.
pub const CLIENT_KEEPALIVE: Duration = Duration::from_secs(1);
/// The silence after which a client gives the server up.
pub const SERVER_SILENCE_MAX: Duration = Duration::from_secs(3);
/// The silence after which the server gives a client up.
pub const CLIENT_SILENCE_MAX: Duration = Duration::from_secs(10);
/// How long a client may take none of the data that waits for it.
pub const STALL_MAX: Duration = Duration::from_secs(15);

/// Over WebSocket, a goodbye is this close code plus its number.
pub const CLOSE_CODE_BASE: u16 = 4000;

/// Why a datagram was ignored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Dropped {
    /// Too short to be sealed, or longer than [`DATAGRAM_BYTES_MAX`].
    #[error("the datagram is too short or too long")]
    BadSize,
    /// Damaged, forged, or sealed with another link's key.
    #[error("the datagram was not sealed for this link")]
    BadSeal,
    /// Seen before, or too old to tell.
    #[error("the datagram has been seen before or is too old")]
    Replayed,
    /// Unlike the others, this can only be the peer's own doing.
    #[error(transparent)]
    Malformed(#[from] Malformed),
}

/// Why a message was not queued.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum SendError {
    /// The message alone is over the limit, so trying again will not help.
    #[error("a message may be at most {bytes_max} bytes long")]
    TooBig {
        /// The limit for messages in this direction.
        bytes_max: usize,
    },
    /// More than [`QUEUE_BYTES_MAX`] would wait. There is room again once the peer acknowledges some.
    #[error("more than {QUEUE_BYTES_MAX} bytes would be waiting to be sent")]
    QueueFull,
    /// The link has closed or, at the server's end, has yet to open.
    #[error("the link is not open")]
    NotOpen,
}
