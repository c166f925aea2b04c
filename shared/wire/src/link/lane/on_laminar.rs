//! The lane on laminar 0.5.0, which numbers, acknowledges and orders packets.
//!
//! Left to itself, laminar never resends a last packet, sends no bare acknowledgements, joins fragments in arrival
//! order and buffers without bound. So this file adds a window, a timer and acknowledgements, keeps every packet
//! below the fragment size, and filters what laminar gets to see.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::{Duration, Instant};

use laminar::{Config, Connection, ConnectionMessenger, Packet, SocketEvent, VirtualConnection};

use super::{CHUNKS_AHEAD_MAX, Lane, NEW_CHUNKS_PER_FLUSH_MAX, UNACKNOWLEDGED_CHUNKS_MAX, Unsent, resend_delay};
use crate::bytes::Malformed;

pub(super) const CHUNK_BYTES_MAX: usize = 1024;

/// laminar's protocol checksum, then "whole packet" and "reliable".
const PREAMBLE: [u8; 4] = [0x54, 0x09, 0, 1];
const UNORDERED: u8 = 0;
const ORDERED: u8 = 2;
const STREAM: u8 = 0;
const CHUNK_HEADER_BYTES: usize = 16;

/// laminar wants an address, but the link decides where datagrams go.
const NOWHERE: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, 0));

pub(super) struct LaminarLane {
    connection: VirtualConnection,
    mailbox: Mailbox,
    unsent: Unsent,
    /// In the stream's order.
    unacknowledged: Vec<SentChunk>,
    next_sent_chunk: u16,
    next_expected_chunk: u16,
    next_sequence: u16,
    owes_ack: bool,
}

struct SentChunk {
    id: u16,
    sequence: u16,
    packet: Vec<u8>,
    sent_at: Instant,
}

impl LaminarLane {
    pub fn new(now: Instant) -> Self {
        let config = Config {
            heartbeat_interval: None,
            fragment_size: CHUNK_BYTES_MAX as u16,
            fragment_reassembly_buffer_size: 1,
            ..Config::default()
        };
        let mut mailbox = Mailbox { config, packets: Vec::new(), chunks: Vec::new() };
        Self {
            connection: VirtualConnection::create_connection(&mut mailbox, NOWHERE, now),
            mailbox,
            unsent: Unsent::default(),
            unacknowledged: Vec::new(),
            next_sent_chunk: 0,
            next_expected_chunk: 0,
            next_sequence: 0,
            owes_ack: false,
        }
    }

    fn resend_overdue(&mut self, now: Instant, round_trip: Duration, emit: &mut dyn FnMut(&[u8])) {
        let is_overdue = |chunk: &SentChunk| now >= chunk.sent_at + resend_delay(round_trip);
        if !self.unacknowledged.iter().any(is_overdue) {
            return;
        }
        // laminar gives a new sequence number to each chunk that acknowledgements can no longer reach.
        self.connection.update(&mut self.mailbox, now);
        for packet in std::mem::take(&mut self.mailbox.packets) {
            let header = self.send_fresh(&packet, emit);
            if let Some(chunk) = self.unacknowledged.iter_mut().find(|chunk| Some(chunk.id) == header.chunk) {
                *chunk = SentChunk { id: chunk.id, sequence: header.sequence, packet, sent_at: now };
            }
        }
        for chunk in self.unacknowledged.iter_mut().filter(|chunk| is_overdue(chunk)) {
            chunk.sent_at = now;
            emit(&chunk.packet);
        }
    }

    fn window_is_open(&self) -> bool {
        let is_near = |oldest: &SentChunk| self.next_sent_chunk.wrapping_sub(oldest.id) < CHUNKS_AHEAD_MAX;
        self.unacknowledged.len() < UNACKNOWLEDGED_CHUNKS_MAX && self.unacknowledged.first().is_none_or(is_near)
    }

    fn send_chunk(&mut self, now: Instant, emit: &mut dyn FnMut(&[u8])) {
        let bytes = self.unsent.take(CHUNK_BYTES_MAX);
        let packet = self.encode(now, Packet::reliable_ordered(NOWHERE, bytes, Some(STREAM)));
        let sequence = self.send_fresh(&packet, emit).sequence;
        self.unacknowledged.push(SentChunk { id: self.next_sent_chunk, sequence, packet, sent_at: now });
        self.next_sent_chunk = self.next_sent_chunk.wrapping_add(1);
    }

    /// Only reliable packets carry acknowledgements, so a bare one is an empty reliable packet.
    fn send_ack(&mut self, now: Instant, emit: &mut dyn FnMut(&[u8])) {
        let packet = self.encode(now, Packet::reliable_unordered(NOWHERE, Vec::new()));
        let header = self.send_fresh(&packet, emit);
        // The peer does not answer it, so laminar would hoard it and resend it in storms. Acknowledge it here, under
        // a sequence number too old for laminar to record.
        let too_old = header.ack.wrapping_sub(64).to_be_bytes();
        let receipt = [&PREAMBLE[..], &[UNORDERED], &too_old, &header.sequence.to_be_bytes(), &[0; 4]].concat();
        self.connection.process_packet(&mut self.mailbox, &receipt, now);
    }

