//! laminar's packets, and the filter in front of it.

use proptest::prelude::*;

use super::*;
use crate::link::lane::on_laminar::*;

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
            prop_assert!(lane.hoarded_packets().unwrap() <= UNACKNOWLEDGED_CHUNKS_MAX);
        }
    }
}
