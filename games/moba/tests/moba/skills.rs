//! Each kind of effect, in a skill that is only data. Players 0, 1 and 2 are units 1, 2 and 3.

use pulsegate::offline::Game;

use crate::yard::*;

const HURT: &str = "{ kind = 'damage', amount = 50 }";

fn yard(cast: &str, effects: &str) -> Yard {
    Yard::new().skill(&format!("cast = '{cast}'\nmana = 100\ncooldown_seconds = 1\nrange = 500\neffects = [{effects}]"))
}

fn tooltip(game: &Game, rank: usize) -> String {
    serde_json::from_value::<Briefing>(game.briefing().clone()).unwrap().heroes[0].skills[0].tooltips[rank - 1].clone()
}

fn shapes(game: &Game, player: u32) -> Vec<u8> {
    let mut shapes: Vec<u8> = game.frame(player).rows::<SpellRow>().map(|(_, spell)| spell.shape).collect();
    shapes.sort();
    shapes
}

#[test]
fn damage_follows_the_rank_ignores_defence_and_costs_mana_and_a_cooldown() {
    let mut game =
        yard("target", "{ kind = 'damage', amount = [50, 70.5, 90, 110, 130], attack_percent = 10 }").duel(300);
    game.order(0, &cast_on(2));
    assert_eq!((game.hp(1), game.mine::<HeroRow>(0).mana), (500 - 50 - 10, 200));
    assert_eq!(shapes(&game, 1), [Shape::CAST, Shape::IMPACT]);
    game.edit_hero(0, |hero| hero.learn(450));
    game.order(0, &Raise { slot: 0 }).run_ticks(26);
    assert_eq!(game.refused(0, &cast_on(2)), Refused::COOLING_DOWN);
    // 440 - 70.5 - 11, rounded up.
    assert_eq!(game.order(0, &cast_on(2)).hp(1), 359);
    assert_eq!(tooltip(&game, 2), "Deals 70.5 damage plus 10% of attack.");
    game.check();
}

#[test]
fn a_caster_out_of_range_walks_closer_and_pays_then() {
    let mut game = yard("target", HURT).duel(645);
    game.order(0, &cast_on(2));
    // 645 - 35 - 500 is ten steps.
    assert_eq!(game.changes(15, |game| (game.hp(1), game.mine::<HeroRow>(0).mana)), [(9, (450, 200))]);
    assert_eq!(game.at(0), open(3110));
    game.check();
}

#[test]
fn a_hero_without_mana_casts_for_free() {
    let mut game = yard("target", HURT).set(HEROES[0], "mana", 0).duel(300);
    assert_eq!(game.order(0, &cast_on(2)).hp(1), 450);
    game.check();
}

#[test]
fn healing_stops_at_full_health() {
    let mut game = yard("self", "{ kind = 'heal', amount = 150 }").duel(300);
    game.wound(1, 300);
    assert_eq!(game.order(0, &Cast::default()).run_ticks(30).hp(0), 450);
    assert_eq!(game.order(0, &Cast::default()).hp(0), 500);
    game.check();
}

#[test]
fn a_shield_absorbs_until_it_is_spent_or_ends() {
    for (seconds, hp) in [(2, 500 - 60), (1, 500 - 80)] {
        let mut game = yard("self", &format!("{{ kind = 'shield', amount = 100, seconds = {seconds} }}")).duel(100);
        game.order(0, &Cast::default()).order(1, &Attack { target: 1 }).run_ticks(5);
        assert_eq!((game.hp(0), game.mine::<BodyRow>(0).shield), (500, 20));
        assert_eq!(game.run_ticks(30).hp(0), hp);
        game.check();
    }
}

#[test]
fn the_strongest_slow_counts() {
    let slow = "{ kind = 'slow', percent = [20, 50, 50, 50, 50], seconds = 1 }";
    let mut game = yard("target", slow).start(&[(0, open(2800)), (1, open(3000)), (0, open(2700))]);
    game.edit_hero(0, |hero| hero.ranks[0] = 2);
    game.send(0, &cast_on(2));
    game.order(2, &cast_on(2)).order(1, &Move { to: open(4000) }).run_ticks(39);
    // 30 steps of 5.5, then 10 of 11.
    assert_eq!(game.at(1), open(3000 + 165 + 110));
    game.check();
}

