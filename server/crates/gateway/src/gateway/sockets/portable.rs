//! One socket and one system call per datagram, which works on every system.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;

use super::{Batch, DATAGRAMS_PER_DRAIN_MAX, Datagrams, Path, RECEIVE_BYTES, new_socket};

/// A plain non-blocking UDP socket, which is what systems other than Linux use.
pub struct PortableSocket {
    socket: Arc<UdpSocket>,
    address: SocketAddr,
    /// Only one I/O worker does, or a link's datagrams would be reordered.
    reads: bool,
}

impl PortableSocket {
    /// Takes the same arguments as the batched sockets, but all I/O workers share one socket however many links there are.
    pub fn bind(
        address: SocketAddr,
        workers: usize,
        _links_max: usize,
        buffer_bytes: usize,
    ) -> io::Result<Vec<Box<dyn Datagrams>>> {
        let socket = new_socket(address, buffer_bytes)?;
        socket.bind(&address.into())?;
        let socket = Arc::new(UdpSocket::from(socket));
        let address = socket.local_addr()?;
        let share = |worker| Box::new(Self { socket: socket.clone(), address, reads: worker == 0 }) as _;
        Ok((0..workers).map(share).collect())
    }
}

impl Datagrams for PortableSocket {
    fn address(&self) -> SocketAddr {
        self.address
    }

    fn receive(&mut self, each: &mut dyn FnMut(Path, &mut [u8])) {
        if !self.reads {
            return;
        }
        let mut buffer = [0; RECEIVE_BYTES];
        for _ in 0..DATAGRAMS_PER_DRAIN_MAX {
            match self.socket.recv_from(&mut buffer) {
                Ok((len, from)) => each(from.into(), &mut buffer[..len]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here a datagram that was too long, or that one of ours was not delivered.
                Err(_) => {}
            }
        }
    }

    fn send(&mut self, outbox: &Batch) -> usize {
        outbox.iter().filter(|(to, datagram)| self.socket.send_to(datagram, to.remote).is_ok()).count()
    }
}
