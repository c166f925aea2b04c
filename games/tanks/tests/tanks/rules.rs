use pulsegate::offline::{Game, Scenario};
use pulsegate_shared::tanks::{Controls, CrewRow, MissileRow, RoundRow, Stage, TankRow, WallsRow};
use pulsegate_tests::built_in;
use pulsegate_tests::set;

pub const UP: u32 = 8;
pub const RIGHT: u32 = 8 | 2;
const DOWN: u32 = 8 | 4;
pub const FIRE: u32 = 16;

/// Two players who face each other along the middle one of five rows of 40 units, with no shield.
pub fn duel(middle_row: &str, rules: &[(&str, &str)]) -> Game {
    let side = ".".repeat(middle_row.len());
    let map = format!("title = \"Duel\"\ncell = 40\ngrid = '''\n{side}\n{side}\n{middle_row}\n{side}\n{side}\n'''\n");
    let scenario = Scenario::new(&built_in(), "tanks").map("duel").players(2).files(|files| {
        files.insert("tanks/maps/duel.toml", map);
        for (key, value) in [("seats", "2"), ("shield_seconds", "0")].iter().chain(rules) {
            set(files, "tanks/rules.toml", key, value);
        }
    });
    scenario.start()
}

pub fn tank(game: &Game, player: u32) -> TankRow {
    game.spectator_frame().row(game.seat(player)).unwrap()
}

pub fn crew(game: &Game, player: u32) -> CrewRow {
    game.spectator_frame().row(game.seat(player)).unwrap()
}

pub fn hold(game: &mut Game, player: u32, controls: u32, ticks: u32) {
    (0..ticks).for_each(|_| _ = game.input(player, controls).run_ticks(1));
}

pub fn shoot(game: &mut Game, times: u32) {
    (0..times).for_each(|_| _ = game.input(0, FIRE).run_ticks(30));
}

#[test]
fn a_tank_drives_five_units_a_tick_in_each_of_eight_directions() {
    let mut game = duel("..1...2.", &[]);
    let steps = [(0, -5), (5, -5), (5, 0), (5, 5), (0, 5), (-5, 5), (-5, 0), (-5, -5)];
    for (dir, (dx, dy)) in (0..).zip(steps) {
        let before = tank(&game, 0);
        hold(&mut game, 0, Controls { drive: Some(dir), fire: false }.into(), 1);
        let after = tank(&game, 0);
        assert_eq!((after.x - before.x, after.y - before.y, after.dir), (dx, dy, dir));
    }
    game.check();
}

#[test]
fn four_hits_destroy_a_tank_which_is_back_two_seconds_later() {
    let mut game = duel("1......2", &[]);
    shoot(&mut game, 3);
    assert_eq!(tank(&game, 1).hp, 25);
    game.input(0, FIRE).run_until(30, |game| tank(game, 1).hp == 0);
    assert_eq!((crew(&game, 0).kills, crew(&game, 1).deaths, crew(&game, 1).killed_by), (1, 1, 1));
    assert_eq!(game.run_until(100, |game| tank(game, 1).hp == 100), 60);
    assert_eq!(game.frame(0).row::<RoundRow>(0).unwrap().scores, [1, 0]);
    game.check();
}

#[test]
fn holding_fire_shoots_twice_a_second_however_many_inputs_say_so() {
    let mut game = duel("1......2", &[("missile_speed", "30")]);
    for _ in 0..30 {
        game.input(0, FIRE).input(0, FIRE).input(0, !8).run_ticks(1);
    }
    assert_eq!(game.frame(0).rows::<MissileRow>().count(), 2);
}

#[test]
fn a_brick_breaks_at_the_second_hit_and_steel_never_does() {
    let mut game = duel("1..#...2", &[]);
    shoot(&mut game, 2);
    assert_eq!((game.frame(1).row::<WallsRow>(0).unwrap().hits[2 * 8 + 3], tank(&game, 1).hp), (2, 100));
    shoot(&mut game, 1);
    assert_eq!(tank(&game, 1).hp, 75);
    game.check();

    let mut game = duel("1..@...2", &[]);
    shoot(&mut game, 6);
    hold(&mut game, 0, RIGHT, 40);
    assert_eq!(tank(&game, 1).hp, 100);
    assert!((100..=120 - 14).contains(&tank(&game, 0).x), "it stops at the wall");
}

