//! A [`TestServer`] as one machine of a cluster. All is real but NATS itself, the clock, the network and the disks.

mod bus;
mod nats;
mod visit;

use std::sync::Arc;

use futures_util::FutureExt;
use pulsegate::cluster::{Address, Board, NodeId, Signer, Transport};
use pulsegate::host::{Host, Role};
use pulsegate::stream::Sends;
use pulsegate_nats::{Bus, Config, Connection, Member};
use rand::RngExt;

use crate::{Setup, SimDisk, TestServer};
use bus::{SimBus, Tasks};
pub use nats::{SECONDS_KEPT, SimNats, Weather};
pub(crate) use visit::NodeLink;

/// Which machine of which cluster a server is.
#[derive(Clone)]
pub struct Membership {
    pub nats: SimNats,
    /// None for a lobby, whose key is the setup's.
    pub node: Option<NodeId>,
    pub worlds_on_nodes: bool,
    /// As `--replace-lobby`.
    pub replaces: Option<String>,
}

/// A running machine's connection.
pub(crate) struct Joined {
    connection: Connection,
    tasks: Tasks,
    board: Arc<Board>,
}

impl Setup {
    /// Gives the lobby, once it has heard all its nodes. They tick with it.
    pub fn start_cluster(self, nodes: usize, worlds_on_nodes: bool) -> TestServer {
        let membership = Membership { nats: SimNats::new(self.seed), node: None, worlds_on_nodes, replaces: None };
        let mut lobby =
            Setup { cluster_key: Some([1; 32]), membership: Some(membership.clone()), ..self.clone() }.start();
        for node in 1..=nodes as NodeId {
            let membership = Some(Membership { node: Some(node), ..membership.clone() });
            lobby.others.push(Setup { seed: lobby.random.random(), membership, ..self.clone() }.start());
        }
        lobby.await_order();
        lobby
    }

    pub(crate) fn role(&self) -> Role {
        let signer = self.cluster_key.map(|key| Box::new(Signer::new(&key)));
        match (&self.membership, signer) {
            (Some(Membership { node: Some(node), .. }), _) => Role::Rooms(*node),
            (Some(Membership { worlds_on_nodes: true, .. }), Some(signer)) => Role::LobbyOnly(signer),
            (_, signer) => signer.map_or(Role::Alone, Role::Lobby),
        }
    }

    /// Of a node, that is its place in its lobby's `others`.
    fn url(&self) -> String {
        self.membership.as_ref().and_then(|it| it.node).map_or("lobby".into(), |node| (node - 1).to_string())
    }

    pub(crate) fn join(&self, disk: &SimDisk) -> Option<Joined> {
        let Membership { nats, node, replaces, .. } = self.membership.clone()?;
        let member = match node {
            Some(node) => Member::Node(node, Arc::new(disk.clone())),
            None => Member::Lobby(Signer::new(&self.cluster_key?).key(), replaces),
        };
        let (bus, board) = (Arc::new(SimBus::new(nats)), Arc::<Board>::default());
        let (address, modes) = (Address { url: self.url(), fingerprint: None }, self.modes.clone());
        let config = Config { member, address, modes, tick_rate: self.tick_rate, board: board.clone() };
        let (connection, serve) = Connection::over(bus.clone(), config);
        bus.spawn(serve.boxed());
        Some(Joined { connection, tasks: Tasks::new(bus), board })
    }
}

impl Joined {
    pub fn before_step(&mut self, host: &mut Host, sends: &mut Sends) {
        self.tasks.run(true);
        self.connection.heard().into_iter().for_each(|heard| host.hear(heard, sends));
    }

    pub fn after_step(&mut self, host: &mut Host) {
        host.said().for_each(|said| self.connection.say(said));
        self.tasks.run(false);
    }
}

impl TestServer {
    pub fn nats(&self) -> SimNats {
        self.setup.membership.as_ref().expect("a machine of a cluster").nats.clone()
    }

    /// Panics while it is down.
    pub fn board(&self) -> &Board {
        &self.joined.as_ref().expect("a running machine of a cluster").board
    }

    /// From NATS, until this is undone or it restarts. Players still reach it.
    pub fn set_cut_off(&mut self, is_cut_off: bool) {
        self.joined.iter().for_each(|joined| joined.tasks.bus.set_cut_off(is_cut_off));
    }

    /// The place in `others` of the node that holds a room, by this lobby's account.
    pub fn holder(&self, area: pulsegate_shared::protocol::AreaId) -> Option<usize> {
        self.host.as_ref()?.node_of(area)?.parse().ok()
    }

    pub fn await_order(&mut self) {
        self.run_until("the cluster to be in order", 30, |lobby| {
            let fit = lobby.host().nodes().expect("a lobby").iter().filter(|node| node.problem.is_none()).count();
            fit == lobby.others.len() && lobby.board().problem().is_none()
        });
    }
}
