//! How tanks and missiles move, which the browser predicts.

use pulsegate_shared::tanks::{Arena, Briefing, Controls, DIRECTIONS, Pose, Rules, drive_among, missile_position};
use pulsegate_tests::vectors::check;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const MAP: [&str; 5] = ["..#..", ".@#~.", "..1..", "#.@.#", "..~.."];
/// One brick is broken and one only hit. Later cells have taken none.
const HITS: [u8; 8] = [0, 0, 2, 0, 0, 0, 0, 1];

/// Tanks that stand about. The drive begins on top of the first.
const OTHERS: [(i32, i32); 3] = [(110, 95), (25, 85), (165, 105)];

fn briefing(tick_rate: u32, tank_speed: u32, tank_radius: i32) -> Briefing {
    let rules = Rules {
        tick_rate,
        seats: 10,
        tank_speed,
        tank_radius,
        tank_hp: 100,
        missile_speed: 2 * tank_speed + 1,
        missile_damage: 25,
        hit_radius: 16,
        brick_hits: 2,
        reload_ticks: 15,
        respawn_ticks: 60,
        shield_ticks: 45,
        lag_compensation_ticks: 6,
        score_limit: 50,
        round_ticks: 5400,
        scoreboard_ticks: 150,
        bot_effort_percent: 100,
    };
    Briefing { arena: Arena { title: "Yard".into(), cell: 40, columns: 5, rows: 5, tiles: MAP.concat() }, rules }
}

/// A drive at random from the middle, with each input's controls and where it leads.
fn trip(briefing: Briefing, others: &[(i32, i32)]) -> Value {
    let mut dice = ChaCha8Rng::seed_from_u64(briefing.rules.tank_speed.into());
    let (start, mut steps) = (Pose { x: 100, y: 100, dir: 0, stride: 0 }, Vec::new());
    let mut pose = start;
    while steps.len() < 500 {
        let driven = dice.random_bool(0.9).then(|| dice.random_range(0..DIRECTIONS));
        let controls = Controls { drive: driven, fire: dice.random() };
        for _ in 0..dice.random_range(1..16u32) {
            pose = drive_among(pose, controls, &briefing.terrain(&HITS), others);
            steps.push(json!([u32::from(controls), pose.x, pose.y, pose.dir, pose.stride]));
        }
    }
    let missile = |dir| {
        let ticks = 1 + 3 * u32::from(dir);
        json!({ "dir": dir, "ticks": ticks, "at": missile_position((start.x, start.y), dir, ticks, &briefing.rules) })
    };
    let missiles: Vec<_> = (0..DIRECTIONS).map(missile).collect();
    let start = json!({ "x": start.x, "y": start.y, "dir": start.dir, "stride": start.stride });
    json!({ "briefing": briefing, "hits": HITS, "others": others, "start": start, "steps": steps, "missiles": missiles })
}

#[test]
fn tanks() {
    let alone = [briefing(30, 150, 14), briefing(60, 277, 20), briefing(10, 133, 9), briefing(30, 200, 0)];
    let trips = alone.map(|briefing| trip(briefing, &[]));
    let among_tanks = [briefing(30, 150, 14), briefing(10, 133, 9)].map(|briefing| trip(briefing, &OTHERS));
    check(
        "tanks",
        json!({ "a_step_is": "controls, x, y, dir, stride", "trips": trips, "trips_among_tanks": among_tanks }),
    );
}
