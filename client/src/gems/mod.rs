//! The gem battle's bots.

mod linker;
mod search;

use crate::brain::BrainKind;
use linker::Linker;

pub const BRAINS: &[BrainKind] = &[
    BrainKind { name: "linker", make: |start| Ok(Box::new(Linker::new(start, search::best_line)?)) },
    BrainKind { name: "careless", make: |start| Ok(Box::new(Linker::new(start, search::first_line)?)) },
];
