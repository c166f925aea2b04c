//! renet's packets, and the filter in front of it.

use proptest::prelude::*;

use super::*;
use crate::link::lane::on_renet::RenetLane;

/// One chunk that holds `x`, with its numbers as two-byte varints.
fn data(sequence: u16, id: u16) -> Vec<u8> {
    let varint = |number: u16| (0x4000 | number).to_be_bytes();
    [&[0][..], &varint(sequence), &[0, 0, 1], &varint(id), &[48, 46, b'x'], &[0; 46]].concat()
}

#[test]
fn the_packets_are_pinned() {
    let now = Instant::now();
    let mut lane = RenetLane::new(now);
    for sequence in [3, 4, 7] {
        lane.receive(now, &data(sequence, 0), &mut Vec::new()).unwrap();
    }
    lane.write(b"hi");
    let chunk = [&[0, 0, 0, 0, 1, 0, 48, 45, b'h', b'i'][..], &[0; 45]].concat();
    assert_eq!(flush(&mut lane, now), [chunk, vec![4, 1, 7, 0, 1, 1, 1]]);
}

#[test]
fn a_peer_that_withholds_the_first_chunk_can_park_only_255_others() {
    let now = Instant::now();
    let (mut lane, mut stream) = (RenetLane::new(now), Vec::new());
    for id in (1..10_000).chain([0]) {
        assert!(stream.is_empty());
        lane.receive(now, &data(id, id), &mut stream).unwrap();
    }
    assert_eq!(stream, [b'x'; CHUNKS_AHEAD_MAX as usize]);
}

#[test]
fn slices_other_channels_and_odd_chunks_never_reach_renet() {
    let now = Instant::now();
    let (mut lane, mut stream) = (RenetLane::new(now), Vec::new());
    let changes = [
        ("unreliable", 0, 1),
        ("a slice", 0, 2),
        ("channel", 3, 1),
        ("cut", 5, 2),
        ("empty", 8, 0),
        ("padding", 9, 48),
    ];
    for (what, offset, byte) in changes {
        let mut packet = data(0, 0);
        packet[offset] = byte;
        assert!(lane.receive(now, &packet, &mut stream).is_err(), "{what}");
    }
    assert!(stream.is_empty() && lane.is_idle());
    lane.receive(now, &data(0, 0), &mut stream).unwrap();
    assert_eq!(stream, b"x");
}

#[test]
fn endlessly_scattered_sequence_numbers_end_the_lane() {
    let now = Instant::now();
    let mut lane = RenetLane::new(now);
    let taken = (0..8000).rev().map(|number| data(number * 2, 0)).take_while(|packet| {
        assert!(flush(&mut lane, now).iter().all(|packet| packet.len() <= PACKET_BYTES_MAX));
        lane.receive(now, packet, &mut Vec::new()).is_ok()
    });
    assert!((64..1000).contains(&taken.count()));
}

proptest! {
    #[test]
    fn hostile_packets_do_not_panic(
        packets in prop::collection::vec((0..2000u16, 0..300u16, 0..70usize, any::<u8>()), 0..200),
        ack in prop::collection::vec(0..6u8, 0..12),
    ) {
        let mut now = Instant::now();
        let mut lane = RenetLane::new(now);
        let changed = packets.into_iter().map(|(sequence, id, offset, byte)| {
            let mut packet = data(sequence, id);
            packet.get_mut(offset).into_iter().for_each(|place| *place = byte);
            packet
        });
        for packet in changed.chain([[vec![4], ack].concat()]) {
            let _ = lane.receive(now, &packet, &mut Vec::new());
            lane.write(b"data");
            now += TICK;
            prop_assert!(flush(&mut lane, now).iter().all(|packet| packet.len() <= PACKET_BYTES_MAX));
        }
    }
}
