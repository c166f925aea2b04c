//! A socket without a network, for tests and simulations.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use super::{Datagrams, Outbox};

type Queue = Arc<Mutex<Vec<(SocketAddr, Vec<u8>)>>>;

/// Give the gateway one clone and play the network with another.
#[derive(Clone)]
pub struct MemorySocket {
    address: SocketAddr,
    arrived: Queue,
    sent: Queue,
}

impl MemorySocket {
    pub fn new(address: SocketAddr) -> Self {
        Self { address, arrived: Queue::default(), sent: Queue::default() }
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

    fn receive(&mut self, each: &mut dyn FnMut(SocketAddr, &mut [u8])) {
        let arrived = std::mem::take(&mut *self.arrived.lock().unwrap());
        arrived.into_iter().for_each(|(from, mut datagram)| each(from, &mut datagram));
    }

    fn send(&mut self, outbox: &Outbox) -> usize {
        self.sent.lock().unwrap().extend(outbox.iter().map(|(to, datagram)| (to, datagram.to_vec())));
        outbox.len()
    }
}
