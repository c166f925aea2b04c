//! The room nodes, as the lobby shows them to an operator.

use serde::Serialize;

use crate::cluster::Heartbeat;
use crate::host::Host;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct NodeStatus {
    pub url: String,
    pub matches: usize,
    /// Matches, links and seat bots.
    pub load: u32,
    pub shards: u32,
    pub draining: bool,
    pub problem: Option<String>,
}

impl Host {
    /// Those that have been heard within a lease. None unless this is a cluster's lobby.
    pub fn nodes(&self) -> Option<Vec<NodeStatus>> {
        let status = |Heartbeat { address, rooms, load, shards, draining, problem, .. }: &Heartbeat| NodeStatus {
            url: address.url.clone(),
            matches: rooms.len(),
            load: *load,
            shards: *shards,
            draining: *draining,
            problem: problem.clone(),
        };
        Some(self.cluster.placing.as_ref()?.census.heartbeats().map(status).collect())
    }
}
