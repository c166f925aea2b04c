//! Late joiners on a room node. No built-in game has backfill, so the machines run the example `coins`.

use std::path::Path;

use pulsegate::store::Store;
use pulsegate_client::Client;
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::matches::Leave;
use pulsegate_shared::protocol::queues::{Activity, JoinQueue, Loaded};
use pulsegate_tests::coins::CoinRush;
use pulsegate_tests::set;
use tempfile::TempDir;

use crate::machines::{Cluster, Machine, write_data};
use crate::nats::Nats;
use crate::players::{area_of, guest, tick_until};

/// The last `count` of `players` queue and load. It returns once everyone has a view.
fn enter(players: &mut [&mut Client], count: usize) {
    let first = players.len() - count;
    tick_until(players, "profiles", |all| all.iter().all(|it| it.session().lobby().profile.is_some()));
    for player in &mut players[first..] {
        player.call(LOBBY, &JoinQueue { mode: "coins".into(), queue: "ffa".into(), practice: false }).unwrap();
    }
    tick_until(players, "a select", |all| {
        all[first..].iter().all(|it| matches!(it.session().lobby().activity, Some(Activity::Selecting(_))))
    });
    players[first..].iter_mut().for_each(|player| _ = player.call(LOBBY, &Loaded {}).unwrap());
    tick_until(players, "views", |all| all.iter().all(|player| area_of(player).is_some()));
}

#[test]
fn a_match_on_a_node_takes_late_joiners_and_keeps_them_when_the_node_or_the_lobby_dies() {
    let (nats, folder) = (Nats::start(), TempDir::new().unwrap());
    let mut files = pulsegate::modes::lobby().with::<CoinRush>().catalog(30).built_in().clone();
    set(&mut files, "lobby/rules.toml", "smaller_match_seconds", 1);
    set(&mut files, "coins/rules.toml", "match_seconds", 600);
    write_data(folder.path(), &files);
    let program = Path::new(env!("CARGO_BIN_EXE_pulsegate")).with_file_name("examples").join("coins");
    let start = |folder, role| Machine::start_program(program.clone(), folder, role, &["--cluster", &nats.url()]);
    let lobby = start(folder, "lobby");
    let mut cluster = Cluster { lobby, nodes: (0..2).map(|_| start(TempDir::new().unwrap(), "rooms")).collect() };
    cluster.await_order();

    let [mut first, mut second, mut third] = [(); 3].map(|()| guest(&cluster.server()));
    enter(&mut [&mut first, &mut second], 2);
    enter(&mut [&mut first, &mut second, &mut third], 1);
    let (area, seat) = (area_of(&first).unwrap(), third.session().room().unwrap().seat());
    let node = |player: &Client| player.session().visit().map(|visit| visit.pass.node.clone());
    let dead = node(&third).unwrap();
    cluster.node(&dead).kill();
    tick_until(&mut [&mut first, &mut second, &mut third], "the other node", |all| {
        all.iter().all(|it| node(it).is_some_and(|node| node != dead) && area_of(it) == Some(area))
    });
    assert_eq!(third.session().room().unwrap().seat(), seat);

    cluster.lobby.kill();
    cluster.lobby.restart();
    let mut fourth = guest(&cluster.server());
    let mut all = [&mut first, &mut second, &mut third, &mut fourth];
    enter(&mut all, 1);
    assert_eq!(area_of(all[3]), Some(area));
    all.iter_mut().for_each(|player| _ = player.call(LOBBY, &Leave {}).unwrap());
    let store = Store::open_existing(&cluster.lobby.state().join("pulsegate.db")).unwrap();
    tick_until(&mut all, "the result", |_| store.result(area).unwrap().is_some());
    let result = store.result(area).unwrap().unwrap().result;
    assert_eq!(result.players.iter().map(|player| player.team).collect::<Vec<_>>(), [0, 1, 2, 3]);
}
