use pulsegate_shared::protocol::matches::{
    Leave, Left, ListMatches, Playback, Spectate, Steer, StopWatching, WatchReplay,
};
use pulsegate_shared::protocol::{AreaId, LOBBY, Refusal};
use pulsegate_tests::steps::{area_of, short_rounds, sum_seen, toy_server};
use pulsegate_tests::toy::{self, Add, SecretRow};
use pulsegate_tests::{Setup, TestServer};

#[test]
fn a_spectator_sees_only_what_everyone_may_and_can_change_nothing() {
    let (mut server, area) = toy_server(toy::modes::<1, false>());
    let spectator = server.guest();
    assert_eq!(server.call(spectator, LOBBY, &ListMatches {}).unwrap().live[0].area, area);
    server.call(spectator, LOBBY, &Spectate { area }).unwrap();
    server.call(0, area, &Add(2)).unwrap();
    assert_eq!(server.call(spectator, area, &Add(1)).unwrap_err().code, Refusal::NOT_IN_ROOM);
    let secret = |player: usize| server.players[player].frame().row::<SecretRow>(0).map(|row| row.secret);
    assert_eq!((secret(0), secret(spectator), sum_seen(&server, spectator)), (Some(1002), None, 2));
    assert_eq!(server.call(0, LOBBY, &Spectate { area }).unwrap_err().code, Refusal::ALREADY_IN_ROOM);
    assert_eq!(server.call(spectator, LOBBY, &Spectate { area: LOBBY }).unwrap_err().code, Refusal::NOT_FOUND);
    assert_eq!(
        server.call(spectator, LOBBY, &WatchReplay { area }).unwrap_err().code,
        Refusal::NOT_FOUND,
        "it is not over"
    );

    server.call(0, LOBBY, &Leave {}).unwrap();
    server.run_until("the spectator to be told", 3, |server| !server.players[spectator].events::<Left>().is_empty());
    assert_eq!(server.host().gauges().watchers, 0);
}

#[test]
fn a_spectator_goes_on_to_the_next_round_and_one_that_everyone_leaves_is_listed_as_abandoned() {
    let mut server = Setup { tick_rate: 10, ..short_rounds(6) }.start();
    let (player, spectator) = (server.player_in("tanks", "citadel"), server.guest());
    let first = area_of(&server, player);
    server.call(spectator, LOBBY, &Spectate { area: first }).unwrap();
    server.run_until("the next round", 20, |server| server.players[spectator].area().is_some_and(|it| it != first));
    let second = area_of(&server, spectator);
    assert_eq!(second, area_of(&server, player));
    server.run_seconds(4);
    server.call(player, LOBBY, &Leave {}).unwrap();
    server.run_seconds(2);
    let partings: Vec<_> = server.players[spectator].events::<Left>().iter().map(|left| left.next_round).collect();
    assert_eq!((partings, server.players[spectator].area()), (vec![true, false], None));

    let replays = server.call(spectator, LOBBY, &ListMatches {}).unwrap().replays;
    assert_eq!(replays.iter().map(|it| (it.area, it.abandoned)).collect::<Vec<_>>(), [(second, true), (first, false)]);
}

#[test]
fn a_quiet_room_sends_no_snapshots() {
    let (mut server, _) = toy_server(toy::modes::<1, false>());
    server.run_seconds(1);
    let before = server.players[0].session().counts().snapshots;
    server.run_seconds(20);
    assert_eq!(server.players[0].session().counts().snapshots, before);
}

