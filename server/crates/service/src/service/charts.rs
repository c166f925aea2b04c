//! The last quarter of an hour, a sample a second, for the console's charts.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use pulsegate_host::host::Gauges;
use serde::Serialize;

const SAMPLES_MAX: usize = 900;

#[derive(Debug, Clone, Serialize)]
pub struct Sample {
    unix_ms: u64,
    online: usize,
    seated: usize,
    queued: usize,
    matches: usize,
    persistent_rooms: usize,
    tick_mean_us: u64,
    tick_max_us: u64,
    /// What the logic takes and gives, without the links' seals and headers.
    bytes_in_per_s: u64,
    bytes_out_per_s: u64,
    waiting_effects: usize,
    archive_jobs: usize,
}

#[derive(Default)]
pub struct Charts {
    samples: VecDeque<Sample>,
    since_sample: Totals,
}

#[derive(Default)]
struct Totals {
    ticks: u32,
    took: Duration,
    longest: Duration,
    bytes_in: usize,
    bytes_out: usize,
}

impl Charts {
    /// Gives how many ticks there have been since the last sample.
    pub fn count_tick(&mut self, took: Duration, bytes_in: usize, bytes_out: usize) -> u32 {
        let totals = &mut self.since_sample;
        totals.ticks += 1;
        totals.took += took;
        totals.longest = totals.longest.max(took);
        totals.bytes_in += bytes_in;
        totals.bytes_out += bytes_out;
        totals.ticks
    }

    pub fn sample(&mut self, gauges: &Gauges, queued: usize, since: Instant, unix_ms: u64) {
        let Totals { ticks, took, longest, bytes_in, bytes_out } = std::mem::take(&mut self.since_sample);
        let per_s = |bytes: usize| (bytes as f64 / since.elapsed().as_secs_f64()) as u64;
        if self.samples.len() == SAMPLES_MAX {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample {
            unix_ms,
            online: gauges.links,
            seated: gauges.seated,
            queued,
            matches: gauges.matches,
            persistent_rooms: gauges.persistent_rooms,
            tick_mean_us: (took / ticks.max(1)).as_micros() as u64,
            tick_max_us: longest.as_micros() as u64,
            bytes_in_per_s: per_s(bytes_in),
            bytes_out_per_s: per_s(bytes_out),
            waiting_effects: gauges.waiting_effects,
            archive_jobs: gauges.archive_jobs,
        });
    }

    pub fn after(&self, unix_ms: u64) -> Vec<Sample> {
        self.samples.iter().filter(|sample| sample.unix_ms > unix_ms).cloned().collect()
    }
}
