//! Rows, inputs, events and bad arguments.

use std::ffi::{CStr, CString};
use std::mem::offset_of;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use pulsegate_c::*;
use pulsegate_wire::bytes::{put_block, put_varint};
use pulsegate_wire::glam::Vec3;
use pulsegate_wire::row;
use pulsegate_wire::snapshot::{FrameHeader, Kind, Layout, Row, Span, View, encode_view};
use serde_json::{Value, json};

macro_rules! shape {
    ($name:expr, $type:ty { $($member:ident: $kind:expr),* }) => {{
        let fields = vec![$(PgField {
            name: concat!(stringify!($member), "\0").as_ptr().cast(),
            kind: $kind,
            offset: offset_of!($type, $member) as u32,
            size: size_of_val(&<$type>::default().$member) as u32,
        }),*].leak();
        PgShape { name: $name, fields: fields.as_ptr(), field_count: fields.len() as u32, size: size_of::<$type>() as u32 }
    }};
}

fn connect(options: PgOptions) -> u64 {
    let mut client = 0;
    assert_eq!(unsafe { pg_connect(&options, &mut client) }, 0);
    client
}

fn in_room(layout: &Value, input: &Value) -> u64 {
    let client = connect(PgOptions { sign_in: PG_OFFLINE, ..PgOptions::default() });
    let message = json!({
        "mode": "m", "map": "m", "incarnation": 258.0, "seat": 7, "last_input": 0, "tick_rate": 3000,
        "layout": layout, "input": input, "briefing": null,
    });
    let envelope = json!({ "type": 2, "area": 1, "command": "entered", "message": message }).to_string();
    assert_eq!(unsafe { pg_feed_envelope(client, CString::new(envelope).unwrap().as_ptr()) }, 0);
    client
}

fn feed(client: u64, snapshot: &[u8]) {
    assert_eq!(unsafe { pg_feed_snapshot(client, snapshot.as_ptr().cast(), snapshot.len() as u32) }, 1);
}

/// Each event's kind, request and name.
fn poll(client: u64) -> Vec<(u32, i32, String)> {
    let mut event = PgEvent::default();
    let next = || unsafe {
        let is_given = pg_poll(client, &mut event) == 1;
        is_given.then(|| (event.kind, event.request, CStr::from_ptr(event.name).to_str().unwrap().into()))
    };
    std::iter::from_fn(next).collect()
}

fn vectors(name: &str) -> Value {
    let path = format!("{}/../../tests/vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The numbers in a vector's value, in order. Some are written as strings.
fn numbers<T: std::str::FromStr>(value: &Value) -> Vec<T> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        Value::Object(axes) => axes.values().flat_map(numbers).collect(),
        Value::String(text) => Vec::from_iter(text.parse().ok()),
        other => Vec::from_iter(other.to_string().parse().ok()),
    }
}

#[test]
fn rows_are_those_of_the_vectors() {
    #[repr(C)]
    #[derive(Default)]
    struct Ship {
        id: u32,
        cargo: [u64; 2],
        debt: i64,
        tilt: i16,
        path: [f32; 6],
        look: [f32; 3],
        turrets: [f32; 2],
        fuel: f32,
    }
    let shape = shape!(
        c"ship".as_ptr(),
        Ship { cargo: PG_U64, debt: PG_I64, tilt: PG_I16, path: PG_VEC2, look: PG_VEC3, turrets: PG_F32, fuel: PG_F32 }
    );
    let vectors = vectors("row-fields");
    let client = in_room(&vectors["layout"], &json!([]));
    for snapshot in vectors["snapshots"].as_array().unwrap() {
        feed(client, &hex::decode(snapshot["bytes"].as_str().unwrap()).unwrap());
        let (mut ship, wanted) = (Ship::default(), &snapshot["ship_7"]);
        assert_eq!(unsafe { pg_row(client, &shape, PG_NEWEST, 7, (&raw mut ship).cast()) }, 1);
        assert_eq!(numbers::<u64>(&wanted["cargo"]), ship.cargo);
        assert_eq!(numbers::<i64>(&json!([wanted["debt"], wanted["tilt"]])), [ship.debt, ship.tilt.into()]);
        let floats = json!([wanted["path"], wanted["look"], wanted["turrets"], wanted["fuel"]]);
        assert_eq!(numbers::<f32>(&floats), [&ship.path[..], &ship.look, &ship.turrets, &[ship.fuel]].concat());
    }
}

