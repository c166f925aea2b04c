//! On the shipped data.

use pulsegate::world::{Item, Slot};
use pulsegate_wire::brain::Start;

use super::*;
use crate::bots::BRAINS;
use crate::wire::TallyRow;

const BATTLE_TICKS_MAX: u32 = 310 * 30;

#[test]
fn bots_fight_a_battle_to_its_end_and_use_their_skills() {
    let scenario = Scenario::new(&built_in(), "gems").bots_play();
    let mut game =
        [0, 0, 0, 1, 1, 1].into_iter().fold(scenario, |scenario, team| scenario.slot(Slot::bot(team))).start();
    game.run_until(BATTLE_TICKS_MAX, |game| game.result().is_some());
    assert!(!game.result().unwrap().timed_out);
    assert!(game.spectator_frame().rows::<TallyRow>().all(|(_, tally)| tally.lines >= 5));
    assert!(game.spectator_frame().rows::<VitalsRow>().map(|(_, vitals)| vitals.casts).sum::<u32>() >= 6);
    game.check();
}

/// The careless one is shown a frame only when it has changed, as over a socket.
#[test]
fn the_linker_beats_a_careless_twin_none_of_whose_orders_is_refused() {
    for seed in 0..4 {
        let twin = Slot { hero: Some(1), ..Slot::bot(1) };
        let mut game = Scenario::new(&built_in(), "gems").seed(seed).player(0, Some(1)).slot(twin).bots_play().start();
        let (seat, mut frame, mut orders) = (game.seat(0), game.frame(0), 0);
        let mut careless = (BRAINS[1].make)(Start { seat, briefing: game.briefing(), seed }).unwrap();
        while game.result().is_none() {
            if game.frame(0).views != frame.views {
                frame = game.frame(0);
            }
            careless.think(&frame);
            for order in careless.orders() {
                orders += 1;
                game.item(&Item::Request { seat, envelope: &order.envelope(1, orders) });
            }
            game.run_ticks(3);
        }
        assert_eq!(game.result().unwrap().winner, Some(1));
        assert!(game.of_player::<TallyRow>(0).lines >= 5);
        assert!((1..=orders).all(|number| game.answer::<Link>(number).unwrap().is_ok()));
    }
}

/// Lets the first turn run out, then takes nine seconds over each line, links the first three gems that it finds, and
/// never aims or casts.
fn newcomer_wins(seed: u64) -> bool {
    let alone = Scenario::new(&built_in(), "gems").seed(seed).practice().bots_play().player(0, None);
    let mut game = [0, 0, 1, 1, 1].into_iter().fold(alone, |scenario, team| scenario.slot(Slot::bot(team))).start();
    game.run_ticks(COUNTDOWN_TICKS + TURN_TICKS);
    while game.result().is_none() {
        let turn: TurnRow = game.of_team(0);
        if turn.seat == game.seat(0) && game.tick() >= turn.opens_tick + 9 * 30 {
            game.send(0, &game.any_link(0));
        }
        game.run_ticks(15);
    }
    game.result().unwrap().winner == Some(0)
}

#[test]
fn a_slow_newcomer_wins_most_practices() {
    let battles = std::env::var("PULSEGATE_SEEDS").map_or(10, |seeds| seeds.parse().unwrap());
    let wins = (0..battles).filter(|seed| newcomer_wins(*seed)).count() as u64;
    println!("the newcomer won {wins} of {battles}");
    assert!(wins * 2 > battles);
}

#[test]
fn a_battle_is_played_by_linking_and_not_by_aiming() {
    for links in [true, false] {
        let mut game = Scenario::new(&built_in(), "gems").player(0, Some(1)).player(1, Some(1)).start();
        let start = |player| Start { seat: game.seat(player), briefing: game.briefing(), seed: 1 };
        let mut brains = [0, 1].map(|player| (BRAINS[0].make)(start(player)).unwrap());
        while game.result().is_none() {
            for player in 0..=u32::from(links) {
                brains[player as usize].think(&game.frame(player));
                for order in brains[player as usize].orders() {
                    game.item(&Item::Request { seat: game.seat(player), envelope: &order.envelope(1, 0) });
                }
            }
            game.send(1, &crate::wire::Aim { target: game.seat(0) });
            game.run_ticks(3);
        }
        let players = &game.result().unwrap().players;
        assert_eq!(players.iter().map(|player| player.idle).collect::<Vec<_>>(), [false, !links]);
        assert_eq!(players[0].remark.is_none(), links);
    }
}

#[test]
fn a_battle_that_is_left_after_a_few_lines_gives_its_winner_nothing() {
    let mut game = Scenario::new(&built_in(), "gems").player(0, Some(1)).player(1, Some(1)).start();
    for player in [0, 1] {
        let (seat, briefing) = (game.seat(player), game.briefing().clone());
        let mut brain = (BRAINS[1].make)(Start { seat, briefing: &briefing, seed: 0 }).unwrap();
        for _ in 0..150 {
            brain.think(&game.frame(player));
            for order in brain.orders() {
                game.item(&Item::Request { seat, envelope: &order.envelope(1, 0) });
            }
            game.run_ticks(3);
        }
    }
    assert!(game.result().is_none() && game.spectator_frame().rows::<TallyRow>().all(|(_, tally)| tally.lines > 0));
    game.leave(1).run_ticks(3).leave(0).run_ticks(3);
    let result = game.result().unwrap();
    assert!(result.players.iter().all(|player| player.idle && !player.earns_experience()), "{result:?}");
}
