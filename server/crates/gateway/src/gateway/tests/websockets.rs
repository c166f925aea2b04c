//! WebSocket links over loopback TCP. The gateway's clock is still fake.

use std::io::{ErrorKind, Write};
use std::net::{TcpListener, TcpStream};

use pulsegate_wire::protocol::{decode, encode};
use serde_json::{Value, json};
use tungstenite::protocol::{CloseFrame, Role};
use tungstenite::{Message, WebSocket};

use super::*;

type Browser = WebSocket<TcpStream>;

fn introduction(ticket: &Ticket) -> Message {
    Message::text(json!({ "link": ticket.link, "key": hex::encode(ticket.up_key) }).to_string())
}

impl Rig {
    fn connect(&mut self, already_read: Vec<u8>) -> Browser {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (client, (server, _)) =
            (TcpStream::connect(listener.local_addr().unwrap()).unwrap(), listener.accept().unwrap());
        client.set_nodelay(true).unwrap();
        client.set_read_timeout(Some(Duration::from_millis(5))).unwrap();
        server.set_nonblocking(true).unwrap();
        self.gateway.door().adopt_websocket(crate::gateway::http::Arrival {
            stream: server,
            tls: None,
            already_read,
            from: HOME,
        });
        WebSocket::from_raw_socket(client, Role::Client, None)
    }

    fn browse(&mut self, account: AccountId, session: u32) -> Browser {
        let mut browser = self.connect(Vec::new());
        browser.send(introduction(&self.ticket(account, session))).unwrap();
        while self.next_item().1 != Item::Opened(account) {}
        browser
    }

