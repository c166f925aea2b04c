use pulsegate_shared::protocol::parties::*;
use pulsegate_shared::protocol::queues::CancelQueue;

use crate::steps::*;

#[test]
fn a_party_is_joined_by_invitation_only() {
    let mut lobby = LobbyKit::new(4);
    lobby.ok(1, InviteToParty { account: 2 });
    let Invitation { party, from } = lobby.seen(2).party.invitations.remove(0);
    assert_eq!(from.name, lobby.name(1));
    assert_eq!(lobby.refusal(3, JoinParty { party }), Refusal::NOT_FOUND);
    assert_eq!(lobby.refusal(3, JoinParty { party: 1 }), Refusal::NOT_FOUND);
    lobby.ok(2, JoinParty { party });
    assert_eq!((lobby.party_of(1), lobby.seen(2).party.invitations), (vec![1, 2], vec![]));
    assert_eq!(lobby.refusal(1, InviteToParty { account: 1 }), Refusal::NOT_ALLOWED);
    assert_eq!(lobby.disconnect(4).refusal(1, InviteToParty { account: 4 }), Refusal::OFFLINE);
}

#[test]
fn an_invitation_can_be_declined_and_lapses() {
    let mut lobby = LobbyKit::new(3);
    (2..=3).for_each(|account| _ = lobby.ok(1, InviteToParty { account }));
    let party = lobby.seen(2).party.invitations[0].party;
    lobby.ok(2, DeclineParty { party });
    assert_eq!(lobby.refusal(2, JoinParty { party }), Refusal::NOT_FOUND);
    assert_eq!(lobby.run_seconds(58).seen(3).party.invitations.len(), 1);
    assert_eq!(lobby.run_seconds(2).seen(3).party.invitations, []);
}

#[test]
fn a_full_party_takes_nobody_even_with_an_invitation() {
    let mut lobby = edited(&[("party_seats = 5", "party_seats = 2")], 3);
    lobby.ok(1, InviteToParty { account: 3 });
    lobby.party(&[1, 2]);
    let party = lobby.seen(3).party.invitations[0].party;
    assert_eq!(lobby.refusal(3, JoinParty { party }), Refusal::FULL);
}

#[test]
fn the_leader_is_replaced_however_they_leave() {
    let mut lobby = LobbyKit::new(5);
    lobby.party(&[1, 2, 3, 4, 5]);
    lobby.ok(1, LeaveParty {});
    assert_eq!((lobby.party_of(1), lobby.party_of(5)), (vec![], vec![2, 3, 4, 5]));
    assert_eq!(lobby.quit(2).run_ticks(1).party_of(5), [3, 4, 5]);
    assert!(lobby.disconnect(3).run_seconds(10).seen(5).party.party.unwrap().members[0].away);
    assert_eq!(lobby.run_seconds(12).party_of(5), [4, 5]);
}

#[test]
fn only_the_leader_kicks_and_promotes() {
    let mut lobby = LobbyKit::new(3);
    lobby.party(&[1, 2, 3]);
    assert_eq!(lobby.refusal(2, KickFromParty { account: 3 }), Refusal::NOT_LEADER);
    lobby.ok(1, PromoteInParty { account: 3 });
    lobby.ok(3, KickFromParty { account: 1 });
    assert_eq!((lobby.party_of(1), lobby.party_of(2)), (vec![], vec![3, 2]));
}

#[test]
fn any_member_cancels_and_so_does_leaving() {
    let mut lobby = LobbyKit::new(3);
    lobby.party(&[1, 2, 3]);
    lobby.ok(1, queue(HEROES, "3v3"));
    lobby.ok(2, CancelQueue {});
    assert_eq!(lobby.idle(1).0, format!("{} left the queue.", lobby.name(2)));
    lobby.ok(1, queue(HEROES, "3v3"));
    lobby.ok(3, LeaveParty {});
    assert_eq!(lobby.idle(2).0, format!("{} left the party.", lobby.name(3)));
}
