//! What a bot is: something that sees a decoded view and answers with controls.
//!
//! The same brain holds an empty seat inside the server, makes load over a socket and plays simulations.

use pulsegate_shared::protocol::UnitId;
use pulsegate_shared::snapshot::Frame;

/// The most times a second that a brain is asked to think. Its controls are repeated each tick in between.
pub const THOUGHTS_PER_SECOND_MAX: u32 = 10;

/// Given the same start and frames, a brain must give the same controls.
pub trait Brain: Send {
    fn think(&mut self, frame: &Frame) -> u32;
}

/// What a brain is told when it takes a seat.
#[derive(Debug, Clone, Copy)]
pub struct Start<'a> {
    pub seat: UnitId,
    pub briefing: &'a serde_json::Value,
    pub seed: u64,
}

/// A brain that a mode offers, under the name that `--brain` takes. A mode's first brain holds its empty seats.
#[derive(Debug, Clone, Copy)]
pub struct BrainKind {
    pub name: &'static str,
    /// Fails if the briefing is not this mode's.
    pub make: fn(Start) -> Result<Box<dyn Brain>, serde_json::Error>,
}
