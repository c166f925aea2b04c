//! Both ends of a link, joined by a lossy network on a fake clock.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::lossy::{Conditions, LossyLink};
use super::payload::Control;
use super::seal::{Cipher, Draft, PAYLOAD_BYTES_MAX};
use super::*;
use crate::protocol::account::Ticket;
use crate::protocol::login::Goodbye;
use crate::protocol::{DATAGRAM_SNAPSHOT_BYTES_MAX, PROTOCOL_VERSION, REQUEST_BYTES_MAX};

const TICK: Duration = Duration::from_millis(25);
const KEYS: LinkKeys = LinkKeys { link: 0x0403_0201, up_key: [0x11; 16], down_key: [0x22; 16], challenge_key: [3; 16] };

fn address(port: u16) -> SocketAddr {
    ([192, 0, 2, 1], port).into()
}

fn client(lane: LaneKind, now: Instant) -> ClientLink {
    let LinkKeys { link, up_key, down_key, .. } = KEYS;
    let (udp, ws, lane) = (address(9).to_string(), "/ws".into(), lane.name().into());
    let ticket = Ticket { protocol: PROTOCOL_VERSION, link, up_key, down_key, udp, ws, lane, expires_in_s: 9 };
    ClientLink::new(&ticket, now).unwrap()
}

/// Seals any payload, as a peer that holds the keys could.
fn sealed(cipher: &mut Cipher, payload: &[u8]) -> Vec<u8> {
    let (mut draft, mut datagram) = (Draft::new(payload[0]), Vec::new());
    draft.put(&payload[1..]);
    cipher.seal(&mut draft, &mut |bytes| datagram = bytes.to_vec());
    datagram
}

struct Pair {
    now: Instant,
    lane: LaneKind,
    client: ClientLink,
    client_address: SocketAddr,
    server: ServerLink,
    is_open: bool,
    up: LossyLink<(SocketAddr, Vec<u8>)>,
    down: LossyLink<(SocketAddr, Vec<u8>)>,
    snapshot: Vec<u8>,
    events: Vec<LinkEvent>,
    requests: Vec<Vec<u8>>,
    input_frames: usize,
    sizes_up: Vec<usize>,
    sizes_down: Vec<usize>,
}

impl Pair {
    fn new(lane: LaneKind, seed: u64, conditions: Conditions) -> Self {
        let now = Instant::now();
        Self {
            now,
            lane,
            client: client(lane, now),
            client_address: address(1),
            server: ServerLink::new(&KEYS, now),
            is_open: false,
            up: LossyLink::new(seed * 2, conditions),
            down: LossyLink::new(seed * 2 + 1, conditions),
            snapshot: Vec::new(),
            events: Vec::new(),
            requests: Vec::new(),
            input_frames: 0,
            sizes_up: Vec::new(),
            sizes_down: Vec::new(),
        }
    }

    fn open(lane: LaneKind, seed: u64, conditions: Conditions) -> Self {
        let mut pair = Self::new(lane, seed, conditions);
        pair.run(120);
        assert_eq!(std::mem::take(&mut pair.events), [LinkEvent::Opened], "seed {seed}");
        (pair.sizes_up, pair.sizes_down) = Default::default();
        pair
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.now += TICK;
            self.run_client();
            self.run_server();
        }
    }

    fn run_client(&mut self) {
        while let Some((to, mut datagram)) = self.down.receive(self.now) {
            if to == self.client_address {
                assert!(matches!(self.client.receive(self.now, &mut datagram), Ok(()) | Err(Dropped::Replayed)));
            }
        }
        self.client.transmit(self.now, |datagram| {
            self.sizes_up.push(datagram.len());
            self.up.send(self.now, (self.client_address, datagram.to_vec()));
        });
        self.events.extend(std::iter::from_fn(|| self.client.next_event()));
    }

    fn run_server(&mut self) {
        let now = self.now;
        while let Some((from, mut datagram)) = self.up.receive(now) {
            let Ok(payload) = self.server.unseal(&mut datagram) else { continue };
            match self.server.receive(now, from, payload, |reply| self.down.send(now, (from, reply.to_vec()))).unwrap()
            {
                Heard::Verified if !self.is_open => {
                    self.server.open(now, self.lane);
                    self.is_open = true;
                }
                Heard::Data(frame) => self.input_frames += usize::from(!frame.is_empty()),
                _ => {}
            }
            while let Some(request) = self.server.next_message().unwrap() {
                self.requests.push(request.to_vec());
            }
        }
        let to = self.server.address();
        self.server.flush(now, &std::mem::take(&mut self.snapshot), |datagram| {
            self.sizes_down.push(datagram.len());
            self.down.send(now, (to.unwrap(), datagram.to_vec()));
        });
    }
}

