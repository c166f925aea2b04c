use std::collections::BTreeSet;

use super::*;

#[test]
fn a_job_reserves_its_ingredients_and_a_finer_grade_is_slower_and_dearer() {
    let mut game = corporations(|_| {});
    stop_gathering(&mut game, 0);
    let (colony, star) = home(&game, 0);
    let iron = stored(&game.frame(0), star, IRON);
    let order = |batches, grade| Produce { colony, blueprint: ALLOY_BLUEPRINT, batches, grade };
    let ticks = [0, 2].map(|grade| {
        game.request(0, &order(4, grade)).unwrap();
        game.run_until(200, |game| stored(&game.frame(0), star, ALLOY + Good::from(grade)) == 4)
    });
    assert!(ticks[0] <= 4 * CYCLE_TICKS && ticks[1] >= 15 * CYCLE_TICKS, "{ticks:?}");
    let job = game.request(0, &order(10, 2)).unwrap().unit;
    assert_eq!(stored(&game.frame(0), star, IRON), iron - 54);
    game.request(0, &Cancel { unit: job }).unwrap();
    assert_eq!(stored(&game.frame(0), star, IRON), iron - 24);
    let [plain, superb] = [ALLOY, ALLOY + 2].map(|good| game.request(0, &ReadBook { star, good }).unwrap().demand[0].0);
    assert!(superb > plain * 3 / 2, "{plain}, {superb}");
    finish(game);
}

#[test]
fn roles_research_and_buildings_go_on_while_their_owner_is_gone() {
    let mut game = corporations(|_| {});
    stop_gathering(&mut game, 0);
    let (colony, star) = home(&game, 0);
    game.request(0, &DefineRole { slot: 5, name: "Prospectors".into(), effort: [50, 0, 50, 0, 0], resource: 1 })
        .unwrap();
    game.request(0, &Assign { colony, slot: 5, people: 60 }).unwrap();
    assert_eq!(own::<ColonyRow>(&game, 0).1.output, [30, 10, 40, 10, 10]);
    let fuel = Produce { colony, blueprint: 3, batches: 1, grade: 0 };
    assert_eq!(refusal(&mut game, 0, &fuel), refused::LOCKED);
    assert_eq!(refusal(&mut game, 0, &Research { technology: 3 }), refused::LOCKED);
    game.request(0, &Research { technology: 1 }).unwrap();
    game.request(0, &Build { colony, building: 2 }).unwrap();
    let before = game.frame(0);
    game.leave(0).run_ticks(8 * CYCLE_TICKS).join(0).run_ticks(1);
    assert_eq!(own::<ColonyRow>(&game, 0).1.output[0], 37, "a mine adds a quarter");
    assert!(stored(&game.frame(0), star, IRON) > stored(&before, star, IRON));
    assert_eq!(stored(&game.frame(0), star, good(2, 0)), stored(&before, star, good(2, 0)));
    game.request(0, &fuel).unwrap();
    finish(game);
}

#[test]
fn orders_meet_by_price_then_age_at_the_resting_price() {
    let mut game = corporations(|_| {});
    let star = home(&game, 0).1;
    let order = |side, amount, price| Trade { star, good: IRON, side, amount, price };
    let [dear, older, newer] =
        [120, 100, 100].map(|price| game.request(0, &order(Side::Sell, 10, price)).unwrap().order);
    let traded = game.request(1, &order(Side::Buy, 15, 110)).unwrap();
    assert_eq!(traded, Traded { amount: 15, credits: 1500, order: None });
    let left = [dear, older, newer].map(|unit| game.frame(0).row::<OrderRow>(unit.unwrap()).map(|order| order.amount));
    assert_eq!(left, [Some(10), None, Some(5)]);
    let rest = game.request(1, &order(Side::Buy, 8, 110)).unwrap().order.unwrap();
    assert_eq!((credits(&game, 0), credits(&game, 1)), (52_000, 48_000 - 330));
    assert_eq!(game.request(0, &order(Side::Sell, 1, 1)).unwrap().credits, 110);
    game.request(1, &Cancel { unit: rest }).unwrap();
    assert_eq!((credits(&game, 1), stored(&game.frame(1), star, IRON)), (48_000 - 110, 21));
    let book = game.request(2, &ReadBook { star, good: IRON }).unwrap();
    assert_eq!((book.bids, book.asks), (vec![], vec![(120, 10)]));
    assert_eq!(book.history.iter().map(|(.., units)| units).sum::<u64>(), 21);
    game.run_ticks(6 * CYCLE_TICKS);
    let ranking = game.request(1, &ReadRanking {}).unwrap();
    assert_eq!((&*ranking.richest[0].name, ranking.place), ("Acme", Some(2)));
    finish(game);
}

