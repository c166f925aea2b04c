//! A server's place in a cluster: who it is, its connection, and what HTTP asks of that.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use pulsegate_shared::protocol::Refusal;

use crate::admin::HostLine;
use crate::cluster::nats::{Access, Board, Config, Connection, Member};
use crate::cluster::{Address, NodeId, Signer};
use crate::gateway::http::{self, OnAdmission};
use crate::host::Role;
use crate::secret;
use crate::settings::{ClusterRole, Settings};
use crate::world::Modes;

/// The lobby signs passes with it, and a node takes its id from it. A copy of a state folder must not have it: a
/// restored lobby gives out areas that have been used, and two nodes with one id would not fence each other.
pub const CLUSTER_KEY: &str = "cluster-key";
const LAST_LOBBY: &str = "cluster-lobby";

/// Without `--cluster`, the host is alone and has no connection.
pub fn join(
    modes: &Modes,
    settings: &Settings,
    state: &Path,
    address: Address,
) -> anyhow::Result<(Role, Option<Connection>)> {
    let Some((urls, role)) = settings.cluster.clone().zip(settings.role) else { return Ok((Role::Alone, None)) };
    let path = state.join(CLUSTER_KEY);
    let secret = secret::read_or_create(&path).with_context(|| format!("cannot use {}", path.display()))?;
    let (role, member) = match role {
        ClusterRole::Lobby => {
            let signer = Box::new(Signer::new(&secret));
            let key = signer.key();
            (Role::Lobby(signer), Member::Lobby(key))
        }
        ClusterRole::Rooms => {
            let digest = ring::digest::digest(&ring::digest::SHA256, &secret);
            let id = NodeId::from_le_bytes(*digest.as_ref().first_chunk().expect("32 bytes"));
            (Role::Rooms(id), Member::Node(id, state.join(LAST_LOBBY)))
        }
    };
    let access = Access {
        urls,
        credentials: settings.cluster_credentials.clone(),
        authority: settings.cluster_ca.clone(),
        identity: settings.cluster_cert.clone().zip(settings.cluster_key.clone()),
    };
    let config = Config { access, member, address, modes: modes.clone(), tick_rate: settings.tick_rate };
    Ok((role, Some(Connection::start(config)?)))
}

#[derive(Clone)]
pub struct ClusterDesk {
    pub board: Arc<Board>,
    pub is_node: bool,
    pub host: HostLine,
}

impl ClusterDesk {
    /// Why a node takes no account call.
    pub fn wrong_door(&self) -> Option<Refusal> {
        let lobby = || self.board.lobby().map_or("its lobby".into(), |lobby| lobby.url);
        self.is_node.then(|| Refusal::new(Refusal::NOT_FOUND, format!("This is a room node. Play at {}.", lobby())))
    }
}

impl http::Cluster for ClusterDesk {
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
