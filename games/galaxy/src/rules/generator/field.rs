//! A layer laid over one galaxy: the spiral, the core and noise.

use std::f64::consts::{PI, TAU};

use super::dice::Dice;
use super::{Layer, Settings};

const RADIANS_PER_TWIST: f64 = PI / 9.0;
/// Beyond this share of the radius, the arms fade out.
const ARMS_FADE_FROM: f64 = 0.55;
const ARM_NOISE_PATCHES: u32 = 7;

pub struct Field<'a> {
    settings: &'a Settings,
    layer: &'a Layer,
    radius: f64,
    /// The same for all layers, so that they agree on where the arms are.
    spiral: Dice,
    patches: Dice,
}

impl<'a> Field<'a> {
    pub fn new(settings: &'a Settings, seed: u64, name: &str, layer: &'a Layer) -> Self {
        let (spiral, patches) = (Dice::new(seed, "the spiral"), Dice::new(seed, name));
        Self { settings, layer, radius: settings.field_radius().into(), spiral, patches }
    }

    pub fn named(settings: &'a Settings, seed: u64, name: &str) -> Option<Self> {
        let (_, layer) = settings.named_layers().find(|(known, _)| *known == name)?;
        Some(Self::new(settings, seed, name, layer))
    }

    pub fn built_in(settings: &'a Settings, seed: u64, name: &str) -> Self {
        Self::named(settings, seed, name).expect("every galaxy has this layer")
    }

    /// From 0 to 1, at a star's place.
    pub fn at(&self, x: i32, y: i32) -> f64 {
        self.on_unit_disc(f64::from(x) / self.radius, f64::from(y) / self.radius)
    }

    /// The values at the centres of `side` by `side` cells over the galaxy, row by row, with 0 beyond the rim.
    pub fn raster(&self, side: usize) -> impl Iterator<Item = f64> {
        let centre = move |cell: usize| (2 * cell + 1) as f64 / side as f64 - 1.0;
        let places = (0..side * side).map(move |cell| (centre(cell % side), centre(cell / side)));
        places.map(|(x, y)| if x * x + y * y <= 1.0 { self.on_unit_disc(x, y) } else { 0.0 })
    }

    fn on_unit_disc(&self, x: f64, y: f64) -> f64 {
        let (layer, out) = (self.layer, (x * x + y * y).sqrt());
        let in_cores = out / self.settings.core;
        let core = libm::exp(-in_cores * in_cores);
        // The arms give way to the core.
        let arm = if layer.arms == 0.0 { 0.0 } else { self.arm(x, y, out) * (1.0 - core) };
        let shape = layer.base + layer.arms * arm + layer.core * core + layer.rim * out;
        (shape * (1.0 + layer.noise * noise(self.patches, layer.patches, x, y))).clamp(0.0, 1.0)
    }

    /// 1 on the ridge of an arm, and 0 midway between two.
    fn arm(&self, x: f64, y: f64, out: f64) -> f64 {
        let Settings { arms, twist, noise: raggedness, .. } = *self.settings;
        let fade = 1.0 - smooth(((out - ARMS_FADE_FROM) / (1.05 - ARMS_FADE_FROM)).clamp(0.0, 1.0));
        if arms == 0 {
            return fade;
        }
        // A logarithmic spiral, eased so that it does not wind without end at the centre.
        let bend = twist * RADIANS_PER_TWIST * libm::log2(1.0 + 3.0 * out) / 2.0;
        let start = { self.spiral }.share() * TAU;
        let stray = 2.0 * raggedness * noise(self.spiral, ARM_NOISE_PATCHES, x, y);
        let wave = (1.0 + libm::cos(f64::from(arms) * (libm::atan2(y, x) - bend) + start + stray)) / 2.0;
        wave * wave * wave * fade
    }
}

/// Two octaves of value noise, from -1 to 1.
fn noise(dice: Dice, patches: u32, x: f64, y: f64) -> f64 {
    let octave = |number: u64, scale: f64| {
        // Turned, so that the lattices line up with neither the screen nor each other.
        let (x, y) = if number == 0 {
            (0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x)
        } else {
            (0.28 * x + 0.96 * y, 0.28 * y - 0.96 * x)
        };
        let (x, y, dice) = ((x + 2.0) * scale, (y + 2.0) * scale, dice.fork(number));
        let (column, row) = (x as u64, y as u64);
        let corner = |column: u64, row: u64| dice.fork(column << 32 | row).between(-1.0, 1.0);
        let along = |row| blend(corner(column, row), corner(column + 1, row), x - column as f64);
        blend(along(row), along(row + 1), y - row as f64)
    };
    let scale = f64::from(patches) / 2.0;
    (octave(0, scale) + 0.5 * octave(1, 2.0 * scale)).clamp(-1.0, 1.0)
}

fn blend(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * smooth(share)
}

fn smooth(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}
