//! Floats as whole numbers of steps. Each operation is one that IEEE 754 defines exactly, so every machine and
//! language gets the same bits.

use std::f64::consts::TAU;

/// The finest angle. An `f32` could not tell the steps of a finer one apart.
pub const ANGLE_BITS_MAX: u8 = 24;

/// How a float is rounded to a word.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    /// To the nearest multiple of this step.
    Fixed(f32),
    /// Radians, to the nearest of the 2ⁿ steps of a turn, from -π up to but not including π.
    Angle(u8),
}

impl Scale {
    /// Panics if it cannot be used. In a constant, that is an error of the build.
    pub const fn check(self) {
        match self {
            Self::Fixed(step) => assert!(step.is_normal() && step > 0.0, "the step of a `Fixed` must be above 0"),
            Self::Angle(bits) => assert!(bits >= 1 && bits <= ANGLE_BITS_MAX, "an `Angle` has 1 to 24 bits"),
        }
    }

    /// Halves round away from zero. NaN gives 0, as does an infinite angle, and a `Fixed` stops at a word's limits.
    #[inline]
    pub fn word(self, value: f32) -> i32 {
        let nearest = |steps: f64| (steps + 0.5f64.copysign(steps)) as i32;
        match self {
            Self::Fixed(_) => nearest(f64::from(value) / self.step()),
            Self::Angle(bits) => wrap(nearest(f64::from(value) % TAU / self.step()), bits),
        }
    }

    /// What a word stands for.
    #[inline]
    pub fn value(self, word: i32) -> f32 {
        (f64::from(word) * self.step()) as f32
    }

    /// What the other end gets for `value`.
    pub fn round(self, value: f32) -> f32 {
        self.value(self.word(value))
    }

    #[inline]
    fn step(self) -> f64 {
        match self {
            Self::Fixed(step) => step.into(),
            Self::Angle(bits) => TAU / f64::from(1u32 << bits),
        }
    }
}

/// The lowest `bits` of a word as a signed number. With 0, the whole word.
#[inline]
pub(crate) fn wrap(word: i32, bits: u8) -> i32 {
    let unused = u32::BITS.wrapping_sub(bits.into());
    word.wrapping_shl(unused).wrapping_shr(unused)
}
