//! Looks at every link about four times a second, a few at a time, so that idle links cost next to nothing.

use std::time::{Duration, Instant};

const TURNS: usize = 8;
const TURN: Duration = Duration::from_millis(32);

pub(super) struct Sweep {
    epoch: Instant,
    turns_done: usize,
}

impl Sweep {
    pub fn new(now: Instant) -> Self {
        Self { epoch: now, turns_done: 0 }
    }

    /// Which of `slots` slots have had their turn come.
    pub fn due(&mut self, now: Instant, slots: usize) -> impl Iterator<Item = usize> + use<> {
        let turns = (now.duration_since(self.epoch).as_millis() / TURN.as_millis()) as usize;
        let first = std::mem::replace(&mut self.turns_done, turns).max(turns.saturating_sub(TURNS));
        (first..turns).flat_map(move |turn| (turn % TURNS..slots).step_by(TURNS))
    }
}