#[test]
fn a_replay_is_watched_with_pause_speed_and_seek() {
    let mut server = short_rounds(25).start();
    let (player, viewer) = (server.player_in("tanks", "citadel"), server.guest());
    let area = area_of(&server, player);
    server.run_seconds(28);
    assert_eq!(server.call(viewer, LOBBY, &ListMatches {}).unwrap().replays[0].area, area);
    server.call(viewer, LOBBY, &WatchReplay { area }).unwrap();
    let mut ticks_in_a_second = |steer| {
        server.call(viewer, LOBBY, &steer).unwrap();
        server.run_ticks(6);
        let from = server.players[viewer].frame().tick;
        server.run_seconds(1);
        (from, server.players[viewer].frame().tick - from)
    };
    assert_eq!(ticks_in_a_second(Steer::default()).1, 30);
    assert_eq!(ticks_in_a_second(Steer { speed_percent: Some(400), ..Steer::default() }).1, 120);
    assert_eq!(ticks_in_a_second(Steer { paused: Some(true), seek_tick: Some(555), ..Steer::default() }), (555, 0));
    assert_eq!(ticks_in_a_second(Steer { seek_tick: Some(20), ..Steer::default() }), (20, 0));
    assert_eq!(ticks_in_a_second(Steer { paused: Some(false), speed_percent: Some(50), ..Steer::default() }).1, 15);
    assert_eq!(
        server.call(viewer, LOBBY, &Steer { speed_percent: Some(0), ..Steer::default() }).unwrap_err().code,
        Refusal::MALFORMED
    );
    server.call(viewer, LOBBY, &Steer { speed_percent: Some(800), ..Steer::default() }).unwrap();
    server.run_seconds(5);
    let playback = server.players[viewer].events::<Playback>().pop().unwrap();
    assert_eq!(
        (playback.paused, playback.approximate, playback.last_tick),
        (true, false, server.players[viewer].frame().tick)
    );
    server.call(viewer, LOBBY, &StopWatching {}).unwrap();
    assert_eq!((server.players[viewer].area(), server.host().gauges().replay_viewers), (None, 0));
    server.check_records();
}

/// Players 0 to 31 watch a replay of this length, each from a little later, and player 32 would like to.
fn full_replay_player(seconds: u32) -> (TestServer, AreaId) {
    let mut server = Setup { modes: toy::modes::<1, false>(), tick_rate: 10, ..Setup::default() }.start();
    let player = server.player_in("toy", "a");
    let area = area_of(&server, player);
    server.run_seconds(seconds);
    server.call(player, LOBBY, &Leave {}).unwrap();
    (0..32).for_each(|_| _ = server.guest());
    (0..32).for_each(|viewer| _ = server.call(viewer, LOBBY, &WatchReplay { area }).unwrap());
    (server, area)
}

fn sent_away(server: &mut TestServer) -> Vec<usize> {
    server.run_ticks(3);
    (0..=32).filter(|viewer| server.players[*viewer].area().is_none()).collect()
}

#[test]
fn idle_viewers_make_way_for_a_newcomer_and_in_the_end_all_go() {
    let (mut server, area) = full_replay_player(4);
    server.run_seconds(6);
    server.call(32, LOBBY, &WatchReplay { area }).unwrap();
    assert_eq!(sent_away(&mut server), [0]);
    server.run_seconds(610);
    assert_eq!(server.host().gauges().replay_viewers, 0);
}

#[test]
fn viewers_who_keep_playing_have_a_turn_of_a_minute_while_others_wait() {
    let (mut server, area) = full_replay_player(120);
    assert_eq!(server.call(32, LOBBY, &WatchReplay { area }).unwrap_err().code, Refusal::FULL);
    server.run_seconds(60);
    server.call(0, LOBBY, &WatchReplay { area }).unwrap();
    assert_eq!(server.call(32, LOBBY, &WatchReplay { area: 99 }).unwrap_err().code, Refusal::NOT_FOUND);
    assert_eq!(sent_away(&mut server), [32]);
    server.call(32, LOBBY, &WatchReplay { area }).unwrap();
    assert_eq!(sent_away(&mut server), [0]);
}

#[test]
fn a_newcomer_gets_in_after_a_minute_though_the_viewers_stop_and_start_again() {
    let (mut server, area) = full_replay_player(120);
    assert_eq!(server.call(32, LOBBY, &WatchReplay { area }).unwrap_err().code, Refusal::FULL);
    server.run_seconds(40);
    for viewer in 0..32 {
        server.call(viewer, LOBBY, &pulsegate_shared::protocol::matches::StopWatching {}).unwrap();
        server.call(viewer, LOBBY, &WatchReplay { area }).unwrap();
    }
    server.run_seconds(20);
    server.call(32, LOBBY, &WatchReplay { area }).unwrap();
    assert_eq!(sent_away(&mut server), [0]);
}