#[test]
fn inputs_are_quantised_as_in_the_vectors_and_bound_by_name() {
    #[repr(C)]
    #[derive(Debug, Default, Clone, Copy, PartialEq)]
    struct Pad {
        buttons: u32,
        cursor: [f32; 3],
        aim: f32,
        gear: i8,
        fire: bool,
        unknown: u8,
    }
    let shape = shape!(
        null(),
        Pad { buttons: PG_U32, cursor: PG_VEC3, aim: PG_F32, gear: PG_I8, fire: PG_BOOL, unknown: PG_U8 }
    );
    let pad = |value: &Value, unknown| Pad {
        buttons: numbers(&value["buttons"])[0],
        cursor: numbers::<f32>(&value["cursor"]).try_into().unwrap(),
        aim: numbers(&value["aim"])[0],
        gear: numbers(&value["gear"])[0],
        fire: value["fire"] == true,
        unknown,
    };
    let vectors = vectors("typed-inputs");
    let client = in_room(&json!([]), &vectors["input"]);
    feed(client, &[2, 1, 1, 0, 0]);
    let inputs = vectors["inputs"].as_array().unwrap();
    for input in inputs {
        assert_eq!(unsafe { pg_send_input(client, &shape, std::ptr::from_ref(&pad(&input["given"], 9)).cast()) }, 1);
    }
    let mut pending = vec![Pad::default(); inputs.len()];
    let count = unsafe { pg_pending_inputs(client, &shape, pending.as_mut_ptr().cast(), pending.len() as u32) };
    assert_eq!(count as usize, inputs.len());
    assert_eq!(pending, Vec::from_iter(inputs.iter().map(|input| pad(&input["quantised"], 0))));
    assert_eq!(pg_send_controls(client, 1), PG_BAD_ARGUMENT);
}

row! { struct New = "unit" { added: u8, name: String = Text(7, 9), at: Vec3 = Fixed(0.5), turn: f32 = Angle(4), hp: i32 } }

#[repr(C)]
#[derive(Debug, Default, Clone, Copy, PartialEq)]
struct Old {
    id: u32,
    hp: i32,
    at: [f32; 2],
    turn: f32,
    gone: u8,
    name: [u8; 4],
}

fn old_shape() -> PgShape {
    shape!(c"unit".as_ptr(), Old { hp: PG_I32, at: PG_VEC2, turn: PG_F32, gone: PG_U8, name: PG_TEXT })
}

/// Every unit has this row. Each audience has its list of ids.
fn snapshot(tick: u32, row: &New, audiences: &[&[u32]]) -> Vec<u8> {
    let layout = Layout(vec![Kind::of::<New>()]);
    let (mut bytes, mut words) = (Vec::new(), vec![0; layout.0[0].width() - 1]);
    row.write(&mut words);
    FrameHeader { incarnation: 258, tick, age: 0, last_input: 0 }.encode(&mut bytes);
    for (audience, ids) in audiences.iter().enumerate() {
        let (mut view, mut block) = (View::empty(&layout), Vec::new());
        ids.iter().for_each(|id| Arc::make_mut(&mut view.0[0]).set(*id, &words));
        encode_view(&layout, None, &view, Span { tick, age: 0 }, true, &mut block);
        put_varint(&mut bytes, audience as u32);
        put_block(&mut bytes, &block);
    }
    bytes
}

