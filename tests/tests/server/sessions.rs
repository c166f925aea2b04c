use std::time::Duration;

use pulsegate::accounts::{Entry, Request};
use pulsegate::lobby::SEAT_HELD_SECONDS;
use pulsegate_client::connection::Ended;
use pulsegate_shared::link::LaneKind;
use pulsegate_shared::link::lossy::Conditions;
use pulsegate_shared::protocol::account::Resume;
use pulsegate_shared::protocol::login::Goodbye;
use pulsegate_shared::protocol::matches::{Announcement, Leave, Left, Parting, Play};
use pulsegate_shared::protocol::{LOBBY, Refusal};
use pulsegate_shared::tanks::CrewRow;
use pulsegate_tests::toy::{self, Add};
use pulsegate_tests::{Setup, TestServer};

use pulsegate_tests::steps::{area_of, result_count, run_until_all_are_back, short_rounds, sum_seen, toy_server};

const FIRE: u32 = 16;

const OUTAGE: Conditions = Conditions { loss: 1.0, duplication: 0.0, delay: Duration::ZERO, jitter: Duration::ZERO };

fn people_seen(server: &TestServer, player: usize) -> usize {
    server.players[player].frame().rows::<CrewRow>().filter(|(_, crew)| !crew.bot).count()
}

#[test]
fn every_view_is_the_servers_at_20_percent_loss() {
    for lane in LaneKind::ALL {
        let (delay, jitter) = (Duration::from_millis(50), Duration::from_millis(60));
        let network = Conditions { loss: 0.2, duplication: 0.05, delay, jitter };
        let mut server = Setup { lane, network, ..short_rounds(10) }.start();
        for player in 0..6 {
            server.player_in("tanks", "citadel");
            server.players[player].controls = Some(24 + player as u32);
        }
        server.run_seconds(25);
        assert!(server.check_records() > 6 * 25 * 10);
        assert!(server.players.iter().all(|player| player.connection.disconnects() == 0));
    }
}

#[test]
fn a_round_is_saved_once_and_its_players_go_on_to_the_next() {
    let mut server = short_rounds(5).start();
    let players = [server.player_in("tanks", "river"), server.player_in("tanks", "river")];
    server.players.iter_mut().for_each(|player| player.controls = Some(FIRE));
    let first = area_of(&server, 0);
    server.run_until("the next round", 10, |server| {
        players.iter().all(|player| server.players[*player].area() > Some(first))
    });
    assert_eq!(area_of(&server, 0), area_of(&server, 1));
    assert_eq!(
        server.players[0].events::<Left>().iter().map(|left| (left.why, left.next_round)).collect::<Vec<_>>(),
        [(Parting::Finished, true)]
    );
    assert_eq!((result_count(&server), server.store.result(first).unwrap().unwrap().result.players.len()), (1, 2));
}

#[test]
fn the_eleventh_player_gets_another_arena() {
    let mut server = Setup::default().start();
    (0..11).for_each(|_| _ = server.player_in("tanks", "open"));
    assert_eq!((people_seen(&server, 0), people_seen(&server, 10)), (10, 1));
}

#[test]
fn a_client_resumes_from_a_new_address_before_the_server_has_noticed_and_no_request_counts_twice() {
    let (mut server, area) = toy_server(toy::modes::<1, false>());
    let seat = server.players[0].seat();
    for round in 1..=20 {
        let asked = server.players[0].connection.session.request(area, &Add(1));
        // The request is lost, or its answer is, or both are still on their way.
        server.players[0]
            .set_network(Conditions { delay: Duration::from_millis(10 * (round % 8)), ..Conditions::default() });
        server.run_ticks(round as u32 % 4);
        server.players[0].drop_link(server.now);
        run_until_all_are_back(&mut server);
        assert_eq!(server.await_answer(&asked), Ok(round as u32));
    }
    server.run_seconds(1);
    assert_eq!((server.players[0].seat(), sum_seen(&server, 0), server.host().gauges().links), (seat, 20, 1));
}

#[test]
fn a_second_login_takes_the_seat_and_the_first_is_told_why() {
    let mut server = Setup::default().start();
    let first = server.player_in("tanks", "open");
    let (seat, token) = (server.players[first].seat(), server.players[first].connection.token().into());
    let second = server.sign_in(&Request::Enter(Entry::Resume(Resume { token, session: None }))).unwrap();
    server.run_seconds(10);
    assert_eq!(server.players[first].connection.ended(), Some(&Ended::Goodbye(Goodbye::Superseded)));
    assert_eq!((server.players[second].seat(), server.players[second].connection.disconnects()), (seat, 0));
}

#[test]
fn a_seat_is_freed_at_once_by_leaving_and_after_a_while_by_silence() {
    let mut server = Setup::default().start();
    (0..4).for_each(|_| _ = server.player_in("tanks", "open"));
    server.call(1, LOBBY, &Leave {}).unwrap();
    server.players[2].quit(server.now);
    server.players[3].set_network(OUTAGE);
    server.players[3].quit(server.now);
    server.run_seconds(SEAT_HELD_SECONDS);
    assert_eq!((people_seen(&server, 0), server.players[1].area()), (2, None));
    server.run_seconds(15);
    assert_eq!(people_seen(&server, 0), 1);
}

#[test]
fn playing_and_leaving_in_one_breath_leaves_the_client_where_it_last_asked_to_be() {
    let mut server = Setup::default().start();
    server.player_in("tanks", "open");
    let (player, play) = (server.guest(), Play { mode: "tanks".into(), map: Some("open".into()) });
    for ticks_between in 0..5 {
        for (plays, expected) in [(true, 1), (false, 2)] {
            for plays in [plays, !plays] {
                let session = &mut server.players[player].connection.session;
                if plays {
                    drop(session.request(LOBBY, &play))
                } else {
                    drop(session.request(LOBBY, &Leave {}))
                }
                server.run_ticks(ticks_between);
            }
            server.run_seconds(1);
            assert_eq!((people_seen(&server, 0), server.players[player].area().is_some()), (expected, expected == 2));
        }
    }
}

#[test]
fn draining_starts_no_match_and_lets_the_running_ones_finish() {
    let mut server = short_rounds(8).start();
    let (playing, waiting) = (server.player_in("tanks", "river"), server.guest());
    server.host().drain("Back at noon.");
    let refusal = server.call(waiting, LOBBY, &Play { mode: "tanks".into(), map: None }).unwrap_err();
    assert_eq!(refusal, Refusal::new(Refusal::DRAINING, "Back at noon."));
    assert_eq!(server.players[playing].events::<Announcement>()[0].text, "Back at noon.");
    server.players[playing].drop_link(server.now);
    server.run_until("the resume", 3, |server| server.players[playing].area().is_some());
    assert!(!server.host().is_drained());
    server.run_until("the end", 12, |server| server.host().is_drained());
    assert_eq!((result_count(&server), server.replays().len()), (1, 1));
    assert!(!server.players[playing].events::<Left>()[0].next_round);
}
