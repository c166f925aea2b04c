use pulsegate_shared::protocol::queues::*;

use crate::steps::*;

/// Two against two, who have waited five seconds, at the given stage.
fn at(stage: Stage) -> LobbyKit {
    let mut lobby = LobbyKit::new(4);
    lobby.party(&[1, 2]);
    lobby.party(&[3, 4]);
    lobby.ok(1, queue(HEROES, "2v2"));
    lobby.run_seconds(5).queue_all(HEROES, "2v2", &[3]);
    while lobby.select(1).stage != stage {
        lobby.pass_stage(1);
    }
    lobby
}

#[test]
fn the_room_opens_when_all_have_entered_picked_and_loaded() {
    let mut lobby = at(Stage::Entering);
    assert_eq!(lobby.refusal(1, Pick { hero: 1 }), Refusal::WRONG_STAGE);
    assert_eq!(lobby.refusal(1, Loaded {}), Refusal::WRONG_STAGE);
    lobby.pass_stage(1);
    lobby.pass_stage(1);
    (1..=3).for_each(|account| _ = lobby.ok(account, Loaded {}));
    assert_eq!((lobby.run_seconds(5).opened.len(), lobby.select(4).stage), (0, Stage::Loading));
    let picks: Vec<_> = lobby.select(1).seats.iter().map(|seat| (seat.account, seat.team, seat.hero)).collect();
    let (area, spec) = lobby.start(1);
    assert_eq!(spec.lineup.iter().map(|slot| (slot.account, slot.team, slot.hero)).collect::<Vec<_>>(), picks);
    assert!(spec.rated && lobby.rooms()[&area].len() == 4);
    assert_eq!(lobby.seen(4).activity, Some(Activity::Playing { mode: HEROES.into(), area, code: None }));
}

#[test]
fn a_pick_is_an_owned_hero_that_no_teammate_has_and_everyone_sees_it() {
    let mut lobby = at(Stage::Picking);
    assert_eq!(lobby.refusal(1, Ready {}), Refusal::NO_PICK);
    assert_eq!(lobby.refusal(1, Pick { hero: 6 }), Refusal::HERO_NOT_OWNED);
    assert_eq!(lobby.refusal(1, Pick { hero: 77 }), Refusal::NOT_FOUND);
    lobby.ok(1, Pick { hero: 2 });
    assert_eq!(lobby.refusal(2, Pick { hero: 2 }), Refusal::HERO_TAKEN);
    lobby.ok(3, Pick { hero: 2 });
    assert_eq!(lobby.select(4).seats.iter().filter(|seat| seat.hero == Some(2)).count(), 2);
    lobby.ok(1, Pick { hero: 3 });
    lobby.ok(2, Pick { hero: 2 });
    lobby.ok(1, Ready {});
    assert_eq!(lobby.refusal(1, Pick { hero: 4 }), Refusal::WRONG_STAGE);
}

#[test]
fn at_the_deadline_a_pick_is_enough() {
    let mut lobby = at(Stage::Picking);
    assert_eq!(lobby.select(1).seconds_left, 30);
    (1..=4).for_each(|account| _ = lobby.ok(account, Pick { hero: account }));
    assert_eq!(lobby.run_seconds(29).select(1).stage, Stage::Picking);
    assert_eq!(lobby.run_seconds(1).select(1).stage, Stage::Loading);
}

#[test]
fn whoever_misses_a_deadline_is_penalised_and_the_rest_keep_their_wait() {
    for stage in [Stage::Entering, Stage::Picking, Stage::Loading] {
        let mut lobby = at(stage);
        for account in 1..=3 {
            match stage {
                Stage::Entering => lobby.ok(account, EnterSelect {}),
                Stage::Picking => lobby.ok(account, Pick { hero: account }),
                Stage::Loading => lobby.ok(account, Loaded {}),
            };
        }
        lobby.run_seconds(30);
        assert_eq!(lobby.idle(4).1, 30, "{stage:?}");
        assert_eq!(lobby.refusal(4, queue(HEROES, "1v1")), Refusal::PENALISED);
        let status = lobby.queued(2);
        assert!(status.waited_seconds >= 35 && status.reason.unwrap().starts_with(&lobby.name(4)));
        assert_eq!((lobby.queued(3).players, lobby.party_of(3)), (3, vec![3]));
        lobby.run_seconds(30).ok(4, queue(HEROES, "1v1"));
    }
}

