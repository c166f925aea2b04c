//! Sockets, keys, rate limits and the clock: links in, pulses out. It knows no game rule.
//!
//! Each tick: [`Gateway::drain`], [`Gateway::pulse`], the logic's step, [`Gateway::deliver`]. Nothing here blocks or
//! reads a clock. `docs/link.md` has the formats and the limits.

mod bay;
mod desk;
mod findings;
mod hands;
pub mod http;
mod limits;
mod link_clock;
mod metrics;
mod prefetch;
mod roster;
pub mod sockets;
mod sweep;
#[cfg(test)]
pub(crate) mod tests;
mod udp;
mod waiting_inputs;
mod websocket;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use prometheus_client::registry::Registry;
use pulsegate_base::stream::{Conn, Outgoing, Pulse, Sends};
use pulsegate_wire::bytes::Malformed;
use pulsegate_wire::link::LaneKind;
use pulsegate_wire::protocol::login::Goodbye;

use self::bay::{Bay, Berth};
use self::desk::{Arrival, Desk};
use self::findings::{Event, Findings};
use self::hands::Hands;
use self::http::Door;
pub use self::limits::Limits;
use self::limits::{HALF_OPEN_WEBSOCKETS_MAX, PerHousehold};
use self::link_clock::LinkClock;
pub use self::metrics::Gauges;
use self::metrics::Metrics;
use self::roster::{Roster, Route};
use self::sockets::Datagrams;
use self::udp::UdpLinks;
use self::websocket::WebSockets;

/// After this long without a delivery, draining also sends. Longer than the slowest tick.
const DELIVERY_GAP_MAX: Duration = Duration::from_millis(120);

pub struct Gateway {
    limits: Limits,
    desk: Arc<Desk>,
    roster: Roster,
    bays: Vec<Bay>,
    hands: Hands,
    websockets_at: PerHousehold,
    metrics: Arc<Metrics>,
    clock: LinkClock,
    flushed_at: Instant,
}

impl Gateway {
    /// Works on a thread for each share of the UDP port.
    pub fn new(sockets: Vec<Box<dyn Datagrams>>, lane: LaneKind, limits: Limits, now: Instant) -> io::Result<Self> {
        let (metrics, bays) = (Arc::new(Metrics::default()), sockets.len());
        let desk = Arc::new(Desk::new(sockets[0].address(), lane, limits, now));
        let bay = |socket| {
            Ok(Bay {
                udp: UdpLinks::new(socket, bays, lane, desk.clone(), metrics.clone(), now),
                websockets: WebSockets::new(desk.clone(), metrics.clone(), now)?,
                findings: Findings::default(),
            })
        };
        Ok(Self {
            roster: Roster::new(desk.clone(), metrics.clone(), limits.pulse_bytes_max),
            bays: sockets.into_iter().map(bay).collect::<io::Result<_>>()?,
            hands: Hands::new(bays)?,
            websockets_at: PerHousehold::default(),
            limits,
            desk,
            metrics,
            clock: LinkClock::new(now),
            flushed_at: now,
        })
    }

    /// For the HTTP thread.
    pub fn door(&self) -> Arc<dyn Door> {
        self.desk.clone()
    }

    /// Has tickets name this `host:port` instead of the bound address.
    pub fn advertise_udp(&self, address: &str) {
        self.desk.advertise_udp(address);
    }

    pub fn register_metrics(&self, registry: &mut Registry) {
        self.metrics.register(registry);
    }

    pub fn gauges(&self) -> Gauges {
        Gauges {
            tickets: self.desk.unused_tickets(),
            udp_links: self.total(|bay| bay.udp.open_links()),
            websocket_links: self.total(|bay| bay.websockets.open_links()),
            half_open: self.total(|bay| bay.udp.half_open() + bay.websockets.half_open()),
            conns: self.roster.numbers_taken(),
            waiting_messages: self.roster.waiting_messages(),
        }
    }

    /// Reads the sockets and opens links. Call it before each pulse, and at the same pace while the logic is away:
    /// that alone keeps links alive.
    pub fn drain(&mut self, now: Instant) {
        let now = self.clock.read(now);
        let mail = self.desk.collect(now);
        for account in mail.signed_out {
            if let Some(conn) = self.roster.conn_of(account) {
                self.close(now, conn, Goodbye::SignedOut);
            }
        }
        mail.websockets.into_iter().for_each(|arrival| self.adopt(now, arrival));
        self.roster.tidy();
        self.hands.each(&mut self.bays, |bay| {
            bay.udp.collect();
            bay.websockets.receive(now, &mut bay.findings);
        });
        self.trade_datagrams();
        self.hands.each(&mut self.bays, |bay| bay.udp.receive(now, &mut bay.findings));
        (0..self.bays.len()).for_each(|bay| self.take_findings(now, bay));
        self.admit(now);
        if now >= self.flushed_at + DELIVERY_GAP_MAX {
            self.flush(now, vec![Vec::new(); self.bays.len()]);
        }
    }

    /// Replaces `pulse` with the next one, which the logic must get. Don't call it while the logic is away.
    pub fn pulse(&mut self, now: Instant, pulse: &mut Pulse) {
        pulse.0.clear();
        self.roster.fill(self.clock.read(now), pulse);
        self.metrics.pulse_bytes.inc_by(pulse.0.len() as u64);
    }

