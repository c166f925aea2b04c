use pulsegate_shared::protocol::matches::{Leave, Left, Parting, Play};
use pulsegate_shared::protocol::parties::*;
use pulsegate_shared::protocol::queues::{Activity, Dodge, JoinQueue};
use rand::{RngExt, SeedableRng};

use crate::steps::*;

fn duel() -> (LobbyKit, AreaId) {
    let mut lobby = LobbyKit::new(2);
    lobby.queue_all(HEROES, "1v1", &[1, 2]);
    let (area, _) = lobby.start(1);
    (lobby, area)
}

#[test]
fn fifty_clients_churning_through_an_eight_seat_room_never_make_nine() {
    let (mut lobby, mut rng) = (LobbyKit::new(50), rand_chacha::ChaCha8Rng::seed_from_u64(8));
    let area = lobby.ok(1, OpenPrivate { mode: ARENA.into(), queue: None, map: None }).area.unwrap();
    let Some(Activity::Playing { code: Some(code), .. }) = lobby.seen(1).activity else { panic!("no code") };
    let (mut fullest, mut visitors) = (0, std::collections::BTreeSet::new());
    for _ in 0..600 {
        for _ in 0..10 {
            let session = lobby.session_mut(rng.random_range(2..=50));
            match rng.random_range(0..5) {
                0 | 1 => _ = session.request(LOBBY, &JoinByCode { code: code.clone() }),
                2 => _ = session.request(LOBBY, &play()),
                _ => _ = session.request(LOBBY, &Leave {}),
            }
        }
        let rooms = lobby.run_ticks(1).rooms();
        assert!(rooms.values().all(|people| people.len() <= 8), "{rooms:?}");
        fullest = fullest.max(rooms[&area].len());
        visitors.extend(rooms[&area].clone());
    }
    assert_eq!((fullest, visitors.len()), (8, 50));
    (1..=50).for_each(|account| _ = lobby.quit(account));
    assert_eq!(lobby.run_seconds(182).unit_count(), 1);
}

#[test]
fn drop_in_rooms_fill_one_by_one_and_go_on_to_a_next_round() {
    let mut lobby = LobbyKit::new(9);
    let areas: Vec<AreaId> = (1..=9).map(|account| lobby.ok(account, play()).area).collect();
    assert_eq!(areas, [1, 1, 1, 1, 1, 1, 1, 1, 2]);
    assert_eq!(lobby.refusal(1, play()), Refusal::ALREADY_IN_ROOM);
    lobby.end_match(1, None);
    assert!(lobby.events::<Left>(1)[0].next_round);
    assert_eq!(lobby.rooms()[&3], [1, 2, 3, 4, 5, 6, 7, 8]);
    lobby.disconnect(9).run_seconds(19);
    assert!(lobby.rooms().contains_key(&2) && !lobby.run_seconds(3).rooms().contains_key(&2));
    lobby.ok(1, Leave {});
    assert_eq!(lobby.refusal(1, Play { mode: HEROES.into(), map: None }), Refusal::WRONG_KIND);
}

#[test]
fn a_leader_brings_those_of_the_party_who_are_free_into_a_room_that_holds_them() {
    let mut lobby = LobbyKit::new(10);
    let nearly_full = (5..=10).map(|account| lobby.ok(account, play()).area).last().unwrap();
    lobby.party(&[1, 2, 3, 4]);
    lobby.disconnect(4).run_ticks(1);
    let area = lobby.ok(1, play()).area;
    assert!(area != nearly_full && lobby.run_ticks(1).rooms()[&area] == [1, 2, 3]);
    assert_eq!(lobby.ok(2, play()).area, area, "a program whose members each ask is not refused");
    (1..=3).for_each(|account| _ = lobby.ok(account, Leave {}));
    assert_eq!(lobby.ok(2, play()).area, nearly_full, "a member goes alone");
    let private = lobby.ok(1, OpenPrivate { mode: ARENA.into(), queue: None, map: None }).area.unwrap();
    assert_eq!(lobby.run_ticks(1).rooms()[&private], [1, 3]);
}

#[test]
fn full_teams_swap_players_who_agree_or_at_the_leaders_word() {
    let mut lobby = LobbyKit::new(4);
    lobby.party(&[1, 2, 3, 4]);
    lobby.ok(1, OpenPrivate { mode: HEROES.into(), queue: Some("2v2".into()), map: None });
    let mut swap = |me, account, team| {
        let answer = lobby.ask(me, SwapTeams { account, team }).map_err(|refusal| refusal.code);
        let members = lobby.seen(4).party.party.unwrap().members;
        answer.map(|_| members.iter().map(|member| (member.team, member.swap_with)).collect::<Vec<_>>())
    };
    assert_eq!(swap(2, 3, 0).unwrap(), [(0, None), (1, Some(3)), (0, None), (1, None)]);
    assert_eq!(swap(4, 3, 0).unwrap(), [(0, None), (1, Some(3)), (0, None), (1, Some(3))]);
    for _ in 0..2 {
        assert_eq!(swap(3, 2, 1).unwrap(), [(0, None), (0, None), (1, None), (1, None)]);
    }
    assert_eq!(swap(1, 2, 1).unwrap_err(), Refusal::NOT_FOUND);
    assert_eq!(swap(1, 4, 1).unwrap(), [(1, None), (0, None), (1, None), (0, None)]);
}

