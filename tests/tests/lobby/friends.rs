use pulsegate::accounts::Entry;
use pulsegate_shared::protocol::friends::*;
use pulsegate_shared::protocol::parties::InviteToParty;
use pulsegate_shared::protocol::profile::FindPlayer;

use crate::steps::*;

#[test]
fn players_are_found_by_their_whole_name_in_any_case() {
    let mut lobby = LobbyKit::new(2);
    lobby.sign_in(Entry::Register { name: "Zoë".into(), password_hash: "x".into(), guest_token: None });
    let mut find = |name: &str| lobby.ask(1, FindPlayer { name: name.into() }).ok().map(|player| player.account);
    assert_eq!([" ZOE\u{308} ", "Zo", "%", "#2", "' OR 1 --"].map(&mut find), [Some(3), None, None, None, None]);
    assert_eq!(lobby.ok(1, FindPlayer { name: lobby.name(2).to_uppercase() }).account, 2);
}

#[test]
fn friendship_takes_both_and_either_ends_it() {
    let mut lobby = LobbyKit::new(2);
    lobby.ok(1, AddFriend { account: 2 });
    assert_eq!((lobby.seen(1).contacts.outgoing[0].account, lobby.seen(2).contacts.incoming[0].account), (2, 1));
    assert_eq!(lobby.refusal(1, JoinFriend { account: 2 }), Refusal::NOT_ALLOWED);
    lobby.ok(2, AddFriend { account: 1 });
    let friends = vec![Friend { account: 2, name: lobby.name(2), presence: Presence::Online }];
    assert_eq!(lobby.seen(1).contacts, Contacts { friends, ..Contacts::default() });
    lobby.ok(2, RemoveFriend { account: 1 });
    assert_eq!(lobby.seen(1).contacts, Contacts::default());
    assert_eq!(lobby.refusal(1, AddFriend { account: 1 }), Refusal::NOT_ALLOWED);
    assert_eq!(lobby.refusal(1, AddFriend { account: 99 }), Refusal::NOT_FOUND);
}

#[test]
fn friends_see_each_others_presence_and_strangers_do_not() {
    let mut lobby = LobbyKit::new(3);
    lobby.befriend(1, 2);
    let presence = |lobby: &mut LobbyKit| lobby.run_ticks(3).seen(1).contacts.friends.remove(0).presence;
    lobby.ok(2, queue(HEROES, "1v1"));
    assert_eq!(presence(&mut lobby), Presence::Matching { mode: HEROES.into() });
    assert_eq!(presence(lobby.quit(2).run_seconds(200)), Presence::Offline);
    assert_eq!(presence(lobby.connect(2)), Presence::Online);
    let area = lobby.ok(2, play()).area;
    assert_eq!(presence(&mut lobby), Presence::Playing { mode: ARENA.into(), area, joinable: true });
    assert_eq!(lobby.events::<Friend>(3), []);
}

#[test]
fn joining_a_friend_goes_to_their_room_or_their_party() {
    let mut lobby = LobbyKit::new(11);
    (2..=4).for_each(|friend| lobby.befriend(1, friend));
    assert!(lobby.ok(2, JoinFriend { account: 1 }).party.is_some());
    assert_eq!(lobby.party_of(1), [1, 2]);
    let area = lobby.ok(1, play()).area;
    assert_eq!(lobby.ok(3, JoinFriend { account: 1 }).area, Some(area));
    (5..=10).for_each(|account| _ = lobby.ok(account, play()));
    assert_eq!(lobby.refusal(4, JoinFriend { account: 1 }), Refusal::FULL);
}

#[test]
fn a_block_ends_the_friendship_and_keeps_requests_and_invitations_out() {
    let mut lobby = LobbyKit::new(2);
    lobby.befriend(1, 2);
    lobby.ok(1, Block { account: 2 });
    assert_eq!((lobby.seen(1).contacts.blocked.len(), lobby.seen(2).contacts), (1, Contacts::default()));
    lobby.ok(2, RemoveFriend { account: 1 });
    lobby.ok(2, Unblock { account: 1 });
    assert_eq!(lobby.refusal(2, AddFriend { account: 1 }), Refusal::BLOCKED);
    assert_eq!(lobby.refusal(2, InviteToParty { account: 1 }), Refusal::BLOCKED);
    lobby.ok(1, Unblock { account: 2 });
    lobby.ok(2, InviteToParty { account: 1 });
}
