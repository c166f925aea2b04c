//! A lobby and its room nodes on the fake clock, with a simulated NATS between them.

use pulsegate::cluster::{Heard, Signer, ToNode};
use pulsegate::journal::{VOIDED, read_tail};
use pulsegate_shared::protocol::AreaId;
use pulsegate_shared::protocol::matches::Play;
use pulsegate_tests::cluster::{Membership, SimNats};
use pulsegate_tests::mine::{self, Dig, GOLD, TopUp};
use pulsegate_tests::simulator::cluster::{Plan, run_seeds};
use pulsegate_tests::simulator::galaxy::GALAXY;
use pulsegate_tests::simulator::{Activity, DIGGERS, TANKS};
use pulsegate_tests::steps::{area_of, result_count, short_rounds};
use pulsegate_tests::{Setup, TestServer, realm, set};

#[test]
fn simulated_clusters_count_every_result_and_every_coin_once() {
    let tally = run_seeds(&DIGGERS, &Plan { seeds: (5, 24), tick_rate: 5, voids: true });
    assert!(tally.results > 0 && tally.moves > 0 && tally.world_moves > 0 && tally.rollbacks > 0);
}

#[test]
fn simulated_clusters_keep_every_replay_of_tanks_whole() {
    let tanks = Activity { name: "long tanks", shorten: longer_rounds, ..TANKS };
    assert!(run_seeds(&tanks, &Plan { seeds: (1, 2), tick_rate: 10, voids: false }).results > 0);
}

#[test]
fn simulated_clusters_neither_lose_nor_double_what_travellers_carry() {
    let begin = |lobby: &mut TestServer| {
        (realm::ROVERS.begin)(lobby);
        lobby.run_seconds(4);
    };
    let rovers = Activity { begin, trouble_seconds: 20, ..realm::ROVERS };
    assert!(run_seeds(&rovers, &Plan { seeds: (1, 4), tick_rate: 5, voids: false }).world_moves > 0);
}

#[test]
fn simulated_clusters_keep_the_books_of_a_galaxy_on_a_node() {
    assert!(run_seeds(&GALAXY, &Plan { seeds: (1, 1), tick_rate: 10, voids: false }).world_moves > 0);
}

/// Past a checkpoint.
fn longer_rounds(files: &mut pulsegate::catalog::Files) {
    *files = short_rounds(16).files;
}

/// Player 0 in a room of the mine.
fn miner_in(mode: &str, setup: Setup) -> (TestServer, AreaId) {
    let mut lobby = setup.start_cluster(2, true);
    let player = lobby.guest();
    lobby.call(player, 0, &TopUp { key: 0, gold: 10 }).unwrap();
    lobby.call(player, 0, &Play { mode: mode.into(), map: None }).unwrap();
    lobby.run_until("a first view", 10, |lobby| lobby.players[0].area().is_some());
    let area = area_of(&lobby, 0);
    (lobby, area)
}

fn node(lobby: &mut TestServer, area: AreaId) -> &mut TestServer {
    let index = lobby.holder(area).expect("a node that holds it");
    &mut lobby.others[index]
}

#[test]
fn a_void_that_has_not_reached_its_node_outlasts_a_restart_of_the_lobby() {
    let (mut lobby, area) = miner_in("pit", mine::setup());
    lobby.set_cut_off(true);
    assert!(lobby.operate(|host, sends| host.void(area, "a test", sends)));
    lobby.run_seconds(1);
    lobby.cut_power();
    lobby.run_seconds(mine::ROUND_SECONDS);
    lobby.restart();
    lobby.run_until("the match to end", 10, |lobby| lobby.room_tick(area).is_none());
    assert_eq!((result_count(&lobby), lobby.disk.paths(VOIDED).len()), (0, 1));
}

/// With other data. It ticks as the last of the first lobby's others.
fn add_second_lobby(lobby: &mut TestServer, replaces: Option<String>) {
    let membership = Some(Membership { replaces, ..lobby.setup.membership.clone().unwrap() });
    lobby.others.truncate(2);
    lobby.others.push(Setup { cluster_key: Some([2; 32]), membership, ..lobby.setup.clone() }.start());
}

#[test]
fn a_second_lobby_takes_the_cluster_only_when_it_is_told_to() {
    let (mut lobby, area) = miner_in("vault", mine::setup());
    let (name, holder) = (Signer::new(&[1; 32]).key().name(), lobby.holder(area).unwrap());
    // Also when the first one's entry has expired, and for a second that has never seen it.
    for (seconds_before, seconds_after) in [(0, 8), (0, 70), (70, 8)] {
        lobby.kill();
        lobby.run_seconds(seconds_before);
        add_second_lobby(&mut lobby, None);
        lobby.run_seconds(seconds_after);
        assert!(lobby.others[2].board().problem().unwrap().contains(&format!("--replace-lobby {name}")));
        lobby.restart();
        lobby.run_seconds(4);
        assert_eq!((lobby.board().problem(), lobby.holder(area)), (None, Some(holder)));
    }

    add_second_lobby(&mut lobby, Some(name));
    lobby.run_seconds(10);
    assert!(lobby.others[2].board().problem().unwrap().contains("silent for a lease"));
    lobby.kill();
    lobby.run_until("the takeover", 10, |lobby| lobby.others[2].board().problem().is_none());
    lobby.restart();
    lobby.run_seconds(10);
    assert!(lobby.board().problem().unwrap().contains("another lobby"));
    assert_eq!((lobby.others[2].board().problem(), lobby.others[holder].room_tick(area)), (None, None));
}