    /// Ticks until `find` finds something.
    fn wait<T>(&mut self, mut find: impl FnMut(&mut Self) -> Option<T>) -> T {
        for _ in 0..8 * SECOND {
            if let Some(found) = find(self) {
                return found;
            }
            self.run(1);
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("nothing came");
    }

    fn next_item(&mut self) -> (Conn, Item) {
        self.wait(|rig| (!rig.items.is_empty()).then(|| rig.items.remove(0)))
    }

    fn next_frame(&mut self, browser: &mut Browser) -> Message {
        self.wait(|_| match browser.read() {
            Err(tungstenite::Error::Io(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
            {
                None
            }
            frame => Some(frame.unwrap()).filter(|frame| !frame.is_ping()),
        })
    }

    fn next_json(&mut self, browser: &mut Browser) -> Value {
        serde_json::from_str(self.next_frame(browser).to_text().unwrap()).unwrap()
    }

    fn assert_told(&mut self, browser: &mut Browser, goodbye: Goodbye) {
        let frame = CloseFrame { code: (4000 + goodbye as u16).into(), reason: goodbye.to_string().into() };
        assert_eq!(self.next_frame(browser), Message::Close(Some(frame)));
    }
}

#[test]
fn text_is_transcoded_and_binary_passes_as_it_is() {
    let mut rig = Rig::new();
    let mut browser = rig.browse(0, 1);
    let envelope =
        json!({ "type": 2, "area": 0, "command": "play", "message": { "name": "é\"", "n": [-1, null, 0.5] } });
    browser.send(Message::text(envelope.to_string())).unwrap();
    browser.send(Message::binary(&b"inputs"[..])).unwrap();
    let (0, Item::Message(packed)) = rig.next_item() else { panic!("not a message") };
    assert_eq!(decode::<Value>(&packed).unwrap(), envelope);
    assert_eq!(rig.next_item(), (0, Item::Inputs(b"inputs".into())));

    rig.sends.push(0, Outgoing::Message(&encode(&envelope)));
    rig.sends.push(0, Outgoing::Snapshot(b"small"));
    rig.sends.push(0, Outgoing::Snapshot(&vec![7; 1 << 20]));
    assert_eq!(rig.next_json(&mut browser), envelope);
    assert_eq!(rig.next_frame(&mut browser), Message::binary(&b"small"[..]));
    assert!(rig.next_frame(&mut browser) == Message::binary(vec![7; 1 << 20]));
}

#[test]
fn whole_floats_count_as_integers_and_a_missing_message_as_empty() {
    let mut rig = Rig::new();
    let ticket = rig.ticket(0, 1);
    let mut browser = rig.connect(Vec::new());
    browser
        .send(Message::text(format!(r#"{{"link": {}.0, "key": "{}"}}"#, ticket.link, hex::encode(ticket.up_key))))
        .unwrap();
    assert_eq!(rig.next_item(), (0, Item::Opened(0)));
    let with_floats = r#"{"id": 7.0, "message": {"n": [-2.0, 1e3, 0.5, 1e300]}}"#;
    let expected = [json!({ "id": 7, "message": { "n": [-2, 1000, 0.5, 1e300] } }), json!({ "id": 8, "message": {} })];
    for (text, expected) in [with_floats, r#"{"id": 8}"#].into_iter().zip(expected) {
        browser.send(Message::text(text)).unwrap();
        let (0, Item::Message(packed)) = rig.next_item() else { panic!("not a message") };
        assert_eq!(decode::<Value>(&packed).unwrap(), expected);
    }
}

#[test]
fn frames_that_came_with_the_upgrade_or_arrive_in_pieces_are_read() {
    let mut rig = Rig::new();
    let mut early = WebSocket::from_raw_socket(io::Cursor::new(Vec::new()), Role::Client, None);
    for frame in [introduction(&rig.ticket(0, 1)), Message::text("1"), Message::text("2")] {
        early.send(frame).unwrap();
    }
    let bytes = early.into_inner().into_inner();
    let (early, late) = bytes.split_at(bytes.len() - 5);
    let mut browser = rig.connect(early.to_vec());
    assert_eq!([rig.next_item(), rig.next_item()], [(0, Item::Opened(0)), (0, Item::Message(vec![1]))]);
    for byte in late {
        browser.get_mut().write_all(&[*byte]).unwrap();
        rig.run(1);
    }
    assert_eq!(rig.next_item(), (0, Item::Message(vec![2])));
}

#[test]
fn only_the_codes_1000_and_4000_mean_quit() {
    let mut rig = Rig::new();
    for code in [Some(1000), Some(4000), Some(1001), Some(4006), None] {
        let mut browser = rig.browse(0, 1);
        if let Some(code) = code {
            browser.close(Some(CloseFrame { code: code.into(), reason: "".into() })).unwrap();
            assert!(rig.next_frame(&mut browser).is_close());
        }
        drop(browser);
        assert_eq!(rig.next_item(), (0, Item::Closed { quit: matches!(code, Some(1000 | 4000)) }));
    }
    rig.assert_nothing_is_left();
}

#[test]
fn a_stranger_is_turned_away_without_spoiling_the_ticket() {
    let mut rig = Rig::new();
    let ticket = rig.ticket(0, 1);
    for first in [introduction(&Ticket { up_key: ticket.down_key, ..ticket.clone() }), "{".into(), vec![1].into()] {
        let mut browser = rig.connect(Vec::new());
        browser.send(first).unwrap();
        rig.assert_told(&mut browser, Goodbye::BadTicket);
    }
    let mut silent = rig.connect(Vec::new());
    rig.assert_told(&mut silent, Goodbye::TimedOut);

    let [mut owner, mut copier] = [(); 2].map(|()| rig.connect(Vec::new()));
    owner.send(introduction(&ticket)).unwrap();
    assert_eq!(rig.next_item(), (0, Item::Opened(0)));
    copier.send(introduction(&ticket)).unwrap();
    rig.assert_told(&mut copier, Goodbye::BadTicket);
    rig.assert_nothing_is_left();
}

#[test]
fn links_replace_each_other_across_transports_and_browsers_ignore_the_udp_cap() {
    let mut rig = Rig::with(LaneKind::Laminar, Limits { udp_links_max: 1, ..Limits::new(LaneKind::Laminar, false) });
    rig.join_many(1);
    let mut other = rig.browse(1, 1);
    let mut browser = rig.browse(0, 2);
    assert_eq!(rig.goodbye(0), Some(Goodbye::Superseded));
    rig.join(0, 3);
    rig.assert_told(&mut browser, Goodbye::Superseded);
    rig.gateway.stop(rig.now);
    rig.assert_told(&mut other, Goodbye::Stopping);
}

#[test]
fn unreadable_text_is_refused_with_the_reason_and_the_link_stays() {
    let mut rig = Rig::new();
    let mut browser = rig.browse(0, 1);
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let texts = [
        ("{".into(), "malformed"),
        ("1 1".into(), "malformed"),
        (nested(17), "too_deep"),
        (nested(5000), "too_deep"),
        (json!("x".repeat(5000)).to_string(), "too_big"),
    ];
    for (text, code) in texts {
        browser.send(Message::text(text)).unwrap();
        let event = rig.next_json(&mut browser);
        assert_eq!((&event["command"], &event["message"]["code"]), (&json!("unreadable"), &json!(code)));
    }
    browser.send(Message::binary(vec![0; pulsegate_wire::inputs::INPUT_FRAME_BYTES_MAX + 1])).unwrap();
    browser.send(Message::text(nested(16))).unwrap();
    assert!(matches!(rig.next_item(), (0, Item::Message(_))));
    assert_eq!((rig.dropped("malformed"), rig.dropped("bad_size"), rig.take_items()), (5, 1, vec![]));
}

#[test]
fn an_oversized_frame_garbage_or_a_flood_of_messages_ends_the_link() {
    let mut rig = Rig::new();
    let offences: [fn(&mut Browser); 3] = [
        |browser| browser.send(Message::text("x".repeat(20_000))).unwrap(),
        |browser| browser.get_mut().write_all(&[0x7f; 64]).unwrap(),
        |browser| (0..3000).for_each(|_| browser.send(Message::text("0")).unwrap()),
    ];
    for offend in offences {
        let mut browser = rig.browse(0, 1);
        offend(&mut browser);
        rig.assert_told(&mut browser, Goodbye::Misbehaved);
    }
    rig.assert_nothing_is_left();
}

#[test]
fn answering_pings_keeps_a_link_and_sending_without_reading_does_not() {
    let mut rig = Rig::new();
    let [mut reader, mut deaf, _silent] = [0, 1, 2].map(|account| rig.browse(account, 1));
    for second in 0..20 {
        let expected = [true, second <= 15, second <= 10];
        assert_eq!([0, 1, 2].map(|conn| rig.conns.contains_key(&conn)), expected, "after {second} s");
        while reader.read().is_ok() {}
        _ = deaf.send(Message::binary(&b"inputs"[..]));
        rig.run(SECOND);
    }
}

#[test]
fn a_backed_up_socket_skips_snapshots_and_is_cut_off_when_its_queue_is_full() {
    let mut rig = Rig::new();
    let _deaf = rig.browse(0, 1);
    let item = rig.wait(|rig| {
        rig.sends.push(0, Outgoing::Snapshot(&vec![0; 200_000]));
        rig.sends.push(0, Outgoing::Snapshot(b"small"));
        rig.items.pop()
    });
    assert_eq!(item, (0, Item::Closed { quit: false }));
    assert!(rig.dropped("unsent") > 0);
    rig.assert_nothing_is_left();
}

#[test]
fn an_address_has_a_limit_of_sockets() {
    let limits = Limits { websockets_per_address_max: 1, ..Limits::new(LaneKind::Renet, false) };
    let mut rig = Rig::with(LaneKind::Renet, limits);
    let (_first, mut second) = (rig.browse(0, 1), rig.connect(Vec::new()));
    rig.assert_told(&mut second, Goodbye::Full);
    rig.assert_nothing_is_left();
    rig.browse(0, 1);
}

#[test]
fn websockets_are_spread_over_threads_and_counted_together() {
    let limits = Limits { websockets_per_address_max: 4, ..Limits::new(LaneKind::Renet, false) };
    let mut rig = Rig::with_workers(2, LaneKind::Renet, limits);
    let mut browsers = [0, 1, 2, 3].map(|account| rig.browse(account, 1));
    assert!(rig.gateway.workers.iter().all(|worker| worker.websockets.open_links() == 2));
    let mut fifth = rig.connect(Vec::new());
    rig.assert_told(&mut fifth, Goodbye::Full);
    for conn in 0..4 {
        rig.sends.push(conn, Outgoing::Message(&encode(&json!("to all"))));
        rig.sends.push(conn, Outgoing::Message(&encode(&json!(conn / 3))));
    }
    for (conn, browser) in browsers.iter_mut().enumerate() {
        assert_eq!([rig.next_json(browser), rig.next_json(browser)], [json!("to all"), json!(conn / 3)]);
    }
}

#[test]
fn a_flood_on_many_sockets_is_read_a_share_at_a_time_and_in_turns() {
    let mut rig = Rig::new();
    let mut browsers: Vec<_> = (0..48).map(|account| rig.browse(account, 1)).collect();
    for browser in &mut browsers {
        (0..400).for_each(|_| browser.write(Message::binary(vec![1; 90])).unwrap());
        browser.flush().unwrap();
    }
    let mut served_in_a_tick = || {
        rig.run(1);
        rig.take_items().into_iter().map(|(conn, _)| conn).collect::<std::collections::BTreeSet<_>>()
    };
    let (first, second) = (served_in_a_tick(), served_in_a_tick());
    assert!((24..48).contains(&first.len()), "{first:?}");
    assert_eq!(first.union(&second).count(), 48);
}

#[test]
fn time_that_the_server_stands_still_counts_against_no_link() {
    let mut rig = Rig::new();
    let _browser = rig.browse(0, 1);
    rig.join(1, 1);
    rig.now += Duration::from_secs(600);
    rig.gateway.drain(rig.now);
    assert_eq!([rig.gateway.gauges().websocket_links, rig.gateway.gauges().udp_links], [1, 1]);
}
