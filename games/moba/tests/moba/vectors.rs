//! How a hero walks, for the browser's prediction to be checked against.

use pulsegate::offline::Game;
use pulsegate_tests::vectors::check;
use serde_json::{Value, json};

use crate::yard::*;

/// The hero's rows before the order, and after each tick from then until it stands.
fn walk(name: &str, speed: u32, from: Point, to: Point) -> Value {
    let mut game = Yard::new().set(HEROES[0], "move_speed", speed).start(&[(0, from), (1, open(5800))]);
    let rows = |game: &Game| {
        let RouteRow { count, points } = game.mine(0);
        json!({ "at": game.at(0), "route": points[..2 * usize::from(count)] })
    };
    let mut ticks = vec![rows(&game), rows(game.order(0, &Move { to }))];
    while game.mine::<RouteRow>(0).count > 0 {
        assert!(ticks.len() < 200, "{name} does not end");
        ticks.push(rows(game.run_ticks(1)));
    }
    let map = ["cell", "columns", "rows", "tiles"].map(|key| (key.into(), game.briefing()["map"][key].clone()));
    let (map, move_speed) = (Value::Object(map.into_iter().collect()), game.mine::<StatsRow>(0).move_speed);
    json!({ "name": name, "map": map, "move_speed": move_speed, "to": to, "ticks": ticks })
}

#[test]
fn walking() {
    let walks = [
        walk("straight", 330, open(3000), open(3400)),
        walk("slanted, at a speed that ticks do not divide", 347, open(3000), Point(2611, 1523)),
        walk("over the wall", 330, Point(850, 1550), Point(1250, 1550)),
        walk("under the wall", 415, Point(1190, 1720), Point(930, 1810)),
        walk("into the wall", 330, Point(1400, 1500), Point(1090, 1750)),
    ];
    check("moba-walking", json!({ "tick_rate": 30, "walks": walks }));
}
