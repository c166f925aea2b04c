//! Tickets, and how links open, replace each other and end.

use rand::{RngExt, SeedableRng};

use super::*;

const DROPPED: Item = Item::Closed { quit: false };

#[test]
fn a_player_joins_plays_and_quits_on_either_lane() {
    for lane in LaneKind::ALL {
        let mut rig = Rig::with(lane, Limits::new(lane, false));
        rig.join_many(1);
        rig.clients[0].link.send_message(b"request").unwrap();
        rig.clients[0].link.send_inputs(b"inputs");
        rig.sends.push(0, Outgoing::Snapshot(b"small"));
        rig.sends.push(0, Outgoing::Message(b"event"));
        rig.sends.push(0, Outgoing::Snapshot(&[7; 18_000]));
        // It is more than the lane's window.
        rig.run(8);
        rig.clients[0].link.send_message(b"leave").unwrap();
        rig.quit(0);
        rig.run(1);
        let message = |bytes: &[u8]| Item::Message(bytes.to_vec());
        let items =
            [message(b"request"), Item::Inputs(b"inputs".into()), message(b"leave"), Item::Closed { quit: true }];
        assert_eq!(rig.take_items(), items.map(|item| (0, item)));
        let events = [
            LinkEvent::Message(b"event".into()),
            LinkEvent::Snapshot(b"small".into()),
            LinkEvent::Snapshot(vec![7; 18_000]),
            LinkEvent::Closed(Goodbye::Quit),
        ];
        assert_eq!(rig.clients[0].events, events);
        rig.assert_nothing_is_left();
    }
}

#[test]
fn a_newer_session_takes_the_seat_only_when_its_link_opens() {
    let mut rig = Rig::new();
    rig.join_many(1);
    let (stale, newer) = (rig.ticket(0, 1), rig.ticket(0, 2));
    rig.run(SECOND);
    assert_eq!((rig.take_items(), rig.goodbye(0)), (vec![], None));

    let second = rig.dial(&newer);
    rig.run(4);
    assert_eq!(rig.take_items(), [(0, DROPPED), (1, Item::Opened(0))]);
    assert_eq!(rig.goodbye(0), Some(Goodbye::Superseded));

    assert_eq!(rig.refusal(0, 1, HOME).unwrap(), "superseded");
    let third = rig.dial(&stale);
    rig.run(4);
    assert_eq!((rig.goodbye(third), rig.goodbye(second)), (Some(Goodbye::Superseded), None));
    assert_eq!(rig.take_items(), []);
}

#[test]
fn a_resume_from_a_new_address_replaces_a_link_whose_drop_is_unnoticed_even_at_the_cap() {
    let mut rig = Rig::with(LaneKind::Laminar, Limits { udp_links_max: 2, ..Limits::new(LaneKind::Laminar, false) });
    rig.join_many(2);
    let newcomer = rig.join(2, 1);
    assert_eq!(rig.clients[newcomer].events, [LinkEvent::Closed(Goodbye::Full)]);
    rig.clients[0].is_cut_off = true;
    let resumed = rig.join(0, 1);
    assert_eq!(rig.clients[resumed].events, [LinkEvent::Opened]);
    assert_eq!(rig.take_items(), [(0, DROPPED), (2, Item::Opened(0))]);
    rig.assert_nothing_is_left();
}

#[test]
fn a_ticket_opens_one_link_once_and_not_after_it_expired_or_was_overtaken() {
    let mut rig = Rig::new();
    let (expired, used) = (rig.ticket(1, 1), rig.ticket(0, 1));
    rig.dial(&used);
    rig.run(4);
    rig.quit(0);
    rig.run(32 * SECOND);
    let overtaken = rig.ticket(2, 1);
    rig.join(2, 1);
    let crowded_out = rig.ticket(3, 1);
    (0..4).for_each(|_| drop(rig.ticket(3, 1)));
    rig.take_items();
    let late = [expired, used, overtaken, crowded_out].map(|ticket| rig.dial(&ticket));
    rig.run(4 * SECOND);
    assert_eq!(late.map(|client| rig.goodbye(client)), [Some(Goodbye::TimedOut); 4]);
    assert_eq!(rig.take_items(), []);
    rig.assert_nothing_is_left();
}

