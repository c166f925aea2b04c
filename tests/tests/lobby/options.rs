//! Private matches of any shape, and the options that their hosts set.

use pulsegate_shared::protocol::options::{OptionValue, Options};
use pulsegate_shared::protocol::parties::*;
use pulsegate_shared::protocol::queues::*;

use crate::steps::*;

fn one(name: &str, value: impl Into<OptionValue>) -> Options {
    [(name.into(), value.into())].into()
}

/// Player 1 opens it, and the rest join.
fn private(players: u32, queue: &str) -> (LobbyKit, String) {
    let mut lobby = LobbyKit::new(players + 1);
    lobby.ok(1, OpenPrivate { mode: SHAPES.into(), queue: Some(queue.into()), map: None });
    let Purpose::Private { code, .. } = lobby.seen(1).party.party.unwrap().purpose else { panic!("not private") };
    (2..=players).for_each(|account| _ = lobby.ok(account, JoinByCode { code: code.clone() }));
    (lobby, code)
}

#[test]
fn the_leader_sets_options_which_everyone_sees_and_the_room_gets() {
    let (mut lobby, _) = private(2, "ffa");
    let set = |options| MatchSettings { options, fill: true };
    assert_eq!(lobby.refusal(2, set(one("laps", 5))), Refusal::NOT_LEADER);
    lobby.ok(1, set(one("laps", 5)));
    for wrong in [one("laps", 10), one("laps", "5"), one("rain", 1), one("cars", "flying"), one("snow", true)] {
        assert_eq!(lobby.refusal(1, set(wrong)), Refusal::BAD_OPTION);
    }
    let shown = lobby.restart().connect(1).connect(2).run_ticks(5).seen(2).party.party.unwrap().settings.unwrap();
    assert_eq!(
        shown.options,
        [one("laps", 5), one("rain", false), one("cars", "slow")].into_iter().flatten().collect()
    );
    lobby.ok(1, StartPrivate {});
    assert_eq!(lobby.refusal(1, set(one("laps", 6))), Refusal::BUSY);
    assert_eq!(lobby.start(1).1.option("laps"), Some(5_u8));
}

#[test]
fn a_private_drop_in_room_keeps_its_options_from_round_to_round() {
    let mut lobby = LobbyKit::new(1);
    let open = |options| OpenPrivateWith { mode: ARENA.into(), options, ..OpenPrivateWith::default() };
    assert_eq!(lobby.refusal(1, open(one("laps", 0))), Refusal::BAD_OPTION);
    let area = lobby.ok(1, open(one("rain", true))).area.unwrap();
    lobby.end_match(area, None);
    assert_eq!(lobby.opened.iter().map(|(_, spec)| spec.option("rain")).collect::<Vec<_>>(), [Some(true); 2]);
}

#[test]
fn players_choose_among_all_the_teams_and_bots_fill_all_seats_or_as_few_as_will_do() {
    let cases: [(bool, &[u8]); 2] = [(true, &[0, 0, 1, 1, 2, 2]), (false, &[0, 0, 1, 1])];
    for (fill, expected) in cases {
        let (mut lobby, _) = private(3, "ranged");
        assert_eq!(lobby.refusal(2, SwitchTeam { team: 3 }), Refusal::NOT_FOUND);
        lobby.ok(2, SwitchTeam { team: 2 });
        assert_eq!(lobby.refusal(1, SwitchTeam { team: 2 }), Refusal::FULL);
        lobby.ok(1, MatchSettings { fill, ..MatchSettings::default() });
        lobby.ok(1, StartPrivate {});
        assert!(lobby.all_teams(1).ends_with(&[vec![1], vec![2, 3]]));
        assert_eq!(lobby.start(1).1.lineup.iter().map(|slot| slot.team).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_running_private_match_takes_those_with_its_code_and_nobody_from_the_queue() {
    let (mut lobby, code) = private(2, "ffa");
    lobby.ok(1, StartPrivate {});
    let area = lobby.start(1).0;
    lobby.queue_all(SHAPES, "ffa", &[3]);
    lobby.run_seconds(20).queued(3);
    lobby.ok(3, JoinByCode { code });
    lobby.ok(3, Loaded {});
    assert_eq!(lobby.run_ticks(3).rooms()[&area], [1, 2, 3]);
}
