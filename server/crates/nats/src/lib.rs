//! A host's connection to its cluster, on a thread of its own. The tick only fills and empties two channels.
//!
//! It uses no consumer: the logs are read a message at a time, which every NATS server since 2.9 can
//! do, and which leaves nothing to set up again after an outage.

#![warn(missing_docs)]

mod broker;
mod bus;
mod connect;
mod console;
mod data;
mod heartbeats;
mod keeper;
mod lobby;
mod log;
mod machine;
mod node;
mod parts;
mod streams;

use std::sync::Arc;
use std::thread::JoinHandle;

use pulsegate_host::cluster::{Address, Advertisement, Board, ConsoleLine, Heard, LobbyKey, NodeId, Said, Transport};
use pulsegate_world::journal::Disk;
use pulsegate_world::world::Modes;
use tokio::sync::mpsc::{Receiver, UnboundedSender, channel, unbounded_channel};

pub use bus::{Bus, Call, Entry, Stored};
pub use connect::Access;
use machine::Machine;

/// Past this, the connection waits for the tick.
const HEARD_WAITING_MAX: usize = 1 << 16;

/// The part that this machine plays in the cluster.
pub enum Member {
    /// The lobby, with the public key that it advertises, and the name of any lobby that it is to replace.
    Lobby(LobbyKey, Option<String>),
    /// A room node, with its state folder.
    Node(NodeId, Arc<dyn Disk>),
}

/// What a machine needs to join its cluster.
pub struct Config {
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
    say: Option<UnboundedSender<Said>>,
    thread: Option<JoinHandle<()>>,
}

impl Connection {
    /// Fails if NATS turns this machine away. If NATS is not there, it goes on trying.
    pub fn start(access: &Access, config: Config) -> anyhow::Result<(Self, Arc<dyn ConsoleLine>)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(2).build()?;
        let client = runtime.block_on(access.connect())?;
        let console = Arc::new(console::Requests { client: client.clone(), runtime: runtime.handle().clone() });
        let broker = Arc::new(runtime.block_on(broker::Broker::new(client, access.replicas)));
        let (mut connection, serve) = Self::over(broker.clone(), config);
        let run = async move {
            serve.await;
            broker.finish().await;
        };
        connection.thread =
            Some(std::thread::Builder::new().name("cluster".into()).spawn(move || runtime.block_on(run))?);
        Ok((connection, console))
    }

    /// With no thread. The caller runs the future beside the bus's tasks, and it ends with the connection.
    pub fn over(bus: Arc<dyn Bus>, config: Config) -> (Self, impl Future<Output = ()> + Send) {
        let Config { member, address, modes, tick_rate, board } = config;
        let ((say, said), (host, heard)) = (unbounded_channel(), channel(HEARD_WAITING_MAX));
        let id = if let Member::Node(id, _) = member { id } else { 0 };
        let machine = Machine { bus, board, stock: Arc::default(), host, id };
        let serve = async move {
            match member {
                Member::Lobby(key, replaces) => {
                    let advertisement = Advertisement { key, url: address.url, tick_rate, data: Vec::new(), replaces };
                    lobby::run(&machine, advertisement, said).await
                }
                Member::Node(id, disk) => {
                    node::run(&machine, node::Setup { id, disk, address, modes, tick_rate }, said).await
                }
            }
        };
        (Self { heard, say: Some(say), thread: None }, serve)
    }
}

impl Transport for Connection {
    fn heard(&mut self) -> Vec<Heard> {
        (0..self.heard.len()).map_while(|_| self.heard.try_recv().ok()).collect()
    }

    fn say(&self, said: Said) {
        let say = self.say.as_ref().expect("until dropped");
        say.send(said).map_err(drop).expect("the cluster's thread does not panic");
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.heard.close();
        self.say = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
