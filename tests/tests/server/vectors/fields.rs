//! Typed inputs, and rows of floats, vectors and 64-bit integers. A float is written as the `f64` that equals it.

use std::f32::consts::PI;
use std::sync::Arc;

use pulsegate_shared::bytes::{put_block, put_varint};
use pulsegate_shared::glam::{Vec2, Vec3};
use pulsegate_shared::inputs::{Ack, Input, InputFrame, TypedInput};
use pulsegate_shared::snapshot::{FrameHeader, Kind, Layout, Receiver, Row, Span, View, encode_view};
use pulsegate_shared::{input, row};
use pulsegate_tests::vectors::check;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::snapshots::INCARNATION;

input! {
    struct Pad {
        stick: Vec2 = Fixed(0.01),
        aim: f32 = Angle(12),
        cursor: Vec3 = Fixed(0.1, -50.0..=2000.0),
        gear: i8 = Range(-1..=5),
        buttons: u32,
        fire: bool,
    }
}

row! {
    struct Ship = "ship" {
        at: Vec2 = Fixed(0.25),
        look: Vec3 = Angle(10),
        turn: f32 = Angle(8),
        fuel: f32 = Fixed(0.1),
        path: Vec<Vec2> = Fixed(0.5, 3),
        turrets: [f32; 2] = Angle(6, 2),
        tilt: i8,
        owner: u64,
        debt: i64,
        cargo: Vec<u64> = List(4, 2),
    }
}

/// JSON has no number for these.
fn float(value: f32) -> Value {
    match value {
        f32::INFINITY => "Infinity".into(),
        f32::NEG_INFINITY => "-Infinity".into(),
        _ if value.is_nan() => "NaN".into(),
        _ => f64::from(value).into(),
    }
}

fn vector(axes: &[f32]) -> Value {
    ["x", "y", "z"].into_iter().zip(axes.iter().copied().map(float)).collect()
}

fn show_pad(Pad { stick, aim, cursor, gear, buttons, fire }: Pad) -> Value {
    let (stick, cursor) = (vector(stick.as_ref()), vector(cursor.as_ref()));
    json!({ "stick": stick, "aim": float(aim), "cursor": cursor, "gear": gear, "buttons": buttons, "fire": fire })
}

#[test]
fn typed_inputs() {
    let all = |value| Pad { stick: Vec2::splat(value), aim: value, cursor: Vec3::splat(value), ..Pad::default() };
    let edges = [0.0, 0.005, -0.005, 0.05, 1.0, -1.0, PI, -PI, 1e30, -1e30, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    let mut dice = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let any = std::iter::repeat_with(|| {
        let [x, y, aim, far] = [1.2, 1.2, 20.0, 2500.0].map(|max| dice.random_range(-max..max));
        let (gear, buttons, fire) = (dice.random_range(-3..8), dice.random(), dice.random());
        Pad { stick: Vec2::new(x, y), aim, cursor: Vec3::new(far, aim, x), gear, buttons, fire }
    });
    let case = |pad: Pad| {
        let (input, mut bytes) = (Input { number: 1, controls: pad.pack(), seen_tick: 0 }, Vec::new());
        InputFrame::encode(Ack { incarnation: INCARNATION, tick: 0 }, &[input], &mut bytes);
        let seen = Pad::unpack(InputFrame::decode(&bytes).unwrap().inputs()[0].controls);
        json!({ "given": show_pad(pad), "quantised": show_pad(seen), "first_frame": hex::encode(bytes) })
    };
    let inputs: Vec<_> = edges.map(all).into_iter().chain(any.take(24)).map(case).collect();
    check("typed-inputs", json!({ "incarnation": INCARNATION, "input": Pad::FIELDS, "inputs": inputs }));
}

/// Its angles pass the half turn both ways, and its long integers carry between their words.
fn view_at(layout: &Layout, tick: u32) -> View {
    let time = tick as f32;
    let ship = Ship {
        at: Vec2::new(time * 7.3 - 20.0, 1000.1),
        look: Vec3::new(-time * 0.9, 0.4, time),
        turn: 2.6 + time * 0.2,
        fuel: 3.0 - time * 0.7,
        path: (0..tick % 4).map(|step| Vec2::new(step as f32 * 10.2, -time)).collect(),
        turrets: [time * 1.5, -3.0],
        tilt: (tick * 50) as i8,
        owner: u64::MAX - (1 << 32) - 2 + u64::from(tick),
        debt: 3 - i64::from(tick),
        cargo: vec![1 << (8 * tick - 1); tick as usize % 3],
    };
    let (mut view, mut words) = (View::empty(layout), vec![0; layout.0[0].width() - 1]);
    ship.write(&mut words);
    Arc::make_mut(&mut view.0[0]).set(7, &words);
    view
}

/// 64-bit integers are written as strings.
fn show_ship(ship: Ship) -> Value {
    json!({
        "at": vector(ship.at.as_ref()),
        "look": vector(ship.look.as_ref()),
        "turn": float(ship.turn),
        "fuel": float(ship.fuel),
        "path": ship.path.iter().map(|point| vector(point.as_ref())).collect::<Value>(),
        "turrets": ship.turrets.map(float),
        "tilt": ship.tilt,
        "owner": ship.owner.to_string(),
        "debt": ship.debt.to_string(),
        "cargo": ship.cargo.iter().map(u64::to_string).collect::<Value>(),
    })
}

#[test]
fn row_fields() {
    let layout = Layout(vec![Kind::of::<Ship>()]);
    let mut receiver = Receiver::new(layout.clone(), INCARNATION);
    let case = |tick: u32| {
        let (baseline, view) = ((tick > 1).then(|| view_at(&layout, tick - 1)), view_at(&layout, tick));
        let (age, mut bytes, mut block) = (baseline.is_some().into(), Vec::new(), Vec::new());
        FrameHeader { incarnation: INCARNATION, tick, age, last_input: 0 }.encode(&mut bytes);
        encode_view(&layout, baseline.as_ref(), &view, Span { tick, age }, true, &mut block);
        put_varint(&mut bytes, 0);
        put_block(&mut bytes, &block);
        let frame = receiver.receive(&bytes).unwrap();
        assert_eq!(frame.views[0].1, view);
        json!({ "bytes": hex::encode(&bytes), "ship_7": show_ship(frame.row(7).unwrap()) })
    };
    let snapshots: Vec<_> = (1..=8).map(case).collect();
    check("row-fields", json!({ "incarnation": INCARNATION, "layout": layout, "snapshots": snapshots }));
}