#[test]
fn a_colonys_bids_fall_with_supply_and_rise_again_to_a_waiting_order() {
    let mut game = corporations(|files| set(files, RULES, "goods", "{ robot = 20 }"));
    let (star, good) = (home(&game, 0).1, good(10, 0));
    let top = game.request(0, &ReadBook { star, good }).unwrap().demand[0].0;
    assert_ne!(top, game.request(0, &ReadBook { star: home(&game, 1).1, good }).unwrap().demand[0].0);
    let sell = |amount, price| Trade { star, good, side: Side::Sell, amount, price };
    let traded = game.request(0, &sell(6, 1)).unwrap();
    assert!(traded.amount == 6 && traded.credits < 6 * u64::from(top), "{traded:?}");
    assert_eq!(game.request(0, &sell(1, top.into())).unwrap().amount, 0);
    game.run_until(100 * CYCLE_TICKS, |game| count::<OrderRow>(game, 0) == 0);
    assert_eq!(credits(&game, 0), 50_000 + traded.credits + u64::from(top));
    finish(game);
}

#[test]
fn settlers_found_a_linked_colony_and_a_haul_supplies_it() {
    let mut game = corporations(|_| {});
    stop_gathering(&mut game, 0);
    let (colony, from) = home(&game, 0);
    let to = free_neighbour(&mut game, from);
    let haul = Haul { from, to, good: IRON, amount: 50 };
    assert_eq!(refusal(&mut game, 0, &haul), refused::NO_MARKET);
    let settled = game.request(0, &Settle { colony, star: to }).unwrap().unit;
    assert_eq!(game.frame(2).row::<SettlementRow>(settled).unwrap().star, to);
    game.request(0, &haul).unwrap();
    assert_eq!(credits(&game, 0), 50_000 - 3000 - 5);
    assert_eq!(game.run_until(50, |game| stored(&game.frame(0), to, IRON) == 50), 2 * CYCLE_TICKS);
    finish(game);
}

#[test]
fn a_client_holds_its_own_affairs_what_is_public_and_the_zone_that_it_watches() {
    let mut game = corporations(|_| {});
    game.request(0, &Enlist {}).unwrap();
    game.request(0, &Launch {}).unwrap();
    let kinds = |frame: Frame| -> Vec<String> {
        let is_shown = |at: &usize| frame.views.iter().any(|(_, view)| !view.0[*at].is_empty());
        (0..frame.layout.0.len()).filter(is_shown).map(|at| frame.layout.0[at].name.to_string()).collect()
    };
    assert_eq!(kinds(game.frame(2)), ["epoch", "banner", "settlement"]);
    assert_eq!((count::<ColonyRow>(&game, 1), count::<PurseRow>(&game, 1), count::<ShipRow>(&game, 1)), (1, 1, 0));
    game.request(2, &Watch { star: Some(home(&game, 0).1) }).unwrap();
    assert_eq!(kinds(game.frame(2)), ["epoch", "banner", "settlement", "vessel"]);
    game.request(2, &Watch { star: Some(home(&game, 1).1) }).unwrap();
    assert_eq!(count::<VesselRow>(&game, 2), 0);
}

