//! The ways in which plain laminar loses, corrupts or hoards data, each shown not to happen on either lane.

mod laminar;
mod renet;

use std::time::{Duration, Instant};

use super::*;
use crate::link::lossy::{Conditions, LossyLink};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
const ROUND_TRIP: Duration = Duration::from_millis(100);

fn lossy(loss: f64) -> Conditions {
    Conditions { loss, delay: ROUND_TRIP / 2, ..Conditions::default() }
}

fn awful() -> Conditions {
    Conditions { loss: 0.2, duplication: 0.1, delay: Duration::from_millis(150), jitter: Duration::from_millis(100) }
}

struct End {
    lane: Box<dyn Lane>,
    wire: LossyLink,
    written: Vec<u8>,
    read: Vec<u8>,
    packets_sent: usize,
    bytes_sent: usize,
}

impl End {
    /// Writes bytes that depend on their place in the stream, so that any slip shows.
    fn write(&mut self, len: usize) {
        let start = self.written.len();
        self.written.extend((start..start + len).map(|place| ((place as u32).wrapping_mul(0x9e37_79b1) >> 24) as u8));
        self.lane.write(&self.written[start..]);
    }
}

struct Pair {
    case: String,
    now: Instant,
    ends: [End; 2],
}

impl Pair {
    fn new(lane: LaneKind, seed: u64, conditions: Conditions) -> Self {
        let now = Instant::now();
        let end = |side| End {
            lane: lane.make(now),
            wire: LossyLink::new(seed * 2 + side, conditions),
            written: Vec::new(),
            read: Vec::new(),
            packets_sent: 0,
            bytes_sent: 0,
        };
        Self { case: format!("{lane:?}, seed {seed}"), now, ends: [end(0), end(1)] }
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.now += TICK;
            for sides in [[0, 1], [1, 0]] {
                let [end, peer] = self.ends.get_disjoint_mut(sides).unwrap();
                while let Some(packet) = peer.wire.receive(self.now) {
                    assert_eq!(end.lane.receive(self.now, &packet, &mut end.read), Ok(()), "{}", self.case);
                }
                let round_trip = end.wire.conditions.delay * 2 + end.wire.conditions.jitter;
                end.lane.flush(self.now, round_trip, &mut |packet| {
                    assert!(packet.len() <= PACKET_BYTES_MAX, "{}", self.case);
                    end.packets_sent += 1;
                    end.bytes_sent += packet.len();
                    end.wire.send(self.now, packet.to_vec());
                });
                assert!(
                    end.lane.hoarded_packets().is_none_or(|count| count <= UNACKNOWLEDGED_CHUNKS_MAX),
                    "{}",
                    self.case
                );
            }
        }
    }

    /// Runs until both ends are idle, and checks that each read exactly what the other wrote.
    fn settle(&mut self, ticks_max: usize) {
        let is_idle = |pair: &Self| pair.ends.iter().all(|end| end.lane.is_idle());
        for _ in 0..ticks_max {
            if !is_idle(self) {
                self.run(1);
            }
        }
        let [a, b] = &self.ends;
        assert!(is_idle(self), "{}: still busy", self.case);
        assert!(a.written == b.read && b.written == a.read, "{}: the streams differ", self.case);
    }
}

fn flush(lane: &mut dyn Lane, now: Instant) -> Vec<Vec<u8>> {
    let mut packets = Vec::new();
    lane.flush(now, ROUND_TRIP, &mut |packet| packets.push(packet.to_vec()));
    packets
}

#[test]
fn a_lost_last_packet_is_resent_after_five_quarters_of_a_round_trip_and_100_ms() {
    for lane in LaneKind::ALL {
        let now = Instant::now();
        let (mut sender, mut stream) = (lane.make(now), Vec::new());
        sender.write(b"last");
        assert_eq!(flush(&mut *sender, now).len(), 1);
        assert!(flush(&mut *sender, now + Duration::from_millis(224)).is_empty());
        let again = flush(&mut *sender, now + Duration::from_millis(226));
        lane.make(now).receive(now, &again[0], &mut stream).unwrap();
        assert_eq!(stream, b"last");
    }
}

