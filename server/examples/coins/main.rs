//! Coin rush: one set of rules played as a free-for-all, by three teams and in co-op, with backfill and options.
//! `docs/developers/modes/matches.md` explains it.

mod rules;

use pulsegate::prelude::*;

fn main() -> std::process::ExitCode {
    pulsegate::cli::main(&modes())
}

fn modes() -> Modes {
    pulsegate::modes::lobby().with::<rules::CoinRush>()
}

#[test]
fn every_shape_replays_and_restores_at_every_tick() {
    check_mode(&modes(), "coins", 4);
}

#[test]
fn late_joiners_take_a_bots_seat_or_a_new_one_and_get_places() {
    let scenario = Scenario::new(&modes(), "coins").player(0, None).fill(3, 1).option("goal", 4).bots_play();
    let mut game = scenario.start();
    game.run_ticks(60).backfill(1, 1).backfill(2, 3).run_until(90 * 30, Game::is_closed);
    let result = game.result().unwrap();
    assert_eq!((result.winner, result.scores[2], result.teams()), (Some(2), 4, 4));
    assert_eq!(result.players.iter().map(|player| player.team).collect::<Vec<_>>(), [0, 1, 3]);
    assert_eq!(game.replay().spans[0].checkpoint.spec.option("goal"), Some(4));
    game.check();
}

#[test]
fn a_team_that_stands_still_loses_to_the_game() {
    let mut game = Scenario::new(&modes(), "coins").player(0, None).player(0, None).start();
    game.run_until(90 * 30, Game::is_closed);
    assert_eq!((game.result().unwrap().place(0), game.result().unwrap().teams()), (2, 1));
}
