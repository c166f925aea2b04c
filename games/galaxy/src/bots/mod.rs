//! The galaxy's bot for a seat. The server's own bot corporations and pilots need none.

mod venturer;

use pulsegate_wire::brain::BrainKind;
use venturer::Venturer;

/// The one brain, `venturer`, which plays a seat through a player's requests.
pub const BRAINS: &[BrainKind] = &[BrainKind { name: "venturer", make: |start| Ok(Box::new(Venturer::new(start)?)) }];
