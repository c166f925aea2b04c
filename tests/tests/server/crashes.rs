use pulsegate::host::PAUSE_SECONDS_MAX;
use pulsegate::journal::{Ending, JOURNAL};
use pulsegate_shared::protocol::matches::Paused;
use pulsegate_shared::tanks::CrewRow;
use pulsegate_tests::steps::{area_of, result_count, run_until_all_are_back, short_rounds, sum_seen, toy_server};
use pulsegate_tests::toy::{self, Add, Finish};
use pulsegate_tests::{Setup, TestServer};

fn two_driving(setup: Setup) -> TestServer {
    let mut server = setup.start();
    for player in 0..2 {
        server.player_in("tanks", "citadel");
        server.players[player].controls = Some(24 + 2 * player as u32);
    }
    server.run_ticks(400);
    server
}

#[test]
fn after_a_kill_a_room_waits_at_the_tick_that_its_players_last_saw() {
    let mut server = two_driving(short_rounds(60));
    let (area, last_seen, seat) = (area_of(&server, 0), server.players[0].frame().clone(), server.players[0].seat());
    server.kill();
    server.players[1].quit(server.now);
    server.setup.shards = 3;
    server.restart();
    server.run_until("a resume", 6, |server| !server.players[0].events::<Paused>().is_empty());
    assert_eq!((server.players[0].frame(), server.players[0].seat()), (&last_seen, seat));
    assert_eq!(server.players[0].events::<Paused>()[0].waiting_for, 1);
    server.run_until("play to go on", PAUSE_SECONDS_MAX, |server| server.players[0].frame().tick > last_seen.tick);
    assert_eq!(server.players[0].frame().rows::<CrewRow>().filter(|(_, crew)| crew.away).count(), 1);
    assert_eq!(area_of(&server, 0), area);
    server.check_records();
}

#[test]
fn a_restart_of_the_logic_disconnects_nobody() {
    let mut server = two_driving(short_rounds(60));
    let tick = server.players[0].frame().tick;
    server.kill_logic();
    server.run_seconds(30);
    server.restart();
    run_until_all_are_back(&mut server);
    server.run_seconds(1);
    assert!((tick + 25..tick + 35).contains(&server.players[0].frame().tick), "it goes on as soon as all are back");
    assert!(server.players.iter().all(|player| player.connection.disconnects() == 0));
    server.check_records();
}

#[test]
fn a_power_cut_loses_under_a_second_of_play_and_nothing_confirmed() {
    for seed in 0..10 {
        let mut server = Setup { seed, modes: toy::modes::<1, true>(), ..Setup::default() }.start();
        let (driver, trader) = (server.player_in("tanks", "open"), server.player_in("toy", "a"));
        server.run_ticks(40 + seed as u32);
        server.call(trader, area_of(&server, trader), &Add(7)).unwrap();
        server.run_ticks(seed as u32 * 2);
        let (area, seen) = (area_of(&server, driver), server.players[driver].frame().tick);
        server.cut_power();
        server.restart();
        assert!((seen - 30..=seen).contains(&server.room_tick(area).unwrap()));
        run_until_all_are_back(&mut server);
        assert_eq!(sum_seen(&server, trader), 7);
    }
}

#[test]
fn a_result_is_saved_once_and_leaves_a_replay_wherever_the_crash_falls() {
    for changes in 1..70 {
        let mut server =
            Setup { seed: changes.into(), tick_rate: 10, modes: toy::modes::<1, false>(), ..Setup::default() }.start();
        server.player_in("toy", "a");
        server.run_seconds(1);
        let area = area_of(&server, 0);
        server.players[0].connection.session.request(area, &Add(5));
        server.players[0].connection.session.request(area, &Finish {});
        server.disk.die_after(changes);
        server.run_until("the crash", 20, |server| !server.is_up());
        server.kill();
        server.restart();
        server.run_until("the room to go", 20, |server| server.room_tick(area).is_none());
        assert_eq!(
            (result_count(&server), server.store.result(area).unwrap().unwrap().result.scores),
            (1, vec![5]),
            "{changes}"
        );
        assert_eq!(server.replays()[0].summary.ending, Ending::Finished);
        server.check_records();
    }
}

#[test]
fn a_corrupt_checkpoint_falls_back_to_the_one_before() {
    let (mut server, area) = toy_server(toy::modes::<1, false>());
    for _ in 0..25 {
        server.call(0, area, &Add(1)).unwrap();
        server.run_seconds(1);
    }
    let tick = server.room_tick(area);
    server.kill();
    server.disk.edit(server.disk.paths(JOURNAL).last().unwrap(), |bytes| {
        let newest = bytes.windows(7).rposition(|window| window == b"toy.sum").unwrap();
        bytes[newest + 9] ^= 1;
    });
    server.restart();
    assert_eq!(server.room_tick(area), tick);
    run_until_all_are_back(&mut server);
    assert_eq!(sum_seen(&server, 0), 25);
}

#[test]
fn old_journals_and_replays_are_pruned_but_never_what_a_live_room_needs() {
    let limits = Setup {
        journal_bytes_max: 200_000,
        replays_bytes_max: 12_000,
        modes: toy::modes::<1, false>(),
        ..short_rounds(5)
    };
    let mut server = limits.start();
    let (idle, _) = (server.player_in("toy", "a"), server.player_in("tanks", "citadel"));
    server.call(idle, area_of(&server, idle), &Add(3)).unwrap();
    server.run_seconds(200);
    let size = |folder| server.disk.paths(folder).iter().map(|path| server.disk.bytes(path).len()).sum::<usize>();
    assert!(!server.disk.paths(JOURNAL)[0].ends_with("0001.journal") && size(JOURNAL) <= 220_000, "{}", size(JOURNAL));
    assert!(result_count(&server) > 30 && (6_000..=12_000).contains(&size("replays")), "{}", size("replays"));
    server.kill();
    server.restart();
    run_until_all_are_back(&mut server);
    assert_eq!(sum_seen(&server, idle), 3);
    server.call(idle, 1, &Finish {}).unwrap();
    server.run_until("its replay", 3, |server| server.room_tick(1).is_none());
    assert_eq!(server.replays()[0].spans[0].first_tick(), 0, "it is whole, though its first journals are gone");
    server.check_records();
}
