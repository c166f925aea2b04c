use pulsegate::world::News;
use pulsegate_tests::steps::area_of;

use super::*;

fn delete(game: &mut Game, player: u32) {
    game.item(&Item::Note(Note::News(News::AccountDeleted(player + 1)))).leave(player).run_ticks(1);
}

#[test]
fn a_deleted_account_leaves_nothing_and_others_keep_what_is_theirs() {
    let mut game = corporations(|_| {});
    let ((colony, star), (other_colony, other_star)) = (home(&game, 0), home(&game, 1));
    let post = |colony| Post { colony, good: 0, amount: 1, reward: 10 };
    let [own_contract, others] =
        [(0, colony), (1, other_colony)].map(|(by, at)| game.request(by, &post(at)).unwrap().unit);
    for (pilot, contract) in [(0, others), (1, own_contract)] {
        game.request(pilot, &Enlist {}).unwrap();
        game.request(pilot, &Take { contract }).unwrap();
    }
    game.request(0, &Launch {}).unwrap();
    game.request(0, &Produce { colony, blueprint: ALLOY_BLUEPRINT, batches: 9, grade: 2 }).unwrap();
    game.request(0, &Haul { from: star, to: other_star, good: IRON, amount: 5 }).unwrap();
    game.request(0, &Trade { star, good: IRON, side: Side::Sell, amount: 5, price: 100 }).unwrap();
    game.request(1, &Trade { star, good: IRON, side: Side::Buy, amount: 8, price: 100 }).unwrap();
    delete(&mut game, 0);
    let names: Vec<_> = game.frame(2).rows::<BannerRow>().map(|(_, banner)| banner.name).collect();
    assert_eq!((names, count::<SettlementRow>(&game, 2)), (vec!["Bolt".into()], 1));
    assert_eq!((credits(&game, 1), count::<OrderRow>(&game, 1)), (50_000 + 300 - 10 - 500, 0));
    assert_eq!((count::<ContractRow>(&game, 1), own::<ContractRow>(&game, 1).1.taker), (1, 0));
    game.request(1, &Haul { from: star, to: other_star, good: IRON, amount: 5 }).unwrap();
    game.request(2, &Found { name: "Acme".into() }).expect("the name is free");
    game.run_ticks(100);
    finish(game);
}

#[test]
fn a_haul_to_a_deleted_accounts_colony_turns_back() {
    let mut game = corporations(|_| {});
    stop_gathering(&mut game, 1);
    let (from, to) = (home(&game, 1).1, home(&game, 0).1);
    let iron = stored(&game.frame(1), from, IRON);
    game.request(1, &Haul { from, to, good: IRON, amount: 50 }).unwrap();
    delete(&mut game, 0);
    assert_eq!((stored(&game.frame(1), from, IRON), count::<HaulRow>(&game, 1)), (iron, 0));
    finish(game);
}

#[test]
fn the_hall_of_fame_forgets_the_name_of_a_deleted_account() {
    let mut game = corporations(|files| set(files, UNIVERSE, "epoch_seconds", 10));
    run_to_epoch(&mut game, 2);
    delete(&mut game, 0);
    let richest = game.request(1, &ReadRanking {}).unwrap().hall_of_fame.remove(0).richest;
    assert_eq!(names_of(&richest), ["", "Bolt"]);
    finish(game);
}

#[test]
fn the_universe_hears_of_a_deletion_or_else_finds_out_from_the_store() {
    let mut server = server(|files| small_universe(files, 1_000_000, 0));
    for name in ["Stays", "Told", "Unheard of"] {
        let player = server.player_in(MODE, "universe");
        server.call(player, area_of(&server, player), &Found { name: name.into() }).unwrap();
    }
    let traders = |server: &TestServer| server.players[0].frame().rows::<BannerRow>().count();
    let told = server.players[1].account();
    server.operate(|host, sends| host.account_deleted(told, sends));
    server.run_until("the first to go", 1, |server| traders(server) == 2);
    // The store has been asked for account 1 by now, and will be for account 3.
    server.run_seconds(15);
    assert_eq!(traders(&server), 2);
    pulsegate_tests::accounts::expire(&mut server.store, pulsegate_tests::clock::Now::at(1 << 40)).unwrap();
    server.run_until("the second to go", 20, |server| traders(server) == 1);
    assert_eq!(server.players[0].frame().rows::<ColonyRow>().count(), 1);
}
