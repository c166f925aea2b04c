use pulsegate::catalog::Files;
use pulsegate_shared::gems::HeroRow;
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::queues::{JoinQueue, Loaded, Pick, Ready};
use pulsegate_tests::steps::{area_of, short_rounds};
use pulsegate_tests::{Setup, TestServer, set};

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
    pulsegate_tests::steps::run_until_all_are_back(&mut server);
    assert_eq!((area_of(&server, 0), tank_hp(&server)), (first, 100.into()));
    server.run_until("the next round", 15, |server| server.players[0].area() > Some(first));
    assert_eq!(tank_hp(&server), 250);
    server.run_seconds(2);
    assert!(
        server.replays()[0].data.values().all(|files| files.get("tanks/rules.toml").unwrap().contains("tank_hp = 100"))
    );
    server.check_records();
}

fn hero_seen(server: &TestServer) -> Option<HeroRow> {
    let room = server.players[0].session().room()?;
    room.frame()?.row(room.seat()?)
}

#[test]
fn a_practice_room_takes_an_edit_at_once_or_says_why_not_and_its_replay_carries_both_versions() {
    let mut setup = Setup::default();
    set(&mut setup.files, "gems/rules.toml", "battle_seconds", 10);
    let mut server = setup.start();
    let player = server.guest();
    server.call(player, LOBBY, &JoinQueue { mode: "gems".into(), queue: "guild".into(), practice: true }).unwrap();
    server.call(player, LOBBY, &Pick { hero: 1 }).unwrap();
    server.call(player, LOBBY, &Ready {}).unwrap();
    server.call(player, LOBBY, &Loaded {}).unwrap();
    server.run_until("the battle", 5, |server| hero_seen(server).is_some());

    server.edit_data(|files| set(files, "heroes/cpp.toml", "attack", 321));
    server.run_until("the new attack", 1, |server| hero_seen(server).is_some_and(|hero| hero.attack == 321));
    server.edit_data(|files| set(files, "gems/rules.toml", "columns", 6));
    server.run_seconds(1);
    let declined: Vec<_> = server.host().rooms().filter_map(|room| room.declined).collect();
    assert!(matches!(&declined[..], [why] if why.contains("another size")), "{declined:?}");

    server.run_until("the replay", 60, |server| !server.replays().is_empty());
    let has_edit = |files: &Files| files.get("heroes/cpp.toml").unwrap().contains("attack = 321");
    let mut versions: Vec<_> = server.replays()[0].data.values().map(has_edit).collect();
    versions.sort();
    assert_eq!(versions, [false, true]);
    server.check_records();
}
