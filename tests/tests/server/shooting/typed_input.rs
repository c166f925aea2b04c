use pulsegate::offline::catching;
use pulsegate::prelude::*;
use pulsegate_client::bot::Wish;
use pulsegate_shared::inputs::{Ack, Input, InputFrame, Packed, input_bits};
use pulsegate_tests::steps::run_until_all_are_back;
use pulsegate_tests::{Setup, TestServer};

use super::{Body, BodyRow, Gallery, Pad, modes};

const PAD: Pad =
    Pad { stick: Vec2::new(0.333, -7.0), aim: 4.0, cursor: Vec3::new(1234.3, -0.2, 5000.0), weapon: 2, fire: false };

input! { struct OtherPad { wheel: Vec2 = Fixed(0.1) } }
input! { struct OldPad { gone: bool, stick: Vec2 = Fixed(0.5) } }

fn server() -> TestServer {
    let mut server = Setup::without_games(modes()).start();
    server.player_in("gallery", "hall");
    server
}

fn own_row(server: &TestServer, player: usize) -> BodyRow {
    server.players[player].frame().row(server.players[player].seat()).unwrap()
}

#[test]
fn the_rules_see_what_the_kit_sends_rounded_and_within_limits() {
    let mut game = Scenario::new(&modes(), "gallery").players(1).start();
    game.send_input(0, PAD).run_ticks(1);
    let body = game.get::<Body>(game.seat(0)).unwrap().clone();
    assert!(body.at.abs_diff_eq(Vec2::new(0.33, -1.0), 1e-6), "{body:?}");
    assert!((body.aim - (4.0 - std::f32::consts::TAU)).abs() < 0.001, "{body:?}");
    assert_eq!((body.cursor, body.weapon), (Vec3::new(1234.5, 0.0, 2000.0), 2));
    game.check_every_tick();
}

#[test]
fn a_client_predicts_exactly_and_its_inputs_outlast_a_crash() {
    let mut server = server();
    let mut foreseen = Vec2::ZERO;
    for _ in 0..20 {
        let room = server.players[0].connection.session.room_mut().unwrap();
        let sent = room.send_input(PAD).unwrap().unwrap();
        assert_eq!(room.pending_as::<Pad>().unwrap().last(), Some(sent));
        foreseen += sent.controls.stick;
        server.run_ticks(1);
    }
    server.run_seconds(1);
    let Pad { aim, cursor, weapon, .. } = PAD.quantised();
    let row = own_row(&server, 0);
    assert!(row.at.abs_diff_eq(foreseen, 1e-4) && foreseen.y == -20.0, "{row:?}");
    assert_eq!((row.aim, row.cursor, row.weapon), (aim, cursor, weapon));
    assert_eq!(server.players[0].session().room().unwrap().pending_as::<Pad>().unwrap().count(), 0);

    server.kill();
    server.restart();
    run_until_all_are_back(&mut server);
    assert_eq!(own_row(&server, 0), row);
    server.check_records();
}

#[test]
fn any_bits_stay_within_the_limits_and_too_many_are_refused() {
    let mut server = server();
    let incarnation = server.players[0].session().room().unwrap().entered().incarnation;
    let mut forge = |number, controls: Packed| {
        let mut frame = Vec::new();
        InputFrame::encode(Ack { incarnation, tick: 0 }, &[Input { number, controls, seen_tick: 0 }], &mut frame);
        server.players[0].forged_inputs = Some(frame);
        server.run_ticks(10);
        (own_row(&server, 0), server.host().gauges().refusals_total.get("malformed_inputs").copied())
    };
    // The stick is at 127 and -128 steps, and the weapon is 0.
    let (row, refused) = forge(1, 0x807f);
    assert_eq!((row.at, row.weapon, refused), (Vec2::new(1.0, -1.0), 1, None));
    assert_eq!(forge(2, 1 << input_bits(Pad::FIELDS) | 0x7f), (row, Some(1)));
}

#[test]
fn a_typed_brain_plays_in_the_server_and_as_a_client() {
    let mut game = Scenario::new(&modes(), "gallery").fill_teams(1).bots_play().start();
    let rows: Vec<_> = game.run_ticks(30).spectator_frame().rows::<BodyRow>().map(|(_, row)| row).collect();
    assert!(rows.len() == 2 && rows.iter().all(|row| (row.cursor.z, row.weapon) == (1999.5, 3)), "{rows:?}");
    game.check_every_tick();

    let mut server = server();
    let bot = server.bot(Wish { mode: "gallery".into(), map: None }).unwrap();
    server.run_seconds(3);
    assert_eq!((own_row(&server, bot).cursor.z, own_row(&server, bot).weapon), (1999.5, 3));
}

#[test]
fn an_older_input_is_bound_by_name() {
    let mut server = server();
    let room = server.players[0].connection.session.room_mut().unwrap();
    let sent = room.send_input(OldPad { gone: true, stick: Vec2::X }).unwrap().unwrap().controls;
    assert_eq!((sent.gone, sent.stick), (false, Vec2::X));
    let pending = room.pending_as::<Pad>().unwrap().last().unwrap().controls;
    assert_eq!(pending, Pad { stick: Vec2::X, ..Pad::default() }.quantised());
    // The server's value lies between the older type's steps.
    room.send_input(PAD).unwrap();
    assert_eq!(room.pending_as::<OldPad>().unwrap().last().unwrap().controls.stick, PAD.quantised().stick);
}

#[test]
fn an_input_that_the_mode_has_not_declared_is_named() {
    let mut server = server();
    let wrong = server.players[0].connection.session.room_mut().unwrap().send_input(OtherPad::default()).unwrap_err();
    let mut game = Scenario::new(&modes(), "gallery").players(1).start();
    let in_the_kit = catching(|| _ = game.send_input(0, OtherPad::default())).unwrap_err();
    let misread = modes().extend::<Gallery>("misread", |app| {
        app.add_rules(Phase::Resolve, |rooms: Query<&Room>| {
            rooms.iter().for_each(|room| _ = room.inputs_as::<OtherPad>())
        });
    });
    let in_a_rule = catching(|| _ = Scenario::new(&misread, "gallery").players(1).start()).unwrap_err();
    for message in [wrong.to_string(), in_the_kit, in_a_rule] {
        assert!(message.contains("OtherPad` does not have the fields"), "{message}");
    }
}

row! { struct TrailRow = "trail" { points: Vec<Vec2> = Fixed(1.0, 4) } }

#[test]
fn a_list_past_its_capacity_names_its_row_and_field() {
    let modes = modes().extend::<Gallery>("trail", |app| {
        app.replicate(|body: &Body| TrailRow { points: vec![body.at; body.at.x as usize] });
    });
    let mut game = Scenario::new(&modes, "gallery").players(1).start();
    let mut step = || catching(|| _ = game.send_input(0, Pad { stick: Vec2::X, ..PAD }).run_ticks(1));
    (0..4).for_each(|_| step().unwrap());
    let message = step().unwrap_err();
    assert!(message.contains("`points` of the row `trail` was given 5 items, and its capacity is 4"), "{message}");
}
