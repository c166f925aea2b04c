//! How a ship flies, for the browser's prediction to be checked against.

use pulsegate_shared::galaxy::controls::{DOWN, FIRE, LEFT, MINE, RIGHT, UP};
use pulsegate_shared::galaxy::{POSITION_SCALE, Point, drift, thrust};
use pulsegate_tests::vectors::check;
use serde_json::{Value, json};

/// Each of the controls is held for six inputs.
const COURSE: [u32; 8] = [RIGHT, RIGHT | DOWN | FIRE, DOWN, 0, LEFT | RIGHT | UP, LEFT | UP | MINE, LEFT | DOWN, 0];

/// Each step is `[controls, x, y, vx, vy]`.
fn flight(from: (i32, i32), speed: u32, radius: u32, tick_rate: u32) -> Value {
    let (mut at, mut velocity) = (Point::of(from), Point::default());
    let step = |pressed| {
        (at, velocity) = drift(at, velocity, thrust(pressed, speed), radius, tick_rate);
        json!([pressed, at.x, at.y, velocity.x, velocity.y])
    };
    let steps: Vec<_> = COURSE.into_iter().flat_map(|pressed| [pressed; 6]).map(step).collect();
    json!({ "from": Point::of(from), "speed": speed, "radius": radius, "tick_rate": tick_rate, "steps": steps })
}

#[test]
fn flying() {
    let flights = [
        flight((0, 0), 150, 1000, 30),
        flight((-333, -71), 61, 1000, 60),
        flight((700, 700), 277, 1000, 10),
        flight((-7000, 7000), 70_000, 10_000, 17),
    ];
    let controls = json!({ "UP": UP, "DOWN": DOWN, "LEFT": LEFT, "RIGHT": RIGHT, "FIRE": FIRE, "MINE": MINE });
    check("galaxy-flight", json!({ "position_scale": POSITION_SCALE, "controls": controls, "flights": flights }));
}
