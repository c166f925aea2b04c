//! How a match begins, and the ways in which it ends other than by its base.

use pulsegate::offline::{Game, Scenario};
use pulsegate_shared::protocol::profile::Remark;

use crate::yard::*;

const AGREE: Surrender = Surrender { agree: true };

fn state(game: &Game) -> (u8, u8) {
    game.spectator_frame().row::<MatchRow>(0).map(|row| (row.ending, row.winner)).unwrap()
}

#[test]
fn a_team_surrenders_by_a_majority_and_the_room_closes_after_the_end_screen() {
    let players = [(0, open(2000)), (0, open(2100)), (0, open(2200)), (1, open(4000))];
    let mut game = Yard::new().rule("end_screen_seconds", 1).start(&players);
    game.order(0, &AGREE).order(0, &Surrender { agree: false }).order(1, &AGREE).order(3, &Move { to: open(5000) });
    assert_eq!((game.result(), game.frame(3).row::<OwnRow>(2)), (None, None));
    game.order(2, &AGREE);
    let (result, stood) = (game.result().unwrap().clone(), game.at(3));
    assert_eq!((result.winner, result.timed_out, state(&game)), (Some(1), false, (Ending::SURRENDER, 1)));
    assert_eq!((result.players[3].hero, result.players[3].stats["level"]), (Some(2), 1));
    assert_eq!(game.spectator_frame().rows::<HeroRow>().count(), 4);
    assert_eq!(game.refused(3, &Stop {}), Refused::OVER);
    assert_eq!((game.run_until(60, Game::is_closed), game.at(3)), (29, stood));
    game.check();
}

#[test]
fn a_player_who_escapes_is_a_bot_and_has_no_vote() {
    let mut game = Yard::new().start(&[(0, open(2000)), (0, open(2100)), (1, open(4000))]);
    assert_eq!(game.order(0, &AGREE).result(), None);
    game.leave(1).run_ticks(1);
    assert!(game.frame(0).row::<PlayerRow>(2).unwrap().bot);
    let escaped: Vec<bool> = game.result().unwrap().players.iter().map(|player| player.escaped).collect();
    assert_eq!(escaped, [false, true, false]);
    game.check();
}

#[test]
fn at_the_time_limit_the_healthier_structures_win() {
    for (wounded, winner) in [(1000, NEUTRAL), (999, 1)] {
        let mut game = Yard::new().rule("time_limit_seconds", 1).duel(900);
        game.wound(game.seen(0, 0, Kind::OUTER_TOWER)[0].0, wounded);
        game.run_until(30, |game| game.result().is_some());
        assert_eq!((game.tick(), game.result().unwrap().timed_out, state(&game)), (30, true, (Ending::TIME, winner)));
        game.check();
    }
}

#[test]
fn slots_without_a_hero_draw_different_ones_and_the_briefing_has_only_those() {
    let draw = |seed| {
        let scenario = Scenario::new(&pulsegate_tests::built_in(), MODE).seed(seed).player(0, Some(7));
        let mut game = (0..4).fold(scenario, |scenario, _| scenario.player(0, None)).player(1, Some(7)).start();
        let mut codes: Vec<u32> = (0..5).map(|player| game.mine::<PlayerRow>(player).hero).collect();
        assert_eq!(codes[0], 7);
        codes.sort();
        let briefing: Briefing = serde_json::from_value(game.briefing().clone()).unwrap();
        assert_eq!(briefing.heroes.iter().map(|hero| hero.code).collect::<Vec<_>>(), codes);
        game.check();
        codes
    };
    assert_ne!(draw(1), draw(2));
}

#[test]
fn a_surrender_counts_for_the_winner_after_three_minutes_in_which_the_loser_has_fought() {
    for (seconds, fights, counts) in [(0, true, false), (170, true, false), (190, false, false), (190, true, true)] {
        let mut game = Yard::new().duel(if fights { 300 } else { 2000 });
        if fights {
            let targets = [game.seat(1), game.seat(0)];
            game.order(0, &Attack { target: targets[0] }).order(1, &Attack { target: targets[1] }).run_ticks(60);
        }
        for _ in 0..seconds / 10 {
            game.order(0, &Surrender { agree: false }).order(1, &Surrender { agree: false }).run_ticks(298);
        }
        let players = &game.order(1, &AGREE).result().unwrap().players;
        assert_eq!((players[0].remark, players[1].idle), ((!counts).then_some(Remark::NotPlayed), !counts));
    }
}
