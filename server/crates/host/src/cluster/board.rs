//! What other threads may want to know of the cluster: for health, metrics, passes and origins.

use std::sync::{Mutex, MutexGuard};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use crate::cluster::Advertisement;

/// The cluster's state and counters as this machine sees them, shared between its threads.
#[derive(Default)]
pub struct Board {
    notes: Mutex<Notes>,
    /// Room nodes that the lobby has heard within a lease.
    pub nodes: Gauge,
    /// Messages that this machine has put in JetStream's logs.
    pub appends: Counter,
    /// The size of those messages, in all.
    pub appended_bytes: Counter,
    /// Appends that were refused or went unanswered.
    pub failed_appends: Counter,
    /// Rooms that this node has taken over.
    pub adoptions: Counter,
    /// Rooms that this node has lost to another.
    pub fenced: Counter,
}

#[derive(Default)]
pub struct Notes {
    pub is_in_touch: bool,
    pub problem: Option<String>,
    /// On a node.
    pub lobby: Option<Advertisement>,
    /// On the lobby.
    pub node_urls: Vec<String>,
}

impl Board {
    /// Locks the notes. Other threads wait for the guard, so drop it soon.
    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().expect("nothing panics while it holds the notes")
    }

    /// Takes the outcome of a round with NATS, and logs it if it differs from the last.
    pub fn report(&self, outcome: Result<(), String>) {
        let notes = &mut *self.notes();
        match &outcome {
            Ok(()) if !notes.is_in_touch => tracing::info!("the cluster is in order"),
            Err(problem) if notes.problem.as_ref() != Some(problem) => tracing::warn!("{problem}"),
            _ => {}
        }
        (notes.is_in_touch, notes.problem) = (outcome.is_ok(), outcome.err());
    }

    /// Why this machine cannot play its part.
    pub fn problem(&self) -> Option<String> {
        let notes = self.notes();
        (!notes.is_in_touch).then(|| notes.problem.clone().unwrap_or("the cluster has not been joined yet".into()))
    }

    /// On a node: what its lobby advertises. `None` until it knows of one.
    pub fn lobby(&self) -> Option<Advertisement> {
        self.notes().lobby.clone()
    }

    /// On the lobby: where players reach its room nodes.
    pub fn node_urls(&self) -> Vec<String> {
        self.notes().node_urls.clone()
    }

    /// OpenMetrics text, without its end.
    pub fn metrics(&self) -> String {
        let (mut registry, in_command) = (Registry::with_prefix("pulsegate_cluster"), Gauge::<i64>::default());
        in_command.set(self.problem().is_none().into());
        registry.register("in_order", "Whether this machine can play its part in the cluster", in_command);
        registry.register("nodes", "Room nodes that the lobby has heard within a lease", self.nodes.clone());
        for (name, help, counter) in [
            ("appends", "Messages that this machine has put in JetStream's logs", &self.appends),
            ("appended_bytes", "Their payloads", &self.appended_bytes),
            ("failed_appends", "Appends that were refused or went unanswered", &self.failed_appends),
            ("adoptions", "Rooms that this node has taken over", &self.adoptions),
            ("fenced", "Rooms that this node has lost to another", &self.fenced),
        ] {
            registry.register(name, help, counter.clone());
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode_registry(&mut text, &registry).expect("writing to a string");
        text
    }
}
