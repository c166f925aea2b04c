//! Moving, stopping and recalling.

use crate::yard::*;

#[test]
fn a_hero_takes_its_first_step_at_once_and_stops_when_told() {
    let mut game = Yard::new().duel(-1500);
    // 330 a second is 11 a tick.
    assert_eq!(game.order(0, &Move { to: open(4000) }).at(0), open(3011));
    assert_eq!(game.mine::<RouteRow>(0).points[..2], [4000, OPEN_Y]);
    assert_eq!(game.run_ticks(29).order(0, &Stop {}).run_ticks(5).at(0), open(3330));
    game.check();
}

#[test]
fn a_hero_walks_around_a_wall_and_never_into_it() {
    let mut game = Yard::new().start(&[(0, Point(850, 1550)), (1, open(4000))]);
    game.order(0, &Move { to: Point(1250, 1550) });
    let steps = game.changes(80, |game| game.at(0));
    assert!(steps.iter().all(|(_, at)| !(1000..1100).contains(&at.0) || at.1 < 1400), "{steps:?}");
    // Tight around the wall's top is 212 + 100 + 212, and through the centres of cells 224 + 200 + 224.
    let (ticks, end) = steps[steps.len() - 1];
    assert!((524 / 11..=648 / 11 + 1).contains(&ticks) && end == Point(1250, 1550), "{ticks} ticks to {end:?}");
    game.order(0, &Move { to: Point(1090, 1750) }).run_ticks(70);
    assert_eq!(game.at(0), Point(1150, 1750));
    game.check();
}

#[test]
fn heroes_sent_to_one_spot_come_to_rest_apart() {
    let players = [2800, 2900, 3100, 3200, 3300].map(|x| (0, open(x)));
    let mut game = Yard::new().start(&players);
    (0..5).for_each(|player| _ = game.send(player, &Move { to: open(3000) }));
    let places = |game: &pulsegate::offline::Game| [0, 1, 2, 3, 4].map(|player| game.at(player));
    let rest = places(game.run_ticks(90));
    for (index, at) in rest.iter().enumerate() {
        assert!(
            at.distance(open(3000)) < 200 && rest[..index].iter().all(|other| at.distance(*other) >= 64),
            "{rest:?}"
        );
    }
    assert_eq!(places(game.run_ticks(5)), rest);
    game.check();
}

#[test]
fn a_move_ignores_enemies_and_an_attack_move_fights_them_and_goes_on() {
    let start = || Yard::new().start(&[(0, open(3000)), (1, Point(3300, 1900))]);
    let mut game = start();
    assert_eq!(game.order(0, &Move { to: open(3600) }).run_ticks(60).hp(1), 500);
    let mut game = start();
    game.wound(2, 80);
    game.order(0, &AttackMove { to: open(3600) }).run_ticks(80);
    assert_eq!((game.hp(1), game.at(0), game.mine::<TaskRow>(0).doing), (0, open(3600), Doing::GUARDING));
    game.check();
}

#[test]
fn a_hero_that_has_arrived_attacks_what_is_in_range_and_does_not_chase() {
    let mut game = Yard::new().duel(150);
    game.order(0, &Move { to: open(3005) }).run_ticks(10).order(1, &Move { to: open(3500) }).run_ticks(50);
    assert_eq!((game.hp(1), game.at(0)), (420, open(3005)));
    game.check();
}

#[test]
fn a_recall_takes_its_time_and_damage_ends_it() {
    let mut game = Yard::new().rule("recall_seconds", 1).duel(100);
    assert_eq!(game.order(0, &Recall {}).mine::<BodyRow>(0).flags, Flag::RECALLING);
    game.order(1, &Attack { target: 1 }).order(1, &Stop {}).run_ticks(35);
    assert_eq!((game.at(0), game.mine::<BodyRow>(0).flags), (open(3000), 0));
    game.order(0, &Stop {}).run_ticks(6);
    game.order(1, &Recall {});
    assert_eq!(game.changes(35, |game| game.at(1)), [(30, Point(5950, 250))]);
    game.check();
}
