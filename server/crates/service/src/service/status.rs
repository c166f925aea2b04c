//! Health, metrics and charts of the logic, which other threads read while the tick's thread may be stuck.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;
use pulsegate_base::clock::unix_ms;
use pulsegate_base::stream::{Pulse, Sends};
use pulsegate_gateway::gateway::http::Role;
use pulsegate_host::host::{Gauges, Host, NodeStatus};
use pulsegate_store::store::StoreThread;
use pulsegate_wire::protocol::Refusal;
use serde::Deserialize;
use serde_json::{Value, json};

use super::charts::Charts;
use super::cluster::ClusterCalls;
use super::watchdog::stopped_ticks;
use crate::admin::{Section, look, queued, read};

/// The host publishes once a second.
const SILENCE_MAX: Duration = Duration::from_millis(2500);
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Status {
    latest: Mutex<Published>,
    charts: Mutex<Charts>,
    tick_seconds: Histogram,
    tick_rate: u32,
    started_unix_ms: u64,
    store: StoreThread,
    cluster: Option<ClusterCalls>,
}

#[derive(Clone)]
struct Published {
    at: Instant,
    gauges: Gauges,
    queued: usize,
    nodes: Option<Vec<NodeStatus>>,
    problems: Vec<String>,
}

impl Status {
    pub fn new(host: &Host, store: &StoreThread, tick_rate: u32, cluster: Option<ClusterCalls>) -> Self {
        Self {
            latest: Mutex::new(Published::of(host)),
            charts: Mutex::default(),
            tick_seconds: Histogram::new(exponential_buckets(0.000_062_5, 2.0, 14)),
            tick_rate,
            started_unix_ms: unix_ms(),
            store: store.clone(),
            cluster,
        }
    }

    pub fn after_tick(&self, host: &Host, took: Duration, pulse: &Pulse, sends: &Sends) {
        self.tick_seconds.observe(took.as_secs_f64());
        let mut charts = self.charts.lock().unwrap();
        let ticks = charts.count_tick(took, pulse.0.len(), sends.0.len());
        let mut latest = self.latest.lock().unwrap();
        // Also by the clock, so that slow ticks are not taken for stopped ones.
        if ticks >= self.tick_rate || latest.at.elapsed() >= Duration::from_secs(1) {
            let before = std::mem::replace(&mut *latest, Published::of(host));
            charts.sample(&latest.gauges, latest.queued, before.at, unix_ms());
        }
    }

    pub fn problems(&self) -> Vec<String> {
        let of_host = self.latest.lock().unwrap().problems.clone();
        self.outages().chain(of_host).chain(self.cluster.as_ref().and_then(|it| it.board.problem())).collect()
    }

    /// What keeps a new player from signing in and starting a match.
    pub fn obstacles(&self) -> Vec<String> {
        let Gauges { draining, lobby_is_frozen, .. } = self.latest.lock().unwrap().gauges;
        let draining = draining.then(|| "the server is draining".into());
        // A lobby is worth reaching without its cluster: its players' matches go on.
        let node = self.cluster.as_ref().filter(|cluster| cluster.is_node).and_then(|node| node.board.problem());
        self.outages()
            .chain(draining)
            .chain(lobby_is_frozen.then(|| "the lobby is frozen".into()))
            .chain(node)
            .collect()
    }

    fn outages(&self) -> impl Iterator<Item = String> {
        let stopped = stopped_ticks(self.latest.lock().unwrap().at.elapsed(), SILENCE_MAX);
        stopped.into_iter().chain(self.store.problem().map(|problem| problem.to_string()))
    }

    pub fn metrics(&self, data_faults: usize) -> String {
        let Published { gauges: now, queued, .. } = self.latest.lock().unwrap().clone();
        let mut registry = Registry::with_prefix("pulsegate");
        registry.register("tick_seconds", "The time that the logic takes for a tick", self.tick_seconds.clone());
        registry.register("build", "The running build", Info::new([("version", VERSION)]));
        for (name, help, value) in [
            ("start_time_seconds", "When the logic started, in Unix time", (self.started_unix_ms / 1000) as usize),
            ("problems", "How many problems /healthz lists", self.problems().len()),
            ("ready", "Whether /readyz passes", self.obstacles().is_empty().into()),
            ("draining", "Whether the server starts no more matches", now.draining.into()),
            ("players_online", "Accounts with a link", now.links),
            ("players_seated", "Accounts with a seat in a room", now.seated),
            ("players_queued", "Accounts that wait for a match", queued),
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Since {
    #[serde(default)]
    after_unix_ms: u64,
}

impl Status {
    pub fn section(self: Arc<Self>) -> Section {
        Section::new("status", Role::Operator, self, vec![look("now", |it: &mut Arc<Self>, body| it.now(body))])
    }

    fn now(&self, body: &str) -> Result<Value, Refusal> {
        let Since { after_unix_ms } = read(body)?;
        let samples = self.charts.lock().unwrap().after(after_unix_ms);
        let Published { gauges, nodes, .. } = self.latest.lock().unwrap().clone();
        Ok(json!({
            "version": VERSION,
            "started_unix_ms": self.started_unix_ms,
            "unix_ms": unix_ms(),
            "tick_rate": self.tick_rate,
            "problems": self.problems(),
            "gauges": gauges,
            "nodes": nodes,
            "samples": samples,
        }))
    }
}

impl Published {
    fn of(host: &Host) -> Self {
        Self {
            at: Instant::now(),
            gauges: host.gauges(),
            queued: queued(host),
            nodes: host.nodes(),
            problems: host.problems(),
        }
    }
}
