use super::*;

/// Player 2 in a ship at a colony, with the star, and the player who owns the colony.
fn pilot(edit: impl FnOnce(&mut Files)) -> (Game, StarId, u32) {
    let mut game = corporations(edit);
    game.request(2, &Enlist {}).unwrap();
    let star = own::<ShipRow>(&game, 2).1.star;
    let host = (home(&game, 1).1 == star).into();
    (game, star, host)
}

fn fly_to(game: &mut Game, (x, y): (i32, i32)) {
    for _ in 0..1000 {
        let me = game.frame(2).row::<VesselRow>(own::<ShipRow>(game, 2).0).unwrap();
        let thrust = controls::towards(x - me.x / POSITION_SCALE, y - me.y / POSITION_SCALE, 50);
        game.input(2, thrust).run_ticks(1);
        if thrust == 0 {
            return;
        }
    }
    panic!("the ship has not arrived");
}

#[test]
fn a_pilot_mines_docks_delivers_and_sells() {
    let (mut game, star, host) = pilot(|_| {});
    let zone = game.request(2, &ReadZone { star }).unwrap();
    let belt = zone.bodies.iter().find(|body| body.belt).expect("a home has a belt");
    game.request(2, &Launch {}).unwrap();
    fly_to(&mut game, (belt.x, belt.y));
    let (ship, _) = own::<ShipRow>(&game, 2);
    let hold = |game: &Game| game.frame(2).row::<StockRow>(ship).unwrap().amounts;
    while hold(&game).iter().all(|units| *units < 2) {
        assert!(game.input(2, controls::MINE).run_ticks(1).tick() < 2000);
    }
    let ShipRow { degrees, performance, .. } = own(&game, 2).1;
    assert!(degrees[1] > degrees[0] && degrees[0] > 0 && performance[1] > 70, "a drill works best warm: {degrees:?}");
    let good = hold(&game).iter().position(|units| *units == 2).unwrap() as Good;
    let contract =
        game.request(host, &Post { colony: home(&game, host).0, good, amount: 1, reward: 500 }).unwrap().unit;
    assert_eq!(game.request(2, &ReadContracts { star }).unwrap().contracts[0].contract, contract);
    game.request(2, &Take { contract }).unwrap();
    assert_eq!(refusal(&mut game, host, &Cancel { unit: contract }), refused::BUSY);
    assert_eq!(refusal(&mut game, 2, &Deliver { contract }), refused::NOT_DOCKED);
    fly_to(&mut game, zone.dock);
    game.request(2, &Dock {}).unwrap();
    game.request(2, &Deliver { contract }).unwrap();
    let sold = game.request(2, &Trade { star, good, side: Side::Sell, amount: 1, price: 1 }).unwrap();
    assert_eq!((credits(&game, 2), sold.amount, hold(&game)[usize::from(good)]), (800 + sold.credits, 1, 0));
    finish(game);
}

#[test]
fn gear_moves_between_hardpoints_and_a_jump_meets_an_alien_that_wrecks_an_unarmed_ship() {
    let (mut game, star, _) = pilot(|files| {
        for (key, value) in [("prowl_percent", 100), ("range", 10_000), ("damage", 100)] {
            set(files, RULES, key, value);
        }
    });
    let cutter = own::<ShipRow>(&game, 2).1.gear[0];
    game.request(2, &Fit { hardpoint: 0, good: 0 }).unwrap();
    game.request(2, &Load { good: cutter, amount: 1, aboard: true }).unwrap();
    game.request(2, &Fit { hardpoint: 5, good: cutter }).unwrap();
    assert_eq!(refusal(&mut game, 2, &Fit { hardpoint: 0, good: cutter }), refused::NO_GOODS);
    game.request(2, &Fit { hardpoint: 5, good: 0 }).unwrap();
    game.request(2, &Load { good: cutter, amount: 1, aboard: true }).unwrap();
    let wild = free_neighbour(&mut game, star);
    game.request(2, &Launch {}).unwrap();
    assert_eq!(refusal(&mut game, 2, &Jump { star }), refused::TOO_FAR);
    game.request(2, &Jump { star: wild }).unwrap();
    assert_eq!(game.run_until(40, |game| own::<ShipRow>(game, 2).1.star == wild), 30);
    assert_eq!(game.frame(2).rows::<VesselRow>().filter(|(_, vessel)| vessel.star == wild).count(), 2);
    game.run_until(50, |game| own::<ShipRow>(game, 2).1.docked);
    assert_eq!(own::<StockRow>(&game, 2).1.amounts.iter().sum::<u32>(), 0);
    assert!(game.events::<Bulletin>(2).last().unwrap().alarm);
    finish(game);
}

