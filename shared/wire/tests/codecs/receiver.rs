use proptest::collection::vec;
use proptest::prelude::*;
use pulsegate_wire::bytes::{put_block, put_varint};
use pulsegate_wire::inputs::Ack;
use pulsegate_wire::snapshot::{Audience, BASELINES_MAX, FrameHeader, Receiver, Rejected, Span, View};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::views::{Unit, encode, unit_layout, view_of};

const INCARNATION: u16 = 7;

/// What the client may see at a tick: units come and go, and so does a second audience.
fn truth(tick: u32) -> Vec<(Audience, View)> {
    let unit = |id: u32| (id, Unit { x: (tick / (id % 3 + 1)) as i32, steps: tick, born: id * 4, name: "ab".into() });
    let mut views = vec![(0, view_of((tick / 4..tick / 4 + 5).map(unit)))];
    views.extend((tick % 20 < 12).then(|| (3, view_of([unit(1000)]))));
    views
}

/// The snapshot of `tick` for a client that has acknowledged `acked`, 0 for nothing.
fn snapshot(tick: u32, acked: u32) -> Vec<u8> {
    let age = if acked == 0 || tick - acked > BASELINES_MAX as u32 { 0 } else { tick - acked };
    let mut out = Vec::new();
    FrameHeader { incarnation: INCARNATION, tick, age, last_input: tick + 1 }.encode(&mut out);
    let baseline = if age == 0 { Vec::new() } else { truth(acked) };
    for (audience, view) in truth(tick) {
        let before = baseline.iter().find(|(key, _)| *key == audience).map(|(_, view)| view);
        put_varint(&mut out, audience);
        put_block(&mut out, &encode(&unit_layout(), before, &view, Span { tick, age }, true));
    }
    out
}

fn receiver_at(tick: u32) -> Receiver {
    let mut receiver = Receiver::new(unit_layout(), INCARNATION);
    receiver.receive(&snapshot(tick, 0)).unwrap();
    receiver
}

#[test]
fn a_header_has_these_bytes() {
    let mut out = Vec::new();
    FrameHeader { incarnation: 0x0102, tick: 300, age: 2, last_input: 128 }.encode(&mut out);
    assert_eq!(out, [2, 1, 0xac, 2, 2, 0x80, 1]);
}

#[test]
fn old_repeated_and_foreign_snapshots_are_stale() {
    let mut receiver = receiver_at(10);
    let mut foreign = snapshot(11, 0);
    foreign[0] += 1;
    for stale in [snapshot(9, 0), snapshot(10, 0), foreign] {
        assert_eq!(receiver.receive(&stale), Err(Rejected::Stale));
    }
    assert_eq!(receiver.ack(), Ack { incarnation: INCARNATION, tick: 10 });
}

#[test]
fn after_a_mismatch_only_a_whole_view_is_taken() {
    let mut receiver = receiver_at(10);
    let mut damaged = snapshot(11, 10);
    damaged[8] ^= 1; // Within the first view's checksum.
    assert_eq!(receiver.receive(&damaged), Err(Rejected::Mismatch));
    assert_eq!(receiver.ack().tick, 0);
    assert_eq!(receiver.receive(&snapshot(12, 10)), Err(Rejected::NoBaseline));
    assert_eq!(receiver.receive(&snapshot(13, 0)).unwrap().views, truth(13));
    assert_eq!(receiver.ack().tick, 13);
}

#[test]
fn a_baseline_lasts_as_long_as_the_server_may_use_it() {
    let mut receiver = receiver_at(10);
    for tick in 11..=10 + BASELINES_MAX as u32 {
        assert_eq!(receiver.receive(&snapshot(tick, 10)).unwrap().views, truth(tick));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn every_newer_snapshot_decodes_under_loss_duplication_and_reordering(
        seed: u64,
        loss in 0.0..0.6,
        delay_ticks_max in 0..45u32,
    ) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut arrivals = |tick: u32| -> Vec<u32> {
            let copies = if rng.random_bool(loss) { 0 } else { 1 + usize::from(rng.random_bool(0.1)) };
            (0..copies).map(|_| tick + rng.random_range(0..=delay_ticks_max)).collect()
        };
        let mut receiver = Receiver::new(unit_layout(), INCARNATION);
        let (mut down, mut up) = (Vec::new(), Vec::new());
        let (mut acked, mut newest) = (0, 0);
        for now in 1..200 {
            acked = up.extract_if(.., |(due, _)| *due <= now).map(|(_, tick)| tick).fold(acked, u32::max);
            down.extend(arrivals(now).into_iter().map(|due| (due, now, snapshot(now, acked))));
            for (_, tick, bytes) in down.extract_if(.., |(due, ..)| *due <= now) {
                let expected = if tick > newest { Ok((truth(tick), tick + 1)) } else { Err(Rejected::Stale) };
                let frame = receiver.receive(&bytes);
                prop_assert_eq!(frame.map(|frame| (frame.views.clone(), frame.last_input)), expected);
                newest = newest.max(tick);
            }
            up.extend(arrivals(now).into_iter().map(|due| (due, receiver.ack().tick)));
        }
        prop_assert!(acked > 0);
    }
}

proptest! {
    #[test]
    fn the_view_comes_back_after_garbage(age in 0..3u8, garbage in vec(any::<u8>(), 0..60)) {
        let mut receiver = receiver_at(10);
        let _ = receiver.receive(&[&[INCARNATION as u8, 0, 11, age][..], &garbage].concat());
        prop_assert_eq!(&receiver.receive(&snapshot(12, 0)).unwrap().views, &truth(12));
    }
}

#[test]
fn skimming_acknowledges_what_decoding_would() {
    let [mut decoding, mut skimming] = [(); 2].map(|()| Receiver::new(unit_layout(), INCARNATION));
    for tick in [1, 2, 5, 4, 5, 9] {
        let bytes = snapshot(tick, decoding.ack().tick.min(tick - 1));
        let last_input = |frame: &pulsegate_wire::snapshot::Frame| frame.last_input;
        assert_eq!(skimming.skim(&bytes).map(last_input), decoding.receive(&bytes).map(last_input));
        assert_eq!(skimming.ack(), decoding.ack());
    }
}
