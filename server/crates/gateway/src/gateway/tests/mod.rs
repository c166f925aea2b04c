//! The real gateway and real client links on a fake clock, with a logic that only records and releases.

mod bad_input;
mod links;
mod pulses;
mod sockets;
mod websockets;

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};

use pulsegate_base::stream::Incoming;
use pulsegate_wire::link::lossy::{Conditions, LossyLink};
use pulsegate_wire::link::{ClientLink, LinkEvent};
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::account::{Identity, Ticket};

use super::sockets::MemorySocket;
use super::*;

const TICK: Duration = Duration::from_millis(25);
const SECOND: usize = 40;
const HOME: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 1));

/// An [`Incoming`] that owns its bytes.
#[derive(Debug, Clone, PartialEq)]
enum Item {
    Opened(AccountId),
    Closed { quit: bool },
    Message(Vec<u8>),
    Inputs(Vec<u8>),
}

struct Client {
    link: ClientLink,
    events: Vec<LinkEvent>,
    is_cut_off: bool,
}

struct Rig {
    now: Instant,
    gateway: Gateway,
    socket: MemorySocket,
    /// A client's port is its index.
    clients: Vec<Client>,
    up: LossyLink<(SocketAddr, Vec<u8>)>,
    down: LossyLink<(SocketAddr, Vec<u8>)>,
    datagrams_down: usize,
    logic_is_away: bool,
    releases: bool,
    /// What the logic believes, which every pulse is checked against. `None` is closed and not released.
    conns: BTreeMap<Conn, Option<AccountId>>,
    pulse: Pulse,
    items: Vec<(Conn, Item)>,
    sends: Sends,
}

fn who(id: AccountId, session: u32) -> Identity {
    Identity { id, name: format!("player{id}"), guest: true, session }
}

fn address(client: usize) -> SocketAddr {
    (HOME, client as u16).into()
}

impl Rig {
    fn new() -> Self {
        Self::with(LaneKind::Renet, Limits::new(LaneKind::Renet, false))
    }

    fn with(lane: LaneKind, limits: Limits) -> Self {
        Self::with_workers(1, lane, limits)
    }

    fn with_workers(workers: usize, lane: LaneKind, limits: Limits) -> Self {
        let (now, socket) = (Instant::now(), MemorySocket::new(([192, 0, 2, 9], 9).into()));
        Self {
            now,
            gateway: Gateway::new(socket.shares(workers), lane, limits, now).unwrap(),
            socket,
            clients: Vec::new(),
            up: LossyLink::new(0, Conditions::default()),
            down: LossyLink::new(1, Conditions::default()),
            datagrams_down: 0,
            logic_is_away: false,
            releases: true,
            conns: BTreeMap::new(),
            pulse: Pulse::default(),
            items: Vec::new(),
            sends: Sends::default(),
        }
    }

    fn ticket(&self, account: AccountId, session: u32) -> Ticket {
        self.gateway.door().ticket(who(account, session), HOME).unwrap()
    }

    fn refusal(&self, account: AccountId, session: u32, from: IpAddr) -> Option<String> {
        self.gateway.door().ticket(who(account, session), from).err().map(|refusal| refusal.code.into())
    }

    fn dial(&mut self, ticket: &Ticket) -> usize {
        let link = ClientLink::new(ticket, self.now).unwrap();
        self.clients.push(Client { link, events: Vec::new(), is_cut_off: false });
        self.clients.len() - 1
    }

    fn join(&mut self, account: AccountId, session: u32) -> usize {
        let client = self.dial(&self.ticket(account, session));
        self.run(4);
        client
    }

    /// Accounts, clients and connections are all numbered from 0.
    fn join_many(&mut self, count: u32) {
        for account in 0..count {
            self.dial(&self.ticket(account, 1));
        }
        self.run(4 + count as usize / 8);
        assert_eq!(self.take_items(), Vec::from_iter((0..count).map(|id| (id as Conn, Item::Opened(id)))));
        for client in &mut self.clients {
            assert_eq!(std::mem::take(&mut client.events), [LinkEvent::Opened]);
        }
    }

