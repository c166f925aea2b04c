//! Bad datagrams and bad clients are counted or cut off, and other players don't notice.

use pulsegate_wire::protocol::MESSAGE_BYTES_MAX;

use super::*;

#[test]
fn garbage_cut_oversized_and_replayed_datagrams_are_counted_and_get_no_answer() {
    let mut rig = Rig::new();
    rig.join_many(1);
    rig.clients[0].link.send_inputs(b"inputs");
    let good = rig.intercept(0).remove(0);
    let (mut forged, mut foreign) = (good.clone(), good.clone());
    forged[10] ^= 1;
    foreign[3] ^= 1;
    let oversized = [&good[..], &[0; 1200]].concat();
    let bad = [vec![], good[..20].to_vec(), oversized, good[..good.len() - 1].to_vec(), forged, foreign];
    // More than the link's allowance, which a stranger must not be able to use up.
    for datagram in bad.iter().cycle().take(6000) {
        rig.socket.arrive(address(77), datagram.clone());
    }
    rig.socket.arrive(address(0), good.clone());
    rig.socket.arrive(address(77), good);
    rig.datagrams_down = 0;
    rig.run(1);
    assert_eq!((rig.take_items(), rig.datagrams_down), (vec![(0, Item::Inputs(b"inputs".into()))], 0));
    let counts = ["bad_size", "bad_seal", "unknown_link", "replayed"].map(|reason| rig.dropped(reason));
    assert_eq!((counts, rig.gateway.gauges().half_open), ([3000, 2000, 1000, 1], 0));
}

#[test]
fn an_address_that_echoes_no_challenge_gets_no_lane_and_nothing_else() {
    let mut rig = Rig::new();
    rig.down.conditions.loss = 1.0;
    rig.join(0, 1);
    rig.run(2 * SECOND);
    assert_eq!((rig.take_items(), rig.gateway.gauges().udp_links), (vec![], 0));
    assert_eq!(rig.datagrams_down, 21, "one challenge for each knock");
    rig.assert_nothing_is_left();
}

#[test]
fn too_frequent_datagrams_are_dropped() {
    let mut rig = Rig::new();
    rig.join_many(2);
    for _ in 0..2000 {
        rig.clients[0].link.send_inputs(b"flood");
        rig.intercept(0).into_iter().for_each(|datagram| rig.socket.arrive(address(0), datagram));
    }
    rig.clients[1].link.send_inputs(b"calm");
    rig.run(1);
    let items = rig.take_items();
    assert_eq!((items.len(), items.last()), (9, Some(&(1, Item::Inputs(b"calm".into())))));
    assert_eq!((rig.dropped("too_fast"), rig.goodbye(0)), (1400, None));
}

#[test]
fn a_flood_of_messages_ends_only_its_own_link() {
    for logic_is_away in [false, true] {
        let mut rig = Rig::new();
        rig.join_many(2);
        rig.logic_is_away = logic_is_away;
        (0..5000).for_each(|_| rig.clients[0].link.send_message(b"spam").unwrap());
        rig.run(SECOND);
        assert_eq!((rig.goodbye(0), rig.goodbye(1)), (Some(Goodbye::Misbehaved), None));
        assert_eq!(rig.gateway.gauges().waiting_messages, 0);
    }
}

#[test]
fn a_client_that_stops_reading_is_cut_off() {
    let mut rig = Rig::new();
    rig.join_many(2);
    // It goes on sending, and answers nothing.
    let mut deaf = std::mem::take(&mut rig.clients).remove(0);
    let frozen_at = rig.now;
    rig.sends.push(0, Outgoing::Message(b"unread"));
    for second in 0..17 {
        assert_eq!(rig.conns.contains_key(&0), second <= 15, "after {second} s");
        deaf.link.send_inputs(b"alive");
        deaf.link.transmit(frozen_at, |datagram| rig.socket.arrive(address(0), datagram.to_vec()));
        rig.run(SECOND);
    }
}

#[test]
fn a_client_whose_queue_overflows_is_cut_off_at_once() {
    let mut rig = Rig::new();
    rig.join_many(2);
    (0..3).for_each(|_| rig.sends.push(0, Outgoing::Message(&vec![0; MESSAGE_BYTES_MAX])));
    rig.sends.push(1, Outgoing::Message(&vec![1; MESSAGE_BYTES_MAX]));
    rig.run(5 * SECOND);
    assert_eq!(rig.clients[0].events, [LinkEvent::Closed(Goodbye::TooSlow)]);
    assert!(rig.clients[1].events == [LinkEvent::Message(vec![1; MESSAGE_BYTES_MAX])]);
}
