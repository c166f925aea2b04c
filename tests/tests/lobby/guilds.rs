use pulsegate_shared::protocol::friends::Presence;
use pulsegate_shared::protocol::guilds::*;

use crate::steps::*;

fn roles(lobby: &mut LobbyKit, viewer: AccountId) -> Vec<(AccountId, Role)> {
    let guild = lobby.run_ticks(3).seen(viewer).guild.guild;
    guild.iter().flat_map(|guild| &guild.members).map(|member| (member.account, member.role)).collect()
}

#[test]
fn a_guilds_name_is_its_own_and_stays_text() {
    let mut lobby = LobbyKit::new(3);
    let name = "100% <b>'s\"; --";
    assert_eq!(lobby.ok(1, CreateGuild { name: name.into() }).name, name);
    assert_eq!(lobby.refusal(1, CreateGuild { name: "Other".into() }), Refusal::ALREADY_IN_GUILD);
    assert_eq!(lobby.refusal(2, CreateGuild { name: name.to_uppercase() }), Refusal::NAME_TAKEN);
    assert_eq!(lobby.refusal(2, CreateGuild { name: "a\u{202e}b".into() }), Refusal::BAD_NAME);
    lobby.guild("1000 Suns", &[2, 3]);
    let mut found = |search: &str| {
        let list = lobby.ok(3, ListGuilds { search: search.into() });
        list.guilds.into_iter().map(|guild| (guild.id, guild.members, guild.members_max)).collect::<Vec<_>>()
    };
    assert_eq!(found("100%"), [(1, 1, 50)]);
    assert_eq!(found("1000 s"), [(2, 2, 50)]);
    assert_eq!(found(""), [(2, 2, 50), (1, 1, 50)]);
}

#[test]
fn joining_takes_an_application_and_an_invitation_in_either_order() {
    let mut lobby = LobbyKit::new(5);
    let guild = lobby.guild("Reds", &[1, 2]);
    lobby.ok(1, InviteToGuild { account: 3 });
    assert_eq!(lobby.seen(3).guild.invitations[0].name, "Reds");
    lobby.ok(3, ApplyToGuild { guild });
    assert_eq!((lobby.seen(3).profile.unwrap().guild.unwrap().id, lobby.seen(3).guild.invitations), (guild, vec![]));
    (4..=5).for_each(|account| _ = lobby.ok(account, ApplyToGuild { guild }));
    let applicants =
        |lobby: &mut LobbyKit, viewer| lobby.run_ticks(2).seen(viewer).guild.guild.unwrap().applicants.len();
    assert_eq!((applicants(&mut lobby, 1), applicants(&mut lobby, 2)), (2, 0));
    assert_eq!(lobby.ok(4, GetGuild { guild }).members[0].presence, Presence::Offline);
    assert_eq!(lobby.ok(2, GetGuild { guild }).members[0].presence, Presence::Online);
    lobby.ok(4, DeclineGuild { guild });
    lobby.ok(1, KickFromGuild { account: 5 });
    assert_eq!((applicants(&mut lobby, 1), lobby.seen(5).guild), (0, MyGuild::default()));
}

#[test]
fn a_plain_member_hears_of_who_joins_and_not_of_who_asks() {
    let mut lobby = LobbyKit::new(5);
    let guild = lobby.guild("Reds", &[1, 2, 3]);
    lobby.ok(1, SetGuildRole { account: 2, role: Role::Officer });
    let heard = |lobby: &mut LobbyKit| [2, 3].map(|member| lobby.run_ticks(3).events::<MyGuild>(member).len());
    let [officer, member] = heard(&mut lobby);
    lobby.ok(4, ApplyToGuild { guild });
    assert_eq!(heard(&mut lobby), [officer + 1, member]);
    lobby.ok(1, InviteToGuild { account: 5 });
    assert_eq!(heard(&mut lobby), [officer + 2, member]);
    lobby.ok(5, DeclineGuild { guild });
    assert_eq!(heard(&mut lobby), [officer + 3, member]);
    lobby.ok(1, InviteToGuild { account: 4 });
    assert_eq!(heard(&mut lobby), [officer + 4, member + 1]);
}

#[test]
fn roles_decide_who_may_invite_kick_and_promote() {
    let mut lobby = LobbyKit::new(6);
    lobby.guild("Reds", &[1, 2, 3, 4]);
    lobby.guild("Blues", &[6]);
    assert_eq!(lobby.refusal(2, InviteToGuild { account: 5 }), Refusal::NOT_ALLOWED);
    assert_eq!(lobby.refusal(5, LeaveGuild {}), Refusal::NOT_IN_GUILD);
    assert_eq!(lobby.refusal(6, KickFromGuild { account: 2 }), Refusal::NOT_FOUND);
    assert_eq!(lobby.refusal(6, SetGuildRole { account: 2, role: Role::Leader }), Refusal::NOT_FOUND);
    (2..=3).for_each(|account| _ = lobby.ok(1, SetGuildRole { account, role: Role::Officer }));
    assert_eq!(lobby.refusal(2, KickFromGuild { account: 3 }), Refusal::NOT_ALLOWED);
    assert_eq!(lobby.refusal(2, SetGuildRole { account: 4, role: Role::Officer }), Refusal::NOT_ALLOWED);
    lobby.ok(2, KickFromGuild { account: 4 });
    lobby.ok(1, SetGuildRole { account: 3, role: Role::Leader });
    assert_eq!(roles(&mut lobby, 2), [(3, Role::Leader), (1, Role::Officer), (2, Role::Officer)]);
    assert_eq!(roles(&mut lobby, 4), []);
}

#[test]
fn the_cap_holds_against_invitations_that_are_already_out() {
    let mut lobby = edited(&[("guild_members = 50", "guild_members = 2")], 3);
    let guild = lobby.guild("Reds", &[1]);
    (2..=3).for_each(|account| _ = lobby.ok(1, InviteToGuild { account }));
    let asked = [2, 3].map(|account| lobby.session_mut(account).request(LOBBY, &ApplyToGuild { guild }));
    lobby.run_ticks(2);
    assert_eq!(asked.map(|asked| asked.answer().unwrap().err().map(|it| it.code)), [None, Some(Refusal::FULL.into())]);
}

#[test]
fn a_guild_outlives_a_leader_who_leaves_or_is_deleted_and_ends_with_its_last_member() {
    let mut lobby = LobbyKit::new(4);
    let guild = lobby.guild("Reds", &[1, 2, 3]);
    lobby.ok(1, SetGuildRole { account: 3, role: Role::Officer });
    lobby.ok(1, LeaveGuild {});
    assert_eq!(roles(&mut lobby, 2), [(3, Role::Leader), (2, Role::Member)]);
    lobby.delete_account(3);
    assert_eq!(roles(&mut lobby, 2), [(2, Role::Leader)]);
    lobby.ok(2, LeaveGuild {});
    assert_eq!(lobby.refusal(4, GetGuild { guild }), Refusal::NOT_FOUND);
    assert_ne!(lobby.guild("Reds", &[4]), guild);
}

#[test]
fn a_write_that_is_asked_again_after_a_crash_happens_once() {
    let mut lobby = LobbyKit::new(1);
    let asked = lobby.session_mut(1).request(LOBBY, &CreateGuild { name: "Reds".into() });
    // The store has written, and its reply is lost with the server.
    lobby.run_ticks(1).restart().connect(1).run_ticks(4);
    assert_eq!(asked.answer().unwrap().unwrap().name, "Reds");
    assert_eq!(lobby.ok(1, ListGuilds::default()).guilds.len(), 1);
}
