//! How vessels move. A ship takes one step for each input, so a client can run its own ahead of the server.

use serde::{Deserialize, Serialize};

use super::{POSITION_SCALE, controls};

/// A vessel closes this many times the gap to the velocity it wants, each second.
const AGILITY: i64 = 3;

/// In zone units times [`POSITION_SCALE`]. Lengths that are `u32` are in whole zone units.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    /// Grows to the right. As a place, 0 is at the star.
    pub x: i32,
    /// Grows downwards. As a place, 0 is at the star.
    pub y: i32,
}

impl Point {
    /// From whole zone units.
    pub fn of((x, y): (i32, i32)) -> Self {
        Self { x: x * POSITION_SCALE, y: y * POSITION_SCALE }
    }

    /// The offset that leads from here to `other`.
    pub fn to(self, other: Self) -> Self {
        Self { x: other.x - self.x, y: other.y - self.y }
    }

    /// The distance from 0, 0, in the same scaled units, rounded down.
    pub fn length(self) -> i64 {
        (i64::from(self.x).pow(2) + i64::from(self.y).pow(2)).isqrt()
    }

    /// Whether `other` is at most `range` whole zone units away.
    pub fn is_within(self, other: Self, range: u32) -> bool {
        self.to(other).length() <= i64::from(range) * i64::from(POSITION_SCALE)
    }

    /// The same direction at a length in whole zone units. Zero stays zero.
    pub fn with_length(self, length: u32) -> Self {
        let (from, to) = (self.length().max(1), i64::from(length) * i64::from(POSITION_SCALE));
        Self { x: (i64::from(self.x) * to / from) as i32, y: (i64::from(self.y) * to / from) as i32 }
    }
}

/// The velocity that an input's [`controls`] ask of a ship with this [`speed`](super::ShipRow::speed).
pub fn thrust(pressed: u32, speed: u32) -> Point {
    let axis = |less: u32, more: u32| i32::from(pressed & more != 0) - i32::from(pressed & less != 0);
    Point::of((axis(controls::LEFT, controls::RIGHT), axis(controls::UP, controls::DOWN))).with_length(speed)
}

/// The place and the velocity after one step towards a `wanted` velocity, within a zone of this radius.
pub fn drift(at: Point, velocity: Point, wanted: Point, radius: u32, tick_rate: u32) -> (Point, Point) {
    let rate = i64::from(tick_rate);
    let ease = |from: i32, to: i32| to - (i64::from(to - from) * (rate - AGILITY).max(0) / rate) as i32;
    let velocity = Point { x: ease(velocity.x, wanted.x), y: ease(velocity.y, wanted.y) };
    let at = Point { x: at.x + velocity.x / tick_rate as i32, y: at.y + velocity.y / tick_rate as i32 };
    (if at.is_within(Point::default(), radius) { at } else { at.with_length(radius) }, velocity)
}
