//! The galaxy's bot for a seat. The server's own bot corporations and pilots need none.

mod venturer;

use pulsegate_wire::brain::BrainKind;
use venturer::Venturer;

pub const BRAINS: &[BrainKind] = &[BrainKind { name: "venturer", make: |start| Ok(Box::new(Venturer::new(start)?)) }];
