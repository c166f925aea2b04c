//! The ways in which plain laminar loses, corrupts or hoards data, each shown not to happen on the lane.

use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::on_laminar::*;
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
    lane: LaminarLane,
    wire: LossyLink,
    written: Vec<u8>,
    read: Vec<u8>,
    packets_sent: usize,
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
    seed: u64,
    now: Instant,
    ends: [End; 2],
}

impl Pair {
    fn new(seed: u64, conditions: Conditions) -> Self {
        let now = Instant::now();
        let end = |side| End {
            lane: LaminarLane::new(now),
            wire: LossyLink::new(seed * 2 + side, conditions),
            written: Vec::new(),
            read: Vec::new(),
            packets_sent: 0,
        };
        Self { seed, now, ends: [end(0), end(1)] }
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.now += TICK;
            for sides in [[0, 1], [1, 0]] {
                let [end, peer] = self.ends.get_disjoint_mut(sides).unwrap();
                while let Some(packet) = peer.wire.receive(self.now) {
                    assert_eq!(end.lane.receive(self.now, &packet, &mut end.read), Ok(()), "seed {}", self.seed);
                }
                let round_trip = end.wire.conditions.delay * 2 + end.wire.conditions.jitter;
                end.lane.flush(self.now, round_trip, &mut |packet| {
                    end.packets_sent += 1;
                    end.wire.send(self.now, packet.to_vec());
                });
                assert!(end.lane.packets_in_flight() <= UNACKNOWLEDGED_CHUNKS_MAX, "seed {}", self.seed);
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
        assert!(is_idle(self), "seed {}: still busy", self.seed);
        assert!(a.written == b.read && b.written == a.read, "seed {}: the streams differ", self.seed);
    }
}

fn flush(lane: &mut LaminarLane, now: Instant) -> Vec<Vec<u8>> {
    let mut packets = Vec::new();
    lane.flush(now, ROUND_TRIP, &mut |packet| packets.push(packet.to_vec()));
    packets
}

fn chunk(sequence: u16, id: u16, bytes: &[u8]) -> Vec<u8> {
    [&[0x54, 0x09, 0, 1, 2], &sequence.to_be_bytes()[..], &[0xff, 0xff, 0, 0, 0, 0], &id.to_be_bytes(), &[0], bytes]
        .concat()
}

#[test]
fn laminar_puts_its_header_fields_where_we_read_them() {
    let now = Instant::now();
    let mut lane = LaminarLane::new(now);
    for sequence in [0x0100, 0x0102, 0x0103] {
        lane.receive(now, &chunk(sequence, 0, b"x"), &mut Vec::new()).unwrap();
    }
    assert_eq!(flush(&mut lane, now), [[0x54, 0x09, 0, 1, 0, 0, 0, 1, 3, 0, 0, 0, 0b101]]);
    lane.write(&[7; CHUNK_BYTES_MAX + 1]);
    let second = flush(&mut lane, now).remove(1);
    assert_eq!(second, [0x54, 0x09, 0, 1, 2, 0, 2, 1, 3, 0, 0, 0, 0b101, 0, 1, 0, 7]);
    assert_eq!(Header::parse(&second), Ok(Header { sequence: 2, ack: 0x0103, ack_bits: 0b101, chunk: Some(1) }));
}

#[test]
fn a_lost_last_packet_is_resent_after_five_quarters_of_a_round_trip_and_100_ms() {
    let now = Instant::now();
    let mut lane = LaminarLane::new(now);
    lane.write(b"last");
    let sent = flush(&mut lane, now);
    assert!(flush(&mut lane, now + Duration::from_millis(224)).is_empty());
    assert_eq!(flush(&mut lane, now + Duration::from_millis(225)), sent);
}

#[test]
fn sparse_messages_all_arrive_promptly_at_five_percent_loss() {
    let mut pair = Pair::new(1, lossy(0.05));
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

#[test]
fn a_peer_with_nothing_to_say_keeps_up_past_the_wrap_of_every_number() {
    let mut pair = Pair::new(2, lossy(0.05));
    for _ in 0..70_000 {
        pair.ends[0].write(3);
        pair.run(1);
    }
    pair.settle(100);
    assert!(pair.ends[0].packets_sent > 70_000);
}

#[test]
fn both_directions_survive_an_awful_link_past_the_wrap_of_every_number() {
    let mut pair = Pair::new(3, awful());
    for _ in 0..80_000 {
        pair.ends.iter_mut().for_each(|end| end.write(5));
        pair.run(1);
    }
    pair.settle(1000);
    assert!(pair.ends.iter().all(|end| end.packets_sent > 70_000));
}

#[test]
fn a_burst_is_paced_and_nothing_is_sent_twice() {
    let mut pair = Pair::new(4, Conditions { delay: Duration::from_millis(200), ..lossy(0.0) });
    pair.ends[0].write(500 * CHUNK_BYTES_MAX);
    pair.run(1);
    assert_eq!(pair.ends[0].packets_sent, NEW_CHUNKS_PER_FLUSH_MAX);
    pair.settle(300);
    assert_eq!(pair.ends[0].packets_sent, 500);
}

#[test]
fn big_writes_arrive_whole_and_once_through_loss_reordering_and_duplication() {
    for seed in 0..40 {
        let mut pair = Pair::new(seed, awful());
        for round in 0..12 {
            pair.ends[round % 2].write(1 + (seed as usize * 7919 + round * 3571) % 30_000);
            pair.run(round * 3);
        }
        pair.settle(2000);
    }
}

#[test]
fn five_second_outages_in_either_or_both_directions_lose_nothing() {
    for (seed, cut) in [[true, true], [true, false], [false, true]].into_iter().cycle().take(30).enumerate() {
        let mut pair = Pair::new(seed as u64, awful());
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

#[test]
fn an_idle_lane_is_silent() {
    let mut pair = Pair::new(5, lossy(0.0));
    pair.ends[0].write(10);
    pair.run(1000);
    assert_eq!(pair.ends.each_ref().map(|end| end.packets_sent), [1, 1]);
}

#[test]
fn a_peer_that_withholds_the_first_chunk_can_park_only_255_others() {
    let now = Instant::now();
    let (mut lane, mut stream) = (LaminarLane::new(now), Vec::new());
    let taken = (1..=1 << 15).filter(|id| lane.receive(now, &chunk(*id, *id, b"x"), &mut stream).is_ok()).count();
    assert_eq!((taken, stream.len()), (usize::from(CHUNKS_AHEAD_MAX) - 1, 0));
    lane.receive(now, &chunk(0, 0, b"x"), &mut stream).unwrap();
    assert_eq!(stream.len(), usize::from(CHUNKS_AHEAD_MAX));
}

#[test]
fn fragments_other_modes_other_streams_and_false_acks_never_reach_laminar() {
    let now = Instant::now();
    let (mut lane, mut stream) = (LaminarLane::new(now), Vec::new());
    let changed = |offset: usize, byte| {
        let mut packet = chunk(0, 0, b"x");
        packet[offset] = byte;
        packet
    };
    let refused = [
        ("another version", changed(0, 0)),
        ("a fragment", changed(2, 1)),
        ("a heartbeat", changed(2, 2)),
        ("unreliable", changed(3, 0)),
        ("unordered with data", changed(4, 0)),
        ("sequenced", changed(4, 1)),
        ("an ack of what was never sent", changed(7, 0)),
        ("another stream", changed(15, 1)),
        ("an empty chunk", chunk(0, 0, b"")),
        ("an oversized chunk", chunk(0, 0, &[0; CHUNK_BYTES_MAX + 1])),
    ];
    for (what, packet) in refused {
        assert!(lane.receive(now, &packet, &mut stream).is_err(), "{what}");
    }
    assert!(stream.is_empty() && lane.is_idle());
}

proptest! {
    #[test]
    fn hostile_headers_neither_panic_nor_make_laminar_hoard(
        packets in prop::collection::vec((any::<u16>(), 0..80u16, any::<u32>(), 0..300u16, any::<bool>()), 0..200),
    ) {
        let mut now = Instant::now();
        let mut lane = LaminarLane::new(now);
        for (sequence, ack, ack_bits, id, writes) in packets {
            let mut packet = chunk(sequence, id, b"x");
            packet[7..9].copy_from_slice(&ack.to_be_bytes());
            packet[9..13].copy_from_slice(&ack_bits.to_be_bytes());
            let _ = lane.receive(now, &packet, &mut Vec::new());
            if writes {
                lane.write(b"data");
            }
            now += TICK;
            prop_assert!(flush(&mut lane, now).len() <= UNACKNOWLEDGED_CHUNKS_MAX + 1);
            prop_assert!(lane.packets_in_flight() <= UNACKNOWLEDGED_CHUNKS_MAX);
        }
    }
}
