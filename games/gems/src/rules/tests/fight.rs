//! A gem does 100 attack less 20 defence.

use pulsegate::world::Slot;

use super::*;
use crate::wire::{Aim, AimRow, Cast};

fn cast(game: &mut Game, player: u32) {
    game.set_vitals(player, |vitals| vitals.charge = 6);
    game.request(player, &Cast {}).unwrap();
}

#[test]
fn gems_make_the_heroes_of_their_colour_attack_and_charge_whoever_links_them() {
    let mut game = begun([&[BLASTER, STRIKER, SHIELDER], &[HEALER, HEALER, HEALER]]);
    game.paint(0, REDS_ON_TOP).play(0, &[0, 1, 2]);
    assert_eq!(game.healths(), [5000, 5000, 5000, 5000, 5000, 5000 - 2 * 3 * 80]);
    assert_eq!([0, 1, 2].map(|player| game.of_player::<VitalsRow>(player).charge), [0, 3, 3]);
    game.check();
}

#[test]
fn a_long_line_hits_harder_and_charge_stops_at_full() {
    let mut game = begun([&[STRIKER], &[HEALER]]);
    game.paint(0, REDS_ON_TOP).play(0, &[0, 1, 2, 3, 4, 5, 6]);
    // Seven gems of 80, and 40% for the four past three.
    assert_eq!((game.healths(), game.of_player::<VitalsRow>(0).charge), (vec![5000, 5000 - 784], 6));
}

#[test]
fn gems_of_nobody_s_colour_do_a_quarter_and_charge_nothing() {
    let mut game = begun([&[BLASTER, DRAINER], &[HEALER, HEALER]]);
    game.paint(0, REDS_ON_TOP).play(0, &[0, 1, 2]);
    assert_eq!((game.healths()[3], game.of_player::<VitalsRow>(0).charge), (5000 - 60, 0));
}

#[test]
fn a_gem_does_at_least_one_and_negative_defence_adds() {
    for (defence, lost) in [("500", 3), ("-9.6", 330)] {
        let edit =
            |files: &mut Files| replace(files, "heroes/h4.toml", "defense = 20", &format!("defense = {defence}"));
        let mut game = scenario([&[STRIKER], &[HEALER]]).files(edit).start();
        game.run_ticks(COUNTDOWN_TICKS).paint(0, REDS_ON_TOP).play(0, &[0, 1, 2]);
        assert_eq!(game.healths()[1], 5000 - lost);
    }
}

#[test]
fn a_skill_needs_its_charge_and_spends_it_on_anyone_s_turn() {
    let mut game = begun([&[HEALER, STRIKER], &[HEALER, HEALER]]);
    game.set_vitals(1, |vitals| vitals.charge = 5);
    assert_eq!(code(game.request(1, &Cast {})), refused::NOT_CHARGED);
    cast(&mut game, 1);
    assert_eq!(code(game.request(1, &Cast {})), refused::NOT_CHARGED);
    assert_eq!((game.healths(), game.on_turn(0)), (vec![5000, 5000, 5000, 4100], Some(0)));
    game.check();
}

#[test]
fn each_effect_does_what_it_says() {
    let mut game = three_a_side();
    cast(&mut game, 1);
    assert_eq!(game.healths(), [5000, 5000, 5000, 4100, 4100, 4100]);
    cast(&mut game, 5);
    assert_eq!(game.healths(), [5000, 5000, 4100, 4100, 4100, 4100]);
    cast(&mut game, 2);
    assert_eq!(game.healths(), [5000, 5000, 5000, 4100, 4100, 3200]);
    game.set_vitals(4, |vitals| vitals.health = 4900);
    cast(&mut game, 3);
    assert_eq!(game.healths(), [5000, 5000, 5000, 5000, 5000, 4100]);
    cast(&mut game, 4);
    cast(&mut game, 4);
    game.paint(0, REDS_ON_TOP).play(0, &[0, 1, 2]);
    assert_eq!([3, 4, 5].map(|player| game.of_player::<VitalsRow>(player).shield), [900, 900, 660]);
    cast(&mut game, 0);
    assert_eq!(game.healths(), [5000, 5000, 5000, 5000, 5000, 3860]);
    game.check();
}

#[test]
fn a_team_aims_where_it_likes_and_then_at_the_weakest() {
    let mut game = three_a_side();
    game.set_vitals(3, |vitals| vitals.health = 4000);
    game.set_vitals(4, |vitals| vitals.health = 100);
    game.request(2, &Aim { target: game.seat(4) }).unwrap();
    game.paint(0, REDS_ON_TOP).play(0, &[0, 1, 2]);
    assert_eq!(game.healths()[3..], [4000, 0, 5000]);
    assert_eq!(game.of_team::<AimRow>(0).target, game.seat(3));
    for target in [game.seat(4), game.seat(1), game.team_unit(1), 9999] {
        assert_eq!(code(game.request(0, &Aim { target })), refused::BAD_TARGET);
    }
    game.check();
}

