//! The UDP links: datagrams in and out, for every link from its first knock to its last goodbye.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pulsegate_base::stream::Conn;
use pulsegate_wire::link::{Heard, LaneKind, MessageKind, SendError, ServerLink, link_id};
use pulsegate_wire::protocol::login::Goodbye;
use rustc_hash::FxHashMap;
use slab::Slab;

use super::admissions::Admissions;
use super::limits::PACKETS;
use super::metrics::{Loss, Metrics};
use super::prefetch::{AHEAD, prefetch};
use super::received::{Event, ReceivedEvents};
use super::sockets::{BATCH_DATAGRAMS, Batch, Datagrams, Path};
use super::sweep::Sweep;

/// How long a closed link repeats its goodbye: until a client that missed it would have given up anyway.
const LINGER: Duration = Duration::from_secs(4);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum UdpState {
    Knocking,
    /// Its address is proved, and it waits for its turn to open.
    Candidate,
    Open(Conn),
    Closed {
        until: Instant,
    },
}

struct Peer {
    id: u32,
    state: UdpState,
    /// Whether its slot is in [`Peers::busy`].
    is_busy: bool,
    /// The round of its last flush.
    flushed_in: u32,
    rested_at: Instant,
    /// The address of ours that the client sends to.
    local: Option<IpAddr>,
    link: ServerLink,
}

impl Peer {
    /// None until the client has proved an address.
    #[inline]
    fn path(&self) -> Option<Path> {
        self.link.address().map(|remote| Path { remote, local: self.local })
    }
}

pub(super) struct UdpLinks {
    socket: Box<dyn Datagrams>,
    /// After [`UdpLinks::collect`], what is for each I/O worker. The gateway then swaps them for what is from each.
    pub arrived: Vec<Batch>,
    lane: LaneKind,
    sweep: Sweep,
    /// Counts calls of [`UdpLinks::flush`], so that no lane sends twice in one.
    round: u32,
    peers: Peers,
}

/// Apart from the socket, so that both can be borrowed at once.
struct Peers {
    admissions: Arc<Admissions>,
    metrics: Arc<Metrics>,
    slots: Slab<Peer>,
    slot_of: FxHashMap<u32, usize>,
    candidates: VecDeque<u32>,
    /// Slots whose lanes have work.
    busy: Vec<usize>,
    open_links: usize,
    outbox: Batch,
}

impl UdpLinks {
    pub fn new(
        socket: Box<dyn Datagrams>,
        workers: usize,
        lane: LaneKind,
        admissions: Arc<Admissions>,
        metrics: Arc<Metrics>,
        now: Instant,
    ) -> Self {
        let (slots, slot_of, candidates, busy, outbox) = Default::default();
        let peers = Peers { admissions, metrics, slots, slot_of, candidates, busy, open_links: 0, outbox };
        Self { socket, arrived: vec![Batch::default(); workers], lane, sweep: Sweep::new(now), round: 1, peers }
    }

    pub fn open_links(&self) -> usize {
        self.peers.open_links
    }

    pub fn half_open(&self) -> usize {
        self.peers.slots.len() - self.peers.open_links
    }

    #[inline]
    pub fn is_open(&self, slot: usize) -> bool {
        matches!(self.peers.slots[slot].state, UdpState::Open(_))
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        prefetch(&self.peers.slots[slot]);
    }

    /// Reads this I/O worker's sockets, and sorts what has come by the I/O worker that has its link.
    pub fn collect(&mut self) {
        let (metrics, mut datagrams, mut bytes) = (&self.peers.metrics, 0, 0);
        let workers = self.arrived.len() as u32;
        self.socket.receive(&mut |from, datagram| {
            datagrams += 1;
            bytes += datagram.len() as u64;
            match link_id(datagram) {
                Ok(id) => self.arrived[(id % workers) as usize].push(from, datagram),
                Err(dropped) => metrics.count_loss(dropped.into(), 1),
            }
        });
        metrics.datagrams_received.inc_by(datagrams);
        metrics.bytes_received.inc_by(bytes);
    }