#[test]
fn sparse_messages_all_arrive_promptly_at_five_percent_loss() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::new(lane, 1, lossy(0.05));
        let mut prompt = 0;
        for _ in 0..2000 {
            pair.ends[0].write(20);
            pair.run(3);
            prompt += usize::from(pair.ends[1].read.len() == pair.ends[0].written.len());
            pair.run(27);
        }
        pair.settle(100);
        assert!(prompt > 1850, "{prompt} of 2000 came within 100 ms");
    }
}

#[test]
fn a_peer_with_nothing_to_say_keeps_up_past_the_wrap_of_every_number() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::new(lane, 2, lossy(0.05));
        for _ in 0..70_000 {
            pair.ends[0].write(3);
            pair.run(1);
        }
        pair.settle(100);
        assert!(pair.ends[0].packets_sent > 70_000);
    }
}

#[test]
fn both_directions_survive_an_awful_link_past_the_wrap_of_every_number() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::new(lane, 3, awful());
        for _ in 0..80_000 {
            pair.ends.iter_mut().for_each(|end| end.write(5));
            pair.run(1);
        }
        pair.settle(1000);
        assert!(pair.ends.iter().all(|end| end.packets_sent > 70_000));
    }
}

#[test]
fn a_burst_is_paced_and_nothing_is_sent_twice() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::new(lane, 4, Conditions { delay: Duration::from_millis(200), ..lossy(0.0) });
        pair.ends[0].write(500_000);
        pair.run(1);
        assert_eq!(pair.ends[0].packets_sent, NEW_CHUNKS_PER_FLUSH_MAX);
        pair.settle(300);
        assert!(pair.ends[0].bytes_sent < 515_000, "{lane:?}: {}", pair.ends[0].bytes_sent);
    }
}

#[test]
fn big_writes_arrive_whole_and_once_through_loss_reordering_and_duplication() {
    for lane in LaneKind::ALL {
        for seed in 0..40 {
            let mut pair = Pair::new(lane, seed, awful());
            for round in 0..12 {
                pair.ends[round % 2].write(1 + (seed as usize * 7919 + round * 3571) % 30_000);
                pair.run(round * 3);
            }
            pair.settle(2000);
        }
    }
}

#[test]
fn five_second_outages_in_either_or_both_directions_lose_nothing() {
    for lane in LaneKind::ALL {
        for (seed, cut) in [[true, true], [true, false], [false, true]].into_iter().cycle().take(30).enumerate() {
            let mut pair = Pair::new(lane, seed as u64, awful());
            for tick in 0..400 {
                for (end, cut) in pair.ends.iter_mut().zip(cut) {
                    end.wire.conditions.loss = if cut && (100..250).contains(&tick) { 1.0 } else { 0.2 };
                    end.write(100);
                }
                pair.run(1);
            }
            pair.settle(1000);
        }
    }
}

#[test]
fn an_idle_lane_is_silent() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::new(lane, 5, lossy(0.0));
        pair.ends[0].write(10);
        pair.run(1000);
        assert_eq!(pair.ends.each_ref().map(|end| end.packets_sent), [1, 1], "{lane:?}");
        pair.ends.iter_mut().for_each(|end| end.write(10));
        pair.settle(20);
        let sent = pair.ends.each_ref().map(|end| end.packets_sent);
        pair.run(1000);
        assert_eq!(pair.ends.each_ref().map(|end| end.packets_sent), sent, "{lane:?}");
    }
}

#[test]
fn a_window_of_tiny_chunks_is_resent_in_packets_that_fit_a_datagram() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::new(lane, 6, lossy(1.0));
        for tick in 0..2000 {
            pair.ends[0].write(1 + tick % 2 * 46);
            pair.run(1);
        }
        pair.ends.iter_mut().for_each(|end| end.wire.conditions.loss = 0.0);
        pair.settle(300);
    }
}
