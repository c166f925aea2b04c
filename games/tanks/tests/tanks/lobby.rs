//! Who plays with whom, and on which map, on the whole server.

use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::parties::{InviteToParty, JoinParty};
use pulsegate_shared::tanks::{CrewRow, team_of};
use pulsegate_tests::steps::{area_of, short_rounds};
use pulsegate_tests::{Setup, TestServer};

fn play(map: Option<&str>) -> Play {
    Play { mode: "tanks".into(), map: map.map(String::from) }
}

fn run_to_next_round(server: &mut TestServer) {
    let area = area_of(server, 0);
    server.run_until("the next round", 20, |server| server.players[0].area().is_some_and(|next| next != area));
    server.run_seconds(1);
}

#[test]
fn a_party_plays_on_one_team_round_after_round() {
    let mut server = Setup { tick_rate: 10, ..short_rounds(4) }.start();
    let [leader, member, stranger] = [(); 3].map(|()| server.guest());
    server.run_seconds(1);
    let account = server.players[member].session().lobby().profile.as_ref().unwrap().account;
    server.call(leader, LOBBY, &InviteToParty { account }).unwrap();
    server.run_seconds(1);
    let party = server.players[member].session().lobby().party.invitations[0].party;
    server.call(member, LOBBY, &JoinParty { party }).unwrap();
    [leader, stranger].into_iter().for_each(|player| _ = server.call(player, LOBBY, &play(None)).unwrap());
    server.run_seconds(1);
    for _ in 0..2 {
        let crew = |player: usize| server.players[leader].frame().row::<CrewRow>(server.players[player].seat());
        assert_eq!([leader, member, stranger].map(|player| team_of(crew(player).unwrap().number)), [0, 0, 1]);
        run_to_next_round(&mut server);
    }
}

#[test]
fn whoever_chose_a_map_stays_on_it_and_the_others_go_round() {
    let mut server = Setup { tick_rate: 10, ..short_rounds(4) }.start();
    for map in [None, Some("citadel"), None] {
        let player = server.guest();
        server.call(player, LOBBY, &play(map)).unwrap();
    }
    server.run_seconds(1);
    assert_eq!(area_of(&server, 0), area_of(&server, 1));
    for rotating in ["river", "citadel"] {
        run_to_next_round(&mut server);
        let maps = [0, 1, 2].map(|player| server.players[player].session().room().unwrap().entered().map.clone());
        assert_eq!(maps, [rotating, "citadel", rotating]);
    }
}
