use pulsegate::journal::VOIDED;
use pulsegate::lobby::Lobby;
use pulsegate::modes::built_in;
use pulsegate::offline::{Library, Rerun, verify};
use pulsegate::prelude::{App, Entity, In, ModeApp, Modes, Notice, World, bevy_ecs, saved};
use pulsegate_shared::protocol::matches::{Leave, Left, Parting, Playback, Steer, WatchReplay};
use pulsegate_shared::protocol::{AreaId, LOBBY};
use pulsegate_tests::steps::{result_count, run_until_all_are_back, sum_seen, toy_server};
use pulsegate_tests::toy::{self, Add, Finish};
use pulsegate_tests::{Setup, TestServer};

/// The sum is 1 at the last checkpoint, and 3 by the last tick.
fn played<const PERSISTENT: bool>() -> (TestServer, AreaId) {
    let (mut server, area) = toy_server(toy::modes::<1, PERSISTENT>());
    server.call(0, area, &Add(1)).unwrap();
    server.run_seconds(if PERSISTENT { 61 } else { 11 });
    server.call(0, area, &Add(2)).unwrap();
    (server, area)
}

#[test]
fn after_a_clean_stop_other_rules_with_more_fields_and_components_carry_on_from_the_last_tick() {
    let (mut server, area) = played::<true>();
    server.stop().unwrap();
    server.setup.modes = toy::modes::<2, true>();
    server.restart();
    run_until_all_are_back(&mut server);
    assert_eq!((sum_seen(&server, 0), server.call(0, area, &Add(10))), (3, Ok(23)));

    let (modes, journal) = (&server.setup.modes, server.journal());
    let (mut rerun, newest) = (Rerun::new(modes), journal.live[&area].last().unwrap().clone());
    verify(&mut rerun, &mut Library::new(modes, journal.data), &[newest], u32::MAX).unwrap();
    let room = rerun.shard.show(area).unwrap().remove(&0).unwrap();
    assert_eq!(
        (&room["toy.notes"], room.contains_key("toy.extra")),
        (&serde_json::json!({ "kept": 7, "added": 0 }), true)
    );
}

#[test]
fn after_a_crash_and_an_upgrade_a_match_resumes_from_its_checkpoint() {
    let (mut server, _) = played::<false>();
    server.kill();
    server.setup.modes = toy::modes::<2, false>();
    server.restart();
    run_until_all_are_back(&mut server);
    assert_eq!(sum_seen(&server, 0), 1);
}

#[test]
fn after_a_crash_and_an_upgrade_a_persistent_room_waits_for_the_build_that_it_names() {
    let (mut server, _) = played::<true>();
    server.kill();
    server.setup.modes = toy::modes::<2, true>();
    server.restart();
    server.run_seconds(8);
    let problem = server.host().problems().remove(0);
    assert!(problem.contains(pulsegate::journal::BUILD) && problem.contains("rules version 2.1"), "{problem}");
    server.stop().unwrap();
    server.setup.modes = toy::modes::<1, true>();
    server.restart();
    server.player_in("toy", "a");
    assert_eq!((sum_seen(&server, 1), server.host().problems()), (3, vec![]));
}

#[test]
fn a_match_that_cannot_be_restored_is_voided_and_its_files_are_kept() {
    let (mut server, _) = played::<false>();
    server.kill();
    server.setup.modes = built_in();
    server.restart();
    server.run_seconds(8);
    assert_eq!((server.disk.paths(VOIDED).len(), result_count(&server), server.players[0].area()), (1, 0, None));
    assert_eq!(server.players[0].events::<Left>().iter().map(|left| left.why).collect::<Vec<_>>(), [Parting::Voided]);
}

