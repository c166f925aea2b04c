use pulsegate::world::News;
use pulsegate_shared::protocol::queues::*;

use crate::steps::*;

#[test]
fn parties_of_two_make_no_three_against_three_until_two_singles_come() {
    let mut lobby = LobbyKit::new(8);
    [[1, 2], [3, 4], [5, 6]].iter().for_each(|pair| lobby.party(pair));
    lobby.queue_all(HEROES, "3v3", &[1, 3, 5]);
    let status = lobby.run_seconds(10).queued(2);
    assert_eq!((status.players, status.waiting_for), (6, WaitingFor::PartySizes));
    lobby.queue_all(HEROES, "3v3", &[7]);
    assert_eq!(lobby.queued(7).waiting_for, WaitingFor::PartySizes);
    lobby.queue_all(HEROES, "3v3", &[8]);
    assert_eq!(lobby.teams(1).map(|team| team[..2].to_vec()), [[1, 2], [3, 4]]);
    assert_eq!(lobby.teams(1).map(|team| team.len()), [3, 3]);
    assert_eq!(lobby.queued(5).players, 2);
}

#[test]
fn the_queue_says_how_long_how_many_and_what_for() {
    let mut lobby = LobbyKit::new(2);
    lobby.ok(1, queue(HEROES, "2v2"));
    assert_eq!((lobby.queued(1).waited_seconds, lobby.queued(1).range), (0, Some(100)));
    lobby.run_seconds(9).queue_all(HEROES, "2v2", &[2]);
    let QueueStatus { waited_seconds, players, explanation, range, bots_in_seconds, .. } = lobby.queued(1);
    assert_eq!((waited_seconds, players, range, bots_in_seconds), (9, 2, Some(200), 36));
    assert_eq!(explanation, "Waiting for 2 more players.");
}

#[test]
fn the_range_widens_with_waiting() {
    let mut lobby = LobbyKit::new(3);
    lobby.record_wins(1, 3, 1);
    assert!((1601..=1700).contains(&lobby.points(1)));
    lobby.queue_all(HEROES, "1v1", &[1, 2]);
    assert_eq!(lobby.run_seconds(6).queued(1).waiting_for, WaitingFor::CloserRatings);
    assert_eq!(lobby.run_seconds(2).teams(1), [[1], [2]]);
}

#[test]
fn one_who_has_waited_past_the_last_step_is_matched_before_newcomers_match_each_other() {
    let mut lobby = LobbyKit::new(5);
    lobby.record_wins(4, 5, 3);
    lobby.record_wins(1, 4, 12);
    assert!(lobby.points(1) > 2000);
    lobby.ok(1, queue(HEROES, "1v1"));
    assert_eq!(lobby.run_seconds(35).queued(1).range, None);
    lobby.queue_all(HEROES, "1v1", &[2, 3]);
    assert!(lobby.select(1).rated);
}

#[test]
fn the_nearest_ratings_meet_and_teams_are_balanced() {
    let mut lobby = edited(&[("[100, 200, 300, 500]", "[]")], 7);
    lobby.record_wins(1, 3, 1);
    lobby.record_wins(2, 4, 1);
    lobby.record_wins(6, 7, 3);
    lobby.record_wins(5, 6, 12);
    lobby.queue_all(HEROES, "2v2", &[1, 2, 3, 4, 5]);
    for team in lobby.teams(1) {
        assert_eq!(lobby.points(team[0]) + lobby.points(team[1]), 3000, "{team:?}");
    }
    lobby.queued(5);
}

#[test]
fn a_mode_can_keep_guildmates_from_meeting() {
    let mut lobby = LobbyKit::new(6);
    lobby.guild("Reds", &[1, 2, 5, 6]);
    lobby.guild("Blues", &[3, 4]);
    lobby.queue_all(RIVALS, "1v1", &[5, 6]);
    assert_eq!(lobby.queued(5).waiting_for, WaitingFor::Opponents);
    lobby.queue_all(RIVALS, "2v2", &[1, 3, 4, 2]);
    assert_eq!(lobby.teams(1), [[1, 2], [3, 4]]);
}

#[test]
fn after_the_wait_bots_fill_the_seats_and_the_match_is_unrated() {
    let mut lobby = LobbyKit::new(3);
    lobby.party(&[1, 2]);
    lobby.queue_all(HEROES, "3v3", &[1, 3]);
    lobby.run_seconds(43).queued(1);
    assert_eq!(lobby.run_seconds(2).teams(1), [vec![1, 2], vec![3]]);
    let (_, spec) = lobby.start(1);
    assert_eq!((spec.lineup.len(), spec.rated, spec.practice), (6, false, false));
}

#[test]
fn practice_begins_at_once_even_in_a_guild_queue_without_a_guild() {
    let mut lobby = LobbyKit::new(1);
    lobby.ok(1, JoinQueue { practice: true, ..queue(HEROES, "guild") });
    assert_eq!(lobby.select(1).stage, Stage::Picking);
    let (_, spec) = lobby.start(1);
    assert_eq!((spec.lineup.len(), spec.rated, spec.practice), (6, false, true));
}

