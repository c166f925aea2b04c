//! The MOBA on the whole server, with bots for clients.

use pulsegate::journal::Ending as Recorded;
use pulsegate_client::bot::Wish;
use pulsegate_tests::simulator::{Activity, present, run_seeds};
use pulsegate_tests::{Setup, TestServer, set};

use crate::yard::*;

const LOBBY_RULES: &str = "lobby/rules.toml";

fn two_bots(server: &mut TestServer) {
    for _ in 0..2 {
        server.bot(Wish { mode: MODE.into(), map: Some("1v1".into()) }).unwrap();
    }
}

fn all_play(server: &mut TestServer) -> bool {
    present(server).all(|player| player.area().is_some())
}

#[test]
fn a_match_goes_from_the_queue_to_a_saved_result_through_a_kill() {
    let mut setup = Setup { tick_rate: 10, ..Setup::default() };
    set(&mut setup.files, RULES, "first_wave_seconds", 1);
    set(&mut setup.files, RULES, "end_screen_seconds", 1);
    // Towers that fall at a touch, so that a base does within minutes.
    let units = setup.files.get(UNITS).unwrap().to_owned();
    let weak = ["1800", "2000", "3000", "5000"]
        .iter()
        .fold(units, |text, hp| text.replace(&format!("hp = {hp}\n"), "hp = 1\n"));
    setup.files.insert(UNITS, weak);
    let mut server = setup.start();
    two_bots(&mut server);
    server.run_until("a match", 30, all_play);
    server.run_seconds(25);
    let (area, before) = (server.players[0].area().unwrap(), server.players[0].frame().clone());
    assert!(before.rows::<BodyRow>().any(|(_, body)| Kind::is_minion(body.kind) && body.hp < body.hp_max));

    server.kill();
    server.restart();
    assert_eq!(server.room_tick(area), Some(before.tick));
    server.run_until("the match to be archived", 900, |server| !server.replays().is_empty());

    let results = server.store.latest_results(9).unwrap();
    let result = &results[0].result;
    assert_eq!((results.len(), result.area, result.rated, result.timed_out), (1, area, true, false));
    assert!(result.winner.is_some() && result.players.len() == 2);
    assert!(result.players.iter().all(|player| !player.escaped && player.stats["last_hits"] > 0));
    assert_eq!(server.replays()[0].summary.ending, Recorded::Finished);
    server.check_records();
}

const DUELS: Activity = Activity {
    name: MODE,
    modes: pulsegate_tests::built_in,
    shorten: |files| {
        for (key, value) in [("first_wave_seconds", 1), ("time_limit_seconds", 16), ("end_screen_seconds", 1)] {
            set(files, RULES, key, value);
        }
        for key in ["enter_seconds", "pick_seconds", "load_seconds", "penalty_seconds", "escape_seconds"] {
            set(files, LOBBY_RULES, key, 5);
        }
        set(files, LOBBY_RULES, "bots_seconds", 10);
    },
    begin: two_bots,
    meddle: |_| {},
    trouble_seconds: 25,
    check: |server| _ = server.run_until("everyone to fight", 90, all_play),
};

#[test]
fn duels_come_through_any_trouble() {
    let tally = run_seeds(&DUELS, 4);
    assert!(tally.views > 0 && tally.results > 0 && tally.restarts > 0, "{tally:?}");
}
