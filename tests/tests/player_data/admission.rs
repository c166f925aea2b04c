//! Every way into a room gives a loadout and charges once, and every way out pays once.

use pulsegate::prelude::json;
use pulsegate::store::Sql;
use pulsegate_shared::protocol::matches::{Leave, Left, Play};
use pulsegate_shared::protocol::parties::{InviteToParty, JoinParty};
use pulsegate_shared::protocol::player_data::{Choose, GetChoice};
use pulsegate_shared::protocol::queues::{Activity, JoinQueue, Loaded};
use pulsegate_shared::protocol::{Envelope, LOBBY};
use pulsegate_tests::mine::{self, Dig, FEE, GOLD, LampRow, NUGGET, PRIZE, ROUND_SECONDS, ReceiptsRow, WriteDiary};
use pulsegate_tests::steps::area_of;
use pulsegate_tests::{TestServer, set};

use crate::{at_every_crash, code, gold, guest_with};

fn play(mode: &str) -> Play {
    Play { mode: mode.into(), map: None }
}

fn queue() -> JoinQueue {
    JoinQueue { mode: "duel".into(), queue: "ffa".into(), practice: false }
}

/// The number of the player's entry and their colour, once they see their own lamp.
fn lamp(server: &mut TestServer, player: usize) -> (u32, u32) {
    server.run_until("a view", 20, |server| server.players[player].area().is_some());
    let player = &server.players[player];
    player.frame().row::<LampRow>(player.seat()).map(|lamp| (lamp.entry, lamp.colour)).unwrap()
}

fn await_select(server: &mut TestServer, player: usize) {
    server.run_until("a select", 60, |server| {
        matches!(server.players[player].session().lobby().activity, Some(Activity::Selecting(_)))
    });
}

/// Players 0 and 1, with this much gold each, are loading a duel.
fn loading(gold: u64) -> TestServer {
    let mut setup = mine::setup();
    set(&mut setup.files, "lobby/rules.toml", "bots_seconds", 600);
    let mut server = setup.start();
    for player in [gold; 2].map(|gold| guest_with(&mut server, gold)) {
        server.call(player, LOBBY, &queue()).unwrap();
    }
    await_select(&mut server, 0);
    server
}

fn spend_all(server: &mut TestServer, player: usize) {
    let (account, all) = (server.players[player].account(), gold(server, player));
    server.transact(|tx| tx.wallet(account).spend(GOLD, all, "gone")).unwrap();
}

#[test]
fn one_who_drops_in_brings_their_choice_into_every_round_and_the_replay_shows_no_more() {
    let mut server = mine::setup().start();
    guest_with(&mut server, FEE);
    server.call(0, LOBBY, &WriteDiary { text: "a secret".into() }).unwrap();
    server.call(0, LOBBY, &Choose { mode: "pit".into(), choice: json!({ "colour": 7 }) }).unwrap();
    assert_eq!(server.call(0, LOBBY, &GetChoice { mode: "pit".into() }).unwrap().choice["colour"], 7);
    let first = server.call(0, LOBBY, &play("pit")).unwrap().area;
    assert_eq!((lamp(&mut server, 0), gold(&mut server, 0)), ((1, 7), 0));
    assert_eq!(code(server.call(0, LOBBY, &play("pit"))), "already_in_room");
    server.run_until("the next round", 20, |server| server.players[0].area().is_some_and(|area| area != first));
    assert_eq!((lamp(&mut server, 0), gold(&mut server, 0)), ((2, 7), PRIZE - FEE));
    server.run_seconds(2);
    let replay = server.replays().remove(0);
    let recorded = pulsegate_shared::protocol::encode(&replay.spans).escape_ascii().to_string();
    assert!(recorded.contains("colour") && !recorded.contains("a secret"));
    assert!(server.check_records() > 0);
}

#[test]
fn a_request_to_play_is_refused_with_the_mode_s_reason_and_a_mate_s_stays_private() {
    let mut server = mine::setup().start();
    _ = [0, 5].map(|gold| guest_with(&mut server, gold));
    let refusal = server.call(0, LOBBY, &play("pit")).unwrap_err();
    assert_eq!((&*refusal.code, &*refusal.reason), ("not_enough", "That takes 1 gold, and you have 0."));
    assert_eq!(code(server.call(0, LOBBY, &queue())), "not_enough");
    server.call(1, LOBBY, &InviteToParty { account: 1 }).unwrap();
    server.run_seconds(1);
    let party = server.players[1].session().lobby().party.party.clone().unwrap().id;
    server.call(0, LOBBY, &JoinParty { party }).unwrap();
    let refusal = server.call(1, LOBBY, &JoinQueue { practice: true, ..queue() }).unwrap_err();
    assert!(refusal.reason.ends_with("cannot enter this match.") && gold(&mut server, 1) == 5, "{refusal}");
}

#[test]
fn one_who_cannot_pay_when_the_seat_comes_is_sent_away_and_the_room_closes() {
    let mut server = mine::setup().start();
    guest_with(&mut server, FEE);
    let asked = server.players[0].connection.session.request(LOBBY, &play("pit"));
    server.await_answer(&asked).unwrap();
    spend_all(&mut server, 0);
    server.run_seconds(3);
    assert_eq!(server.players[0].events::<Left>()[0].reason, "That takes 1 gold, and you have 0.");
    assert_eq!((server.players[0].area(), server.host().rooms().count()), (None, 1));
}

