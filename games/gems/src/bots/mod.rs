//! The gem battle's bots.

mod linker;
mod search;

use linker::Linker;
use pulsegate_wire::brain::BrainKind;

/// `linker` plays the best line that it finds, and holds empty seats. `careless` plays the first.
pub const BRAINS: &[BrainKind] = &[
    BrainKind { name: "linker", make: |start| Ok(Box::new(Linker::new(start, search::best_line)?)) },
    BrainKind { name: "careless", make: |start| Ok(Box::new(Linker::new(start, search::first_line)?)) },
];
