//! Sanctions on a fake clock, and against a ticket that was taken just in time.

use pulsegate::accounts::{Entry, Request};
use pulsegate::clock::DAY_S;
use pulsegate::store::{Sanction, SanctionKind};
use pulsegate_client::connection::Ended;
use pulsegate_shared::protocol::account::Resume;
use pulsegate_shared::protocol::chat::{Channel, Say};
use pulsegate_shared::protocol::login::Goodbye;
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::moderation::{Measure, Moderated};
use pulsegate_shared::protocol::{LOBBY, Refusal};
use pulsegate_tests::steps::{area_of, result_count, short_rounds, toy_server};
use pulsegate_tests::{Setup, TestServer, toy};

pub fn impose(server: &mut TestServer, player: usize, kind: SanctionKind, seconds: i64) {
    let (account, now) = (server.players[player].account(), server.time());
    let sanction = Sanction { account, kind, reason: "Rude.".into(), ends: Some(now.after(seconds)) };
    server.store.impose(&sanction, now).unwrap();
    server.operate(|host, sends| host.impose(sanction, sends));
}

#[test]
fn a_mute_and_a_ban_end_by_themselves() {
    let (mut server, _) = toy_server(toy::modes::<1, false>());
    let line = Say { channel: Channel::Room, to: None, text: "hi".into() };
    impose(&mut server, 0, SanctionKind::Mute, 5);
    assert_eq!(server.call(0, LOBBY, &line).unwrap_err().code, Refusal::MUTED);
    server.run_seconds(6);
    server.call(0, LOBBY, &line).unwrap();

    let resume =
        Request::Enter(Entry::Resume(Resume { token: server.players[0].connection.token().into(), session: None }));
    impose(&mut server, 0, SanctionKind::Ban, 5);
    assert_eq!(server.sign_in(&resume).unwrap_err().reason, "This account is banned for 5 seconds. Reason: Rude.");
    server.run_seconds(6);
    let again = server.sign_in(&resume).unwrap();
    server.call(again, LOBBY, &Play { mode: "toy".into(), map: None }).unwrap();
}

#[test]
fn a_wrong_wall_clock_ends_no_sanction_for_good() {
    let (mut server, _) = toy_server(toy::modes::<1, false>());
    let (line, banned) = (Say { channel: Channel::Room, to: None, text: "hi".into() }, server.guest());
    let token = server.players[banned].connection.token().into();
    let resume = Request::Enter(Entry::Resume(Resume { token, session: None }));
    impose(&mut server, 0, SanctionKind::Mute, 3600);
    impose(&mut server, banned, SanctionKind::Ban, 3600);
    for error_s in [31 * DAY_S, -31 * DAY_S, 0] {
        server.clock_error_s = error_s;
        server.run_seconds(2);
        assert_eq!(server.call(0, LOBBY, &line).unwrap_err().reason, "You are muted for 1 hour. Reason: Rude.");
        assert_eq!(server.sign_in(&resume).unwrap_err().code, Refusal::BANNED);
    }

    // To a start, this looks like a month of being switched off.
    server.kill();
    server.clock_error_s = 31 * DAY_S;
    server.restart();
    let back = server.sign_in(&resume).unwrap();
    server.run_seconds(10);
    server.clock_error_s = 0;
    server.run_seconds(3);
    assert_eq!(server.players[back].connection.ended(), Some(&Ended::Goodbye(Goodbye::Removed)));
    assert_eq!(server.call(0, LOBBY, &line).unwrap_err().code, Refusal::MUTED);
}

#[test]
fn a_ticket_from_before_a_ban_or_a_reset_password_opens_a_link_that_can_do_nothing() {
    let mut server = Setup { modes: toy::modes::<1, false>(), ..Setup::default() }.start();
    let [banned, reset] = [(); 2].map(|()| server.sign_in(&Request::Enter(Entry::Guest)).unwrap());
    impose(&mut server, banned, SanctionKind::Ban, 600);
    let who = server.players[reset].connection.account().clone();
    server.operate(|host, sends| host.revoke(who.id, who.session, sends));
    for (player, goodbye) in [(banned, Goodbye::Removed), (reset, Goodbye::SignedOut)] {
        assert!(server.call(player, LOBBY, &Play { mode: "toy".into(), map: None }).is_err());
        assert_eq!(server.players[player].connection.ended(), Some(&Ended::Goodbye(goodbye)));
    }
    assert_eq!(server.players[banned].events::<Moderated>()[0].measure, Measure::Banned);
    assert_eq!(server.host().gauges().seated, 0);
}

#[test]
fn a_match_that_has_counted_cannot_be_voided() {
    let mut server = short_rounds(5).start();
    server.player_in("tanks", "citadel");
    let area = area_of(&server, 0);
    server.run_until("its result", 30, |server| result_count(server) == 1);
    assert!(server.host().rooms().any(|room| room.listing.area == area && room.stage == "running"));
    assert!(!server.operate(|host, sends| host.void(area, "too late", sends)));
}