#[test]
fn a_stun_stops_walking_attacking_and_casting() {
    let mut game = yard("target", "{ kind = 'stun', seconds = 1 }").duel(100);
    game.order(0, &cast_on(2));
    assert_eq!(game.refused(1, &cast_on(1)), Refused::STUNNED);
    game.order(1, &Move { to: open(4000) }).run_ticks(9).order(1, &Attack { target: 1 });
    // Twelve of its thirty ticks are over.
    assert_eq!(game.changes(30, |game| game.hp(0)), [(18 + 1 + 5, 420)]);
    assert_eq!(game.at(1), open(3100));
    game.check();
}

#[test]
fn a_stat_change_is_renewed_and_does_not_stack() {
    let mut game = yard("self", "{ kind = 'stat', stat = 'attack_speed', amount = 50, seconds = 2 }").duel(300);
    game.order(0, &Cast::default()).run_ticks(29).order(0, &Cast::default());
    assert_eq!((game.mine::<StatsRow>(0).attack_ticks, game.mine::<BodyRow>(0).flags), (20, Flag::BOOSTED));
    assert_eq!(game.changes(70, |game| game.mine::<StatsRow>(0).attack_ticks), [(60, 30)]);
    assert_eq!(tooltip(&game, 1), "Gives +50% attack speed for 2 s.");
    game.check();
}

#[test]
fn a_dash_crosses_a_wall_goes_no_further_than_its_range_and_strikes_on_arrival() {
    let dash =
        format!("{{ kind = 'dash', speed = 1500, effects = [{{ kind = 'area', radius = 100, effects = [{HURT}] }}] }}");
    let mut game = yard("point", &dash).start(&[(0, open(800)), (1, open(1400))]);
    game.order(0, &cast_at(open(3000)));
    assert_eq!(game.changes(15, |game| game.hp(1)), [(10, 450)]);
    assert_eq!(game.at(0), open(1300));
    assert_eq!(tooltip(&game, 1), "Dashes to the point, then to each enemy within 100, deals 50 damage.");
    game.check();
}

#[test]
fn a_projectile_hits_the_first_in_line_or_pierces_and_can_miss() {
    let players =
        [(0, open(3000)), (0, open(3100)), (1, open(3200)), (1, open(3400)), (1, Point(3300, 1900)), (1, open(3600))];
    for (pierces, healths) in [(false, [500, 450, 500, 500, 500]), (true, [500, 450, 450, 500, 500])] {
        let shot =
            format!("{{ kind = 'projectile', speed = 9000, radius = 50, pierces = {pierces}, effects = [{HURT}] }}");
        let mut game = yard("point", &shot).start(&players);
        game.order(0, &cast_at(open(3010))).run_ticks(3);
        assert_eq!([1, 2, 3, 4, 5].map(|player| game.hp(player)), healths);
        game.check();
    }
}

#[test]
fn a_projectile_at_a_unit_follows_it() {
    let mut game =
        yard("target", &format!("{{ kind = 'projectile', speed = 930, radius = 20, effects = [{HURT}] }}")).duel(435);
    game.order(0, &cast_on(2));
    game.send(1, &Move { to: open(5000) });
    // It gains 31 - 11 a tick on an edge 400 away.
    assert_eq!(game.changes(25, |game| game.hp(1)), [(20, 450)]);
    game.check();
}

