//! Each kind of destination and of traveller, on a server that is well.

use pulsegate::accounts::{Check, Request};
use pulsegate::prelude::*;
use pulsegate_shared::protocol::account::Deletion;
use pulsegate_shared::protocol::matches::{Leave, Left};
use pulsegate_tests::realm::{CAVE_SECONDS, Cave, Realm, audit};

use super::*;

#[test]
fn a_client_follows_to_a_zone_that_everyone_shares_and_back() {
    let mut server = town(2);
    (0..2).for_each(|player| go(&mut server, player, forest(), false));
    assert_eq!((seen(&server, 0), seen(&server, 1)), (("forest", 3), ("forest", 3)));
    assert_eq!(area(&server, 0), area(&server, 1));
    assert!(server.players[0].events::<Left>()[0].next_round);
    go(&mut server, 0, Destination::shared("realm", "town"), false);
    assert_eq!(seen(&server, 0), ("town", 3));
    audit(&mut server).assert_conserved();
    server.check_records();
}

#[test]
fn a_group_gets_an_instance_of_its_own_and_is_sent_home_when_that_closes() {
    let mut server = town(2);
    go(&mut server, 0, own_cave(), true);
    let stranger = server.player_in("realm", "town");
    set_out(&mut server, stranger, Destination::shared("cave", "depths"), false);
    server.run_ticks(8);
    assert_eq!([0, 1, 2].map(|player| seen(&server, player)), [("depths", 3); 3]);
    assert!(area(&server, 0) == area(&server, 1) && area(&server, 0) != area(&server, stranger));
    server.run_seconds(CAVE_SECONDS + 1);
    assert_eq!([0, 1, 2].map(|player| seen(&server, player)), [("town", 3); 3]);
    assert!(server.host().rooms().all(|room| room.listing.mode != "cave"));
    server.check_records();
}

#[test]
fn no_client_can_ask_for_an_inner_map() {
    let mut server = town(0);
    let player = server.guest();
    let modes = &server.players[player].session().welcome().unwrap().modes;
    assert_eq!(Vec::from_iter(modes.iter().map(|mode| (&*mode.name, mode.maps.len()))), [("realm", 1)]);
    for (mode, map) in [("realm", Some("forest")), ("cave", Some("depths")), ("cave", None)] {
        let play = Play { mode: mode.into(), map: map.map(Into::into) };
        assert_eq!(server.call(player, LOBBY, &play).unwrap_err().code, "not_found");
    }
}

#[test]
fn those_who_cannot_get_in_stay_and_have_their_payloads_back() {
    let mut server = town(4);
    for (to, code) in [
        (forest(), "full"),
        (own_cave(), "full"),
        (Destination::shared("realm", "moon"), "not_found"),
        (Destination::shared("chess", "board"), "not_found"),
        (Destination::instance("realm", "forest"), "wrong_kind"),
    ] {
        go(&mut server, 0, to, true);
        for player in 0..4 {
            assert_eq!((seen(&server, player), turned_back(&server, player).as_deref()), (("town", 3), Some(code)));
        }
    }
    go(&mut server, 0, Destination::shared("realm", "town"), false);
    assert_eq!((seen(&server, 0), turned_back(&server, 0)), (("town", 3), None));
    server.host().drain("Back soon.");
    go(&mut server, 0, own_cave(), false);
    assert_eq!(turned_back(&server, 0).as_deref(), Some("draining"));
    assert_eq!(server.players[0].events::<Left>(), []);
}

#[test]
fn one_who_is_offline_is_moved_and_resumes_at_the_destination() {
    let mut server = town(2);
    let lost = pulsegate_shared::link::lossy::Conditions { loss: 1.0, ..Default::default() };
    server.players[1].set_network(lost);
    server.run_seconds(12);
    go(&mut server, 0, forest(), true);
    server.players[1].set_network(Default::default());
    server.run_seconds(8);
    assert_eq!(seen(&server, 1), ("forest", 3));
}

#[test]
fn the_payload_of_one_who_leaves_midway_waits_and_leads_them_to_their_destination() {
    let mut server = town(1);
    set_out(&mut server, 0, forest(), false);
    server.call(0, LOBBY, &Leave {}).unwrap();
    server.run_seconds(2);
    assert_eq!(audit(&mut server).in_lobby, [0, 1, 2]);
    play_again(&mut server, 0);
    assert_eq!(seen(&server, 0), ("forest", 3));
}

#[test]
fn what_a_deleted_account_was_carrying_goes_with_it_also_if_the_lobby_is_not_told() {
    for is_told in [true, false] {
        let mut server = town(1);
        go(&mut server, 0, own_cave(), false);
        server.call(0, LOBBY, &Leave {}).unwrap();
        server.run_seconds(2);
        assert_eq!(audit(&mut server).in_lobby, [0, 1, 2]);
        server.run_seconds(1);
        let deletion = Deletion { token: server.players[0].connection.token().into(), password: None };
        server.account_call(&Request::Check(Check::Deletion(deletion))).unwrap();
        if !is_told {
            server.kill();
            server.restart();
            server.run_seconds(60);
        }
        server.run_seconds(1);
        assert_eq!(audit(&mut server).in_lobby, [0; 0]);
    }
}

#[test]
fn a_frozen_zone_turns_travellers_back() {
    fn break_down(rooms: Query<&Room>) {
        assert!(rooms.iter().all(|room| room.spec().map != "forest" || room.tick() < 30), "a bug");
    }
    let modes = realm::modes().extend::<Realm>("bug", |app| _ = app.add_rules(Phase::Act, break_down));
    let mut server = town_on(modes, 2);
    go(&mut server, 0, forest(), false);
    server.run_seconds(3);
    go(&mut server, 1, forest(), false);
    assert_eq!((seen(&server, 1), turned_back(&server, 1).as_deref()), (("town", 3), Some("unavailable")));
    audit(&mut server).assert_conserved();
}

#[test]
fn a_payload_outlasts_an_instance_that_fails_before_it_has_taken_it() {
    fn break_down(_: Query<&Room>) {
        panic!("a bug");
    }
    let mut server = town_on(realm::modes().extend::<Cave>("bug", |app| _ = app.add_rules(Phase::Act, break_down)), 1);
    go(&mut server, 0, own_cave(), false);
    assert_eq!(server.players[0].area(), None);
    play_again(&mut server, 0);
    assert_eq!(seen(&server, 0), ("town", 3));
}