    fn quit(&mut self, client: usize) {
        self.clients[client].link.quit(self.now, |datagram| self.socket.arrive(address(client), datagram.to_vec()));
    }

    /// What a client would send now, kept from the network.
    fn intercept(&mut self, client: usize) -> Vec<Vec<u8>> {
        let mut datagrams = Vec::new();
        self.clients[client].link.transmit(self.now, |datagram| datagrams.push(datagram.to_vec()));
        datagrams
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.now += TICK;
            for index in 0..self.clients.len() {
                for datagram in self.intercept(index).into_iter().filter(|_| !self.clients[index].is_cut_off) {
                    self.up.send(self.now, (address(index), datagram));
                }
            }
            while let Some((from, datagram)) = self.up.receive(self.now) {
                self.socket.arrive(from, datagram);
            }
            self.gateway.drain(self.now);
            if !self.logic_is_away {
                self.step_logic();
            }
            self.carry_down();
        }
    }

    fn step_logic(&mut self) {
        self.gateway.pulse(self.now, &mut self.pulse);
        assert!(self.pulse.0.len() <= self.gateway.limits.pulse_bytes_max);
        for (conn, item) in self.pulse.items().map(Result::unwrap) {
            assert_eq!(matches!(item, Incoming::Opened(_)), !self.conns.contains_key(&conn), "{conn} {item:?}");
            assert_ne!(self.conns.get(&conn), Some(&None), "{conn} is closed");
            let item = match item {
                Incoming::Opened(who) => {
                    assert!(!self.conns.values().any(|open| *open == Some(who.id)), "{who:?} has two links");
                    self.conns.insert(conn, Some(who.id));
                    Item::Opened(who.id)
                }
                Incoming::Closed { quit } => {
                    self.conns.insert(conn, None);
                    Item::Closed { quit }
                }
                Incoming::Message(bytes) => Item::Message(bytes.to_vec()),
                Incoming::Inputs(bytes) => Item::Inputs(bytes.to_vec()),
            };
            self.items.push((conn, item));
        }
        for (conn, _) in self.conns.extract_if(.., |_, account| self.releases && account.is_none()) {
            self.sends.push(conn, Outgoing::Released);
        }
        self.gateway.deliver(self.now, &std::mem::take(&mut self.sends)).unwrap();
    }

    fn carry_down(&mut self) {
        for sent in self.socket.take_sent() {
            self.datagrams_down += 1;
            self.down.send(self.now, sent);
        }
        while let Some((to, mut datagram)) = self.down.receive(self.now) {
            if let Some(client) = self.clients.get_mut(usize::from(to.port())).filter(|client| !client.is_cut_off) {
                _ = client.link.receive(self.now, &mut datagram);
            }
        }
        for client in &mut self.clients {
            client.events.extend(std::iter::from_fn(|| client.link.next_event()));
        }
    }

    fn restart_logic(&mut self) {
        self.gateway.logic_restarted();
        (self.conns, self.sends, self.logic_is_away) = Default::default();
    }

    fn take_items(&mut self) -> Vec<(Conn, Item)> {
        std::mem::take(&mut self.items)
    }

    fn goodbye(&self, client: usize) -> Option<Goodbye> {
        if let Some(LinkEvent::Closed(goodbye)) = self.clients[client].events.last() { Some(*goodbye) } else { None }
    }

    /// As `/metrics` shows it.
    fn dropped(&self, reason: &str) -> u64 {
        let (mut registry, mut text) = (Registry::default(), String::new());
        self.gateway.register_metrics(&mut registry);
        prometheus_client::encoding::text::encode(&mut text, &registry).unwrap();
        let name = format!("pulsegate_gateway_dropped_total{{reason=\"{reason}\"}} ");
        text.lines().find_map(|line| line.strip_prefix(&name)).map_or(0, |count| count.parse().unwrap())
    }

    /// Once every client has fallen silent.
    fn assert_nothing_is_left(&mut self) {
        self.clients.clear();
        self.run(32 * SECOND);
        assert_eq!((self.gateway.gauges(), self.conns.len()), (Gauges::default(), 0));
    }
}

pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "the condition never came to hold");
        std::thread::sleep(Duration::from_millis(5));
    }
}
