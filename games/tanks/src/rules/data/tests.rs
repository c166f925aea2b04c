use pulsegate::catalog::{Faults, Files};

use super::*;
use crate::wire::{DIRECTIONS, Rules, offset};

const MAP_PATH: &str = "tanks/maps/test.toml";

fn load(files: &Files, tick_rate: u32) -> Result<TankData, Faults> {
    let mut loader = Loader::new(files, tick_rate);
    let data = TankData::load(&mut loader);
    let faults = loader.finish();
    assert_eq!(data.is_some(), faults.is_ok(), "{faults:?}");
    faults.map(|()| data.unwrap())
}

/// The tank battle's share of the built-in files.
fn shipped() -> Files {
    let files = crate::rules::test_data();
    let mut loader = Loader::new(&files, 30);
    TankData::load(&mut loader);
    loader.take_used()
}

/// The grid's first row is line 4.
fn with_map(grid: &str, rest: &str) -> Files {
    let mut files = shipped();
    files.insert(MAP_PATH, format!("title = 'Test'\ncell = 40\ngrid = '''\n{grid}\n'''\n{rest}"));
    files
}

fn edited(mut files: Files, path: &str, from: &str, to: &str) -> Files {
    let text = files.get(path).unwrap().to_owned();
    assert!(text.contains(from), "{path} has no {from}");
    files.insert(path, text.replace(from, to));
    files
}

#[track_caller]
fn assert_faults(files: &Files, expected: &[&str]) {
    let faults = load(files, 30).unwrap_err();
    let found = faults
        .iter()
        .map(|fault| format!("{}:{}: {}", fault.place.file, fault.place.line.unwrap_or_default(), fault.message));
    assert_eq!(faults.len(), expected.len(), "{faults}");
    assert!(found.zip(expected).all(|(found, expected)| found.contains(expected)), "{faults}");
}

fn rotation() -> Vec<Map> {
    let maps: Vec<Map> = load(&shipped(), 30).unwrap().maps.into_values().filter(|map| map.in_rotation).collect();
    assert!(maps.len() >= 2);
    maps
}

#[test]
fn the_shipped_data_loads_at_every_tick_rate_within_the_lag_limit() {
    let files = shipped();
    for tick_rate in 10..=60 {
        for map in load(&files, tick_rate).unwrap().maps.values() {
            assert!(map.briefing.rules.lag_compensation_ticks * 5 <= tick_rate);
        }
    }
}

#[test]
fn open_is_the_benchmarks_workload() {
    let open = &load(&shipped(), 30).unwrap().maps["open"];
    let Briefing { arena, rules } = &*open.briefing;
    assert_eq!((arena.width(), arena.height(), open.in_rotation), (800, 600, false));
    assert!(arena.tiles.bytes().all(|symbol| symbol == b'.') && open.spawns.iter().all(Vec::is_empty));
    let workload = Rules {
        tick_rate: 30,
        seats: 10,
        tank_speed: 5 * 30,
        tank_radius: 0,
        tank_hp: 100,
        missile_speed: 10 * 30,
        missile_damage: 20,
        hit_radius: 15,
        reload_ticks: 15,
        respawn_ticks: 0,
        shield_ticks: 0,
        lag_compensation_ticks: 0,
        score_limit: 0,
        round_ticks: 10 * 60 * 30,
        ..*rules
    };
    assert_eq!(*rules, workload);
}

#[test]
fn maps_in_rotation_are_the_same_for_both_teams() {
    for Map { briefing, spawns, .. } in rotation() {
        let swapped = briefing.arena.tiles.replace('1', "x").replace('2', "1").replace('x', "2");
        assert_eq!(swapped.chars().rev().collect::<String>(), briefing.arena.tiles);
        assert!(spawns[0].len() >= 5 && spawns[0].iter().all(|spawn| briefing.terrain(&[]).fits_tank(*spawn)));
    }
}

#[test]
fn steel_shields_every_spawn_from_the_enemys_half() {
    for Map { briefing, spawns, .. } in rotation() {
        let (arena, terrain) = (&briefing.arena, briefing.terrain(&[]));
        for ((x, y), (dx, dy)) in spawns[0].iter().flat_map(|at| (0..DIRECTIONS).map(|dir| (*at, offset(dir)))) {
            let line = (0..).map(|units| (x + dx * units, y + dy * units));
            let mut open = line.take_while(|at| arena.contains(*at) && terrain.tile(arena.cell_at(*at)) != Tile::Steel);
            assert!(open.all(|(x, _)| x < arena.width() / 2), "{} at {x}, {y}", arena.title);
        }
    }
}

