//! A NATS that is far away, full, rolled back or replicated.

use std::time::{Duration, Instant};

use pulsegate::journal::Replay;
use serde_json::{Value, json};

use crate::bots::Bots;
use crate::machines::{Cluster, short_rounds};
use crate::nats::Nats;
use crate::process::wait_until;
use crate::slow_link::slow_link;

fn number_or(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a number"))
}

/// `PULSEGATE_NODES` and `PULSEGATE_ROUND_TRIP_MS` set another size. It prints how long the adoption took.
#[test]
fn a_dead_nodes_match_is_adopted_among_many_nodes_far_from_nats() {
    let (nats, nodes) = (Nats::start(), number_or("PULSEGATE_NODES", 10) as usize);
    let port = slow_link(nats.port, Duration::from_millis(number_or("PULSEGATE_ROUND_TRIP_MS", 100)));
    let mut cluster = Cluster::start(&short_rounds(600), nodes, &["--cluster", &format!("nats://127.0.0.1:{port}")]);
    let bots = Bots::start(&cluster.server(), "tanks", Some("open"), 4);
    let round = bots.match_at(7..600);
    cluster.node(&round.node).kill();
    bots.await_move("a killed node among many", round.area, 4, Instant::now());
    assert_eq!(cluster.lobby.metric("pulsegate_cluster_nodes"), (nodes - 1) as f64);
}

#[test]
fn a_full_stream_is_reported_a_deleted_one_is_made_again_and_every_result_counts() {
    let nats = Nats::start();
    let mut cluster = Cluster::start(&short_rounds(4), 1, &["--cluster", &nats.url()]);
    let bots = Bots::start(&cluster.server(), "tanks", Some("open"), 2);
    let round = bots.match_at(0..3);
    let limit = |bytes: Value| {
        let mut config = nats.stream()["config"].take();
        (config["max_bytes"], config["discard"]) = (bytes, json!("new"));
        assert_eq!(nats.ask("UPDATE", &config)["error"], Value::Null);
    };
    limit(nats.stream()["state"]["bytes"].as_u64().map(|bytes| bytes + 2000).into());
    for machine in [&cluster.nodes[0], &cluster.lobby] {
        machine.await_health("maximum bytes exceeded");
        assert_eq!(machine.metric("pulsegate_cluster_in_order"), 0.0);
    }
    let words = include_str!("../../../docs/deploy/alerts.yml").split(|c: char| !c.is_alphanumeric() && c != '_');
    let alerted = words.filter(|word| word.starts_with("pulsegate_cluster_"));
    assert_eq!(Vec::from_iter(alerted.map(|name| cluster.nodes[0].metric(name).clamp(0.0, 1.0))), [0.0, 1.0]);
    limit(json!(-1));
    cluster.await_order();
    bots.await_end(round.area);

    let round = bots.match_at(1..3);
    assert_eq!(nats.ask("DELETE", &Value::Null)["success"], true);
    bots.await_end(round.area);
    bots.match_at(0..3);
    cluster.await_order();
    cluster.lobby.drain();
    cluster.assert_counted_once(&bots.finished());
}

#[test]
fn a_replay_is_whole_though_nats_has_lost_the_last_seconds_that_it_had_acknowledged() {
    let mut nats = Nats::start();
    let mut cluster = Cluster::start(&short_rounds(16), 1, &["--cluster", &nats.url()]);
    let bots = Bots::start(&cluster.server(), "tanks", Some("open"), 2);
    let round = bots.match_at(1..6);
    nats.kill();
    nats.copy_files("store", "earlier");
    nats.restart();
    // Past a checkpoint, wherever that falls.
    bots.await_second(round.area, round.tick / 30 + 11);
    nats.kill();
    nats.copy_files("earlier", "store");
    nats.restart();
    cluster.lobby.drain();
    cluster.assert_counted_once(&bots.finished());
    let replay = std::fs::read(cluster.lobby.state().join(format!("replays/{:010}.replay", round.area))).unwrap();
    assert_eq!(Replay::decode(&replay).unwrap().spans[0].first_tick(), 0);
}

#[test]
fn any_one_of_three_nats_servers_may_die() {
    let mut servers = Nats::start_three();
    let urls = servers.each_ref().map(Nats::url).join(",");
    let mut cluster = Cluster::start(&short_rounds(4), 2, &["--cluster", &urls]);
    let bots = Bots::start(&cluster.server(), "tanks", Some("open"), 6);
    for victim in &mut servers {
        wait_until("three copies", || {
            let followers = victim.stream()["cluster"]["replicas"].take();
            followers[0]["current"] == true && followers[1]["current"] == true
        });
        let round = bots.match_at(0..3);
        victim.kill();
        bots.await_end(round.area);
        bots.match_at(0..3);
        victim.restart();
    }
    cluster.lobby.drain();
    cluster.assert_counted_once(&bots.finished());
}

#[test]
fn the_stream_gets_the_replicas_that_are_set_and_later_those_of_the_nats_cluster() {
    let servers = Nats::start_three();
    let replicas = || servers[0].stream()["config"]["num_replicas"].take();
    let first = Cluster::start(&short_rounds(4), 1, &["--cluster", &servers[0].url(), "--cluster-replicas", "1"]);
    assert_eq!(replicas(), 1);
    drop(first);
    let _second =
        crate::machines::Machine::start(tempfile::tempdir().unwrap(), "lobby", &["--cluster", &servers[0].url()]);
    wait_until("three replicas", || replicas() == 3);
}

#[test]
fn a_single_servers_stream_keeps_one_replica_when_the_lobby_restarts() {
    let nats = Nats::start();
    let mut cluster = Cluster::start(&short_rounds(4), 1, &["--cluster", &nats.url()]);
    cluster.lobby.kill();
    cluster.lobby.restart();
    cluster.await_order();
    assert_eq!(nats.stream()["config"]["num_replicas"], 1);
}
