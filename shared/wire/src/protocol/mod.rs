//! Control messages and the HTTP calls that lead to a link. `docs/developers/protocol.md` describes them for other
//! languages.

pub mod account;
pub mod boards;
pub mod chat;
mod envelope;
pub mod friends;
pub mod guilds;
pub mod inbox;
pub mod login;
pub mod matches;
pub mod moderation;
pub mod options;
pub mod parties;
pub mod player_data;
pub mod profile;
pub mod queues;
mod refusal;
mod shapes;

pub use envelope::{Answer, Command, Envelope, Event, Header, Never, decode, encode, module};
pub use refusal::Refusal;

/// Changes whenever an older client could misread the server.
pub const PROTOCOL_VERSION: u32 = 1;

/// The largest control message that a client may send.
pub const REQUEST_BYTES_MAX: usize = 4096;
/// The largest control message or snapshot that the server sends.
pub const MESSAGE_BYTES_MAX: usize = 1 << 20;
/// How deeply arrays and maps may nest in a control message.
pub const MESSAGE_DEPTH_MAX: usize = 16;
/// How many requests a client may have unanswered. The server remembers this many answers.
pub const REQUESTS_IN_FLIGHT_MAX: usize = 16;
/// The largest snapshot that rides in one datagram.
pub const DATAGRAM_SNAPSHOT_BYTES_MAX: usize = 1100;
/// The largest snapshot that may be lost. A bigger one is sent reliably, and the next waits until it has arrived.
pub const UNRELIABLE_SNAPSHOT_BYTES_MAX: usize = 16 * DATAGRAM_SNAPSHOT_BYTES_MAX;

/// The lobby (0) or a room. Never reused.
pub type AreaId = u32;
/// The area of every message that is not to or from a room.
pub const LOBBY: AreaId = 0;

/// An entity's id within its room. Never reused there.
pub type UnitId = u32;

/// Never reused.
pub type AccountId = u32;
