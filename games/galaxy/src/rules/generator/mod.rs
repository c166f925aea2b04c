//! Makes a spiral galaxy from settings and a seed.
//!
//! A universe saves only those two, so every platform must make the same galaxy of them. Floats are therefore held
//! to the operations that IEEE 754 defines exactly, and to `libm`; all that comes out is in integers.

pub(super) mod command;
mod dice;
mod field;
mod links;
mod pace;
mod picture;
mod placing;
pub(super) mod preview;
mod settings;
#[cfg(test)]
mod tests;
mod zones;

use field::Field;
pub use pace::{Pace, at_once, take_turn};
pub use picture::{NoSuchLayer, svg};
pub use placing::{CannotFit, try_out};
pub use settings::{ARMS_MAX, DISTANCE_MAX, FILE, Layer, Layers, RADIUS_MAX, STARS_MAX, Settings, TWIST_MAX};
pub use zones::{Body, BodyKind, Zone, zone};

/// The most life or richness that a place can have.
pub const FULL: u32 = 1000;

/// A generated map: stars, and the links along which ships and hauls travel.
#[derive(Debug, PartialEq)]
pub struct Galaxy {
    /// No star is further from the origin.
    pub radius: u32,
    /// A star's index here is its id.
    pub stars: Vec<Star>,
    /// Pairs of indices into `stars`, the lower first, in order.
    pub links: Vec<(u32, u32)>,
}

/// A star's place in the galaxy, and the size and life of its zone.
#[derive(Debug, PartialEq)]
pub struct Star {
    /// In galaxy units, from the galaxy's centre.
    pub x: i32,
    /// In galaxy units, from the galaxy's centre.
    pub y: i32,
    /// Of its zone, in zone units.
    pub radius: u32,
    /// Up to [`FULL`].
    pub life: u32,
}

/// Expects settings within the ranges of their table.
pub fn generate(settings: &Settings, seed: u64) -> Result<Galaxy, CannotFit> {
    at_once(async |pace| generate_in_turns(settings, seed, pace).await)
}

/// Gives what [`generate`] does, but rests whenever `pace` says so. Drive it with [`take_turn`].
pub async fn generate_in_turns(settings: &Settings, seed: u64, pace: &mut Pace) -> Result<Galaxy, CannotFit> {
    let places = placing::place(settings, seed, pace).await?;
    let [size, life] = ["zone_radius", "life"].map(|name| Field::built_in(settings, seed, name));
    let (smallest, largest) = (f64::from(settings.zone_radius_min), f64::from(settings.zone_radius_max));
    let mut stars = Vec::with_capacity(places.len());
    for &(x, y) in &places {
        pace.spend(2).await;
        let radius = (smallest + (largest - smallest) * size.at(x, y)) as u32;
        stars.push(Star { x, y, radius, life: (life.at(x, y) * f64::from(FULL)) as u32 });
    }
    let links = links::link(&places, settings.sparsity, pace).await;
    Ok(Galaxy { radius: settings.field_radius(), stars, links })
}

fn distance_squared(one: (i32, i32), other: (i32, i32)) -> i64 {
    let (across, down) = (i64::from(one.0 - other.0), i64::from(one.1 - other.1));
    across * across + down * down
}
