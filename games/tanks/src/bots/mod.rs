//! The tank battle's bots.

mod aim;
mod hunter;

mod route;
#[cfg(test)]
mod tests;

mod wander;

use pulsegate_wire::brain::BrainKind;

/// `hunter` seeks out enemies, and holds empty seats. `wander` drives at random.
pub const BRAINS: &[BrainKind] = &[
    BrainKind { name: "hunter", make: |start| Ok(Box::new(hunter::Hunter::new(start)?)) },
    BrainKind { name: "wander", make: |start| Ok(Box::new(wander::Wander::new(start.seed))) },
];

/// A place on the field.
type Point = (i32, i32);
