//! One thread's share of the sockets and links. Reading, sealing and writing need nothing outside their I/O worker.

use std::time::Instant;

use pulsegate_base::stream::Outgoing;
use pulsegate_wire::link::{MessageKind, UNRELIABLE_SNAPSHOT_BYTES_MAX};
use pulsegate_wire::protocol::login::Goodbye;

use super::prefetch::AHEAD;
use super::received::ReceivedEvents;
use super::udp::UdpLinks;
use super::websocket::WebSockets;

/// Where a link lives in its I/O worker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LinkSlot {
    Udp(usize),
    WebSocket(usize),
}

pub(super) struct IoWorker {
    pub udp: UdpLinks,
    pub websockets: WebSockets,
    pub received: ReceivedEvents,
}

impl IoWorker {
    /// Sends these items, and whatever else is due.
    pub fn deliver(&mut self, now: Instant, items: &[(LinkSlot, Outgoing)]) {
        let may_be_lost = |snapshot: &[u8]| snapshot.len() <= UNRELIABLE_SNAPSHOT_BYTES_MAX;
        for &(link_slot, item) in items {
            match (item, link_slot) {
                (Outgoing::Snapshot(bytes), LinkSlot::Udp(_)) if may_be_lost(bytes) => {}
                _ if !self.is_open(link_slot) => {}
                (Outgoing::Snapshot(bytes), LinkSlot::WebSocket(slot)) if may_be_lost(bytes) => {
                    self.websockets.offer_snapshot(slot, bytes);
                }
                (Outgoing::Snapshot(bytes), _) => self.queue(now, link_slot, MessageKind::Snapshot, bytes),
                (Outgoing::Message(bytes), _) => self.queue(now, link_slot, MessageKind::Envelope, bytes),
                (Outgoing::Dismiss(goodbye), _) => self.close(now, link_slot, goodbye),
                (Outgoing::Released, _) => {}
            }
        }
        // In a second pass, so that a tick's messages share the snapshot's datagram.
        for (index, &(link_slot, item)) in items.iter().enumerate() {
            if let Some(&(LinkSlot::Udp(coming), Outgoing::Snapshot(_))) = items.get(index + AHEAD) {
                self.udp.prefetch(coming);
            }
            if let (Outgoing::Snapshot(bytes), LinkSlot::Udp(slot)) = (item, link_slot)
                && may_be_lost(bytes)
            {
                self.udp.flush_link(now, slot, bytes);
            }
        }
        self.udp.flush(now, &mut self.received);
        self.websockets.flush(now, &mut self.received);
        self.udp.send();
    }

    pub fn close(&mut self, now: Instant, link_slot: LinkSlot, goodbye: Goodbye) {
        match link_slot {
            LinkSlot::Udp(slot) => self.udp.close(now, slot, goodbye, &mut self.received),
            LinkSlot::WebSocket(slot) => self.websockets.close(now, slot, goodbye, &mut self.received),
        }
    }

    #[inline]
    fn is_open(&self, link_slot: LinkSlot) -> bool {
        match link_slot {
            LinkSlot::Udp(slot) => self.udp.is_open(slot),
            LinkSlot::WebSocket(slot) => self.websockets.is_open(slot),
        }
    }

    fn queue(&mut self, now: Instant, link_slot: LinkSlot, kind: MessageKind, bytes: &[u8]) {
        let queued = match link_slot {
            LinkSlot::Udp(slot) => self.udp.queue(slot, kind, bytes).map_err(Into::into),
            LinkSlot::WebSocket(slot) => self.websockets.queue(slot, kind, bytes),
        };
        if let Err(error) = queued {
            // Going on would break the promise that messages arrive in order. The client resumes.
            tracing::warn!("a link is closed because a message could not be queued: {error}");
            self.close(now, link_slot, Goodbye::TooSlow);
        }
    }
}
