use proptest::collection::vec;
use proptest::prelude::*;
use pulsegate_wire::bytes::Malformed;
use pulsegate_wire::inputs::{Ack, INPUT_FRAME_BYTES_MAX, INPUTS_PER_FRAME_MAX, Input, InputFrame, Packed};

use crate::varints::number;

fn encode(ack: Ack, inputs: &[Input<Packed>]) -> Vec<u8> {
    let mut out = Vec::new();
    InputFrame::encode(ack, inputs, &mut out);
    out
}

#[test]
fn input_frames_have_these_bytes() {
    let ack = Ack { incarnation: 0x0102, tick: 300 };
    let inputs = [Input { number: 7, controls: 26, seen_tick: 297 }, Input { number: 8, controls: 0, seen_tick: 301 }];
    assert_eq!(encode(ack, &[]), [2, 1, 0xac, 2]);
    assert_eq!(encode(ack, &inputs), [2, 1, 0xac, 2, 7, 26, 6, 0, 1]);
}

#[test]
fn the_largest_frame_meets_the_limit() {
    let input = |index| Input { number: (1 << 31) + index, controls: Packed::MAX, seen_tick: 1 << 30 };
    let inputs: Vec<_> = (0..INPUTS_PER_FRAME_MAX as u32).map(input).collect();
    assert_eq!(encode(Ack { incarnation: 1, tick: u32::MAX }, &inputs).len(), INPUT_FRAME_BYTES_MAX);
}

#[test]
fn too_many_inputs_and_numbers_that_overflow_are_refused() {
    let crowded = [&[0, 0, 0, 1][..], &[0; 2 * (INPUTS_PER_FRAME_MAX + 1)]].concat();
    assert_eq!(InputFrame::decode(&crowded), Err(Malformed("input count")));
    let overflowing = [0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0x0f, 0, 0, 0, 0];
    assert_eq!(InputFrame::decode(&overflowing), Err(Malformed("input number")));
}

#[test]
fn controls_past_128_bits_are_refused() {
    let frame = |last: &[u8]| InputFrame::decode(&[&[0, 0, 0, 1][..], &[0xff; 18], last, &[0]].concat());
    assert_eq!(frame(&[3]).unwrap().inputs()[0].controls, Packed::MAX);
    assert_eq!([frame(&[4]), frame(&[0x83, 0])], [Err(Malformed("varint")); 2]);
}

proptest! {
    #[test]
    fn a_frame_carries_the_newest_inputs(
        incarnation: u16,
        tick in number(),
        first in 1..u32::MAX - 20,
        steps in vec(((any::<Packed>(), 0..Packed::BITS).prop_map(|(bits, cut)| bits >> cut), number()), 0..20),
    ) {
        let input = |(number, (controls, seen_tick))| Input { number, controls, seen_tick };
        let inputs: Vec<_> = (first..).zip(steps).map(input).collect();
        let frame = InputFrame::decode(&encode(Ack { incarnation, tick }, &inputs)).unwrap();
        prop_assert_eq!(frame.ack, Ack { incarnation, tick });
        prop_assert_eq!(frame.inputs(), &inputs[inputs.len().saturating_sub(INPUTS_PER_FRAME_MAX)..]);
    }

    #[test]
    fn garbage_is_refused_or_reads_as_a_valid_frame(bytes in vec(any::<u8>(), 0..40)) {
        if let Ok(frame) = InputFrame::decode(&bytes) {
            prop_assert_eq!(InputFrame::decode(&encode(frame.ack, frame.inputs())), Ok(frame));
        }
    }
}
