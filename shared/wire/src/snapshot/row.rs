//! Rust structs that stand for rows, and the macro that declares them.

use std::borrow::Cow;

use super::{Field, FieldKind, Floats, Shape, Value};
use crate::quantise::Scale;
use crate::schema::RowSource;

/// Suits a value that moves by some tens of steps between snapshots.
const FIXED_CHANGE_BITS: u8 = 5;
/// An angle's typical change is taken as one part in two to this power of a turn.
const ANGLE_CHANGE_SHIFT: u8 = 5;

/// A Rust type that stands for one kind of row. Made by [`row!`](crate::row).
pub trait Row: Sized + 'static {
    /// What clients know this kind of row by, such as `tank`.
    const NAME: &'static str;
    /// In the order of their words, without the unit's id.
    const FIELDS: &'static [Field];
    /// Fills `words` with the fields, without the unit's id. Panics if there are too few, or if a list is past its
    /// capacity.
    fn write(&self, words: &mut [i32]);
    /// The inverse of [`Row::write`]. Panics if there are too few words.
    fn read(words: &[i32]) -> Self;
    /// What its declaration says beyond [`Row::FIELDS`], for generated code and documentation.
    fn source() -> RowSource {
        RowSource::default()
    }
}

/// For [`row!`](crate::row). Each `write` and `read` takes the field's words off the front of `words`.
#[doc(hidden)]
impl Field {
    pub const fn exact(name: &'static str, kind: FieldKind, bits: u8, shape: Shape, capacity: usize) -> Self {
        assert!(bits <= 32, "a word has 32 bits");
        assert!(capacity * shape.words() <= u16::MAX as usize, "a field has at most 65,535 words");
        assert!(
            shape.words() == 1
                || matches!(kind, FieldKind::Number | FieldKind::List | FieldKind::Fixed | FieldKind::Angle),
            "a 64-bit field is a `Number` or a `List`"
        );
        let len = (capacity * shape.words()) as u16;
        Self { name: Cow::Borrowed(name), kind, bits, len, shape, step: 0.0, angle_bits: 0 }
    }

    pub const fn quantised(name: &'static str, scale: Scale, shape: Shape, capacity: usize) -> Self {
        scale.check();
        let (kind, bits, step, angle_bits) = match scale {
            Scale::Fixed(step) => (FieldKind::Fixed, FIXED_CHANGE_BITS, step, 0),
            Scale::Angle(bits) => (FieldKind::Angle, bits.saturating_sub(ANGLE_CHANGE_SHIFT), 0.0, bits),
        };
        let mut field = Self::exact(name, kind, bits, shape, capacity);
        (field.step, field.angle_bits) = (step, angle_bits);
        field
    }

    #[inline(always)]
    pub fn write_exact<T: Value>(&self, row: &str, value: &T, words: &mut &mut [i32]) {
        value.write(self.room_for(row, value.count(), words));
    }

    #[inline(always)]
    pub fn write_quantised<T: Floats>(&self, row: &str, value: &T, words: &mut &mut [i32]) {
        value.write(self.scale(), self.room_for(row, value.count(), words));
    }

    #[inline(always)]
    pub fn read_exact<T: Value>(&self, words: &mut &[i32]) -> T {
        T::read(words.split_off(..self.len.into()).expect("a whole row"))
    }

    #[inline(always)]
    pub fn read_quantised<T: Floats>(&self, words: &mut &[i32]) -> T {
        T::read(self.scale(), words.split_off(..self.len.into()).expect("a whole row"))
    }

    #[inline(always)]
    fn scale(&self) -> Scale {
        if self.kind == FieldKind::Angle { Scale::Angle(self.angle_bits) } else { Scale::Fixed(self.step) }
    }

    #[inline(always)]
    fn room_for<'a>(&self, row: &str, count: usize, words: &mut &'a mut [i32]) -> &'a mut [i32] {
        if count * self.shape.words() > self.len.into() {
            self.overflow(row, count);
        }
        words.split_off_mut(..self.len.into()).expect("a whole row")
    }

    #[cold]
    fn overflow(&self, row: &str, count: usize) -> ! {
        let (field, capacity) = (&self.name, usize::from(self.len) / self.shape.words());
        panic!(
            "the field `{field}` of the row `{row}` was given {count} items, and its capacity is {capacity}. Raise the \
             capacity in `row!`, or shorten the list."
        )
    }
}

