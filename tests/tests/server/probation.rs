//! Accounts that are new at the address of a banned or muted player.

use pulsegate::accounts::{Entry, Request};
use pulsegate::store::SanctionKind;
use pulsegate_shared::protocol::account::{Logout, Resume};
use pulsegate_shared::protocol::chat::{Channel, Say};
use pulsegate_shared::protocol::friends::AddFriend;
use pulsegate_shared::protocol::guilds::InviteToGuild;
use pulsegate_shared::protocol::parties::{InviteToParty, JoinParty, MyParty};
use pulsegate_shared::protocol::queues::JoinQueue;
use pulsegate_shared::protocol::{LOBBY, Refusal};
use pulsegate_tests::{Setup, TestServer};

use crate::moderation::impose;

/// The code of the refusal, if there is one.
fn whisper(server: &mut TestServer, player: usize, to: usize) -> Option<String> {
    server.run_ticks(5);
    let line = Say { channel: Channel::Whisper, to: Some(server.players[to].account()), text: "hi".into() };
    server.call(player, LOBBY, &line).err().map(|why| why.code.into())
}

fn is_held(server: &mut TestServer, player: usize) -> bool {
    whisper(server, player, 0).inspect(|code| assert_eq!(code, Refusal::PROBATION)).is_some()
}

fn queue(practice: bool) -> JoinQueue {
    JoinQueue { mode: "moba".into(), queue: "1v1".into(), practice }
}

fn lift(server: &mut TestServer, player: usize, kind: SanctionKind) {
    let (account, now) = (server.players[player].account(), server.time());
    for (account, kind) in server.store.lift(account, kind, now).unwrap() {
        server.operate(|host, sends| host.lift(account, kind, sends));
    }
}

fn sign_in_again(server: &mut TestServer, player: usize) -> usize {
    let token = server.players[player].connection.token().into();
    let again = server.sign_in(&Request::Enter(Entry::Resume(Resume { token, session: None }))).unwrap();
    server.run_until("a welcome", 30, |server| server.players[again].session().is_online());
    again
}

#[test]
fn a_new_account_cannot_chat_invite_or_play_rated_until_the_term_is_over_and_an_older_one_can() {
    let mut server = Setup::default().start();
    let [victim, pest, older] = [(); 3].map(|()| server.guest());
    impose(&mut server, pest, SanctionKind::Ban, 30);
    let (new, account) = (server.guest(), server.players[victim].account());
    let older = sign_in_again(&mut server, older);
    for restarts in [false, true] {
        if restarts {
            server.kill_logic();
            server.restart();
            server.run_seconds(2);
        }
        let refusals = [
            server.call(new, LOBBY, &InviteToParty { account }),
            server.call(new, LOBBY, &InviteToGuild { account }),
            server.call(new, LOBBY, &AddFriend { account }),
            server.call(new, LOBBY, &queue(false)),
        ];
        assert_eq!(refusals.map(|it| it.unwrap_err().code), [Refusal::PROBATION; 4]);
        assert_eq!([is_held(&mut server, new), is_held(&mut server, older)], [true, false]);
    }
    let practising = server.guest();
    server.call(practising, LOBBY, &queue(true)).unwrap();
    server.run_seconds(30);
    assert!(!is_held(&mut server, new));
    server.call(new, LOBBY, &queue(false)).unwrap();
}

#[test]
fn a_party_does_not_carry_one_into_a_rated_queue() {
    let mut server = Setup::default().start();
    let [leader, pest] = [(); 2].map(|()| server.guest());
    impose(&mut server, pest, SanctionKind::Ban, 600);
    let new = server.guest();
    server.run_ticks(5);
    let account = server.players[new].account();
    server.call(leader, LOBBY, &InviteToParty { account }).unwrap();
    server.run_ticks(5);
    let party = server.players[new].events::<MyParty>().pop().unwrap().invitations[0].party;
    server.call(new, LOBBY, &JoinParty { party }).unwrap();
    let offers = server.players[leader].events::<pulsegate_shared::protocol::login::Welcome>().remove(0).modes;
    let mut queues = offers.iter().flat_map(|mode| mode.queues.iter().map(move |queue| (mode, queue)));
    let (mode, offer) = queues.find(|(_, queue)| queue.team_seats > 1 && !queue.guild_teams).unwrap();
    let together = JoinQueue { mode: mode.name.clone(), queue: offer.name.clone(), practice: false };
    assert_eq!(server.call(leader, LOBBY, &together).unwrap_err().code, Refusal::PROBATION);
    lift(&mut server, pest, SanctionKind::Ban);
    server.call(leader, LOBBY, &together).unwrap();
}

#[test]
fn it_follows_the_account_to_other_addresses_and_outlasts_the_deletion_of_the_muted_one() {
    let mut server = Setup::default().start();
    let ([_, pest], home) = ([(); 2].map(|()| server.guest()), server.caller);
    impose(&mut server, pest, SanctionKind::Mute, 600);
    let token = server.players[pest].connection.token().into();
    server.account_call(&Request::Logout(Logout { token, everywhere: false })).unwrap();
    let made_here = server.guest();
    server.caller = [192, 0, 2, 9].into();
    let (moved_away, made_elsewhere) = (sign_in_again(&mut server, made_here), server.guest());
    assert_eq!([is_held(&mut server, moved_away), is_held(&mut server, made_elsewhere)], [true, false]);
    server.caller = home;
    let come_home = sign_in_again(&mut server, made_elsewhere);
    assert!(is_held(&mut server, come_home));
}

#[test]
fn it_is_lifted_with_the_last_sanction_behind_it_or_by_itself() {
    let mut server = Setup::default().start();
    let [_, first, second] = [(); 3].map(|()| server.guest());
    impose(&mut server, first, SanctionKind::Ban, 900);
    impose(&mut server, second, SanctionKind::Mute, 600);
    let [new, pardoned] = [(); 2].map(|()| server.guest());
    lift(&mut server, pardoned, SanctionKind::Probation);
    let pardoned = sign_in_again(&mut server, pardoned);
    lift(&mut server, first, SanctionKind::Ban);
    assert_eq!([is_held(&mut server, new), is_held(&mut server, pardoned)], [true, false]);
    lift(&mut server, second, SanctionKind::Mute);
    let later = server.guest();
    assert_eq!([is_held(&mut server, new), is_held(&mut server, later)], [false, false]);
}
