use std::sync::Arc;

use pulsegate_wire::brain::{Brain, Start};
use pulsegate_wire::inputs::Input;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::{EVERYONE, Frame, Kind, Layout, Row, View};

use super::BRAINS;
use crate::wire::{Arena, Briefing, Controls, CrewRow, Pose, Rules, TankRow, Tile, WallsRow, drive, missile_position};
use crate::wire::{Walls, predict};

const ME: UnitId = 1;
const ENEMY: UnitId = 2;

fn briefing(cell: i32, map: &[&str]) -> Briefing {
    let (columns, rows) = (map[0].len() as i32, map.len() as i32);
    let rules = Rules {
        tick_rate: 30,
        seats: 10,
        tank_speed: 150,
        tank_radius: cell * 2 / 5,
        tank_hp: 100,
        missile_speed: 300,
        missile_damage: 20,
        hit_radius: 15,
        brick_hits: 2,
        reload_ticks: 15,
        respawn_ticks: 0,
        shield_ticks: 0,
        lag_compensation_ticks: 6,
        score_limit: 0,
        round_ticks: 9000,
        scoreboard_ticks: 90,
        bot_effort_percent: 100,
    };
    Briefing { arena: Arena { title: "Test".into(), cell, columns, rows, tiles: map.concat() }, rules }
}

fn brain(name: &str, briefing: &Briefing, seed: u64) -> Box<dyn Brain> {
    let kind = BRAINS.iter().find(|kind| kind.name == name).unwrap();
    (kind.make)(Start { seat: ME, briefing: &serde_json::to_value(briefing).unwrap(), seed }).unwrap()
}

fn put<R: Row>(frame: &mut Frame, id: UnitId, row: R) {
    let mut words = vec![0; Kind::of::<R>().width() - 1];
    row.write(&mut words);
    Arc::make_mut(&mut frame.views[0].1.0[frame.layout.position::<R>().unwrap()]).set(id, &words);
}

fn tank(pose: Pose) -> TankRow {
    TankRow { x: pose.x, y: pose.y, dir: pose.dir, hp: 100, stride: pose.stride, last_input: 0 }
}

fn frame(tick: u32, me: TankRow, hits: &[u8]) -> Frame {
    let layout = Layout(vec![Kind::of::<TankRow>(), Kind::of::<CrewRow>(), Kind::of::<WallsRow>()]);
    let views = vec![(EVERYONE, View::empty(&layout))];
    let mut frame = Frame { layout: Arc::new(layout), tick, last_input: 0, views };
    put(&mut frame, ME, me);
    put(&mut frame, ME, CrewRow { number: 1, ..Default::default() });
    put(&mut frame, 0, WallsRow { hits: hits.to_vec() });
    frame
}

/// How many ticks a hunter at `1` takes to hit a tank that stands at `2`, if it does within a minute.
fn hunt(briefing: &Briefing, seed: u64) -> Option<u32> {
    let Briefing { arena, rules } = briefing;
    let [mut me, enemy] = ['1', '2'].map(|spawn| {
        let (x, y) = arena.centre_of(arena.tiles.find(spawn).unwrap());
        Pose { x, y, ..Default::default() }
    });
    let (mut hunter, mut hits) = (brain("hunter", briefing, seed), vec![0; arena.tiles.len()]);
    let (mut controls, mut loaded_tick) = (Controls::default(), 0);
    (0..60 * rules.tick_rate).find(|&tick| {
        if tick % 3 == 0 {
            let mut frame = frame(tick, tank(me), &hits);
            put(&mut frame, ENEMY, tank(enemy));
            put(&mut frame, ENEMY, CrewRow { number: 2, ..Default::default() });
            controls = hunter.think(&frame).into();
        }
        me = drive(me, controls, &briefing.terrain(&hits));
        if !controls.fire || tick < loaded_tick {
            return false;
        }
        loaded_tick = tick + rules.reload_ticks;
        let flight = (1..).map(|ticks| missile_position((me.x, me.y), me.dir, ticks, rules));
        for at in flight.take_while(|at| arena.contains(*at)) {
            let tile = briefing.terrain(&hits).tile(arena.cell_at(at));
            hits[arena.cell_at(at)] += u8::from(tile == Tile::Brick);
            if tile.stops_missiles() || super::aim::distance(at, (enemy.x, enemy.y)) <= rules.hit_radius {
                return !tile.stops_missiles();
            }
        }
        false
    })
}

