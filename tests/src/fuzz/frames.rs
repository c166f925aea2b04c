//! Snapshots, and the pulses between gateway, host and rooms. What can be read must read the same once written again.

use pulsegate::stream::{Incoming, Outgoing, Pulse, Sends};
use pulsegate::world::{Item, Note, RoomPulses};
use pulsegate_shared::bytes::Reader;
use pulsegate_shared::protocol::account::Identity;
use pulsegate_shared::protocol::login::{Goodbye, Ping};
use pulsegate_shared::protocol::{Envelope, LOBBY, decode, encode};
use pulsegate_shared::snapshot::{Layout, Receiver, Span, decode_view, encode_view};

use super::files::tank_battle;
use super::{join, split};

/// The first part is a layout, and the others are the snapshots of one stay.
pub fn snapshots(input: &[u8]) {
    let parts = split(input);
    let (Ok(layout), Some(&&[low, high, ..])) = (decode::<Layout>(parts[0]), parts.get(1)) else { return };
    let can_be_written = layout.0.iter().flat_map(|kind| kind.fields.iter()).all(|field| field.bits <= 32);
    let mut receiver = Receiver::new(layout, u16::from_le_bytes([low, high]));
    for snapshot in &parts[1..] {
        let Some(frame) = receiver.receive(snapshot).ok().filter(|_| can_be_written) else { continue };
        for (_, view) in &frame.views {
            let (span, mut bytes) = (Span { tick: frame.tick, age: 0 }, Vec::new());
            encode_view(&frame.layout, None, view, span, true, &mut bytes);
            assert!(decode_view(&frame.layout, None, span, &bytes).as_ref() == Ok(view));
        }
    }
}

pub fn snapshot_seeds() -> Vec<Vec<u8>> {
    let mut game = tank_battle();
    let mut parts = vec![encode(&*game.frame(0).layout), game.snapshot(0, None)];
    for _ in 0..3 {
        let baseline = game.tick();
        parts.push(game.input(0, 26).run_ticks(2).snapshot(0, Some(baseline)));
    }
    vec![join(&parts)]
}

/// The same bytes as each of the three kinds of stream.
pub fn pulse(input: &[u8]) {
    let (pulse, mut again) = (Pulse(input.to_vec()), Pulse::default());
    pulse.items().flatten().for_each(|(conn, item)| again.push(conn, item));
    assert!(again.items().map(Result::unwrap).eq(pulse.items().flatten()));

    let (sends, mut again) = (Sends(input.to_vec()), Sends::default());
    sends.items().flatten().for_each(|(conn, item)| again.push(conn, item));
    assert!(again.items().map(Result::unwrap).eq(sends.items().flatten()));

    RoomPulses::parse(input).for_each(|(_, items)| read_items(items));
}

pub(super) fn read_items(items: &[u8]) {
    let mut reader = Reader(items);
    while let Ok(item) = Item::decode(&mut reader) {
        let mut again = Vec::new();
        item.encode(&mut again);
        assert_eq!(Item::decode(&mut Reader(&again)), Ok(item));
    }
}

pub fn pulse_seeds() -> Vec<Vec<u8>> {
    let who = Identity { id: 3, name: "Ada".into(), guest: false, session: 1 };
    let (ping, inputs) = (Envelope::request(LOBBY, 1, &Ping {}), [1, 0, 9]);
    let (mut pulse, mut sends, mut rooms) = (Pulse::default(), Sends::default(), RoomPulses::default());
    pulse.push(0, Incoming::Opened(who.clone()));
    for item in [Incoming::Message(&ping), Incoming::Inputs(&inputs), Incoming::Closed { quit: true }] {
        pulse.push(0, item);
    }
    for item in [Outgoing::Message(&ping), Outgoing::Snapshot(&inputs), Outgoing::Dismiss(Goodbye::Full)] {
        sends.push(1, item);
    }
    sends.push(1, Outgoing::Released);
    let mut items = Vec::new();
    Item::Note(Note::Connected { who, greeting: 1 }).encode(&mut items);
    Item::Request { seat: 1, envelope: &ping }.encode(&mut items);
    Item::Input { seat: 1, skipped: 0, controls: 8, lag: 2 }.encode(&mut items);
    rooms.push(2, &items);
    vec![pulse.0, sends.0, rooms.0]
}
