use pulsegate_tests::{TestServer, set};

use crate::{area_of, short_rounds};

fn tank_hp(server: &TestServer) -> serde_json::Value {
    server.players[0].session().room().unwrap().entered().briefing["rules"]["tank_hp"].clone()
}

#[test]
fn a_match_keeps_its_data_through_an_edit_and_a_crash_and_the_next_takes_the_new() {
    let mut server = short_rounds(10).start();
    server.player_in("tanks", "river");
    let first = area_of(&server, 0);
    server.edit_data(|files| set(files, "tanks/rules.toml", "tank_hp", 250));
    server.run_seconds(1);
    server.kill();
    server.restart();
    crate::run_until_all_are_back(&mut server);
    assert_eq!((area_of(&server, 0), tank_hp(&server)), (first, 100.into()));
    server.run_until("the next round", 15, |server| server.players[0].area() > Some(first));
    assert_eq!(tank_hp(&server), 250);
    server.run_seconds(2);
    assert!(
        server.replays()[0].data.values().all(|files| files.get("tanks/rules.toml").unwrap().contains("tank_hp = 100"))
    );
    server.check_records();
}
