use std::collections::BTreeSet;

use pulsegate::journal::JOURNAL;
use pulsegate::offline::Exhibition;
use pulsegate_galaxy::{Flow, Ledger};
use pulsegate_shared::protocol::matches::{Leave, Play};
use pulsegate_shared::protocol::{LOBBY, Refusal};
use pulsegate_tests::simulator::galaxy::{GALAXY, audit_journal, venturer};
use pulsegate_tests::simulator::run_seeds;
use pulsegate_tests::steps::{area_of, run_until_all_are_back};

use super::*;

#[test]
fn bots_use_the_whole_economy_through_a_sprint_and_the_richest_are_remembered() {
    let mut game = Scenario::new(&built_in(), MODE).map("sprint").tick_rate(10).players(1).start();
    let mut flows = BTreeSet::new();
    while epoch(&game).number == 1 || epoch(&game).stars == 0 {
        let ledger = game.run_ticks(50).get::<Ledger>(0).unwrap();
        flows.extend(ledger.credits.keys().chain(ledger.goods.keys()).copied());
        assert!(game.tick() < 6200, "an epoch ends soon after hostility is at its height");
    }
    use Flow::*;
    let all = [Grant, Gathering, Mining, Production, Demand, Kills, Construction, Settling, Freight, Aliens];
    assert!(flows.is_superset(&all.into()), "{flows:?}");
    let [era] = &game.request(0, &ReadRanking {}).unwrap().hall_of_fame[..] else { panic!("one epoch has ended") };
    assert!(era.seconds > 400 && era.richest.len() == 10 && era.richest[0].worth > 5000, "{era:?}");
}

#[test]
fn simulate_plays_one_short_epoch_for_a_match() {
    let (modes, mut files) = (built_in(), pulsegate_tests::built_in_data());
    set(&mut files, SPRINT, "epoch_seconds", 10);
    let exhibition = Exhibition::new(&modes, &modes.load(&files, 10).unwrap(), 10, MODE, None).unwrap();
    let game = exhibition.play(1, 1).unwrap();
    assert!(game.is_closed() && epoch(&game).hostility == 1000);
}

#[test]
fn simulate_stops_an_epoch_of_months_after_six_hours() {
    let (modes, mut files) = (built_in(), pulsegate_tests::built_in_data());
    for (key, value) in [("epoch_seconds", 16_000_000), ("bot_corporations", 0), ("bot_pilots", 0)] {
        set(&mut files, SPRINT, key, value);
    }
    let exhibition = Exhibition::new(&modes, &modes.load(&files, 1).unwrap(), 1, MODE, None).unwrap();
    let game = exhibition.play(1, 1).unwrap();
    assert_eq!((game.tick(), game.result(), epoch(&game).stars), (6 * 3600, None, 120));
}

#[test]
#[should_panic(expected = "1 credits are missing")]
fn a_sprint_notices_within_a_second_that_money_is_not_conserved() {
    let mut game = Scenario::new(&built_in(), MODE).map("sprint").tick_rate(10).start();
    game.run_ticks(20).edit(|world, room| world.get_mut::<Ledger>(room).unwrap().credits.insert(Flow::Settling, 1));
    game.run_ticks(10);
}

#[test]
fn a_sprint_goes_on_while_someone_is_in_it_and_closes_after_an_epoch_without() {
    let mut server = server(|files| {
        set(files, SPRINT, "epoch_seconds", 10);
        set(files, SPRINT, "bot_corporations", 1);
    });
    server.player_in(MODE, "sprint");
    server.run_until("a second epoch", 40, |server| server.players[0].frame().row::<EpochRow>(0).unwrap().number == 2);
    server.call(0, LOBBY, &Leave {}).unwrap();
    server.run_until("it to close", 40, |server| server.host().gauges().persistent_rooms == 0);
    server.run_seconds(2);
    assert_eq!(server.host().gauges().persistent_rooms, 0);
    let next = server.player_in(MODE, "sprint");
    server.run_seconds(2);
    let hall = server.call(next, area_of(&server, next), &ReadRanking {}).unwrap().hall_of_fame;
    assert_eq!(hall.iter().map(|era| (era.epoch, era.richest.len())).collect::<Vec<_>>(), [(1, 5), (2, 5)]);
}

#[test]
fn a_big_galaxy_is_made_and_cleared_over_many_ticks_and_restores_at_any_of_them() {
    let files = |files: &mut Files| {
        small_universe(files, 10, 45);
        for (key, value) in [("stars", 240.0), ("cycle_seconds", 0.4), ("bot_pilots", 0.0)] {
            set(files, UNIVERSE, key, value);
        }
    };
    let mut game = Scenario::new(&built_in(), MODE).map("universe").files(files).tick_rate(10).players(1).start();
    assert_eq!(refusal(&mut game, 0, &Enlist {}), Refusal::UNAVAILABLE);
    game.run_until(10, |game| epoch(game).stars == 240);
    game.run_until(200, |game| epoch(game).stars == 0);
    let mut traders = BTreeSet::new();
    while epoch(&game).stars == 0 {
        traders.insert(count::<BannerRow>(&game, 0));
        let (world, room) = game.run_ticks(1).world();
        audit(world, room).unwrap();
    }
    assert!(traders.len() > 2 && traders.contains(&45) && traders.contains(&0), "{traders:?}");
    assert_eq!(game.request(0, &ReadRanking {}).unwrap().hall_of_fame[0].richest.len(), 10);
    finish(game);
}

