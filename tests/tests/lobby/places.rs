//! What places give: ratings, experience and counts, among many teams and in co-op.

use pulsegate::result::{MatchResult, Participant};
use pulsegate::world::News;
use pulsegate_shared::protocol::matches::Leave;
use pulsegate_shared::protocol::profile::Outcome::{Drew, Escaped, Lost, Won};
use pulsegate_shared::protocol::profile::*;

use crate::steps::*;

const ALL: [AccountId; 4] = [1, 2, 3, 4];

fn free_for_all() -> (LobbyKit, AreaId) {
    let mut lobby = LobbyKit::new(4);
    let area = lobby.begin("ffa", &ALL);
    (lobby, area)
}

/// Place, outcome, change of rating and experience.
fn gains(lobby: &mut LobbyKit, account: AccountId) -> (u8, Outcome, i32, u32) {
    let past = lobby.past(account);
    (past.place, past.outcome, past.rating_change.unwrap(), past.experience_gained)
}

/// The ratings are 60 times those of `weng_lin.rs`'s reference values.
#[test]
fn each_place_has_its_rating_and_its_experience() {
    let (mut lobby, area) = free_for_all();
    lobby.play(area, &ALL, 30).finish(area, &[(1, 1), (2, 2), (3, 3), (4, 4)]);
    let expected = [(1, Won, 168, 100), (2, Lost, 93, 73), (3, Lost, -19, 53), (4, Lost, -242, 40)];
    assert_eq!((ALL.map(|it| gains(&mut lobby, it)), lobby.past(1).teams), (expected, 4));
    assert_eq!(lobby.ok(2, GetHistory::default()).matches, [lobby.past(2)]);
}

#[test]
fn a_tie_shares_a_place_and_only_one_for_the_first_is_a_draw() {
    let (mut lobby, area) = free_for_all();
    lobby.play(area, &ALL, 30).finish(area, &[(1, 5), (2, 5), (3, 7), (4, 7)]);
    let [first, second, third, fourth] = ALL.map(|it| gains(&mut lobby, it));
    assert_eq!([first, third], [(1, Drew, 56, 87), (3, Lost, -56, 47)]);
    assert_eq!((first, third), (second, fourth));
}

#[test]
fn idlers_give_nothing_and_get_nothing_but_still_lose() {
    let (mut lobby, area) = free_for_all();
    lobby.play(area, &[1, 2], 30).finish(area, &[(1, 1), (2, 2), (3, 3), (4, 4)]);
    assert_eq!([1, 2].map(|it| gains(&mut lobby, it)), [(1, Won, 158, 100), (2, Lost, -158, 40)]);
    assert!([3, 4].map(|it| gains(&mut lobby, it)).iter().all(|(_, _, change, gained)| *change < -100 && *gained == 0));

    let (mut lobby, area) = free_for_all();
    lobby.play(area, &[1], 30).finish(area, &[(1, 1)]);
    assert_eq!((gains(&mut lobby, 1), lobby.past(1).remark), ((1, Won, 0, 0), Some(Remark::NotPlayed)));
}

#[test]
fn whoever_leaves_comes_last_and_spares_nobody_a_loss_to_the_others() {
    let (mut lobby, area) = free_for_all();
    lobby.play(area, &ALL, 30).ok(1, Leave {});
    lobby.finish(area, &[(1, 1), (2, 2), (3, 3), (4, 4)]);
    let expected = [(4, Escaped, -242, 0), (1, Won, 168, 100), (2, Lost, 93, 73), (3, Lost, -19, 53)];
    assert_eq!((ALL.map(|it| gains(&mut lobby, it)), lobby.past(4).remark), (expected, None));
}

#[test]
fn the_last_to_stay_wins_and_is_free_to_go() {
    let (mut lobby, area) = free_for_all();
    lobby.play(area, &ALL, 30);
    [2, 3, 4, 1].into_iter().for_each(|account| _ = lobby.run_ticks(3).ok(account, Leave {}));
    lobby.run_ticks(8);
    assert_eq!((gains(&mut lobby, 1), lobby.past(1).remark), ((1, Won, 168, 100), Some(Remark::OpponentLeft)));
    assert!([2, 3, 4].map(|it| gains(&mut lobby, it)).iter().all(|it| *it == (2, Escaped, -242, 0)));
}

#[test]
fn a_loss_to_a_team_with_a_stand_in_is_left_out_and_the_rest_counts() {
    let mut lobby = LobbyKit::new(6);
    [[1, 2], [3, 4], [5, 6]].iter().for_each(|pair| lobby.party(pair));
    let area = lobby.begin("2v2v2", &[1, 3, 5]);
    lobby.play(area, &[1, 2, 3, 4, 5, 6], 30).ok(2, Leave {});
    lobby.finish(area, &[(1, 1), (3, 2), (5, 3)]);
    // The second and the third are rated as if they had met each other alone.
    let told = [3, 5].map(|it| (gains(&mut lobby, it).2, lobby.past(it).remark));
    assert_eq!(told, [(118, Some(Remark::OpponentLeft)), (-118, None)]);
    assert_eq!([3, 5].map(|it| lobby.seen(it).profile.unwrap().losses), [0, 1]);
}

#[test]
fn one_who_is_knocked_out_may_leave_or_watch_and_keeps_their_place() {
    let (mut lobby, area) = free_for_all();
    lobby.play(area, &ALL, 30).order(area, 3, Decide::KnockOut).order(area, 4, Decide::KnockOut).ok(3, Leave {});
    lobby.play(area, &[1, 2], 300).finish(area, &[(1, 1), (2, 2), (3, 3), (4, 4)]);
    assert_eq!([3, 4].map(|it| gains(&mut lobby, it)), [(3, Lost, -19, 53), (4, Lost, -242, 40)]);
}

#[test]
fn co_op_is_rated_against_the_game() {
    for (winner, outcome, place, experience) in [(0, Won, 1, 100), (1, Lost, 2, 40)] {
        let mut lobby = LobbyKit::new(3);
        let area = lobby.begin("coop", &[1, 2, 3]);
        lobby.play(area, &[1, 2], 30).end_match(area, Some(winner));
        let (change, idlers) = if outcome == Won { (130, 0) } else { (-130, -130) };
        assert_eq!((gains(lobby.run_ticks(3), 1), lobby.past(1).teams), ((place, outcome, change, experience), 1));
        assert_eq!(gains(&mut lobby, 3), (place, outcome, idlers, 0));
    }
}

#[test]
fn neither_a_level_nor_a_crowd_of_newcomers_lifts_anyone_more_than_300_above_itself() {
    for (challenge, rivals, ceiling) in [(Some(1500), 0, 1800), (Some(1900), 0, 2200), (None, 7, 1800)] {
        let mut lobby = LobbyKit::new(8);
        for area in 1..=60 {
            let player = |team: u8| Participant { account: 1 + u32::from(team), team, ..Participant::default() };
            let (mode, players) = (HEROES.into(), (0..=rivals).map(player).collect());
            let places = MatchResult::by_places(&(0..=rivals).collect::<Vec<_>>());
            let result = MatchResult { area, mode, players, challenge, rated: true, ..places };
            lobby.store.save_result(&result, 0).unwrap();
            lobby.news(News::Saved(result)).run_ticks(2);
        }
        assert_eq!(lobby.points(1), ceiling);
    }
}
