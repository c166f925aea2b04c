//! The WebSocket links, served without tasks by the thread that drains the sockets.

mod json;
mod peer;
mod wire;

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mio::{Events, Interest, Poll, Token};
use pulsegate_base::stream::Conn;
use pulsegate_wire::link::{MessageKind, QUEUE_BYTES_MAX};
use pulsegate_wire::protocol::login::Goodbye;
use slab::Slab;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use self::peer::{Peer, SocketState};
use super::admissions::{Admissions, Arrival};
use super::metrics::{Loss, Metrics};
use super::received::{Event, ReceivedEvents};
use super::sweep::Sweep;

const EVENTS_PER_POLL: usize = 1024;
/// Over twice what a core's worth of players send in a tick. The links that it leaves out go first in the next drain.
const DRAIN_BYTES_MAX: usize = 512 << 10;

pub(super) struct WebSockets {
    admissions: Arc<Admissions>,
    metrics: Arc<Metrics>,
    peers: Slab<Peer>,
    open_links: usize,
    candidates: VecDeque<(usize, u32)>,
    /// Slots that may have something to read, and slots that have something to send. Either may name a freed slot.
    to_read: Vec<usize>,
    to_send: Vec<usize>,
    poll: Poll,
    events: Events,
    sweep: Sweep,
    json: json::LastText,
}

impl WebSockets {
    pub fn new(admissions: Arc<Admissions>, metrics: Arc<Metrics>, now: Instant) -> io::Result<Self> {
        Ok(Self {
            admissions,
            metrics,
            peers: Slab::new(),
            open_links: 0,
            candidates: VecDeque::new(),
            to_read: Vec::new(),
            to_send: Vec::new(),
            poll: Poll::new()?,
            events: Events::with_capacity(EVENTS_PER_POLL),
            sweep: Sweep::new(now),
            json: json::LastText::default(),
        })
    }

    pub fn open_links(&self) -> usize {
        self.open_links
    }

    pub fn half_open(&self) -> usize {
        self.peers.len() - self.open_links
    }

    #[inline]
    pub fn is_open(&self, slot: usize) -> bool {
        self.peers.get(slot).is_some_and(|peer| matches!(peer.state, SocketState::Open(_)))
    }

    /// Says whether the socket is kept. Without room, it is told so and closed.
    pub fn adopt(&mut self, now: Instant, arrival: Arrival, has_room: bool) -> bool {
        let adopted = Peer::new(now, arrival).and_then(|mut peer| {
            if !has_room {
                self.metrics.count_goodbye(Goodbye::Full);
                peer.say_goodbye(now, Goodbye::Full);
                return peer.wire.send().map(|_| false);
            }
            let slot = self.peers.vacant_key();
            self.poll.registry().register(&mut peer.wire.stream, Token(slot), Interest::READABLE)?;
            peer.in_to_read = true;
            self.peers.insert(peer);
            self.to_read.push(slot);
            Ok(true)
        });
        adopted.inspect_err(|error| tracing::debug!("a WebSocket could not be adopted: {error}")).unwrap_or(false)
    }

    pub fn receive(&mut self, now: Instant, received: &mut ReceivedEvents) {
        self.find_readable();
        let (mut to_read, mut bytes) = (std::mem::take(&mut self.to_read), 0);
        let mut left_out = 0;
        to_read.retain(|&slot| {
            if bytes >= DRAIN_BYTES_MAX {
                left_out += 1;
                return true;
            }
            let Some(peer) = self.peers.get_mut(slot).filter(|peer| peer.in_to_read) else { return false };
            if let SocketState::Candidate(_) = peer.state {
                return true;
            }
            let outcome = peer.read(now, received, &self.admissions, &self.metrics);
            bytes += std::mem::take(&mut peer.wire.bytes_read);
            peer.in_to_read = outcome != Ok(false);
            if let SocketState::Candidate(ticket) = peer.state {
                self.candidates.push_back((slot, ticket));
            }
            self.mark_to_send(slot);
            outcome.unwrap_or_else(|goodbye| {
                self.close(now, slot, goodbye, received);
                true
            })
        });
        to_read.rotate_right(left_out);
        self.to_read = to_read;
        self.metrics.bytes_received.inc_by(bytes as u64);
    }

    /// The slot and ticket of a client that must now be opened or closed.
    pub fn next_candidate(&mut self) -> Option<(usize, u32)> {
        self.candidates.pop_front()
    }

