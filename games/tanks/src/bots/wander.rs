//! The pilot of the tank-10 workload: holds fire, and changes course about every thirtieth tick.

use pulsegate_wire::brain::Brain;
use pulsegate_wire::snapshot::Frame;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::wire::{Controls, DIRECTIONS};

const TICKS_PER_CHOICE: u32 = 30;
/// After this long a new choice is all but certain, so a longer gap need not be rolled for.
const GAP_TICKS_MAX: u32 = 10 * TICKS_PER_CHOICE;

pub struct Wander {
    rng: ChaCha8Rng,
    drive: Option<u8>,
    last_tick: Option<u32>,
}

impl Wander {
    pub fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        Self { drive: choose(&mut rng), rng, last_tick: None }
    }
}

impl Brain for Wander {
    fn think(&mut self, frame: &Frame) -> u32 {
        let elapsed = self.last_tick.replace(frame.tick).map_or(0, |last| frame.tick.saturating_sub(last));
        if (0..elapsed.min(GAP_TICKS_MAX)).any(|_| self.rng.random_ratio(1, TICKS_PER_CHOICE)) {
            self.drive = choose(&mut self.rng);
        }
        Controls { drive: self.drive, fire: true }.into()
    }
}

/// One of the directions, or standing still.
fn choose(rng: &mut ChaCha8Rng) -> Option<u8> {
    Some(rng.random_range(0..=DIRECTIONS)).filter(|dir| *dir < DIRECTIONS)
}