#[test]
fn a_made_match_has_no_next_round() {
    let (mut lobby, area) = duel();
    lobby.end_match(area, Some(0));
    let left = &lobby.events::<Left>(2)[0];
    assert_eq!((left.why, left.next_round, lobby.idle(2).1), (Parting::Finished, false, 0));
}

#[test]
fn leaving_for_good_is_an_escape_and_a_bot_takes_the_seat() {
    let (mut lobby, area) = duel();
    assert_eq!(lobby.disconnect(2).run_seconds(58).rooms()[&area].len(), 2);
    assert_eq!(lobby.run_seconds(4).rooms()[&area], [1]);
    let team = lobby.opened[0].1.lineup.iter().find(|slot| slot.account == Some(2)).unwrap().team;
    lobby.connect(2).end_match(area, Some(team));
    let profile = lobby.seen(2).profile.unwrap();
    assert_eq!((profile.wins, profile.losses, profile.escapes, profile.experience), (0, 0, 1, 0));
    assert!(lobby.points(2) < 1500, "the bot's win is not the player's");
}

#[test]
fn leaving_a_practice_is_an_escape_only_from_other_people() {
    for (party, escapes) in [(&[1][..], 0), (&[1, 2], 1)] {
        let mut lobby = LobbyKit::new(2);
        lobby.party(party);
        lobby.ok(1, JoinQueue { practice: true, ..queue(HEROES, "2v2") });
        let (area, _) = lobby.start(1);
        lobby.play(area, party, 60);
        party.iter().for_each(|account| _ = lobby.ok(*account, Leave {}));
        let profile = lobby.run_seconds(1).seen(1).profile.unwrap();
        assert_eq!((profile.escapes, profile.losses, profile.experience), (escapes, 0, 0));
        assert_eq!(lobby.store.result(area).unwrap().is_some(), escapes > 0);
    }
}

#[test]
fn a_match_that_everybody_leaves_ends_and_leaks_nothing() {
    let (mut lobby, area) = duel();
    (1..=2).for_each(|account| _ = lobby.session_mut(account).request(LOBBY, &Leave {}));
    assert_eq!(lobby.run_seconds(1).unit_count(), 3);
    assert_eq!(lobby.store.result(area).unwrap().unwrap().result.winner, None);
    (1..=2).for_each(|account| assert_eq!(lobby.seen(account).profile.unwrap().escapes, 1));
}

#[test]
fn a_room_that_nobody_comes_back_to_after_a_restart_ends_and_leaks_nothing() {
    let (mut lobby, area) = duel();
    assert_eq!(lobby.restart().run_seconds(50).rooms()[&area].len(), 2);
    assert_eq!(lobby.run_seconds(132).unit_count(), 1);
}

#[test]
fn a_private_room_is_found_only_by_its_code_which_lasts_through_rounds() {
    let mut lobby = LobbyKit::new(3);
    let area = lobby.ok(1, OpenPrivate { mode: ARENA.into(), queue: None, map: None }).area.unwrap();
    let Some(Activity::Playing { code: Some(code), .. }) = lobby.seen(1).activity else { panic!("no code") };
    assert_ne!(lobby.ok(2, play()).area, area);
    assert_eq!(lobby.refusal(3, JoinByCode { code: "000000".into() }), Refusal::NOT_FOUND);
    lobby.end_match(area, None);
    let typed = format!(" {}-{} ", &code[..3], &code[3..]).to_lowercase();
    let joined = lobby.ok(3, JoinByCode { code: typed }).area.unwrap();
    assert_eq!(lobby.run_ticks(1).rooms()[&joined], [1, 3]);
}

#[test]
fn codes_cannot_be_tried_quickly() {
    let mut lobby = LobbyKit::new(1);
    let refusals: Vec<String> = (0..60).map(|_| lobby.refusal(1, JoinByCode { code: "AAAAAA".into() })).collect();
    assert_eq!(refusals[29], Refusal::NOT_FOUND);
    assert!(refusals.contains(&Refusal::TOO_FAST.into()));
}

#[test]
fn a_private_match_has_chosen_teams_bots_no_rating_and_no_penalty() {
    let mut lobby = LobbyKit::new(5);
    lobby.party(&[1, 2]);
    lobby.ok(1, OpenPrivate { mode: HEROES.into(), queue: Some("2v2".into()), map: None });
    let Purpose::Private { code, .. } = lobby.seen(2).party.party.unwrap().purpose else { panic!("not private") };
    lobby.ok(3, JoinByCode { code: code.clone() });
    assert_eq!(lobby.refusal(2, SwitchTeam { team: 0 }), Refusal::FULL);
    assert_eq!(lobby.refusal(2, SwitchTeam { team: 2 }), Refusal::NOT_FOUND);
    lobby.ok(3, SwitchTeam { team: 1 });
    assert_eq!(lobby.refusal(2, StartPrivate {}), Refusal::NOT_LEADER);
    lobby.ok(1, StartPrivate {});
    assert_eq!(lobby.refusal(4, JoinByCode { code }), Refusal::BUSY);
    lobby.ok(3, Dodge {});
    assert_eq!((lobby.idle(3).1, lobby.party_of(1)), (0, vec![1, 2, 3]));
    lobby.ok(1, StartPrivate {});
    assert_eq!(lobby.teams(1), [vec![1], vec![2, 3]]);
    let (_, spec) = lobby.start(1);
    assert_eq!((spec.lineup.len(), spec.rated), (4, false));
}