    /// Opens the datagrams that the I/O workers have collected for this one, and sends the replies.
    pub fn receive(&mut self, now: Instant, received: &mut ReceivedEvents) {
        for batch in &mut self.arrived {
            // In a pass of their own, these lookups wait for memory side by side.
            let Peers { slot_of, slots, .. } = &self.peers;
            let peer = |(_, datagram)| slot_of.get(&link_id(datagram).ok()?).map(|slot| &raw const slots[*slot]);
            let mut coming = batch.iter().skip(AHEAD).map(peer).collect::<Vec<_>>().into_iter();
            for (from, datagram) in batch.iter_mut() {
                coming.next().flatten().into_iter().for_each(prefetch);
                if let Err(loss) = self.peers.receive(now, from, datagram, received) {
                    self.peers.metrics.count_loss(loss, 1);
                }
            }
            batch.clear();
        }
        self.send();
    }

    /// The slot and ticket of a client that must now be opened or closed.
    pub fn next_candidate(&mut self) -> Option<(usize, u32)> {
        let Peers { candidates, slot_of, slots, .. } = &mut self.peers;
        std::iter::from_fn(|| candidates.pop_front())
            .filter_map(|id| Some((*slot_of.get(&id)?, id)))
            .find(|(slot, _)| slots[*slot].state == UdpState::Candidate)
    }

    pub fn open(&mut self, now: Instant, slot: usize, conn: Conn) {
        let peer = &mut self.peers.slots[slot];
        peer.state = UdpState::Open(conn);
        peer.link.open(now, self.lane);
        self.peers.open_links += 1;
        // Its first data tells the client that the link is open.
        self.peers.mark_busy(slot);
    }

    pub fn close(&mut self, now: Instant, slot: usize, goodbye: Goodbye, received: &mut ReceivedEvents) {
        self.peers.close(now, slot, goodbye, received);
    }

    pub fn queue(&mut self, slot: usize, kind: MessageKind, message: &[u8]) -> Result<(), SendError> {
        self.peers.mark_busy(slot);
        self.peers.slots[slot].link.send(kind, message)
    }

    /// Sends `snapshot` (empty for none) and whatever else the link has due.
    #[inline]
    pub fn flush_link(&mut self, now: Instant, slot: usize, snapshot: &[u8]) {
        let peer = &mut self.peers.slots[slot];
        let Some(to) = peer.path() else { return };
        if std::mem::replace(&mut peer.flushed_in, self.round) != self.round || !snapshot.is_empty() {
            peer.link.flush(now, snapshot, |datagram| self.peers.outbox.push(to, datagram));
        }
        if self.peers.outbox.len() >= BATCH_DATAGRAMS {
            self.send();
        }
    }

    /// Ends a round: serves the busy lanes that had no snapshot, and the timers of the links whose turn it is.
    pub fn flush(&mut self, now: Instant, received: &mut ReceivedEvents) {
        let mut busy = std::mem::take(&mut self.peers.busy);
        busy.retain(|&slot| {
            self.flush_link(now, slot, &[]);
            let peer = &mut self.peers.slots[slot];
            peer.is_busy = !peer.link.lane_is_idle();
            peer.is_busy
        });
        self.peers.busy = busy;
        for slot in self.sweep.due(now, self.peers.slots.capacity()) {
            let Some(peer) = self.peers.slots.get(slot) else { continue };
            match peer.state {
                UdpState::Open(_) => match peer.link.lapse(now) {
                    Some(goodbye) => self.close(now, slot, goodbye, received),
                    None => self.flush_link(now, slot, &[]),
                },
                UdpState::Closed { until } if now >= until && !peer.is_busy => self.peers.remove(slot),
                UdpState::Knocking if !self.peers.admissions.is_unused(peer.id) => self.peers.remove(slot),
                _ => {}
            }
        }
        self.round = self.round.wrapping_add(1);
    }

