//! Envelopes and input frames.

use pulsegate_shared::inputs::{Ack, INPUTS_PER_FRAME_MAX, Input, InputFrame, Packed};
use pulsegate_shared::link::CLOSE_CODE_BASE;
use pulsegate_shared::protocol::account::Identity;
use pulsegate_shared::protocol::login::{Goodbye, Hello, MapOffer, ModeOffer, Ping, Welcome};
use pulsegate_shared::protocol::matches::{Entered, Left, Parting, Placed, Play};
use pulsegate_shared::protocol::{
    Answer, Envelope, Header, LOBBY, PROTOCOL_VERSION, REQUESTS_IN_FLIGHT_MAX, Refusal, decode, encode, module,
};
use pulsegate_tests::vectors::check;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Reads `packed` as an envelope of `T`, from MessagePack and again from its JSON.
fn envelope<T: Serialize + DeserializeOwned>(name: &str, packed: &[u8]) -> Value {
    let json = serde_json::to_value(decode::<Envelope<T>>(packed).unwrap()).unwrap();
    assert_eq!(encode(&serde_json::from_str::<Envelope<T>>(&json.to_string()).unwrap()), packed, "{name}");
    json!({ "name": name, "json": json, "message_pack": hex::encode(packed) })
}

#[test]
fn envelopes() {
    let account = Identity { id: 70_000, name: "Zoë 星".into(), guest: false, session: 3 };
    let maps = vec![MapOffer { name: "river".into(), title: "River Crossing".into(), seats: 10, in_rotation: true }];
    let modes = vec![ModeOffer { name: "tanks".into(), maps, queues: Vec::new(), options: Vec::new() }];
    let welcome = Welcome { account, greeting: u32::MAX, resumed: false, seated: false, tick_rate: 30, modes };
    let entered = Entered {
        mode: "tanks".into(),
        map: "river".into(),
        incarnation: super::snapshots::INCARNATION,
        seat: Some(4),
        last_input: 12,
        tick_rate: 30,
        layout: super::snapshots::layout(),
        input: Vec::new(),
        briefing: json!({ "depth": -3, "share": 0.5 }),
    };
    let left = Left { why: Parting::Finished, next_round: true, reason: "The round is over.".into() };
    let play = |id, mode: &str| Envelope::request(LOBBY, id, &Play { mode: mode.into(), map: None });
    let (wrong, right) = (play(1, "chess"), play(2, "tanks"));
    let refusal = decode::<Header>(&wrong).unwrap().refuse(Refusal::new(Refusal::NOT_FOUND, "There is no such mode."));
    let answer = decode::<Header>(&right).unwrap().answer(Ok(Placed { area: 300 }));
    let goodbyes = (0..=u8::MAX).filter_map(Goodbye::from_byte).map(|goodbye| {
        json!({ "name": goodbye, "close_code": CLOSE_CODE_BASE + goodbye as u16, "resume": goodbye.invites_resume() })
    });
    let vectors = json!({
        "protocol": PROTOCOL_VERSION,
        "requests_in_flight_max": REQUESTS_IN_FLIGHT_MAX,
        "modules": {
            "login": module::LOGIN, "user": module::USER, "match": module::MATCH,
            "select": module::SELECT, "fight": module::FIGHT, "watch": module::WATCH,
        },
        "goodbyes": goodbyes.collect::<Vec<_>>(),
        "envelopes": [
            envelope::<Welcome>("welcome", &Envelope::event(LOBBY, &welcome)),
            envelope::<Hello>("hello", &Envelope::event(LOBBY, &Hello { greeting: welcome.greeting })),
            envelope::<Play>("wrong request", &wrong),
            envelope::<Answer<Placed>>("refusal", &refusal),
            envelope::<Play>("request", &right),
            envelope::<Answer<Placed>>("answer", &answer),
            envelope::<Ping>("empty request", &Envelope::request(LOBBY, 3, &Ping {})),
            envelope::<Entered>("entered", &Envelope::event(300, &entered)),
            envelope::<Left>("left", &Envelope::event(300, &left)),
        ],
    });
    check("envelopes", vectors);
}

/// `inputs` are each one's controls and seen tick.
fn input_frame(name: &str, (incarnation, tick): (u16, u32), first: u32, inputs: &[(u32, u32)]) -> Value {
    let number = |(&(controls, seen_tick), number)| Input { number, controls: Packed::from(controls), seen_tick };
    let inputs: Vec<_> = inputs.iter().zip(first..=u32::MAX).map(number).collect();
    let (ack, mut bytes) = (Ack { incarnation, tick }, Vec::new());
    InputFrame::encode(ack, &inputs, &mut bytes);
    let read = InputFrame::decode(&bytes).unwrap();
    assert_eq!((read.ack, read.inputs()), (ack, &inputs[inputs.len().saturating_sub(INPUTS_PER_FRAME_MAX)..]));
    let show = |it: &Input<Packed>| json!({ "number": it.number, "controls": it.controls, "seen_tick": it.seen_tick });
    let inputs: Vec<_> = inputs.iter().map(show).collect();
    json!({ "name": name, "ack": { "incarnation": incarnation, "tick": tick }, "inputs": inputs, "bytes": hex::encode(bytes) })
}

#[test]
fn input_frames() {
    let backlog: Vec<_> = (0..11).map(|step| (step, 990 + step)).collect();
    let frames = [
        input_frame("asks for the whole view", (1, 0), 1, &[]),
        input_frame("an acknowledgement alone", (258, 300), 1, &[]),
        input_frame("two inputs", (258, 300), 5, &[(10, 297), (26, 298)]),
        input_frame("seen ahead of the acknowledgement", (7, 0), 128, &[(0, 16_384)]),
        input_frame("only the newest eight are sent", (7, 1000), 120, &backlog),
        input_frame("the largest values", (u16::MAX, u32::MAX), u32::MAX, &[(u32::MAX, u32::MAX - 6)]),
    ];
    check("input-frames", json!({ "frames": frames }));
}
