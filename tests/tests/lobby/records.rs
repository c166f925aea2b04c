use pulsegate::store::Store;
use pulsegate_shared::protocol::friends::Contacts;
use pulsegate_shared::protocol::profile::*;
use pulsegate_shared::protocol::queues::{JoinQueue, Pick};

use crate::steps::*;

fn board(lobby: &mut LobbyKit, account: AccountId, around_me: bool) -> Leaderboard {
    lobby.ok(account, GetLeaderboard { mode: Some(HEROES.into()), around_me })
}

#[test]
fn a_result_gives_experience_a_level_a_hero_and_a_rating_once() {
    let mut lobby = LobbyKit::new(2);
    let fresh = lobby.seen(1).profile.unwrap();
    assert_eq!((fresh.level, fresh.next_level_experience, fresh.heroes.len()), (1, Some(100), 5));
    lobby.queue_all(HEROES, "1v1", &[1, 2]);
    let (area, spec) = lobby.start(1);
    let own = spec.lineup.iter().find(|slot| slot.account == Some(1)).unwrap();
    lobby.play(area, &[1, 2], 25).end_match(area, Some(own.team));
    let result = lobby.store.result(area).unwrap().unwrap().result;
    assert!(!lobby.store.save_result(&result, 9).unwrap());

    let (winner, loser) = (lobby.ok(2, GetProfile { account: Some(1) }), lobby.seen(2).profile.unwrap());
    assert_eq!(winner, Profile { wallet: None, ..lobby.seen(1).profile.unwrap() });
    assert_eq!((winner.wins, winner.experience, winner.level, winner.heroes.len()), (1, 100, 2, 6));
    assert_eq!((winner.level_experience, winner.next_level_experience), (100, Some(250)));
    assert_eq!((loser.losses, loser.experience, loser.level), (1, 40, 1));
    // Weng-Lin moves two newcomers' skill of 25 by 2.635.
    assert_eq!(winner.ratings[HEROES], Rating { points: 1658, rank: 1, matches: 1 });
    assert_eq!(loser.ratings[HEROES], Rating { points: 1342, rank: 2, matches: 1 });

    let told = lobby.events::<PastMatch>(1);
    assert_eq!(lobby.ok(1, GetHistory::default()).matches, told);
    let PastMatch { outcome, hero, experience_gained, rating_change, .. } = told[0];
    assert_eq!(
        (told[0].area, outcome, hero, experience_gained, rating_change),
        (area, Outcome::Won, own.hero, 100, Some(158))
    );
    lobby.ok(1, JoinQueue { practice: true, ..queue(HEROES, "1v1") });
    lobby.ok(1, Pick { hero: 6 });
}

#[test]
fn an_unrated_match_gives_its_share_of_experience_and_no_rating() {
    let mut lobby = edited(&[("win = 100", "win = 30")], 1);
    lobby.ok(1, JoinQueue { practice: true, ..queue(HEROES, "1v1") });
    let (area, _) = lobby.start(1);
    lobby.play(area, &[1], 25).end_match(area, Some(0));
    let profile = lobby.seen(1).profile.unwrap();
    assert_eq!((profile.wins, profile.experience, profile.ratings.len()), (1, 15, 0));
}

#[test]
fn history_comes_in_pages_without_gaps() {
    let mut lobby = LobbyKit::new(2);
    lobby.record_wins(1, 2, 25);
    let first = lobby.ok(1, GetHistory { account: Some(2), before: None });
    let second = lobby.ok(2, GetHistory { account: None, before: Some(first.matches[19].area) });
    assert_eq!((first.more, second.more), (true, false));
    let areas = first.matches.iter().chain(&second.matches).map(|past| past.area - 1_000_000);
    assert!(areas.eq((1..=25).rev()));
}

#[test]
fn every_rank_agrees_with_the_list_with_ties_and_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Store::open(&folder.path().join("pulsegate.db")).unwrap();
    let mut lobby = LobbyKit::with(open(), &[], 61);
    (0..30).for_each(|pair| lobby.record_wins(2 * pair + 1, 2 * pair + 2, 1 + pair % 3));
    lobby.delete_account(60);
    let mut all: Vec<(u32, AccountId)> = (1..60).map(|account| (lobby.points(account), account)).collect();
    all.sort_by_key(|(points, account)| (std::cmp::Reverse(*points), *account));
    let rank = |points: u32| 1 + all.iter().filter(|other| other.0 > points).count() as u32;
    let expected: Vec<_> = all.iter().map(|&(points, account)| (rank(points), account, points)).collect();
    let rows = |board: &Leaderboard| board.rows.iter().map(|row| (row.rank, row.id, row.points)).collect::<Vec<_>>();

    lobby.store = open();
    lobby.restart();
    for (place, &(rank, account, _)) in expected.iter().enumerate() {
        let around = board(lobby.connect(account).run_ticks(3), account, true);
        let first = place.saturating_sub(10).min(59 - 21);
        assert_eq!((rows(&around), around.total), (expected[first..first + 21].to_vec(), 59));
        assert_eq!(around.mine.as_ref(), Some(&around.rows[place - first]));
        assert_eq!(lobby.seen(account).profile.unwrap().ratings[HEROES].rank, rank);
        assert_eq!(rows(&board(&mut lobby, account, false)), expected[..21]);
    }
    let unranked = board(lobby.connect(61).run_ticks(1), 61, true);
    assert_eq!((rows(&unranked), unranked.mine), (expected[..21].to_vec(), None));
    assert_eq!(lobby.refusal(61, GetLeaderboard { mode: Some(String::new()), around_me: false }), Refusal::NOT_FOUND);
}

#[test]
fn a_deleted_account_leaves_its_friends_party_and_match_and_the_result_still_counts() {
    let mut lobby = LobbyKit::new(3);
    lobby.befriend(1, 2);
    lobby.party(&[1, 2]);
    lobby.queue_all(HEROES, "2v2", &[1, 3]);
    let (area, _) = lobby.run_seconds(45).start(1);
    lobby.delete_account(1);
    lobby.end_match(area, None);
    assert_eq!((lobby.seen(2).contacts, lobby.party_of(2)), (Contacts::default(), vec![2]));
    assert_eq!(lobby.refusal(2, GetProfile { account: Some(1) }), Refusal::NOT_FOUND);
    assert_eq!(lobby.refusal(2, GetHistory { account: Some(1), before: None }), Refusal::NOT_FOUND);
    assert_eq!(lobby.events::<PastMatch>(3)[0].outcome, Outcome::Drew);
}

#[test]
fn while_the_store_is_down_requests_are_refused_arenas_go_on_and_then_all_recovers() {
    let mut lobby = LobbyKit::new(0);
    lobby.store_is_down = true;
    lobby.sign_in(pulsegate::accounts::Entry::Guest);
    assert_eq!(lobby.run_seconds(3).refusal(1, GetProfile::default()), Refusal::UNAVAILABLE);
    assert_eq!(lobby.refusal(1, queue(HEROES, "1v1")), Refusal::UNAVAILABLE);
    lobby.ok(1, play());
    lobby.store_is_down = false;
    assert!(lobby.run_seconds(2).seen(1).profile.is_some());
}
