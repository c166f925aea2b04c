//! The server's end of one link: from a ticket's keys, through the address check, to the goodbye.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use ring::hmac;

use super::channel::Channel;
use super::payload::{Content, Control, Payload, Token};
use super::pieces::send_pieces;
use super::seal::Cipher;
use super::{CLIENT_SILENCE_MAX, Dropped, LaneKind, MessageKind, SERVER_KEEPALIVE, STALL_MAX, SendError};
use crate::bytes::Malformed;
use crate::protocol::login::Goodbye;
use crate::protocol::{
    DATAGRAM_SNAPSHOT_BYTES_MAX, MESSAGE_BYTES_MAX, REQUEST_BYTES_MAX, UNRELIABLE_SNAPSHOT_BYTES_MAX,
};

/// The least time between challenges or repeated goodbyes, so that a link cannot be used to flood a third party.
const REPLY_INTERVAL: Duration = Duration::from_millis(50);

/// A link's random numbers. All but `challenge_key` are in its ticket.
#[derive(Clone)]
pub struct LinkKeys {
    /// The id by which the server finds the link that a datagram is for.
    pub link: u32,
    /// Seals what the client sends.
    pub up_key: [u8; 16],
    /// Seals what the server sends.
    pub down_key: [u8; 16],
    /// Signs the challenges with which a client proves its address. It never leaves the server.
    pub challenge_key: [u8; 16],
}

/// What a datagram meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heard<'a> {
    /// Nothing that the caller must act on.
    Nothing,
    /// The client has proved an address, its first or a new one.
    Verified,
    /// An input frame, empty for none. [`ServerLink::next_message`] may have messages, which came before it.
    Data(&'a [u8]),
    /// The client is ending the link, for this reason.
    Goodbye(Goodbye),
}

enum Phase {
    /// No lane yet.
    Waiting,
    Open(Channel),
    /// Only the keys are left, to repeat the goodbye to a client that missed it.
    Closed(Goodbye),
}

/// One client's link. Unseal and receive each of its datagrams, and call [`ServerLink::flush`] each tick.
pub struct ServerLink {
    phase: Phase,
    address: Option<SocketAddr>,
    heard_at: Instant,
    keepalive_at: Instant,
    reply_at: Instant,
    /// Goes into each token, so that an address that was left must be proved afresh.
    moves: u32,
    /// The number of the next snapshot in pieces. None until the client has said that it takes them.
    next_in_pieces: Option<u16>,
    challenge_key: [u8; 16],
    cipher: Cipher,
}

impl ServerLink {
    /// A link that waits for its client to prove an address. The client's silence counts from `now`.
    pub fn new(keys: &LinkKeys, now: Instant) -> Self {
        Self {
            phase: Phase::Waiting,
            address: None,
            heard_at: now,
            keepalive_at: now,
            reply_at: now,
            moves: 0,
            next_in_pieces: None,
            challenge_key: keys.challenge_key,
            cipher: Cipher::new(keys.link, &keys.down_key, &keys.up_key),
        }
    }

    /// The address that the client last proved, where everything but a reply goes.
    #[inline]
    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// Bytes of messages that the client has not acknowledged.
    #[inline]
    pub fn queued_bytes(&self) -> usize {
        if let Phase::Open(channel) = &self.phase { channel.queued_bytes() } else { 0 }
    }

    /// Whether the lane has nothing to send, repeat or acknowledge, so that only keep-alives need a flush.
    #[inline]
    pub fn lane_is_idle(&self) -> bool {
        !matches!(&self.phase, Phase::Open(channel) if !channel.lane_is_idle())
    }

