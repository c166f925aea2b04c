//! What the rows of a view hold, and the Rust types that stand for them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// The kinds of row that a mode replicates, in the order in which views hold their tables.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Layout(pub Vec<Kind>);

impl Layout {
    /// Where views keep the table of `R`, if they have it with exactly these fields.
    pub fn position<R: Row>(&self) -> Option<usize> {
        self.0.iter().position(|kind| kind.name == R::NAME && *kind.fields == *R::FIELDS)
    }
}

/// One kind of row, as clients are told of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kind {
    /// What clients know this kind of row by, such as `tank`.
    pub name: Cow<'static, str>,
    /// In the order of their words, without the unit's id.
    pub fields: Cow<'static, [Field]>,
}

impl Kind {
    /// The description of the row type `R`.
    pub fn of<R: Row>() -> Self {
        Self { name: R::NAME.into(), fields: R::FIELDS.into() }
    }

    /// Words in a row: the unit's id, then the fields.
    pub fn width(&self) -> usize {
        1 + self.fields.iter().map(|field| usize::from(field.len)).sum::<usize>()
    }
}

/// One field of a [`Kind`] of row, and how it is packed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// As in the row's Rust struct.
    pub name: Cow<'static, str>,
    /// What its words mean, and how they are predicted.
    pub kind: FieldKind,
    /// The bits that a typical change needs, at most 32. Any value can be sent; this only tunes its size.
    pub bits: u8,
    /// Words: 1, or the capacity of a list or text.
    pub len: u16,
}

/// What a field holds. A word is sent as its difference from what its kind predicts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    /// A number that is expected to stay as it was.
    Number,
    /// A number that usually grows by one each tick, which then costs nothing.
    Counter,
    /// A room tick, usually near the present when its row appears.
    Tick,
    /// Numbers, padded with zeros, of which only the changed ones are sent.
    List,
    /// A list of Unicode code points.
    Text,
}

/// A Rust type that stands for one kind of row. Made by [`row!`](crate::row).
pub trait Row: Sized + 'static {
    /// What clients know this kind of row by, such as `tank`.
    const NAME: &'static str;
    /// In the order of their words, without the unit's id.
    const FIELDS: &'static [Field];
    /// Fills `words` with the fields, without the unit's id. Panics if there are too few.
    fn write(&self, words: &mut [i32]);
    /// The inverse of [`Row::write`]. Panics if there are too few words.
    fn read(words: &[i32]) -> Self;
}

/// A type that a field of a [`Row`] can have.
pub trait Value {
    /// Fills all of the field's words, of which there are [`Field::len`].
    fn write(&self, words: &mut [i32]);
    /// The inverse of [`Value::write`].
    fn read(words: &[i32]) -> Self;
}

macro_rules! integer_values {
    ($($type:ty)*) => {$(
        impl Value for $type {
            #[inline]
            fn write(&self, words: &mut [i32]) {
                words[0] = *self as i32;
            }

            #[inline]
            fn read(words: &[i32]) -> Self {
                words[0] as Self
            }
        }
    )*};
}
integer_values!(u8 u16 u32 i16 i32);

impl Value for bool {
    #[inline]
    fn write(&self, words: &mut [i32]) {
        words[0] = (*self).into();
    }

    #[inline]
    fn read(words: &[i32]) -> Self {
        words[0] != 0
    }
}

/// Reads back at the field's full capacity. Writing more than that panics.
impl<T: Value> Value for Vec<T> {
    fn write(&self, words: &mut [i32]) {
        let (used, padding) = words.split_at_mut(self.len());
        used.chunks_mut(1).zip(self).for_each(|(word, value)| value.write(word));
        padding.fill(0);
    }

    fn read(words: &[i32]) -> Self {
        words.chunks(1).map(T::read).collect()
    }
}

/// A list that is always full, and needs no allocation.
impl<T: Value, const N: usize> Value for [T; N] {
    #[inline]
    fn write(&self, words: &mut [i32]) {
        words.chunks_mut(1).zip(self).for_each(|(word, value)| value.write(word));
    }

    fn read(words: &[i32]) -> Self {
        std::array::from_fn(|index| T::read(&words[index..]))
    }
}

/// Cut to the field's capacity.
impl Value for String {
    fn write(&self, words: &mut [i32]) {
        let mut chars = self.chars();
        words.fill_with(|| chars.next().map_or(0, |char| char as i32));
    }

    fn read(words: &[i32]) -> Self {
        let code_points = words.iter().take_while(|word| **word != 0);
        code_points.map(|word| char::from_u32(*word as u32).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }
}

/// Declares a struct as a [`Row`]. Each field names its [`FieldKind`] and bits, and a list or text its capacity.
///
/// ```
/// pulsegate_wire::row! {
///     pub struct Flag = "flag" {
///         x: i32 = Number(6),
///         motto: String = Text(7, 40),
///     }
/// }
/// ```
#[macro_export]
macro_rules! row {
    (
        $(#[$meta:meta])*
        $vis:vis struct $row:ident = $name:literal {
            $($(#[$field_meta:meta])* $field:ident: $type:ty = $kind:ident($bits:expr $(, $len:expr)?),)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Default, PartialEq, Eq)]
        $vis struct $row {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::snapshot::Row for $row {
            const NAME: &'static str = $name;
            const FIELDS: &'static [$crate::snapshot::Field] = &[$($crate::snapshot::Field {
                name: ::std::borrow::Cow::Borrowed(stringify!($field)),
                kind: $crate::snapshot::FieldKind::$kind,
                bits: {
                    assert!($bits <= 32, "a word has 32 bits");
                    $bits
                },
                len: $crate::row!(@len $($len)?) as u16,
            },)*];

            #[inline]
            fn write(&self, mut words: &mut [i32]) {
                $($crate::snapshot::Value::write(
                    &self.$field,
                    words.split_off_mut(..$crate::row!(@len $($len)?)).expect("a whole row"),
                );)*
            }

            #[inline]
            fn read(mut words: &[i32]) -> Self {
                Self {$($field: $crate::snapshot::Value::read(
                    words.split_off(..$crate::row!(@len $($len)?)).expect("a whole row"),
                ),)*}
            }
        }
    };
    (@len) => { 1 };
    (@len $len:expr) => { $len };
}
