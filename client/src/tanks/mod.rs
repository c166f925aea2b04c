//! The tank battle's bots, and the prediction of a player's own tank.

mod aim;
mod hunter;
mod predictor;
mod route;
#[cfg(test)]
mod tests;
mod walls;
mod wander;

pub use predictor::Predictor;

use crate::brain::BrainKind;

pub const BRAINS: &[BrainKind] = &[
    BrainKind { name: "hunter", make: |start| Ok(Box::new(hunter::Hunter::new(start)?)) },
    BrainKind { name: "wander", make: |start| Ok(Box::new(wander::Wander::new(start.seed))) },
];

/// A place on the field.
type Point = (i32, i32);
