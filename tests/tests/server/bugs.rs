use pulsegate::journal::{Disk, Ending, Replay, VOIDED};
use pulsegate::offline::{Library, Rerun, Unrunnable, verify};
use pulsegate_shared::protocol::matches::{Left, Parting, Play};
use pulsegate_shared::protocol::{LOBBY, Refusal};
use pulsegate_tests::TestServer;
use pulsegate_tests::steps::{area_of, result_count, run_until_all_are_back, sum_seen, toy_server};
use pulsegate_tests::toy::{self, Add, Break, Poison, SeatBot};

fn partings(server: &TestServer, player: usize) -> Vec<Parting> {
    server.players[player].events::<Left>().iter().map(|left| left.why).collect()
}

#[test]
fn a_panic_voids_its_own_match_only_and_leaves_the_reproduction() {
    let (mut server, area) = toy_server(toy::modes::<1, false>());
    let (neighbour, driver) = (server.player_in("toy", "b"), server.player_in("tanks", "open"));
    server.players[driver].controls = Some(26);
    server.run_seconds(12);
    let in_the_same_tick = server.players[neighbour].connection.session.request(area + 1, &Add(4));
    server.players[0].connection.session.request(area, &Break {});
    assert_eq!(server.await_answer(&in_the_same_tick), Ok(4));
    server.run_seconds(2);
    assert_eq!(
        (partings(&server, 0), partings(&server, neighbour), partings(&server, driver)),
        (vec![Parting::Voided], vec![], vec![])
    );
    assert_eq!((sum_seen(&server, neighbour), result_count(&server), server.host().problems()), (4, 0, vec![]));
    assert_eq!(Some(server.players[driver].frame().tick), server.room_tick(area + 2));

    let replay = Replay::decode(&server.disk.bytes(&server.disk.paths(VOIDED)[0])).unwrap();
    assert!(matches!(&replay.summary.ending, Ending::Voided(why) if why.contains("a broken handler")));
    let (modes, spans) = (&server.setup.modes, &replay.spans);
    let again = verify(&mut Rerun::new(modes), &mut Library::new(modes, replay.data.clone()), spans, u32::MAX);
    assert!(matches!(again, Err(Unrunnable::Panics { .. })));
    server.call(0, LOBBY, &Play { mode: "toy".into(), map: None }).unwrap();
}

#[test]
fn a_crash_in_the_tick_that_panics_does_not_loop() {
    let (mut server, area) = toy_server(toy::modes::<1, false>());
    let neighbour = server.player_in("toy", "b");
    server.run_seconds(1);
    server.players[0].connection.session.request(area, &Break {});
    server.run_until("the panic", 1, |server| server.host().gauges().panics_total == 1);
    server.kill();
    server.restart();
    server.run_seconds(10);
    assert_eq!((server.room_tick(area), server.players[0].area(), area_of(&server, neighbour)), (None, None, area + 1));
    assert_eq!((server.disk.paths(VOIDED).len(), server.host().gauges().panics_total), (1, 0));
}

#[test]
fn a_match_whose_recovery_has_ended_the_process_three_times_is_voided() {
    let (mut server, area) = toy_server(toy::modes::<1, false>());
    server.player_in("toy", "b");
    server.run_seconds(1);
    server.kill();
    server.disk.append("recovering").unwrap().write(format!("\n 0 {area}").repeat(3).as_bytes()).unwrap();
    server.restart();
    assert_eq!((server.room_tick(area), server.room_tick(area + 1).is_some()), (None, true));
}

#[test]
fn a_persistent_room_drops_the_request_that_panics_and_goes_on() {
    let (mut server, area) = toy_server(toy::modes::<1, true>());
    let session = &mut server.players[0].connection.session;
    let (before, broken, after) =
        (session.request(area, &Add(1)), session.request(area, &Break {}), session.request(area, &Add(2)));
    assert_eq!(server.await_answer(&broken).unwrap_err().code, "server_fault");
    assert_eq!((server.await_answer(&before), server.await_answer(&after)), (Ok(1), Ok(3)));
    server.kill();
    server.restart();
    run_until_all_are_back(&mut server);
    assert_eq!((sum_seen(&server, 0), server.host().problems()), (3, vec![]));
    server.check_records();
}

#[test]
fn a_persistent_room_that_cannot_tick_is_frozen_whole_and_fails_health() {
    let (mut server, area) = toy_server(toy::modes::<1, true>());
    server.call(0, area, &Add(9)).unwrap();
    server.call(0, area, &Poison(20)).unwrap();
    for _ in 0..2 {
        server.run_seconds(15);
        assert!(server.host().problems()[0].contains("a poisoned rule"));
        let play = Play { mode: "toy".into(), map: Some("a".into()) };
        assert_eq!(server.call(0, LOBBY, &play).unwrap_err().code, Refusal::UNAVAILABLE);
        server.kill();
        server.restart();
    }
    let journal = server.journal();
    let (mut rerun, mut library) = (Rerun::new(&server.setup.modes), Library::new(&server.setup.modes, journal.data));
    verify(&mut rerun, &mut library, &journal.live[&area], u32::MAX).unwrap();
    assert_eq!(rerun.shard.show(area).unwrap()[&0]["toy.sum"]["sum"], 9);
}

#[test]
fn a_brain_that_cannot_be_made_leaves_its_seat_idle_and_harms_no_match() {
    let (mut server, area) = toy_server(toy::modes::<1, false>());
    server.player_in("tanks", "open");
    for _ in 0..4 {
        server.call(0, area, &SeatBot {}).unwrap();
    }
    assert_eq!(server.call(0, area, &Add(1)), Ok(1));
    let gauges = server.host().gauges();
    assert_eq!((gauges.panics_total, gauges.voided_total, gauges.matches), (0, 0, 2));
    let problems = server.host().problems();
    assert!(problems[0].contains("bots of toy") && problems[0].contains("missing field `reach`"), "{problems:?}");
}