#[rustfmt::skip]
const MAZE: &[&str] = &[
    "1.@.......@...",
    "..@.@@@@@.@.@.",
    "..@.@...@...@.",
    "....@.@.@@@@@.",
    "@@@@@2@.......",
];

#[test]
fn hunter_finds_its_way_through_a_maze_at_any_cell_size() {
    for (cell, seed) in [20, 25, 40].into_iter().flat_map(|cell| (0..10).map(move |seed| (cell, seed))) {
        assert!(hunt(&briefing(cell, MAZE), seed).is_some_and(|ticks| ticks < 900), "cell {cell}, seed {seed}");
    }
}

#[test]
fn hunter_shoots_its_way_through_bricks() {
    let walled = briefing(40, &["1..@#....", "...@#..@@", "...##..#2"]);
    (0..10).for_each(|seed| assert!(hunt(&walled, seed).is_some(), "seed {seed}"));
}

#[test]
fn hunter_shoots_across_water_that_it_cannot_pass() {
    let moat = briefing(40, &["1..~...", "...~...", "...~...", "...~..2"]);
    (0..10).for_each(|seed| assert!(hunt(&moat, seed).is_some(), "seed {seed}"));
}

#[test]
fn hunter_is_as_quick_from_either_side() {
    let there = ["1...#.....", ".@@.#..@..", "....#..@.2"];
    let back = there.map(|row| row.chars().rev().collect::<String>());
    let back: Vec<_> = back.iter().rev().map(String::as_str).collect();
    let total = |map: &[&str]| (0..100).map(|seed| hunt(&briefing(40, map), seed).unwrap()).sum::<u32>();
    let (there, back) = (total(&there), total(&back));
    assert!(there.abs_diff(back) < there / 10, "{there} ticks against {back}");
}

#[test]
fn hunter_follows_its_seed() {
    let times = || (0..10).map(|seed| hunt(&briefing(40, MAZE), seed)).collect::<Vec<_>>();
    let first = times();
    assert_eq!(first, times());
    assert!(first.iter().any(|time| *time != first[0]));
}

#[test]
fn hunter_refuses_another_modes_briefing() {
    assert!((BRAINS[0].make)(Start { seat: ME, briefing: &serde_json::json!({"gems": 6}), seed: 0 }).is_err());
}

#[test]
fn wander_changes_course_as_often_however_seldom_it_thinks() {
    const TICKS: u32 = 90_000;
    for ticks_per_thought in [1, 3] {
        let mut wander = brain("wander", &briefing(40, MAZE), 7);
        let thoughts = (0..TICKS).step_by(ticks_per_thought).map(|tick| Frame { tick, ..Default::default() });
        let mut controls: Vec<Controls> = thoughts.map(|frame| wander.think(&frame).into()).collect();
        assert!(controls.iter().all(|controls| controls.fire));
        controls.dedup();
        // One choice in nine repeats the course.
        assert!(controls.len().abs_diff(TICKS as usize / 30 * 8 / 9) < 220, "{} changes", controls.len());
        let courses: std::collections::BTreeSet<_> = controls.iter().map(|controls| controls.drive).collect();
        assert_eq!(courses.len(), 9);
    }
}

#[test]
fn the_own_tank_is_predicted_and_then_corrected() {
    let briefing = briefing(40, &["......"; 6]);
    let east = Input { controls: Controls { drive: Some(2), fire: false }.into(), ..Input::default() };
    let place = |x, y, hp, pending| {
        let frame = frame(1, TankRow { x, y, hp, ..TankRow::default() }, &[]);
        predict(&briefing, &mut Walls::default(), &frame, ME, &vec![east; pending]).map(|pose| (pose.x, pose.y))
    };
    assert_eq!(place(100, 100, 100, 4), Some((120, 100)));
    assert_eq!(place(105, 100, 100, 3), Some((120, 100)));
    assert_eq!(place(50, 60, 100, 2), Some((60, 60)));
    assert_eq!(place(100, 100, 0, 1), None);
    for (hp, x) in [(100, 108), (0, 120)] {
        let mut frame = frame(1, TankRow { x: 100, y: 100, hp: 100, ..TankRow::default() }, &[]);
        put(&mut frame, ENEMY, TankRow { x: 140, y: 100, hp, ..TankRow::default() });
        assert_eq!(predict(&briefing, &mut Walls::default(), &frame, ME, &[east; 4]).unwrap().x, x);
    }
}
