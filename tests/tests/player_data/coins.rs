//! The built-in games' coins.

use pulsegate::modes::built_in;
use pulsegate::prelude::{MatchResult, MetaScenario, Participant};
use pulsegate_client::bot::Wish;
use pulsegate_shared::economy::{BuyHero, COINS, ClaimDaily, GetShop};
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::profile::{Profile, Remark};
use pulsegate_shared::protocol::queues::{JoinQueue, Pick};
use pulsegate_tests::steps::result_count;
use pulsegate_tests::{Setup, TestServer, set};

use crate::code;

const RULES: &str = "economy/rules.toml";
const DAY_SECONDS: i64 = 86_400;

fn profile(server: &TestServer, player: usize) -> Profile {
    server.players[player].session().lobby().profile.clone().unwrap()
}

#[test]
fn the_gift_comes_once_a_day_and_a_clock_that_goes_back_brings_none() {
    let mut meta = MetaScenario::new(&built_in());
    let claimed = meta.request(0, &ClaimDaily {}).unwrap();
    assert_eq!(meta.request(0, &GetShop {}).unwrap().next_daily_unix_s, claimed.next_unix_s);
    for early in [1, 3 * DAY_SECONDS] {
        assert_eq!(code(meta.set_date(claimed.next_unix_s - early).request(0, &ClaimDaily {})), "already_claimed");
    }
    meta.files(|files| set(files, RULES, "daily_gift", 7)).set_date(claimed.next_unix_s);
    assert_eq!(meta.request(0, &GetShop {}).unwrap().next_daily_unix_s, 0);
    assert_eq!((meta.request(0, &ClaimDaily {}).unwrap().coins, meta.balance(0, COINS)), (7, claimed.coins + 7));
}

#[test]
fn matches_pay_by_outcome_up_to_a_daily_limit_and_never_for_what_was_not_played() {
    let mut meta = MetaScenario::new(&built_in());
    let player = |account, team| Participant { account, team, ..Participant::default() };
    let players = vec![
        player(1, 0),
        player(2, 1),
        Participant { idle: true, ..player(3, 1) },
        Participant { escaped: true, ..player(4, 0) },
        Participant { remark: Some(Remark::NotPlayed), ..player(5, 0) },
    ];
    let rated = MatchResult { rated: true, players, ..MatchResult::by_scores(&[1, 0]) };
    meta.finish(&rated).finish(&MatchResult { rated: false, ..rated.clone() });
    assert_eq!([0, 1, 2, 3, 4].map(|player| meta.balance(player, COINS)), [60 + 30, 24 + 12, 0, 0, 0]);
    (0..20).for_each(|_| _ = meta.finish(&rated));
    assert_eq!([meta.balance(0, COINS), meta.pass_days(1).finish(&rated).balance(0, COINS)], [1000, 1060]);
}

#[test]
fn a_round_pays_one_who_drives_and_not_one_who_sits() {
    let mut setup = Setup::default();
    set(&mut setup.files, "tanks/maps/open.toml", "round_seconds", 25);
    set(&mut setup.files, "tanks/maps/open.toml", "seats", 4);
    let mut server = setup.start();
    let (driver, sitter) = (
        server.bot(Wish { mode: "tanks".into(), map: Some("open".into()) }).unwrap(),
        server.player_in("tanks", "open"),
    );
    server.run_until("a result", 60, |server| result_count(server) > 0);
    server.run_seconds(1);
    let [driver, sitter] = [driver, sitter].map(|player| profile(&server, player));
    assert!(driver.experience > 0 && driver.wallet.unwrap()[COINS] > 0);
    assert_eq!(sitter.wallet.unwrap()[COINS], 0);
}

#[test]
fn a_bought_hero_is_in_the_profile_and_can_be_picked_also_with_a_data_folder_from_before_coins() {
    let mut setup = Setup::default();
    setup.files.remove(RULES).unwrap();
    let mut server = setup.start();
    server.guest();
    let offer = server.call(0, LOBBY, &GetShop {}).unwrap().heroes.into_iter().min_by_key(|offer| offer.price).unwrap();
    let (buy, hero) = (BuyHero { hero: offer.hero }, offer.hero);
    server.call(0, LOBBY, &ClaimDaily {}).unwrap();
    assert_eq!(
        [&buy, &BuyHero { hero: 1 }, &BuyHero { hero: 999 }].map(|buy| code(server.call(0, LOBBY, buy))),
        ["not_enough", "already_owned", "not_found"]
    );
    server.call(0, LOBBY, &JoinQueue { mode: "moba".into(), queue: "1v1".into(), practice: true }).unwrap();
    assert_eq!(code(server.call(0, LOBBY, &Pick { hero })), "hero_not_owned");

    server.edit_data(|files| {
        files.insert(RULES, pulsegate_tests::built_in_data().get(RULES).unwrap());
        set(files, RULES, "hero_per_level", 30);
    });
    server.call(0, LOBBY, &buy).unwrap();
    server.call(0, LOBBY, &Pick { hero }).unwrap();
    assert_eq!(code(server.call(0, LOBBY, &buy)), "already_owned");
    let profile = profile(&server, 0);
    assert_eq!((profile.heroes.contains(&hero), profile.level, profile.wallet.unwrap()[COINS]), (true, 1, 70));
}