    /// Hands the system the datagrams that have been made.
    pub fn send(&mut self) {
        let Peers { outbox, metrics, .. } = &mut self.peers;
        if outbox.is_empty() {
            return;
        }
        let sent = self.socket.send(outbox);
        metrics.datagrams_sent.inc_by(sent as u64);
        metrics.bytes_sent.inc_by(outbox.bytes() as u64);
        if sent < outbox.len() {
            metrics.count_loss(Loss::Unsent, outbox.len() - sent);
        }
        outbox.clear();
    }
}

impl Peers {
    #[inline]
    fn receive(
        &mut self,
        now: Instant,
        from: Path,
        datagram: &mut [u8],
        received: &mut ReceivedEvents,
    ) -> Result<(), Loss> {
        let id = link_id(datagram)?;
        let slot = match self.slot_of.get(&id) {
            Some(slot) => *slot,
            None => self.add(now, id)?,
        };
        let peer = &mut self.slots[slot];
        let payload = peer.link.unseal(datagram)?;
        // Only after the seal, so that a stranger cannot use up a link's allowance.
        if PACKETS.spend(1, &mut peer.rested_at, now).is_err() {
            return Err(Loss::TooFast);
        }
        let heard = peer.link.receive(now, from.remote, payload, |reply| self.outbox.push(from, reply));
        if heard == Ok(Heard::Verified) {
            peer.local = from.local;
        }
        match (heard, peer.state) {
            (Ok(Heard::Verified), UdpState::Knocking) => {
                peer.state = UdpState::Candidate;
                self.candidates.push_back(id);
            }
            (Ok(Heard::Goodbye(_)), UdpState::Closed { .. }) => {}
            (Ok(Heard::Goodbye(goodbye)), _) => self.close(now, slot, goodbye, received),
            (Ok(Heard::Data(frame)), UdpState::Open(conn)) => {
                if !frame.is_empty() {
                    received.push_inputs(conn, frame, &self.metrics);
                }
                self.take_messages(now, slot, conn, received);
            }
            (Ok(_), _) => {}
            (Err(_), state) => {
                // The lane may have taken packets that came before the bad one.
                if let UdpState::Open(conn) = state {
                    self.take_messages(now, slot, conn, received);
                }
                return Err(Loss::Malformed);
            }
        }
        Ok(())
    }

    #[inline]
    fn take_messages(&mut self, now: Instant, slot: usize, conn: Conn, received: &mut ReceivedEvents) {
        let link = &mut self.slots[slot].link;
        // A lane that has received data owes an acknowledgement.
        if link.lane_is_idle() {
            return;
        }
        loop {
            match link.next_message() {
                Ok(Some(message)) => received.events.push(Event::Message(conn, message.to_vec())),
                Ok(None) => return self.mark_busy(slot),
                Err(_) => {
                    self.metrics.count_loss(Loss::Malformed, 1);
                    return self.close(now, slot, Goodbye::Misbehaved, received);
                }
            }
        }
    }

    #[cold]
    fn add(&mut self, now: Instant, id: u32) -> Result<usize, Loss> {
        let link = ServerLink::new(&self.admissions.take_keys(id).ok_or(Loss::UnknownLink)?, now);
        let peer =
            Peer { id, state: UdpState::Knocking, is_busy: false, flushed_in: 0, rested_at: now, local: None, link };
        let slot = self.slots.insert(peer);
        self.slot_of.insert(id, slot);
        Ok(slot)
    }

    fn remove(&mut self, slot: usize) {
        self.slot_of.remove(&self.slots.remove(slot).id);
    }

    fn mark_busy(&mut self, slot: usize) {
        if !std::mem::replace(&mut self.slots[slot].is_busy, true) {
            self.busy.push(slot);
        }
    }

    fn close(&mut self, now: Instant, slot: usize, goodbye: Goodbye, received: &mut ReceivedEvents) {
        let peer = &mut self.slots[slot];
        if let UdpState::Open(conn) = std::mem::replace(&mut peer.state, UdpState::Closed { until: now + LINGER }) {
            received.events.push(Event::Closed(conn, goodbye));
            self.open_links -= 1;
        }
        let to = peer.path();
        peer.link
            .close(now, goodbye, |datagram| self.outbox.push(to.expect("only a proved address is told"), datagram));
        self.metrics.count_goodbye(goodbye);
    }
}