fn awful() -> Conditions {
    Conditions { loss: 0.2, duplication: 0.1, delay: Duration::from_millis(50), jitter: Duration::from_millis(60) }
}

#[test]
fn the_wire_bytes_are_pinned() {
    let mut pair = Pair::new(LaneKind::Laminar, 0, Conditions::default());
    let (now, from) = (pair.now, pair.client_address);
    let mut transcript = Vec::new();
    let mut exchange = |pair: &mut Pair| {
        let (mut up, mut down) = (Vec::new(), Vec::new());
        pair.client.transmit(now, |datagram| up = datagram.to_vec());
        transcript.push(hex::encode(&up));
        let payload = pair.server.unseal(&mut up).unwrap();
        if pair.server.receive(now, from, payload, |reply| down = reply.to_vec()) == Ok(Heard::Verified) {
            pair.server.open(now, LaneKind::Laminar);
            pair.server.send(MessageKind::Envelope, b"hi").unwrap();
            pair.server.flush(now, b"snap", |datagram| down = datagram.to_vec());
        }
        transcript.push(hex::encode(&down));
        pair.client.receive(now, &mut down).unwrap();
    };
    exchange(&mut pair);
    exchange(&mut pair);
    assert_eq!(
        transcript,
        [
            "01020304000000007e3039df3362aa6eca3f6f99f13377f312",
            "01020304000000005d55f84f948a7e23b6c613b181d450bac9bad1aa6cba0baa2a",
            "01020304010000002cb70059b45c6ed140b521f1acdbcd89f72a37d592385a91a4",
            "010203040100000068a709e7f7834917410625fce8aa4bbb930ef82979fb6c409a01626b1376045a5217fc609b8a5fcbee0e6ff60a8928ab44"
        ]
    );
}

#[test]
fn messages_and_big_snapshots_keep_one_order_on_an_awful_link() {
    for lane in LaneKind::ALL {
        for seed in 0..10 {
            let mut pair = Pair::open(lane, seed, awful());
            let (mut sent_down, mut sent_up) = (Vec::new(), Vec::new());
            for round in 0..60_usize {
                let bytes = vec![round as u8; round * 997 % (REQUEST_BYTES_MAX + 1)];
                pair.client.send_message(&bytes).unwrap();
                sent_up.push(bytes.clone());
                pair.server.send(MessageKind::Envelope, &bytes).unwrap();
                pair.server.send(MessageKind::Snapshot, &[round as u8; 3000]).unwrap();
                sent_down.extend([LinkEvent::Message(bytes), LinkEvent::Snapshot(vec![round as u8; 3000])]);
                pair.run(2);
            }
            pair.run(600);
            assert!(pair.events == sent_down && pair.requests == sent_up, "seed {seed}");
            assert_eq!((pair.server.queued_bytes(), pair.client.queued_bytes()), (0, 0), "seed {seed}");
        }
    }
}

