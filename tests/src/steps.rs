//! Steps that many scenarios take.

use pulsegate::world::Modes;
use pulsegate_shared::protocol::AreaId;

use crate::toy::SumRow;
use crate::{Setup, TestServer, set};

/// Tank rounds of `seconds`, with four seats.
pub fn short_rounds(seconds: u32) -> Setup {
    let mut setup = Setup::default();
    for (key, value) in [("seats", 4), ("round_seconds", seconds), ("scoreboard_seconds", 1)] {
        set(&mut setup.files, "tanks/rules.toml", key, value);
    }
    setup
}

/// Player 0 in a toy room.
pub fn toy_server(modes: Modes) -> (TestServer, AreaId) {
    let mut server = Setup { modes, ..Setup::default() }.start();
    server.player_in("toy", "a");
    let area = area_of(&server, 0);
    (server, area)
}

pub fn area_of(server: &TestServer, player: usize) -> AreaId {
    server.players[player].area().expect("in a room")
}

pub fn sum_seen(server: &TestServer, player: usize) -> u32 {
    server.players[player].frame().row::<SumRow>(0).expect("a toy room").sum
}

/// Until every player has resumed after a restart, and holds a view again.
pub fn run_until_all_are_back(server: &mut TestServer) {
    let before: Vec<usize> = server.players.iter().map(entries).collect();
    server.run_until("everyone to be back", 20, |server| {
        server.players.iter().zip(&before).all(|(player, before)| entries(player) > *before && player.area().is_some())
    });
}

pub fn entries(player: &crate::Player) -> usize {
    player.messages.iter().filter(|message| message.is::<pulsegate_shared::protocol::matches::Entered>()).count()
}

pub fn result_count(server: &TestServer) -> usize {
    server.store.latest_results(u32::MAX).unwrap().len()
}