#[test]
fn an_area_warns_then_strikes_those_that_its_filter_admits() {
    let area =
        format!("{{ kind = 'area', radius = 200, delay_seconds = 0.5, targets = 'enemy_heroes', effects = [{HURT}] }}");
    let near = |x| CAMP + Point(x, 0);
    let mut game = yard("point", &area).start(&[(0, near(-100)), (1, near(235)), (1, near(-236))]);
    game.order(0, &cast_at(CAMP)).run_ticks(14);
    assert_eq!((shapes(&game, 1), game.hp(1)), (vec![Shape::WARNING], 500));
    game.run_ticks(1);
    assert_eq!((shapes(&game, 1), [0, 1, 2].map(|player| game.hp(player))), (vec![Shape::BLAST], [500, 450, 500]));
    assert!(game.seen(0, NEUTRAL, Kind::MONSTER).iter().all(|(_, monster)| monster.hp == monster.hp_max));
    game.check();
}

#[test]
fn an_effect_over_time_pulses_and_can_feed_its_caster() {
    let drain = format!("{HURT}, {{ kind = 'on_caster', effects = [{{ kind = 'heal', amount = 5 }}] }}");
    let mut game =
        yard("target", &format!("{{ kind = 'over_time', seconds = 1.5, every_seconds = 0.5, effects = [{drain}] }}"))
            .duel(300);
    game.wound(1, 100);
    game.order(0, &cast_on(2));
    let pulses = [(15, (105, 450)), (30, (110, 400)), (45, (115, 350))];
    assert_eq!(game.changes(65, |game| (game.hp(0), game.hp(1))), pulses);
    assert_eq!(tooltip(&game, 1), "Every 0.5 s for 1.5 s, deals 50 damage and for the caster, restores 5 health.");
    game.check();
}

#[test]
fn a_passive_skill_changes_stats_for_good_and_works_by_itself() {
    let effects = "[{ kind = 'stat', stat = 'defense', amount = 7 }, { kind = 'heal', amount = 10 }]";
    let mut game = Yard::new().skill(&format!("cast = 'passive'\ncooldown_seconds = 1\neffects = {effects}")).duel(300);
    game.wound(1, 100);
    assert_eq!(game.changes(65, |game| game.hp(0)), [(30, 110), (60, 120)]);
    assert_eq!((game.mine::<StatsRow>(0).defense, game.refused(0, &Cast::default())), (27, Refused::PASSIVE.into()));
    assert_eq!(tooltip(&game, 1), "Always gives +7 defence. Every 1 s, restores 10 health.");
    game.check();
}

#[test]
fn a_skill_on_attack_adds_to_a_hit_once_in_its_cooldown() {
    let mut game =
        Yard::new().skill(&format!("cast = 'on_attack'\ncooldown_seconds = 1.5\neffects = [{HURT}]")).duel(100);
    game.order(0, &Attack { target: 2 });
    assert_eq!(game.changes(70, |game| game.hp(1)), [(5, 370), (35, 290), (65, 160)]);
    game.check();
}

#[test]
fn an_edit_in_mid_flight_takes_effect_but_a_new_map_does_not() {
    let mut game =
        yard("target", &format!("{{ kind = 'projectile', speed = 300, radius = 20, effects = [{HURT}] }}")).duel(400);
    game.order(0, &cast_on(2));
    let edited = yard("self", HURT).set(HEROES[0], "attack", 123);
    game.offer_data(|files| *files = edited.0).unwrap();
    assert_eq!((game.run_ticks(60).mine::<StatsRow>(0).attack, game.hp(1)), (123, 500));
    assert_eq!(game.offer_data(|files| *files = Yard::new().set(MAP, "cell", 90).0), Err("its map has changed".into()));
    game.check();
}

#[test]
fn the_skill_in_the_manual_works_as_it_says() {
    let manual = include_str!("../../README.md");
    let mut yard = Yard::new();
    yard.0.insert(SKILL, manual.split("```toml").nth(1).unwrap().split("```").next().unwrap());
    let mut game = yard.duel(600);
    game.order(0, &cast_at(open(3600))).run_ticks(15);
    assert_eq!((game.hp(1), game.mine::<StatsRow>(1).move_speed), (430, 231));
    assert!(manual.replace('\n', " ").contains(&tooltip(&game, 1)));
    game.check();
}