#[test]
fn play_takes_one_datagram_each_way_per_tick_past_65536_ticks() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::open(lane, 0, Conditions { delay: Duration::from_millis(50), ..Conditions::default() });
        for tick in 0..70_000 {
            if tick % 100 == 0 {
                pair.client.send_message(b"request").unwrap();
                pair.server.send(MessageKind::Envelope, b"event").unwrap();
            }
            pair.client.send_inputs(&[1; 8]);
            pair.snapshot = vec![2; 60];
            pair.run(1);
        }
        assert_eq!((pair.sizes_up.len(), pair.sizes_down.len()), (70_000, 70_000));
        assert_eq!(pair.sizes_down.iter().min(), Some(&(25 + 60)));
        // renet pads small chunks, and repeats its acknowledgements while it waits for one.
        let overhead_bytes = if lane == LaneKind::Laminar { 26 } else { 27 };
        assert!(pair.sizes_down.iter().sum::<usize>() < 70_000 * (overhead_bytes + 60));
        pair.run(4);
        assert_eq!((pair.input_frames, pair.requests.len(), pair.events.len()), (70_000, 700, 70_700));
        assert_eq!(pair.client.round_trip(), Some(Duration::from_millis(100)));
    }
}

#[test]
fn the_biggest_snapshot_and_message_arrive_in_datagrams_of_at_most_1200_bytes() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::open(lane, 0, Conditions::default());
        for len in 0..1100 {
            pair.server.send(MessageKind::Envelope, &vec![1; len]).unwrap();
            pair.snapshot = vec![2; DATAGRAM_SNAPSHOT_BYTES_MAX];
            pair.run(1);
        }
        pair.server.send(MessageKind::Envelope, &vec![3; MESSAGE_BYTES_MAX]).unwrap();
        pair.run(200);
        assert_eq!(pair.events.len(), 2201);
        assert!(pair.events[2200] == LinkEvent::Message(vec![3; MESSAGE_BYTES_MAX]));
        assert_eq!(pair.sizes_down.iter().max(), Some(&DATAGRAM_BYTES_MAX));
    }
}

fn numbered(number: usize, len: usize) -> Vec<u8> {
    (0..len).map(|at| (number * 31 + at * at / 7) as u8).collect()
}

#[test]
fn a_big_snapshot_comes_on_the_lane_once_and_then_in_pieces_of_which_any_one_may_be_lost() {
    let mut pair = Pair::open(LaneKind::Renet, 0, Conditions::default());
    pair.snapshot = numbered(0, 3000);
    pair.run(5);
    assert_eq!(std::mem::take(&mut pair.events), [LinkEvent::Snapshot(numbered(0, 3000))]);
    for (len, count) in [(1101, 3), (4400, 5), (4401, 7), (super::UNRELIABLE_SNAPSHOT_BYTES_MAX, 20)] {
        for lost in 0..=count {
            let mut datagrams = Vec::new();
            pair.server.flush(pair.now, &numbered(lost, len), |datagram| datagrams.push(datagram.to_vec()));
            assert_eq!((datagrams.len(), pair.server.queued_bytes()), (count, 0));
            for (_, datagram) in datagrams.iter_mut().enumerate().rev().filter(|(index, _)| *index != lost) {
                pair.client.receive(pair.now, datagram).unwrap();
            }
            assert!(pair.client.next_event() == Some(LinkEvent::Snapshot(numbered(lost, len))), "{len} less {lost}");
            assert_eq!(pair.client.next_event(), None);
        }
    }
}

#[test]
fn pieces_that_are_lost_repeated_and_reordered_never_make_a_wrong_snapshot() {
    let mut pair = Pair::open(LaneKind::Laminar, 1, awful());
    let sent: Vec<_> = (0..600).map(|number| numbered(number, 1200 + number * 9)).collect();
    for snapshot in &sent {
        pair.snapshot = snapshot.clone();
        pair.run(1);
    }
    assert!(pair.events.iter().all(|event| matches!(event, LinkEvent::Snapshot(bytes) if sent.contains(bytes))));
    assert!(pair.events.len() > 400, "{} came", pair.events.len());
}

