//! The gem battle's bots.

mod linker;
mod search;

use linker::Linker;
use pulsegate_wire::brain::BrainKind;

pub const BRAINS: &[BrainKind] = &[
    BrainKind { name: "linker", make: |start| Ok(Box::new(Linker::new(start, search::best_line)?)) },
    BrainKind { name: "careless", make: |start| Ok(Box::new(Linker::new(start, search::first_line)?)) },
];