#[test]
fn a_pilot_beats_off_a_raid_for_a_bounty() {
    let (mut game, star, host) = pilot(|files| {
        set(files, UNIVERSE, "epoch_seconds", 100);
        for (key, value) in [("raid_hull", 2000), ("weapon_range", 1000)] {
            set(files, RULES, key, value);
        }
    });
    let colony = home(&game, host).0;
    game.request(host, &Assign { colony, slot: 4, people: 0 }).unwrap();
    let contract = game.request(host, &Post { colony, good: 0, amount: 1, reward: 700 }).unwrap().unit;
    game.request(2, &Take { contract }).unwrap();
    let is_raided = |game: &Game| game.frame(2).row::<SettlementRow>(colony).unwrap().raided;
    game.run_until(200, is_raided);
    game.run_ticks(CYCLE_TICKS).request(2, &Launch {}).unwrap();
    assert!(own::<ColonyRow>(&game, host).1.integrity < 1000);
    while is_raided(&game) {
        assert!(game.input(2, controls::FIRE).run_ticks(1).tick() < 400);
    }
    let ship = own::<ShipRow>(&game, 2).1;
    assert_eq!((ship.star, ship.kills, credits(&game, 2)), (star, 1, 300 + 60 + 700));
    finish(game);
}

#[test]
fn a_ship_takes_one_step_for_each_input_however_unevenly_they_come() {
    let (mut game, star, _) = pilot(|_| {});
    let radius = game.request(2, &ReadZone { star }).unwrap().radius;
    game.request(2, &Launch {}).unwrap();
    let motion = |game: &Game| {
        let VesselRow { x, y, vx, vy, .. } = own(game, 2).1;
        (Point { x, y }, Point { x: vx, y: vy })
    };
    let (mut foreseen, pressed) = (motion(&game), controls::UP | controls::LEFT);
    for inputs in [1, 0, 0, 3, 1, 0, 2] {
        for _ in 0..inputs {
            foreseen = drift(foreseen.0, foreseen.1, thrust(pressed, own::<ShipRow>(&game, 2).1.speed), radius, 10);
            game.input(2, pressed);
        }
        assert_eq!(motion(game.run_ticks(1)), foreseen);
    }
    game.run_until(50, |game| motion(game).1 == Point::default());
    finish(game);
}

#[test]
fn a_bot_pilot_delivers_only_for_a_fair_reward() {
    let deliveries = |reward| {
        let mut game = corporations(|files| set(files, UNIVERSE, "bot_pilots", 4));
        for (player, item) in [0, 1].into_iter().flat_map(|player| (1..=4).map(move |item| (player, item))) {
            game.request(player, &Post { colony: home(&game, player).0, good: good(item, 0), amount: 1, reward })
                .unwrap();
        }
        game.run_ticks(800);
        8 - count::<ContractRow>(&game, 0) - count::<ContractRow>(&game, 1)
    };
    assert!(deliveries(1) == 0 && deliveries(100) > 0);
}

#[test]
fn only_its_taker_can_give_a_contract_back_and_then_it_is_on_offer_again() {
    let (mut game, star, host) = pilot(|_| {});
    let post = Post { colony: home(&game, host).0, good: IRON, amount: 1, reward: 500 };
    let contract = game.request(host, &post).unwrap().unit;
    game.request(2, &Take { contract }).unwrap();
    for other in [0, 1] {
        assert_eq!(refusal(&mut game, other, &GiveBack { contract }), refused::NOT_YOURS);
    }
    game.request(2, &GiveBack { contract }).unwrap();
    assert_eq!(refusal(&mut game, 2, &GiveBack { contract }), refused::NOT_YOURS);
    assert_eq!((count::<ContractRow>(&game, 2), credits(&game, 2)), (0, 300));
    assert_eq!(game.request(2, &ReadContracts { star }).unwrap().contracts[0].contract, contract);
    assert!(game.events::<Bulletin>(host).pop().unwrap().text.contains("given back"));
    game.request(host, &Cancel { unit: contract }).unwrap();
    assert_eq!(credits(&game, host), 50_000);
    finish(game);
}
