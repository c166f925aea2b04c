//! What players find in their inbox about friends, parties and guilds.

use pulsegate::lobby::SEAT_HELD_SECONDS;
use pulsegate_shared::protocol::friends::{AddFriend, Block, RemoveFriend};
use pulsegate_shared::protocol::guilds::*;
use pulsegate_shared::protocol::parties::*;

use crate::steps::*;

#[test]
fn a_guild_tells_of_answers_roles_and_kicks() {
    let mut lobby = LobbyKit::new(5);
    let guild = lobby.guild("Reds", &[1, 2]);
    (0..2).for_each(|_| _ = lobby.ok(1, SetGuildRole { account: 2, role: Role::Officer }));
    lobby.ok(3, ApplyToGuild { guild });
    lobby.ok(2, KickFromGuild { account: 3 });
    assert_eq!(lobby.inbox(3), ["Reds declined your application."]);

    lobby.ok(4, ApplyToGuild { guild });
    lobby.ok(4, DeclineGuild { guild });
    lobby.ok(1, InviteToGuild { account: 4 });
    lobby.ok(1, KickFromGuild { account: 4 });
    assert_eq!([lobby.inbox(1).len(), lobby.inbox(4).len()], [0, 0], "withdrawing answers nobody");
    lobby.ok(1, InviteToGuild { account: 4 });
    lobby.ok(4, DeclineGuild { guild });
    let declined = format!("{} declined the invitation to Reds.", lobby.name(4));
    assert_eq!(lobby.inbox(1), [declined.as_str()]);

    lobby.ok(5, ApplyToGuild { guild });
    lobby.quit(5).ok(2, InviteToGuild { account: 5 });
    lobby.refusal(2, SetGuildRole { account: 5, role: Role::Officer });
    lobby.ok(2, KickFromGuild { account: 5 });
    assert_eq!(lobby.inbox(5), ["You are no longer in Reds.", "You are now in Reds."]);
    lobby.ok(1, LeaveGuild {});
    let titles = ["You are now the leader of Reds.", &declined, "You are now an officer of Reds."];
    assert_eq!(lobby.inbox(2)[..3], titles);
}

#[test]
fn the_heir_of_a_deleted_leader_is_told() {
    let mut lobby = LobbyKit::new(3);
    lobby.guild("Reds", &[1, 2, 3]);
    let before = lobby.inbox(2);
    lobby.delete_account(3);
    assert_eq!(lobby.inbox(2), before, "a member hands nothing on");
    lobby.delete_account(1);
    assert_eq!(lobby.inbox(2)[0], "You are now the leader of Reds.");
}

#[test]
fn a_party_tells_of_a_refusal_the_lead_and_being_dropped() {
    let mut lobby = LobbyKit::new(5);
    lobby.party(&[1, 2, 3, 4]);
    let party = lobby.seen(1).party.party.unwrap().id;
    lobby.ok(1, InviteToParty { account: 5 });
    lobby.ok(5, DeclineParty { party });
    lobby.ok(1, KickFromParty { account: 2 });
    lobby.ok(1, PromoteInParty { account: 3 });
    lobby.disconnect(4).run_seconds(SEAT_HELD_SECONDS + 3);
    assert_eq!(lobby.inbox(1), [format!("{} declined your invitation to a party.", lobby.name(5))]);
    assert_eq!(lobby.inbox(2), [format!("{} removed you from the party.", lobby.name(1))]);
    assert_eq!(lobby.inbox(3), ["You now lead the party."]);
    assert_eq!(lobby.inbox(4), ["You were away for too long, and are no longer in the party."]);
    lobby.ok(3, LeaveParty {});
    assert_eq!((lobby.inbox(3).len(), lobby.inbox(1).len()), (1, 1), "a party of one is led by nobody worth telling");
}

#[test]
fn a_notice_comes_once_follows_a_rename_and_goes_with_the_account_that_it_names() {
    let mut lobby = LobbyKit::new(4);
    for _ in 0..3 {
        lobby.ok(1, AddFriend { account: 2 });
        lobby.ok(2, RemoveFriend { account: 1 });
    }
    (3..=4).for_each(|account| _ = lobby.ok(1, AddFriend { account }));
    lobby.ok(3, AddFriend { account: 1 });
    lobby.ok(4, Block { account: 1 });
    lobby.register(3, "Cy");
    let declined = format!("{} declined your friend request.", lobby.name(2));
    assert_eq!(lobby.inbox(1), ["Cy accepted your friend request.", &declined]);
    lobby.delete_account(2);
    assert_eq!(lobby.inbox(1), ["Cy accepted your friend request."]);
}
