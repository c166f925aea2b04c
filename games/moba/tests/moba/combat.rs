//! Basic attacks, kills and what they earn. Players 0, 1 and 2 are units 1, 2 and 3.

use crate::yard::*;

#[test]
fn the_reference_hero_kills_its_twin_in_seven_hits() {
    let mut game = Yard::new().duel(100);
    game.order(0, &Attack { target: 2 });
    // 100 - 20 a hit, one a second, each landing after a swing of 0.15 s.
    let hits = [(5, 420), (35, 340), (65, 260), (95, 180), (125, 100), (155, 20), (185, 0)];
    assert_eq!(game.changes(190, |game| game.hp(1)), hits);
    game.check();
}

#[test]
fn an_attack_deals_at_least_one_and_negative_armour_adds() {
    let mut game = Yard::new().set(HEROES[0], "defense", 500).set(HEROES[1], "defense", -10.5).duel(100);
    game.send(0, &Attack { target: 2 });
    game.order(1, &Attack { target: 1 });
    // 500 - 110.5 shows rounded up.
    assert_eq!(game.changes(40, |game| (game.hp(0), game.hp(1))), [(5, (499, 390)), (35, (498, 279))]);
    game.check();
}

#[test]
fn an_attacker_walks_into_range_and_its_shot_takes_time() {
    let mut game = Yard::new().set(HEROES[0], "attack_range", 565).duel(900);
    game.order(0, &Attack { target: 2 });
    // The target's edge is 865 away, so it takes 28 steps of 11. The shot flies 592 at 50 a tick.
    assert_eq!(game.changes(45, |game| game.hp(1)), [(27 + 12, 420)]);
    assert_eq!((game.at(0), game.mine::<StrikeRow>(0).flight_ticks), (open(3308), 12));
    game.check();
}

#[test]
fn giving_the_order_again_does_not_attack_sooner() {
    let mut game = Yard::new().duel(100);
    for _ in 0..30 {
        game.order(0, &Attack { target: 2 });
    }
    assert_eq!(game.hp(1), 420);
    game.check();
}

#[test]
fn twins_that_strike_together_die_together() {
    let mut game = Yard::new().duel(100);
    [1, 2].into_iter().for_each(|unit| game.wound(unit, 80));
    game.send(0, &Attack { target: 2 });
    game.order(1, &Attack { target: 1 }).run_ticks(5);
    assert_eq!((game.hp(0), game.hp(1), game.frame(0).row::<MatchRow>(0).unwrap().kills), (0, 0, [1, 1]));
    game.check();
}

#[test]
fn a_kill_pays_the_killer_and_the_helper_and_the_victim_comes_back() {
    let players = [(0, open(2900)), (1, open(3000)), (0, open(3100)), (0, open(3900)), (0, open(1500))];
    let mut game = Yard::new().rule("respawn_seconds", 1).start(&players);
    game.wound(2, 160);
    game.order(2, &Attack { target: 2 }).order(0, &Attack { target: 2 }).run_ticks(5);
    let died = game.tick();
    let earned = [0, 2, 3, 4].map(|player| game.mine::<OwnRow>(player)).map(|own| (own.gold - 500, own.xp));
    // The bystander within 1000 shares the 240 experience, and the one far away does not.
    assert_eq!(earned, [(250, 80), (100, 80), (0, 80), (0, 0)]);
    let scores = [0, 1, 2].map(|player| game.mine::<PlayerRow>(player)).map(|row| (row.kills, row.deaths, row.assists));
    assert_eq!(scores, [(1, 0, 0), (0, 1, 0), (0, 0, 1)]);
    let feed = game.spectator_frame().row::<FeedRow>(0).unwrap();
    assert_eq!((feed.count, feed.ticks[0], feed.victims[0], feed.killers[0], feed.helpers[0]), (1, died, 2, 1, 1 << 3));
    assert_eq!(game.mine::<PlayerRow>(1).respawn_tick, died + 30);
    assert_eq!(game.changes(31, |game| (game.hp(1), game.at(1))), [(30, (500, Point(5950, 250)))]);
    game.check();
}

