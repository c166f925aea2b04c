//! The types that a row's fields can have, and how they lie in words.

use glam::{Vec2, Vec3};

use super::Shape;
use crate::quantise::Scale;

/// A type that a field of a [`Row`](super::Row) holds exactly.
#[diagnostic::on_unimplemented(
    message = "a row cannot hold `{Self}` exactly",
    note = "floats and vectors need `= Fixed(step)` or `= Angle(bits)`",
    note = "other fields are integers, `bool`, `String`, or a `Vec` or array of integers"
)]
pub trait Value {
    /// How one value, or one item of a list, lies in words.
    const SHAPE: Shape = Shape::Word;
    /// How many values must fit in the field.
    #[inline]
    fn count(&self) -> usize {
        1
    }
    /// Fills all of the field's words, of which there are [`Field::len`](super::Field::len).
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
integer_values!(u8 u16 u32 i8 i16 i32);

macro_rules! long_values {
    ($($type:ty = $shape:ident),*) => {$(
        impl Value for $type {
            const SHAPE: Shape = Shape::$shape;

            #[inline]
            fn write(&self, words: &mut [i32]) {
                (words[0], words[1]) = (*self as i32, (*self >> 32) as i32);
            }

            #[inline]
            fn read(words: &[i32]) -> Self {
                (words[1] as Self) << 32 | Self::from(words[0] as u32)
            }
        }
    )*};
}
long_values!(u64 = U64, i64 = I64);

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
    const SHAPE: Shape = T::SHAPE;

    fn count(&self) -> usize {
        self.len()
    }

    fn write(&self, words: &mut [i32]) {
        let (used, padding) = words.split_at_mut(self.len() * T::SHAPE.words());
        used.chunks_mut(T::SHAPE.words()).zip(self).for_each(|(words, value)| value.write(words));
        padding.fill(0);
    }

    fn read(words: &[i32]) -> Self {
        words.chunks(T::SHAPE.words()).map(T::read).collect()
    }
}

/// A list that is always full, and needs no allocation.
impl<T: Value, const N: usize> Value for [T; N] {
    const SHAPE: Shape = T::SHAPE;

    #[inline]
    fn count(&self) -> usize {
        N
    }

    #[inline]
    fn write(&self, words: &mut [i32]) {
        words.chunks_mut(T::SHAPE.words()).zip(self).for_each(|(words, value)| value.write(words));
    }

    fn read(words: &[i32]) -> Self {
        std::array::from_fn(|index| T::read(&words[index * T::SHAPE.words()..]))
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

/// A type that a field of a [`Row`](super::Row) holds quantised.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be `Fixed` or an `Angle`",
    note = "these are for `f32`, `Vec2`, `Vec3`, and a `Vec` or array of them"
)]
pub trait Floats {
    /// How one value, or one item of a list, lies in words.
    const SHAPE: Shape;
    /// How many values must fit in the field.
    #[inline]
    fn count(&self) -> usize {
        1
    }
    /// Fills all of the field's words, of which there are [`Field::len`](super::Field::len).
    fn write(&self, scale: Scale, words: &mut [i32]);
    /// What [`Floats::write`] has rounded it to.
    fn read(scale: Scale, words: &[i32]) -> Self;
}

impl Floats for f32 {
    const SHAPE: Shape = Shape::Word;

    #[inline]
    fn write(&self, scale: Scale, words: &mut [i32]) {
        words[0] = scale.word(*self);
    }

    #[inline]
    fn read(scale: Scale, words: &[i32]) -> Self {
        scale.value(words[0])
    }
}

macro_rules! vector_floats {
    ($($type:ident)*) => {$(
        impl Floats for $type {
            const SHAPE: Shape = Shape::$type;

            #[inline]
            fn write(&self, scale: Scale, words: &mut [i32]) {
                Floats::write(&self.to_array(), scale, words);
            }

            #[inline]
            fn read(scale: Scale, words: &[i32]) -> Self {
                Self::from_array(Floats::read(scale, words))
            }
        }
    )*};
}
vector_floats!(Vec2 Vec3);

/// Reads back at the field's full capacity. Writing more than that panics.
impl<T: Floats> Floats for Vec<T> {
    const SHAPE: Shape = T::SHAPE;

    fn count(&self) -> usize {
        self.len()
    }

    fn write(&self, scale: Scale, words: &mut [i32]) {
        let (used, padding) = words.split_at_mut(self.len() * T::SHAPE.words());
        used.chunks_mut(T::SHAPE.words()).zip(self).for_each(|(words, value)| value.write(scale, words));
        padding.fill(0);
    }

    fn read(scale: Scale, words: &[i32]) -> Self {
        words.chunks(T::SHAPE.words()).map(|words| T::read(scale, words)).collect()
    }
}

impl<T: Floats, const N: usize> Floats for [T; N] {
    const SHAPE: Shape = T::SHAPE;

    #[inline]
    fn count(&self) -> usize {
        N
    }

    #[inline]
    fn write(&self, scale: Scale, words: &mut [i32]) {
        words.chunks_mut(T::SHAPE.words()).zip(self).for_each(|(words, value)| value.write(scale, words));
    }

    #[inline]
    fn read(scale: Scale, words: &[i32]) -> Self {
        std::array::from_fn(|index| T::read(scale, &words[index * T::SHAPE.words()..]))
    }
}