#[test]
fn an_older_replay_is_watched_as_approximate_and_verify_names_the_version_that_it_needs() {
    let (mut server, area) = played::<false>();
    server.run_seconds(11);
    server.call(0, area, &Finish {}).unwrap();
    server.run_seconds(2);
    server.call(0, LOBBY, &Leave {}).unwrap();
    server.stop().unwrap();
    server.setup.modes = toy::modes::<2, false>();
    server.restart();
    server.call(0, LOBBY, &WatchReplay { area }).unwrap();
    server.call(0, LOBBY, &Steer { speed_percent: Some(800), ..Steer::default() }).unwrap();
    let mut sums = vec![];
    server.run_until("its end", 5, |server| {
        sums.push(sum_seen(server, 0));
        server.players[0].events::<Playback>().last().unwrap().paused
    });
    sums.dedup();
    assert_eq!(sums[sums.len() - 4..], [2, 1, 5, 3], "it drifts, and catches up at each checkpoint");
    assert!(server.players[0].events::<Playback>()[0].approximate);
    let (modes, replay) = (&server.setup.modes, server.replays().remove(0));
    let why =
        verify(&mut Rerun::new(modes), &mut Library::new(modes, replay.data), &replay.spans, u32::MAX).unwrap_err();
    assert!(why.to_string().contains("rules version 2.1, and this build has 2.2"), "{why}");
}

#[test]
fn the_tick_rate_is_fixed_while_saved_rooms_exist() {
    let (mut server, _) = played::<false>();
    server.stop().unwrap();
    server.setup.tick_rate = 20;
    assert!(server.try_restart().unwrap_err().to_string().contains("--tick-rate 30"));
    server.setup.tick_rate = 30;
    server.restart();
    server.call(0, LOBBY, &Leave {}).unwrap();
    server.run_seconds(3);
    server.stop().unwrap();
    server.setup.tick_rate = 20;
    server.restart();
    let player = server.player_in("toy", "a");
    assert_eq!(server.players[player].session().tick_rate(), 20);
}

saved! {
    struct Visits { count: u32 }
}

/// Counts each seat's connections, in the lobby or a room.
fn count_visits(app: &mut App) {
    app.save::<Visits>("visits").on_notice(|In((_, notice)): In<(Entity, Notice)>, world: &mut World| {
        if let Notice::Connected { seat, .. } = notice {
            let count = world.get::<Visits>(seat).map_or(0, |visits| visits.count);
            world.entity_mut(seat).insert(Visits { count: count + 1 });
        }
    });
}

/// What the newest checkpoint of an area holds, to a build with the extension.
fn saved_visits(server: &TestServer, modes: &Modes, area: AreaId) -> Vec<u64> {
    let (journal, mut rerun) = (server.journal(), Rerun::new(modes));
    let checkpoint = &journal.live[&area].last().unwrap().checkpoint;
    rerun.load(checkpoint, &Library::new(modes, journal.data.clone()).data(checkpoint).unwrap()).unwrap();
    rerun.shard.show(area).unwrap().values().filter_map(|unit| unit.get("visits")?["count"].as_u64()).collect()
}

#[test]
fn a_component_that_the_build_does_not_know_stays_until_its_unit_goes_or_its_name_is_retired() {
    let plain = toy::modes::<1, true>;
    let with = |plugin| plain().extend::<Lobby>("visits", plugin).extend::<toy::Toy<1, true>>("visits", plugin);
    let (mut server, area) = toy_server(with(count_visits));
    let leaver = server.player_in("toy", "a");
    let visits = |server: &TestServer| [LOBBY, area].map(|area| saved_visits(server, &with(count_visits), area));
    server.stop().unwrap();

    server.setup.modes = plain();
    server.restart();
    run_until_all_are_back(&mut server);
    server.call(leaver, LOBBY, &Leave {}).unwrap();
    server.run_seconds(2);
    server.kill();
    server.restart();
    assert_eq!(server.host().problems(), [""; 0], "its hashes count what is carried");
    server.stop().unwrap();
    assert_eq!(visits(&server), [vec![1, 1], vec![1]]);

    server.setup.modes = with(|app| _ = app.retire("visits"));
    server.restart();
    server.stop().unwrap();
    assert_eq!(visits(&server), [[0; 0]; 2]);
}

#[test]
fn the_lobby_keeps_its_state_at_another_tick_rate() {
    let modes = pulsegate::modes::lobby().extend::<Lobby>("visits", count_visits);
    let mut server = Setup::without_games(modes.clone()).start();
    server.guest();
    server.kill();
    server.setup.tick_rate = 20;
    server.restart();
    server.run_until("a resume", 20, |server| server.players[0].session().tick_rate() == 20);
    server.stop().unwrap();
    assert_eq!(saved_visits(&server, &modes, LOBBY), [2]);
    server.check_records();
}