#[test]
fn a_corporation_that_has_lost_its_last_colony_starts_again_without_a_grant() {
    let mut game = corporations(|files| {
        set(files, UNIVERSE, "epoch_seconds", 200);
        set(files, RULES, "raid_hull", 2000);
        set(files, RULES, "siege_percent", 100);
    });
    game.request(0, &Assign { colony: home(&game, 0).0, slot: 4, people: 0 }).unwrap();
    game.request(1, &Assign { colony: home(&game, 1).0, slot: 0, people: 0 }).unwrap();
    game.request(1, &Assign { colony: home(&game, 1).0, slot: 4, people: 70 }).unwrap();
    game.run_until(1000, |game| count::<ColonyRow>(game, 0) == 0);
    game.request(0, &Found { name: "Acme".into() }).unwrap();
    assert_eq!((own::<ColonyRow>(&game, 0).1.people, credits(&game, 0)), (30, 50_000));
    assert_eq!((count::<RoleRow>(&game, 0), count::<DepotRow>(&game, 0)), (5, 0));
    finish(game);
}

#[test]
fn an_epoch_is_played_through_kills_to_the_reset_and_always_adds_up() {
    let mut server = server(|files| small_universe(files, 60, 4));
    server.player_in(MODE, "universe");
    venturer(&mut server);
    let area = area_of(&server, 0);
    let first_chart = server.call(0, area, &ReadChart { page: 0 }).unwrap();
    for round in 0.. {
        server.run_seconds(9);
        if let Some(EpochRow { number: 2, stars: 1.., .. }) = server.players[0].frame().row(0) {
            break;
        }
        assert!(round < 8, "the epoch has not ended");
        server.kill();
        server.restart();
        run_until_all_are_back(&mut server);
    }
    let hall = server.call(0, area, &ReadRanking {}).unwrap().hall_of_fame;
    assert!(hall.len() == 1 && hall[0].richest.iter().any(|standing| !standing.bot), "{hall:?}");
    assert_ne!(server.call(0, area, &ReadChart { page: 0 }).unwrap(), first_chart);
    assert!(audit_journal(&server) > 30 && server.check_records() > 0);
}

#[test]
fn a_confirmed_trade_and_job_survive_a_power_cut_exactly_once() {
    let mut server = server(|files| {
        small_universe(files, 1_000_000, 0);
        set(files, UNIVERSE, "cycle_seconds", 3600);
    });
    server.player_in(MODE, "universe");
    let area = area_of(&server, 0);
    let colony = server.call(0, area, &Found { name: "Acme".into() }).unwrap().unit;
    server.run_ticks(3);
    let star = server.players[0].frame().row::<ColonyRow>(colony).unwrap().star;
    let sale = Trade { star, good: IRON, side: Side::Sell, amount: 5, price: 1 };
    let mut earned = 0;
    // The power fails at each point of a request's way, and last of all just after a confirmation.
    for ticks in 0..4 {
        let asked = server.players[0].connection.session.request(area, &sale);
        server.run_ticks(ticks);
        server.cut_power();
        server.restart();
        run_until_all_are_back(&mut server);
        earned += server.await_answer(&asked).unwrap().credits;
    }
    server.call(0, area, &Produce { colony, blueprint: ALLOY_BLUEPRINT, batches: 2, grade: 0 }).unwrap();
    server.cut_power();
    server.restart();
    run_until_all_are_back(&mut server);
    let frame = server.players[0].frame();
    assert_eq!((stored(frame, star, IRON), frame.rows::<JobRow>().count()), (80 - 4 * 5 - 6, 1));
    assert_eq!(u64::from(frame.rows::<PurseRow>().next().unwrap().1.credits), 2000 + earned);
}

#[test]
fn there_is_one_universe_which_runs_with_nobody_in_it_and_whose_journal_does_not_grow() {
    let mut server = server(|files| {
        small_universe(files, 1_000_000, 1);
        set(files, UNIVERSE, "seats", 1);
    });
    server.setup.journal_bytes_max = 20_000;
    server.kill();
    server.restart();
    server.host().open_worlds();
    // The size goes up and down as segments come and go, so the peaks of long spans are compared.
    let mut peak = || {
        let size_after_a_while = |_| {
            server.run_seconds(10);
            server.disk.paths(JOURNAL).iter().map(|path| server.disk.bytes(path).len()).sum::<usize>()
        };
        (0..100).map(size_after_a_while).max().unwrap()
    };
    let peaks = [peak(), peak(), peak()];
    assert!(peaks[2] < peaks[0] * 3 / 2 && peaks[2] < peaks[1] * 5 / 4, "{peaks:?}");
    server.kill();
    server.restart();
    server.host().open_worlds();
    server.player_in(MODE, "universe");
    assert!(server.players[0].frame().tick > 4000);
    let late = server.guest();
    assert_eq!(server.call(late, LOBBY, &Play { mode: MODE.into(), map: None }).unwrap_err().code, Refusal::FULL);
    assert_eq!(server.host().gauges().persistent_rooms, 1);
}

#[test]
fn the_galaxy_comes_through_any_trouble() {
    let tally = run_seeds(&GALAXY, 6);
    assert!(tally.views > 0 && tally.restarts > 0, "{tally:?}");
}
