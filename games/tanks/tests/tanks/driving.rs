use proptest::collection::vec;
use proptest::prelude::*;
use pulsegate_shared::tanks::{Arena, Briefing, Controls, Pose, Rules, drive, missile_position, offset};

const UP: u8 = 0;
const RIGHT: u8 = 2;
const DOWN_RIGHT: u8 = 3;

/// Cells of 40 units, and tanks that drive 5 a tick.
fn briefing(tank_radius: i32, map: &[&str]) -> Briefing {
    let (columns, rows) = (map[0].len() as i32, map.len() as i32);
    let rules = Rules {
        tick_rate: 30,
        seats: 10,
        tank_speed: 150,
        tank_radius,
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
    Briefing { arena: Arena { title: "Test".into(), cell: 40, columns, rows, tiles: map.concat() }, rules }
}

fn after(briefing: &Briefing, hits: &[u8], (x, y): (i32, i32), dir: u8, ticks: u32) -> (i32, i32) {
    let controls = Controls { drive: Some(dir), fire: false };
    let end =
        (0..ticks).fold(Pose { x, y, ..Default::default() }, |pose, _| drive(pose, controls, &briefing.terrain(hits)));
    assert_eq!(end.dir, dir);
    (end.x, end.y)
}

#[test]
fn controls_have_these_bits() {
    assert_eq!(u32::from(Controls { drive: Some(5), fire: true }), 0b11101);
    assert_eq!(u32::from(Controls { drive: Some(UP), fire: false }), 0b01000);
    assert_eq!(Controls::from(!0b01000), Controls { drive: None, fire: true });
}

#[test]
fn a_tank_without_a_direction_stays_as_it_is() {
    let pose = Pose { x: 20, y: 20, dir: 3, stride: 7 };
    assert_eq!(drive(pose, Controls { drive: None, fire: true }, &briefing(14, &[".."]).terrain(&[])), pose);
}

#[test]
fn a_second_covers_the_same_ground_at_any_tick_rate() {
    let mut briefing = briefing(14, &["......"]);
    for tick_rate in 10..=60 {
        briefing.rules.tick_rate = tick_rate;
        assert_eq!(after(&briefing, &[], (20, 20), RIGHT, tick_rate), (170, 20));
        assert_eq!(missile_position((0, 0), DOWN_RIGHT, tick_rate, &briefing.rules), (300, 300));
    }
}

#[test]
fn walls_and_water_stop_a_tank_flush() {
    for map in [".#.", ".@.", ".~."] {
        assert_eq!(after(&briefing(14, &[map]), &[], (20, 20), RIGHT, 30), (26, 20), "{map}");
    }
}

#[test]
fn only_a_broken_brick_lets_a_tank_through() {
    assert_eq!(after(&briefing(14, &[".#."]), &[0, 1, 0], (20, 20), RIGHT, 30), (26, 20));
    assert_eq!(after(&briefing(14, &[".#."]), &[0, 2, 0], (20, 20), RIGHT, 30), (106, 20));
    assert_eq!(after(&briefing(14, &[".@."]), &[0, 2, 0], (20, 20), RIGHT, 30), (26, 20));
}

#[test]
fn a_diagonal_slides_along_a_wall() {
    assert_eq!(after(&briefing(14, &["...", "@@@"]), &[], (20, 20), DOWN_RIGHT, 10), (70, 26));
}

#[test]
fn a_tank_slides_into_a_gap_exactly_when_its_centre_is_before_it() {
    let gap = briefing(14, &["@.@", "..."]);
    for x in 14..=106 {
        let expected = if (40..=80).contains(&x) { (x.clamp(54, 66), 14) } else { (x, 54) };
        assert_eq!(after(&gap, &[], (x, 60), UP, 30), expected, "from {x}");
    }
}

proptest! {
    #[test]
    fn on_an_open_field_a_tank_moves_as_in_tank_10(x in 0..=120i32, y in 0..=80i32, dir in 0..8u8) {
        let (dx, dy) = offset(dir);
        let expected = ((x + 5 * dx).clamp(0, 120), (y + 5 * dy).clamp(0, 80));
        prop_assert_eq!(after(&briefing(0, &["...", "..."]), &[], (x, y), dir, 1), expected);
    }

    #[test]
    fn no_controls_get_a_tank_into_a_wall_or_past_its_speed(
        tiles in "[.]{7}[.#@~]{23}",
        radius in 1..=20,
        held in vec((any::<u32>(), 1..15), 1..30),
    ) {
        let briefing = briefing(radius, &[0, 6, 12, 18, 24].map(|start| &tiles[start..start + 6]));
        let terrain = briefing.terrain(&[]);
        let mut pose = Pose { x: 20, y: 20, ..Default::default() };
        for controls in held.into_iter().flat_map(|(controls, ticks)| std::iter::repeat_n(controls, ticks as usize)) {
            let next = drive(pose, controls.into(), &terrain);
            prop_assert!(terrain.fits_tank((next.x, next.y)));
            prop_assert!((next.x - pose.x).abs() <= 5 && (next.y - pose.y).abs() <= 5);
            pose = next;
        }
    }
}