#[test]
fn a_number_is_reused_only_after_its_release() {
    let mut rig = Rig::new();
    rig.releases = false;
    rig.join_many(1);
    rig.sends.push(0, Outgoing::Released);
    rig.sends.push(0, Outgoing::Message(b"why"));
    rig.sends.push(0, Outgoing::Dismiss(Goodbye::Misbehaved));
    rig.sends.push(0, Outgoing::Message(b"too late"));
    rig.sends.push(999, Outgoing::Message(b"nobody"));
    rig.join(1, 1);
    assert_eq!(rig.clients[0].events, [LinkEvent::Message(b"why".into()), LinkEvent::Closed(Goodbye::Misbehaved)]);
    rig.releases = true;
    rig.join(2, 1);
    assert_eq!(rig.take_items(), [(0, DROPPED), (1, Item::Opened(1)), (0, Item::Opened(2))]);
}

#[test]
fn signing_out_ends_the_link_and_voids_the_tickets() {
    let mut rig = Rig::new();
    rig.join_many(2);
    rig.ticket(0, 1);
    rig.gateway.door().sign_out(0);
    rig.run(1);
    assert_eq!((rig.goodbye(0), rig.goodbye(1), rig.gateway.gauges().tickets), (Some(Goodbye::SignedOut), None, 0));
    assert_eq!(rig.take_items(), [(0, DROPPED)]);
}

#[test]
fn leaving_in_mid_login_leaves_no_ghost() {
    let mut rig = Rig::new();
    let (quitter, vanisher) = (rig.dial(&rig.ticket(0, 1)), rig.dial(&rig.ticket(1, 1)));
    rig.run(1);
    rig.quit(quitter);
    rig.clients[vanisher].is_cut_off = true;
    rig.assert_nothing_is_left();
    assert_eq!(rig.take_items(), []);
}

#[test]
fn silence_ends_a_link_after_ten_seconds() {
    let mut rig = Rig::new();
    rig.join_many(1);
    rig.clients[0].is_cut_off = true;
    rig.run(9 * SECOND);
    assert_eq!(rig.take_items(), []);
    rig.run(2 * SECOND);
    assert_eq!(rig.take_items(), [(0, DROPPED)]);
}

#[test]
fn links_outlive_the_logic_and_are_announced_to_the_next() {
    let mut rig = Rig::new();
    rig.join_many(3);
    rig.logic_is_away = true;
    rig.quit(0);
    rig.clients[1].link.send_message(b"stale").unwrap();
    for _ in 0..60 * SECOND {
        rig.clients[1].link.send_inputs(b"stale");
        rig.run(1);
    }
    assert_eq!(rig.dropped("stale_inputs"), 60 * SECOND as u64 - 8);
    for _ in 0..50 {
        rig.join(2, 1);
    }
    assert_eq!(rig.gateway.gauges().conns, 4);
    rig.restart_logic();
    rig.run(1);
    assert_eq!(rig.take_items(), [(1, Item::Opened(1)), (3, Item::Opened(2))]);
    assert_eq!(rig.clients[1].events, []);
    rig.assert_nothing_is_left();
}

#[test]
fn stopping_tells_everyone_and_gives_no_more_tickets() {
    let mut rig = Rig::new();
    rig.join_many(2);
    rig.gateway.stop(rig.now);
    rig.carry_down();
    assert_eq!([rig.goodbye(0), rig.goodbye(1)], [Some(Goodbye::Stopping); 2]);
    assert_eq!(rig.refusal(0, 1, HOME).unwrap(), "unavailable");
    rig.run(1);
    assert_eq!(rig.take_items(), [(0, DROPPED), (1, DROPPED)]);
}

