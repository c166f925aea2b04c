//! Player data on the real server, a file per behaviour.

mod admission;
mod coins;
mod requests;

use pulsegate_shared::protocol::Refusal;
use pulsegate_tests::TestServer;
use pulsegate_tests::mine::GOLD;
use pulsegate_tests::simulator::{MONEY, run_seeds};

#[test]
fn money_is_conserved_and_counts_once_through_any_trouble() {
    let tally = run_seeds(&MONEY, 200);
    assert!(tally.views > 0 && tally.results > 0 && tally.restarts > 0, "{tally:?}");
    println!("{tally:?}");
}

/// A new guest with this much gold, whose profile has come.
fn guest_with(server: &mut TestServer, gold: u64) -> usize {
    let player = server.guest();
    let account = server.players[player].account();
    server.transact(|tx| tx.wallet(account).earn(GOLD, gold, "start")).unwrap();
    server.run_until("a profile", 5, |server| server.players[player].session().lobby().profile.is_some());
    player
}

fn gold(server: &mut TestServer, player: usize) -> u64 {
    let account = server.players[player].account();
    server.transact(|tx| tx.wallet(account).balance(GOLD)).unwrap()
}

#[track_caller]
fn code<T: std::fmt::Debug>(outcome: Result<T, Refusal>) -> String {
    outcome.unwrap_err().code.into()
}

/// Runs `test` with each way of going down, at each of the first ticks of whatever it does.
fn at_every_crash(ticks: u32, test: impl Fn(&dyn Fn(&mut TestServer))) {
    for go_down in [TestServer::kill, TestServer::kill_logic, TestServer::cut_power] {
        for tick in 0..ticks {
            test(&|server| {
                server.run_ticks(tick);
                go_down(server);
                server.restart();
            });
        }
    }
}
