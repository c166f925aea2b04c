//! Blocks and kicks hold on every way into a party, a private room and a guild.

use pulsegate_shared::protocol::friends::{Block, JoinFriend, Unblock};
use pulsegate_shared::protocol::guilds::{ApplyToGuild, InviteToGuild, MyGuild, Role, SetGuildRole};
use pulsegate_shared::protocol::parties::*;
use pulsegate_shared::protocol::queues::Activity;

use crate::steps::*;

/// Account 1 leads a team room or a private match, in which 2 is too. 3 is a guildmate, and a friend of 2.
fn gathering(is_private: bool) -> (LobbyKit, PartyId) {
    let mut lobby = LobbyKit::new(3);
    lobby.guild("Reds", &[1, 2, 3]);
    lobby.befriend(2, 3);
    let party = match is_private {
        true => lobby.ok(1, OpenPrivate { mode: HEROES.into(), queue: Some("2v2".into()), map: None }),
        false => lobby.ok(1, OpenTeamRoom { mode: HEROES.into(), queue: "guild".into() }),
    };
    lobby.party(&[1, 2]);
    (lobby, party.party.unwrap())
}

/// How each way of bringing 3 in is refused.
fn refusals(lobby: &mut LobbyKit, party: PartyId) -> [String; 3] {
    let direct = match lobby.seen(1).party.party.unwrap().purpose {
        Purpose::Private { code, .. } => lobby.refusal(3, JoinByCode { code }),
        _ => lobby.refusal(3, JoinParty { party }),
    };
    [direct, lobby.refusal(3, JoinFriend { account: 2 }), lobby.refusal(2, InviteToParty { account: 3 })]
}

#[test]
fn a_kicked_player_stays_out_until_the_leader_invites_them() {
    for is_private in [false, true] {
        let (mut lobby, party) = gathering(is_private);
        lobby.party(&[1, 3]);
        lobby.ok(1, KickFromParty { account: 3 });
        lobby.restart().connect(1).connect(2).connect(3).run_ticks(3);
        assert_eq!(refusals(&mut lobby, party), [Refusal::NOT_ALLOWED; 3]);
        lobby.party(&[1, 3]);
        assert_eq!(lobby.party_of(1), [1, 2, 3]);
    }
}

#[test]
fn a_kick_holds_when_the_party_becomes_a_private_match() {
    let mut lobby = LobbyKit::new(3);
    lobby.befriend(2, 3);
    lobby.party(&[1, 2, 3]);
    lobby.ok(1, KickFromParty { account: 3 });
    let party = lobby.ok(1, OpenPrivate { mode: HEROES.into(), queue: Some("2v2".into()), map: None }).party.unwrap();
    assert_eq!(refusals(&mut lobby, party), [Refusal::NOT_ALLOWED; 3]);
}

#[test]
fn a_kick_holds_in_the_private_room_that_the_party_opens() {
    let mut lobby = LobbyKit::new(3);
    lobby.befriend(1, 3);
    lobby.party(&[1, 2, 3]);
    lobby.ok(1, KickFromParty { account: 3 });
    lobby.ok(1, OpenPrivate { mode: ARENA.into(), queue: None, map: None });
    assert_eq!(lobby.refusal(3, JoinFriend { account: 1 }), Refusal::NOT_ALLOWED);
}

#[test]
fn a_block_with_any_member_closes_every_way_into_a_party() {
    for (is_private, blocker, blocked) in [(false, 1, 3), (true, 1, 3), (true, 3, 1)] {
        let (mut lobby, party) = gathering(is_private);
        lobby.ok(2, InviteToParty { account: 3 });
        lobby.ok(blocker, Block { account: blocked });
        assert_eq!(lobby.refusal(3, JoinParty { party }), Refusal::BLOCKED);
        assert_eq!(refusals(&mut lobby, party), [Refusal::BLOCKED; 3]);
        lobby.ok(blocker, Unblock { account: blocked });
        lobby.ok(3, JoinParty { party });
    }
}

#[test]
fn a_block_ends_an_earlier_invitation_whoever_made_it() {
    for (blocker, blocked) in [(1, 2), (2, 1)] {
        let mut lobby = LobbyKit::new(2);
        lobby.ok(1, InviteToParty { account: 2 });
        let party = lobby.seen(2).party.invitations[0].party;
        lobby.ok(blocker, Block { account: blocked });
        assert_eq!(lobby.run_ticks(1).seen(2).party.invitations, []);
        assert_eq!(lobby.refusal(2, JoinParty { party }), Refusal::NOT_FOUND);
    }
}

#[test]
fn a_block_closes_a_private_room_and_not_a_public_one() {
    let mut lobby = LobbyKit::new(3);
    lobby.befriend(2, 3);
    lobby.ok(1, Block { account: 3 });
    lobby.ok(1, OpenPrivate { mode: ARENA.into(), queue: None, map: None });
    let Some(Activity::Playing { code: Some(code), .. }) = lobby.seen(1).activity else { panic!("no code") };
    lobby.ok(2, JoinByCode { code: code.clone() });
    assert_eq!(lobby.refusal(3, JoinByCode { code }), Refusal::BLOCKED);
    assert_eq!(lobby.refusal(3, JoinFriend { account: 2 }), Refusal::BLOCKED);
    lobby.ok(1, pulsegate_shared::protocol::matches::Leave {});
    assert_eq!(lobby.ok(1, play()).area, lobby.ok(3, play()).area);
}

#[test]
fn a_block_with_an_officer_ends_requests_and_keeps_new_ones_out() {
    let mut lobby = LobbyKit::new(4);
    let guild = lobby.guild("Reds", &[1, 2]);
    lobby.ok(1, SetGuildRole { account: 2, role: Role::Officer });
    lobby.ok(3, ApplyToGuild { guild });
    lobby.ok(1, InviteToGuild { account: 4 });
    lobby.ok(2, Block { account: 3 });
    lobby.ok(4, Block { account: 2 });
    for account in [3, 4] {
        assert_eq!(lobby.seen(account).guild, MyGuild::default());
        assert_eq!(lobby.refusal(account, ApplyToGuild { guild }), Refusal::BLOCKED);
        assert_eq!(lobby.refusal(1, InviteToGuild { account }), Refusal::BLOCKED);
    }
    let seen = lobby.seen(1).guild.guild.unwrap();
    assert_eq!((seen.applicants, seen.invited), (vec![], vec![]));
}
