//! A guest's old name is shown nowhere once they have registered.

use pulsegate::accounts::{Check, Entry, Reply, Request};
use pulsegate_shared::protocol::account::{Credentials, Resume};
use pulsegate_shared::protocol::friends::AddFriend;
use pulsegate_shared::protocol::matches::{ListMatches, Play};
use pulsegate_shared::protocol::parties::InviteToParty;
use pulsegate_shared::tanks::CrewRow;
use pulsegate_tests::Setup;
use pulsegate_tests::steps::short_rounds;

use crate::steps::*;

#[test]
fn requests_guilds_invitations_and_selects_take_the_new_name() {
    let mut lobby = LobbyKit::new(5);
    let old = lobby.name(1);
    lobby.guild("Reds", &[2, 1]);
    lobby.ok(1, AddFriend { account: 3 });
    lobby.ok(1, InviteToParty { account: 4 });
    lobby.queue_all(HEROES, "1v1", &[1, 5]);
    let show = |lobby: &mut LobbyKit, name: &str| [2, 3, 4, 5].map(|it| format!("{:?}", lobby.seen(it)).contains(name));
    assert_eq!(show(&mut lobby, &old), [true; 4]);
    lobby.register(1, "Lovelace");
    assert_eq!((show(&mut lobby, &old), show(&mut lobby, "Lovelace")), ([false; 4], [true; 4]));
}

#[test]
fn the_room_its_next_round_and_the_lists_of_matches_take_the_new_name() {
    let mut server = Setup { tick_rate: 10, ..short_rounds(12) }.start();
    let Ok(Reply::Entered(session)) = server.account_call(&Request::Enter(Entry::Guest)) else { panic!() };
    let resume = Entry::Resume(Resume { token: session.token.clone(), session: None });
    let (guest, other) = (server.sign_in(&Request::Enter(resume)).unwrap(), server.guest());
    for player in [guest, other] {
        server.call(player, LOBBY, &Play { mode: "tanks".into(), map: None }).unwrap();
    }
    server.run_seconds(16);
    let credentials =
        Credentials { name: "Ada".into(), password: "a long password".into(), token: Some(session.token) };
    server.sign_in(&Request::Check(Check::Registration(credentials))).unwrap();
    for seconds in [1, 14] {
        server.run_seconds(seconds);
        assert!(server.players[other].frame().rows::<CrewRow>().any(|(_, crew)| crew.name == "Ada"));
        let list = server.call(other, LOBBY, &ListMatches {}).unwrap();
        assert!(!list.live.is_empty() && !list.replays.is_empty());
        for listing in list.live.iter().chain(&list.replays) {
            assert!(listing.players.contains(&"Ada".into()), "{listing:?}");
        }
    }
    server.check_records();
}
