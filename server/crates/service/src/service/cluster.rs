//! What HTTP asks of a server's cluster.

use std::sync::Arc;

use pulsegate_gateway::gateway::http::{self, OnAdmission};
use pulsegate_host::cluster::Board;
use pulsegate_wire::protocol::Refusal;

use crate::admin::HostLine;

/// The lobby signs passes with it, and a node takes its id from it. A copy of a state folder must not have it: a
/// restored lobby gives out areas that have been used, and two nodes with one id would not fence each other.
pub const CLUSTER_KEY: &str = "cluster-key";

#[derive(Clone)]
pub struct ClusterCalls {
    pub board: Arc<Board>,
    pub is_node: bool,
    pub host: HostLine,
}

impl ClusterCalls {
    /// Why a node takes no account call.
    pub fn wrong_door(&self) -> Option<Refusal> {
        let lobby = || self.board.lobby().map_or("its lobby".into(), |lobby| lobby.url);
        self.is_node.then(|| Refusal::new(Refusal::NOT_FOUND, format!("This is a room node. Play at {}.", lobby())))
    }
}

impl http::Cluster for ClusterCalls {
    fn node_urls(&self) -> Vec<String> {
        self.board.node_urls()
    }

    fn lobby_url(&self) -> Option<String> {
        self.board.lobby().map(|lobby| lobby.url)
    }

    fn admit(&self, pass: &str, reply: OnAdmission) {
        let no_lobby = || Refusal::new(Refusal::NOT_FOUND, "This is no room node, or it has not met its lobby yet.");
        match self.board.lobby().ok_or_else(no_lobby).and_then(|lobby| lobby.key.check(pass)) {
            Ok(admission) => self.host.tell(move |host, _| reply(host.admit(&admission).map(|()| admission.who))),
            Err(refusal) => reply(Err(refusal)),
        }
    }
}
