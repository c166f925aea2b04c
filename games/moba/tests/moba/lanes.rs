//! Minions, towers and monsters.

use pulsegate::offline::Game;

use crate::yard::*;

fn far_apart(yard: Yard) -> Game {
    yard.start(&[(0, open(500)), (1, open(3000))])
}

#[test]
fn waves_come_every_thirty_seconds_and_one_in_three_has_a_siege_minion() {
    let scenario = pulsegate::offline::Scenario::new(&pulsegate_tests::built_in(), MODE).tick_rate(10);
    let mut game = scenario.map("pipeline").player(0, Some(1)).player(1, Some(1)).start();
    let (mut newest, mut waves) = (0, Vec::new());
    while game.run_ticks(1).tick() <= 700 {
        let frame = game.frame(0);
        let minions = frame.rows::<BodyRow>().filter(|(_, row)| row.team == 0 && Kind::is_minion(row.kind));
        let new: Vec<_> = minions.filter(|(id, _)| *id > newest).collect();
        if let Some((id, last)) = new.last() {
            newest = *id;
            let counts = [Kind::MELEE, Kind::RANGED, Kind::SIEGE]
                .map(|kind| new.iter().filter(|new| new.1.kind == kind).count());
            waves.push((frame.tick, counts, last.hp));
        }
    }
    // A melee minion has 14 more health after the first minute.
    assert_eq!(waves, [(100, [3, 2, 0], 320), (400, [3, 2, 0], 320), (700, [3, 2, 1], 334)]);
    game.check();
}

#[test]
fn minions_pass_their_towers_meet_in_the_middle_and_do_not_pile_up() {
    let mut game = far_apart(Yard::new().rule("first_wave_seconds", 0.1).rule("wave_melee", 8));
    game.run_ticks(330);
    let melee: Vec<_> = (0..2).flat_map(|team| game.seen(0, team, Kind::MELEE)).map(|(_, row)| row).collect();
    assert!(melee.len() > 8 && melee.iter().any(|minion| minion.hp < minion.hp_max));
    for (index, minion) in melee.iter().enumerate() {
        assert!((minion.x - 3050).abs() < 400, "{melee:?}");
        // They touch at 52.
        assert!(melee[..index].iter().all(|other| other.position().distance(minion.position()) >= 30), "{melee:?}");
    }
    game.check();
}

#[test]
fn the_last_hit_earns_gold_and_those_nearby_share_experience() {
    let yard = Yard::new().rule("first_wave_seconds", 0.1).rule("wave_melee", 1).rule("wave_ranged", 0);
    let mut game = yard.start(&[(0, open(3000)), (0, open(3500)), (1, open(500))]);
    let (minion, _) = game.run_ticks(1).seen(2, 1, Kind::MELEE)[0];
    game.edit_body(minion, |body| (body.at, body.hp) = (open(3100).scaled(1000, 1), 95_000));
    game.run_ticks(1).order(0, &Attack { target: minion }).run_ticks(5);
    assert_eq!([0, 1].map(|player| game.mine::<OwnRow>(player)).map(|own| (own.gold, own.xp)), [(522, 22), (500, 22)]);
    assert_eq!((game.mine::<HeroRow>(0).last_hits, game.mine::<OwnRow>(0).bounty), (1, 22));
    assert_eq!(game.changes(40, |game| game.frame(0).row::<BodyRow>(minion).is_some()), [(31, false)]);
    game.check();
}

#[test]
fn structures_fall_in_order_and_the_base_wins() {
    let mut game = far_apart(
        Yard::new().set(HEROES[0], "attack", 1050).set(HEROES[0], "attack_speed", 5).set(HEROES[0], "hp", 9000),
    );
    let kinds = [Kind::OUTER_TOWER, Kind::MIDDLE_TOWER, Kind::INNER_TOWER, Kind::BASE];
    let structures = kinds.map(|kind| game.seen(0, 1, kind).remove(0));
    let healths: [&[u32]; 4] = [&[0], &[980, 0], &[2000, 1000, 0], &[4000, 3000, 2000, 1000, 0]];
    for (index, (target, row)) in structures.iter().cloned().enumerate() {
        // No levels, so that the attack stays 1050.
        game.edit_hero(0, |hero| (hero.xp, hero.stale) = (0, true));
        game.put(0, row.position() + Point(0, 190));
        for (behind, _) in &structures[index + 1..] {
            assert_eq!(game.refused(0, &Attack { target: *behind }), Refused::PROTECTED);
        }
        game.order(0, &Attack { target });
        let hits = game.changes(40, |game| game.frame(0).row::<BodyRow>(target).unwrap().hp);
        assert_eq!(hits.iter().map(|(_, hp)| *hp).collect::<Vec<_>>(), healths[index]);
        if index < 3 {
            game.order(0, &Stop {});
        }
    }
    assert_eq!((game.result().unwrap().winner, game.mine::<OwnRow>(0).gold), (Some(0), 500 + 100 + 125 + 150));
    assert_eq!(game.spectator_frame().row::<MatchRow>(0).unwrap().ending, Ending::BASE);
    game.check();
}

