//! The lobby tells nobody a deleted account's name.

use pulsegate_shared::protocol::friends::{AddFriend, RemoveFriend};
use pulsegate_shared::protocol::guilds::{ApplyToGuild, DeclineGuild, InviteToGuild, KickFromGuild, LeaveGuild};
use pulsegate_shared::protocol::parties::InviteToParty;
use pulsegate_shared::protocol::profile::FindDeleted;
use pulsegate_shared::protocol::queues::Dodge;

use crate::steps::*;

#[test]
fn requests_invitations_and_reasons_lose_the_name() {
    for has_dodged in [false, true] {
        let mut lobby = LobbyKit::new(3);
        let (guild, name) = (lobby.guild("Reds", &[2]), lobby.name(1));
        lobby.ok(1, ApplyToGuild { guild });
        lobby.ok(1, AddFriend { account: 2 });
        lobby.ok(1, InviteToParty { account: 2 });
        lobby.queue_all(HEROES, "1v1", &[1, 3]);
        if has_dodged {
            lobby.ok(1, Dodge {});
        }
        let know_it = |lobby: &mut LobbyKit| [2, 3].map(|account| format!("{:?}", lobby.seen(account)).contains(&name));
        assert_eq!(know_it(&mut lobby), [true; 2]);
        lobby.delete_account(1);
        assert_eq!(know_it(lobby.run_seconds(2)), [false; 2]);
    }
}

#[test]
fn a_client_can_ask_which_of_the_names_that_it_keeps_are_gone() {
    let mut lobby = LobbyKit::new(3);
    lobby.delete_account(2);
    assert_eq!(lobby.ok(1, FindDeleted { accounts: vec![1, 2, 3] }).accounts, [2]);
    assert_eq!(lobby.refusal(1, FindDeleted { accounts: vec![1; 101] }), Refusal::TOO_BIG);
}

#[test]
fn an_application_goes_with_its_guild_and_can_still_be_withdrawn() {
    for is_deleted in [false, true] {
        let mut lobby = LobbyKit::new(2);
        let guild = lobby.guild("Reds", &[1]);
        lobby.ok(2, ApplyToGuild { guild });
        if is_deleted {
            lobby.delete_account(1)
        } else {
            _ = lobby.ok(1, LeaveGuild {})
        }
        assert_eq!(lobby.run_ticks(4).seen(2).guild.applications, []);
        lobby.ok(2, DeclineGuild { guild });
    }
}

#[test]
fn the_requests_of_an_account_that_was_deleted_while_offline_can_be_dismissed() {
    let mut lobby = LobbyKit::new(3);
    let guild = lobby.guild("Reds", &[1]);
    for account in [2, 3] {
        lobby.ok(account, ApplyToGuild { guild });
        lobby.ok(account, AddFriend { account: 1 });
    }
    lobby.quit(2).quit(3).run_seconds(200);
    let applicants = |lobby: &mut LobbyKit| lobby.run_ticks(3).seen(1).guild.guild.unwrap().applicants.len();
    lobby.delete_account(2);
    lobby.ok(1, RemoveFriend { account: 2 });
    lobby.ok(1, KickFromGuild { account: 2 });
    assert_eq!((applicants(&mut lobby), lobby.seen(1).contacts.incoming.len()), (1, 1));
    lobby.delete_account(3);
    assert_eq!(lobby.refusal(1, InviteToGuild { account: 3 }), Refusal::NOT_FOUND);
    assert_eq!(applicants(&mut lobby), 0);
}
