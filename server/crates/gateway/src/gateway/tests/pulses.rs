//! What a tick costs on the wire, and how a pulse is shared.

use pulsegate_wire::protocol::{REQUEST_BYTES_MAX, REQUESTS_IN_FLIGHT_MAX};

use super::*;

fn small_pulses() -> Rig {
    Rig::with(LaneKind::Renet, Limits { pulse_bytes_max: 16 * 1024, ..Limits::new(LaneKind::Renet, false) })
}

#[test]
fn play_takes_one_datagram_per_player_per_tick_and_idling_two_a_second() {
    for lane in LaneKind::ALL {
        let mut rig = Rig::with(lane, Limits::new(lane, false));
        rig.join_many(10);
        rig.datagrams_down = 0;
        for tick in 0..400 {
            for conn in 0..10 {
                rig.sends.push(conn, Outgoing::Snapshot(&[1; 60]));
                rig.clients[usize::from(conn)].link.send_inputs(&[2; 9]);
                if tick % 10 == conn {
                    rig.sends.push(conn, Outgoing::Message(b"event"));
                    rig.clients[usize::from(conn)].link.send_message(b"request").unwrap();
                }
            }
            rig.run(1);
        }
        assert_eq!((rig.datagrams_down, rig.take_items().len()), (4000, 4400));
        rig.run(SECOND);
        rig.datagrams_down = 0;
        rig.run(60 * SECOND);
        assert!((900..=1200).contains(&rig.datagrams_down), "{}", rig.datagrams_down);
        assert_eq!((rig.take_items(), rig.gateway.gauges().udp_links), (vec![], 10));
    }
}

#[test]
fn big_requests_neither_delay_small_ones_nor_get_lost() {
    let mut rig = small_pulses();
    rig.join_many(11);
    for client in &mut rig.clients[..10] {
        for number in 0..REQUESTS_IN_FLIGHT_MAX {
            client.link.send_message(&[number as u8; REQUEST_BYTES_MAX]).unwrap();
        }
    }
    let mut big = Vec::new();
    while big.len() < 10 * REQUESTS_IN_FLIGHT_MAX {
        rig.clients[10].link.send_message(b"small").unwrap();
        rig.clients[10].link.send_inputs(b"inputs");
        rig.run(1);
        let (light, heavy): (Vec<_>, Vec<_>) = rig.take_items().into_iter().partition(|(conn, _)| *conn == 10);
        assert_eq!(light, [(10, Item::Message(b"small".into())), (10, Item::Inputs(b"inputs".into()))]);
        assert_eq!(heavy.len(), 1);
        big.extend(heavy);
    }
    for (round, items) in big.chunks(10).enumerate() {
        assert!(items.iter().all(|(_, item)| *item == Item::Message(vec![round as u8; REQUEST_BYTES_MAX])), "{round}");
    }
}

#[test]
fn inputs_that_a_full_pulse_left_out_go_first_in_the_next() {
    let mut rig = small_pulses();
    rig.join_many(250);
    rig.clients.iter_mut().for_each(|client| client.link.send_inputs(&[1; 90]));
    rig.run(1);
    let served = rig.take_items().len();
    assert!((150..250).contains(&served));
    rig.clients.iter_mut().for_each(|client| client.link.send_inputs(&[2; 90]));
    rig.run(1);
    assert_eq!(rig.take_items()[0], (served as Conn, Item::Inputs(vec![1; 90])));
}

#[test]
fn a_client_that_keeps_its_window_of_requests_full_is_paced_and_stays() {
    let mut rig = Rig::new();
    rig.join_many(1);
    let (mut sent, mut answered) = (0, 0);
    for _ in 0..20 * SECOND {
        while sent < answered + REQUESTS_IN_FLIGHT_MAX {
            rig.clients[0].link.send_message(&[0; 64]).unwrap();
            sent += 1;
        }
        rig.run(1);
        answered += rig.take_items().len();
    }
    assert!((2200..2400).contains(&answered), "{answered}");
    assert_eq!(rig.goodbye(0), None);
}

#[test]
fn sends_before_a_malformed_item_are_carried_out() {
    let mut rig = Rig::new();
    rig.join_many(1);
    let mut sends = Sends::default();
    sends.push(0, Outgoing::Snapshot(b"whole"));
    sends.0.push(0);
    assert!(rig.gateway.deliver(rig.now, &sends).is_err());
    rig.carry_down();
    assert_eq!(rig.clients[0].events, [LinkEvent::Snapshot(b"whole".into())]);
}

#[test]
fn links_that_are_spread_over_threads_are_each_served_once_and_in_order() {
    let mut rig = Rig::with_workers(3, LaneKind::Renet, Limits::new(LaneKind::Renet, false));
    (0..30).for_each(|account| _ = rig.dial(&rig.ticket(account, 1)));
    rig.run(4);
    assert!(rig.gateway.workers.iter().all(|worker| worker.udp.open_links() == 10));
    let accounts: Vec<_> = rig.conns.iter().map(|(conn, account)| (*conn, account.unwrap() as u8)).collect();
    rig.take_items();
    rig.clients.iter_mut().for_each(|client| client.events.clear());
    for tick in 0..20 {
        for &(conn, account) in &accounts {
            rig.clients[usize::from(account)].link.send_inputs(&[account, tick]);
            rig.clients[usize::from(account)].link.send_message(&[tick, account]).unwrap();
            rig.sends.push(conn, Outgoing::Message(&[account]));
            rig.sends.push(conn, Outgoing::Snapshot(&[account, tick]));
        }
        rig.run(1);
        let items = rig.take_items();
        for &(conn, account) in &accounts {
            let own: Vec<_> = items.iter().filter(|item| item.0 == conn).map(|item| &item.1).collect();
            assert_eq!(own, [&Item::Message(vec![tick, account]), &Item::Inputs(vec![account, tick])]);
            let events = std::mem::take(&mut rig.clients[usize::from(account)].events);
            assert_eq!(events, [LinkEvent::Message(vec![account]), LinkEvent::Snapshot(vec![account, tick])]);
        }
    }
    // The next link id belongs to another I/O worker than the link that it replaces.
    rig.join(1, 2);
    assert_eq!((rig.goodbye(1), rig.gateway.gauges().udp_links), (Some(Goodbye::Superseded), 30));
    rig.assert_nothing_is_left();
}