#[test]
fn a_piece_that_fits_no_snapshot_is_refused() {
    let mut pair = Pair::open(LaneKind::Renet, 0, Conditions::default());
    let mut cipher = Cipher::new(KEYS.link, &KEYS.down_key, &KEYS.up_key);
    (0..100).for_each(|_| _ = sealed(&mut cipher, &[0]));
    for piece in [
        &[0x83, 0, 0, 0, 0, 0][..],
        &[0x83, 0, 0, 255, 255, 0, 1],
        &[0x83, 0, 0, 1, 0, 2, 1],
        &[0x83, 0, 0, 2, 0, 0, 1],
    ] {
        assert!(matches!(pair.client.receive(pair.now, &mut sealed(&mut cipher, piece)), Err(Dropped::Malformed(_))));
    }
    assert_eq!(pair.client.next_event(), None);
}

#[test]
fn oversized_messages_and_a_full_queue_are_refused() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::open(lane, 0, Conditions::default());
        let too_big = |bytes_max| Err(SendError::TooBig { bytes_max });
        assert_eq!(pair.client.send_message(&[0; REQUEST_BYTES_MAX + 1]), too_big(REQUEST_BYTES_MAX));
        let mut send = |len| pair.server.send(MessageKind::Envelope, &vec![0; len]);
        assert_eq!(send(MESSAGE_BYTES_MAX + 1), too_big(MESSAGE_BYTES_MAX));
        assert_eq!([send(MESSAGE_BYTES_MAX), send(MESSAGE_BYTES_MAX)], [Ok(()), Err(SendError::QueueFull)]);
    }
}

#[test]
fn an_idle_link_sends_only_keepalives_and_stays_open() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::open(lane, 0, Conditions::default());
        pair.run(40 * 60);
        assert_eq!((pair.sizes_up.len(), pair.sizes_down.len()), (60, 120));
        assert!(pair.client.is_open() && pair.server.lapse(pair.now).is_none());
    }
}

#[test]
fn the_client_notices_silence_in_three_seconds_and_the_server_in_ten() {
    let mut pair = Pair::open(LaneKind::Laminar, 0, Conditions::default());
    (pair.up.conditions.loss, pair.down.conditions.loss) = (1.0, 1.0);
    pair.run(95);
    assert_eq!(pair.events, []);
    pair.run(26);
    assert_eq!(pair.events, [LinkEvent::Closed(Goodbye::TimedOut)]);
    assert_eq!((pair.client.wake_at(), pair.server.lapse(pair.now)), (None, None));
    pair.run(280);
    assert_eq!(pair.server.lapse(pair.now), Some(Goodbye::TimedOut));
}

#[test]
fn a_link_follows_its_client_to_a_new_address() {
    for lane in LaneKind::ALL {
        let mut pair = Pair::open(lane, 0, Conditions::default());
        pair.client_address = address(2);
        pair.server.send(MessageKind::Envelope, b"follow").unwrap();
        pair.run(60);
        assert_eq!(pair.server.address(), Some(address(2)));
        assert_eq!(pair.events, [LinkEvent::Message(b"follow".to_vec())]);
    }
}

#[test]
fn an_address_is_proved_only_by_the_challenge_that_was_sent_there() {
    let now = Instant::now();
    let mut server = ServerLink::new(&KEYS, now);
    let mut cipher = Cipher::new(KEYS.link, &KEYS.up_key, &KEYS.down_key);
    let mut replies = Vec::new();
    let mut say = |cipher: &mut Cipher, from, payload: &[u8], replies: &mut Vec<Vec<u8>>| {
        let mut datagram = sealed(cipher, payload);
        let payload = server.unseal(&mut datagram).unwrap();
        server.receive(now, from, payload, |reply| replies.push(reply.to_vec())) == Ok(Heard::Verified)
    };
    for _ in 0..100 {
        assert!(!say(&mut cipher, address(1), &[0], &mut replies));
    }
    assert_eq!(replies.iter().map(Vec::len).collect::<Vec<_>>(), [33]);
    let echo = [&[0x81], &cipher.open(&mut replies[0]).unwrap()[1..]].concat();
    assert!(!say(&mut cipher, address(1), &[0x81, 0, 0, 0, 0, 0, 0, 0, 0], &mut replies));
    assert!(!say(&mut cipher, address(2), &echo, &mut replies));
    assert!(say(&mut cipher, address(1), &echo, &mut replies));
}

