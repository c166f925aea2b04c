//! The lane on renet 2.0.1's ordered channel, which needs a few kilobytes where laminar needs 1.7 MB.
//!
//! This file paces it, keeps its packets within a datagram, fits its resend timer to the round trip, keeps its
//! acknowledgements from answering each other for ever, and filters what it gets to see.

use std::time::{Duration, Instant};

use octets::Octets;
use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

use super::{
    CHUNKS_AHEAD_MAX, Lane, NEW_CHUNKS_PER_FLUSH_MAX, PACKET_BYTES_MAX, UNACKNOWLEDGED_CHUNKS_MAX, Unsent, resend_delay,
};
use crate::bytes::Malformed;

const CHANNEL: u8 = 0;
const DATA_PACKET: u8 = 0;
const ACK_PACKET: u8 = 4;

// renet fills a packet with as many chunks as its budget allows, and does not count their headers. With these two
// sizes, a budget of one full chunk always fits a datagram. A chunk's first byte says how much padding ends it.
const CHUNK_BYTES_MAX: usize = 960;
const CHUNK_BYTES_MIN: usize = 48;

const WINDOW_BYTES: usize = UNACKNOWLEDGED_CHUNKS_MAX * CHUNK_BYTES_MAX;
const MEMORY_BYTES_MAX: usize = CHUNKS_AHEAD_MAX as usize * CHUNK_BYTES_MAX;
/// renet's timer is fixed, so its clock is made to run faster or slower instead.
const NOMINAL_RESEND_DELAY: Duration = Duration::from_millis(250);
/// renet remembers each packet until it has acknowledged it, so even acknowledgements get an answer now and then.
const UNANSWERED_PACKETS_MAX: u32 = 64;

pub(super) struct RenetLane {
    connection: RenetClient,
    unsent: Unsent,
    updated_at: Instant,
    next_expected_chunk: u64,
    unanswered_packets: u32,
    owes_ack: bool,
}

impl RenetLane {
    pub fn new(now: Instant) -> Self {
        let channels = vec![ChannelConfig {
            channel_id: CHANNEL,
            max_memory_usage_bytes: MEMORY_BYTES_MAX,
            send_type: SendType::ReliableOrdered { resend_time: NOMINAL_RESEND_DELAY },
        }];
        let connection = RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: CHUNK_BYTES_MAX as u64,
            server_channels_config: channels.clone(),
            client_channels_config: channels,
        });
        let unsent = Unsent::default();
        Self { connection, unsent, updated_at: now, next_expected_chunk: 0, unanswered_packets: 0, owes_ack: false }
    }

    fn unacknowledged_bytes(&self) -> usize {
        MEMORY_BYTES_MAX - self.connection.channel_available_memory(CHANNEL)
    }

    fn feed_chunk(&mut self) {
        if !self.unsent.is_empty() && self.unacknowledged_bytes() + CHUNK_BYTES_MAX <= WINDOW_BYTES {
            let bytes = self.unsent.take(CHUNK_BYTES_MAX - 1);
            let padding = CHUNK_BYTES_MIN.saturating_sub(1 + bytes.len());
            let chunk = [&[padding as u8], &bytes[..], &[0; CHUNK_BYTES_MIN][..padding]].concat();
            self.connection.send_message(CHANNEL, chunk);
        }
    }
}

impl Lane for RenetLane {
    fn write(&mut self, bytes: &[u8]) {
        self.unsent.put(bytes);
    }

    fn queued_bytes(&self) -> usize {
        self.unsent.len() + self.unacknowledged_bytes()
    }

    fn receive(&mut self, _: Instant, packet: &[u8], stream: &mut Vec<u8>) -> Result<(), Malformed> {
        let last_chunk = match packet.first() {
            Some(&ACK_PACKET) => None,
            _ => Some(last_chunk(packet).ok_or(Malformed("lane packet"))?),
        };
        // renet's sender cannot be told how far ahead it is. Unacknowledged, the packet will come again.
        if last_chunk.is_some_and(|id| id >= self.next_expected_chunk + u64::from(CHUNKS_AHEAD_MAX)) {
            return Ok(());
        }
        self.connection.process_packet(packet);
        if self.connection.is_disconnected() {
            return Err(Malformed("lane packet"));
        }
        self.unanswered_packets += 1;
        self.owes_ack |= last_chunk.is_some() || self.unanswered_packets >= UNANSWERED_PACKETS_MAX;
        while let Some(chunk) = self.connection.receive_message(CHANNEL) {
            stream.extend_from_slice(&chunk[1..chunk.len() - usize::from(chunk[0])]);
            self.next_expected_chunk += 1;
        }
        Ok(())
    }

    fn flush(&mut self, now: Instant, round_trip: Duration, emit: &mut dyn FnMut(&[u8])) {
        if self.is_idle() {
            return;
        }
        let elapsed = now.saturating_duration_since(std::mem::replace(&mut self.updated_at, now));
        let nanos = elapsed.as_nanos() * NOMINAL_RESEND_DELAY.as_nanos() / resend_delay(round_trip).as_nanos();
        self.connection.update(Duration::from_nanos(nanos as u64));
        (self.owes_ack, self.unanswered_packets) = (false, 0);
        let mut sent_bytes = 0;
        for _ in 0..NEW_CHUNKS_PER_FLUSH_MAX {
            self.feed_chunk();
            let sent_before = sent_bytes;
            for packet in self.connection.get_packets_to_send() {
                if packet.len() > PACKET_BYTES_MAX {
                    // An acknowledgement of hundreds of scattered packets, which no honest peer brings about.
                    return self.connection.disconnect();
                }
                sent_bytes += if packet[0] == DATA_PACKET { packet.len() } else { 0 };
                emit(&packet);
            }
            if sent_bytes == sent_before || sent_bytes >= self.queued_bytes() {
                break;
            }
        }
    }

    fn is_idle(&self) -> bool {
        !self.owes_ack && self.queued_bytes() == 0
    }
}

/// The highest chunk id in a packet of well-formed chunks. `None` for anything else.
fn last_chunk(packet: &[u8]) -> Option<u64> {
    let mut reader = Octets::with_slice(packet);
    let (kind, _sequence, channel) = (reader.get_u8().ok()?, reader.get_varint().ok()?, reader.get_u8().ok()?);
    let mut last = None;
    for _ in 0..reader.get_u16().ok().filter(|_| (kind, channel) == (DATA_PACKET, CHANNEL))? {
        last = last.max(Some(reader.get_varint().ok()?));
        let chunk = reader.get_bytes_with_varint_length().ok()?.buf();
        if !(CHUNK_BYTES_MIN..=CHUNK_BYTES_MAX).contains(&chunk.len()) || usize::from(chunk[0]) >= chunk.len() {
            return None;
        }
    }
    last
}
