//! Bots on the built-in data. `bench/modes/moba_sides.rs` plays them by the hundred.

use pulsegate::offline::{Game, Scenario};
use pulsegate::world::{Slot, Units};
use pulsegate_moba::Champion;

use crate::yard::*;

#[test]
fn bots_lane_shop_cast_and_finish_a_match() {
    let scenario = Scenario::new(&pulsegate_tests::built_in(), MODE).map("pipeline").tick_rate(10).bots_play();
    let mut game = scenario.slot(Slot::bot(0)).slot(Slot::bot(1)).start();
    let mut has_cast = [false; 2];
    while game.run_ticks(10).result().is_none() {
        for (index, seat) in [1, 2].into_iter().enumerate() {
            let hero = game.get::<Champion>(seat).unwrap();
            has_cast[index] |= hero.mana < hero.mana_max;
        }
    }
    let frame = game.spectator_frame();
    assert_eq!((frame.row::<MatchRow>(0).unwrap().ending, has_cast), (Ending::BASE, [true; 2]));
    assert!(frame.rows::<HeroRow>().all(|(_, hero)| hero.level >= 5 && hero.last_hits >= 10 && hero.items[1] != 0));
    game.check();
}

#[test]
fn a_wounded_bot_recalls_heals_and_sets_out_again() {
    let scenario = Scenario::new(&pulsegate_tests::built_in(), MODE).files(|files| *files = Yard::new().0);
    let mut game = scenario.tick_rate(10).bots_play().player(0, Some(1)).slot(Slot::bot(0)).start();
    let bot = |game: &Game| game.frame(0).row::<BodyRow>(2).unwrap();
    game.edit_body(2, |body| (body.at, body.hp) = (open(3000).scaled(1000, 1), 50_000));
    game.run_until(5, |game| bot(game).flags == Flag::RECALLING);
    assert_eq!(game.run_until(60, |game| bot(game).x < 500), 50);
    game.run_until(150, |game| bot(game).x > 1000);
    assert!(bot(&game).hp * 10 >= bot(&game).hp_max * 9);
    game.check();
}

#[test]
fn a_poor_bot_saves_for_good_items_and_sells_only_to_upgrade() {
    let scenario = Scenario::new(&pulsegate_tests::built_in(), MODE).map("pipeline").tick_rate(10).bots_play();
    let mut game = scenario.player(0, Some(1)).slot(Slot::bot(0)).start();
    let shop = game.read_briefing::<Briefing>().items;
    let mut prices_after = |visits, income| {
        for _ in 0..visits {
            game.edit(|world, room| {
                let bot = world.get::<Units>(room).unwrap().get(2).unwrap();
                world.get_mut::<Champion>(bot).unwrap().gold += income;
            });
            game.edit_body(2, |body| body.at = Point(350_000, 1_050_000));
            game.run_ticks(5);
        }
        let bag = game.get::<Champion>(2).unwrap().items;
        bag.map(|code| shop.iter().find(|item| item.code == code).map_or(0, |item| item.price))
    };
    let bag = prices_after(16, 270);
    assert!(bag[..2].iter().all(|price| (300..=400).contains(price)), "{bag:?}");
    assert!(bag[2..].iter().all(|price| *price >= 900), "{bag:?}");
    assert!(prices_after(2, 2200).iter().all(|price| *price >= 900));
}

#[test]
fn heroes_at_the_limits_of_the_table_play() {
    let least = "attack=0 defense=-100000 hp=1 mana=0 hp_growth=-10000 move_speed=50 attack_speed=0.1 attack_range=25 sight_range=100";
    let most = "attack=100000 defense=100000 hp=100000 mana=100000 move_speed=1000 attack_speed=10 attack_range=2000 sight_range=2000";
    let mut yard = Yard::new().rule("first_wave_seconds", 1).rule("time_limit_seconds", 60);
    for (path, fields) in HEROES.into_iter().zip([least, most]) {
        for (field, value) in fields.split(' ').filter_map(|pair| pair.split_once('=')) {
            yard = yard.set(path, field, value);
        }
    }
    let scenario =
        Scenario::new(&pulsegate_tests::built_in(), MODE).files(|files| *files = yard.0).tick_rate(10).bots_play();
    let mut game =
        scenario.slot(Slot { hero: Some(1), ..Slot::bot(0) }).slot(Slot { hero: Some(2), ..Slot::bot(1) }).start();
    game.run_until(600, |game| game.result().is_some());
    assert_eq!(game.result().unwrap().winner, Some(1));
    game.check();
}