#[test]
fn a_lineup_pays_together_or_not_at_all() {
    let mut server = loading(FEE);
    spend_all(&mut server, 1);
    (0..2).for_each(|player| _ = server.call(player, LOBBY, &Loaded {}).unwrap());
    server.run_seconds(2);
    assert!(matches!(server.players[0].session().lobby().activity, Some(Activity::Queued(_))));
    let told = format!("{:?}", server.players[1].session().lobby().activity);
    assert!(told.contains("That takes 1 gold") && gold(&mut server, 0) == FEE, "{told}");
}

#[test]
fn a_late_joiner_has_a_loadout_too() {
    let mut server = loading(5);
    (0..2).for_each(|player| _ = server.call(player, LOBBY, &Loaded {}).unwrap());
    let late = guest_with(&mut server, 5);
    server.call(late, LOBBY, &queue()).unwrap();
    await_select(&mut server, late);
    server.call(late, LOBBY, &Loaded {}).unwrap();
    assert_eq!([0, 1, late].map(|player| (lamp(&mut server, player).0, gold(&mut server, player))), [(1, 5 - FEE); 3]);
    assert_eq!(area_of(&server, late), area_of(&server, 0));
}

#[test]
fn a_seat_is_paid_for_once_whenever_the_server_goes_down() {
    at_every_crash(9, |crash| {
        let mut server = mine::setup().start();
        guest_with(&mut server, 5);
        server.run_seconds(1);
        server.players[0].connection.session.request(LOBBY, &play("vault"));
        crash(&mut server);
        server.run_seconds(12);
        // A power cut may take back a `play` that was answered.
        _ = server.call(0, LOBBY, &play("vault"));
        assert_eq!((lamp(&mut server, 0).0, gold(&mut server, 0)), (1, 5 - FEE));
    });
}

#[test]
fn a_match_that_would_go_back_over_a_write_for_an_upgrade_is_voided_and_charges_no_second_fee() {
    for ticks in 0..12 {
        let mut server = mine::setup().start();
        guest_with(&mut server, 5);
        server.players[0].connection.session.request(LOBBY, &play("pit"));
        server.run_ticks(ticks);
        server.kill();
        let has_paid = server.store.with_db(|db| db.value::<bool>("SELECT balance < 5 FROM wallets", [])).unwrap();
        server.setup.modes = mine::modes().extend::<mine::Pit>("newer", |_| {});
        server.restart();
        server.run_seconds(ROUND_SECONDS - 1);
        assert!(gold(&mut server, 0) >= 5 - FEE, "after {ticks} ticks");
        assert!(!has_paid || server.players[0].area().is_none(), "after {ticks} ticks");
        assert!(has_paid || ticks < 11, "the fee was never paid");
    }
}

#[test]
fn a_lineup_is_paid_for_once_and_wins_once_whenever_the_server_is_killed() {
    for tick in 0..6 {
        let mut server = loading(5);
        (0..2).for_each(|player| _ = server.players[player].connection.session.request(LOBBY, &Loaded {}));
        server.run_ticks(tick);
        server.kill_logic();
        server.restart();
        server.run_seconds(ROUND_SECONDS + 10);
        assert_eq!([0, 1].map(|player| gold(&mut server, player)), [5 - FEE + PRIZE; 2]);
    }
}

#[test]
fn a_room_s_write_counts_once_and_is_heard_once_whatever_is_down() {
    let dig = |trouble: &dyn Fn(&mut TestServer)| {
        let mut server = mine::setup().start();
        guest_with(&mut server, FEE);
        let area = server.call(0, LOBBY, &play("vault")).unwrap().area;
        lamp(&mut server, 0);
        server.run_seconds(1);
        let asked = server.players[0].connection.session.request(area, &Dig { number: 1 });
        trouble(&mut server);
        server.await_answer(&asked).unwrap();
        server.run_seconds(15);
        assert_eq!((gold(&mut server, 0), server.players[0].frame().row::<ReceiptsRow>(0).unwrap().heard), (NUGGET, 1));
    };
    at_every_crash(5, dig);
    dig(&|server| {
        server.set_store_down(true);
        server.run_seconds(5);
        server.set_store_down(false);
    });
}

#[test]
fn a_request_that_is_repeated_after_leaving_and_coming_back_counts_once() {
    for mode in ["pit", "vault"] {
        let mut server = mine::setup().start();
        // The first keeps the room open.
        let [_, digger] = [FEE, 2 * FEE].map(|gold| guest_with(&mut server, gold));
        let area = server.call(0, LOBBY, &play(mode)).unwrap().area;
        for _ in 0..2 {
            assert_eq!(server.call(digger, LOBBY, &play(mode)).unwrap().area, area);
            lamp(&mut server, digger);
            server.players[digger].link.send_message(&Envelope::request(area, 100, &Dig { number: 1 })).unwrap();
            server.run_ticks(5);
            server.call(digger, LOBBY, &Leave {}).unwrap();
            server.run_until("leaving", 5, |server| server.players[digger].area().is_none());
        }
        server.run_seconds(1);
        assert_eq!(gold(&mut server, digger), NUGGET, "{mode}");
    }
}
