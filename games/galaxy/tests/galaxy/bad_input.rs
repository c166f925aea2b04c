use pulsegate_shared::protocol::Refusal;

use super::*;

/// With cycles so far apart that only requests change anything.
fn still() -> Game {
    corporations(|files| set(files, UNIVERSE, "cycle_seconds", 3600))
}

#[track_caller]
fn refuses<C: Command>(game: &mut Game, player: u32, command: C, code: &str) {
    let views = |game: &Game| [0, 1, 2].map(|player| game.frame(player).views);
    let before = views(game);
    assert_eq!(refusal(game, player, &command), code);
    assert!(views(game) == before, "a refused request has changed something");
}

#[test]
fn zero_negative_and_overflowing_amounts_are_refused() {
    let mut game = still();
    game.request(0, &Enlist {}).unwrap();
    let ((colony, star), to, good) = (home(&game, 0), home(&game, 1).1, IRON);
    for bad in [0, -1, i64::MIN, AMOUNT_MAX + 1, 1 << 32 | 1, i64::MAX] {
        for side in [Side::Buy, Side::Sell] {
            refuses(&mut game, 0, Trade { star, good, side, amount: bad, price: 1 }, refused::BAD_AMOUNT);
            refuses(&mut game, 0, Trade { star, good, side, amount: 1, price: bad }, refused::BAD_AMOUNT);
        }
        refuses(&mut game, 0, Produce { colony, blueprint: 1, batches: bad, grade: 0 }, refused::BAD_AMOUNT);
        refuses(&mut game, 0, Haul { from: star, to, good, amount: bad }, refused::BAD_AMOUNT);
        refuses(&mut game, 0, Post { colony, good, amount: bad, reward: 1 }, refused::BAD_AMOUNT);
        refuses(&mut game, 0, Post { colony, good, amount: 1, reward: bad }, refused::BAD_AMOUNT);
        refuses(&mut game, 0, Load { good, amount: bad, aboard: true }, refused::BAD_AMOUNT);
    }
    let most = Trade { star, good, side: Side::Buy, amount: AMOUNT_MAX, price: AMOUNT_MAX };
    refuses(&mut game, 0, most, refused::NO_CREDITS);
    refuses(&mut game, 0, Produce { colony, blueprint: 1, batches: AMOUNT_MAX, grade: 0 }, refused::NO_GOODS);
    refuses(&mut game, 0, Assign { colony, slot: 0, people: -1 }, refused::BAD_AMOUNT);
    refuses(&mut game, 0, Assign { colony, slot: 0, people: 61 }, refused::NO_PEOPLE);
    refuses(
        &mut game,
        0,
        DefineRole { slot: 0, name: "All".into(), effort: [255; 5], resource: 0 },
        refused::BAD_AMOUNT,
    );
    refuses(&mut game, 0, Load { good, amount: 61, aboard: true }, Refusal::FULL);
    finish(game);
}

#[test]
fn nothing_is_spent_twice_and_nobody_commands_what_is_anothers() {
    let mut game = still();
    let ((colony, star), to, good) = (home(&game, 0), home(&game, 1).1, IRON);
    let sale = Trade { star, good, side: Side::Sell, amount: 80, price: 999 };
    let order = game.request(0, &sale).unwrap().order.unwrap();
    refuses(&mut game, 0, sale.clone(), refused::NO_GOODS);
    refuses(&mut game, 0, Haul { from: star, to, good, amount: 1 }, refused::NO_GOODS);
    refuses(&mut game, 0, Build { colony, building: 2 }, refused::NO_GOODS);
    refuses(&mut game, 0, Trade { side: Side::Buy, amount: 1, ..sale }, refused::OWN_ORDER);
    refuses(&mut game, 1, Cancel { unit: order }, refused::NOT_YOURS);
    game.request(0, &Cancel { unit: order }).unwrap();
    refuses(&mut game, 0, Cancel { unit: order }, Refusal::NOT_FOUND);
    refuses(&mut game, 1, sale.clone(), refused::NO_GOODS);
    refuses(&mut game, 2, sale, refused::NEWCOMER);
    refuses(&mut game, 1, Build { colony, building: 2 }, refused::NOT_YOURS);
    refuses(&mut game, 1, Assign { colony, slot: 0, people: 0 }, refused::NOT_YOURS);
    refuses(&mut game, 1, Produce { colony, blueprint: 1, batches: 1, grade: 0 }, refused::NOT_YOURS);
    refuses(&mut game, 1, Settle { colony, star }, refused::NOT_YOURS);
    refuses(&mut game, 1, Post { colony, good, amount: 1, reward: 1 }, refused::NOT_YOURS);
    let bid = Trade { star, good, side: Side::Buy, amount: 10_000, price: 5 };
    game.request(1, &bid).unwrap();
    refuses(&mut game, 1, bid, refused::NO_CREDITS);
    refuses(&mut game, 0, Found { name: "Again".into() }, refused::ALREADY_DONE);
    refuses(&mut game, 2, Found { name: "ACME".into() }, Refusal::NAME_TAKEN);
    refuses(&mut game, 2, Found { name: "A\u{202e}B".into() }, Refusal::BAD_NAME);
    finish(game);
}

#[test]
fn what_does_not_exist_is_refused() {
    let mut game = still();
    game.request(0, &Enlist {}).unwrap();
    let ((colony, star), missing) = (home(&game, 0), Refusal::NOT_FOUND);
    for good in [0, IRON + 1, IRON + 256 * 3, Good::MAX] {
        refuses(&mut game, 0, Trade { star, good, side: Side::Buy, amount: 1, price: 1 }, missing);
        refuses(&mut game, 0, ReadBook { star, good }, missing);
    }
    for unit in [0, colony, game.seat(0), u32::MAX] {
        refuses(&mut game, 0, Cancel { unit }, missing);
        refuses(&mut game, 0, Take { contract: unit }, missing);
    }
    refuses(&mut game, 0, ReadChart { page: u32::MAX }, missing);
    refuses(&mut game, 0, ReadZone { star: 40 }, missing);
    refuses(&mut game, 0, Watch { star: Some(u32::MAX) }, missing);
    refuses(&mut game, 0, Settle { colony, star: u32::MAX }, refused::TOO_FAR);
    refuses(&mut game, 0, Haul { from: star, to: u32::MAX, good: IRON, amount: 1 }, refused::NO_MARKET);
    refuses(&mut game, 0, Assign { colony, slot: 255, people: 1 }, missing);
    refuses(&mut game, 0, Produce { colony, blueprint: 1, batches: 1, grade: 3 }, missing);
    refuses(&mut game, 0, Fit { hardpoint: 6, good: 0 }, missing);
    refuses(&mut game, 0, Fit { hardpoint: 0, good: IRON }, missing);
}
