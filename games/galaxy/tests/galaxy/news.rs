use super::*;

/// A trader's review, at which its news is sent.
const REVIEW_TICKS: u32 = 6 * CYCLE_TICKS;

#[test]
fn orders_that_fill_while_their_owner_is_away_make_few_notices_and_none_is_left_out() {
    let mut game = corporations(|_| {});
    let star = home(&game, 0).1;
    let order = |side, amount, price| Trade { star, good: IRON, side, amount, price };
    for price in 100..130 {
        game.request(0, &order(Side::Sell, 2, price)).unwrap();
    }
    let buy = |game: &mut Game, amount| {
        assert_eq!(game.request(1, &order(Side::Buy, amount, 200)).unwrap().order, None);
        game.run_ticks(REVIEW_TICKS);
    };
    let place = game.request(0, &ReadZone { star }).unwrap().name;
    let line = |price, state| format!("Your order to sell Iron for {price} credits each at {place} is {state}.");

    buy(&mut game, 2);
    assert_eq!(game.events::<Bulletin>(0).pop().unwrap().text, line(100, "filled"));
    assert!(inbox(&mut game, 0).is_empty(), "one who is there gets no notice");

    buy(game.disconnect(0), 3);
    let first = [line(101, "filled"), line(102, "partly filled, with 1 to go")].join("\n");
    assert_eq!(inbox(&mut game, 0), [&*first]);
    game.leave(0);
    (0..25).for_each(|_| buy(&mut game, 1));
    assert_eq!(inbox(&mut game, 0).len(), 1, "the rest waits for a day");
    buy(game.skip_ticks(86_400 * 10), 1);
    let second = inbox(&mut game, 0).remove(1);
    assert!(second.contains(&line(114, "filled")) && second.ends_with("And 4 more before these."), "{second}");

    buy(&mut game, 1);
    assert_eq!(inbox(&mut game, 0).len(), 2);
    assert_eq!(inbox(game.join(0), 0)[2..], [line(115, "filled")], "or until its owner is back");
}

#[test]
fn one_who_is_away_hears_of_a_lapsed_contract_and_a_fallen_colony() {
    let mut game = corporations(|files| {
        set(files, UNIVERSE, "epoch_seconds", 200);
        for (key, value) in [("raid_hull", 2000), ("siege_percent", 100), ("contract_cycles", 2)] {
            set(files, RULES, key, value);
        }
    });
    let ((colony, _), (other, _)) = (home(&game, 0), home(&game, 1));
    game.request(0, &Assign { colony, slot: 4, people: 0 }).unwrap();
    stop_gathering(&mut game, 1);
    game.request(1, &Assign { colony: other, slot: 4, people: 60 }).unwrap();
    game.request(0, &Post { colony, good: 0, amount: 1, reward: 5 }).unwrap();
    game.leave(0).run_until(1000, |game| count::<SettlementRow>(game, 2) == 1);
    let news = inbox(game.join(0), 0);
    assert!(
        matches!(&news[..], [lapse, fall] if lapse.ends_with("has lapsed.") && fall.contains("fallen")),
        "{news:?}"
    );
    finish(game);
}
