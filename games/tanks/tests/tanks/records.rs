use pulsegate::offline::Game;
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::matches::{Left, Play};
use pulsegate_tests::{Setup, set};

use crate::rules::{FIRE, crew, duel, shoot, tank};

/// Six seats and a round of 40 seconds, in which team 0 leads from the fourth second. Player 0 is on it, and 1 is not.
fn team_0_leads() -> Game {
    let mut game = duel("1......2", &[("seats", "6"), ("round_seconds", "40")]);
    shoot(game.input(1, 1), 4);
    game
}

/// Each of the players changes the controls once a second, harmlessly, until that second of the round.
fn play(game: &mut Game, players: &[u32], until_second: u32) {
    while game.tick() < until_second * 30 {
        for &player in players {
            game.input(player, 2 + game.tick() / 30 % 2);
        }
        game.run_ticks(30);
    }
}

/// Each player for whom the round counts, and whether as a win.
fn records(mut game: Game) -> Vec<(u32, bool)> {
    game.check();
    let Some(result) = game.result() else { return Vec::new() };
    result.players.iter().map(|player| (player.account - 1, result.winner == Some(player.team))).collect()
}

#[test]
fn leaving_just_before_the_end_changes_nothing() {
    for (leaver, stayer) in [(0, 1), (1, 0)] {
        let mut game = team_0_leads();
        play(&mut game, &[0, 1], 35);
        play(game.leave(leaver), &[stayer], 41);
        assert_eq!(records(game), [(stayer, stayer == 0), (leaver, leaver == 0)]);
    }
}

#[test]
fn leaving_early_keeps_a_loss_but_earns_no_win() {
    let mut game = team_0_leads();
    play(game.join(2).run_ticks(1), &[0, 1, 2], 15);
    play(game.leave(0).leave(1), &[2], 41);
    assert!(!game.result().unwrap().players[1].earns_experience());
    assert_eq!(records(game), [(2, true), (1, false)]);
}

#[test]
fn the_last_to_leave_cannot_take_a_loss_away_or_a_win_along() {
    for (second, expected) in [(35, vec![(1, false)]), (15, vec![(1, false)]), (6, vec![])] {
        let mut game = team_0_leads();
        play(&mut game, &[0, 1], second);
        assert!(game.leave(0).leave(1).run_ticks(1).is_closed());
        assert_eq!(game.result().is_some_and(|result| result.players[0].earns_experience()), second == 35);
        assert_eq!(records(game), expected);
    }
}

#[test]
fn a_round_does_not_count_for_a_latecomer_or_for_someone_who_touches_nothing() {
    let mut game = team_0_leads();
    play(game.join(2).run_ticks(1), &[0, 1], 36);
    play(game.join(3).join(4).run_ticks(1), &[0, 1, 3, 4], 41);
    assert_eq!(records(game), [(0, true), (1, false)]);
}

#[test]
fn coming_back_keeps_the_team_the_deaths_and_the_wait() {
    let mut game = duel("1......2", &[("seats", "4"), ("respawn_seconds", "5")]);
    shoot(&mut game, 4);
    let before = crew(&game, 1);
    game.leave(1).run_ticks(1).join(2).run_ticks(1).join(1).run_ticks(1);
    let after = crew(&game, 1);
    assert_eq!((after.number % 2, after.deaths, &after.name), (before.number % 2, 1, &before.name));
    game.run_until(150, |game| tank(game, 1).hp == 100);
    assert_eq!(game.tick(), before.spawn_tick);
    game.leave(0).join(0).run_ticks(1);
    assert_eq!(crew(&game, 0).kills, 1);
    game.check();
}

#[test]
fn leaving_is_no_repair() {
    let mut game = duel("1......2", &[]);
    shoot(&mut game, 3);
    game.leave(1).join(1).run_ticks(1).leave(1).join(1).run_ticks(1);
    assert_eq!((game.run_until(100, |game| tank(game, 1).hp > 0), tank(&game, 1).hp), (59, 25));
    game.input(0, FIRE).run_until(30, |game| tank(game, 1).hp == 0);
    game.run_until(60, |game| tank(game, 1).hp == 100);
    game.check();
}

#[test]
fn an_idle_seat_is_freed_and_so_is_one_with_a_weight_on_a_key() {
    let mut setup = Setup::default();
    set(&mut setup.files, "tanks/rules.toml", "idle_seconds", 5);
    let mut server = setup.start();
    let [idle, weighted, active] = [(); 3].map(|()| server.player_in("tanks", "citadel"));
    server.players[weighted].controls = Some(FIRE);
    let mut play = |seconds: std::ops::Range<u32>| {
        for second in seconds {
            server.players[active].controls = Some(second % 2);
            server.run_seconds(1);
        }
        [idle, weighted, active].map(|player| server.players[player].area().is_some())
    };
    assert_eq!([play(0..3), play(3..12)], [[true; 3], [false, false, true]]);
    let left = server.players[idle].messages.iter().find_map(|message| message.get::<Left>()).unwrap();
    assert_eq!(left.reason, "You were idle, so your seat was freed.");
    server.call(idle, LOBBY, &Play { mode: "tanks".into(), map: None }).expect("and may come back");
}
