//! One stay in a room: a layout with every kind of field, and the snapshots that one receiver is given in order.

use std::collections::BTreeMap;
use std::sync::Arc;

use pulsegate_shared::bytes::{put_block, put_varint};
use pulsegate_shared::row;
use pulsegate_shared::snapshot::{
    Audience, Field, FieldKind, FrameHeader, Kind, Layout, Receiver, Rejected, Row, Span, View, encode_view,
};
use pulsegate_tests::vectors::check;
use serde_json::{Value, json};

pub const INCARNATION: u16 = 0x0102;

row! {
    #[derive(serde::Serialize)]
    struct Walker = "walker" {
        x: i32 = Number(5),
        steps: u32 = Counter(1),
        born: u32 = Tick(3),
        name: String = Text(7, 6),
    }
}

row! {
    #[derive(serde::Serialize)]
    struct Chest = "chest" {
        wide: i32 = Number(32),
        narrow: i32 = Number(0),
        goods: [i32; 5] = List(2, 5),
    }
}

pub fn layout() -> Layout {
    Layout(vec![Kind::of::<Walker>(), Kind::of::<Chest>()])
}

type Walkers = BTreeMap<u32, Walker>;
type Chests = BTreeMap<u32, Chest>;

/// Walkers come and go at both ends of their table. A second audience, which holds the chests, comes and goes too.
fn rows_at(tick: u32) -> (Walkers, Chests) {
    let walker = |id: u32| {
        let name = ["", "Zoë", "星🚀", "Walter"][(id + tick / 9) as usize % 4].into();
        (
            id,
            Walker { x: 40 - (tick / (id % 3 + 1) * id) as i32, steps: tick - tick / 7 * (id % 2), born: id * 4, name },
        )
    };
    let ids = (tick / 4 + 2..tick / 4 + 5).chain((tick % 6 < 3).then_some(1));
    let extreme = [i32::MIN, i32::MAX, -1][tick as usize / 2 % 3];
    let goods = [tick as i32 / 3, 0, 0, -7, tick as i32 / 5 % 2];
    let chest = (tick % 10 < 7).then_some((4_000_000_000, Chest { wide: extreme, narrow: !extreme, goods }));
    (ids.map(walker).collect(), chest.into_iter().collect())
}

fn view_of<R: Row>(rows: &BTreeMap<u32, R>) -> View {
    let mut view = View::empty(&layout());
    let table = Arc::make_mut(&mut view.0[layout().position::<R>().unwrap()]);
    for (id, row) in rows {
        let mut words = vec![0; Kind::of::<R>().width() - 1];
        row.write(&mut words);
        table.set(*id, &words);
    }
    view
}

fn views_at(tick: u32) -> BTreeMap<Audience, View> {
    let (walkers, chests) = rows_at(tick);
    [(0, view_of(&walkers))].into_iter().chain((!chests.is_empty()).then(|| (200, view_of(&chests)))).collect()
}

/// Those of even ticks carry checksums.
fn snapshot(tick: u32, baseline: Option<u32>) -> Vec<u8> {
    let (age, before) = (tick - baseline.unwrap_or(tick), baseline.map(views_at).unwrap_or_default());
    let mut out = Vec::new();
    FrameHeader { incarnation: INCARNATION, tick, age, last_input: tick * 3 }.encode(&mut out);
    for (audience, view) in views_at(tick) {
        let mut block = Vec::new();
        encode_view(&layout(), before.get(&audience), &view, Span { tick, age }, tick.is_multiple_of(2), &mut block);
        put_varint(&mut out, audience);
        put_block(&mut out, &block);
    }
    out
}

fn edited(mut bytes: Vec<u8>, edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    edit(&mut bytes);
    bytes
}

