//! Moving between rooms, with coins that must be neither lost nor doubled.

mod journeys;
mod kit;
mod troubles;

use pulsegate::prelude::{Destination, Modes};
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::{AreaId, LOBBY};
use pulsegate_tests::realm::{self, Arrived, Go, PurseRow};
use pulsegate_tests::{Setup, TestServer};

fn forest() -> Destination {
    Destination::shared("realm", "forest")
}

fn own_cave() -> Destination {
    Destination::instance("cave", "depths")
}

fn town_on(modes: Modes, people: usize) -> TestServer {
    let mut server = Setup { tick_rate: 10, ..Setup::without_games(modes) }.start();
    (0..people).for_each(|_| _ = server.player_in("realm", "town"));
    server
}

fn town(people: usize) -> TestServer {
    town_on(realm::modes(), people)
}

fn area(server: &TestServer, player: usize) -> AreaId {
    server.players[player].area().expect("a room")
}

/// Asks without waiting.
fn set_out(server: &mut TestServer, player: usize, to: Destination, all: bool) {
    let area = area(server, player);
    server.players[player].connection.session.request(area, &Go { to, all });
}

fn go(server: &mut TestServer, player: usize, to: Destination, all: bool) {
    set_out(server, player, to, all);
    server.run_seconds(2);
}

fn play_again(server: &mut TestServer, player: usize) {
    server.call(player, LOBBY, &Play { mode: "realm".into(), map: None }).unwrap();
    server.run_seconds(1);
}

/// The map that the player sees, and their coins.
fn seen(server: &TestServer, player: usize) -> (&str, u32) {
    let player = &server.players[player];
    let coins = player.frame().row::<PurseRow>(player.seat()).unwrap().coins;
    (&player.session().room().unwrap().entered().map, coins)
}

/// Why the player's last journey did not get through.
fn turned_back(server: &TestServer, player: usize) -> Option<String> {
    Some(server.players[player].events::<Arrived>().pop().expect("an arrival").turned_back?.code.into())
}