#[test]
fn a_map_takes_the_common_rules_but_for_its_own() {
    let data = load(&with_map("  1.#  \n\n\t~.2", "[rules]\nseats = 4.0\nreload_seconds = 2"), 20).unwrap();
    let map = &data.maps["test"];
    assert_eq!(map.briefing.rules, Rules { seats: 4, reload_ticks: 40, ..data.maps["citadel"].briefing.rules });
    let arena = Arena { title: "Test".into(), cell: 40, columns: 3, rows: 2, tiles: "1.#~.2".into() };
    assert_eq!((&map.briefing.arena, map.in_rotation), (&arena, true));
    assert_eq!(map.spawns, [vec![(20, 20)], vec![(100, 60)]]);
}

#[test]
fn bricks_may_stand_between_the_teams() {
    assert!(load(&with_map("1#2", ""), 30).is_ok());
}

#[test]
fn a_broken_grid_is_one_fault_on_its_own_line() {
    let (wide, large) = (".".repeat(101), format!("{}\n", ".".repeat(40)).repeat(31));
    let grids = [
        ("1..\n....\n...2", ":4: this row has 3 cells"),
        ("1...\n.xx.\n.x.2", ":5: `x` is not a map symbol"),
        ("1...\n….\n...2", ":5: `…` is not a map symbol"),
        ("l#.2", ":4: `l` is not a map symbol"),
        ("", ":3: the grid is 0 cells wide"),
        (&wide, ":3: the grid is 101 cells wide"),
        (&large, ":3: the grid is 40 cells wide and 31 high"),
        ("1...", ":3: team 2 has no spawn cell"),
        ("...2", ":3: team 1 has no spawn cell"),
        (".~..", ":3: neither team has a spawn cell"),
        ("11.@\n..@.\n.~22\n@..2", ":4: tanks cannot drive from here"),
        ("1..2\n@@@@\n1...", ":6: tanks cannot drive from here"),
    ];
    for (grid, fault) in grids {
        assert_faults(&with_map(grid, ""), &[fault]);
    }
}

#[test]
fn rules_that_would_break_the_game_are_refused() {
    let rules = [
        ("seats = 1", "out of range"),
        ("seats = 11", "out of range"),
        ("tank_speed = 0", "out of range"),
        ("missile_speed = 1e6", "out of range"),
        ("tank_hp = 0", "out of range"),
        ("brick_hits = 0", "out of range"),
        ("reload_seconds = 0", "out of range"),
        ("lag_compensation_seconds = 0.201", "out of range"),
        ("round_seconds = 0", "out of range"),
        ("round_seconds = 3601", "out of range"),
        ("tank_radius = 21", ":7: a tank is 42 units wide"),
        ("tank_radius = 0", "drive through walls"),
        ("missile_speed = 30\nreload_seconds = 0.1", "1334 missiles"),
    ];
    for (rule, fault) in rules {
        assert_faults(&with_map("1...#....2", &format!("[rules]\n{rule}")), &[fault]);
    }
}

#[test]
fn a_clash_is_blamed_on_the_file_that_stands_out() {
    let wide_tanks = edited(shipped(), RULES_PATH, "\ntank_radius =", "\ntank_radius = 99 #");
    assert_faults(&wide_tanks, &["a tank is 198 units wide"]);
    assert_eq!(load(&wide_tanks, 30).unwrap_err().iter().next().unwrap().place.file, RULES_PATH);
    assert_faults(&edited(with_map("1.2", ""), MAP_PATH, "40", "10"), &["test.toml:2: a tank is"]);
}

#[test]
fn a_misspelt_override_raises_no_clash() {
    let files = edited(with_map("1.2", "[rules]\ntank_raduis = 5"), MAP_PATH, "40", "10");
    assert_faults(&files, &[":7: unknown field `tank_raduis`"]);
}

#[test]
fn faults_of_every_kind_come_at_once() {
    let files = edited(with_map("1..\n..\n.x2", "[rules]\ntank_radius = 30\nseats = 0"), MAP_PATH, "title", "titel");
    let files = edited(files, RULES_PATH, "\ntank_hp =", "\ntank_hp = lots #");
    let expected = [":1: unknown field", ":5: this row", ":6: `x`", ":9: a tank is", ":10: `seats`", "not valid TOML"];
    assert_faults(&files, &expected);
}

#[test]
fn maps_need_a_plain_name_a_visible_title_and_one_in_rotation() {
    let mut files = Files::default();
    files.insert(RULES_PATH, shipped().get(RULES_PATH).unwrap());
    assert_faults(&files, &["tanks/maps/:0: this folder needs"]);
    files.insert("tanks/maps/My Map.toml", "title = ' '\ncell = 40\nin_rotation = false\ngrid = '1.2'");
    assert_faults(&files, &["no map is in rotation", "`My Map` cannot be used", "`title` cannot be shown"]);
}
