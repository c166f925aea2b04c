//! The time from sending an input to holding a snapshot that includes it.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use pulsegate_wire::inputs::Input;

const BUCKET: Duration = Duration::from_micros(100);

/// When each of one stay's pending inputs first left.
#[derive(Default)]
pub(super) struct Stopwatch(VecDeque<(u32, Instant)>);

impl Stopwatch {
    pub fn start(&mut self, now: Instant, pending: &[Input]) {
        if let Some(newest) = pending.last()
            && self.0.back().is_none_or(|(number, _)| *number < newest.number)
        {
            self.0.push_back((newest.number, now));
        }
    }

    /// The time of the oldest input, if it is up to `last_input`.
    pub fn stop(&mut self, now: Instant, last_input: u32) -> Option<Duration> {
        self.0.pop_front_if(|(number, _)| *number <= last_input).map(|(_, sent_at)| now - sent_at)
    }
}

/// How many times fell into each bucket, so that a long run takes no more memory than a short one.
#[derive(Default)]
pub(super) struct Latencies(BTreeMap<u32, u64>);

impl Latencies {
    pub fn add(&mut self, latency: Duration) {
        *self.0.entry(latency.div_duration_f64(BUCKET).ceil() as u32).or_default() += 1;
    }

    pub fn percentile(&self, percent: u64) -> Option<Duration> {
        let mut rank = (self.0.values().sum::<u64>() * percent).div_ceil(100);
        self.0.iter().find_map(|(bucket, count)| {
            rank = rank.saturating_sub(*count);
            (rank == 0).then(|| BUCKET * *bucket)
        })
    }

    pub fn mean(&self) -> Option<Duration> {
        let buckets: u64 = self.0.iter().map(|(bucket, count)| u64::from(*bucket) * count).sum();
        Some(BUCKET * buckets.checked_div(self.0.values().sum())? as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_the_time_that_that_share_stays_within() {
        let mut latencies = Latencies::default();
        assert_eq!((latencies.percentile(99), latencies.mean()), (None, None));
        (1..=200).for_each(|ms| latencies.add(Duration::from_millis(ms)));
        assert_eq!(latencies.percentile(99), Some(Duration::from_millis(198)));
        assert_eq!(latencies.mean(), Some(Duration::from_micros(100_500)));
    }

    #[test]
    fn a_repeated_input_is_timed_from_when_it_first_left() {
        let (start, mut stopwatch) = (Instant::now(), Stopwatch::default());
        let at = |ms| start + Duration::from_millis(ms);
        let pending = [1, 2].map(|number| Input { number, ..Input::default() });
        stopwatch.start(at(0), &pending[..1]);
        stopwatch.start(at(30), &pending[..1]);
        stopwatch.start(at(60), &pending);
        assert_eq!(stopwatch.stop(at(70), 0), None);
        let times: Vec<_> = std::iter::from_fn(|| stopwatch.stop(at(100), 2)).map(|time| time.as_millis()).collect();
        assert_eq!(times, [100, 40]);
    }
}
