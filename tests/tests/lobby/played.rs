//! What a result gives, by how its match was played and who left it. The modes here know nothing of that.

use pulsegate::result::{MatchResult, Participant};
use pulsegate::world::News;
use pulsegate_shared::protocol::matches::Leave;
use pulsegate_shared::protocol::parties::{GoToBattle, OpenPrivate, OpenTeamRoom, StartPrivate};
use pulsegate_shared::protocol::profile::*;

use crate::steps::*;

/// Gives the room, and the team of the first account.
fn queue_up(lobby: &mut LobbyKit, queue: &str, accounts: &[AccountId]) -> (AreaId, u8) {
    lobby.queue_all(RIVALS, queue, accounts);
    start(lobby, accounts[0])
}

fn start(lobby: &mut LobbyKit, account: AccountId) -> (AreaId, u8) {
    let (area, spec) = lobby.start(account);
    (area, spec.lineup.iter().find(|slot| slot.account == Some(account)).unwrap().team)
}

fn duel() -> (LobbyKit, AreaId, u8) {
    let mut lobby = LobbyKit::new(2);
    let (area, team) = queue_up(&mut lobby, "1v1", &[1, 2]);
    (lobby, area, team)
}

/// Points, experience, and wins, losses and escapes.
fn record(lobby: &mut LobbyKit, account: AccountId) -> (u32, u32, [u32; 3]) {
    let Profile { ratings, experience, wins, losses, escapes, .. } = lobby.run_ticks(5).seen(account).profile.unwrap();
    (ratings.get(RIVALS).map_or(1500, |rating| rating.points), experience, [wins, losses, escapes])
}

const UNTOUCHED: (u32, u32, [u32; 3]) = (1500, 0, [0, 0, 0]);

fn told(lobby: &LobbyKit, account: AccountId) -> (Outcome, Option<Remark>) {
    lobby.events::<PastMatch>(account).pop().map(|past| (past.outcome, past.remark)).unwrap()
}

#[test]
fn eight_guests_who_give_up_at_once_give_the_winner_nothing_and_lose_all_the_same() {
    let mut lobby = LobbyKit::new(9);
    for guest in 2..=9 {
        let (area, team) = queue_up(&mut lobby, "1v1", &[1, guest]);
        lobby.end_match(area, Some(team));
        assert_eq!(record(&mut lobby, guest), (1342, 0, [0, 1, 0]));
    }
    assert_eq!((record(&mut lobby, 1), told(&lobby, 1)), (UNTOUCHED, (Outcome::Won, Some(Remark::NotPlayed))));
}

#[test]
fn neither_waiting_nor_a_burst_of_orders_nor_one_sides_play_makes_a_match() {
    let scripts: [&[(&[AccountId], u32)]; 6] = [
        &[(&[1, 2], 15)],
        &[(&[], 300)],
        &[(&[1], 300)],
        &[(&[2], 300)],
        &[(&[1], 280), (&[1, 2], 20)],
        &[(&[1, 2], 20), (&[1], 280)],
    ];
    for (script, is_draw) in scripts.into_iter().flat_map(|script| [(script, false), (script, true)]) {
        let (mut lobby, area, team) = duel();
        script.iter().for_each(|(accounts, seconds)| _ = lobby.play(area, accounts, *seconds));
        lobby.end_match(area, (!is_draw).then_some(team));
        assert_eq!(record(&mut lobby, 1), UNTOUCHED, "{script:?}");
    }
}

#[test]
fn a_slow_player_counts_also_across_a_restart() {
    let (mut lobby, area, team) = duel();
    for _ in 0..4 {
        lobby.play(area, &[1, 2], 1).run_seconds(35).restart().connect(1).connect(2);
    }
    lobby.end_match(area, Some(team));
    assert_eq!([1, 2].map(|account| record(&mut lobby, account)), [(1658, 100, [1, 0, 0]), (1342, 40, [0, 1, 0])]);
}

#[test]
fn an_idler_is_not_carried_and_a_drop_in_room_counts_each_ones_own_stay() {
    let mut lobby = LobbyKit::new(4);
    lobby.party(&[1, 2]);
    lobby.queue_all(RIVALS, "2v2", &[1, 3, 4]);
    let (area, team) = start(&mut lobby, 1);
    lobby.play(area, &[1, 3, 4], 30).end_match(area, Some(team));
    assert_eq!((record(&mut lobby, 1).2, record(&mut lobby, 2)), ([1, 0, 0], UNTOUCHED));

    let mut lobby = LobbyKit::new(3);
    let area = [1, 2].map(|account| lobby.ok(account, play()).area)[0];
    lobby.play(area, &[1, 2], 60).ok(3, play());
    lobby.play(area, &[1, 2, 3], 4).end_match(area, Some(1));
    assert_eq!([1, 3].map(|account| record(&mut lobby, account)), [(1500, 50, [1, 0, 0]), UNTOUCHED]);
}

