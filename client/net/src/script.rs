//! What a server would send, for tests that play its part by hand.

use pulsegate_wire::bytes::{put_block, put_varint};
use pulsegate_wire::inputs::InputFrame;
use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::login::{Hello, Welcome};
use pulsegate_wire::protocol::matches::{Entered, Left, Parting};
use pulsegate_wire::protocol::{AreaId, Envelope, Header, LOBBY, Refusal, UnitId, decode};
use pulsegate_wire::row;
use pulsegate_wire::snapshot::{EVERYONE, FrameHeader, Kind, Layout, Row, Span, View, encode_view};
use serde::Serialize;

use crate::session::Session;

pub const SEAT: UnitId = 4;
pub const INCARNATION: u16 = 9;

row! {
    pub struct TankRow = "tank" { x: i32 = Number(4), y: i32 = Number(4), hp: u32 = Number(4), last_input: u32 = Number(4), }
}

pub fn identity() -> Identity {
    Identity { id: 1, name: "Ada".into(), guest: true, session: 3 }
}

pub fn welcome(resumed: bool, seated: bool) -> Vec<u8> {
    let welcome = Welcome { account: identity(), greeting: 7, resumed, seated, tick_rate: 30, modes: Vec::new() };
    Envelope::event(LOBBY, &welcome)
}

fn layout() -> Layout {
    Layout(vec![Kind::of::<TankRow>()])
}

pub fn entered(area: AreaId, last_input: u32, briefing: impl Serialize) -> Vec<u8> {
    let entered = Entered {
        mode: "tanks".into(),
        map: "open".into(),
        incarnation: INCARNATION,
        seat: Some(SEAT),
        last_input,
        tick_rate: 30,
        layout: layout(),
        input: Vec::new(),
        briefing: serde_json::to_value(briefing).unwrap(),
    };
    Envelope::event(area, &entered)
}

pub fn left(area: AreaId, why: Parting, next_round: bool) -> Vec<u8> {
    Envelope::event(area, &Left { why, next_round, reason: String::new() })
}

/// A whole view of the seat's tank, with its checksum last.
pub fn snapshot(tick: u32, tank: &TankRow) -> Vec<u8> {
    let (mut view, mut words) = (View::empty(&layout()), vec![0; TankRow::FIELDS.len()]);
    tank.write(&mut words);
    std::sync::Arc::make_mut(&mut view.0[0]).set(SEAT, &words);
    let (mut snapshot, mut block) = (Vec::new(), Vec::new());
    FrameHeader { incarnation: INCARNATION, tick, age: 0, last_input: tank.last_input }.encode(&mut snapshot);
    encode_view(&layout(), None, &view, Span { tick, age: 0 }, true, &mut block);
    put_varint(&mut snapshot, EVERYONE);
    put_block(&mut snapshot, &block);
    snapshot
}

pub fn tank(last_input: u32) -> TankRow {
    TankRow { x: 100, y: 100, hp: 100, last_input }
}

/// Welcomed, with its hello sent.
pub fn online() -> Session {
    let mut session = Session::default();
    session.receive_envelope(welcome(false, false));
    let hello: Envelope<Hello> = decode(session.next_envelope().unwrap().leak()).unwrap();
    assert_eq!(hello.message.greeting, 7);
    session
}

pub fn sent(session: &mut Session) -> Vec<Header<'static>> {
    std::iter::from_fn(|| session.next_envelope()).map(|envelope| decode(envelope.leak()).unwrap()).collect()
}

/// A hello has the id 0.
pub fn sent_ids(session: &mut Session) -> Vec<u32> {
    sent(session).iter().map(|header| header.id).collect()
}

pub fn answer(session: &mut Session, request: &Header, result: Result<impl Serialize, Refusal>) {
    session.receive_envelope(request.answer(result));
}

pub fn input_frame(session: &mut Session) -> Option<InputFrame> {
    session.next_input_frame().map(|frame| InputFrame::decode(frame).unwrap())
}
