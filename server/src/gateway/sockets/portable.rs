//! One socket and one system call per datagram, which works on every system.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};

use super::{DATAGRAMS_PER_DRAIN_MAX, Datagrams, Outbox, RECEIVE_BYTES, new_socket};

pub struct PortableSocket {
    socket: UdpSocket,
    address: SocketAddr,
}

impl PortableSocket {
    /// Takes the same arguments as the batched sockets, but is one socket however many links there are.
    pub fn bind(address: SocketAddr, _links_max: usize, buffer_bytes: usize) -> io::Result<Self> {
        let socket = new_socket(address, buffer_bytes)?;
        socket.bind(&address.into())?;
        let socket = UdpSocket::from(socket);
        Ok(Self { address: socket.local_addr()?, socket })
    }
}

impl Datagrams for PortableSocket {
    fn address(&self) -> SocketAddr {
        self.address
    }

    fn receive(&mut self, each: &mut dyn FnMut(SocketAddr, &mut [u8])) {
        let mut buffer = [0; RECEIVE_BYTES];
        for _ in 0..DATAGRAMS_PER_DRAIN_MAX {
            match self.socket.recv_from(&mut buffer) {
                Ok((len, from)) => each(from, &mut buffer[..len]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here a datagram that was too long, or that one of ours was not delivered.
                Err(_) => {}
            }
        }
    }

    fn send(&mut self, outbox: &Outbox) -> usize {
        outbox.iter().filter(|(to, datagram)| self.socket.send_to(datagram, to).is_ok()).count()
    }
}