#[test]
fn a_goodbye_is_repeated_to_a_client_that_missed_it() {
    let mut pair = Pair::open(LaneKind::Laminar, 0, Conditions::default());
    pair.server.close(pair.now, Goodbye::Superseded, |_lost| {});
    pair.run(42);
    assert_eq!(pair.events, [LinkEvent::Closed(Goodbye::Superseded)]);
}

#[test]
fn changed_cut_reflected_and_replayed_datagrams_are_dropped() {
    let now = Instant::now();
    let mut goodbye = Vec::new();
    let mut cipher = Cipher::new(KEYS.link, &KEYS.up_key, &KEYS.down_key);
    Control::Goodbye(Goodbye::Quit).send(&mut cipher, &mut |datagram| goodbye = datagram.to_vec());
    let mut server = ServerLink::new(&KEYS, now);
    for place in 0..goodbye.len() {
        let mut changed = goodbye.clone();
        changed[place] ^= 0x40;
        assert_eq!(server.unseal(&mut changed).err(), Some(Dropped::BadSeal));
        assert!(server.unseal(&mut goodbye.clone()[..place]).is_err());
    }
    assert_eq!(client(LaneKind::Laminar, now).receive(now, &mut goodbye.clone()), Err(Dropped::BadSeal));
    assert!(server.unseal(&mut goodbye.clone()).is_ok());
    assert_eq!(server.unseal(&mut goodbye).err(), Some(Dropped::Replayed));
}

#[test]
fn the_lossy_link_follows_its_conditions_and_its_seed() {
    let now = Instant::now();
    let arrivals = |seed| {
        let mut link = LossyLink::new(seed, awful());
        (0..10_000).for_each(|number| link.send(now, number));
        assert!(link.next_arrival() >= Some(now + awful().delay) && link.receive(now).is_none());
        std::iter::from_fn(|| link.receive(now + awful().delay + awful().jitter)).collect::<Vec<u32>>()
    };
    assert!((8600..9000).contains(&arrivals(1).len()) && !arrivals(1).is_sorted());
    assert!(arrivals(1) == arrivals(1) && arrivals(1) != arrivals(2));
}

fn garbage_payload() -> impl Strategy<Value = Vec<u8>> {
    let first = prop_oneof![0..8u8, 0x80..0x84u8];
    let rest =
        prop_oneof![prop::collection::vec(0..4u8, 0..20), prop::collection::vec(any::<u8>(), 0..PAYLOAD_BYTES_MAX),];
    (first, rest).prop_map(|(first, rest)| [vec![first], rest].concat())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn unsealed_garbage_is_dropped(mut bytes in prop::collection::vec(any::<u8>(), 0..1400)) {
        bytes.iter_mut().zip(KEYS.link.to_le_bytes()).for_each(|(byte, id)| *byte = id);
        prop_assert!(ServerLink::new(&KEYS, Instant::now()).unseal(&mut bytes).is_err());
    }

    #[test]
    fn sealed_garbage_panics_neither_end(payloads in prop::collection::vec(garbage_payload(), 1..40)) {
        let Pair { now, mut client, mut server, .. } = Pair::open(LaneKind::ALL[payloads.len() % 2], 0, Conditions::default());
        let mut up = Cipher::new(KEYS.link, &KEYS.up_key, &KEYS.down_key);
        let mut down = Cipher::new(KEYS.link, &KEYS.down_key, &KEYS.up_key);
        for _ in 0..20 {
            // Past the counters that opening the link used.
            sealed(&mut up, &[0]);
            sealed(&mut down, &[0]);
        }
        for payload in payloads {
            let _ = client.receive(now, &mut sealed(&mut down, &payload));
            client.transmit(now, |_| {});
            match server.unseal(&mut sealed(&mut up, &payload)) {
                Ok(payload) => drop(server.receive(now, address(1), payload, |_| {})),
                Err(dropped) => prop_assert!(matches!(dropped, Dropped::Malformed(_))),
            }
            while let Ok(Some(_)) = server.next_message() {}
            server.flush(now, &[], |_| {});
        }
    }
}
