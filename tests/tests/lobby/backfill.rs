//! Joining a running match from the queue, and what that does to its result.

use pulsegate_shared::protocol::matches::Leave;
use pulsegate_shared::protocol::profile::{Outcome, Remark};
use pulsegate_shared::protocol::queues::*;

use crate::steps::*;

/// Who holds each seat, and its team.
fn seats(lobby: &mut LobbyKit, area: AreaId) -> Vec<(Option<AccountId>, u8)> {
    lobby.run_ticks(3).seats(area).into_iter().map(|(held, slot)| (held, slot.team)).collect()
}

#[track_caller]
fn join(lobby: &mut LobbyKit, queue: &str, account: AccountId) {
    lobby.queue_all(SHAPES, queue, &[account]);
    assert!(lobby.select(account).running);
    lobby.start(account);
}

fn duel(players: u32) -> (LobbyKit, AreaId) {
    let mut lobby = LobbyKit::new(players);
    let area = lobby.begin("ffa", &[1, 2]);
    (lobby, area)
}

#[test]
fn joiners_get_new_teams_in_the_order_in_which_they_load_until_the_match_is_full() {
    let (mut lobby, area) = duel(5);
    lobby.queue_all(SHAPES, "ffa", &[3, 4, 5]);
    assert_eq!((lobby.select(3).seats.len(), lobby.queued(5).waiting_for), (1, WaitingFor::Players));
    lobby.ok(4, Loaded {});
    assert_eq!(seats(&mut lobby, area)[2..], [(Some(4), 2)]);
    lobby.ok(3, Dodge {});
    assert_eq!(lobby.idle(3).1, 0);
    lobby.run_seconds(1).ok(5, Loaded {});
    assert_eq!((&seats(&mut lobby, area)[2..], lobby.opened.len()), (&[(Some(4), 2), (Some(5), 3)][..], 1));
}

#[test]
fn a_joiner_takes_a_leavers_seat_and_the_leaver_never_gets_it_back() {
    let mut lobby = LobbyKit::new(5);
    let area = lobby.begin("2v2", &[1, 2, 3, 4]);
    let mut expected = seats(&mut lobby, area);
    lobby.ok(2, Leave {});
    lobby.queue_all(SHAPES, "2v2", &[2]);
    lobby.run_seconds(2).queued(2);
    join(&mut lobby, "2v2", 5);
    expected.iter_mut().filter(|(held, _)| *held == Some(2)).for_each(|(held, _)| *held = Some(5));
    assert_eq!(seats(&mut lobby, area), expected);
}

#[test]
fn a_party_joins_whole_or_not_at_all() {
    let mut lobby = LobbyKit::new(7);
    let area = lobby.begin("coop", &[1, 2]);
    lobby.party(&[3, 4, 5]);
    lobby.party(&[6, 7]);
    lobby.queue_all(SHAPES, "coop", &[3, 6]);
    lobby.queued(3);
    lobby.start(6);
    assert_eq!(seats(&mut lobby, area), [1, 2, 6, 7].map(|account| (Some(account), 0)));
}

#[test]
fn a_match_with_bots_is_joined_only_after_a_wait_and_practice_never() {
    let mut lobby = LobbyKit::new(3);
    lobby.ok(3, JoinQueue { practice: true, ..queue(SHAPES, "ffa") });
    lobby.start(3);
    let area = lobby.begin("ffa", &[1]);
    lobby.queue_all(SHAPES, "ffa", &[2]);
    lobby.run_seconds(8).queued(2);
    assert!(!lobby.run_seconds(2).select(2).rated);
    lobby.start(2);
    assert_eq!(seats(&mut lobby, area), [(Some(1), 0), (Some(2), 1), (None, 2), (None, 3)]);
}

#[test]
fn with_heroes_a_joiner_plays_the_hero_of_a_bots_seat_and_gets_no_new_seat() {
    let mut lobby = LobbyKit::new(6);
    lobby.queue_all(HEROES, "trio", &[4, 5]);
    lobby.run_seconds(10).start(4);
    lobby.queue_all(HEROES, "trio", &[1, 2, 3]);
    let (area, spec) = lobby.start(1);
    lobby.queue_all(HEROES, "trio", &[6]);
    lobby.queued(6);
    lobby.ok(3, Leave {});
    lobby.run_seconds(1).ok(6, EnterSelect {});
    lobby.ok(6, Loaded {});
    let left = spec.lineup.iter().find(|slot| slot.account == Some(3)).unwrap();
    let (_, taken) = lobby.run_ticks(3).seats(area).into_iter().find(|(held, _)| *held == Some(6)).unwrap();
    assert_eq!((taken.account, taken.team, taken.hero), (Some(6), left.team, left.hero));
}