#[test]
fn what_cannot_queue_is_refused_at_once() {
    let mut lobby = LobbyKit::new(4);
    lobby.party(&[1, 2, 3]);
    assert_eq!(lobby.refusal(1, queue(HEROES, "2v2")), Refusal::PARTY_TOO_BIG);
    assert_eq!(lobby.refusal(2, queue(HEROES, "3v3")), Refusal::NOT_LEADER);
    assert_eq!(lobby.refusal(1, queue(HEROES, "9v9")), Refusal::NOT_FOUND);
    assert_eq!(lobby.refusal(1, queue(HEROES, "guild")), Refusal::WRONG_KIND);
    assert_eq!(lobby.refusal(1, queue(ARENA, "1v1")), Refusal::WRONG_KIND);
    lobby.ok(3, play());
    assert_eq!(lobby.refusal(1, queue(HEROES, "3v3")), Refusal::BUSY);
    lobby.ok(4, queue(HEROES, "3v3"));
    assert_eq!(lobby.refusal(4, queue(HEROES, "1v1")), Refusal::BUSY);
    assert_eq!(lobby.refusal(4, play()), Refusal::BUSY);
    assert_eq!(lobby.refusal(2, CancelQueue {}), Refusal::NOT_QUEUED);
}

#[test]
fn cancelling_at_the_moment_of_matching_gives_one_or_the_other() {
    let mut lobby = edited(&[("penalty_seconds = 30", "penalty_seconds = 0")], 2);
    let mut cancelled = 0;
    for attempt in 0..200 {
        let told_before = lobby.events::<Activity>(1).len();
        [1, 2].into_iter().for_each(|account| _ = lobby.ok(account, queue(HEROES, "1v1")));
        let answer = lobby.run_ticks(attempt % (TICK_RATE + 3)).ask(1, CancelQueue {});
        let told = lobby.run_seconds(2).events::<Activity>(1);
        let matched = told[told_before..].iter().any(|activity| matches!(activity, Activity::Selecting(_)));
        assert_ne!(answer.is_ok(), matched, "attempt {attempt}");
        match answer {
            Ok(_) => cancelled += 1,
            Err(refusal) => {
                assert_eq!(refusal.code, Refusal::ALREADY_MATCHED);
                lobby.ok(1, Dodge {});
            }
        }
        lobby.ok(2, CancelQueue {});
    }
    assert!((20..=180).contains(&cancelled), "only one order was tried: {cancelled}");
    assert_eq!(lobby.unit_count(), 3);
}

#[test]
fn a_ticket_outlasts_a_brief_disconnect_but_not_a_long_one() {
    let mut lobby = LobbyKit::new(1);
    lobby.ok(1, queue(HEROES, "1v1"));
    assert!(lobby.disconnect(1).run_seconds(10).connect(1).run_ticks(1).queued(1).waited_seconds >= 10);
    lobby.disconnect(1).run_seconds(22).connect(1).run_ticks(1).idle(1);
}

#[test]
fn draining_empties_queues_and_selects_with_the_reason() {
    let mut lobby = LobbyKit::new(3);
    lobby.queue_all(HEROES, "1v1", &[1, 2, 3]);
    lobby.news(News::Draining { reason: "Back at noon.".into() }).run_ticks(1);
    (1..=3).for_each(|account| assert_eq!(lobby.idle(account), ("Back at noon.".into(), 0)));
    assert_eq!(lobby.refusal(1, queue(HEROES, "1v1")), Refusal::DRAINING);
    assert_eq!(lobby.refusal(1, JoinQueue { practice: true, ..queue(HEROES, "1v1") }), Refusal::DRAINING);
    assert_eq!(lobby.refusal(1, play()), Refusal::DRAINING);
}

#[test]
fn a_long_queue_drains_over_several_ticks_and_makes_no_match_meanwhile() {
    let (mut lobby, players) = (LobbyKit::new(600), 1..=600);
    lobby.run_to_eve_of_round().run_ticks(2);
    players.clone().for_each(|account| _ = lobby.session_mut(account).request(LOBBY, &queue(HEROES, "1v1")));
    let queued = |lobby: &LobbyKit| {
        let activities = players.clone().map(|account| &lobby.session(account).lobby().activity);
        activities.filter(|activity| matches!(activity, Some(Activity::Queued(_)))).count()
    };
    assert_eq!(queued(lobby.run_ticks(2)), 600);
    assert_eq!(queued(lobby.news(News::Draining { reason: "Back at noon.".into() }).run_ticks(1)), 100);
    lobby.run_ticks(1);
    players.for_each(|account| assert_eq!(lobby.idle(account), ("Back at noon.".into(), 0)));
}

#[test]
fn a_queue_that_an_edit_removes_sends_its_players_back() {
    let mut lobby = LobbyKit::new(1);
    lobby.ok(1, queue(HEROES, "1v1"));
    lobby.news(News::Offers(Vec::new())).run_seconds(1);
    assert!(lobby.idle(1).0.contains("no such mode"));
    assert_eq!(lobby.session(1).welcome().unwrap().modes, []);
}

#[test]
fn a_queue_longer_than_a_ticks_budget_is_matched_over_several_ticks() {
    let mut lobby = LobbyKit::new(600);
    let everyone: Vec<AccountId> = (1..=600).collect();
    lobby.run_seconds(1).queue_all(HEROES, "5v5", &everyone);
    lobby.run_seconds(1);
    let selects: std::collections::BTreeSet<u32> = everyone.iter().map(|account| lobby.select(*account).id).collect();
    assert_eq!(selects.len(), 60);
}
