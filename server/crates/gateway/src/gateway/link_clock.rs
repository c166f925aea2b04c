//! The time that links go by. It stands still while the server does, so that no client is blamed for a stall.

use std::time::{Duration, Instant};

/// The most that one gap between two calls counts for. It is many ticks, and a fraction of any link's timeout.
const GAP_MAX: Duration = Duration::from_secs(1);

pub(super) struct LinkClock {
    last_real: Instant,
    now: Instant,
}

impl LinkClock {
    pub fn new(real: Instant) -> Self {
        Self { last_real: real, now: real }
    }

    pub fn read(&mut self, real: Instant) -> Instant {
        self.now += real.saturating_duration_since(self.last_real).min(GAP_MAX);
        self.last_real = self.last_real.max(real);
        self.now
    }
}
