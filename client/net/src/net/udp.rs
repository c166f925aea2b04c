//! The sealed link on a socket of its own.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Instant;

use pulsegate_wire::link::lossy::LossyLink;
use pulsegate_wire::link::{ClientLink, DATAGRAM_BYTES_MAX, LinkEvent};
use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::account::Ticket;
use pulsegate_wire::protocol::login::Goodbye;

use super::{Faults, READS_PER_CALL_MAX, Server, Traffic, Wire, first_reached};
use crate::connection::LinkEnd;

pub(super) struct UdpWire {
    socket: UdpSocket,
    link: ClientLink,
    faulty: Option<Box<[LossyLink; 2]>>,
    /// The server's host has said that nothing listens, which is quicker than waiting out the silence.
    refused: bool,
}

impl UdpWire {
    pub fn open(server: &Server, ticket: &Ticket, faults: Faults) -> Result<Self, Refusal> {
        let socket = connect(server, ticket).map_err(|error| server.unreachable(error))?;
        let link = ClientLink::new(ticket, Instant::now());
        let link = link.map_err(|error| Refusal::new(Refusal::WRONG_PROTOCOL, error.to_string()))?;
        Ok(Self { socket, link, faulty: faults.queues(LossyLink::new), refused: false })
    }
}

/// Takes the first address that this machine has a route to.
fn connect(server: &Server, ticket: &Ticket) -> io::Result<UdpSocket> {
    let mut addresses: Vec<SocketAddr> = match ticket.udp.parse::<SocketAddr>() {
        Ok(bound) if bound.ip().is_unspecified() => {
            server.addresses()?.map(|host| (host.ip(), bound.port()).into()).collect()
        }
        _ => ticket.udp.to_socket_addrs()?.collect(),
    };
    // A server on either wildcard hears IPv4, and UDP has no refusal to count on if it does not hear IPv6.
    addresses.sort_by_key(SocketAddr::is_ipv6);
    first_reached(addresses, connect_to)
}

fn connect_to(address: SocketAddr) -> io::Result<UdpSocket> {
    let any: IpAddr = if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any, 0))?;
    socket.connect(address)?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

fn is_refusal(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset)
}

impl Wire for UdpWire {
    fn receive(&mut self, now: Instant, connection: &mut dyn LinkEnd, traffic: &mut Traffic) {
        // One byte more, so that an oversized datagram is not cut to a valid size.
        let mut buffer = [0; DATAGRAM_BYTES_MAX + 1];
        for _ in 0..READS_PER_CALL_MAX {
            let len = match self.socket.recv(&mut buffer) {
                Ok(len) => len,
                // A goodbye may still wait behind the error.
                Err(error) if is_refusal(&error) => {
                    self.refused = true;
                    continue;
                }
                Err(_) => break,
            };
            traffic.bytes += len as u64;
            traffic.packets += 1;
            match self.faulty.as_deref_mut() {
                Some([_, down]) => down.send(now, buffer[..len].to_vec()),
                None => _ = self.link.receive(now, &mut buffer[..len]),
            }
        }
        while let Some(mut datagram) = self.faulty.as_deref_mut().and_then(|[_, down]| down.receive(now)) {
            _ = self.link.receive(now, &mut datagram);
        }
        connection.exchange(now, &mut self.link);
        if self.refused {
            connection.handle(now, LinkEvent::Closed(Goodbye::TimedOut));
        }
    }

    fn send(&mut self, now: Instant, connection: &mut dyn LinkEnd) {
        connection.exchange(now, &mut self.link);
        // Any other failure is a lost datagram, which the link copes with.
        let mut send = |datagram: &[u8]| self.refused |= self.socket.send(datagram).is_err_and(|e| is_refusal(&e));
        match self.faulty.as_deref_mut() {
            Some([up, _]) => {
                self.link.transmit(now, |datagram| up.send(now, datagram.to_vec()));
                std::iter::from_fn(|| up.receive(now)).for_each(|datagram| send(&datagram));
            }
            None => self.link.transmit(now, send),
        }
    }

    fn quit(&mut self, now: Instant) {
        self.link.quit(now, |datagram| drop(self.socket.send(datagram)));
    }
}
