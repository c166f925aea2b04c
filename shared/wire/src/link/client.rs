//! A client's end of the link.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::channel::Channel;
use super::payload::{Content, Control, Data, DataWriter, Payload};
use super::pieces::Gathering;
use super::seal::Cipher;
use super::{CLIENT_KEEPALIVE, Dropped, MessageKind, SERVER_SILENCE_MAX, SendError, UnknownLane};
use crate::bytes::Malformed;
use crate::inputs::INPUT_FRAME_BYTES_MAX;
use crate::protocol::account::Ticket;
use crate::protocol::login::Goodbye;
use crate::protocol::{MESSAGE_BYTES_MAX, REQUEST_BYTES_MAX};

/// How often a client calls until the link is open.
const KNOCK_INTERVAL: Duration = Duration::from_millis(100);
/// How long the lane's acknowledgements and repeats wait for an input frame to ride with.
const LANE_DELAY: Duration = Duration::from_millis(40);

/// What a [`ClientLink`] has to tell its owner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LinkEvent {
    /// The server has taken the ticket.
    Opened,
    /// An envelope: each arrives once, and in order.
    Message(Vec<u8>),
    /// Unless it came on the lane, it may have overtaken messages and other snapshots.
    Snapshot(Vec<u8>),
    /// The last event. [`Goodbye::TimedOut`] also stands for a server that fell silent.
    Closed(Goodbye),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    Knocking,
    Open,
    Closed,
}

/// Feed it every datagram that arrives, take its events, and then call [`ClientLink::transmit`].
pub struct ClientLink {
    phase: Phase,
    cipher: Cipher,
    channel: Channel,
    events: VecDeque<LinkEvent>,
    /// What the server is owed at once.
    reply: Option<Control>,
    gathering: Box<Gathering>,
    input_frame: Vec<u8>,
    has_new_message: bool,
    heard_at: Instant,
    flushed_at: Instant,
    keepalive_at: Instant,
}

impl ClientLink {
    /// A link that starts calling at the first [`ClientLink::transmit`]. Fails if the ticket's lane is unknown.
    pub fn new(ticket: &Ticket, now: Instant) -> Result<Self, UnknownLane> {
        Ok(Self {
            phase: Phase::Knocking,
            cipher: Cipher::new(ticket.link, &ticket.up_key, &ticket.down_key),
            channel: Channel::new(ticket.lane.parse()?, now),
            events: VecDeque::new(),
            reply: None,
            gathering: Box::default(),
            input_frame: Vec::new(),
            has_new_message: false,
            heard_at: now,
            flushed_at: now,
            keepalive_at: now,
        })
    }

    /// Whether the server has taken the ticket, and the link has not closed since.
    pub fn is_open(&self) -> bool {
        self.phase == Phase::Open
    }

    /// Smoothed, and without the time that the server waited for its tick. Known soon after opening.
    pub fn round_trip(&self) -> Option<Duration> {
        self.channel.round_trip()
    }

    /// Bytes of messages that the server has not acknowledged.
    pub fn queued_bytes(&self) -> usize {
        self.channel.queued_bytes()
    }

    /// Queues an envelope, also while the link is still opening.
    pub fn send_message(&mut self, envelope: &[u8]) -> Result<(), SendError> {
        if self.phase == Phase::Closed {
            return Err(SendError::NotOpen);
        }
        self.channel.send(MessageKind::Envelope, envelope, REQUEST_BYTES_MAX)?;
        self.has_new_message = true;
        Ok(())
    }

    /// Sets the input frame for the next [`ClientLink::transmit`], in place of any that has not left.
    ///
    /// # Panics
    /// If `frame` is longer than any that [`InputFrame::encode`](crate::inputs::InputFrame::encode) makes.
    pub fn send_inputs(&mut self, frame: &[u8]) {
        assert!(frame.len() <= INPUT_FRAME_BYTES_MAX, "not an input frame");
        frame.clone_into(&mut self.input_frame);
    }

