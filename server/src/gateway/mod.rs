//! Sockets, keys, rate limits and the clock: links in, pulses out. It knows no game rule.
//!
//! Each tick: [`Gateway::drain`], [`Gateway::pulse`], the logic's step, [`Gateway::deliver`]. Nothing here blocks or
//! reads a clock. `docs/link.md` has the formats and the limits.

mod desk;
pub mod http;
mod limits;
mod metrics;
mod roster;
pub mod sockets;
mod sweep;
#[cfg(test)]
mod tests;
mod udp;
mod websocket;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use prometheus_client::registry::Registry;
use pulsegate_shared::bytes::Malformed;
use pulsegate_shared::link::{DATAGRAM_SNAPSHOT_BYTES_MAX, LaneKind, MessageKind};
use pulsegate_shared::protocol::login::Goodbye;

use self::desk::Desk;
use self::http::Door;
pub use self::limits::Limits;
pub use self::metrics::Gauges;
use self::metrics::Metrics;
use self::roster::{Roster, Route};
use self::sockets::Datagrams;
use self::udp::UdpLinks;
use self::websocket::WebSockets;
use crate::stream::{Conn, Outgoing, Pulse, Sends};

/// After this long without a delivery, draining also sends. Longer than the slowest tick.
const DELIVERY_GAP_MAX: Duration = Duration::from_millis(120);

pub struct Gateway {
    limits: Limits,
    desk: Arc<Desk>,
    roster: Roster,
    udp: UdpLinks,
    websockets: WebSockets,
    metrics: Arc<Metrics>,
    flushed_at: Instant,
}