#[test]
fn a_fallen_hero_does_nothing_and_stays_down_but_its_player_still_links() {
    let mut game = begun([&[STRIKER, HEALER], &[HEALER, HEALER]]);
    game.set_vitals(0, |vitals| (vitals.health, vitals.charge) = (0, 6));
    assert_eq!(code(game.request(0, &Cast {})), refused::HERO_DOWN);
    cast(&mut game, 1);
    game.paint(0, REDS_ON_TOP).play(0, &[0, 1, 2]);
    assert_eq!(game.healths(), [0, 5000, 5000, 5000 - 60]);
}

#[test]
fn an_outnumbered_team_s_heroes_are_stronger() {
    let numbers = |teams, player| {
        let hero: HeroRow = scenario(teams).start().of_player(player);
        (hero.attack, hero.health_max, hero.power)
    };
    assert_eq!(numbers([&[STRIKER], &[HEALER; 3]], 0), (200, 10_000, 1800));
    assert_eq!(numbers([&[STRIKER; 2], &[HEALER; 3]], 0), (125, 6250, 1125));
    assert_eq!(numbers([&[STRIKER], &[HEALER; 3]], 1), (100, 5000, 900));
}

#[test]
fn the_team_with_heroes_left_wins_for_its_players_and_its_guild() {
    let slot =
        |account, team, guild| Slot { account: Some(account), team, hero: Some(STRIKER), guild, name: "A".into() };
    let base = scenario([&[], &[]]).slot(slot(1, 0, Some(7))).slot(slot(2, 1, Some(8)));
    let mut game = base.players(2).start();
    game.run_ticks(COUNTDOWN_TICKS).paint(0, REDS_ON_TOP).paint(1, REDS_ON_TOP);
    game.set_vitals(0, |vitals| vitals.health = 200);
    let (winning, late) = (game.send(1, &game.link_of(1, &[0, 1, 2])), game.send(0, &game.link_of(0, &[0, 1, 2])));
    game.run_ticks(1).answer::<Link>(winning).unwrap().unwrap();
    assert_eq!(code(game.answer::<Link>(late).unwrap()), refused::BATTLE_OVER);

    let result = game.result().unwrap();
    assert_eq!((result.winner, &result.scores[..], result.timed_out), (Some(1), &[0, 5000][..], false));
    let lines: Vec<_> =
        result.players.iter().map(|player| (player.guild, player.hero, player.stats["damage"])).collect();
    assert_eq!(lines, [(Some(7), Some(STRIKER), 0), (Some(8), Some(STRIKER), 200)]);
    assert_eq!((game.battle().winner, game.on_turn(1)), (2, None));
    assert_eq!(code(game.request(1, &Cast {})), refused::BATTLE_OVER);
    assert_eq!(game.run_until(400, Game::is_closed), 299);
    game.check();
}

#[test]
fn at_the_time_limit_the_team_with_the_greater_percentage_of_its_health_wins() {
    for (healths, winner) in [([5000, 19_999], Some(0)), ([2450, 10_000], Some(1)), ([2500, 10_199], None)] {
        let sturdy = |files: &mut Files| replace(files, "heroes/h4.toml", "hp = 500", "hp = 2000");
        let mut game = scenario([&[STRIKER], &[HEALER]]).files(sturdy).start();
        game.run_ticks(COUNTDOWN_TICKS).set_vitals(0, |vitals| vitals.health = healths[0]);
        game.set_vitals(1, |vitals| (vitals.health, vitals.shield) = (healths[1], 900));
        assert_eq!(game.run_until(9000, |game| game.result().is_some()), 240 * 30);
        let result = game.result().unwrap();
        assert_eq!((result.winner, result.timed_out, &result.scores[..]), (winner, true, &healths[..]));
    }
}

#[test]
fn a_team_that_barely_stands_beats_one_that_has_fallen() {
    let mut game = begun([&[STRIKER], &[HEALER]]);
    (0..2).for_each(|player| game.set_vitals(player, |vitals| vitals.health = 1));
    cast(&mut game, 0);
    assert_eq!(game.run_ticks(1).result().unwrap().winner, Some(0));
}

#[test]
fn only_a_practice_s_team_of_bots_is_weakened() {
    let bot = |team| Slot { hero: Some(STRIKER), ..Slot::bot(team) };
    let against_bots = scenario([&[STRIKER], &[]]).slot(bot(0)).slot(bot(1)).slot(bot(1));
    let halve = |files: &mut Files| replace(files, "gems/rules.toml", "rows = 6", "rows = 6\npractice_percent = 50");
    assert_eq!(against_bots.clone().files(halve).start().healths(), [5000; 4]);

    let mut game = against_bots.practice().start();
    assert_eq!(game.healths(), [5000; 4], "data without the key");
    game.offer_data(halve).unwrap();
    assert_eq!(game.run_ticks(1).healths(), [5000, 5000, 2500, 2500]);
    let hero: HeroRow = game.of_player(3);
    assert_eq!((hero.attack, hero.power), (50, 450));
    game.check();
}
