//! What both ends of an open link do alike: run the lane, measure the round trip and fill data datagrams.

use std::time::{Duration, Instant};

use super::lane::{Lane, LaneKind};
use super::messages::{self, Inbox, MessageKind, PREFIX_BYTES};
use super::payload::{Data, DataWriter};
use super::seal::Cipher;
use super::{QUEUE_BYTES_MAX, SendError};
use crate::bytes::Malformed;

/// Pings ride in datagrams that leave anyway, at most this often.
const PING_INTERVAL: Duration = Duration::from_millis(500);
const ROUND_TRIP_GUESS: Duration = Duration::from_millis(100);
/// Keeps one freak or false sample from stopping the lane's resends.
const ROUND_TRIP_MAX: Duration = Duration::from_secs(2);

pub(super) struct Channel {
    lane: Box<dyn Lane>,
    /// Copies of the lane's answers, so that an idle lane's memory is not touched.
    lane_is_idle: bool,
    queued_bytes: usize,
    /// When the queue last shrank or was empty.
    progress_at: Instant,
    pub inbox: Inbox,
    epoch: Instant,
    ping_at: Instant,
    /// The peer's latest stamp and when it came.
    unanswered_ping: Option<(u16, Instant)>,
    round_trip: Option<Duration>,
}

impl Channel {
    pub fn new(lane: LaneKind, now: Instant) -> Self {
        Self {
            lane: lane.make(now),
            lane_is_idle: true,
            queued_bytes: 0,
            progress_at: now,
            inbox: Inbox::default(),
            epoch: now,
            ping_at: now,
            unanswered_ping: None,
            round_trip: None,
        }
    }

    pub fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    #[inline]
    pub fn queued_bytes(&self) -> usize {
        self.queued_bytes
    }

    #[inline]
    pub fn lane_is_idle(&self) -> bool {
        self.lane_is_idle
    }

    /// Since when the peer has taken nothing of what waits for it.
    #[inline]
    pub fn stalled_since(&self) -> Option<Instant> {
        (self.queued_bytes > 0).then_some(self.progress_at)
    }

    pub fn send(&mut self, kind: MessageKind, message: &[u8], bytes_max: usize) -> Result<(), SendError> {
        if message.len() > bytes_max {
            return Err(SendError::TooBig { bytes_max });
        }
        if self.queued_bytes + PREFIX_BYTES + message.len() > QUEUE_BYTES_MAX {
            return Err(SendError::QueueFull);
        }
        self.lane.write(&messages::prefix(kind, message.len()));
        self.lane.write(message);
        self.queued_bytes = self.lane.queued_bytes();
        self.lane_is_idle = false;
        Ok(())
    }

    #[inline]
    pub fn receive(&mut self, now: Instant, data: &Data) -> Result<(), Malformed> {
        if let Some(stamp) = data.ping {
            self.unanswered_ping = Some((stamp, now));
        }
        if let Some(stamp) = data.pong {
            // Rounding to milliseconds can make a very short trip negative.
            let millis = millis_between(self.epoch, now).wrapping_sub(stamp).cast_signed().max(0);
            let sample = Duration::from_millis(millis as u64).min(ROUND_TRIP_MAX);
            self.round_trip = Some(self.round_trip.map_or(sample, |smooth| (smooth * 3 + sample) / 4));
        }
        for packet in data.lane_packets() {
            self.lane.receive(now, packet, &mut self.inbox.stream)?;
            self.lane_is_idle = self.lane.is_idle();
            let queued_before = std::mem::replace(&mut self.queued_bytes, self.lane.queued_bytes());
            if self.queued_bytes < queued_before {
                self.progress_at = now;
            }
        }
        Ok(())
    }

    /// Sends `unreliable` and whatever the lane has due, or an empty datagram if `must_send`. Says whether it sent.
    #[inline]
    pub fn flush(
        &mut self,
        now: Instant,
        unreliable: &[u8],
        must_send: bool,
        cipher: &mut Cipher,
        emit: &mut impl FnMut(&[u8]),
    ) -> bool {
        if self.queued_bytes == 0 {
            self.progress_at = now;
        }
        let mut sends = must_send || !unreliable.is_empty();
        if !sends && self.lane_is_idle {
            return false;
        }
        let ping = (now >= self.ping_at).then(|| millis_between(self.epoch, now));
        // Adding the time that the ping was held leaves only the time on the wire.
        let pong = self.unanswered_ping.map(|(stamp, came_at)| stamp.wrapping_add(millis_between(came_at, now)));
        let mut writer = DataWriter::new(ping, pong);
        if !self.lane_is_idle {
            self.lane.flush(now, self.round_trip.unwrap_or(ROUND_TRIP_GUESS), &mut |packet| {
                sends = true;
                writer.lane_packet(packet, cipher, emit);
            });
            self.lane_is_idle = self.lane.is_idle();
        }
        if sends {
            writer.finish(unreliable, cipher, emit);
            self.unanswered_ping = None;
            if ping.is_some() {
                self.ping_at = now + PING_INTERVAL;
            }
        }
        sends
    }
}

/// Modulo 65,536.
fn millis_between(earlier: Instant, later: Instant) -> u16 {
    later.duration_since(earlier).as_millis() as u16
}
