//! The room nodes, as the lobby shows them to an operator.

use pulsegate_wire::protocol::AreaId;
use serde::Serialize;

use crate::cluster::{Heartbeat, NodeId};
use crate::host::Host;

/// One room node, as of its latest heartbeat.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct NodeStatus {
    /// What the other machines call it.
    #[serde(skip)]
    pub id: NodeId,
    /// Where players reach it.
    pub url: String,
    /// How many matches it holds.
    pub matches: usize,
    /// Matches, links and seat bots.
    pub load: u32,
    /// How many threads run its rooms.
    pub shards: u32,
    /// It is on its way to stopping, and takes no more rooms.
    pub draining: bool,
    /// Why it should be given no room. `None` when all is well.
    pub problem: Option<String>,
}

impl Host {
    /// Those that have been heard within a lease. None unless this is a cluster's lobby.
    pub fn nodes(&self) -> Option<Vec<NodeStatus>> {
        let status = |Heartbeat { node, address, rooms, load, shards, draining, problem, .. }: &Heartbeat| NodeStatus {
            id: *node,
            url: address.url.clone(),
            matches: rooms.len(),
            load: *load,
            shards: *shards,
            draining: *draining,
            problem: problem.clone(),
        };
        Some(self.part.census()?.heartbeats().map(status).collect())
    }

    /// The address of the node that holds a room.
    pub fn node_of(&self, id: AreaId) -> Option<&str> {
        Some(&self.part.census()?.get(self.part.holder_of(id)?)?.address.url)
    }
}
