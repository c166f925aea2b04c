//! The tick's clock: absolute deadlines, so that it never drifts, and a bounded catch-up after a stall.

use std::time::{Duration, Instant};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;

use super::watchdog::Heartbeat;

/// The most ticks that run back to back after a stall. The rest are skipped, and game time falls behind the clock.
const CATCH_UP_TICKS_MAX: u32 = 8;
const WARNING_INTERVAL: Duration = Duration::from_secs(10);

/// Says when each tick is due, and counts those that are late or skipped. The caller does the sleeping.
pub struct Metronome {
    period: Duration,
    deadline: Instant,
    late: Counter,
    skipped: Counter,
    /// An overloaded server skips at every tick, and must not also flood its log.
    quiet_until: Instant,
    pub(super) heartbeat: Heartbeat,
}

impl Metronome {
    /// `tick_rate` is in ticks a second, and must not be 0. The first tick is due at `now`.
    pub fn new(tick_rate: u32, now: Instant) -> Self {
        Self {
            period: Duration::from_secs(1) / tick_rate,
            deadline: now,
            late: Counter::default(),
            skipped: Counter::default(),
            quiet_until: now,
            heartbeat: Heartbeat::new(now),
        }
    }

    /// Adds the counters of late and of skipped ticks to `registry`.
    pub fn register_metrics(&self, registry: &mut Registry) {
        registry.register(
            "pulsegate_late_ticks",
            "Ticks that began more than a tick after their time",
            self.late.clone(),
        );
        registry.register("pulsegate_skipped_ticks", "Ticks given up after a stall", self.skipped.clone());
    }

    /// The first tick is due now.
    pub fn start(&mut self, now: Instant) {
        self.deadline = now;
        self.heartbeat.beat(now);
    }

    /// How long to sleep before the next tick. Zero if it is due or overdue.
    pub fn until_due(&self, now: Instant) -> Duration {
        self.deadline.saturating_duration_since(now)
    }

    /// Takes note that a tick begins.
    pub fn tick(&mut self, now: Instant) {
        self.heartbeat.beat(now);
        let behind = (now.saturating_duration_since(self.deadline).as_nanos() / self.period.as_nanos()) as u32;
        let skipped = behind.saturating_sub(CATCH_UP_TICKS_MAX);
        if skipped > 0 && now >= self.quiet_until {
            self.quiet_until = now + WARNING_INTERVAL;
            tracing::warn!("the server is {} ms behind, and skips ticks", (self.period * behind).as_millis());
        }
        self.late.inc_by((behind > 0).into());
        self.skipped.inc_by(skipped.into());
        self.deadline += self.period * (skipped + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_long_stall_only_a_few_ticks_run_back_to_back_and_the_beat_is_kept() {
        let start = Instant::now();
        let (mut metronome, now) = (Metronome::new(10, start), start + Duration::from_millis(5030));
        let mut ticks = 0;
        while metronome.until_due(now).is_zero() {
            metronome.tick(now);
            ticks += 1;
        }
        assert_eq!((ticks, metronome.skipped.get()), (9, 42));
        assert_eq!(metronome.until_due(now), Duration::from_millis(70));
    }
}
