//! Rates and differences with their 95% confidence intervals.

use serde::Serialize;

/// The standard deviations within which 95% of a normal distribution lies.
const Z: f64 = 1.959_964;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub matches: u32,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Which side of `value` the whole interval lies on: -1, 1, or 0 for neither.
    pub fn side_of(&self, value: f64) -> i8 {
        i8::from(self.low > value) - i8::from(self.high < value)
    }
}

/// Numbers, one for each match.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sample {
    count: u32,
    sum: f64,
    squares: f64,
}

impl Sample {
    pub fn add(&mut self, value: f64) {
        *self = Self { count: self.count + 1, sum: self.sum + value, squares: self.squares + value * value };
    }

    /// For scores from 0 to 1, with Wilson's interval. Draws make it a little wider than it need be.
    pub fn rate(&self) -> Option<Estimate> {
        let count = f64::from(self.count);
        let (value, widened) = (self.sum / count, count + Z * Z);
        let centre = (self.sum + Z * Z / 2.0) / widened;
        let reach = Z * (count * value * (1.0 - value) + Z * Z / 4.0).sqrt() / widened;
        self.estimate(centre, reach, 0.0)
    }

    /// For differences between paired scores, with Agresti and Min's interval. It adds half a pair of each of the four
    /// kinds, so that a few equal pairs do not pass for certainty.
    pub fn difference(&self) -> Option<Estimate> {
        let count = f64::from(self.count) + 2.0;
        let centre = self.sum / count;
        self.estimate(centre, Z * (((self.squares + 1.0) / count - centre * centre) / count).sqrt(), -1.0)
    }

    fn estimate(&self, centre: f64, reach: f64, least: f64) -> Option<Estimate> {
        let (value, low, high) = (self.sum / f64::from(self.count), centre - reach, centre + reach);
        (self.count > 0).then_some(Estimate { matches: self.count, value, low: low.max(least), high: high.min(1.0) })
    }
}
