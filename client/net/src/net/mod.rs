//! Everything that touches a socket or the clock: the [`Client`], its HTTP calls and its two transports.

mod client;
mod https;
mod node;
mod polled;
mod server;
mod stream;
mod tls;
mod udp;
mod websocket;
mod workers;

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use pulsegate_wire::link::lossy::Conditions;
use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::account::Ticket;

pub use client::{Client, Options, Transport};
pub use polled::{PolledClient, Posted};
pub use server::{Server, is_loopback};
pub use tls::{Fingerprint, crypto_provider};
pub(crate) use workers::Call;

use crate::connection::LinkEnd;

/// The most datagrams or frames that one call reads, so that a flood cannot hold its caller.
const READS_PER_CALL_MAX: usize = 1024;
/// For a connection to open, and again for its answer. Longer than the server takes to refuse a slow call.
const CALL_WAIT: Duration = Duration::from_secs(15);

/// What has come from the server: UDP or TCP payload, with framing, acknowledgements and seals.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Traffic {
    /// The total so far, over all of the client's links.
    pub bytes: u64,
    /// Datagrams, or WebSocket frames.
    pub packets: u64,
}

/// One link and its socket. Nothing blocks, and a failure is reported to the connection as the link's end.
trait Wire: Send {
    fn receive(&mut self, now: Instant, connection: &mut dyn LinkEnd, traffic: &mut Traffic);
    fn send(&mut self, now: Instant, connection: &mut dyn LinkEnd);
    /// Says goodbye at once, past any simulated faults.
    fn quit(&mut self, now: Instant);
}

fn open_wire(server: &Server, ticket: &Ticket, options: Options) -> Result<Box<dyn Wire>, Refusal> {
    let faults = Faults { conditions: options.conditions, seed: options.seed };
    Ok(match options.transport {
        Transport::Udp => Box::new(udp::UdpWire::open(server, ticket, faults)?),
        Transport::WebSocket => Box::new(websocket::WebSocketWire::open(server, ticket, faults)?),
    })
}

/// The simulated faults of one link.
#[derive(Debug, Clone, Copy)]
struct Faults {
    conditions: Conditions,
    seed: u64,
}

impl Faults {
    /// A queue for the way up and one for the way down, unless the network is left as it is.
    fn queues<Q>(self, make: impl Fn(u64, Conditions) -> Q) -> Option<Box<[Q; 2]>> {
        let both = || Box::new([self.seed, !self.seed].map(|seed| make(seed, self.conditions)));
        (self.conditions != Conditions::default()).then(both)
    }
}

/// Tries each address in turn. If none works, the error is the last one's.
fn first_reached<S>(
    addresses: impl IntoIterator<Item = SocketAddr>,
    connect: impl Fn(SocketAddr) -> io::Result<S>,
) -> io::Result<S> {
    let mut failure = io::ErrorKind::NotFound.into();
    for address in addresses {
        match connect(address) {
            Ok(socket) => return Ok(socket),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}