#[test]
fn an_old_struct_reads_new_rows_merged_by_id_and_within_its_capacity() {
    let client = in_room(&json!([Kind::of::<New>()]), &json!([]));
    let row = New { added: 1, name: "Zoë".into(), at: Vec3::new(1.5, -2.0, 8.0), turn: 0.0, hp: -40 };
    feed(client, &snapshot(1, &row, &[&[3, 9], &[1, 3]]));
    let untouched = Old { gone: 99, ..Old::default() };
    let mut rows = [untouched; 3];
    assert_eq!(unsafe { pg_rows(client, &old_shape(), PG_NEWEST, rows.as_mut_ptr().cast(), 2) }, 3);
    let old = |id| Old { id, hp: -40, at: [1.5, -2.0], turn: 0.0, gone: 0, name: *b"Zo\0\0" };
    assert_eq!(rows, [old(1), old(3), untouched]);
    assert_eq!(unsafe { pg_rows(client, &old_shape(), PG_NEWEST, null_mut(), 0) }, 3);
}

#[test]
fn doubles_are_filled_and_are_refused_as_floats() {
    #[repr(C)]
    #[derive(Debug, Default, PartialEq)]
    struct Wide {
        id: u32,
        hp: f64,
        at: [f64; 3],
    }
    let (client, mut row) = (in_room(&json!([Kind::of::<New>()]), &json!([])), Wide::default());
    feed(client, &snapshot(1, &New { at: Vec3::new(1.5, -2.0, 8.0), hp: 20, ..New::default() }, &[&[3]]));
    let read = [
        shape!(c"unit".as_ptr(), Wide { hp: PG_F32 }),
        shape!(c"unit".as_ptr(), Wide { at: PG_VEC3 }),
        shape!(c"unit".as_ptr(), Wide { hp: PG_F64, at: PG_DVEC3 }),
    ]
    .map(|shape| unsafe { pg_row(client, &shape, PG_NEWEST, 3, (&raw mut row).cast()) });
    assert_eq!(read, [PG_BAD_ARGUMENT, PG_BAD_ARGUMENT, 1]);
    assert_eq!(row, Wide { id: 3, hp: 20.0, at: [1.5, -2.0, 8.0] });
}

#[test]
fn floats_are_interpolated_and_angles_turn_the_short_way() {
    const SIXTEENTH: f32 = std::f32::consts::TAU / 16.0;
    // The real clock moves the playhead, so each stay is polled until that has left its first frame.
    let (state, client) = std::iter::repeat_with(|| {
        let (client, mut state) = (in_room(&json!([Kind::of::<New>()]), &json!([])), PgState::default());
        feed(client, &snapshot(1, &New { turn: 7.0 * SIXTEENTH, hp: 10, ..New::default() }, &[&[7]]));
        poll(client);
        feed(client, &snapshot(1000, &New { at: Vec3::X, turn: -7.0 * SIXTEENTH, ..New::default() }, &[&[7]]));
        while state.shown_tick < 100.0 {
            poll(client);
            unsafe { pg_get_state(client, &mut state) };
        }
        (state, client)
    })
    .find(|(state, _)| state.share > 0.0)
    .unwrap();
    let [before, shown, after] = [PG_BEFORE, PG_INTERPOLATED, PG_AFTER].map(|when| {
        let mut row = Old::default();
        assert_eq!(unsafe { pg_rows(client, &old_shape(), when, (&raw mut row).cast(), 1) }, 1);
        row
    });
    assert_eq!((before.at[0], shown.at[0], after.at[0], shown.hp), (0.0, state.share, 1.0, 10));
    assert!((shown.turn - (7.0 + 2.0 * state.share) * SIXTEENTH).abs() < 1e-5);
}

#[test]
fn a_failed_sign_in_refuses_the_requests_that_waited_and_ends_once() {
    let client = connect(PgOptions { url: c"two words".as_ptr(), ..PgOptions::default() });
    let request = unsafe { pg_request(client, 0, 0, c"ping".as_ptr(), null()) };
    let told = std::iter::repeat_with(|| poll(client)).find(|told| !told.is_empty()).unwrap();
    assert_eq!(told, [(PG_REFUSED, request, "malformed".into()), (PG_ENDED, 0, "malformed".into())]);
    assert!(poll(client).is_empty());
    assert_eq!(unsafe { pg_account_call(client, c"logout".as_ptr(), null()) }, PG_NOT_NOW);
    assert_eq!(unsafe { pg_feed_envelope(client, null()) }, PG_NOT_NOW);
}

