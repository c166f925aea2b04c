//! Both ends of an open link, whose peer has the keys and says anything.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use pulsegate_shared::bytes::Reader;
use pulsegate_shared::inputs::{Ack, Input, InputFrame};
use pulsegate_shared::link::{ClientLink, DATAGRAM_BYTES_MAX, Heard, LaneKind, MessageKind, ServerLink};
use pulsegate_shared::protocol::matches::Announcement;
use pulsegate_shared::protocol::{Envelope, Header, LOBBY, decode};

use super::{join, split};
use crate::sealing::{KEYS, seal, ticket, unseal};

const CLIENT: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 2);
/// Above the counters of the handshake.
const FIRST_COUNTER: u32 = 10;
const LANE_FLAG: u8 = 4;

struct Ends {
    client: ClientLink,
    server: ServerLink,
    now: Instant,
}

impl Ends {
    /// The server has sent a few chunks, so that there is something to acknowledge.
    fn open(lane: LaneKind) -> Self {
        let (now, mut sent) = (Instant::now(), Vec::new());
        let (mut client, mut server) = (ClientLink::new(&ticket(lane), now).unwrap(), ServerLink::new(&KEYS, now));
        for _knock_then_echo in 0..2 {
            client.transmit(now, |datagram| sent = datagram.to_vec());
            let payload = server.unseal(&mut sent).unwrap();
            server.receive(now, CLIENT, payload, |reply| client.receive(now, &mut reply.to_vec()).unwrap()).unwrap();
        }
        server.open(now, lane);
        let message = Envelope::event(LOBBY, &Announcement { text: "a".repeat(1100) });
        server.send(MessageKind::Envelope, &message).unwrap();
        client.send_message(&message).unwrap();
        server.flush(now, &[], |_| {});
        Self { client, server, now }
    }

    /// Gives the payloads that the client and the server then send.
    fn hear(&mut self, counter: u32, payload: &[u8]) -> [Vec<Vec<u8>>; 2] {
        let Self { client, server, now } = self;
        *now += Duration::from_millis(60);
        _ = server.unseal(&mut payload.to_vec());
        if let Ok(payload) = server.unseal(&mut seal(&KEYS.up_key, counter, payload))
            && let Ok(Heard::Data(inputs)) = server.receive(*now, CLIENT, payload, |_| {})
        {
            _ = InputFrame::decode(inputs);
        }
        while let Ok(Some(message)) = server.next_message() {
            _ = decode::<Header>(message);
        }
        _ = client.receive(*now, &mut seal(&KEYS.down_key, counter, payload));
        while client.next_event().is_some() {}

        let (mut up, mut down) = (Vec::new(), Vec::new());
        client.transmit(*now, |datagram| up.push(opened(&KEYS.up_key, datagram)));
        server.flush(*now, &[], |datagram| down.push(opened(&KEYS.down_key, datagram)));
        [up, down]
    }
}

fn opened(key: &[u8; 16], datagram: &[u8]) -> Vec<u8> {
    assert!(datagram.len() <= DATAGRAM_BYTES_MAX);
    unseal(key, datagram)
}

fn hear_all(lane: LaneKind, payloads: impl Iterator<Item = Vec<u8>>) {
    let mut ends = Ends::open(lane);
    (FIRST_COUNTER..).zip(payloads).for_each(|(counter, payload)| _ = ends.hear(counter, &payload));
}

/// Each part is a payload.
pub fn datagrams(input: &[u8]) {
    hear_all(LaneKind::Renet, split(input).into_iter().map(<[u8]>::to_vec));
}

/// The first byte picks the library, and each part after it is a lane packet.
pub fn lane(input: &[u8]) {
    let Some((kind, packets)) = input.split_first() else { return };
    let payload = |packet: &[u8]| [&[LANE_FLAG], &(packet.len() as u16).to_le_bytes()[..], packet, &[0, 0]].concat();
    hear_all(LaneKind::ALL[usize::from(*kind) % LaneKind::ALL.len()], split(packets).into_iter().map(payload));
}

/// What an honest client sends, and what the server says to that.
fn conversation(lane: LaneKind) -> Vec<Vec<u8>> {
    let (mut ends, mut inputs) = (Ends::open(lane), Vec::new());
    InputFrame::encode(
        Ack { incarnation: 1, tick: 9 },
        &[Input { number: 1, controls: 8u32, seen_tick: 7 }],
        &mut inputs,
    );
    ends.client.send_inputs(&inputs);
    let [mut said, _] = ends.hear(FIRST_COUNTER, &[0]);
    for (counter, payload) in (FIRST_COUNTER + 1..).zip(said.clone()) {
        let [_, answers] = ends.hear(counter, &payload);
        said.extend(answers);
    }
    said
}

pub fn datagram_seeds() -> Vec<Vec<u8>> {
    let controls = [[&[0x80][..], &[7; 8]].concat(), [&[0x81][..], &[7; 8]].concat(), vec![0x82, 0]];
    vec![join(&conversation(LaneKind::Renet)), join(&controls)]
}

pub fn lane_seeds() -> Vec<Vec<u8>> {
    let packets_of = |payload: Vec<u8>| {
        let stamps = 2 * (payload[0] & 3).count_ones() as usize;
        let mut reader = Reader(if payload[0] & LANE_FLAG == 0 { &[] } else { &payload[1 + stamps..] });
        let next = || reader.u16().ok().filter(|len| *len > 0).map(|len| reader.take(len.into()).unwrap().to_vec());
        std::iter::from_fn(next).collect::<Vec<_>>()
    };
    let seed = |(kind, lane): (u8, LaneKind)| {
        [vec![kind], join(&conversation(lane).into_iter().flat_map(packets_of).collect::<Vec<_>>())].concat()
    };
    (0..).zip(LaneKind::ALL).map(seed).collect()
}
