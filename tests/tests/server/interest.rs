//! Who is shown which rows: by distance, as their own, as a spectator and in a replay.

use std::time::Duration;

use pulsegate::prelude::*;
use pulsegate::world::{NEAR_ROWS_MAX, Views};
use pulsegate_shared::link::lossy::Conditions;
use pulsegate_shared::protocol::matches::{Follow, Following, Leave, Spectate, Steer, WatchReplay};
use pulsegate_shared::protocol::{AreaId, LOBBY};
use pulsegate_tests::steps::{area_of, run_until_all_are_back};
use pulsegate_tests::swarm::{BagRow, Body, BodyRow, End, Move, SIGHT, SeeFrom, Spawn, Swarm};
use pulsegate_tests::{Setup, TestServer};

fn modes<M: Mode>() -> Modes {
    pulsegate::modes::lobby().with::<M>()
}

fn ids<R: pulsegate_shared::snapshot::Row>(frame: &Frame) -> Vec<UnitId> {
    frame.rows::<R>().map(|(id, _)| id).collect()
}

fn to(x: i32, y: i32) -> Move {
    Move { x, y, is_cloaked: false }
}

/// Players 0 and 1 in seats 1 and 2, out of each other's sight.
fn two_apart<M: Mode>() -> (TestServer, AreaId) {
    let mut server = Setup::without_games(modes::<M>()).start();
    (0..2).for_each(|_| _ = server.player_in("swarm", "field"));
    let area = area_of(&server, 0);
    server.call(1, area, &to(-3 * SIGHT, 0)).unwrap();
    server.run_ticks(3);
    (server, area)
}

fn seen_by(server: &mut TestServer, player: usize) -> (Vec<UnitId>, Vec<UnitId>) {
    server.run_ticks(20);
    (ids::<BodyRow>(server.players[player].frame()), ids::<BagRow>(server.players[player].frame()))
}

fn following(server: &TestServer, player: usize) -> (Option<UnitId>, bool, usize) {
    let following = server.players[player].events::<Following>().pop().unwrap();
    (following.seat, following.may_see_all, following.seats.len())
}

#[test]
fn a_seat_sees_exactly_the_bodies_in_sight_wherever_they_wander() {
    let mut game = Scenario::new(&modes::<Swarm<true>>(), "swarm").players(1).start();
    game.request(0, &Spawn { count: 60, apart: -233, side: 150 }).unwrap();
    for step in 0..40 {
        let (x, y) = (3000 - step * 397, step * 311 - 4000);
        game.request(0, &to(x, y)).unwrap();
        game.run_ticks(14);
        let is_near = |id: &UnitId| {
            game.get::<Body>(*id).is_some_and(|it| (it.x - x).pow(2) + (it.y - y).pow(2) <= SIGHT * SIGHT)
        };
        assert_eq!(ids::<BodyRow>(&game.frame(0)), (1..=61).filter(is_near).collect::<Vec<_>>(), "at {x}, {y}");
    }
    assert_eq!(
        (ids::<BodyRow>(&game.spectator_frame()).len(), ids::<BodyRow>(&game.all_seeing_frame()).len()),
        (0, 61)
    );
    game.check();
}

#[test]
fn past_the_limit_of_rows_the_nearest_are_shown() {
    let mut game = Scenario::new(&modes::<Swarm<true>>(), "swarm").players(1).start();
    game.request(0, &Spawn { count: 3000, apart: 1, side: 0 }).unwrap();
    assert_eq!(ids::<BodyRow>(&game.frame(0)), (1..=NEAR_ROWS_MAX as u32).collect::<Vec<_>>());
}

#[test]
fn a_concealed_or_distant_body_and_anothers_bag_cause_no_traffic_at_all() {
    let (mut server, area) = two_apart::<Swarm<true>>();
    assert_eq!(seen_by(&mut server, 0), (vec![1], vec![1]));
    let snapshots = server.players[0].session().counts().snapshots;
    server.call(1, area, &to(SIGHT + 1, 0)).unwrap();
    server.call(1, area, &Move { x: 5, y: 5, is_cloaked: true }).unwrap();
    assert_eq!(seen_by(&mut server, 1), (vec![1, 2], vec![2]));
    assert_eq!(server.players[0].session().counts().snapshots, snapshots);
    server.call(1, area, &to(SIGHT, 0)).unwrap();
    assert_eq!(seen_by(&mut server, 0), (vec![1, 2], vec![1]));
    server.call(1, LOBBY, &Leave {}).unwrap();
    assert_eq!(seen_by(&mut server, 0), (vec![1], vec![1]));
}

#[test]
fn an_eye_moves_the_sight_and_not_the_own_rows_and_outlasts_a_crash() {
    let (mut server, area) = two_apart::<Swarm<true>>();
    server.call(0, area, &SeeFrom(2)).unwrap();
    assert_eq!(seen_by(&mut server, 0), (vec![2], vec![1]));
    server.run_seconds(11);
    server.kill();
    server.restart();
    run_until_all_are_back(&mut server);
    assert_eq!(seen_by(&mut server, 0), (vec![2], vec![1]));
    server.call(0, area, &SeeFrom(999)).unwrap();
    assert_eq!(seen_by(&mut server, 0), (vec![], vec![1]));
}

#[test]
fn on_a_bad_link_every_view_that_a_client_holds_is_the_true_one() {
    let delay = Duration::from_millis(60);
    let network = Conditions { loss: 0.2, duplication: 0.1, delay, jitter: delay };
    let mut server = Setup { network, ..Setup::without_games(modes::<Swarm<true>>()) }.start();
    (0..2).for_each(|_| _ = server.player_in("swarm", "field"));
    let area = area_of(&server, 0);
    server.call(0, area, &Spawn { count: 80, apart: -100, side: 70 }).unwrap();
    server.call(1, area, &to(-SIGHT, SIGHT)).unwrap();
    server.run_seconds(15);
    assert!(server.check_records() > 400);
}

