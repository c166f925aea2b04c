use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// With cycles so far apart that nothing is gathered or used up.
fn still() -> Game {
    newcomers(|files| set(files, UNIVERSE, "cycle_seconds", 3600))
}

fn iron(star: StarId, side: Side, amount: i64, price: i64) -> Trade {
    Trade { star, good: IRON, side, amount, price }
}

#[test]
fn a_grant_buys_at_the_usual_price_and_no_dearer() {
    let mut game = still();
    let star = home(&game, 0).1;
    game.request(0, &iron(star, Side::Sell, 1, 2000)).unwrap();
    assert_eq!(refusal(&mut game, 1, &iron(star, Side::Buy, 1, 2000)), refused::UNEARNED);
    assert_eq!(refusal(&mut game, 1, &iron(star, Side::Buy, 100, 11)), refused::UNEARNED, "nor may it wait");
    game.request(2, &Enlist {}).unwrap();
    assert_eq!(refusal(&mut game, 2, &iron(star, Side::Buy, 1, 300)), refused::UNEARNED);

    // Above any bid of the colony's, and yet the usual price.
    game.offer_data(|files| {
        files.insert(
            "galaxy/items.toml",
            files.get("galaxy/items.toml").unwrap().replacen("demand = 20", "demand = 0", 1),
        )
    })
    .unwrap();
    game.request(0, &iron(star, Side::Sell, 50, 10)).unwrap();
    let traded = game.request(1, &iron(star, Side::Buy, 51, 30)).unwrap();
    assert_eq!((traded, credits(&game, 1)), (Traded { amount: 50, credits: 500, order: None }, 1500));
    assert!(game.events::<Bulletin>(1).last().unwrap().text.starts_with("The rest of your order is dropped."));

    // Nor do the goods go back for less.
    assert_eq!(refusal(&mut game, 1, &iron(star, Side::Sell, 50, 1)), refused::UNEARNED);
    game.request(0, &iron(star, Side::Buy, 50, 1)).unwrap();
    assert_eq!(refusal(&mut game, 1, &iron(star, Side::Sell, 50, 1)), refused::UNEARNED);
    assert_eq!(credits(&game, 0), 2500 - 50);
    finish(game);
}

#[test]
fn a_grant_does_not_pass_by_contract() {
    let mut game = still();
    let ((colony, star), other) = (home(&game, 0), home(&game, 1).0);
    for good in [0, IRON] {
        assert_eq!(refusal(&mut game, 0, &Post { colony, good, amount: 1, reward: 2000 }), refused::UNEARNED);
    }
    game.request(0, &Post { colony, good: IRON, amount: 5, reward: 50 }).unwrap();

    game.request(2, &Enlist {}).unwrap();
    let ship = own::<ShipRow>(&game, 2).1;
    let (host, colony) = if ship.star == star { (0, colony) } else { (1, other) };
    let contract = game.request(host, &Post { colony, good: ship.gear[0], amount: 1, reward: 1 }).unwrap().unit;
    game.request(2, &Fit { hardpoint: 0, good: 0 }).unwrap();
    game.request(2, &Take { contract }).unwrap();
    assert_eq!(refusal(&mut game, 2, &Deliver { contract }), refused::UNEARNED);
    finish(game);
}

#[test]
fn what_has_been_earned_can_be_given_away_once() {
    let mut game = newcomers(|_| {});
    let (colony, star) = home(&game, 0);
    let bounty = |reward| Post { colony, good: 0, amount: 1, reward };
    game.run_ticks(100 * CYCLE_TICKS);
    assert_eq!(refusal(&mut game, 0, &bounty(1)), refused::UNEARNED, "waiting frees none of the credits");
    let earned = game.request(0, &iron(star, Side::Sell, 100, 1)).unwrap().credits as i64;
    assert_eq!(refusal(&mut game, 0, &bounty(earned + 1)), refused::UNEARNED);
    let unit = game.request(0, &bounty(earned)).unwrap().unit;
    assert_eq!(refusal(&mut game, 0, &iron(star, Side::Buy, 1, 11)), refused::UNEARNED, "it is promised");
    game.request(0, &Cancel { unit }).unwrap();
    game.request(0, &iron(star, Side::Buy, 1, 10 + earned)).unwrap();
    assert_eq!(refusal(&mut game, 0, &bounty(1)), refused::UNEARNED);
    finish(game);
}

#[test]
fn no_run_of_deals_between_newcomers_makes_one_of_them_richer() {
    // Colonies buy nothing here, so all that anyone could gain is another's.
    let mut game = newcomers(|files| {
        set(files, UNIVERSE, "cycle_seconds", 3600);
        let items = files.get("galaxy/items.toml").unwrap().lines();
        let items: Vec<_> = items.map(|line| if line.starts_with("demand") { "demand = 0" } else { line }).collect();
        files.insert("galaxy/items.toml", items.join("\n"));
    });
    let (colony, star) = home(&game, 0);
    (0..3).for_each(|player| _ = game.request(player, &Enlist {}).unwrap());
    let worth = |game: &Game, player| {
        let frame = game.frame(player);
        let stocks = frame.rows::<StockRow>().map(|(_, stock)| u64::from(stock.amounts[usize::from(IRON)]) * 10);
        let bids = frame.rows::<OrderRow>().filter(|(_, it)| !it.sells).map(|(_, it)| u64::from(it.amount * it.price));
        let posted = frame.rows::<ContractRow>().filter(|_| player == 0).map(|(_, it)| u64::from(it.reward));
        credits(game, player) + stocks.chain(bids).chain(posted).sum::<u64>()
    };
    let (before, mut random, mut traded) = ([0, 1, 2].map(|it| worth(&game, it)), ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..600 {
        let (player, amount) = (random.random_range(0..3), random.random_range(1..30));
        let price = *[1, 9, 10, 10, 10, 11, 60].choose(&mut random).unwrap();
        let units: Vec<_> = game.frame(player).rows::<OrderRow>().map(|(unit, _)| unit).collect();
        match (random.random_range(0..8), units.choose(&mut random)) {
            (0, _) => {
                let post = Post { colony, good: IRON, amount, reward: amount * price };
                let Ok(Made { unit: contract }) = game.request(0, &post) else { continue };
                _ = game.request(player, &Take { contract });
                _ = game.request(player, &Deliver { contract });
            }
            (1..=3, Some(&unit)) => _ = game.request(player, &Cancel { unit }),
            (choice, _) => {
                let side = if choice % 2 == 0 { Side::Buy } else { Side::Sell };
                traded += game.request(player, &iron(star, side, amount, price)).map_or(0, |it| it.amount);
            }
        }
        assert_eq!([0, 1, 2].map(|it| worth(&game, it)), before);
    }
    assert!(traded > 100, "{traded}");
}

#[test]
fn founding_again_brings_no_second_grant_and_frees_none_of_the_first() {
    let mut game = newcomers(|files| {
        set(files, UNIVERSE, "epoch_seconds", 200);
        for (key, value) in [("raid_hull", 1_000_000), ("siege_percent", 1000), ("raid_gap", 200)] {
            set(files, RULES, key, value);
        }
    });
    game.run_until(1000, |game| count::<SettlementRow>(game, 2) == 1);
    let player = (count::<ColonyRow>(&game, 0) > 0).into();
    let colony = game.request(player, &Found { name: "Phoenix".into() }).unwrap().unit;
    assert_eq!(credits(&game, player), 2000);
    assert_eq!(refusal(&mut game, player, &Post { colony, good: 0, amount: 1, reward: 1 }), refused::UNEARNED);
}
