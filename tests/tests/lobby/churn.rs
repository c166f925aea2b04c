use std::collections::BTreeSet;

use pulsegate_shared::protocol::queues::Activity;
use pulsegate_tests::whims::act_on_a_whim;
use rand::{RngExt, SeedableRng};

use crate::steps::*;

const PLAYERS: AccountId = 12;

/// Nobody is in two rooms, backfill neither overfills a match nor leaves a gap in its teams,
/// and a party is in a queue whole or not at all.
fn check(lobby: &LobbyKit, linked: &BTreeSet<AccountId>) {
    let rooms = lobby.rooms();
    let seated: Vec<AccountId> = rooms.values().flatten().copied().collect();
    assert_eq!(seated.len(), seated.iter().collect::<BTreeSet<_>>().len());
    for (area, spec) in lobby.opened.iter().filter(|(area, spec)| spec.backfill && rooms.contains_key(area)) {
        let teams: Vec<u8> = lobby.seats(*area).iter().map(|(_, slot)| slot.team).collect();
        let distinct: BTreeSet<u8> = teams.iter().copied().collect();
        assert!(teams.len() <= 4 && distinct.iter().copied().eq(0..distinct.len() as u8), "{teams:?} of {spec:?}");
    }
    let is_queued = |account| matches!(lobby.session(account).lobby().activity, Some(Activity::Queued(_)));
    for &account in linked {
        let mates = lobby.session(account).lobby().party.party.iter().flat_map(|party| &party.members);
        for mate in mates.filter(|mate| linked.contains(&mate.account)) {
            assert_eq!(is_queued(account), is_queued(mate.account));
        }
    }
}

#[test]
fn random_requests_drops_deletions_and_restarts_break_nothing_and_leak_nothing() {
    let (mut rated, mut joined_late) = (0, 0);
    for seed in 0..6 {
        println!("seed {seed}");
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let mut lobby = edited(&[("penalty_seconds = 30", "penalty_seconds = 2"), ("= 45", "= 10")], PLAYERS);
        let mut alive: BTreeSet<AccountId> = (1..=PLAYERS).collect();
        let mut linked = alive.clone();
        for _ in 0..2000 {
            for account in std::iter::repeat_with(|| rng.random_range(1..=PLAYERS)).take(3).collect::<Vec<_>>() {
                match rng.random_range(0..3000) {
                    _ if !alive.contains(&account) => {}
                    0..200 if linked.insert(account) => _ = lobby.connect(account),
                    _ if !linked.contains(&account) => {}
                    200..220 if linked.remove(&account) => _ = lobby.disconnect(account),
                    220..230 if linked.remove(&account) => _ = lobby.quit(account),
                    230 if linked.remove(&account) && alive.remove(&account) => lobby.delete_account(account),
                    _ => act_on_a_whim(lobby.session_mut(account), &[HEROES, RIVALS, ARENA, SHAPES], PLAYERS, &mut rng),
                }
            }
            check(lobby.run_ticks(1), &linked);
            if rng.random_ratio(1, 500) {
                lobby.restart();
                linked.clear();
            }
        }
        rated += lobby.opened.iter().filter(|(_, spec)| spec.rated).count();
        let joins = |it: &Activity| matches!(it, Activity::Selecting(select) if select.running);
        joined_late += (1..=PLAYERS).filter(|account| lobby.events::<Activity>(*account).iter().any(joins)).count();
        linked.into_iter().for_each(|account| _ = lobby.disconnect(account));
        assert_eq!(lobby.run_seconds(300).unit_count(), 1);
    }
    assert!(joined_late > 0, "the whims never got as far as backfill");
    assert!(rated > 0, "the whims never got as far as a rated match");
}