#[test]
fn a_resource_is_dearer_where_it_is_scarce_and_every_grade_has_a_bid() {
    let mut game = corporations(|files| set(files, UNIVERSE, "bot_corporations", 10));
    let chart = game.run_ticks(10).request(0, &ReadChart { page: 0 }).unwrap();
    let (crystal, markets) = (chart.resources[0], game.frame(0));
    let mut bids = Vec::new();
    for (_, SettlementRow { star, .. }) in markets.rows() {
        let quotes = game.request(0, &ReadMarket { star }).unwrap().quotes;
        let bid = |good| quotes.iter().find(|quote| quote.good == good).unwrap().bid.unwrap();
        assert!(bid(ALLOY) < bid(ALLOY + 1) && bid(ALLOY + 1) < bid(ALLOY + 2));
        let demand = game.request(0, &ReadBook { star, good: good(crystal, 0) }).unwrap().demand;
        bids.push((chart.stars[star as usize].richness[0], demand[0].0));
    }
    bids.sort();
    assert!(bids.is_sorted_by(|poor, rich| poor.1 >= rich.1) && bids[0].1 > bids[bids.len() - 1].1, "{bids:?}");
}

#[test]
fn first_steps_belong_to_the_account() {
    let mut game = corporations(|_| {});
    refusal(&mut game, 0, &Launch {});
    game.request(0, &Research { technology: 1 }).unwrap();
    game.request(1, &SkipSteps {}).unwrap();
    game.leave(0).run_ticks(1).join(0).run_ticks(1);
    let [one, other] = [0, 1].map(|player| own::<StepsRow>(&game, player).1);
    assert!(one.research && !one.launch && other.launch && other.build);
}

#[test]
fn every_home_has_another_colony_within_a_hauls_reach() {
    for (seed, links_max) in [(0, 12), (1, 12), (2, 2)] {
        let files = |files: &mut Files| {
            files.insert(UNIVERSE, format!("stars = 500\n{}", files.get(UNIVERSE).unwrap()));
            set(files, RULES, "links_max", links_max);
            set(files, "galaxy/generator.toml", "sparsity", 1);
        };
        let mut game = Scenario::new(&built_in(), MODE).map("universe").files(files).seed(seed).players(1).start();
        run_to_epoch(&mut game, 1);
        let chart = game.run_ticks(40).request(0, &ReadChart { page: 0 }).unwrap().stars;
        let homes: Vec<StarId> = game.frame(0).rows::<SettlementRow>().map(|(_, colony)| colony.star).collect();
        assert_eq!(homes.len(), 40);
        for home in &homes {
            let mut reached = BTreeSet::from([*home]);
            for _ in 0..links_max {
                reached.extend(reached.clone().into_iter().flat_map(|star| &chart[star as usize].links));
            }
            assert!(homes.iter().any(|other| other != home && reached.contains(other)), "seed {seed}, star {home}");
        }
    }
}

#[test]
fn a_new_galaxy_has_every_resource_on_sale_and_a_newcomer_may_buy_it() {
    let mut game = Scenario::new(&built_in(), MODE).map("sprint").tick_rate(10).players(1).start();
    run_to_epoch(&mut game, 1);
    game.run_ticks(12).request(0, &Found { name: "Acme".into() }).unwrap();
    let star = home(&game, 0).1;
    for quote in game.request(0, &ReadMarket { star }).unwrap().quotes.into_iter().take(4) {
        let (star, price) = quote.elsewhere.expect("a bot nearby sells it");
        let order = Trade { star, good: quote.good, side: Side::Buy, amount: 5, price: price.into() };
        assert_eq!(game.request(0, &order).unwrap().amount, 5);
    }
    let quotes = game.run_ticks(600).request(0, &ReadMarket { star }).unwrap().quotes;
    assert!(quotes.iter().filter(|quote| quote.elsewhere.is_some()).count() >= 6, "and soon products: {quotes:?}");
}