    /// Takes a datagram, which it overwrites. An error is routine and needs no handling.
    pub fn receive(&mut self, now: Instant, datagram: &mut [u8]) -> Result<(), Dropped> {
        if self.phase == Phase::Closed {
            return Ok(());
        }
        let Payload(content) = Payload::parse(self.cipher.open(datagram)?)?;
        self.heard_at = now;
        match content {
            Content::Data(data) => self.receive_data(now, &data)?,
            Content::Piece(piece) => self.events.extend(self.gathering.add(piece)?.map(LinkEvent::Snapshot)),
            Content::Control(Control::Challenge(token)) => self.reply = Some(Control::Echo(token)),
            Content::Control(Control::Goodbye(goodbye)) => self.close(goodbye),
            Content::Control(Control::Echo(_) | Control::TakesPieces) => return Err(Malformed("payload kind").into()),
        }
        Ok(())
    }

    /// Takes the oldest event that waits. Call it until it gives `None`.
    pub fn next_event(&mut self) -> Option<LinkEvent> {
        self.events.pop_front()
    }

    /// Emits the datagrams that are due, and notices a silent server. Cheap when there is nothing to do.
    pub fn transmit(&mut self, now: Instant, mut emit: impl FnMut(&[u8])) {
        if self.wake_at().is_none_or(|wake_at| now < wake_at) {
            return;
        }
        if now >= self.heard_at + SERVER_SILENCE_MAX {
            return self.close(Goodbye::TimedOut);
        }
        if let Some(reply) = self.reply.take() {
            reply.send(&mut self.cipher, &mut emit);
        }
        if self.phase == Phase::Open {
            self.flush(now, &mut emit);
        } else if now >= self.keepalive_at {
            DataWriter::new(None, None).finish(&[], &mut self.cipher, &mut emit);
            self.keepalive_at = now + KNOCK_INTERVAL;
        }
    }

    /// When [`ClientLink::transmit`] next has work, which may be in the past. `None` once closed.
    pub fn wake_at(&self) -> Option<Instant> {
        let send_at = match self.phase {
            Phase::Closed => return None,
            _ if self.reply.is_some() => self.flushed_at,
            Phase::Open if self.has_new_message || !self.input_frame.is_empty() => self.flushed_at,
            Phase::Open if !self.channel.lane_is_idle() => self.flushed_at + LANE_DELAY,
            _ => self.keepalive_at,
        };
        Some(send_at.min(self.heard_at + SERVER_SILENCE_MAX))
    }

    /// Leaves on purpose. Queued messages get one last chance, and no resend.
    pub fn quit(&mut self, now: Instant, mut emit: impl FnMut(&[u8])) {
        if self.phase == Phase::Open {
            self.flush(now, &mut emit);
        }
        if self.phase != Phase::Closed {
            Control::Goodbye(Goodbye::Quit).send(&mut self.cipher, &mut emit);
            self.close(Goodbye::Quit);
        }
    }

    fn receive_data(&mut self, now: Instant, data: &Data) -> Result<(), Malformed> {
        if self.phase == Phase::Knocking {
            self.phase = Phase::Open;
            self.keepalive_at = now;
            self.events.push_back(LinkEvent::Opened);
        }
        self.channel.receive(now, data)?;
        while let Some((kind, bytes)) = self.channel.inbox.next(MESSAGE_BYTES_MAX)? {
            self.events.push_back(match kind {
                MessageKind::Envelope => LinkEvent::Message(bytes.to_vec()),
                MessageKind::Snapshot => {
                    // Said after each one on the lane, so that a loss mends itself.
                    self.reply.get_or_insert(Control::TakesPieces);
                    LinkEvent::Snapshot(bytes.to_vec())
                }
            });
        }
        if !data.unreliable.is_empty() {
            self.events.push_back(LinkEvent::Snapshot(data.unreliable.to_vec()));
        }
        Ok(())
    }

    fn flush(&mut self, now: Instant, emit: &mut impl FnMut(&[u8])) {
        if self.channel.flush(now, &self.input_frame, now >= self.keepalive_at, &mut self.cipher, emit) {
            self.keepalive_at = now + CLIENT_KEEPALIVE;
        }
        self.input_frame.clear();
        self.has_new_message = false;
        self.flushed_at = now;
    }

    fn close(&mut self, goodbye: Goodbye) {
        self.phase = Phase::Closed;
        self.events.push_back(LinkEvent::Closed(goodbye));
    }
}