/// Each snapshot with its name, and the tick that it shows or why it is rejected.
fn stay() -> Vec<(&'static str, Vec<u8>, Result<u32, &'static str>)> {
    let mut stay = vec![("a delta before any view", snapshot(2, Some(1)), Err("no_baseline"))];
    stay.push(("whole", snapshot(3, None), Ok(3)));
    stay.extend((4..=24).map(|tick| ("delta", snapshot(tick, Some(3.max((tick - 1) / 3 * 3))), Ok(tick))));
    stay.extend([
        ("repeated", snapshot(24, Some(21)), Err("stale")),
        ("overtaken", snapshot(23, Some(21)), Err("stale")),
        ("of another stay", edited(snapshot(25, None), |bytes| bytes[0] += 1), Err("stale")),
        ("its baseline was lost", snapshot(26, Some(25)), Err("no_baseline")),
        ("a wrong checksum", edited(snapshot(26, Some(24)), |bytes| bytes[8] ^= 1), Err("mismatch")),
        ("a delta after a mismatch", snapshot(27, Some(24)), Err("no_baseline")),
        ("whole again", snapshot(28, None), Ok(28)),
        ("cut short", edited(snapshot(29, Some(28)), |bytes| _ = bytes.pop()), Err("mismatch")),
        ("whole, with longer integers", snapshot(20_000, None), Ok(20_000)),
        ("the oldest baseline", snapshot(20_064, Some(20_000)), Ok(20_064)),
    ]);
    stay
}

/// A table may be this wide and long, but a snapshot may not hold two such, in one view or in two.
fn oversized() -> Value {
    let field = Field { name: "cells".into(), kind: FieldKind::List, bits: 1, len: u16::MAX, ..Field::default() };
    let layout = Layout(["a", "b"].map(|name| Kind { name: name.into(), fields: vec![field.clone()].into() }).into());
    let mut view = View::empty(&layout);
    (1..=33).for_each(|id| Arc::make_mut(&mut view.0[0]).set(id, &vec![0; field.len.into()]));
    let [one_table, two_tables] = [view.clone(), View(vec![view.0[0].clone(); 2])].map(|view| {
        let mut block = Vec::new();
        encode_view(&layout, None, &view, Span { tick: 1, age: 0 }, false, &mut block);
        block
    });
    let case = |views: &[&[u8]], is_taken: bool| {
        let mut bytes = Vec::new();
        FrameHeader { incarnation: INCARNATION, tick: 1, age: 0, last_input: 0 }.encode(&mut bytes);
        for (audience, view) in (0..).zip(views) {
            put_varint(&mut bytes, audience);
            put_block(&mut bytes, view);
        }
        assert_eq!(Receiver::new(layout.clone(), INCARNATION).receive(&bytes).is_ok(), is_taken);
        json!({ "layout": layout, "bytes": hex::encode(bytes), "is_taken": is_taken })
    };
    json!([case(&[&one_table], true), case(&[&two_tables], false), case(&[&one_table, &one_table], false)])
}

#[test]
fn snapshots() {
    let mut receiver = Receiver::new(layout(), INCARNATION);
    let case = |(name, bytes, expected): (&str, Vec<u8>, Result<u32, &str>)| -> Value {
        let got = receiver.receive(&bytes).map(|frame| (frame.rows().collect(), frame.rows().collect()));
        let got = got.map_err(|rejected| match rejected {
            Rejected::Stale => "stale",
            Rejected::NoBaseline => "no_baseline",
            Rejected::Mismatch | Rejected::Malformed(_) => "mismatch",
        });
        assert_eq!(got, expected.map(rows_at), "{name}");
        let outcome = expected.map_or_else(Value::from, |tick| {
            let (walkers, chests) = rows_at(tick);
            json!({ "tick": tick, "last_input": tick * 3, "rows": { "walker": walkers, "chest": chests } })
        });
        json!({ "name": name, "bytes": hex::encode(bytes), "outcome": outcome, "then_ack_tick": receiver.ack().tick })
    };
    let snapshots: Vec<_> = stay().into_iter().map(case).collect();
    let (layout, huge) = (layout(), oversized());
    check("snapshots", json!({ "incarnation": INCARNATION, "layout": layout, "snapshots": snapshots, "huge": huge }));
}
