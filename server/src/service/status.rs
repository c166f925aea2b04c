//! Health and metrics of the logic, which other threads read while the tick's thread may be stuck.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::host::{Gauges, Host};

/// The host publishes once a second.
const SILENCE_MAX: Duration = Duration::from_millis(2500);

pub struct Status {
    latest: Mutex<Published>,
    pub tick_seconds: Histogram,
}

struct Published {
    at: Instant,
    gauges: Gauges,
    problems: Vec<String>,
}

impl Status {
    pub fn new(host: &Host) -> Self {
        Self {
            latest: Mutex::new(Published::of(host)),
            tick_seconds: Histogram::new(exponential_buckets(0.000_062_5, 2.0, 14)),
        }
    }

    pub fn publish(&self, host: &Host) {
        *self.latest.lock().unwrap() = Published::of(host);
    }

    pub fn problems(&self) -> Vec<String> {
        let latest = self.latest.lock().unwrap();
        let silence = latest.at.elapsed();
        let stopped = (silence > SILENCE_MAX).then(|| format!("ticks have stopped for about {} s", silence.as_secs()));
        stopped.into_iter().chain(latest.problems.iter().cloned()).collect()
    }

    pub fn metrics(&self, data_faults: usize) -> String {
        let now = self.latest.lock().unwrap().gauges.clone();
        let mut registry = Registry::with_prefix("pulsegate");
        registry.register("tick_seconds", "The time that the logic takes for a tick", self.tick_seconds.clone());
        for (name, help, value) in [
            ("players_online", "Accounts with a link", now.links),
            ("players_seated", "Accounts with a seat in a room", now.seated),
            ("matches", "Matches that run or are being put away", now.matches),
            ("persistent_rooms", "Rooms that stay open", now.persistent_rooms),
            ("watchers", "Links that are sent a running room's snapshots", now.watchers),
            ("replay_viewers", "Replays being watched", now.replay_viewers),
            ("seat_bots", "Bots that hold seats", now.bots),
            ("entities", "Entities in all rooms and the lobby", now.units),
            (
                "waiting_effects",
                "Effects and confirmations that wait for the journal or the database",
                now.waiting_effects,
            ),
            ("archive_jobs", "Recordings and replays that wait for the disk", now.archive_jobs),
            ("data_faults", "Faults that keep the data folder's files from being used", data_faults),
        ] {
            let gauge = Gauge::<i64>::default();
            gauge.set(value as i64);
            registry.register(name, help, gauge);
        }
        for (name, help, total) in [
            ("results", "Results saved", now.results_total),
            ("matches_voided", "Matches voided", now.voided_total),
            ("shard_panics", "Panics that made a shard rebuild its rooms", now.panics_total),
        ] {
            let counter = Counter::<u64>::default();
            counter.inc_by(total);
            registry.register(name, help, counter);
        }
        let refusals = Family::<Vec<(&str, String)>, Counter>::default();
        for (code, total) in now.refusals_total {
            refusals.get_or_create(&vec![("code", code.into())]).inc_by(total);
        }
        registry.register("refusals", "Requests and inputs that the logic refused", refusals);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).expect("writing to a string");
        text
    }
}

impl Published {
    fn of(host: &Host) -> Self {
        Self { at: Instant::now(), gauges: host.gauges(), problems: host.problems() }
    }
}