#[test]
fn structures_take_more_damage_each_minute() {
    let yard = Yard::new().rule("structure_damage_percent", 25).rule("structure_damage_percent_per_minute", 50);
    let mut game = far_apart(yard);
    let tower = game.seen(0, 1, Kind::OUTER_TOWER)[0].0;
    let health = |game: &Game| game.frame(0).row::<BodyRow>(tower).unwrap().hp;
    // A quarter of 100 - 20, and then three quarters.
    for left in [980, 920] {
        game.put(0, OUTER_TOWERS[1] + Point(0, 190));
        assert_eq!(health(game.order(0, &Attack { target: tower }).run_ticks(10)), left);
        game.order(0, &Stop {}).put(0, open(500));
        game.run_ticks(1800);
    }
    game.check();
}

#[test]
fn each_tier_of_tower_hits_harder() {
    let places = [3850, 4450, 5050].map(|x| (0, Point(x, 750)));
    let mut game = Yard::new().start(&places);
    game.run_ticks(24);
    assert_eq!([0, 1, 2].map(|player| 500 - game.hp(player)), [100 - 20, 150 - 20, 200 - 20]);
    game.check();
}

#[test]
fn a_tower_prefers_minions_until_a_hero_attacks_a_hero() {
    let yard = Yard::new().rule("first_wave_seconds", 0.1).rule("wave_melee", 1).rule("wave_ranged", 0);
    let tower_at = OUTER_TOWERS[1];
    let mut game = yard.start(&[(0, open(3000)), (1, tower_at + Point(-100, 400))]);
    let (minion, tower) = (game.run_ticks(1).seen(0, 0, Kind::MELEE)[0].0, game.seen(0, 1, Kind::OUTER_TOWER)[0].0);
    game.edit_body(minion, |body| body.at = (tower_at - Point(500, 0)).scaled(1000, 1));
    game.put(0, tower_at + Point(0, 400));
    let shoots = |game: &Game| game.frame(0).row::<StrikeRow>(tower).unwrap().target;
    assert_eq!(shoots(game.run_ticks(10)), minion);
    assert_eq!(shoots(game.order(0, &Attack { target: 2 }).run_ticks(30)), 1);
    game.check();
}

#[test]
fn a_camp_fights_back_gives_up_heals_and_respawns() {
    let yard = Yard::new().rule("monster_respawn_seconds", 1).rule("leash_range", 200);
    let mut game = yard.start(&[(0, CAMP + Point(-110, 50)), (1, open(500))]);
    let monsters = game.seen(0, NEUTRAL, Kind::MONSTER);
    let (first, health) = (monsters[0].0, |game: &Game| game.frame(0).row::<BodyRow>(monsters[0].0).unwrap().hp);
    assert_eq!(game.run_ticks(10).hp(0), 500);
    game.order(0, &Attack { target: first }).run_ticks(15);
    // 100 - 8 on it, and 42 - 20 from each of the two.
    assert_eq!((health(&game), game.hp(0)), (380 - 92, 500 - 44));
    game.order(0, &Move { to: CAMP - Point(700, 0) }).run_ticks(80);
    assert_eq!(game.seen(0, NEUTRAL, Kind::MONSTER), monsters);
    game.wound(first, 1);
    game.order(0, &Attack { target: first }).run_until(90, |game| health(game) == 0);
    assert_eq!((game.mine::<OwnRow>(0).gold, game.mine::<OwnRow>(0).xp), (535, 55));
    assert_eq!(game.changes(31, health), [(30, 380)]);
    game.check();
}
