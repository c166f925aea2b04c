//! The lobby's console on its nodes.

use std::time::Instant;

use serde_json::json;

use crate::admin::Admin;
use crate::bots::Bots;
use crate::machines::{Cluster, short_rounds};
use crate::nats::Nats;
use crate::process::wait_until;

#[test]
fn the_lobbys_operator_looks_into_a_node_and_drains_it() {
    let nats = Nats::start();
    let mut cluster = Cluster::start(&short_rounds(600), 2, &["--cluster", &nats.url()]);
    let bots = Bots::start(&cluster.server(), "tanks", Some("open"), 2);
    let round = bots.match_at(2..600);
    let mut operator = Admin::new(cluster.lobby.folder.path(), &cluster.lobby);
    let (node, drain) = (json!({ "node": round.node }), json!({ "node": round.node, "reason": "Upgrade" }));

    wait_until("the node's figures", || operator.call("nodes/status", node.clone())["gauges"]["links"] == 2);
    let seats = operator.call("rooms/entities", json!({ "area": round.area, "with": "seat" }));
    assert!(seats["entities"].as_array().unwrap().len() >= 2, "{seats}");
    let refusal = |admin: &Admin, path, body: &serde_json::Value| admin.send(path, &body.to_string()).1["code"].take();
    assert_eq!(refusal(&operator, "nodes/status", &json!({ "node": "http://127.0.0.1:1" })), "not_found");
    assert_eq!(refusal(&operator, "nodes/drain", &node), "malformed");

    operator.call("nodes/drain", drain.clone());
    assert_eq!(bots.await_move("a node drained from the lobby", round.area, 2, Instant::now()), 0);
    assert!(cluster.node(&round.node).process.wait().success());
    assert_eq!(operator.call("audit/list", json!({}))["entries"][0]["action"], "nodes/drain");
    assert_ne!(operator.send("nodes/drain", &drain.to_string()).0, 200);

    let token = std::fs::read_to_string(cluster.lobby.state().join("designer-token")).unwrap();
    operator.token = token.trim().into();
    assert_eq!(refusal(&operator, "nodes/status", &node), "forbidden");
}