#[test]
fn an_idler_among_bots_gives_no_win_in_a_private_match() {
    let mut lobby = LobbyKit::new(2);
    lobby.party(&[1, 2]);
    lobby.ok(1, OpenPrivate { mode: RIVALS.into(), queue: Some("3v3".into()), map: None });
    lobby.ok(1, StartPrivate {});
    let (area, team) = start(&mut lobby, 1);
    lobby.play(area, &[1], 30).end_match(area, Some(team));
    assert_eq!(record(&mut lobby, 1), UNTOUCHED);
}

#[test]
fn a_guild_gains_nothing_from_a_battle_that_was_not_played_and_loses_nothing_to_a_bot() {
    for opponent_leaves in [false, true] {
        let mut lobby = LobbyKit::new(2);
        for (account, name) in [(1, "Reds"), (2, "Blues")] {
            lobby.guild(name, &[account]);
            lobby.ok(account, OpenTeamRoom { mode: RIVALS.into(), queue: "guild".into() });
            lobby.ok(account, GoToBattle {});
        }
        let (area, team) = start(lobby.run_seconds(2), 1);
        if opponent_leaves {
            lobby.ok(2, Leave {});
        }
        lobby.play(area, &[1], 30).end_match(area, Some(team ^ u8::from(opponent_leaves)));
        let rows = lobby.ok(1, GetLeaderboard::default()).rows;
        assert_eq!(rows.iter().map(|row| (row.name.as_str(), row.points)).collect::<Vec<_>>(), [("Blues", 1342)]);
    }
}

#[test]
fn whoever_stays_wins_by_forfeit_whether_the_bot_wins_or_they_leave_too() {
    for (seconds, expected) in [(30, (1658, 100, [1, 0, 0])), (2, UNTOUCHED)] {
        for plays_on in [true, false] {
            let (mut lobby, area, team) = duel();
            lobby.play(area, &[1, 2], seconds).ok(2, Leave {});
            lobby.play(area, &[1], 30);
            if plays_on {
                lobby.end_match(area, Some(1 - team))
            } else {
                _ = lobby.ok(1, Leave {})
            }
            assert_eq!([1, 2].map(|account| record(&mut lobby, account)), [expected, (1342, 0, [0, 0, 1])]);
        }
    }
}

#[test]
fn a_loss_to_a_team_that_someone_has_left_costs_nothing() {
    let mut lobby = LobbyKit::new(4);
    lobby.party(&[1, 2]);
    lobby.queue_all(RIVALS, "2v2", &[1, 3, 4]);
    let (area, team) = start(&mut lobby, 1);
    lobby.ok(2, Leave {});
    lobby.play(area, &[1, 3, 4], 30).end_match(area, Some(team));
    assert_eq!(record(&mut lobby, 3), (1500, 40, [0, 0, 0]));
    assert_eq!(told(&lobby, 3), (Outcome::Lost, Some(Remark::OpponentLeft)));
    assert_eq!([1, 2].map(|account| record(&mut lobby, account).2), [[1, 0, 0], [0, 0, 1]]);
}

#[test]
fn newcomers_who_really_play_and_lose_lift_nobody_above_1800() {
    let mut lobby = LobbyKit::new(11);
    (2..=9).for_each(|guest| lobby.record_wins(1, guest, 10));
    assert_eq!(lobby.points(1), 1800);
    lobby.record_wins(10, 11, 3);
    lobby.record_wins(1, 10, 1);
    assert!(lobby.points(1) > 1800);
}

#[test]
fn one_against_three_is_rated_as_an_even_match() {
    for (winner, expected) in [(0, [1658, 1402]), (1, [1342, 1598])] {
        let mut lobby = LobbyKit::new(4);
        let player = |account| Participant { account, team: u8::from(account > 1), ..Participant::default() };
        let (mode, players) = (HEROES.into(), (1..=4).map(player).collect());
        let result = MatchResult { area: 9, mode, winner: Some(winner), rated: true, players, ..Default::default() };
        lobby.store.save_result(&result, 0).unwrap();
        lobby.news(News::Saved(result)).run_ticks(3);
        assert_eq!([1, 2].map(|account| lobby.points(account)), expected);
    }
}
