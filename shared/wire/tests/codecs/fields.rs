use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use proptest::prelude::*;
use pulsegate_wire::glam::{Vec2, Vec3};
use pulsegate_wire::inputs::{Packed, TypedInput, input_bits};
use pulsegate_wire::quantise::Scale;
use pulsegate_wire::snapshot::{Kind, Layout, Row, Span, View, decode_view};
use pulsegate_wire::{input, row};

use crate::views::encode;

row! {
    struct Ship = "ship" {
        at: Vec3 = Fixed(0.25),
        turn: f32 = Angle(8),
        path: Vec<Vec2> = Fixed(0.1, 2),
        owner: u64,
        debts: [i64; 2] = List(4, 2),
        tilt: i8
    }
}

row! { struct Dial = "dial" { turn: f32 = Angle(8) } }
row! { #[derive(PartialOrd, Ord)] struct Whole = "whole" { count: u64 } }

input! {
    struct Pad {
        stick: Vec2 = Fixed(0.01),
        aim: f32 = Angle(12),
        throttle: f32 = Fixed(0.3, 0.0..=1.0),
        gear: i8 = Range(-1..=5),
        buttons: u32,
        fire: bool
    }
}

fn view_of<R: Row>(row: &R) -> (Layout, View) {
    let layout = Layout(vec![Kind::of::<R>()]);
    let (mut view, mut words) = (View::empty(&layout), vec![0; layout.0[0].width() - 1]);
    row.write(&mut words);
    Arc::make_mut(&mut view.0[0]).set(1, &words);
    (layout, view)
}

/// What a client reads of `row` when it had `before`, and in how many bytes.
fn sent<R: Row>(before: &R, row: &R) -> (R, usize) {
    let ((layout, baseline), span) = (view_of(before), Span { tick: 2, age: 1 });
    let bytes = encode(&layout, Some(&baseline), &view_of(row).1, span, true);
    let view = decode_view(&layout, Some(&baseline), span, &bytes).unwrap();
    (R::read(view.0[0].get(1).unwrap()), bytes.len())
}

#[test]
fn an_angle_crosses_the_half_turn_as_cheaply_as_any_other_step() {
    let step = TAU / 256.0;
    let bytes = |from, to| sent(&Dial { turn: from }, &Dial { turn: to }).1;
    assert_eq!([bytes(PI - step, PI), bytes(-PI, PI - step)], [bytes(0.0, step); 2]);
    assert!(bytes(0.0, PI) > bytes(0.0, step));
}

#[test]
fn floats_that_make_no_sense_give_defined_words() {
    let values = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.125, -0.125, -0.0];
    assert_eq!(values.map(|value| Scale::Fixed(0.25).word(value)), [0, i32::MAX, i32::MIN, 1, -1, 0]);
    assert_eq!(values.map(|value| Scale::Angle(8).word(value)), [0, 0, 0, 5, -5, 0]);
}

#[test]
fn a_layout_is_the_same_after_json_and_a_row_without_floats_is_still_eq() {
    let layout = Layout(vec![Kind::of::<Ship>()]);
    let read: Layout = serde_json::from_value(serde_json::to_value(&layout).unwrap()).unwrap();
    assert_eq!(read.position::<Ship>(), Some(0));
    assert_eq!(Whole { count: 1 }.max(Whole { count: u64::MAX }).count, u64::MAX);
}

#[test]
fn an_input_has_these_bits() {
    let pad = Pad { stick: Vec2::new(1.0, -0.01), aim: PI / 2.0, throttle: 9.0, gear: -1, buttons: 5, fire: true };
    assert_eq!(pad.pack(), 100 | 0xff << 8 | 1024 << 16 | 3 << 28 | 0xf << 30 | 5 << 34 | 1 << 66);
    assert_eq!((input_bits(Pad::FIELDS), Pad::default().pack()), (67, 0));
}

proptest! {
    #[test]
    fn a_row_arrives_within_half_a_step(
        at in prop::array::uniform3(-1e5f32..1e5), turns: [i16; 2], owner: [u64; 2], debts: [i64; 2], tilt: i8,
    ) {
        let (at, [old_turn, turn]) = (Vec3::from(at), turns.map(|turn| f32::from(turn) / 100.0));
        let before = Ship { turn: old_turn, owner: owner[0], ..Ship::default() };
        let (got, _) = sent(&before, &Ship { at, turn, path: vec![at.truncate()], owner: owner[1], debts, tilt });
        prop_assert!(got.at.abs_diff_eq(at, 0.125) && got.path[0].abs_diff_eq(at.truncate(), 0.06));
        prop_assert!((-PI..PI).contains(&got.turn));
        prop_assert!(Vec2::from_angle(got.turn).distance(Vec2::from_angle(turn)) <= TAU / 512.0 + 1e-5);
        prop_assert_eq!((got.owner, got.debts, got.tilt, got.path[1]), (owner[1], debts, tilt, Vec2::ZERO));
    }

    #[test]
    fn any_bits_are_an_input_within_its_limits_that_quantising_leaves_alone(packed: Packed) {
        let pad = Pad::unpack(packed);
        prop_assert!(pad.stick.abs().max_element() <= 1.0 && (-PI..PI).contains(&pad.aim));
        prop_assert!((0.0..=1.0).contains(&pad.throttle) && (-1..=5).contains(&pad.gear));
        prop_assert_eq!(pad.quantised(), pad);
    }

    #[test]
    fn any_floats_pack_into_the_declared_bits(bits: [u32; 4], gear: i8) {
        let [x, y, aim, throttle] = bits.map(f32::from_bits);
        let pad = Pad { stick: Vec2::new(x, y), aim, throttle, gear, buttons: 0, fire: false };
        prop_assert!(pad.pack() < 1 << 34, "nothing spills into the buttons");
        prop_assert_eq!(pad.quantised().pack(), pad.pack());
    }
}
