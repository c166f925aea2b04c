//! One thread's share of the sockets and links. Reading, sealing and writing need nothing outside their bay.

use std::time::Instant;

use pulsegate_base::stream::Outgoing;
use pulsegate_wire::link::{DATAGRAM_SNAPSHOT_BYTES_MAX, MessageKind};
use pulsegate_wire::protocol::login::Goodbye;

use super::findings::Findings;
use super::prefetch::AHEAD;
use super::udp::UdpLinks;
use super::websocket::WebSockets;

/// Where a link lives in its bay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Berth {
    Udp(usize),
    WebSocket(usize),
}

pub(super) struct Bay {
    pub udp: UdpLinks,
    pub websockets: WebSockets,
    pub findings: Findings,
}

impl Bay {
    /// Sends these items, and whatever else is due.
    pub fn deliver(&mut self, now: Instant, items: &[(Berth, Outgoing)]) {
        let is_small = |snapshot: &[u8]| snapshot.len() <= DATAGRAM_SNAPSHOT_BYTES_MAX;
        for &(berth, item) in items {
            match (item, berth) {
                (Outgoing::Snapshot(bytes), Berth::Udp(_)) if is_small(bytes) => {}
                _ if !self.is_open(berth) => {}
                (Outgoing::Snapshot(bytes), Berth::WebSocket(slot)) if is_small(bytes) => {
                    self.websockets.offer_snapshot(slot, bytes);
                }
                (Outgoing::Snapshot(bytes), _) => self.queue(now, berth, MessageKind::Snapshot, bytes),
                (Outgoing::Message(bytes), _) => self.queue(now, berth, MessageKind::Envelope, bytes),
                (Outgoing::Dismiss(goodbye), _) => self.close(now, berth, goodbye),
                (Outgoing::Released, _) => {}
            }
        }
        // In a second pass, so that a tick's messages share the snapshot's datagram.
        for (index, &(berth, item)) in items.iter().enumerate() {
            if let Some(&(Berth::Udp(coming), Outgoing::Snapshot(_))) = items.get(index + AHEAD) {
                self.udp.prefetch(coming);
            }
            if let (Outgoing::Snapshot(bytes), Berth::Udp(slot)) = (item, berth)
                && is_small(bytes)
            {
                self.udp.flush_link(now, slot, bytes);
            }
        }
        self.udp.flush(now, &mut self.findings);
        self.websockets.flush(now, &mut self.findings);
        self.udp.send();
    }

    pub fn close(&mut self, now: Instant, berth: Berth, goodbye: Goodbye) {
        match berth {
            Berth::Udp(slot) => self.udp.close(now, slot, goodbye, &mut self.findings),
            Berth::WebSocket(slot) => self.websockets.close(now, slot, goodbye, &mut self.findings),
        }
    }

    #[inline]
    fn is_open(&self, berth: Berth) -> bool {
        match berth {
            Berth::Udp(slot) => self.udp.is_open(slot),
            Berth::WebSocket(slot) => self.websockets.is_open(slot),
        }
    }

    fn queue(&mut self, now: Instant, berth: Berth, kind: MessageKind, bytes: &[u8]) {
        let queued = match berth {
            Berth::Udp(slot) => self.udp.queue(slot, kind, bytes).map_err(Into::into),
            Berth::WebSocket(slot) => self.websockets.queue(slot, kind, bytes),
        };
        if let Err(error) = queued {
            // Going on would break the promise that messages arrive in order. The client resumes.
            tracing::warn!("a link is closed because a message could not be queued: {error}");
            self.close(now, berth, Goodbye::TooSlow);
        }
    }
}
