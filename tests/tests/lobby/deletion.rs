//! The lobby tells nobody a deleted account's name.

use pulsegate_shared::protocol::friends::AddFriend;
use pulsegate_shared::protocol::guilds::ApplyToGuild;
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
