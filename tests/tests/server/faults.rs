use pulsegate_shared::protocol::Refusal;
use pulsegate_tests::Setup;
use pulsegate_tests::steps::{area_of, result_count, run_until_all_are_back, short_rounds, sum_seen};
use pulsegate_tests::toy::{self, Add};

#[test]
fn on_a_full_disk_matches_go_on_results_wait_and_confirmations_are_refused() {
    let mut server = Setup { modes: toy::modes::<1, true>(), ..short_rounds(5) }.start();
    let (driver, trader) = (server.player_in("tanks", "river"), server.player_in("toy", "a"));
    let (first_round, market) = (area_of(&server, driver), area_of(&server, trader));
    server.disk.set_full(true);
    server.run_seconds(13);
    assert!(area_of(&server, driver) > first_round + 2, "two more rounds have begun");
    assert_eq!(result_count(&server), 0);
    assert_eq!(server.call(trader, market, &Add(1)).unwrap_err().code, Refusal::UNAVAILABLE);
    assert!(server.host().problems()[0].contains("the journal cannot be written"));

    server.disk.set_full(false);
    server.run_seconds(3);
    assert_eq!((server.host().problems(), result_count(&server), server.replays().len()), (vec![], 2, 2));
    assert_eq!(server.call(trader, market, &Add(1)), Ok(1));
    server.kill();
    server.restart();
    run_until_all_are_back(&mut server);
    assert_eq!(sum_seen(&server, trader), 1);
    server.check_records();
}

#[test]
fn while_the_database_is_away_results_wait_even_through_a_crash() {
    let mut server = short_rounds(5).start();
    server.player_in("tanks", "river");
    server.set_store_down(true);
    server.run_seconds(13);
    for _ in 0..40 {
        assert_eq!(server.host().problems(), ["2 results wait for the database"], "also while they are tried again");
        server.run_ticks(1);
    }
    server.kill();
    server.restart();
    server.set_store_down(false);
    server.run_seconds(3);
    assert_eq!((server.host().problems(), result_count(&server)), (vec![], 2));
}