#[test]
fn a_log_that_nats_has_taken_back_over_a_checkpoint_and_an_adoption_is_mended() {
    let mut setup = Setup { tick_rate: 10, ..short_rounds(22) };
    set(&mut setup.files, "tanks/maps/open.toml", "round_seconds", 22);
    let mut lobby = setup.start_cluster(2, false);
    lobby.player_in("tanks", "open");
    let (area, old) = (area_of(&lobby, 0), lobby.holder(area_of(&lobby, 0)).unwrap());
    lobby.run_seconds(11);
    lobby.others[old].is_frozen = true;
    lobby.run_until("an adoption", 10, |lobby| lobby.holder(area) == Some(1 - old));
    lobby.run_seconds(1);
    let reached = lobby.others[1 - old].room_tick(area);
    // The old owner is first to write, and finds no trace of the new one.
    lobby.nats().lock().crash(13);
    lobby.nats().lock().is_up = true;
    (lobby.others[old].is_frozen, lobby.others[1 - old].is_frozen) = (false, true);
    lobby.run_seconds(1);
    lobby.others[1 - old].is_frozen = false;
    lobby.run_seconds(2);
    assert_eq!((lobby.holder(area), lobby.others[old].room_tick(area)), (Some(1 - old), None));
    assert!(lobby.others[1 - old].room_tick(area) > reached, "the match has gone back with its log");
    lobby.run_until("its replay", 30, |lobby| !lobby.replays().is_empty());
    assert_eq!((result_count(&lobby), lobby.replays()[0].spans[0].first_tick()), (1, 0));
    lobby.players[0].forget_views();
    lobby.check_records();
}

#[test]
fn a_drain_stops_a_room_for_under_half_a_second() {
    for mode in ["pit", "vault"] {
        let (mut lobby, area) = miner_in(mode, Setup { tick_rate: 30, ..mine::setup() });
        let old = lobby.holder(area).unwrap();
        lobby.others[old].host().drain("An upgrade.");
        let before = lobby.others[old].room_tick(area).unwrap();
        lobby.run_seconds(3);
        let stood_still = 90 - (lobby.others[1 - old].room_tick(area).unwrap() - before);
        println!("{mode} stood still for {stood_still} ticks");
        assert!(stood_still < 15 && lobby.players[0].area() == Some(area), "{mode}: {stood_still} ticks");
        assert!(lobby.others[old].host().is_drained());
    }
}

#[test]
fn a_node_that_has_lost_a_world_confirms_nothing_and_drops_it() {
    let (mut lobby, area) = miner_in("vault", mine::setup());
    let old = lobby.holder(area).unwrap();
    lobby.others[old].set_cut_off(true);
    let dig = lobby.players[0].connection.session.request(area, &Dig { number: 1 });
    lobby.run_until("an adoption", 10, |lobby| lobby.holder(area) == Some(1 - old));
    assert!(dig.answer().is_none() && lobby.others[old].room_tick(area).is_some());
    lobby.others[old].set_cut_off(false);
    lobby.await_answer(&dig).unwrap();
    lobby.run_seconds(2);
    assert_eq!(lobby.others[old].room_tick(area), None);
    assert_eq!(lobby.transact(|tx| tx.wallet(1).balance(GOLD)), Ok(10 - mine::FEE + mine::NUGGET));
}

#[test]
fn a_world_keeps_what_it_has_confirmed_with_nothing_left_but_the_lobbys_disk() {
    let (mut lobby, area) = miner_in("vault", mine::setup());
    lobby.call(0, area, &Dig { number: 1 }).unwrap();
    node(&mut lobby, area).kill();
    lobby.cut_power();
    // As from a backup, which has no key, with new nodes and a new NATS.
    let membership = Membership { nats: SimNats::new(1), ..lobby.setup.membership.clone().unwrap() };
    let fresh =
        |node| Setup { membership: Some(Membership { node: Some(node), ..membership.clone() }), ..mine::setup() };
    lobby.others = vec![fresh(1).start(), fresh(2).start()];
    (lobby.setup.cluster_key, lobby.setup.membership) = (Some([2; 32]), Some(membership));
    lobby.restart();
    lobby.run_seconds(15);
    assert_eq!(lobby.players[0].frame().row::<mine::ReceiptsRow>(0).unwrap().heard, 1);
    assert_eq!(lobby.transact(|tx| tx.wallet(1).balance(GOLD)), Ok(10 - mine::FEE + mine::NUGGET));
}

#[test]
fn a_node_takes_no_world_before_it_has_the_lobbys_data_for_it() {
    // This lobby shares only the data of matches, as one does until it is restarted with `--worlds-on-nodes`.
    let mut lobby = mine::setup().start_cluster(1, false);
    let player = lobby.guest();
    let account = lobby.players[player].account();
    lobby.transact(|tx| tx.wallet(account).earn(GOLD, 1, "start")).unwrap();
    lobby.call(player, 0, &Play { mode: "vault".into(), map: None }).unwrap();
    lobby.run_seconds(2);
    let mut spans = read_tail(&lobby.disk).unwrap().reading.live.into_values().flatten();
    let span = Box::new(spans.find(|span| span.checkpoint.spec.mode == "vault").unwrap());
    let node = &mut lobby.others[0];
    let order = ToNode::TakeWorld { span, files: None, term: 1, head: 1, beat_ms: node.unix_ms() };
    node.operate(|host, sends| host.hear(Heard::FromLobby(order), sends));
    node.host().drain("A test.");
    assert!(node.host().is_drained(), "it is restoring the world");
}
