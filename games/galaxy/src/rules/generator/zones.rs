//! What lies around a star. A zone is made on its own, so a galaxy pays only for those that are looked at.

use std::f64::consts::TAU;

use super::dice::Dice;
use super::field::Field;
use super::{FULL, Galaxy, Settings};

const PLANETS_MAX: u32 = 4;
const BELTS_MAX: u32 = 2;
/// The shares of a zone's radius between which its bodies lie.
const ORBITS: (f64, f64) = (0.2, 0.9);

// Heads have one length and so have middles, so different parts never spell the same name.
const HEADS: [&str; 32] = [
    "Ald", "Ant", "Arc", "Bel", "Bor", "Cal", "Cer", "Cyg", "Dar", "Del", "Elt", "Fen", "Gal", "Hal", "Hyd", "Ist",
    "Jor", "Kel", "Lor", "Lyr", "Mar", "Mir", "Nov", "Oph", "Pol", "Pyx", "Rig", "Sar", "Tal", "Urs", "Veg", "Zan",
];
const MIDDLES: [&str; 16] =
    ["ad", "al", "an", "ar", "ed", "el", "em", "er", "id", "il", "in", "ir", "om", "on", "or", "ur"];
const TAILS: [&str; 16] =
    ["a", "ae", "ak", "as", "ax", "ea", "es", "eth", "ia", "ion", "is", "ix", "o", "os", "um", "us"];

/// The space around one star, in which ships fly.
#[derive(Debug, PartialEq)]
pub struct Zone {
    /// No other star of the galaxy has it.
    pub name: String,
    /// From the star outwards, with at least one planet and one belt. None overlap.
    pub bodies: Vec<Body>,
}

/// What a [`Body`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyKind {
    /// Counts towards what a colony gathers, but cannot be mined.
    Planet,
    /// Asteroids, which ships can mine.
    Belt,
}

/// In zone units, with the star at the origin.
#[derive(Debug, PartialEq)]
pub struct Body {
    /// Whether it is a planet or a belt.
    pub kind: BodyKind,
    /// Of its centre, in zone units from the star.
    pub x: i32,
    /// Of its centre, in zone units from the star.
    pub y: i32,
    /// From its centre to its edge, in zone units.
    pub radius: u32,
    /// Of every resource, up to [`FULL`].
    pub richness: Vec<(String, u32)>,
}

/// Panics if the galaxy has no such star.
pub fn zone(settings: &Settings, seed: u64, galaxy: &Galaxy, star: u32) -> Zone {
    let (centre, mut dice) = (&galaxy.stars[star as usize], Dice::new(seed, "the zones").fork(star.into()));
    let deposit = |(name, layer): (&String, _)| {
        let here = Field::new(settings, seed, name, layer).at(centre.x, centre.y);
        (name.clone(), here, Dice::new(seed, name).fork(star.into()))
    };
    let mut deposits: Vec<_> = settings.resources.iter().map(deposit).collect();

    let mut kinds = vec![BodyKind::Planet; 1 + dice.below(PLANETS_MAX) as usize];
    for _ in 0..=dice.below(BELTS_MAX) {
        kinds.insert(1 + dice.below(kinds.len() as u32) as usize, BodyKind::Belt);
    }
    // Each body keeps to a ring of its own.
    let size = f64::from(centre.radius);
    let ring = size * (ORBITS.1 - ORBITS.0) / kinds.len() as f64;
    let body = |(kind, place): (BodyKind, u32)| {
        let radius = match kind {
            BodyKind::Planet => dice.between(0.025, 0.05),
            BodyKind::Belt => dice.between(0.07, 0.12),
        };
        let (radius, orbit) = ((radius * size).min(0.49 * ring), size * ORBITS.0 + ring * (f64::from(place) + 0.5));
        let (sine, cosine) = libm::sincos(dice.share() * TAU);
        let richness = deposits.iter_mut().map(|(name, here, dice)| {
            (name.clone(), ((*here * dice.between(0.6, 1.2) * f64::from(FULL)) as u32).min(FULL))
        });
        let (x, y) = ((orbit * cosine).round() as i32, (orbit * sine).round() as i32);
        Body { kind, x, y, radius: radius as u32, richness: richness.collect() }
    };
    Zone { name: name(seed, star), bodies: kinds.into_iter().zip(0..).map(body).collect() }
}

fn name(seed: u64, star: u32) -> String {
    let (names, mut dice) = ((HEADS.len() * MIDDLES.len() * TAILS.len()) as u32, Dice::new(seed, "the names"));
    // An odd step visits each of a power of two once.
    let pick = ((star % names * (dice.below(names) | 1) + dice.below(names)) % names) as usize;
    let (head, rest) = (HEADS[pick % HEADS.len()], pick / HEADS.len());
    // Shifted by the head, or stars in a row would rhyme.
    let name = [head, MIDDLES[rest % MIDDLES.len()], TAILS[(rest / MIDDLES.len() + pick) % TAILS.len()]].concat();
    if star < names { name } else { format!("{name} {}", star / names + 1) }
}
