//! Machines that die, freeze, drain and restart.

use std::time::{Duration, Instant};

use pulsegate::cluster::LEASE_MS;
use pulsegate::store::Store;
use pulsegate_tests::set;
use serde_json::json;

use crate::admin::Admin;
use crate::bots::{Bots, TICK_RATE};
use crate::machines::{Cluster, short_rounds};
use crate::nats::Nats;
use crate::process::wait_until;

/// Half a second is usual. A busy machine may be later, but never back at a checkpoint.
const LOST_TICKS_MAX: u32 = 2 * TICK_RATE;

#[test]
fn every_match_is_finished_and_counted_once_whatever_fails() {
    const ROUND_SECONDS: u32 = 10;
    let mut nats = Nats::start();
    let mut cluster = Cluster::start(&short_rounds(ROUND_SECONDS), 2, &["--cluster", &nats.url()]);
    let bots = Bots::start(&cluster.server(), "tanks", Some("open"), 12);
    bots.until("matches on both nodes", |seen| {
        cluster.nodes.iter().all(|node| seen.sights.values().any(|sight| sight.node == node.url())).then_some(())
    });

    let first = bots.match_at(3..6);
    cluster.node(&first.node).kill();
    assert!(bots.await_move("a killed node", first.area, 4, Instant::now()) <= LOST_TICKS_MAX);
    // Its journal still has the rooms that it has lost.
    cluster.node(&first.node).restart();
    cluster.await_order();

    let frozen = bots.match_at(2..5);
    let fenced = cluster.node(&frozen.node).total("fenced");
    cluster.node(&frozen.node).signal("STOP");
    assert!(bots.await_move("a frozen node", frozen.area, 4, Instant::now()) <= LOST_TICKS_MAX);
    cluster.node(&frozen.node).signal("CONT");
    wait_until("the thawed node to find the new owner", || cluster.node(&frozen.node).total("fenced") > fenced);
    cluster.await_order();

    let (drained, asked) = (bots.match_at(1..4), Instant::now());
    cluster.node(&drained.node).drain();
    assert_eq!(bots.await_move("a drained node", drained.area, 4, asked), 0);
    cluster.node(&drained.node).restart();
    cluster.await_order();

    let adoptions = |cluster: &Cluster| cluster.nodes.iter().map(|node| node.total("adoptions")).sum::<u32>();
    let (without_nats, adopted) = (bots.match_at(2..5), adoptions(&cluster));
    nats.kill();
    bots.await_second(without_nats.area, ROUND_SECONDS);
    nats.restart();
    bots.await_end(without_nats.area);
    cluster.await_order();

    let without_lobby = bots.match_at(2..7);
    cluster.lobby.kill();
    bots.await_second(without_lobby.area, ROUND_SECONDS);
    cluster.lobby.restart();
    bots.await_end(without_lobby.area);
    bots.match_at(1..5);
    assert_eq!(adoptions(&cluster), adopted, "an outage of NATS or the lobby moves no room");
    assert!(!nats.logged_areas().contains(&first.area), "a finished match leaves JetStream");

    cluster.lobby.drain();
    cluster.assert_counted_once(&bots.finished());
    for node in &cluster.nodes {
        wait_until("the nodes to be empty", || node.metric("pulsegate_matches") == 0.0);
    }
}

#[test]
fn after_nats_returns_nobody_adopts_for_a_lease_and_a_made_match_goes_on_with_its_requests() {
    let (mut nats, mut files) = (Nats::start(), pulsegate::modes::built_in_data());
    for (key, value) in [("battle_seconds", 12), ("countdown_seconds", 1), ("result_seconds", 1)] {
        set(&mut files, "gems/rules.toml", key, value);
    }
    let mut cluster = Cluster::start(&files, 2, &["--cluster", &nats.url()]);
    let bots = Bots::start(&cluster.server(), "gems", None, 6);
    let battle = bots.match_at(1..8);
    nats.kill();
    cluster.node(&battle.node).kill();
    cluster.lobby.await_health("NATS cannot be reached");
    let returned = Instant::now();
    nats.restart();
    bots.await_move("a node killed while NATS was away", battle.area, 6, returned);
    assert!(bots.seen().moves.values().all(|moved| moved.to.at >= returned + Duration::from_millis(LEASE_MS)));

    cluster.lobby.drain();
    cluster.assert_counted_once(&bots.finished());
}

#[test]
fn a_node_keeps_its_result_through_its_own_restart_and_the_loss_of_all_that_nats_had() {
    let mut nats = Nats::start();
    let mut cluster = Cluster::start(&short_rounds(5), 1, &["--cluster", &nats.url()]);
    let bots = Bots::start(&cluster.server(), "tanks", Some("open"), 2);
    let round = bots.match_at(1..4);
    nats.kill();
    bots.await_second(round.area, 6);
    cluster.nodes[0].kill();
    nats.lose_files();
    nats.restart();
    cluster.nodes[0].restart();
    bots.await_end(round.area);
    bots.match_at(0..4);

    cluster.lobby.drain();
    cluster.assert_counted_once(&bots.finished());
}

#[test]
fn a_match_that_is_voided_while_nats_is_away_does_not_count_though_its_node_finishes_it() {
    let mut nats = Nats::start();
    let cluster = Cluster::start(&short_rounds(5), 1, &["--cluster", &nats.url()]);
    let bots = Bots::start(&cluster.server(), "tanks", Some("open"), 2);
    let area = bots.match_at(1..4).area;
    nats.kill();
    Admin::new(cluster.lobby.folder.path(), &cluster.lobby).call("rooms/void", json!({ "area": area, "reason": "No" }));
    bots.await_second(area, 6);
    nats.restart();
    let state = cluster.lobby.state();
    wait_until("the voided match's record", || state.join(format!("voided/{area:010}.replay")).exists());
    assert!(Store::open_existing(&state.join("pulsegate.db")).unwrap().result(area).unwrap().is_none());
}