#[test]
fn a_joiner_must_be_within_range_and_allowed_to_meet_those_who_play() {
    let mut lobby = LobbyKit::new(6);
    lobby.record_wins(4, 5, 1);
    lobby.queue_all(HEROES, "trio", &[1, 2, 3]);
    lobby.start(1);
    lobby.ok(3, Leave {});
    lobby.queue_all(HEROES, "trio", &[4]);
    lobby.run_seconds(6).queued(4);
    assert!(lobby.run_seconds(2).select(4).running);

    let mut lobby = LobbyKit::new(4);
    lobby.guild("Reds", &[1, 3]);
    lobby.queue_all(RIVALS, "trio", &[1, 2]);
    lobby.run_seconds(10).start(1);
    lobby.queue_all(RIVALS, "trio", &[3, 4]);
    assert_eq!((lobby.queued(3).players, lobby.select(4).running), (1, true));
}

#[test]
fn a_match_that_is_stopped_decided_or_over_sends_its_joiner_back_to_the_queue() {
    let endings: [fn(&mut LobbyKit, AreaId); 4] = [
        |lobby, area| _ = lobby.order(area, 1, Decide::StopBackfill),
        |lobby, area| _ = lobby.order(area, 1, Decide::KnockOut),
        |lobby, area| _ = lobby.play(area, &[1], 1).ok(2, Leave {}),
        |lobby, area| lobby.finish(area, &[(1, 1)]),
    ];
    for end in endings {
        let (mut lobby, area) = duel(3);
        lobby.queue_all(SHAPES, "ffa", &[3]);
        end(lobby.run_seconds(3), area);
        lobby.run_ticks(3).ok(3, Loaded {});
        let status = lobby.run_seconds(2).queued(3);
        assert!(status.waited_seconds >= 5 && status.reason.is_some(), "{status:?}");
    }
}

#[test]
fn a_late_joiner_earns_experience_for_their_time_and_moves_nobodys_rating() {
    for (places, outcome) in [([1, 2, 3], Outcome::Lost), ([2, 3, 1], Outcome::Won)] {
        let (mut lobby, area) = duel(3);
        join(lobby.play(area, &[1, 2], 59), "ffa", 3);
        lobby.play(area, &[1, 2, 3], 60).finish(area, &[(1, places[0]), (2, places[1]), (3, places[2])]);
        assert_eq!([1, 2, 3].map(|it| lobby.past(it).rating_change), [158, -158, 0].map(Some));
        let (past, profile) = (lobby.past(3), lobby.seen(3).profile.unwrap());
        assert_eq!((past.outcome, past.remark, past.teams), (outcome, Some(Remark::JoinedLate), 3));
        assert_eq!(past.experience_gained, if outcome == Outcome::Won { 50 } else { 20 });
        assert_eq!((profile.wins, profile.losses, profile.ratings.len()), (0, 0, 0));
    }
}

#[test]
fn one_who_gets_a_new_seat_in_the_first_tenth_counts_like_the_others() {
    let (mut lobby, area) = duel(3);
    join(&mut lobby, "ffa", 3);
    lobby.play(area, &[1, 2, 3], 30).finish(area, &[(3, 1), (1, 2), (2, 3)]);
    let past = lobby.past(3);
    assert_eq!((past.remark, past.rating_change, past.experience_gained), (None, Some(172), 100));
}

#[test]
fn a_late_joiner_who_leaves_has_escaped_but_neither_feeds_nor_spares_anyone() {
    let (mut lobby, area) = duel(3);
    join(lobby.play(area, &[1, 2], 30), "ffa", 3);
    lobby.play(area, &[1, 2, 3], 30).ok(3, Leave {});
    lobby.finish(area, &[(3, 1), (1, 2), (2, 3)]);
    let told = [1, 2, 3].map(|it| lobby.past(it)).map(|past| (past.outcome, past.remark, past.rating_change.unwrap()));
    assert_eq!(told, [(Outcome::Won, None, 158), (Outcome::Lost, None, -158), (Outcome::Escaped, None, -215)]);
}

#[test]
fn held_places_and_late_seats_come_through_a_restart_and_a_room_that_is_set_back() {
    let mut lobby = LobbyKit::new(6);
    let area = lobby.begin("ffa", &[1, 2, 3]);
    let rewind = lobby.rewinder(area);
    lobby.ok(3, Leave {});
    lobby.queue_all(SHAPES, "ffa", &[4, 5, 6]);
    lobby.ok(4, Loaded {});
    lobby.run_ticks(3).restart();
    (1..=6).for_each(|account| _ = lobby.connect(account));
    lobby.run_seconds(2).queued(6);
    lobby.ok(5, Loaded {});
    let expected = seats(&mut lobby, area);
    assert_eq!(expected, [(Some(1), 0), (Some(2), 1), (Some(5), 2), (Some(4), 3)]);
    rewind(&mut lobby);
    assert_eq!(seats(&mut lobby, area), expected);
    lobby.finish(area, &[(1, 1)]);
    assert_eq!(lobby.store.result(area).unwrap().unwrap().result.players.len(), 5);
}