    /// Sends what the logic answered to a pulse, even if that is nothing. What precedes an error is carried out.
    pub fn deliver(&mut self, now: Instant, sends: &Sends) -> Result<(), Malformed> {
        let now = self.clock.read(now);
        let share = || Vec::with_capacity(self.roster.numbers_taken() / self.bays.len());
        let mut shares: Vec<_> = self.bays.iter().map(|_| share()).collect();
        let outcome = sends.items().try_for_each(|item| {
            match item? {
                (conn, Outgoing::Released) => self.roster.release(conn),
                (conn, item) => {
                    if let Some(Route { bay, berth }) = self.roster.announced_route(conn) {
                        shares[bay].push((berth, item));
                    }
                }
            }
            Ok(())
        });
        self.flush(now, shares);
        outcome
    }

    /// The next pulses go to a logic that knows no connection, so they announce every live link again.
    pub fn logic_restarted(&mut self) {
        self.roster.start_over();
    }

    /// Tells every client that the server is stopping, and gives no more tickets. Later pulses report the closes.
    pub fn stop(&mut self, now: Instant) {
        let now = self.clock.read(now);
        self.desk.shut();
        for conn in self.roster.live_conns() {
            self.close(now, conn, Goodbye::Stopping);
        }
        self.flush(now, vec![Vec::new(); self.bays.len()]);
    }

    fn total(&self, count: impl Fn(&Bay) -> usize) -> usize {
        self.bays.iter().map(count).sum()
    }

    fn adopt(&mut self, now: Instant, arrival: Arrival) {
        let from = arrival.from;
        let has_room = self.total(|bay| bay.websockets.half_open()) < HALF_OPEN_WEBSOCKETS_MAX
            && self.websockets_at.count(from) < self.limits.websockets_per_address_max;
        let emptiest = self.bays.iter_mut().min_by_key(|bay| bay.websockets.open_links() + bay.websockets.half_open());
        if emptiest.expect("at least one bay").websockets.adopt(now, arrival, has_room) {
            self.websockets_at.add(from);
        }
    }

    /// The system picks a datagram's socket by its address, which says nothing of the bay that has its link.
    fn trade_datagrams(&mut self) {
        for (one, other) in (0..self.bays.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let [first, second] = self.bays.get_disjoint_mut([one, other]).expect("two different bays");
            std::mem::swap(&mut first.udp.arrived[other], &mut second.udp.arrived[one]);
        }
    }

    /// Brings the roster up to date with a bay.
    fn take_findings(&mut self, now: Instant, bay: usize) {
        let Findings { inputs, events } = &mut self.bays[bay].findings;
        self.roster.push_inputs(inputs);
        inputs.0.clear();
        let mut flooders = BTreeMap::new();
        for event in events.drain(..) {
            match event {
                Event::Message(conn, _) if flooders.contains_key(&conn) => {}
                Event::Message(conn, message) => {
                    flooders.extend(self.roster.push_message(conn, message).err().map(|goodbye| (conn, goodbye)));
                }
                Event::Closed(conn, goodbye) => self.roster.close(conn, goodbye),
                Event::SocketFreed(from) => self.websockets_at.remove(from),
            }
        }
        flooders.into_iter().for_each(|(conn, goodbye)| self.close(now, conn, goodbye));
    }

    /// Opens the links whose clients have shown their ticket.
    fn admit(&mut self, now: Instant) {
        let mut udp_opens_left = self.limits.udp_opens_per_drain_max;
        for bay in 0..self.bays.len() {
            // An even share of what is left, so that no bay waits for another's rush.
            for _ in 0..udp_opens_left.div_ceil(self.bays.len() - bay) {
                let Some((slot, ticket)) = self.bays[bay].udp.next_candidate() else { break };
                udp_opens_left -= 1;
                self.open(now, ticket, Route { bay, berth: Berth::Udp(slot) });
            }
            while let Some((slot, ticket)) = self.bays[bay].websockets.next_candidate() {
                self.open(now, ticket, Route { bay, berth: Berth::WebSocket(slot) });
            }
        }
    }

    fn open(&mut self, now: Instant, ticket: u32, route: Route) {
        match (self.seat(now, ticket, route), route.berth) {
            (Ok(conn), Berth::Udp(slot)) => self.bays[route.bay].udp.open(now, slot, conn),
            (Ok(conn), Berth::WebSocket(slot)) => self.bays[route.bay].websockets.open(slot, conn),
            (Err(goodbye), berth) => self.bays[route.bay].close(now, berth, goodbye),
        }
    }

    /// Spends a ticket, in place of its account's live link.
    fn seat(&mut self, now: Instant, ticket: u32, route: Route) -> Result<Conn, Goodbye> {
        let who = self.desk.claim(ticket)?;
        let account = who.id;
        if let Some(old) = self.roster.conn_of(account) {
            // Also on a resume: that client has left the old link, and anyone still on it must not fight back.
            self.close(now, old, Goodbye::Superseded);
        }
        let has_room =
            !matches!(route.berth, Berth::Udp(_)) || self.total(|bay| bay.udp.open_links()) < self.limits.udp_links_max;
        has_room.then(|| self.roster.open(now, who, route)).flatten().ok_or_else(|| {
            self.desk.link_ended(account);
            Goodbye::Full
        })
    }

    fn close(&mut self, now: Instant, conn: Conn, goodbye: Goodbye) {
        if let Some(Route { bay, berth }) = self.roster.route(conn) {
            self.bays[bay].close(now, berth, goodbye);
            self.take_findings(now, bay);
        }
    }

    /// Takes what each bay is to send.
    fn flush(&mut self, now: Instant, shares: Vec<Vec<(Berth, Outgoing)>>) {
        self.hands.each(self.bays.iter_mut().zip(&shares), |(bay, share)| bay.deliver(now, share));
        (0..self.bays.len()).for_each(|bay| self.take_findings(now, bay));
        self.metrics.show(self.gauges());
        self.flushed_at = now;
    }
}
