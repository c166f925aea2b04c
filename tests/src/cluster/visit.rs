//! A player's second link, to the room node of their pass.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use pulsegate_client::connection::LinkEnd;
use pulsegate_shared::link::ClientLink;
use pulsegate_shared::link::lossy::LossyLink;
use pulsegate_shared::protocol::account::Ticket;

use crate::{Player, TestServer};

const RETRY_WAIT: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(crate) struct NodeLink {
    /// The number of the visit that it serves.
    visit: u64,
    dials: u16,
    retry_at: Option<Instant>,
    wire: Option<Wire>,
}

struct Wire {
    node: usize,
    address: SocketAddr,
    link: ClientLink,
    up: LossyLink<Vec<u8>>,
    down: LossyLink<Vec<u8>>,
}

impl TestServer {
    /// What HTTP does with a pass.
    fn show_pass(&mut self, pass: &str, from: SocketAddr) -> Option<Ticket> {
        let lobby = self.joined.as_ref().filter(|_| !self.is_frozen)?.board.lobby()?;
        let admission = lobby.key.check(pass).ok()?;
        self.host().admit(&admission).ok()?;
        self.gateway.door().ticket(admission.who, from.ip()).ok()
    }
}

impl Player {
    pub(crate) fn send_to_node(&mut self, now: Instant, nodes: &mut [TestServer]) {
        let (session, state) = (&mut self.connection.session, &mut self.node_link);
        let wanted = session.visit().map_or(0, |visit| visit.number);
        if std::mem::replace(&mut state.visit, wanted) != wanted {
            if let Some(Wire { node, address, mut link, .. }) = state.wire.take() {
                link.quit(now, |datagram| nodes[node].socket.arrive(address, datagram.to_vec()));
            }
            state.retry_at = None;
        }
        if let Some(visit) = session.visit().filter(|_| state.wire.is_none() && state.retry_at < Some(now))
            && let Some(node) = visit.pass.node.parse::<usize>().ok().filter(|node| *node < nodes.len())
        {
            (state.dials, state.retry_at) = (state.dials + 1, Some(now + RETRY_WAIT));
            let address = SocketAddr::new(self.address.ip(), state.dials);
            let lossy = |salt: u64| LossyLink::new(u64::from(state.dials) ^ salt, self.up.conditions);
            let salt = self.seed;
            state.wire = nodes[node].show_pass(&visit.pass.pass, address).map(|ticket| {
                let link = ClientLink::new(&ticket, now).expect("a known lane");
                Wire { node, address, link, up: lossy(salt), down: lossy(!salt) }
            });
        }
        let Some(Wire { node, address, link, up, down }) = &mut state.wire else { return };
        (up.conditions, down.conditions) = (self.up.conditions, self.down.conditions);
        let mut end = session.at_node();
        end.exchange(now, link);
        link.transmit(now, |datagram| up.send(now, datagram.to_vec()));
        while let Some(datagram) = up.receive(now) {
            nodes[*node].socket.arrive(*address, datagram);
        }
        if end.is_closed {
            (state.wire, state.retry_at) = (None, Some(now + RETRY_WAIT));
        }
    }

    /// Takes its own of what the nodes have sent.
    pub(crate) fn receive_from_node(&mut self, now: Instant, sent: &[(SocketAddr, Vec<u8>)]) {
        let (session, state) = (&mut self.connection.session, &mut self.node_link);
        let is_wanted = session.visit().is_some_and(|visit| visit.number == state.visit);
        let Some(Wire { address, link, down, .. }) = state.wire.as_mut().filter(|_| is_wanted) else { return };
        sent.iter().filter(|(to, _)| to == address).for_each(|(_, datagram)| down.send(now, datagram.clone()));
        while let Some(mut datagram) = down.receive(now) {
            _ = link.receive(now, &mut datagram);
        }
        let mut end = session.at_node();
        std::iter::from_fn(|| link.next_event()).for_each(|event| end.handle(now, event));
        if end.is_closed {
            (state.wire, state.retry_at) = (None, Some(now + RETRY_WAIT));
        }
    }
}