#[test]
fn a_kill_pays_less_to_the_team_that_leads_and_more_to_the_one_behind() {
    let mut game = Yard::new().rule("lead_bounty_percent", 50).rule("respawn_seconds", 1).duel(100);
    let rewards = [0, 0, 0, 1, 1].map(|killer| {
        let (before, target) = (game.mine::<OwnRow>(killer), 2 - killer);
        (0..2).for_each(|player| game.put(player, open(3000 + 100 * player as i32)));
        game.wound(target, 1);
        game.run_ticks(1).order(killer, &Attack { target }).run_ticks(5).order(killer, &Stop {}).run_ticks(35);
        let after = game.mine::<OwnRow>(killer);
        (after.gold - before.gold, after.xp - before.xp)
    });
    assert_eq!(rewards, [(250, 240), (125, 120), (62, 60), (625, 600), (500, 480)]);
    game.check();
}

#[test]
fn a_hero_that_a_fountain_kills_counts_for_whoever_hurt_it_lately() {
    for (assist_seconds, kills) in [(10.0, 1), (0.2, 0)] {
        let mut game =
            Yard::new().rule("assist_seconds", assist_seconds).start(&[(0, Point(150, 250)), (1, Point(150, 350))]);
        game.wound(2, 80 + 125);
        // The blow lands in tick 8, and the fountain takes a quarter of 500 in tick 30.
        game.order(0, &Attack { target: 2 }).run_ticks(27);
        assert_eq!((game.hp(1), game.mine::<PlayerRow>(0).kills), (0, kills));
        game.check();
    }
}

#[test]
fn levels_raise_stats_and_open_ranks() {
    let mut game = Yard::new().duel(900);
    assert_eq!(game.refused(0, &Raise { slot: 1 }), Refused::NO_POINTS);
    // Level 3 takes 200 + 250.
    game.edit_hero(0, |hero| hero.learn(449));
    assert_eq!((game.mine::<HeroRow>(0).level, game.refused(0, &Raise { slot: 0 })), (2, Refused::RANK_CLOSED.into()));
    game.edit_hero(0, |hero| hero.learn(1));
    let (stats, hero) = (game.mine::<StatsRow>(0), game.mine::<HeroRow>(0));
    assert_eq!((hero.level, stats.attack, stats.defense, game.hp(0), hero.mana), (3, 110, 24, 560, 320));
    // Level 9 takes 200 + 250 + ... + 550 = 3000.
    game.edit_hero(0, |hero| hero.learn(2550));
    for _ in 0..4 {
        game.order(0, &Raise { slot: 0 });
    }
    assert_eq!(game.refused(0, &Raise { slot: 0 }), Refused::RANK_CLOSED);
    assert_eq!((game.mine::<OwnRow>(0).ranks, game.mine::<OwnRow>(0).points), ([5, 0, 0, 0], 4));
    game.check();
}

#[test]
fn each_second_brings_gold_and_regeneration_and_more_at_the_fountain() {
    let yard = Yard::new().rule("hp_regen_percent", 2).rule("mana_regen_percent", 1).rule("gold_per_second", 3);
    let mut game = yard.start(&[(0, Point(150, 250)), (1, open(3000))]);
    for player in 0..2 {
        game.wound(player + 1, 100);
        game.edit_hero(player, |hero| hero.mana = 0);
    }
    game.run_ticks(60 - game.tick());
    let state = |player| (game.hp(player), game.mine::<HeroRow>(player).mana, game.mine::<OwnRow>(player).gold);
    assert_eq!([state(0), state(1)], [(100 + 2 * 85, 2 * 48, 506), (100 + 2 * 10, 2 * 3, 506)]);
    game.check();
}
