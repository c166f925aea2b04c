//! One field of a typed input: its limits, and its bits among the packed controls.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{InputValue, Packed};
use crate::quantise::Scale;
use crate::snapshot::is_default;

/// Further from zero, an `f32` could not tell neighbouring steps apart.
const FIXED_STEPS_MAX: i64 = 1 << 23;
/// In steps. A step such as 0.1 is not exact, and must still reach the end of its range.
const RANGE_TOLERANCE: f64 = 0.001;

/// One field of a [`TypedInput`](super::TypedInput), as clients are told of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InputField {
    /// As in the input's Rust struct.
    pub name: Cow<'static, str>,
    /// What its words mean.
    pub kind: InputKind,
    /// Its words: 1, or 2 or 3 for a vector.
    pub axes: u8,
    /// Of each word, which is in two's complement if `min` is below 0.
    pub bits: u8,
    /// A lower word counts as this one.
    pub min: i64,
    /// A higher word counts as this one.
    pub max: i64,
    /// What one unit of an [`InputKind::Fixed`] word is worth. Otherwise 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: f32,
}

/// What the words of an [`InputField`] mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    /// An integer.
    Number,
    /// A `bool`.
    Flag,
    /// A whole number of [`InputField::step`]s.
    Fixed,
    /// A whole number of the steps of a turn, of which there are two to the power of [`InputField::bits`].
    Angle,
}

/// For [`input!`](crate::input).
#[doc(hidden)]
impl InputField {
    pub const fn whole<T: InputValue>(name: &'static str) -> Self {
        let Some((_, min, max)) = T::EXACT else {
            panic!("floats and vectors need `= Fixed(step)` or `= Angle(bits)`")
        };
        Self::range::<T>(name, min..=max)
    }

    pub const fn range<T: InputValue>(name: &'static str, range: RangeInclusive<i64>) -> Self {
        let Some((kind, ..)) = T::EXACT else { panic!("floats and vectors need `Fixed(step, range)`") };
        let (min, max) = (*range.start(), *range.end());

        Self::new::<T>(name, kind, min, max, 0.0)
    }

    pub const fn fixed<T: InputValue>(name: &'static str, step: f32, range: RangeInclusive<f32>) -> Self {
        assert!(T::EXACT.is_none(), "`Fixed` is for `f32`, `Vec2` and `Vec3`");
        Scale::Fixed(step).check();
        let min = (*range.start() as f64 / step as f64 - RANGE_TOLERANCE).ceil() as i64;
        let max = (*range.end() as f64 / step as f64 + RANGE_TOLERANCE).floor() as i64;
        assert!(-FIXED_STEPS_MAX <= min && max <= FIXED_STEPS_MAX, "a `Fixed` reaches at most 2^23 steps from 0");
        Self::new::<T>(name, InputKind::Fixed, min, max, step)
    }

    pub const fn angle<T: InputValue>(name: &'static str, bits: u8) -> Self {
        assert!(T::EXACT.is_none(), "`Angle` is for `f32`, `Vec2` and `Vec3`");
        Scale::Angle(bits).check();
        let half_turn = 1 << (bits - 1);
        Self::new::<T>(name, InputKind::Angle, -half_turn, half_turn - 1, 0.0)
    }

    const fn new<T: InputValue>(name: &'static str, kind: InputKind, min: i64, max: i64, step: f32) -> Self {
        assert!(min < max, "an input's field needs at least two values. A `Fixed` without a range has -1.0..=1.0");
        let largest = if min < 0 && !min > max { !min } else { max };
        let bits = (i64::BITS - largest.leading_zeros()) as u8 + (min < 0) as u8;
        Self { name: Cow::Borrowed(name), kind, axes: T::AXES, bits, min, max, step }
    }

    /// Puts `value` in `packed` from bit `at`, and moves `at` past it.
    pub fn pack<T: InputValue>(&self, value: T, packed: &mut Packed, at: &mut u32) {
        for axis in &value.to_axes()[..self.axes.into()] {
            let word = self.scale().map_or(*axis as i64, |scale| scale.word(*axis as f32).into());
            *packed |= Packed::from(word.clamp(self.min, self.max) as u64 & self.mask()) << *at;
            *at += u32::from(self.bits);
        }
    }

    /// Takes a value off the low end of `packed`. Any bits give one within the limits.
    pub fn unpack<T: InputValue>(&self, packed: &mut Packed) -> T {
        let mut axes = [0.0; 3];
        for axis in &mut axes[..self.axes.into()] {
            let word = (*packed as u64 & self.mask()) as i64;
            *packed >>= self.bits;
            let is_negative = self.min < 0 && word >> (self.bits - 1) == 1;
            let word = (if is_negative { word - (1 << self.bits) } else { word }).clamp(self.min, self.max);
            *axis = self.scale().map_or(word as f64, |scale| scale.value(word as i32).into());
        }
        T::from_axes(axes)
    }

    #[inline]
    fn mask(&self) -> u64 {
        (1 << self.bits) - 1
    }

    #[inline]
    fn scale(&self) -> Option<Scale> {
        match self.kind {
            InputKind::Number | InputKind::Flag => None,
            InputKind::Fixed => Some(Scale::Fixed(self.step)),
            InputKind::Angle => Some(Scale::Angle(self.bits)),
        }
    }
}
