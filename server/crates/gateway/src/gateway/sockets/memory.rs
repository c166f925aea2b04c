//! A socket without a network, for tests and simulations.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use super::{Batch, Datagrams, Path};

type Queue = Arc<Mutex<Vec<(SocketAddr, Vec<u8>)>>>;

/// Give the gateway its shares, and play the network with the original.
#[derive(Clone)]
pub struct MemorySocket {
    address: SocketAddr,
    arrived: Queue,
    sent: Queue,
}

impl MemorySocket {
    /// An empty socket that claims to be at `address`. Nothing is bound.
    pub fn new(address: SocketAddr) -> Self {
        Self { address, arrived: Queue::default(), sent: Queue::default() }
    }

    /// For a gateway with this many I/O workers.
    pub fn shares(&self, workers: usize) -> Vec<Box<dyn Datagrams>> {
        (0..workers).map(|_| Box::new(self.clone()) as _).collect()
    }

    /// The gateway's next drain reads it.
    pub fn arrive(&self, from: SocketAddr, datagram: Vec<u8>) {
        self.arrived.lock().unwrap().push((from, datagram));
    }

    /// What the gateway has sent since the last call, each with its destination.
    pub fn take_sent(&self) -> Vec<(SocketAddr, Vec<u8>)> {
        std::mem::take(&mut self.sent.lock().unwrap())
    }
}

impl Datagrams for MemorySocket {
    fn address(&self) -> SocketAddr {
        self.address
    }

    fn receive(&mut self, each: &mut dyn FnMut(Path, &mut [u8])) {
        let arrived = std::mem::take(&mut *self.arrived.lock().unwrap());
        arrived.into_iter().for_each(|(from, mut datagram)| each(from.into(), &mut datagram));
    }

    fn send(&mut self, outbox: &Batch) -> usize {
        self.sent.lock().unwrap().extend(outbox.iter().map(|(to, datagram)| (to.remote, datagram.to_vec())));
        outbox.len()
    }
}
