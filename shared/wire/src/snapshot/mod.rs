//! Delta snapshots: one codec for every mode, driven by a [`Layout`] that is sent on entering a room.

mod binding;
mod bits;
mod delta;
mod frame;
mod layout;
mod row;
mod value;
mod view;

pub use delta::{Span, decode_view, encode_view, row_bits};
pub use frame::{BASELINES_MAX, Frame, FrameHeader, Receiver, Rejected};
pub(crate) use layout::is_default;
pub use layout::{Field, FieldKind, Kind, Layout, Shape};
pub use row::Row;
pub use value::{Floats, Value};
pub use view::{Table, View};

/// A key that a mode gives to those who may see the same things.
pub type Audience = u32;
/// The audience that every player and spectator of a room holds.
pub const EVERYONE: Audience = 0;
