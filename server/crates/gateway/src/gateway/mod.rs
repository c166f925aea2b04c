//! Sockets, keys, rate limits and the clock: links in, pulses out. It knows no game rule.
//!
//! Each tick: [`Gateway::drain`], [`Gateway::pulse`], the logic's step, [`Gateway::deliver`]. Nothing here blocks or
//! reads a clock. `docs/developers/link.md` has the formats and the limits.

mod admissions;
pub mod http;
mod limits;
mod link_clock;
mod metrics;
mod pool;
mod prefetch;
mod received;
mod roster;
pub mod sockets;
mod sweep;
#[cfg(test)]
pub(crate) mod tests;
mod udp;
mod waiting_inputs;
mod websocket;
mod worker;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use prometheus_client::registry::Registry;
use pulsegate_base::stream::{Conn, Outgoing, Pulse, Sends};
use pulsegate_wire::bytes::Malformed;
use pulsegate_wire::link::LaneKind;
use pulsegate_wire::protocol::login::Goodbye;

use self::admissions::{Admissions, Arrival};
use self::http::Door;
pub use self::limits::Limits;
use self::limits::{HALF_OPEN_WEBSOCKETS_MAX, PerHousehold};
use self::link_clock::LinkClock;
pub use self::metrics::Gauges;
use self::metrics::Metrics;
use self::pool::WorkerPool;
use self::received::{Event, ReceivedEvents};
use self::roster::{Roster, Route};
use self::sockets::Datagrams;
use self::udp::UdpLinks;
use self::websocket::WebSockets;
use self::worker::{IoWorker, LinkSlot};

/// After this long without a delivery, draining also sends. Longer than the slowest tick.
const DELIVERY_GAP_MAX: Duration = Duration::from_millis(120);

/// Owns every client's link. It gathers what they send into a pulse for each tick, and delivers the logic's sends.
pub struct Gateway {
    limits: Limits,
    admissions: Arc<Admissions>,
    roster: Roster,
    workers: Vec<IoWorker>,
    pool: WorkerPool,
    websockets_at: PerHousehold,
    metrics: Arc<Metrics>,
    clock: LinkClock,
    flushed_at: Instant,
}

impl Gateway {
    /// Works on a thread for each share of the UDP port.
    pub fn new(sockets: Vec<Box<dyn Datagrams>>, lane: LaneKind, limits: Limits, now: Instant) -> io::Result<Self> {
        let (metrics, workers) = (Arc::new(Metrics::default()), sockets.len());
        let admissions = Arc::new(Admissions::new(sockets[0].address(), lane, limits, now));
        let worker = |socket| {
            Ok(IoWorker {
                udp: UdpLinks::new(socket, workers, lane, admissions.clone(), metrics.clone(), now),
                websockets: WebSockets::new(admissions.clone(), metrics.clone(), now)?,
                received: ReceivedEvents::default(),
            })
        };
        Ok(Self {
            roster: Roster::new(admissions.clone(), metrics.clone(), limits.pulse_bytes_max),
            workers: sockets.into_iter().map(worker).collect::<io::Result<_>>()?,
            pool: WorkerPool::new(workers)?,
            websockets_at: PerHousehold::default(),
            limits,
            admissions,
            metrics,
            clock: LinkClock::new(now),
            flushed_at: now,
        })
    }

    /// For the HTTP thread.
    pub fn door(&self) -> Arc<dyn Door> {
        self.admissions.clone()
    }

    /// Has tickets name this `host:port` instead of the bound address.
    pub fn advertise_udp(&self, address: &str) {
        self.admissions.advertise_udp(address);
    }

    /// Adds the gateway's metrics to `registry`, where they stay up to date.
    pub fn register_metrics(&self, registry: &mut Registry) {
        self.metrics.register(registry);
    }

    /// Counts what the gateway holds at this moment.
    pub fn gauges(&self) -> Gauges {
        Gauges {
            tickets: self.admissions.unused_tickets(),
            udp_links: self.total(|worker| worker.udp.open_links()),
            websocket_links: self.total(|worker| worker.websockets.open_links()),
            half_open: self.total(|worker| worker.udp.half_open() + worker.websockets.half_open()),
            conns: self.roster.numbers_taken(),
            waiting_messages: self.roster.waiting_messages(),
        }
    }

