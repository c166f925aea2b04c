use pulsegate_shared::inputs::{Ack, Input, InputFrame};
use pulsegate_shared::protocol::login::Unreadable;
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::{Command, LOBBY, Refusal};
use pulsegate_shared::tanks::TankRow;
use pulsegate_shared::{command, protocol::login::Empty};
use pulsegate_tests::steps::{area_of, sum_seen, toy_server};
use pulsegate_tests::toy::{self, Add};
use pulsegate_tests::{Setup, TestServer};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Serialize, Deserialize)]
struct Teleport {}
command!(Teleport, FIGHT, "teleport", Empty);

#[derive(Serialize, Deserialize)]
struct AddAnything(serde_json::Value);
command!(AddAnything, FIGHT, "add", u32);

fn code<C: Command>(server: &mut TestServer, player: usize, area: u32, command: &C) -> String {
    server.call(player, area, command).err().expect("a refusal").code.into()
}

#[test]
fn a_request_that_makes_no_sense_is_refused_with_a_reason_and_counted() {
    let (mut server, area) = toy_server(toy::modes::<1, false>());
    let outsider = server.player_in("toy", "b");
    assert_eq!(code(&mut server, 0, area, &Teleport {}), Refusal::UNKNOWN_COMMAND);
    assert_eq!(code(&mut server, 0, LOBBY, &Add(1)), Refusal::UNKNOWN_COMMAND);
    assert_eq!(code(&mut server, 0, area, &AddAnything(json!("seven"))), Refusal::MALFORMED);
    assert_eq!(code(&mut server, outsider, area, &Add(1)), Refusal::NOT_IN_ROOM);
    assert_eq!(code(&mut server, 0, 999, &Add(1)), Refusal::NOT_IN_ROOM);
    assert_eq!(code(&mut server, 0, LOBBY, &Play { mode: "tanks".into(), map: None }), Refusal::ALREADY_IN_ROOM);
    let deep = (0..40).fold(json!(1), |inner, _| json!([inner]));
    server.players[0].connection.session.request(area, &AddAnything(deep));
    server.run_seconds(1);
    assert_eq!(server.players[0].events::<Unreadable>()[0].0.code, Refusal::TOO_DEEP);
    let counted = server.host().gauges().refusals_total;
    assert_eq!(
        [counted["unknown_command"], counted["malformed"], counted["not_in_room"], counted["too_deep"]],
        [2, 1, 2, 1]
    );
    assert_eq!(sum_seen(&server, 0), 0);
}

#[test]
fn others_do_not_notice_a_client_that_sends_noise() {
    let mut server = Setup::default().start();
    let (calm, noisy) = (server.player_in("tanks", "open"), server.player_in("tanks", "open"));
    let snapshots_before = server.players[calm].session().counts().snapshots;
    for _ in 0..300 {
        for _ in 0..20 {
            let mut noise = vec![0; server.random.random_range(1..60)];
            server.random.fill_bytes(&mut noise);
            _ = server.players[noisy].link.send_message(&noise);
            server.players[noisy].forged_inputs = Some(noise);
        }
        server.run_ticks(1);
    }
    assert_eq!(server.players[calm].session().counts().snapshots - snapshots_before, 300);
    assert_eq!(server.host().gauges().panics_total, 0);
    assert!(server.host().gauges().refusals_total["malformed"] > 100);
    server.check_records();
}

#[test]
fn eight_inputs_a_tick_drive_no_further_than_one() {
    let mut server = Setup::default().start();
    let cheat = server.player_in("tanks", "open");
    server.run_seconds(1);
    let position =
        |server: &TestServer| server.players[cheat].frame().row::<TankRow>(server.players[cheat].seat()).unwrap();
    let (start, incarnation) =
        (position(&server), server.players[cheat].session().room().unwrap().entered().incarnation);
    let controls: u32 = if start.x < 400 { 8 | 2 } else { 8 | 6 };
    for tick in 0..20 {
        let inputs: Vec<_> =
            (1..=8).map(|number| Input { number: tick * 1000 + number, controls, seen_tick: u32::MAX }).collect();
        let mut frame = Vec::new();
        InputFrame::encode(Ack { incarnation, tick: u32::MAX }, &inputs, &mut frame);
        server.players[cheat].forged_inputs = Some(frame);
        server.run_ticks(1);
    }
    // Three ticks were owed from standing still, as they would be to anyone whose inputs came late.
    assert_eq!((position(&server).x - start.x).abs(), 5 * (20 + 3));
    assert_eq!(area_of(&server, cheat), 1);
}