/// Declares a struct as a [`Row`].
///
/// | A field of | Is declared as |
/// |---|---|
/// | An integer or `bool` | Nothing, or `Number(bits)`, `Counter(bits)` or `Tick(bits)` |
/// | `f32`, `Vec2` or `Vec3` | `Fixed(step)`, or for radians `Angle(bits)` |
/// | A `Vec` or array | `List(bits, capacity)`, `Fixed(step, capacity)` or `Angle(bits, capacity)` |
/// | `String` | `Text(bits, capacity)` |
///
/// An `Angle`'s bits are its precision. All other bits are those of a typical change, and limit no value.
///
/// ```
/// use pulsegate_wire::glam::Vec2;
///
/// pulsegate_wire::row! {
///     pub struct Flag = "flag" {
///         at: Vec2 = Fixed(0.25),
///         wind: f32 = Angle(8),
///         team: u8,
///         motto: String = Text(7, 40),
///     }
/// }
/// ```
#[macro_export]
macro_rules! row {
    (
        $(#[$meta:meta])*
        $vis:vis struct $row:ident = $name:literal {
            $($(#[$field_meta:meta])* $field:ident: $type:ty $(= $kind:ident $arguments:tt)?),* $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Default, PartialEq)]
        $vis struct $row {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        // The `for` puts off the check, so that a row with floats is simply not `Eq`.
        impl ::std::cmp::Eq for $row where $(for<'a> $type: ::std::cmp::Eq,)* {}

        impl $crate::snapshot::Row for $row {
            const NAME: &'static str = $name;
            const FIELDS: &'static [$crate::snapshot::Field] =
                &[$($crate::row!(@field $field: $type = $($kind $arguments)?),)*];

            #[inline]
            fn write(&self, mut words: &mut [i32]) {
                $($crate::row!(@write $($kind)?)(
                    const { &$crate::row!(@field $field: $type = $($kind $arguments)?) },
                    $name,
                    &self.$field,
                    &mut words,
                );)*
            }

            #[inline]
            fn read(mut words: &[i32]) -> Self {
                Self {$($field: $crate::row!(@read $($kind)?)(
                    const { &$crate::row!(@field $field: $type = $($kind $arguments)?) },
                    &mut words,
                ),)*}
            }

            fn source() -> $crate::schema::RowSource {
                let fields = ::std::vec![$(
                    (::std::any::type_name::<$type>(), concat!($(stringify!($field_meta), "\0"),*)),
                )*];
                (concat!($(stringify!($meta), "\0"),*), fields)
            }
        }
    };
    (@field $field:ident: $type:ty =) => { $crate::row!(@field $field: $type = Number(3)) };
    (@field $field:ident: $type:ty = Fixed $arguments:tt) => { $crate::row!(@floats $field: $type = Fixed $arguments) };
    (@field $field:ident: $type:ty = Angle $arguments:tt) => { $crate::row!(@floats $field: $type = Angle $arguments) };
    (@field $field:ident: $type:ty = $kind:ident($bits:expr $(, $capacity:expr)?)) => {
        $crate::snapshot::Field::exact(
            stringify!($field),
            $crate::snapshot::FieldKind::$kind,
            $bits,
            <$type as $crate::snapshot::Value>::SHAPE,
            $crate::row!(@capacity $($capacity)?),
        )
    };
    (@floats $field:ident: $type:ty = $kind:ident($precision:expr $(, $capacity:expr)?)) => {
        $crate::snapshot::Field::quantised(
            stringify!($field),
            $crate::quantise::Scale::$kind($precision),
            <$type as $crate::snapshot::Floats>::SHAPE,
            $crate::row!(@capacity $($capacity)?),
        )
    };
    (@write Fixed) => { $crate::snapshot::Field::write_quantised };
    (@write Angle) => { $crate::snapshot::Field::write_quantised };
    (@write $($kind:ident)?) => { $crate::snapshot::Field::write_exact };
    (@read Fixed) => { $crate::snapshot::Field::read_quantised };
    (@read Angle) => { $crate::snapshot::Field::read_quantised };
    (@read $($kind:ident)?) => { $crate::snapshot::Field::read_exact };
    (@capacity) => { 1 };
    (@capacity $capacity:expr) => { $capacity };
}
