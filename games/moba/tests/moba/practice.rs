//! Practice, in which the enemy's bots hold back.

use pulsegate::offline::{Game, Scenario};
use pulsegate::world::Slot;

use crate::newcomer;
use crate::yard::*;

/// The heroes that a new account owns.
const FIRST_HEROES: u64 = 6;

/// What the first blow of a bot of this team takes from an enemy, after the bot has died this often.
fn first_blow(practice: bool, team: u8, deaths: u32) -> u32 {
    let yard = Yard::new().rule("practice_handicap_percent", 50).rule("practice_handicap_step_percent", 25);
    let files = yard.rule("respawn_seconds", 1).rule("kill_xp", 0).0;
    let scenario = Scenario::new(&pulsegate_tests::built_in(), MODE).files(|all| *all = files).player(0, Some(1));
    let bot = |team| Slot { hero: Some(1), ..Slot::bot(team) };
    let scenario = scenario.slot(bot(0)).slot(bot(1)).slot(bot(1));
    let mut game = if practice { scenario.practice() } else { scenario }.start();
    assert_eq!(game.read_briefing::<Briefing>().practice, practice);
    let place = |game: &mut Game, unit, x| game.edit_body(unit, |body| body.at = open(x).scaled(1000, 1));
    let health = |game: &Game, unit| game.all_seeing_frame().row::<BodyRow>(unit).unwrap().hp;
    for _ in 0..deaths {
        game.edit_body(3, |body| (body.at, body.hp) = (Point(150_000, 250_000), 1));
        game.run_ticks(70);
    }
    // Heroes on guard attack what comes in reach.
    place(&mut game, 2, 3000);
    place(&mut game, 4, 3100);
    let victim = if team == 0 { 4 } else { 2 };
    game.run_until(30, |game| health(game, victim) < 500);
    game.check();
    500 - health(&game, victim)
}

#[test]
fn only_the_enemy_holds_back_and_only_until_it_is_behind() {
    assert_eq!([first_blow(false, 1, 0), first_blow(true, 0, 0)], [80, 80]);
    // Two deaths are one for each hero of the team.
    assert_eq!([0, 2, 6].map(|deaths| first_blow(true, 1, deaths)), [40, 60, 80]);
}

#[test]
fn a_newcomer_wins_most_practices() {
    let matches = std::env::var("PULSEGATE_SEEDS").map_or(1, |count| count.parse().unwrap());
    let wins = |seed: &u64| {
        let scenario = Scenario::new(&pulsegate_tests::built_in(), MODE).map("pipeline").tick_rate(10).seed(*seed);
        let hero = 1 + (seed % FIRST_HEROES) as u32;
        let won = newcomer::wins(&mut scenario.practice().bots_play().player(0, Some(hero)).slot(Slot::bot(1)).start());
        println!("seed {seed}: won {won}");
        won
    };
    let won = (0..matches).filter(wins).count() as u64;
    println!("the newcomer won {won} of {matches}");
    assert!(3 * won >= 2 * matches);
}