    /// Reads the sockets and opens links. Call it before each pulse, and at the same pace while the logic is away:
    /// that alone keeps links alive.
    pub fn drain(&mut self, now: Instant) {
        let now = self.clock.read(now);
        let mail = self.admissions.collect(now);
        for account in mail.signed_out {
            if let Some(conn) = self.roster.conn_of(account) {
                self.close(now, conn, Goodbye::SignedOut);
            }
        }
        mail.websockets.into_iter().for_each(|arrival| self.adopt(now, arrival));
        self.roster.tidy();
        self.pool.each(&mut self.workers, |worker| {
            worker.udp.collect();
            worker.websockets.receive(now, &mut worker.received);
        });
        self.trade_datagrams();
        self.pool.each(&mut self.workers, |worker| worker.udp.receive(now, &mut worker.received));
        (0..self.workers.len()).for_each(|worker| self.take_received(now, worker));
        self.admit(now);
        if now >= self.flushed_at + DELIVERY_GAP_MAX {
            self.flush(now, vec![Vec::new(); self.workers.len()]);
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
        let share = || Vec::with_capacity(self.roster.numbers_taken() / self.workers.len());
        let mut shares: Vec<_> = self.workers.iter().map(|_| share()).collect();
        let outcome = sends.items().try_for_each(|item| {
            match item? {
                (conn, Outgoing::Released) => self.roster.release(conn),
                (conn, item) => {
                    if let Some(Route { worker, link_slot }) = self.roster.announced_route(conn) {
                        shares[worker].push((link_slot, item));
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
        self.admissions.shut();
        for conn in self.roster.live_conns() {
            self.close(now, conn, Goodbye::Stopping);
        }
        self.flush(now, vec![Vec::new(); self.workers.len()]);
    }

    fn total(&self, count: impl Fn(&IoWorker) -> usize) -> usize {
        self.workers.iter().map(count).sum()
    }

    fn adopt(&mut self, now: Instant, arrival: Arrival) {
        let from = arrival.from;
        let has_room = self.total(|worker| worker.websockets.half_open()) < HALF_OPEN_WEBSOCKETS_MAX
            && self.websockets_at.count(from) < self.limits.websockets_per_address_max;
        let emptiest =
            self.workers.iter_mut().min_by_key(|worker| worker.websockets.open_links() + worker.websockets.half_open());
        if emptiest.expect("at least one I/O worker").websockets.adopt(now, arrival, has_room) {
            self.websockets_at.add(from);
        }
    }

    /// The system picks a datagram's socket by its address, which says nothing of the I/O worker that has its link.
    fn trade_datagrams(&mut self) {
        for (one, other) in (0..self.workers.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let [first, second] = self.workers.get_disjoint_mut([one, other]).expect("two different I/O workers");
            std::mem::swap(&mut first.udp.arrived[other], &mut second.udp.arrived[one]);
        }
    }

    /// Brings the roster up to date with an I/O worker.
    fn take_received(&mut self, now: Instant, worker: usize) {
        let ReceivedEvents { inputs, events } = &mut self.workers[worker].received;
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
        for worker in 0..self.workers.len() {
            // An even share of what is left, so that no I/O worker waits for another's rush.
            for _ in 0..udp_opens_left.div_ceil(self.workers.len() - worker) {
                let Some((slot, ticket)) = self.workers[worker].udp.next_candidate() else { break };
                udp_opens_left -= 1;
                self.open(now, ticket, Route { worker, link_slot: LinkSlot::Udp(slot) });
            }
            while let Some((slot, ticket)) = self.workers[worker].websockets.next_candidate() {
                self.open(now, ticket, Route { worker, link_slot: LinkSlot::WebSocket(slot) });
            }
        }
    }

    fn open(&mut self, now: Instant, ticket: u32, route: Route) {
        match (self.seat(now, ticket, route), route.link_slot) {
            (Ok(conn), LinkSlot::Udp(slot)) => self.workers[route.worker].udp.open(now, slot, conn),
            (Ok(conn), LinkSlot::WebSocket(slot)) => self.workers[route.worker].websockets.open(slot, conn),
            (Err(goodbye), link_slot) => self.workers[route.worker].close(now, link_slot, goodbye),
        }
    }

    /// Spends a ticket, in place of its account's live link.
    fn seat(&mut self, now: Instant, ticket: u32, route: Route) -> Result<Conn, Goodbye> {
        let who = self.admissions.claim(ticket)?;
        let account = who.id;
        if let Some(old) = self.roster.conn_of(account) {
            // Also on a resume: that client has left the old link, and anyone still on it must not fight back.
            self.close(now, old, Goodbye::Superseded);
        }
        let has_room = !matches!(route.link_slot, LinkSlot::Udp(_))
            || self.total(|worker| worker.udp.open_links()) < self.limits.udp_links_max;
        has_room.then(|| self.roster.open(now, who, route)).flatten().ok_or_else(|| {
            self.admissions.link_ended(account);
            Goodbye::Full
        })
    }

    fn close(&mut self, now: Instant, conn: Conn, goodbye: Goodbye) {
        if let Some(Route { worker, link_slot }) = self.roster.route(conn) {
            self.workers[worker].close(now, link_slot, goodbye);
            self.take_received(now, worker);
        }
    }

    /// Takes what each I/O worker is to send.
    fn flush(&mut self, now: Instant, shares: Vec<Vec<(LinkSlot, Outgoing)>>) {
        self.pool.each(self.workers.iter_mut().zip(&shares), |(worker, share)| worker.deliver(now, share));
        (0..self.workers.len()).for_each(|worker| self.take_received(now, worker));
        self.metrics.show(self.gauges());
        self.flushed_at = now;
    }
}