#[test]
fn leaving_a_select_of_bots_costs_no_penalty() {
    let mut lobby = at(Stage::Entering);
    lobby.ok(1, Dodge {});
    lobby.run_seconds(30).ok(1, queue(HEROES, "1v1"));
    assert!(!lobby.run_seconds(46).select(1).rated);
    lobby.ok(1, Dodge {});
    assert_eq!(lobby.idle(1).1, 0);
}

#[test]
fn a_dodge_or_a_quit_dissolves_it_at_once_and_signing_in_again_keeps_the_penalty() {
    let mut lobby = at(Stage::Picking);
    lobby.ok(1, Dodge {});
    assert_eq!((lobby.idle(1).1, lobby.queued(2).players), (30, 3));
    assert_eq!(lobby.refusal(1, Dodge {}), Refusal::NOT_IN_SELECT);
    lobby.ok(1, JoinQueue { practice: true, ..queue(HEROES, "1v1") });

    let mut lobby = at(Stage::Loading);
    assert_eq!(lobby.quit(3).run_ticks(1).queued(4).players, 3);
    assert_eq!(lobby.connect(3).run_ticks(3).refusal(3, queue(HEROES, "1v1")), Refusal::PENALISED);
}

#[test]
fn a_brief_disconnect_is_a_resume() {
    let mut lobby = at(Stage::Picking);
    lobby.ok(1, Pick { hero: 5 });
    let own_seat =
        |lobby: &mut LobbyKit, viewer| lobby.select(viewer).seats.into_iter().find(|seat| seat.account == Some(1));
    assert!(own_seat(lobby.disconnect(1).run_seconds(25), 3).unwrap().away);
    assert_eq!(own_seat(lobby.connect(1).run_ticks(1), 1).map(|seat| (seat.hero, seat.away)), Some((Some(5), false)));
    assert!(lobby.start(1).1.rated);
}

#[test]
fn a_restart_during_select_keeps_the_picks_and_gives_the_time_back() {
    let mut lobby = at(Stage::Picking);
    lobby.ok(1, Pick { hero: 5 });
    let before = lobby.run_seconds(28).select(1);
    lobby.restart().run_seconds(5);
    (1..=4).for_each(|account| _ = lobby.connect(account));
    let after = lobby.run_ticks(3).select(1);
    assert_eq!((after.id, &after.seats, after.seconds_left), (before.id, &before.seats, 25));
    assert_eq!(lobby.party_of(2), [1, 2]);
    assert_eq!(lobby.start(1).1.lineup.len(), 4);
}

#[test]
fn a_mode_without_heroes_goes_straight_to_loading() {
    let mut lobby = LobbyKit::new(2);
    lobby.queue_all(RIVALS, "1v1", &[1, 2]);
    assert_eq!(lobby.select(1).stage, Stage::Loading);
    assert!(lobby.start(1).1.lineup.iter().all(|slot| slot.hero.is_none()));
}

#[test]
fn a_match_that_nobody_enters_ends_and_leaks_nothing() {
    let mut lobby = at(Stage::Entering);
    lobby.run_seconds(31);
    (1..=4).for_each(|account| assert_eq!(lobby.idle(account).0, "You did not enter in time."));
    assert_eq!((lobby.opened.len(), lobby.party_of(1)), (0, vec![1, 2]));
    (1..=4).for_each(|account| _ = lobby.disconnect(account));
    assert_eq!(lobby.run_seconds(182).unit_count(), 1);
}
