//! Tanks are in each other's way, and nobody is trapped by that.

use pulsegate::offline::{Game, Library, Rerun, Scenario};
use pulsegate_shared::tanks::{RoundRow, TankRow};
use pulsegate_tests::{built_in, set};

use crate::rules::{RIGHT, duel, hold, tank};

const LEFT: u32 = 8 | 6;

fn gap(one: &TankRow, other: &TankRow) -> i32 {
    (one.x - other.x).abs().max((one.y - other.y).abs())
}

/// One row of cells, in which nobody can drive around anyone. Even players are one team.
fn corridor(row: &str, players: u32) -> Game {
    let scenario = Scenario::new(&built_in(), "tanks").map("corridor").players(players).files(|files| {
        files.insert("tanks/maps/corridor.toml", format!("title = \"Corridor\"\ncell = 40\ngrid = '{row}'\n"));
        set(files, "tanks/rules.toml", "seats", players);
    });
    scenario.start()
}

#[test]
fn enemies_that_drive_at_each_other_stop_flush_however_long_they_push() {
    let mut game = duel("1......2", &[]);
    for _ in 0..120 {
        game.input(0, RIGHT).input(1, LEFT).input(1, LEFT).run_ticks(1);
    }
    assert_eq!((tank(&game, 1).x - tank(&game, 0).x, tank(&game, 0).y), (28, 100));
    game.check();
}

#[test]
fn a_teammate_who_stands_in_the_only_way_out_holds_a_tank_up_for_a_second() {
    let mut game = corridor("11.......2", 3);
    hold(&mut game, 0, RIGHT, 30);
    assert_eq!((tank(&game, 0).x, tank(&game, 2).x), (32, 60));
    hold(&mut game, 0, RIGHT, 30);
    assert!(tank(&game, 0).x > 100);
    game.check();
}

#[test]
fn a_tank_appears_on_a_free_spawn_cell_or_else_can_drive_off_the_one_that_is_there() {
    let mut game = corridor("11.......2", 4);
    assert_eq!(gap(&tank(&game, 1), &tank(&game, 3)), 0);
    hold(&mut game, 3, LEFT, 10);
    assert_eq!(gap(&tank(&game, 1), &tank(&game, 3)), 50);

    // Player 0 takes player 2's cell, on which a newcomer with that number would appear.
    hold(&mut game, 2, RIGHT, 20);
    hold(&mut game, 0, RIGHT, 8);
    game.leave(2).join(4).run_ticks(1);
    assert_eq!((tank(&game, 0).x, tank(&game, 4).x), (60, 20));
}

#[test]
fn a_replay_from_before_tanks_blocked_each_other_plays_as_it_was_recorded() {
    let mut game = duel("1......2", &[]);
    hold(&mut game, 0, RIGHT, 57);
    let (seat, replay) = (game.seat(0), game.replay());
    for (rules, x) in [(None, 272), (Some("1.1"), 305)] {
        let (mut rerun, mut span) = (Rerun::new(&built_in()), replay.spans[0].clone());
        span.checkpoint.rules = rules.map_or(span.checkpoint.rules, String::from);
        let data = Library::new(&built_in(), replay.data.clone()).data(&span.checkpoint).unwrap();
        rerun.load(&span.checkpoint, &data).unwrap();
        span.ticks().for_each(|(_, items)| _ = rerun.step(items).unwrap());
        assert_eq!(rerun.shard.frame(span.area(), None).unwrap().row::<TankRow>(seat).unwrap().x, x);
    }
}

#[test]
fn bots_neither_stack_nor_jam() {
    for map in ["citadel", "river"] {
        let mut game = Scenario::new(&built_in(), "tanks").map(map).bots_play().start();
        let (mut seen, mut stacked) = (0, 0);
        for _ in 0..120 {
            let frame = game.run_ticks(15).spectator_frame();
            let tanks: Vec<_> = frame.rows::<TankRow>().map(|(_, tank)| tank).filter(|tank| tank.hp > 0).collect();
            seen += tanks.len();
            stacked += tanks.iter().filter(|a| tanks.iter().filter(|b| gap(a, b) < 28).count() > 1).count();
        }
        let kills: u32 = game.spectator_frame().row::<RoundRow>(0).unwrap().scores.iter().sum();
        println!("{map}: {stacked} of {seen}, {kills} kills");
        assert!(stacked * 100 < seen, "on {map}, {stacked} of {seen} tanks overlapped another");
        assert!(kills >= 20, "on {map}, a minute had {kills} kills");
    }
}
