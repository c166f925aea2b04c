//! The MOBA's bot. It plays any hero from the briefing alone, and knows only what its team sees.

mod casting;
mod jungle;
mod lane;
mod laner;
mod scene;
mod shopping;
mod tactics;

use pulsegate_wire::brain::BrainKind;

/// The one brain, `laner`, which also holds empty seats.
pub const BRAINS: &[BrainKind] = &[BrainKind { name: "laner", make: |start| Ok(Box::new(laner::Laner::new(start)?)) }];
