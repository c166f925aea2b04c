//! The constants and structs of the ABI. Their comments go into the header.

use std::ffi::c_char;

/// Changes whenever a struct or a function does.
pub const PG_ABI_VERSION: u32 = 1;

/// An argument is null, out of range or not UTF-8. Nothing was done.
pub const PG_BAD_ARGUMENT: i32 = -1;
/// The handle is not that of an open client.
pub const PG_BAD_HANDLE: i32 = -2;
/// The library has met a bug of its own. All that is left to do with this client is to close it.
pub const PG_PANICKED: i32 = -3;
/// The client cannot do that in its present state.
pub const PG_NOT_NOW: i32 = -4;

/// Signs in as a new guest.
pub const PG_GUEST: u32 = 0;
/// Signs in with `name` and `password`.
pub const PG_LOGIN: u32 = 1;
/// Makes an account with `name` and `password`. With a guest's `token`, that guest becomes the account.
pub const PG_REGISTER: u32 = 2;
/// Signs in with a stored `token`, and takes over the account's seat.
pub const PG_RESUME: u32 = 3;
/// Has no server, and shows what it is fed. For tests and benchmarks.
pub const PG_OFFLINE: u32 = 4;

/// Sealed datagrams, so that a lost snapshot delays nothing behind it.
pub const PG_UDP: u32 = 0;
/// TCP, for networks that block UDP.
pub const PG_WEBSOCKET: u32 = 1;

/// The server has sent an event: `module`, `area`, `name` and `json`.
pub const PG_EVENT: u32 = 1;
/// The request `request` was carried out, and `json` is its reply.
pub const PG_REPLY: u32 = 2;
/// The request `request` was refused: `name` is the code, and `reason` is for the player.
pub const PG_REFUSED: u32 = 3;
/// A tick has begun in a room that takes input. Send one.
pub const PG_TICK: u32 = 4;
/// Signing in has failed, or the session is over for good: `name` is the code, and `reason` is for the player.
pub const PG_ENDED: u32 = 5;

/// The newest snapshot, which prediction starts from.
pub const PG_NEWEST: u32 = 0;
/// At the playhead: `PG_BEFORE`, with every float on its way to `PG_AFTER`. Angles turn the short way.
pub const PG_INTERPOLATED: u32 = 1;
/// The newest snapshot that the playhead has reached.
pub const PG_BEFORE: u32 = 2;
/// The snapshot that the playhead is heading for.
pub const PG_AFTER: u32 = 3;

/// A `bool` of one byte.
pub const PG_BOOL: u32 = 1;
/// An `int8_t`.
pub const PG_I8: u32 = 2;
/// A `uint8_t`.
pub const PG_U8: u32 = 3;
/// An `int16_t`.
pub const PG_I16: u32 = 4;
/// A `uint16_t`.
pub const PG_U16: u32 = 5;
/// An `int32_t`.
pub const PG_I32: u32 = 6;
/// A `uint32_t`.
pub const PG_U32: u32 = 7;
/// An `int64_t`.
pub const PG_I64: u32 = 8;
/// A `uint64_t`.
pub const PG_U64: u32 = 9;
/// A `float`, which any number can be read as.
pub const PG_F32: u32 = 10;
/// Two floats.
pub const PG_VEC2: u32 = 11;
/// Three floats.
pub const PG_VEC3: u32 = 12;
/// A `char` array of UTF-8 that ends with a zero. What does not fit is cut between characters.
pub const PG_TEXT: u32 = 13;
/// A `double`.
pub const PG_F64: u32 = 14;
/// Two doubles.
pub const PG_DVEC2: u32 = 15;
/// Three doubles, as in Unreal's `FVector`.
pub const PG_DVEC3: u32 = 16;

/// How to connect. With all but `url` zero, it is a new guest over UDP.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct PgOptions {
    /// As the server prints it, such as `http://127.0.0.1:8080`.
    pub url: *const c_char,
    /// The SHA-256 of a self-signed certificate in hex, or null.
    pub fingerprint: *const c_char,
    /// For `PG_LOGIN` and `PG_REGISTER`.
    pub name: *const c_char,
    /// For `PG_LOGIN` and `PG_REGISTER`.
    pub password: *const c_char,
    /// For `PG_RESUME`, and optionally for `PG_REGISTER`.
    pub token: *const c_char,
    /// `PG_GUEST`, `PG_LOGIN`, `PG_REGISTER`, `PG_RESUME` or `PG_OFFLINE`.
    pub sign_in: u32,
    /// `PG_UDP` or `PG_WEBSOCKET`.
    pub transport: u32,
    /// Simulates the loss of this many packets in a hundred, in each direction.
    pub loss_percent: u32,
    /// Simulates this much more of a round trip, up to 10,000.
    pub delay_ms: u32,
}

/// What `pg_poll` gives. Its strings are never null, and last until this client's next `pg_poll` or `pg_close`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct PgEvent {
    /// `PG_EVENT`, `PG_REPLY`, `PG_REFUSED`, `PG_TICK` or `PG_ENDED`.
    pub kind: u32,
    /// The number that `pg_request` or `pg_account_call` gave.
    pub request: i32,
    /// The envelope's `type`.
    pub module: u32,
    /// The room that an event is from, or 0 for the lobby.
    pub area: u32,
    /// An event's command, or a refusal's code.
    pub name: *const c_char,
    /// An event's message, or a reply.
    pub json: *const c_char,
    /// A refusal's sentence.
    pub reason: *const c_char,
}

/// Where a client stands. The flags are 0 or 1. Outside a room, all from `stay` on is 0.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct PgState {
    /// The account's id, or 0 until it has signed in.
    pub account: u32,
    /// Whether the link to the lobby is up.
    pub online: u32,
    /// Outages that it has come back from.
    pub resumes: u32,
    /// Ticks a second.
    pub tick_rate: u32,
    /// Snapshots decoded so far.
    pub snapshots: u32,
    /// Snapshots that did not decode to the server's view.
    pub view_mismatches: u32,
    /// Changes with each `entered`, after which all that was held of the room is void.
    pub stay: u32,
    /// The room, which its requests go to.
    pub area: u32,
    /// Whether the client plays, and does not only watch.
    pub seated: u32,
    /// The id of its own unit.
    pub seat: u32,
    /// Whether the room waits for its players after a restart.
    pub paused: u32,
    /// That of the newest snapshot, or 0 before the first.
    pub tick: u32,
    /// The number of the newest input that this snapshot includes.
    pub last_input: u32,
    /// Where the playhead is, from 0 at `PG_BEFORE` to 1 at `PG_AFTER`.
    pub share: f32,
    /// The room tick at the playhead.
    pub shown_tick: f64,
}

/// A member of one of your structs, which is bound to the server's field of that name. `PG_FIELD` makes one.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct PgField {
    /// As in the mode's `row!` or `input!`.
    pub name: *const c_char,
    /// From `PG_BOOL` to `PG_TEXT`.
    pub kind: u32,
    /// In bytes.
    pub offset: u32,
    /// In bytes: of one value, or of an array for a list.
    pub size: u32,
}

/// One of your structs, for a kind of row or for the input. `PG_SHAPE` makes one.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct PgShape {
    /// The kind of row, whose struct begins with the unit's id as a `uint32_t`. Null for an input.
    pub name: *const c_char,
    /// Those that the server lacks are zero, and its others are skipped.
    pub fields: *const PgField,
    /// At most 1,024.
    pub field_count: u32,
    /// Of the struct, in bytes.
    pub size: u32,
}
