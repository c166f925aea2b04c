//! A private match is for its players, holders of its code and operators.

use pulsegate_shared::protocol::friends::Block;
use pulsegate_shared::protocol::matches::{Leave, ListMatches, ShowCode, Spectate, StopWatching, WatchReplay};
use pulsegate_shared::protocol::parties::{JoinByCode, KickFromParty, OpenPrivate, Purpose, StartPrivate};
use pulsegate_shared::protocol::profile::GetHistory;
use pulsegate_shared::protocol::queues::{EnterSelect, Loaded, Pick, Ready};
use pulsegate_shared::protocol::{AreaId, LOBBY, Refusal};
use pulsegate_tests::steps::{area_of, short_rounds};
use pulsegate_tests::{Setup, TestServer, set};

/// Whether the player can list and watch the match: live, and as a replay.
fn access(server: &mut TestServer, player: usize, area: AreaId) -> [bool; 2] {
    let list = server.call(player, LOBBY, &ListMatches {}).unwrap();
    let answers = [server.call(player, LOBBY, &Spectate { area }), server.call(player, LOBBY, &WatchReplay { area })];
    _ = server.call(player, LOBBY, &StopWatching {});
    let watched = answers.map(|answer| answer.inspect_err(|why| assert_eq!(why.code, Refusal::NOT_FOUND)).is_ok());
    assert_eq!([list.live, list.replays].map(|rows| rows.iter().any(|row| row.area == area)), watched);
    watched
}

fn show_code(server: &mut TestServer, player: usize, code: &str) {
    server.call(player, LOBBY, &ShowCode { code: code.into() }).unwrap();
}

/// As the console has it.
fn code_of(server: &mut TestServer, area: AreaId) -> String {
    server.host().rooms().find(|room| room.listing.area == area).unwrap().code.unwrap()
}

#[test]
fn each_round_of_a_private_room_takes_its_code_also_after_a_restart() {
    let mut server = Setup { tick_rate: 10, ..short_rounds(15) }.start();
    let [owner, stranger, holder, blocked] = [(); 4].map(|()| server.guest());
    server.call(owner, LOBBY, &Block { account: server.players[blocked].account() }).unwrap();
    server.call(owner, LOBBY, &OpenPrivate { mode: "tanks".into(), queue: None, map: None }).unwrap();
    server.run_seconds(1);
    let first = area_of(&server, owner);
    let code = code_of(&mut server, first);
    let all_try = |server: &mut TestServer, area| {
        show_code(server, stranger, "AAAAAA");
        show_code(server, holder, &format!("{}-{}", &code[..3], &code[3..]).to_lowercase());
        show_code(server, blocked, &code);
        [stranger, holder, blocked].map(|player| access(server, player, area))
    };
    assert_eq!(all_try(&mut server, first), [[false; 2], [true, false], [false; 2]]);

    server.run_until("the next round", 20, |server| server.players[owner].area().is_some_and(|area| area != first));
    let second = area_of(&server, owner);
    server.kill();
    server.restart();
    server.run_seconds(8);
    assert_eq!(all_try(&mut server, second), [[false; 2], [true, false], [false; 2]]);
    assert_eq!(all_try(&mut server, first), [[false; 2], [false, true], [false; 2]]);
    server.call(owner, LOBBY, &Leave {}).unwrap();
    assert_eq!(access(&mut server, owner, first), [false, true]);
}

#[test]
fn a_made_private_match_is_shut_to_the_kicked_and_is_in_no_history_but_its_players() {
    let mut setup = Setup { tick_rate: 10, ..Setup::default() };
    set(&mut setup.files, "gems/rules.toml", "battle_seconds", 10);
    let mut server = setup.start();
    let [owner, leaver, kicked, stranger] = [(); 4].map(|()| server.guest());
    server.run_seconds(1);
    server.call(owner, LOBBY, &OpenPrivate { mode: "gems".into(), queue: Some("guild".into()), map: None }).unwrap();
    let lobby = server.players[owner].session().lobby().clone();
    let Purpose::Private { code, .. } = lobby.party.party.unwrap().purpose else { panic!("not private") };
    for player in [leaver, kicked] {
        server.call(player, LOBBY, &JoinByCode { code: code.clone() }).unwrap();
    }
    server.call(owner, LOBBY, &KickFromParty { account: server.players[kicked].account() }).unwrap();
    show_code(&mut server, kicked, &code);
    server.call(owner, LOBBY, &StartPrivate {}).unwrap();
    (owner..=leaver).for_each(|player| _ = server.call(player, LOBBY, &EnterSelect {}).unwrap());
    for player in owner..=leaver {
        server.call(player, LOBBY, &Pick { hero: lobby.profile.as_ref().unwrap().heroes[0] }).unwrap();
        server.call(player, LOBBY, &Ready {}).unwrap();
    }
    (owner..=leaver).for_each(|player| _ = server.call(player, LOBBY, &Loaded {}).unwrap());
    server.run_seconds(1);
    let area = area_of(&server, owner);
    assert_eq!(code_of(&mut server, area), code);
    server.call(leaver, LOBBY, &Leave {}).unwrap();

    let all_try = |server: &mut TestServer| [leaver, kicked, stranger].map(|player| access(server, player, area));
    assert_eq!(all_try(&mut server), [[true, false], [false; 2], [false; 2]]);
    server.run_seconds(25);
    assert_eq!(all_try(&mut server), [[false, true], [false; 2], [false; 2]]);
    let history = GetHistory { account: Some(server.players[owner].account()), before: None };
    let lengths = [owner, leaver, stranger].map(|player| server.call(player, LOBBY, &history).unwrap().matches.len());
    assert_eq!(lengths, [1, 1, 0]);
}

#[test]
fn codes_cannot_be_tried_quickly_by_watching() {
    let mut server = Setup::default().start();
    let guest = server.guest();
    let refusal = (0..100).find_map(|_| server.call(guest, LOBBY, &ShowCode { code: "AAAAAA".into() }).err());
    assert_eq!(refusal.unwrap().code, Refusal::TOO_FAST);
}
