//! A newcomer can win the practice.

use std::collections::VecDeque;

use pulsegate::offline::Scenario;
use pulsegate_shared::tanks::{Controls, CrewRow, TankRow};
use pulsegate_tests::built_in;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const TICKS_PER_CHOICE: u32 = 15;

/// Whether a weak player wins. Twice a second they head for where the nearest enemy was half a second before, on
/// one axis. They know nothing of walls or dodging, press a wrong key one time in four, and fire only half the time.
fn beginner_wins(seed: u64) -> bool {
    let mut game = Scenario::new(&built_in(), "tanks").map("practice").players(1).bots_play().seed(seed).start();
    let (mut dice, mut choices) = (ChaCha8Rng::seed_from_u64(seed), VecDeque::from([Controls::default()]));
    while game.result().is_none() {
        let frame = game.frame(0);
        let me: TankRow = frame.row(game.seat(0)).unwrap();
        let is_enemy = |id| frame.row::<CrewRow>(id).is_some_and(|crew| crew.number % 2 == 0);
        let enemies = frame.rows::<TankRow>().filter(|(id, tank)| tank.hp > 0 && is_enemy(*id));
        let ways = enemies.map(|(_, enemy)| (enemy.x - me.x, enemy.y - me.y));
        let drive = ways.min_by_key(|(x, y)| x.abs() + y.abs()).and_then(|(x, y)| match x.abs() > y.abs() {
            true => Controls::towards(x, 0).drive,
            false => Controls::towards(0, y).drive,
        });
        let drive = if dice.random_ratio(1, 4) { Some(2 * dice.random_range(0..4)) } else { drive };
        choices.push_back(Controls { drive, fire: dice.random() });
        let controls = choices.pop_front().unwrap().into();
        (0..TICKS_PER_CHOICE).for_each(|_| _ = game.input(0, controls).run_ticks(1));
    }
    assert!(game.result().unwrap().players.is_empty(), "a practice goes on nobody's record");
    game.result().unwrap().winner == Some(0)
}

#[test]
fn a_weak_player_wins_most_practices() {
    let wins = (0..10).filter(|seed| beginner_wins(*seed)).count();
    assert!(wins >= 7, "{wins} of 10");
}

#[test]
#[ignore = "a measurement for the game's README, on seeds that the map was not tuned to"]
fn how_often_a_weak_player_wins() {
    println!("{} of 50", (1000..1050).filter(|seed| beginner_wins(*seed)).count());
}
