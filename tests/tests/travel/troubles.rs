//! Journeys through kills, power cuts and upgrades.

use pulsegate::host::CannotOpen;
use pulsegate::lobby::Lobby;
use pulsegate_shared::protocol::matches::Leave;
use pulsegate_tests::realm::{Cave, ROVERS, audit};
use pulsegate_tests::simulator::run_seeds;

use super::*;

#[test]
fn coins_are_conserved_through_any_trouble() {
    let tally = run_seeds(&ROVERS, 100);
    assert!(tally.views > 0 && tally.restarts > 0, "{tally:?}");
    println!("{tally:?}");
}

#[test]
fn a_crash_in_any_tick_of_a_journey_neither_loses_nor_doubles() {
    for (ticks, crash) in (0..8).flat_map(|ticks| [TestServer::kill, TestServer::cut_power].map(|it| (ticks, it))) {
        let mut server = town(2);
        server.run_seconds(1);
        set_out(&mut server, 0, forest(), true);
        server.run_ticks(ticks);
        crash(&mut server);
        server.restart();
        server.run_seconds(15);
        assert_eq!([0, 1].map(|player| seen(&server, player).1), [3, 3], "after {ticks} ticks");
        let audit = audit(&mut server);
        audit.assert_conserved();
        assert_eq!(audit.in_lobby, [0; 0]);
    }
}

#[test]
fn a_match_that_goes_back_for_an_upgrade_does_not_go_back_over_a_journey() {
    for ticks in 0..6 {
        let mut server = town(2);
        set_out(&mut server, 0, own_cave(), true);
        server.run_ticks(10);
        set_out(&mut server, 0, forest(), false);
        server.run_ticks(ticks);
        server.kill();
        server.setup.modes = realm::modes().extend::<Cave>("newer", |_| {});
        server.restart();
        server.run_seconds(20);
        assert_eq!([0, 1].map(|player| seen(&server, player).1), [3, 3], "after {ticks} ticks");
    }
}

#[test]
fn a_lobby_that_would_go_back_over_a_journey_waits_for_the_build_that_recorded_it() {
    let mut server = town(1);
    set_out(&mut server, 0, forest(), false);
    server.call(0, LOBBY, &Leave {}).unwrap();
    server.run_ticks(3);
    server.kill();
    server.setup.modes = realm::modes().extend::<Lobby>("newer", |_| {});
    assert!(matches!(server.try_restart(), Err(CannotOpen::Lobby(why)) if why.contains(pulsegate::journal::BUILD)));
    server.setup.modes = realm::modes();
    server.restart();
    server.stop().unwrap();
    server.setup.modes = realm::modes().extend::<Lobby>("newer", |_| {});
    server.restart();
    play_again(&mut server, 0);
    assert_eq!(seen(&server, 0), ("forest", 3));
}
