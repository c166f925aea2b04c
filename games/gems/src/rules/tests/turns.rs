use crate::wire::{PlayerRow, PoolRow, TallyRow, Trace, TraceRow};

use super::*;

fn play_any(game: &mut Game, team: u8) {
    game.play(team, &game.any_link(team).cells);
}

#[test]
fn teammates_take_turns_in_rotation_while_both_teams_play() {
    let mut game = begun([&[STRIKER, BLASTER, DRAINER], &[HEALER, SHIELDER]]);
    for expected in [[0, 3], [1, 4], [2, 3], [0, 4]] {
        assert_eq!([0, 1].map(|team| game.on_turn(team).unwrap()), expected);
        let numbers = [0, 1].map(|team| game.send(expected[usize::from(team)], &game.any_link(team)));
        game.run_ticks(FALL_TICKS);
        assert!(numbers.iter().all(|number| game.answer::<Link>(*number).unwrap().is_ok()));
    }
    game.check();
}

#[test]
fn the_next_turn_opens_when_the_gems_have_fallen() {
    let mut game = three_a_side();
    game.request(0, &game.any_link(0)).unwrap();
    game.run_ticks(FALL_TICKS - 2);
    assert_eq!(code(game.request(1, &game.any_link(0))), refused::STILL_FALLING);
    game.request(1, &game.any_link(0)).unwrap();
}

#[test]
fn a_turn_that_times_out_passes_on_and_its_line_is_wiped() {
    let mut game = three_a_side();
    let (board, link) = (game.board(0), game.any_link(0));
    game.request(0, &Trace { board: 0, cells: link.cells.clone() }).unwrap();
    assert_eq!(game.run_ticks(TURN_TICKS - 2).on_turn(0), Some(0));
    assert_eq!(game.run_ticks(1).on_turn(0), Some(1));
    assert_eq!(game.frame(1).row::<TraceRow>(game.team_unit(0)).unwrap().length, 0);
    assert_eq!((code(game.request(0, &link)), game.board(0)), (refused::OUT_OF_TURN.into(), board));
    game.request(1, &link).unwrap();
    game.check();
}

#[test]
fn a_leader_who_drops_in_the_countdown_is_skipped_until_back() {
    let mut game = scenario([&[STRIKER, BLASTER], &[HEALER]]).start();
    game.disconnect(0).run_ticks(COUNTDOWN_TICKS);
    assert!(game.of_player::<PlayerRow>(0).away);
    assert_eq!(game.on_turn(0), Some(1));
    play_any(&mut game, 0);
    assert_eq!(game.connect(0).run_ticks(1).on_turn(0), Some(1));
    play_any(&mut game, 0);
    assert_eq!(game.on_turn(0), Some(0));
    game.check();
}

#[test]
fn a_leader_who_is_back_before_the_start_goes_first() {
    let mut game = scenario([&[STRIKER, BLASTER], &[HEALER]]).start();
    game.disconnect(0).run_ticks(10).connect(0).run_ticks(COUNTDOWN_TICKS - 10);
    assert_eq!(game.on_turn(0), Some(0));
}

#[test]
fn a_leader_who_drops_while_drawing_passes_the_turn_at_once() {
    let mut game = three_a_side();
    game.request(0, &Trace { board: 0, cells: vec![0] }).unwrap();
    assert_eq!(game.disconnect(0).run_ticks(1).on_turn(0), Some(1));
    assert_eq!(game.frame(1).row::<TraceRow>(game.team_unit(0)).unwrap().length, 0);
    assert_eq!(game.of_team::<TurnRow>(0).ends_tick, game.tick() + TURN_TICKS);
    game.check();
}

#[test]
fn dropping_while_the_gems_fall_does_not_open_the_turn_sooner() {
    let mut game = three_a_side();
    game.request(0, &game.any_link(0)).unwrap();
    assert_eq!(game.disconnect(1).run_ticks(1).on_turn(0), Some(2));
    assert_eq!(code(game.request(2, &game.any_link(0))), refused::STILL_FALLING);
}

#[test]
fn a_team_that_is_all_away_waits_for_the_first_who_is_back() {
    let mut game = three_a_side();
    game.disconnect(0).disconnect(1).disconnect(2).run_ticks(2 * TURN_TICKS);
    assert_eq!(game.on_turn(0), None);
    play_any(&mut game, 1);
    assert_eq!(game.connect(2).run_ticks(1).on_turn(0), Some(2));
    play_any(&mut game, 0);
    game.check();
}

#[test]
fn a_bot_plays_for_a_leader_who_left_and_the_team_keeps_its_pool_and_its_win() {
    let mut game = scenario([&[STRIKER, BLASTER], &[HEALER]]).bots_play().start();
    let pool = |game: &Game| game.frame(1).row::<PoolRow>(game.team_unit(0)).unwrap();
    let before = pool(&game);
    game.run_ticks(COUNTDOWN_TICKS).disconnect(1).disconnect(0).run_ticks(5).leave(0);
    game.run_until(TURN_TICKS, |game| game.of_player::<TallyRow>(0).lines == 1);
    assert!(game.of_player::<PlayerRow>(0).bot && pool(&game) == before);
    game.run_until(240 * 30, |game| game.result().is_some());
    let result = game.result().unwrap();
    assert_eq!(result.winner, Some(0));
    assert!(result.players.iter().map(|player| player.escaped).eq([true, false, false]));
    game.check();
}

#[test]
fn a_leader_who_drops_and_returns_after_the_end_starts_no_turn() {
    let mut game = begun([&[STRIKER], &[HEALER]]);
    game.set_vitals(1, |vitals| vitals.health = 1);
    play_any(&mut game, 0);
    game.disconnect(0).run_ticks(1).connect(0).run_ticks(1);
    assert_eq!((game.on_turn(0), game.result().unwrap().winner), (None, Some(0)));
}
