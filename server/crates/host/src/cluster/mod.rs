//! Many machines: one lobby, any number of room nodes, and NATS with JetStream between them.
//! `docs/operators/cluster.md` says how it behaves.
//!
//! Only a [`Transport`] does I/O. What a lobby or a node decides is in the host, which takes [`Heard`] and gives [`Said`].

mod board;
mod census;
mod console;
mod messages;

mod pass;
mod pieces;

pub use board::Board;
pub use census::{Census, LEASE_MS, LOOK_GAP_MS_MAX, Lookout};
pub use console::{ConsoleAnswer, ConsoleHandler, ConsoleLine};
pub use messages::{
    Address, Advertisement, Batch, Found, Heard, Heartbeat, Holding, NodeId, Post, Said, ToLobby, ToNode,
};
pub use pass::{Admission, LobbyKey, Signer};
pub use pieces::Piece;

/// A host's connection to the other machines. Neither method waits.
pub trait Transport {
    /// Takes what has arrived since the last call, the oldest first.
    fn heard(&mut self) -> Vec<Heard>;

    /// Queues something for the connection to do. Any outcome comes through [`Transport::heard`].
    fn say(&self, said: Said);
}
