//! A host's connection to its cluster, on a thread of its own. The tick only fills and empties two channels.
//!
//! It uses no consumer: the bucket and the logs are read a message at a time, which every NATS server since 2.9 can
//! do, and which leaves nothing to set up again after an outage.

#![warn(missing_docs)]

mod broker;
mod connect;
mod data;
mod keeper;
mod lobby;
mod log;
mod node;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use pulsegate_host::cluster::{Address, Board, Heard, LobbyKey, NodeId, Said, Transport};
use pulsegate_world::world::Modes;
use tokio::sync::mpsc::{Receiver, UnboundedSender, channel, unbounded_channel};

pub use connect::Access;

/// Past this, the connection waits for the tick.
const HEARD_WAITING_MAX: usize = 1 << 16;

/// The part that this machine plays in the cluster.
pub enum Member {
    /// The lobby, with the public key that it advertises.
    Lobby(LobbyKey),
    /// With the file in which it remembers its lobby, for a start while that is away.
    Node(NodeId, PathBuf),
}

/// What a machine needs to join its cluster.
pub struct Config {
    /// How to reach NATS and be let in.
    pub access: Access,
    /// Whether this is the lobby or a room node.
    pub member: Member,
    /// Where players reach this machine, as the others are told.
    pub address: Address,
    /// This build's modes, for loading game data that comes from other machines.
    pub modes: Modes,
    /// This machine's ticks a second, which must be the same throughout the cluster.
    pub tick_rate: u32,
    /// Where the connection reports its state and its counts to other threads.
    pub board: Arc<Board>,
}

/// Dropping it sends what is left, if that can be done at once.
pub struct Connection {
    heard: Receiver<Heard>,
    running: Option<(UnboundedSender<Said>, JoinHandle<()>)>,
}

impl Connection {
    /// Fails if NATS turns this machine away. If NATS is not there, it goes on trying.
    pub fn start(config: Config) -> anyhow::Result<Self> {
        let Config { access, member, address, modes, tick_rate, board } = config;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(2).build()?;

        let client = runtime.block_on(access.connect())?;
        let ((say, said), (tell, heard)) = (unbounded_channel(), channel(HEARD_WAITING_MAX));

        let run = async move {
            let broker = broker::Broker::new(client, board, tell).await;
            match member {
                Member::Lobby(key) => lobby::run(&broker, key, address.url, tick_rate, said).await,
                Member::Node(id, file) => {
                    node::run(&broker, node::Setup { id, file, address, modes, tick_rate }, said).await
                }
            }
            broker.finish().await;
        };
        let thread = std::thread::Builder::new().name("cluster".into()).spawn(move || runtime.block_on(run))?;
        Ok(Self { heard, running: Some((say, thread)) })
    }
}

impl Transport for Connection {
    fn heard(&mut self) -> Vec<Heard> {
        (0..self.heard.len()).map_while(|_| self.heard.try_recv().ok()).collect()
    }

    fn say(&self, said: Said) {
        let (say, _) = self.running.as_ref().expect("until dropped");
        say.send(said).map_err(drop).expect("the cluster's thread does not panic");
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let (say, thread) = self.running.take().expect("dropped once");
        self.heard.close();
        drop(say);
        _ = thread.join();
    }
}