#[test]
fn a_fresh_tank_is_shielded() {
    let mut game = duel("1......2", &[("shield_seconds", "1.5")]);
    shoot(&mut game, 1);
    assert_eq!(tank(&game, 1).hp, 100);
    shoot(&mut game, 1);
    assert_eq!(tank(&game, 1).hp, 75);
}

#[test]
fn a_shot_hits_where_its_shooter_saw_the_target_up_to_200_ms_ago() {
    // The target has been driving out of the line of fire, at 5 units a tick, and is missed from 17 units on.
    let is_hit = |ticks_away, lag| {
        let mut game = duel("...12...", &[("missile_speed", "900")]);
        game.run_ticks(10);
        hold(&mut game, 1, UP, ticks_away);
        game.lagged_input(0, FIRE, lag);
        hold(&mut game, 1, UP, 3);
        game.check();
        tank(&game, 1).hp < 100
    };
    assert_eq!([is_hit(5, 0), is_hit(5, 4)], [false, true]);
    assert_eq!([is_hit(8, 255), is_hit(9, 255)], [true, false], "a claim of more lag counts as six ticks");
}

#[test]
fn a_round_ends_at_its_score_or_time_limit_with_one_result() {
    let mut game = duel("1......2", &[("score_limit", "1")]);
    shoot(game.input(1, FIRE), 4);
    let result = game.result().unwrap().clone();
    assert_eq!((result.winner, &result.scores[..], result.timed_out), (Some(0), &[1, 0][..], false));
    assert_eq!(
        result.players.iter().map(|player| (player.team, player.stats["kills"])).collect::<Vec<_>>(),
        [(0, 1), (1, 0)]
    );
    assert_eq!(game.frame(0).row::<RoundRow>(0).unwrap().stage, Stage::SCOREBOARD);
    let before = tank(&game, 0);
    hold(&mut game, 0, DOWN, 5);
    assert_eq!(tank(&game, 0).y, before.y);
    game.run_until(5 * 30, Game::is_closed);
    game.check();

    let mut game = duel("1......2", &[("round_seconds", "5")]);
    game.run_until(200, |game| game.result().is_some());
    assert_eq!((game.tick(), game.result().unwrap().winner, game.result().unwrap().timed_out), (150, None, true));
}

#[test]
fn a_newcomer_takes_a_bots_seat_on_the_team_with_fewer_people() {
    let mut game = Scenario::new(&built_in(), "tanks").map("citadel").players(3).start();
    let bots = |game: &Game| game.spectator_frame().rows::<CrewRow>().filter(|(_, crew)| crew.bot).count();
    assert_eq!(([0, 1, 2].map(|player| crew(&game, player).number), bots(&game)), ([1, 2, 3], 7));
    game.leave(1).run_ticks(1);
    assert_eq!(bots(&game), 8);
    game.join(3).join(4).join(5).run_ticks(1);
    assert_eq!(([3, 4, 5].map(|player| crew(&game, player).number % 2), bots(&game)), ([0, 0, 1], 5));
    assert_eq!(game.frame(5).rows::<TankRow>().count(), 10, "a late joiner sees everything at once");
    game.check();
}

#[test]
fn a_match_of_bots_on_each_map_replays_and_restores() {
    for map in ["citadel", "river", "open"] {
        let mut game = Scenario::new(&built_in(), "tanks").map(map).bots_play().seed(3).start();
        game.run_until(3000, |game| game.spectator_frame().row::<RoundRow>(0).unwrap().scores.iter().sum::<u32>() >= 3);
        game.check();
    }
}

#[test]
fn a_round_against_people_who_all_stand_still_gives_its_player_nothing() {
    for (people, remark) in [(1, None), (4, Some(pulsegate_shared::protocol::profile::Remark::NotPlayed))] {
        let mut server = pulsegate_tests::Setup { tick_rate: 10, ..pulsegate_tests::steps::short_rounds(50) }.start();
        (0..people).for_each(|_| _ = server.player_in("tanks", "citadel"));
        server.run_until("a result", 60, |server| {
            server.players[0].controls = Some(8 + server.room_tick(1).unwrap_or(0) / 10 % 8);
            pulsegate_tests::steps::result_count(server) == 1
        });
        let result = server.store.latest_results(1).unwrap().remove(0).result;
        assert_eq!(
            result.players.iter().map(|player| (player.idle, player.remark)).collect::<Vec<_>>(),
            [(false, remark)]
        );
    }
}
