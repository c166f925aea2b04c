//! Whole-number geometry. Every result is rounded towards zero, which favours no direction.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A place or an offset. On the wire it is `[x, y]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Point(pub i32, pub i32);

impl Point {
    /// The map's top left corner, or no offset.
    pub const ZERO: Self = Self(0, 0);

    /// The dot product: positive if two offsets point the same way, and 0 at a right angle.
    #[inline]
    pub fn dot(self, other: Self) -> i64 {
        self.0 as i64 * other.0 as i64 + self.1 as i64 * other.1 as i64
    }

    /// The distance from [`Point::ZERO`].
    #[inline]
    pub fn length(self) -> i64 {
        (self.dot(self) as u64).isqrt() as i64
    }

    /// Exact, and cheaper than [`Point::distance`] for comparing.
    #[inline]
    pub fn distance_squared(self, other: Self) -> i64 {
        let (x, y) = ((self.0 - other.0) as i64, (self.1 - other.1) as i64);
        x * x + y * y
    }

    /// In a straight line, whatever walls lie between.
    #[inline]
    pub fn distance(self, other: Self) -> i64 {
        (self - other).length()
    }

    /// Whether it is at most `reach` from `of`, without rounding.
    #[inline]
    pub fn is_within(self, reach: i64, of: Self) -> bool {
        self.distance_squared(of) <= reach * reach
    }

    /// Multiplied by `times / over`. Panics if `over` is 0.
    #[inline]
    pub fn scaled(self, times: i64, over: i64) -> Self {
        Self((self.0 as i64 * times / over) as i32, (self.1 as i64 * times / over) as i32)
    }

    /// The same direction at another length. Zero stays zero.
    #[inline]
    pub fn with_length(self, length: i64) -> Self {
        self.scaled(length, self.length().max(1))
    }

    /// `step` closer to `goal`, but not past it.
    #[inline]
    pub fn towards(self, goal: Self, step: i64) -> Self {
        if self.is_within(step, goal) { goal } else { self + (goal - self).with_length(step) }
    }

    /// The nearest point of the line from `start` to `end`.
    pub fn nearest_on(self, start: Self, end: Self) -> Self {
        let line = end - start;
        let length = line.length().max(1);
        start + line.scaled(((self - start).dot(line) / length).clamp(0, length), length)
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}