impl Gateway {
    pub fn new(socket: Box<dyn Datagrams>, lane: LaneKind, limits: Limits, now: Instant) -> io::Result<Self> {
        let metrics = Arc::new(Metrics::default());
        let desk = Arc::new(Desk::new(socket.address(), lane, limits, now));
        Ok(Self {
            roster: Roster::new(desk.clone(), metrics.clone(), limits.pulse_bytes_max),
            udp: UdpLinks::new(socket, lane, desk.clone(), metrics.clone(), now),
            websockets: WebSockets::new(limits, desk.clone(), metrics.clone(), now)?,
            limits,
            desk,
            metrics,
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
            udp_links: self.udp.open_links(),
            websocket_links: self.websockets.open_links(),
            half_open: self.udp.half_open() + self.websockets.half_open(),
            conns: self.roster.numbers_taken(),
            waiting_messages: self.roster.waiting_messages(),
        }
    }

    /// Reads the sockets and opens links. Call it before each pulse, and at the same pace while the logic is away:
    /// that alone keeps links alive.
    pub fn drain(&mut self, now: Instant) {
        let mail = self.desk.collect(now);
        for account in mail.signed_out {
            if let Some(conn) = self.roster.conn_of(account) {
                self.close(now, conn, Goodbye::SignedOut);
            }
        }
        for arrival in mail.websockets {
            self.websockets.adopt(now, arrival);
        }
        self.udp.receive(now, &mut self.roster);
        self.websockets.receive(now, &mut self.roster);
        self.admit(now);
        if now >= self.flushed_at + DELIVERY_GAP_MAX {
            self.flush(now);
        }
        self.udp.send();
    }

    /// Replaces `pulse` with the next one, which the logic must get. Don't call it while the logic is away.
    pub fn pulse(&mut self, now: Instant, pulse: &mut Pulse) {
        pulse.0.clear();
        self.roster.fill(now, pulse);
        self.metrics.pulse_bytes.inc_by(pulse.0.len() as u64);
    }

    /// Sends what the logic answered to a pulse, even if that is nothing. What precedes an error is carried out.
    pub fn deliver(&mut self, now: Instant, sends: &Sends) -> Result<(), Malformed> {
        let is_small = |snapshot: &[u8]| snapshot.len() <= DATAGRAM_SNAPSHOT_BYTES_MAX;
        let outcome = sends.items().try_for_each(|item| {
            let (conn, item) = item?;
            match (item, self.roster.announced_route(conn)) {
                (Outgoing::Released, _) => self.roster.release(conn),
                (_, None) => {}
                (Outgoing::Dismiss(goodbye), _) => self.close(now, conn, goodbye),
                (Outgoing::Snapshot(bytes), Some(Route::Udp(_))) if is_small(bytes) => {}
                (Outgoing::Snapshot(bytes), Some(Route::WebSocket(slot))) if is_small(bytes) => {
                    self.websockets.offer_snapshot(slot, bytes);
                }
                (Outgoing::Snapshot(bytes), Some(route)) => self.queue(now, route, MessageKind::Snapshot, bytes),
                (Outgoing::Message(bytes), Some(route)) => self.queue(now, route, MessageKind::Envelope, bytes),
            }
            Ok(())
        });
        // In a second pass, so that a tick's messages share the snapshot's datagram.
        for (conn, item) in sends.items().flatten() {
            if let (Outgoing::Snapshot(bytes), Some(Route::Udp(slot))) = (item, self.roster.announced_route(conn))
                && is_small(bytes)
            {
                self.udp.flush_link(now, slot, bytes);
            }
        }
        self.flush(now);
        self.udp.send();
        outcome
    }

    /// The next pulses go to a logic that knows no connection, so they announce every live link again.
    pub fn logic_restarted(&mut self) {
        self.roster.start_over();
    }

    /// Tells every client that the server is stopping, and gives no more tickets. Later pulses report the closes.
    pub fn stop(&mut self, now: Instant) {
        self.desk.shut();
        for conn in self.roster.live_conns() {
            self.close(now, conn, Goodbye::Stopping);
        }
        self.flush(now);
        self.udp.send();
    }

    /// Opens the links whose clients have shown their ticket.
    fn admit(&mut self, now: Instant) {
        for _ in 0..self.limits.udp_opens_per_drain_max {
            let Some((slot, ticket)) = self.udp.next_candidate() else { break };
            match self.seat(now, ticket, Route::Udp(slot)) {
                Ok(conn) => self.udp.open(now, slot, conn),
                Err(goodbye) => self.udp.close(now, slot, goodbye, &mut self.roster),
            }
        }
        while let Some((slot, ticket)) = self.websockets.next_candidate() {
            match self.seat(now, ticket, Route::WebSocket(slot)) {
                Ok(conn) => self.websockets.open(slot, conn),
                Err(goodbye) => self.websockets.close(now, slot, goodbye, &mut self.roster),
            }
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
        let has_room = !matches!(route, Route::Udp(_)) || self.udp.open_links() < self.limits.udp_links_max;
        has_room.then(|| self.roster.open(now, who, route)).flatten().ok_or_else(|| {
            self.desk.link_ended(account);
            Goodbye::Full
        })
    }

    fn queue(&mut self, now: Instant, route: Route, kind: MessageKind, bytes: &[u8]) {
        let queued = match route {
            Route::Udp(slot) => self.udp.queue(slot, kind, bytes).map_err(Into::into),
            Route::WebSocket(slot) => self.websockets.queue(slot, kind, bytes),
        };
        if let Err(error) = queued {
            // Going on would break the promise that messages arrive in order. The client resumes.
            tracing::warn!("a link is closed because a message could not be queued: {error}");
            self.close_route(now, route, Goodbye::TooSlow);
        }
    }

    fn close(&mut self, now: Instant, conn: Conn, goodbye: Goodbye) {
        if let Some(route) = self.roster.route(conn) {
            self.close_route(now, route, goodbye);
        }
    }

    fn close_route(&mut self, now: Instant, route: Route, goodbye: Goodbye) {
        match route {
            Route::Udp(slot) => self.udp.close(now, slot, goodbye, &mut self.roster),
            Route::WebSocket(slot) => self.websockets.close(now, slot, goodbye, &mut self.roster),
        }
    }

    fn flush(&mut self, now: Instant) {
        self.udp.flush(now, &mut self.roster);
        self.websockets.flush(now, &mut self.roster);
        self.metrics.show(self.gauges());
        self.flushed_at = now;
    }
}
