//! The lobby behind the real gateway and host, with the modes that ship.

use pulsegate_client::bot::{Crowd, Wish};
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::chat::{Channel, Said, Say};
use pulsegate_shared::protocol::matches::WatchReplay;
use pulsegate_shared::protocol::parties::{JoinByCode, OpenPrivate, Purpose, StartPrivate};
use pulsegate_shared::protocol::profile::{GetHistory, GetLeaderboard};
use pulsegate_shared::protocol::queues::*;
use pulsegate_tests::simulator::{self, run_seeds};
use pulsegate_tests::{Setup, TestServer, set};

fn select_of(server: &TestServer, player: usize) -> Option<Select> {
    let session = server.players[player].session();
    match &session.lobby().activity {
        Some(Activity::Selecting(select)) if session.is_online() => Some(select.clone()),
        _ => None,
    }
}

fn guest_with_profile(server: &mut TestServer) -> usize {
    let player = server.guest();
    server.run_until("a profile", 5, |server| server.players[player].session().lobby().profile.is_some());
    player
}

#[test]
fn a_select_goes_on_after_the_server_is_killed_or_stopped() {
    let endings: [fn(&mut TestServer); 3] = [TestServer::kill, TestServer::kill_logic, |it| it.stop().unwrap()];
    for end in endings {
        let mut server = Setup { tick_rate: 10, ..Setup::default() }.start();
        let players = [(); 2].map(|()| guest_with_profile(&mut server));
        server.call(0, LOBBY, &OpenPrivate { mode: "gems".into(), queue: Some("guild".into()), map: None }).unwrap();
        let party = server.players[0].session().lobby().party.party.clone().unwrap();
        let Purpose::Private { code, .. } = party.purpose else { panic!("not private") };
        server.call(1, LOBBY, &JoinByCode { code }).unwrap();
        server.call(0, LOBBY, &StartPrivate {}).unwrap();
        players.iter().for_each(|player| _ = server.call(*player, LOBBY, &EnterSelect {}).unwrap());
        let hero = server.players[0].session().lobby().profile.as_ref().unwrap().heroes[0];
        server.call(0, LOBBY, &Pick { hero }).unwrap();
        server.run_seconds(25);

        end(&mut server);
        server.run_seconds(20);
        server.restart();
        server.run_seconds(10);
        assert_eq!(select_of(&server, 1).unwrap().seats[0].hero, Some(hero));
        server.call(1, LOBBY, &Pick { hero }).unwrap();
        players.iter().for_each(|player| _ = server.call(*player, LOBBY, &Ready {}).unwrap());
        players.iter().for_each(|player| _ = server.call(*player, LOBBY, &Loaded {}).unwrap());
        server.run_until("the battle", 5, |server| server.players.iter().all(|player| player.area().is_some()));
        server.check_records();
    }
}

#[test]
fn six_bots_form_two_guilds_and_their_battle_reaches_boards_history_and_a_replay() {
    let mut setup = Setup { tick_rate: 10, ..Setup::default() };
    set(&mut setup.files, "gems/rules.toml", "battle_seconds", 20);
    let mut server = setup.start();
    for index in 0..6 {
        let player = server.bot(Wish { mode: "gems".into(), map: None }).unwrap();
        let bot = &mut server.players[player].bot;
        *bot = bot.take().map(|bot| bot.in_crowd(Crowd { name: 1, bots: 6, index }));
    }
    server.run_until("a battle's end", 60, |server| {
        server.players.iter().all(|player| player.bot.as_ref().unwrap().matches_finished() == 1)
    });
    server.run_seconds(2);
    let viewer = guest_with_profile(&mut server);
    let totals = [Some("gems".into()), None]
        .map(|mode| server.call(viewer, LOBBY, &GetLeaderboard { mode, around_me: false }).unwrap().total);
    assert_eq!(totals, [6, 2]);
    let history = GetHistory { account: Some(server.players[0].account()), before: None };
    let area = server.call(viewer, LOBBY, &history).unwrap().matches[0].area;
    server.call(viewer, LOBBY, &WatchReplay { area }).unwrap();
    server.run_until("the replay", 5, |server| server.players[viewer].area() == Some(area));
}

#[test]
fn tank_teams_have_team_chat() {
    let mut server = Setup::default().start();
    (0..3).for_each(|_| _ = server.player_in("tanks", "open"));
    server.run_seconds(2);
    server.call(0, LOBBY, &Say { channel: Channel::Team, to: None, text: "Left flank".into() }).unwrap();
    server.run_ticks(2);
    assert_eq!(server.players.iter().map(|player| player.events::<Said>().len()).collect::<Vec<_>>(), [1, 0, 1]);
}

#[test]
fn matches_of_any_shape_and_their_late_joiners_come_through_any_trouble() {
    let tally = run_seeds(&simulator::shapes::SHAPES, 30);
    assert!(tally.views > 0 && tally.results > 0 && tally.restarts > 0, "{tally:?}");
    assert!(simulator::shapes::LATE_JOINERS.load(std::sync::atomic::Ordering::Relaxed) > 0);
}

#[test]
fn the_lobby_comes_through_any_trouble() {
    let tally = run_seeds(&simulator::LOBBY, 30);
    assert!(tally.views > 0 && tally.results > 0 && tally.restarts > 0, "{tally:?}");
}
