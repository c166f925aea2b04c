//! Buying and selling. A keyboard gives 12 attack and a memory stick 120 health, for 350 gold each.

use crate::yard::*;

const KEYBOARD: Buy = Buy { item: 1 };
const MEMORY_STICK: Buy = Buy { item: 3 };

#[test]
fn items_add_stats_and_sell_for_less() {
    let mut game = Yard::new().rule("starting_gold", 1049).start(&[(0, Point(150, 700)), (1, open(3000))]);
    game.order(0, &KEYBOARD).order(0, &MEMORY_STICK);
    assert_eq!(
        (game.mine::<StatsRow>(0).attack, game.hp(0), game.mine::<HeroRow>(0).items),
        (112, 620, [1, 3, 0, 0, 0, 0])
    );
    assert_eq!(game.refused(0, &KEYBOARD), Refused::NO_GOLD);
    game.order(0, &Sell { slot: 1 });
    assert_eq!((game.hp(0), game.mine::<OwnRow>(0).gold), (500, 349 + 210));
    assert_eq!(game.refused(0, &Sell { slot: 1 }), Refused::NO_SUCH_SLOT);
    game.check();
}

#[test]
fn the_shop_serves_the_dead_and_those_at_their_own_fountain_until_the_bag_is_full() {
    let mut game = Yard::new().rule("starting_gold", 9000).start(&[(0, Point(150, 701)), (1, Point(150, 600))]);
    assert_eq!([0, 1].map(|player| game.refused(player, &KEYBOARD)), [Refused::NOT_AT_SHOP; 2]);
    game.wound(2, 1);
    game.order(0, &Attack { target: 2 }).run_ticks(5);
    for _ in 0..6 {
        game.order(1, &MEMORY_STICK);
    }
    assert_eq!((game.refused(1, &KEYBOARD), game.hp(1)), (Refused::BAG_FULL.into(), 0));
    game.check();
}