    fn encode(&mut self, now: Instant, packet: Packet) -> Vec<u8> {
        self.connection.process_event(&mut self.mailbox, packet, now);
        self.mailbox.packets.pop().expect("a chunk makes one packet")
    }

    /// Sends a packet that laminar has just made, and whose acknowledgements are therefore current.
    fn send_fresh(&mut self, packet: &[u8], emit: &mut dyn FnMut(&[u8])) -> Header {
        let header = Header::parse(packet).expect("laminar's version is pinned");
        self.next_sequence = header.sequence.wrapping_add(1);
        self.owes_ack = false;
        emit(packet);
        header
    }
}

impl Lane for LaminarLane {
    fn write(&mut self, bytes: &[u8]) {
        self.unsent.put(bytes);
    }

    fn queued_bytes(&self) -> usize {
        let sent = self.unacknowledged.iter().map(|chunk| chunk.packet.len() - CHUNK_HEADER_BYTES);
        self.unsent.len() + sent.sum::<usize>()
    }

    fn receive(&mut self, now: Instant, packet: &[u8], stream: &mut Vec<u8>) -> Result<(), Malformed> {
        let header = Header::parse(packet)?;
        if header.ack.wrapping_sub(self.next_sequence).cast_signed() >= 0 {
            return Err(Malformed("lane acknowledgement"));
        }
        if let Some(chunk) = header.chunk {
            // laminar takes half of all ids, and one more, to lie ahead.
            if (CHUNKS_AHEAD_MAX..=1 << 15).contains(&chunk.wrapping_sub(self.next_expected_chunk)) {
                return Err(Malformed("lane chunk id"));
            }
            self.owes_ack = true;
        }
        self.unacknowledged.retain(|chunk| !header.acknowledges(chunk.sequence));
        self.connection.process_packet(&mut self.mailbox, packet, now);
        for chunk in self.mailbox.chunks.drain(..) {
            stream.extend_from_slice(chunk.payload());
            self.next_expected_chunk = self.next_expected_chunk.wrapping_add(1);
        }
        Ok(())
    }

    fn flush(&mut self, now: Instant, round_trip: Duration, emit: &mut dyn FnMut(&[u8])) {
        self.resend_overdue(now, round_trip, emit);
        for _ in 0..NEW_CHUNKS_PER_FLUSH_MAX {
            if !self.unsent.is_empty() && self.window_is_open() {
                self.send_chunk(now, emit);
            }
        }
        if self.owes_ack {
            self.send_ack(now, emit);
        }
    }

    fn is_idle(&self) -> bool {
        !self.owes_ack && self.unsent.is_empty() && self.unacknowledged.is_empty()
    }

    #[cfg(test)]
    fn hoarded_packets(&self) -> Option<usize> {
        Some(self.connection.packets_in_flight().into())
    }
}

/// laminar's header, on the only two kinds of packet that the lane admits.
#[derive(Debug, PartialEq)]
pub(super) struct Header {
    pub sequence: u16,
    pub ack: u16,
    pub ack_bits: u32,
    /// The ordering id. A bare acknowledgement has none.
    pub chunk: Option<u16>,
}

impl Header {
    pub fn parse(packet: &[u8]) -> Result<Self, Malformed> {
        let chunk = match packet.strip_prefix(&PREAMBLE) {
            Some([UNORDERED, _, _, _, _, _, _, _, _]) => None,
            Some([ORDERED, _, _, _, _, _, _, _, _, high, low, STREAM, bytes @ ..])
                if (1..=CHUNK_BYTES_MAX).contains(&bytes.len()) =>
            {
                Some(u16::from_be_bytes([*high, *low]))
            }
            _ => return Err(Malformed("lane packet")),
        };
        Ok(Self {
            sequence: u16::from_be_bytes([packet[5], packet[6]]),
            ack: u16::from_be_bytes([packet[7], packet[8]]),
            ack_bits: u32::from_be_bytes([packet[9], packet[10], packet[11], packet[12]]),
            chunk,
        })
    }

    fn acknowledges(&self, sequence: u16) -> bool {
        match self.ack.wrapping_sub(sequence) {
            0 => true,
            age @ 1..=32 => self.ack_bits >> (age - 1) & 1 == 1,
            _ => false,
        }
    }
}

/// Collects what laminar produces.
struct Mailbox {
    config: Config,
    packets: Vec<Vec<u8>>,
    chunks: Vec<Packet>,
}

impl ConnectionMessenger<SocketEvent> for Mailbox {
    fn config(&self) -> &Config {
        &self.config
    }

    fn send_event(&mut self, _: &SocketAddr, event: SocketEvent) {
        if let SocketEvent::Packet(chunk) = event
            && !chunk.payload().is_empty()
        {
            self.chunks.push(chunk);
        }
    }

    fn send_packet(&mut self, _: &SocketAddr, packet: &[u8]) {
        self.packets.push(packet.to_vec());
    }
}
