use proptest::prelude::*;
use pulsegate_wire::bytes::{Malformed, Reader, put_block, put_varint, unzigzag, zigzag};

/// Numbers of every width, where `any::<u32>()` would give almost only the widest.
pub fn number() -> impl Strategy<Value = u32> {
    prop_oneof![8 => (any::<u32>(), 0..32).prop_map(|(value, shift)| value >> shift), 1 => Just(u32::MAX)]
}

#[test]
fn varints_are_leb128() {
    let cases: [(u32, &[u8]); 5] =
        [(0, &[0]), (127, &[0x7f]), (128, &[0x80, 1]), (300, &[0xac, 2]), (u32::MAX, &[0xff, 0xff, 0xff, 0xff, 0x0f])];
    for (value, bytes) in cases {
        let mut out = Vec::new();
        put_varint(&mut out, value);
        assert_eq!(out, bytes);
    }
}

#[test]
fn varints_past_32_bits_are_refused() {
    assert_eq!(Reader(&[0xff, 0xff, 0xff, 0xff, 0x10]).varint(), Err(Malformed("varint")));
    assert_eq!(Reader(&[0x80, 0x80, 0x80, 0x80, 0x80, 0]).varint(), Err(Malformed("varint")));
}

#[test]
fn zigzag_keeps_small_magnitudes_small() {
    assert_eq!([0, -1, 1, -2, i32::MAX, i32::MIN].map(zigzag), [0, 1, 2, 3, u32::MAX - 1, u32::MAX]);
}

proptest! {
    #[test]
    fn varints_and_blocks_round_trip_and_fail_when_cut(value in number(), block: Vec<u8>) {
        let mut out = Vec::new();
        put_varint(&mut out, value);
        put_block(&mut out, &block);
        let read = |bytes| {
            let mut reader = Reader(bytes);
            Ok::<_, Malformed>((reader.varint()?, reader.block()?, reader.is_empty()))
        };
        prop_assert_eq!(read(&out), Ok((value, &block[..], true)));
        prop_assert!((0..out.len()).all(|len| read(&out[..len]).is_err()));
    }

    #[test]
    fn zigzag_round_trips(value: i32) {
        prop_assert_eq!(unzigzag(zigzag(value)), value);
    }
}