#[test]
fn an_address_has_room_for_300_players_and_for_more_if_told_so() {
    let [usual, lifted] = [false, true].map(|load_test| Limits::new(LaneKind::Renet, load_test));
    for (limits, has_room) in
        [(usual, false), (usual.with_players_per_address(301), true), (lifted.with_players_per_address(10), true)]
    {
        let mut rig = Rig::with(LaneKind::Renet, limits);
        rig.join_many(300);
        assert_eq!(rig.gateway.door().room_for_newcomer(HOME).is_ok(), has_room);
        assert_eq!(rig.refusal(300, 1, HOME), (!has_room).then(|| "full".into()));
        assert_eq!((rig.refusal(0, 1, HOME), rig.refusal(301, 1, [192, 0, 2, 2].into())), (None, None));
        rig.assert_nothing_is_left();
        assert_eq!(rig.refusal(300, 1, HOME), None);
    }
}

/// The rig checks every pulse; this adds that messages keep their order and reach only their own account.
#[test]
fn seeded_churn_on_an_awful_network_keeps_the_stream_sound() {
    let awful = Conditions { loss: 0.2, duplication: 0.1, delay: 2 * TICK, jitter: 3 * TICK };
    for seed in 0..12 {
        let lane = LaneKind::ALL[seed as usize % 2];
        let mut rig = Rig::with(lane, Limits { udp_links_max: 6, ..Limits::new(lane, false) });
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        (rig.up, rig.down) = (LossyLink::new(seed, awful), LossyLink::new(!seed, awful));
        let (mut sessions, mut accounts, mut sent) = ([1; 8], Vec::new(), Vec::new());
        for _ in 0..1000 {
            let (account, client) = (random.random_range(0..8), random.random_range(0..=rig.clients.len()));
            match random.random_range(0..100) {
                0..6 => {
                    sessions[account as usize] += random.random_range(0..2);
                    rig.dial(&rig.ticket(account, sessions[account as usize]));
                    accounts.push(account);
                    sent.push(0u16);
                }
                6 => rig.gateway.door().sign_out(account),
                7 => rig.logic_is_away = true,
                8..14 if rig.logic_is_away => rig.restart_logic(),
                14..16 => rig.releases ^= true,
                16..22 if client < rig.clients.len() => rig.quit(client),
                22..28 if client < rig.clients.len() => rig.clients[client].is_cut_off ^= true,
                _ => {}
            }
            for (index, client) in rig.clients.iter_mut().enumerate().filter(|(_, client)| client.link.is_open()) {
                sent[index] += 1;
                client.link.send_message(&[&[index as u8][..], &sent[index].to_be_bytes()].concat()).unwrap();
            }
            for (conn, account) in rig.conns.iter().filter(|_| !rig.logic_is_away) {
                rig.sends.push(*conn, Outgoing::Message(&[account.map_or(99, |account| account as u8)]));
            }
            rig.run(1);
        }
        for (client, account) in rig.clients.iter().zip(&accounts) {
            let is_stray = |event: &LinkEvent| matches!(event, LinkEvent::Message(to) if to != &[*account as u8]);
            assert!(!client.events.iter().any(is_stray), "seed {seed}");
        }
        let (mut account_of, mut last_of, mut messages) = (BTreeMap::new(), BTreeMap::new(), 0);
        for (conn, item) in rig.take_items() {
            match item {
                Item::Opened(account) => drop(account_of.insert(conn, account)),
                Item::Message(bytes) => {
                    assert_eq!(account_of[&conn], accounts[usize::from(bytes[0])], "seed {seed}");
                    assert!(last_of.insert(bytes[0], bytes.clone()) < Some(bytes), "seed {seed}");
                    messages += 1;
                }
                _ => {}
            }
        }
        assert!(messages > 500, "seed {seed}: {messages}");
        rig.restart_logic();
        rig.releases = true;
        rig.assert_nothing_is_left();
    }
}
