//! The snapshots that every client is timed on: bodies that all move in every tick.

use std::hint::black_box;
use std::sync::Arc;

use pulsegate_wire::bytes::{put_block, put_varint};
use pulsegate_wire::glam::Vec2;
use pulsegate_wire::protocol::matches::Entered;
use pulsegate_wire::protocol::{Envelope, Event};
use pulsegate_wire::row;
use pulsegate_wire::snapshot::{EVERYONE, FrameHeader, Kind, Layout, Row, Span, View, encode_view};

/// The rows of a small view, and of a crowded one.
pub const SIZES: [u32; 2] = [10, 1000];
pub const TICKS: u32 = 300;
/// Each client reports its fastest run through the stream.
pub const RUNS: u32 = 30;

row! {
    pub struct BodyRow = "body" { at: Vec2 = Fixed(0.01), turn: f32 = Angle(10), hp: u8, team: u8, fired_tick: u32 = Tick(4) }
}

fn layout() -> Layout {
    Layout(vec![Kind::of::<BodyRow>()])
}

pub fn entered() -> Envelope<'static, Entered> {
    let message = Entered {
        mode: "bodies".into(),
        map: "plain".into(),
        incarnation: 1,
        seat: None,
        last_input: 0,
        tick_rate: 30,
        layout: layout(),
        input: Vec::new(),
        briefing: serde_json::Value::Null,
    };
    Envelope { module: Entered::MODULE, area: 1, command: Entered::NAME.into(), message, id: 0 }
}

/// Each is a difference from the one before.
pub fn snapshots(rows: u32) -> Vec<Vec<u8>> {
    let (layout, mut baseline) = (layout(), None);
    let snapshot = |tick: u32| {
        let (mut view, mut words) = (View::empty(&layout), vec![0; layout.0[0].width() - 1]);
        for id in 1..=rows {
            let turn = id as f32 + tick as f32 / 40.0;
            let at = Vec2::from_angle(turn) * 10.0 + id as f32;
            BodyRow {
                at,
                turn,
                hp: 100 - ((tick + id) / 30 % 100) as u8,
                team: id as u8 % 2,
                fired_tick: (tick + id) / 20,
            }
            .write(&mut words);
            Arc::make_mut(&mut view.0[0]).push(id, &words);
        }
        let (mut bytes, mut block, age) = (Vec::new(), Vec::new(), u32::from(tick > 1));
        FrameHeader { incarnation: 1, tick, age, last_input: 0 }.encode(&mut bytes);
        encode_view(&layout, baseline.as_ref(), &view, Span { tick, age }, false, &mut block);
        put_varint(&mut bytes, EVERYONE);
        put_block(&mut bytes, &block);
        baseline = Some(view);
        bytes
    };
    (1..=TICKS).map(snapshot).collect()
}

/// Prints the time of one snapshot. `run` plays the whole stream, and gives how many rows it has read.
pub fn time(client: &str, rows: u32, mut run: impl FnMut() -> usize) {
    let timed = |_| {
        let start = std::time::Instant::now();
        assert_eq!(run(), (rows * TICKS) as usize);
        start.elapsed()
    };
    let fastest = (0..RUNS).map(timed).min().unwrap_or_default();
    println!("{client}, {rows} rows: {:.2} us", fastest.as_secs_f64() * 1e6 / f64::from(TICKS));
}

/// Decodes the stream and reads every row, with the Rust client alone.
pub fn time_rust(rows: u32, snapshots: &[Vec<u8>]) {
    time("Rust", rows, || {
        let mut session = pulsegate_net::session::Session::default();
        session.receive_envelope(pulsegate_wire::protocol::encode(&entered()));
        let read = |snapshot: &Vec<u8>| {
            session
                .receive_snapshot(snapshot)
                .map_or(0, |frame| frame.rows::<BodyRow>().map(black_box).fold(0, |count, _| count + 1))
        };
        snapshots.iter().map(read).sum()
    });
}
