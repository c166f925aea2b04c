//! The gem battle from guild to leaderboard, through the whole server. Its rules are tested beside them.

use std::time::Duration;

use pulsegate::catalog::Files;
use pulsegate::offline::{Library, Rerun, verify};
use pulsegate_client::bot::{Crowd, Wish};
use pulsegate_shared::gems::{BattleRow, MODE, PlayerRow, PoolRow, TallyRow, board_of};
use pulsegate_shared::link::LaneKind;
use pulsegate_shared::link::lossy::Conditions;
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::profile::GetLeaderboard;
use pulsegate_shared::snapshot::Frame;
use pulsegate_tests::simulator::{Activity, present, run_seeds};
use pulsegate_tests::steps::{area_of, result_count, run_until_all_are_back};
use pulsegate_tests::{Player, Setup, TestServer, set};
use rand::RngExt;

const RULES: &str = "gems/rules.toml";

/// They found two guilds, fill a team room each and go to battle, again and again.
fn bring_bots(server: &mut TestServer, bots: usize) {
    for index in 0..bots {
        let player = server.bot(Wish { mode: MODE.into(), map: None }).unwrap();
        let bot = &mut server.players[player].bot;
        *bot = bot.take().map(|bot| bot.in_crowd(Crowd { name: 1, bots, index }));
    }
}

fn six_in_a_battle(mut setup: Setup) -> TestServer {
    set(&mut setup.files, RULES, "health_percent", 500);
    let mut server = setup.start();
    bring_bots(&mut server, 6);
    server.run_until("the battle", 120, |server| server.players.iter().all(|player| player.area().is_some()));
    server
}

fn sees_the_end(player: &Player) -> bool {
    player.session().frame().and_then(|frame| frame.row::<BattleRow>(0)).is_some_and(|battle| battle.over)
}

#[test]
fn six_udp_clients_at_20_percent_loss_end_with_the_server_s_boards() {
    let (delay, jitter) = (Duration::from_millis(40), Duration::from_millis(40));
    for lane in LaneKind::ALL {
        let network = Conditions { loss: 0.2, duplication: 0.05, delay, jitter };
        let mut server = six_in_a_battle(Setup { lane, network, ..Setup::default() });
        let area = area_of(&server, 0);
        server.run_until("the end", 310, |server| server.players.iter().all(sees_the_end));
        let held: Vec<(u32, Frame)> =
            server.players.iter().map(|player| (player.seat(), player.frame().clone())).collect();
        server.run_until("the replay", 30, |server| !server.replays().is_empty());

        let (replay, mut rerun) = (server.replays().remove(0), Rerun::new(&server.setup.modes));
        verify(&mut rerun, &mut Library::new(&server.setup.modes, replay.data), &replay.spans, u32::MAX).unwrap();
        let truth = rerun.shard.frame(area, None).unwrap();
        for (seat, frame) in &held {
            for team in [0, 1] {
                assert_eq!((board_of(frame, team), 42), (board_of(&truth, team), board_of(frame, team).len()));
            }
            assert!(truth.row::<TallyRow>(*seat).unwrap().lines > 0, "seat {seat} never played");
            assert_eq!(frame.rows::<PoolRow>().count(), 1);
        }
        assert!(server.check_records() > 100);
    }
}

#[test]
fn a_battle_outlasts_a_crash_and_its_leader_and_counts_for_players_and_guilds() {
    let mut server = six_in_a_battle(Setup { tick_rate: 10, ..Setup::default() });
    server.run_seconds(10);
    server.kill();
    server.restart();
    run_until_all_are_back(&mut server);
    let leader = server.players.iter().position(|player| player.seat() == 1).unwrap();
    let (now, stayer) = (server.now, (leader + 1) % 6);
    server.players[leader].quit(now);
    server.run_until("the end", 310, |server| present(server).all(sees_the_end) && result_count(server) == 1);
    assert!(server.players[stayer].frame().row::<PlayerRow>(1).unwrap().bot);

    let result = server.store.latest_results(1).unwrap().remove(0).result;
    assert!(result.rated && !result.timed_out);
    assert_eq!((result.players.len(), result.players.iter().filter(|player| player.escaped).count()), (6, 1));
    let winner = result.players.iter().find(|player| Some(player.team) == result.winner).unwrap();
    let mut board = |mode| server.call(stayer, LOBBY, &GetLeaderboard { mode, around_me: false }).unwrap();
    let (guilds, players) = (board(None), board(Some(MODE.into())));
    assert_eq!((Some(guilds.rows[0].id), guilds.rows[0].wins, guilds.rows[1].losses), (winner.guild, 1, 1));
    assert_eq!(players.total, 6);
    server.check_records();
}

const GEMS: Activity = Activity {
    name: MODE,
    modes: pulsegate_tests::built_in,
    shorten,
    begin: |server| {
        let bots = server.random.random_range(2..=6);
        bring_bots(server, bots);
        // Otherwise the trouble finds them founding their guilds.
        if server.random.random_ratio(3, 4) {
            server.run_until("a battle", 60, |server| server.players.iter().all(|player| player.area().is_some()));
        }
    },
    meddle: |_| {},
    trouble_seconds: 25,
    check: |server| {
        // Bots wait for their whole team, so after one has quit for good there may be no next battle.
        if present(server).count() == server.players.len() {
            server.run_until("a battle to end for all", 120, |server| server.players.iter().all(sees_the_end));
        }
    },
};

fn shorten(files: &mut Files) {
    let rules = [("health_percent", 150), ("countdown_seconds", 1), ("turn_seconds", 3), ("battle_seconds", 12)];
    rules.into_iter().chain([("result_seconds", 1)]).for_each(|(key, value)| set(files, RULES, key, value));
    set(files, "lobby/rules.toml", "uneven_teams_seconds", 2);
}

#[test]
fn gem_battles_come_through_any_trouble() {
    let tally = run_seeds(&GEMS, 100);
    assert!(tally.views > 0 && tally.results > 0 && tally.restarts > 0, "{tally:?}");
    println!("{tally:?}");
}
