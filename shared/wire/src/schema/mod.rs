//! What a build has declared that clients can send and be sent, from which `pulsegate schema` writes their types.
//!
//! A type needs nothing but serde for this: its shape is found by having it read made-up values.

mod probe;

pub use probe::{Clue, Probe, Sample};

use crate::inputs::{InputField, TypedInput};
use crate::protocol::{Command, Event};
use crate::snapshot::{Kind, Row};

/// All that one mode, or one part of the meta game, has registered.
#[derive(Debug, Clone, Default)]
pub struct Declared {
    /// Those that have a handler.
    pub requests: Vec<Message>,
    /// Those that were named with `sends`.
    pub events: Vec<Message>,
    /// In the order of the layout.
    pub rows: Vec<RowType>,
    /// The Rust name and the fields of the typed input.
    pub input: Option<(&'static str, &'static [InputField])>,
    /// `None` for loose JSON.
    pub briefing: Option<Probe>,
    /// What `choose` takes.
    pub choice: Option<Probe>,
    /// The records that their owners' clients can read, by name.
    pub records: Vec<(&'static str, Probe)>,
    /// Names for the numbers in rows and controls.
    pub numbers: Vec<Numbers>,
}

/// A request or an event.
#[derive(Debug, Clone, Copy)]
pub struct Message {
    /// The envelope's `type`.
    pub module: u8,
    /// The envelope's `command`.
    pub name: &'static str,
    /// Its fields.
    pub body: Probe,
    /// An event has none.
    pub reply: Option<Probe>,
}

impl Message {
    /// Describes `C` and its reply.
    pub fn request<C: Command>() -> Self {
        Self { module: C::MODULE, name: C::NAME, body: Probe::of::<C>(), reply: Some(Probe::of::<C::Reply>()) }
    }

    /// Describes `E`.
    pub fn event<E: Event>() -> Self {
        Self { module: E::MODULE, name: E::NAME, body: Probe::of::<E>(), reply: None }
    }
}

/// A kind of row, with what its layout leaves out.
#[derive(Debug, Clone)]
pub struct RowType {
    /// As clients are told of it.
    pub kind: Kind,
    /// Its struct's path.
    pub rust_name: &'static str,
    /// See [`Row::source`].
    pub source: RowSource,
}

/// A row's attributes as written, then each field's Rust type and attributes.
pub type RowSource = (&'static str, Vec<(&'static str, &'static str)>);

impl RowType {
    /// Describes `R`.
    pub fn of<R: Row>() -> Self {
        Self { kind: Kind::of::<R>(), rust_name: std::any::type_name::<R>(), source: R::source() }
    }
}

impl Declared {
    /// Notes the mode's typed input.
    pub fn set_input<I: TypedInput>(&mut self) {
        self.input = Some((std::any::type_name::<I>(), I::FIELDS));
    }
}

/// A set of named numbers, from [`numbers!`](crate::numbers).
#[derive(Debug, Clone, Copy)]
pub struct Numbers {
    /// The enum's, type's or module's.
    pub name: &'static str,
    /// Each with its name in Rust.
    pub values: &'static [(&'static str, i64)],
}

/// Picks variants of an enum, or integer constants of a type or module, for clients to have by name.
///
/// ```
/// enum Weapon { Pistol, Rifle }
///
/// let numbers = pulsegate_wire::numbers!(Weapon: Pistol, Rifle);
/// assert_eq!(numbers.values, [("Pistol", 0), ("Rifle", 1)]);
/// ```
#[macro_export]
macro_rules! numbers {
    ($set:ident: $($name:ident),+ $(,)?) => {
        $crate::schema::Numbers {
            name: stringify!($set),
            values: const { &[$((stringify!($name), $set::$name as i64)),+] },
        }
    };
}
