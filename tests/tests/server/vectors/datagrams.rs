//! A UDP link from its knock to its goodbye, on each lane.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use pulsegate_shared::link::{ClientLink, Heard, LaneKind, LinkEvent, MessageKind, ServerLink};
use pulsegate_shared::protocol::login::{Goodbye, Hello, Ping};
use pulsegate_shared::protocol::{Envelope, LOBBY};
use pulsegate_tests::sealing::{KEYS, ticket, unseal};
use pulsegate_tests::vectors::check;
use serde_json::{Value, json};

const CLIENT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(std::net::Ipv4Addr::LOCALHOST), 2);
const INPUT_FRAME: &[u8] = &[0x02, 0x01, 0x0a, 0x05, 0x0a, 0x06];
const SNAPSHOT: &[u8] = &[0x02, 0x01, 0x0a, 0x00, 0x00];

fn case(lane: LaneKind, name: &str, way: &str, datagram: &[u8], message: &[u8], unreliable: &[u8]) -> Value {
    let payload = unseal(if way == "up" { &KEYS.up_key } else { &KEYS.down_key }, datagram);
    json!({
        "lane": lane.name(), "name": name, "way": way, "datagram": hex::encode(datagram),
        "payload": hex::encode(payload), "message": hex::encode(message), "unreliable": hex::encode(unreliable),
    })
}

fn transcript(lane: LaneKind) -> Vec<Value> {
    let (mut now, mut cases, mut sent) = (Instant::now(), Vec::new(), Vec::new());
    let (mut client, mut server) = (ClientLink::new(&ticket(lane), now).unwrap(), ServerLink::new(&KEYS, now));
    let mut note = |name, way, datagram: &[u8], message: &[u8], unreliable: &[u8]| {
        cases.push(case(lane, name, way, datagram, message, unreliable));
        datagram.to_vec()
    };

    client.transmit(now, |datagram| sent = note("knock", "up", datagram, &[], &[]));
    let mut knock = sent.clone();
    let knock = server.unseal(&mut knock).unwrap();
    server.receive(now, CLIENT, knock, |datagram| sent = note("challenge", "down", datagram, &[], &[])).unwrap();
    client.receive(now, &mut sent).unwrap();
    client.transmit(now, |datagram| sent = note("echo", "up", datagram, &[], &[]));
    let echo = server.unseal(&mut sent).unwrap();
    assert_eq!(server.receive(now, CLIENT, echo, |_| {}), Ok(Heard::Verified));

    let (event, request) = (Envelope::event(LOBBY, &Hello { greeting: 7 }), Envelope::request(LOBBY, 1, &Ping {}));
    server.open(now, lane);
    server.send(MessageKind::Envelope, &event).unwrap();
    now += Duration::from_millis(20);
    let mut down = Vec::new();
    server.flush(now, SNAPSHOT, |datagram| down = note("message and snapshot", "down", datagram, &event, SNAPSHOT));
    client.receive(now, &mut down).unwrap();
    let events: Vec<_> = std::iter::from_fn(|| client.next_event()).collect();
    assert_eq!(events, [LinkEvent::Opened, LinkEvent::Message(event), LinkEvent::Snapshot(SNAPSHOT.into())]);

    client.send_message(&request).unwrap();
    client.send_inputs(INPUT_FRAME);
    now += Duration::from_millis(20);
    client.transmit(now, |datagram| sent = note("message and inputs", "up", datagram, &request, INPUT_FRAME));
    let data = server.unseal(&mut sent).unwrap();
    assert_eq!(server.receive(now, CLIENT, data, |_| {}), Ok(Heard::Data(INPUT_FRAME)));
    assert_eq!(server.next_message(), Ok(Some(&request[..])));

    server.flush(now, &[], |datagram| _ = note("acknowledgement", "down", datagram, &[], &[]));
    server.close(now, Goodbye::Stopping, |datagram| sent = note("goodbye", "down", datagram, &[], &[]));
    client.receive(now, &mut sent).unwrap();
    assert_eq!(client.next_event(), Some(LinkEvent::Closed(Goodbye::Stopping)));
    cases
}

#[test]
fn datagrams() {
    let (up_key, down_key, datagrams) =
        (hex::encode(KEYS.up_key), hex::encode(KEYS.down_key), LaneKind::ALL.map(transcript).concat());
    check("datagrams", json!({ "link": KEYS.link, "up_key": up_key, "down_key": down_key, "datagrams": datagrams }));
}
