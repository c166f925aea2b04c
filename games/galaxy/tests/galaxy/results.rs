use pulsegate::offline::MetaScenario;
use pulsegate::world::News;

use super::*;

fn results(game: &mut Game, player: u32) -> Vec<EpochResult> {
    game.meta().get::<PastEpochs>(player).results
}

#[test]
fn the_last_count_has_the_buildings_depots_jobs_and_orders_that_have_fallen() {
    let mut game = corporations(|files| set(files, UNIVERSE, "epoch_seconds", 30));
    stop_gathering(&mut game, 0);
    let (colony, star) = home(&game, 0);
    game.request(0, &Assign { colony, slot: 3, people: 0 }).unwrap();
    game.request(0, &Build { colony, building: 2 }).unwrap();
    game.request(0, &Produce { colony, blueprint: ALLOY_BLUEPRINT, batches: 5, grade: 0 }).unwrap();
    game.request(0, &Trade { star, good: IRON, side: Side::Sell, amount: 5, price: 100 }).unwrap();
    let worth = |standings: &[Standing]| standings.iter().find(|it| it.name == "Acme").unwrap().worth;
    let before = worth(&game.run_ticks(13 * CYCLE_TICKS).request(0, &ReadRanking {}).unwrap().richest);
    assert!(own::<ColonyRow>(&game, 0).1.levels[2] == 1 && before >= 50_000 + 1640 - 200, "{before}");
    run_to_epoch(&mut game, 2);
    assert_eq!(worth(&game.request(0, &ReadRanking {}).unwrap().hall_of_fame[0].richest), before);
    assert_eq!(results(&mut game, 0)[0].worth, before);
    finish(game);
}

#[test]
fn a_sprints_hall_of_fame_outlasts_its_room_and_follows_the_accounts() {
    let sprint = |players, meta| {
        let files = |files: &mut Files| {
            for (key, value) in [("epoch_seconds", 10), ("bot_corporations", 0), ("bot_pilots", 0)] {
                set(files, SPRINT, key, value);
            }
        };
        let scenario = Scenario::new(&built_in(), MODE).map("sprint").files(files).tick_rate(10).players(players);
        let mut game = scenario.start_with(meta);
        run_to_epoch(game.run_ticks(1), 1);
        game
    };
    let mut game = sprint(3, MetaScenario::new(&built_in()));
    game.request(0, &Found { name: "Acme".into() }).unwrap();
    game.request(0, &Enlist {}).unwrap();
    game.request(1, &Found { name: "Bolt".into() }).unwrap();
    call(&mut game, 2, "Wild Yak#3");
    game.request(2, &Enlist {}).unwrap();
    game.leave(0).leave(1).leave(2).run_until(300, Game::is_closed);
    let [first] = &results(&mut game, 0)[..] else { panic!("one sprint has ended") };
    assert_eq!((&*first.name, first.place, first.traders), ("Acme", 1, 3));
    let mail = format!("Sprint: a short epoch is over. Acme came number 1 of 3, worth {} credits.", first.worth);
    let mut meta = game.into_meta();
    assert_eq!(meta.transact(|tx| tx.inbox(1, None)).unwrap().notices[0].text, mail);

    meta.delete_account(1);
    let mut game = sprint(1, meta);
    run_to_epoch(&mut game, 2);
    let hall = game.request(0, &ReadRanking {}).unwrap().hall_of_fame;
    assert_eq!((hall[0].epoch, hall[1].epoch, hall[0].richest[0].worth), (1, 2, first.worth));
    assert_eq!(names_of(&hall[0].richest), ["Acme", "", "Player 2"]);
    game.item(&Item::Note(Note::News(News::AccountDeleted(3))));
    assert_eq!(names_of(&game.request(0, &ReadRanking {}).unwrap().hall_of_fame[0].richest), ["Acme", "", ""]);
    finish(game);
}

/// The built-in universe as it is: 60 days at 30 ticks a second, 2,000 stars and 44 bots. Running all 155 million ticks
/// would take hours, so this leaps six days at a time and runs a few cycles at each stop, and then every tick from the
/// last stop to the next epoch. It meets the real ticks, ages and hostilities, but not 60 days' worth of wealth.
#[test]
fn a_full_length_epoch_ends_with_its_results_and_the_next_begins() {
    const SECOND: u32 = 30;
    let mut game = Scenario::new(&built_in(), MODE).map("universe").players(2).start();
    run_to_epoch(&mut game, 1);
    let (length, first_chart) = (game.read_briefing::<Briefing>().epoch_ticks, game.request(0, &ReadChart { page: 0 }));
    assert_eq!(length, 60 * 86_400 * SECOND);
    game.request(1, &Enlist {}).unwrap();
    game.leave(1);
    let leap_to = |game: &mut Game, age: u32| _ = game.skip_ticks(epoch(game).started_tick + age - game.tick());
    for tenth in 1..10 {
        leap_to(game.run_ticks(20 * SECOND), length / 10 * tenth);
        assert_eq!(epoch(game.run_ticks(1)).hostility, 100 * tenth);
    }
    leap_to(&mut game, length - 2 * SECOND);
    game.request(0, &Found { name: "Acme".into() }).unwrap();
    assert_eq!(epoch(&game).hostility, 999);
    game.run_until(2 * SECOND, |game| epoch(game).hostility == 1000);
    assert_eq!(game.run_ticks(1).request(0, &ReadRanking {}).unwrap().richest.len(), 46);
    game.run_until(120 * SECOND, |game| epoch(game).stars == 0);
    let (world, room) = game.world();
    audit(world, room).unwrap();

    run_to_epoch(&mut game, 2);
    let [era] = &game.request(0, &ReadRanking {}).unwrap().hall_of_fame[..] else { panic!("one epoch has ended") };
    assert!((0..120).contains(&(era.seconds - 60 * 86_400)) && era.richest.len() == 10, "{era:?}");
    let [stayed, left] = [0, 1].map(|player| results(&mut game, player).remove(0));
    assert!(stayed.traders == 46 && stayed.worth >= 2000 + 1640 && stayed.place < left.place, "{stayed:?}");
    assert_eq!((inbox(&mut game, 0).len(), inbox(&mut game, 1).len()), (0, 1));
    assert!(epoch(&game).started_tick > length && epoch(&game).hostility == 0);
    assert_ne!(game.request(0, &ReadChart { page: 0 }), first_chart);
    game.request(0, &Found { name: "Acme".into() }).unwrap();
    let iron = stored(&game.frame(0), home(&game, 0).1, IRON);
    game.run_until(120 * SECOND, |game| stored(&game.frame(0), home(game, 0).1, IRON) > iron);
}