    pub fn open(&mut self, slot: usize, conn: Conn) {
        self.peers[slot].state = SocketState::Open(conn);
        self.open_links += 1;
    }

    /// Says goodbye, or lets go of a socket that has been told already.
    pub fn close(&mut self, now: Instant, slot: usize, goodbye: Goodbye, received: &mut ReceivedEvents) {
        match self.peers[slot].state {
            SocketState::Closing { .. } => {
                let mut peer = self.peers.remove(slot);
                // A last try; the socket is closed whatever comes of it.
                _ = peer.wire.send();
                return received.events.push(Event::SocketFreed(peer.from));
            }
            SocketState::Open(conn) => {
                received.events.push(Event::Closed(conn, goodbye));
                self.open_links -= 1;
            }
            SocketState::Stranger { .. } | SocketState::Candidate(_) => {}
        }
        self.metrics.count_goodbye(goodbye);
        self.peers[slot].say_goodbye(now, goodbye);
        self.mark_to_send(slot);
    }

    /// A snapshot that may be lost: behind a backlog, it would be stale before it left.
    #[inline]
    pub fn offer_snapshot(&mut self, slot: usize, snapshot: &[u8]) {
        let peer = &mut self.peers[slot];
        if peer.is_backed_up {
            return self.metrics.count_loss(Loss::Unsent, 1);
        }
        peer.wire.put_frame(OpCode::Data(Data::Binary), snapshot);
        self.mark_to_send(slot);
    }

    pub fn queue(&mut self, slot: usize, kind: MessageKind, message: &[u8]) -> anyhow::Result<()> {
        let (opcode, payload) = match kind {
            MessageKind::Snapshot => (Data::Binary, message),
            MessageKind::Envelope => (Data::Text, self.json.of(message)?),
        };
        let wire = &mut self.peers[slot].wire;
        anyhow::ensure!(wire.unsent_bytes() + payload.len() <= QUEUE_BYTES_MAX, "the WebSocket's queue is full");
        wire.put_frame(OpCode::Data(opcode), payload);
        self.mark_to_send(slot);
        Ok(())
    }

    /// Serves the timers of the links whose turn it is, then writes once to each socket that has anything to send.
    pub fn flush(&mut self, now: Instant, received: &mut ReceivedEvents) {
        for slot in self.sweep.due(now, self.peers.capacity()) {
            match self.peers.get_mut(slot).map(|peer| peer.check_timers(now)) {
                Some(Ok(())) => self.mark_to_send(slot),
                Some(Err(goodbye)) => self.close(now, slot, goodbye, received),
                None => {}
            }
        }
        let (mut to_send, mut bytes) = (std::mem::take(&mut self.to_send), 0);
        to_send.retain(|&slot| {
            let Some(peer) = self.peers.get_mut(slot).filter(|peer| peer.in_to_send) else { return false };
            let outcome = peer.send(now);
            peer.in_to_send = peer.is_backed_up || outcome.is_err();
            let stays = peer.in_to_send;
            match outcome {
                Ok(sent) => bytes += sent,
                Err(goodbye) => self.close(now, slot, goodbye, received),
            }
            // A client whose close has been answered waits for the server to end the stream.
            if let Some(Peer { state: SocketState::Closing { .. }, wire, .. }) = self.peers.get(slot).filter(|_| !stays)
            {
                _ = wire.stream.shutdown(std::net::Shutdown::Write);
            }
            stays
        });
        self.to_send = to_send;
        self.metrics.bytes_sent.inc_by(bytes as u64);
    }

    fn find_readable(&mut self) {
        for _ in 0..self.peers.len().div_ceil(EVENTS_PER_POLL) {
            // Only a signal can fail this, and the events then wait for the next drain.
            if self.poll.poll(&mut self.events, Some(Duration::ZERO)).is_err() || self.events.is_empty() {
                break;
            }
            for event in &self.events {
                let Some(peer) = self.peers.get_mut(event.token().0) else { continue };
                peer.wire.is_readable = true;
                peer.wire.has_ended |= event.is_read_closed();
                if !std::mem::replace(&mut peer.in_to_read, true) {
                    self.to_read.push(event.token().0);
                }
            }
        }
    }

    #[inline]
    fn mark_to_send(&mut self, slot: usize) {
        let peer = &mut self.peers[slot];
        if peer.wire.unsent_bytes() > 0 && !std::mem::replace(&mut peer.in_to_send, true) {
            self.to_send.push(slot);
        }
    }
}