#[test]
fn a_spectator_sees_nothing_hidden_until_the_match_is_over() {
    let (mut server, area) = two_apart::<Swarm<true>>();
    let spectator = server.guest();
    assert_eq!(server.call(spectator, area, &Follow { seat: Some(1) }).unwrap_err().code, Refusal::NOT_IN_ROOM);
    assert_eq!(server.call(0, area, &Follow { seat: Some(2) }).unwrap_err().code, Refusal::NOT_IN_ROOM);
    server.call(spectator, LOBBY, &Spectate { area }).unwrap();
    server.call(spectator, area, &Follow { seat: Some(2) }).unwrap();
    assert_eq!((seen_by(&mut server, spectator), following(&server, spectator)), ((vec![], vec![]), (None, false, 0)));
    server.call(0, area, &End {}).unwrap();
    assert_eq!(
        (seen_by(&mut server, spectator), following(&server, spectator)),
        ((vec![2], vec![2]), (Some(2), true, 2))
    );
    server.call(spectator, area, &Follow { seat: None }).unwrap();
    assert_eq!(seen_by(&mut server, spectator), (vec![1, 2], vec![1, 2]));
    assert_eq!(seen_by(&mut server, 0), (vec![1], vec![1]));
}

#[test]
fn where_seats_are_open_a_spectator_follows_any_but_never_sees_its_own_rows() {
    let (mut server, area) = two_apart::<Swarm<true, 200_000, true>>();
    let spectator = server.guest();
    server.call(spectator, LOBBY, &Spectate { area }).unwrap();
    for (wanted, shown) in [(None, 1), (Some(2), 2), (Some(77), 1), (Some(2), 2)] {
        server.call(spectator, area, &Follow { seat: wanted }).unwrap();
        assert_eq!(seen_by(&mut server, spectator), (vec![shown], vec![]));
        assert_eq!(following(&server, spectator), (Some(shown), false, 2));
    }
    server.call(1, LOBBY, &Leave {}).unwrap();
    assert_eq!((seen_by(&mut server, spectator).0, following(&server, spectator)), (vec![1], (Some(1), false, 1)));
}

#[test]
fn a_replay_shows_everything_or_any_seats_view_also_while_paused() {
    let (mut server, area) = two_apart::<Swarm<true>>();
    server.run_seconds(2);
    let seek_tick = server.room_tick(area);
    server.call(0, area, &End {}).unwrap();
    (0..2).for_each(|player| _ = server.call(player, LOBBY, &Leave {}).unwrap());
    server.run_until("the replay", 30, |server| !server.replays().is_empty());
    server.call(0, LOBBY, &WatchReplay { area }).unwrap();
    server.call(0, LOBBY, &Steer { paused: Some(true), seek_tick, ..Steer::default() }).unwrap();
    assert_eq!((seen_by(&mut server, 0), following(&server, 0)), ((vec![1, 2], vec![1, 2]), (None, true, 2)));
    server.call(0, area, &Follow { seat: Some(2) }).unwrap();
    assert_eq!((seen_by(&mut server, 0), following(&server, 0)), ((vec![2], vec![2]), (Some(2), true, 2)));
}

#[test]
fn a_paused_replay_shows_a_whole_crowd_whatever_the_budget() {
    let (mut server, area) = two_apart::<Swarm<true, 15_000>>();
    server.call(0, area, &Spawn { count: 300, apart: 10, side: 3 }).unwrap();
    server.run_seconds(2);
    let seek_tick = server.room_tick(area);
    server.call(0, area, &End {}).unwrap();
    (0..2).for_each(|player| _ = server.call(player, LOBBY, &Leave {}).unwrap());
    server.run_until("the replay", 30, |server| !server.replays().is_empty());
    server.call(0, LOBBY, &WatchReplay { area }).unwrap();
    server.call(0, LOBBY, &Steer { paused: Some(true), seek_tick, ..Steer::default() }).unwrap();
    server.call(0, area, &Follow { seat: Some(1) }).unwrap();
    assert_eq!(seen_by(&mut server, 0).0.len(), 301);
}

saved! { struct Letter { to: Audience } }

impl Audiences for Letter {
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        [self.to].into_iter()
    }
}

row! { struct LetterRow = "letter" { to: u32 = Number(4), } }

#[test]
fn audiences_that_nobody_holds_are_freed_and_keep_their_rows() {
    fn post(mut rooms: Query<(Entity, &Room, &Units)>, mut commands: Commands) {
        for (entity, room, units) in &mut rooms {
            commands.entity(entity).insert(Letter { to: room.tick().min(500) });
            if room.tick() == 600 {
                commands.entity(units.seats().next().unwrap()).insert(Holds([500].into()));
            }
        }
    }
    let modes = modes::<Swarm<true>>().extend::<Swarm<true>>("letters", |app| {
        app.save::<Letter>("letter").replicate_for::<_, Letter, _>(|letter: &Letter| LetterRow { to: letter.to });
        app.add_rules(Phase::Act, post);
    });
    let mut game = Scenario::new(&modes, "swarm").players(1).start();
    game.run_ticks(590);
    assert!(game.get::<Views>(0).unwrap().audience_count() <= 2);
    assert_eq!(
        (game.frame(0).row(0), game.all_seeing_frame().row(0)),
        (None::<LetterRow>, Some(LetterRow { to: 500 }))
    );
    game.run_ticks(20);
    assert_eq!((game.frame(0).row(0), ids::<BodyRow>(&game.frame(0))), (Some(LetterRow { to: 500 }), vec![1]));
}