    /// Checks and decrypts a datagram. Apart from [`ServerLink::receive`] so that rate limits can come between.
    #[inline]
    pub fn unseal<'a>(&mut self, datagram: &'a mut [u8]) -> Result<Payload<'a>, Dropped> {
        Ok(Payload::parse(self.cipher.open(datagram)?)?)
    }

    /// Acts on a payload. What it gives to `reply` must be sent to `from`.
    #[inline]
    pub fn receive<'a>(
        &mut self,
        now: Instant,
        from: SocketAddr,
        Payload(content): Payload<'a>,
        mut reply: impl FnMut(&[u8]),
    ) -> Result<Heard<'a>, Malformed> {
        self.heard_at = now;
        let is_verified = self.address == Some(from);
        let data = match content {
            Content::Data(data) => data,
            Content::Control(Control::Goodbye(goodbye)) => return Ok(Heard::Goodbye(goodbye)),
            Content::Control(Control::Echo(token)) if !is_verified && token == self.token(from) => {
                self.address = Some(from);
                self.moves = self.moves.wrapping_add(1);
                return Ok(Heard::Verified);
            }
            Content::Control(Control::Echo(_)) => return Ok(Heard::Nothing),
            Content::Control(Control::TakesPieces) => {
                self.next_in_pieces.get_or_insert(0);
                return Ok(Heard::Nothing);
            }
            Content::Control(Control::Challenge(_)) | Content::Piece(_) => return Err(Malformed("payload kind")),
        };
        if !(is_verified && matches!(self.phase, Phase::Open(_))) && now >= self.reply_at {
            self.reply_at = now + REPLY_INTERVAL;
            let control = match self.phase {
                Phase::Closed(goodbye) if is_verified => Control::Goodbye(goodbye),
                // For a verified client that waits its turn for a lane, this is a sign of life.
                _ => Control::Challenge(self.token(from)),
            };
            control.send(&mut self.cipher, &mut reply);
        }
        // The seal shows who sent the data, so it counts even while a new address is being checked.
        let Phase::Open(channel) = &mut self.phase else { return Ok(Heard::Nothing) };
        channel.receive(now, &data)?;
        Ok(Heard::Data(data.unreliable))
    }

    /// Makes the lane, which is slow.
    ///
    /// # Panics
    /// Before [`Heard::Verified`], or if the link has been opened or closed.
    pub fn open(&mut self, now: Instant, lane: LaneKind) {
        assert!(self.address.is_some() && matches!(self.phase, Phase::Waiting), "only a verified link opens, once");
        self.phase = Phase::Open(Channel::new(lane, now));
    }

    /// The client's next envelope. After an error the stream cannot be read further, so the link must be closed.
    #[inline]
    pub fn next_message(&mut self) -> Result<Option<&[u8]>, Malformed> {
        let Phase::Open(channel) = &mut self.phase else { return Ok(None) };
        match channel.inbox.next(REQUEST_BYTES_MAX)? {
            Some((MessageKind::Snapshot, _)) => Err(Malformed("message kind")),
            message => Ok(message.map(|(_, bytes)| bytes)),
        }
    }

    /// Queues a message on the lane.
    pub fn send(&mut self, kind: MessageKind, message: &[u8]) -> Result<(), SendError> {
        let Phase::Open(channel) = &mut self.phase else { return Err(SendError::NotOpen) };
        channel.send(kind, message, MESSAGE_BYTES_MAX)
    }

    /// Emits `snapshot` (empty for none) with whatever else is due, for [`ServerLink::address`]. Call it each tick.
    ///
    /// # Panics
    /// If `snapshot` is above [`UNRELIABLE_SNAPSHOT_BYTES_MAX`].
    #[inline]
    pub fn flush(&mut self, now: Instant, snapshot: &[u8], mut emit: impl FnMut(&[u8])) {
        assert!(snapshot.len() <= UNRELIABLE_SNAPSHOT_BYTES_MAX, "a huge snapshot goes on the lane");
        let Phase::Open(channel) = &mut self.phase else { return };
        let is_big = snapshot.len() > DATAGRAM_SNAPSHOT_BYTES_MAX;
        // Behind a backlog it would be stale before it left, and a newer one follows anyway.
        if is_big && self.next_in_pieces.is_none() && channel.queued_bytes() < DATAGRAM_SNAPSHOT_BYTES_MAX {
            _ = channel.send(MessageKind::Snapshot, snapshot, MESSAGE_BYTES_MAX);
        }
        let small = if is_big { &[] } else { snapshot };
        if channel.flush(now, small, now >= self.keepalive_at, &mut self.cipher, &mut emit) {
            self.keepalive_at = now + SERVER_KEEPALIVE;
        }
        if is_big && let Some(sequence) = &mut self.next_in_pieces {
            send_pieces(*sequence, snapshot, &mut self.cipher, &mut emit);
            *sequence = sequence.wrapping_add(1);
        }
    }

    /// Why the link should be closed, if the client has stopped sending or reading.
    #[inline]
    pub fn lapse(&self, now: Instant) -> Option<Goodbye> {
        match &self.phase {
            _ if now >= self.heard_at + CLIENT_SILENCE_MAX => Some(Goodbye::TimedOut),
            Phase::Open(channel) if channel.stalled_since().is_some_and(|since| now >= since + STALL_MAX) => {
                Some(Goodbye::TooSlow)
            }
            _ => None,
        }
    }

    /// Frees the lane and emits the goodbye, for [`ServerLink::address`]. Queued messages get one last chance.
    pub fn close(&mut self, now: Instant, goodbye: Goodbye, mut emit: impl FnMut(&[u8])) {
        if let Phase::Open(mut channel) = std::mem::replace(&mut self.phase, Phase::Closed(goodbye)) {
            channel.flush(now, &[], false, &mut self.cipher, &mut emit);
        }
        if self.address.is_some() {
            Control::Goodbye(goodbye).send(&mut self.cipher, &mut emit);
        }
    }

    /// Something that the client can learn only by receiving at `address`.
    fn token(&self, address: SocketAddr) -> Token {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.challenge_key);
        let tag = hmac::sign(&key, format!("{} {address}", self.moves).as_bytes());
        *tag.as_ref().first_chunk().expect("a tag has 32 bytes")
    }
}