#[test]
fn bad_arguments_are_errors_that_name_the_cause() {
    let (client, mut handle, mut row) = (in_room(&json!([]), &json!([])), 0, Old::default());
    let (row, shape) = ((&raw mut row).cast(), old_shape());
    let refused = |code: i32, cause: &str| {
        let said = unsafe { CStr::from_ptr(pg_last_error()) }.to_str().unwrap();
        assert!(code == PG_BAD_ARGUMENT && said.contains(cause), "{code}: {said}");
    };
    let guest = PgOptions { url: c"two words".as_ptr(), ..PgOptions::default() };
    let field = PgField { name: c"x".as_ptr(), kind: PG_I32, offset: 4, size: 4 };
    unsafe {
        refused(pg_connect(null(), &mut handle), "options");
        refused(pg_connect(&guest, null_mut()), "client");
        for (options, cause) in [
            (PgOptions::default(), "url"),
            (PgOptions { url: c"\xff".as_ptr(), ..guest }, "UTF-8"),
            (PgOptions { sign_in: PG_LOGIN, ..guest }, "name"),
            (PgOptions { sign_in: PG_RESUME, ..guest }, "token"),
            (PgOptions { sign_in: 9, ..guest }, "sign in"),
            (PgOptions { transport: 9, ..guest }, "transport"),
            (PgOptions { loss_percent: 101, ..guest }, "loss_percent"),
            (PgOptions { fingerprint: c"xyz".as_ptr(), ..guest }, "fingerprint"),
        ] {
            refused(pg_connect(&options, &mut handle), cause);
        }
        refused(pg_poll(client, null_mut()), "event");
        refused(pg_get_state(client, null_mut()), "state");
        refused(pg_get_token(client, null_mut(), 9), "token");
        refused(pg_request(client, 256, 0, c"x".as_ptr(), null()), "module");
        refused(pg_request(client, 0, 0, null(), null()), "command");
        refused(pg_request(client, 0, 0, c"x".as_ptr(), c"{".as_ptr()), "json");
        refused(pg_account_call(client, c"x".as_ptr(), c"[]".as_ptr()), "object");
        refused(pg_feed_snapshot(client, null(), 1), "snapshot");
        refused(pg_rows(client, null(), PG_NEWEST, row, 1), "shape");
        refused(pg_rows(client, &shape, 9, row, 1), "when");
        refused(pg_rows(client, &shape, PG_NEWEST, null_mut(), 1), "rows");
        refused(pg_row(client, &PgShape { name: null(), ..shape }, PG_NEWEST, 0, row), "name");
        refused(pg_row(client, &PgShape { fields: null(), ..shape }, PG_NEWEST, 0, row), "fields");
        refused(pg_row(client, &PgShape { size: 0, ..shape }, PG_NEWEST, 0, row), "bytes");
        for (field, cause) in [
            (PgField { offset: 0, ..field }, "its id"),
            (PgField { offset: u32::MAX, ..field }, "outside"),
            (PgField { size: 400, ..field }, "outside"),
            (PgField { size: 3, ..field }, "3 bytes"),
            (PgField { kind: 0, ..field }, "kind 0"),
        ] {
            refused(pg_row(client, &PgShape { fields: &field, field_count: 1, ..shape }, PG_NEWEST, 0, row), cause);
        }
        refused(pg_send_input(client, &shape, null()), "input");
        refused(pg_send_input(client, &shape, row), "controls");
    }
    assert_eq!((handle, &poll(client)[0].2), (0, &"entered".into()));
    assert_eq!([pg_close(client, 0), pg_send_controls(client, 0), pg_close(0, 0)], [0, PG_BAD_HANDLE, PG_BAD_HANDLE]);
}
