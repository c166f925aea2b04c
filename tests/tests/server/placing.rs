//! A cluster's lobby on a fake clock, with made-up room nodes that take whatever they are given.

use std::collections::BTreeMap;

use pulsegate::cluster::{Heard, Heartbeat, Holding, Lookout, NodeId, Said, ToNode};
use pulsegate_shared::protocol::matches::{Left, Parting, Play, Spectate};
use pulsegate_shared::protocol::{AreaId, LOBBY};
use pulsegate_tests::{Setup, TestServer};

struct Cluster {
    lobby: TestServer,
    lookout: Lookout,
    living: BTreeMap<NodeId, Heartbeat>,
    sequence: u64,
    /// Where every match is.
    tick: u32,
}

impl Cluster {
    fn start(nodes: NodeId) -> Self {
        let lobby = Setup { cluster_key: Some([1; 32]), ..Setup::default() }.start();
        let living = (1..=nodes).map(|node| (node, Heartbeat { node, ..Heartbeat::default() })).collect();
        Self { lobby, lookout: Lookout::default(), living, sequence: 0, tick: 0 }
    }

    /// Gives the area.
    fn seat_a_guest(&mut self) -> AreaId {
        let player = self.lobby.guest();
        self.lobby.call(player, LOBBY, &Play { mode: "tanks".into(), map: None }).unwrap().area
    }

    fn run_seconds(&mut self, seconds: u32) {
        for _ in 0..seconds {
            self.lobby.run_seconds(1);
            for said in self.lobby.host().said() {
                if let Said::ToNode(node, ToNode::Take { area, data, term, .. }) = said {
                    self.sequence += 1;
                    let holding =
                        Holding { area, term, sequence: self.sequence, is_restoring: false, tick: self.tick, data };
                    self.living.entry(node).and_modify(|beat| beat.rooms = vec![holding]);
                }
            }
            let (now_ms, keys) = (self.lobby.unix_ms(), Vec::from_iter(self.living.keys().map(u64::to_string)));
            let keys = || keys.iter().map(String::as_str);
            self.lookout.look(now_ms, 1, keys().map(|key| (key, now_ms)));
            let census = self.lookout.census(keys().zip(self.living.values().cloned()));
            self.lobby.operate(|host, sends| host.hear(Heard::Census(census), sends));
        }
    }
}

#[test]
fn a_match_that_takes_node_after_node_down_with_it_is_voided_and_one_that_gets_on_is_not() {
    for (ticks_on_each_node, nodes_left) in [(5, 2), (600, 1)] {
        let mut cluster = Cluster::start(5);
        cluster.seat_a_guest();
        for _ in 0..4 {
            cluster.run_seconds(8);
            cluster.living.retain(|_, beat| beat.rooms.is_empty());
            cluster.tick += ticks_on_each_node;
        }
        let is_voided = cluster.lobby.players[0].events::<Left>().iter().any(|left| left.why == Parting::Voided);
        assert_eq!((cluster.living.len(), is_voided), (nodes_left, nodes_left == 2));
    }
}

#[test]
fn a_node_whose_clock_is_set_back_is_still_believed() {
    let mut cluster = Cluster::start(1);
    cluster.living.values_mut().for_each(|beat| beat.beat_ms = 1 << 40);
    let area = cluster.seat_a_guest();
    cluster.run_seconds(4);
    let beat = cluster.living.get_mut(&1).unwrap();
    (beat.beat_ms, beat.rooms[0].tick) = (1 << 30, 77);
    cluster.run_seconds(1);
    assert_eq!(cluster.lobby.room_tick(area), Some(77));

    // It has lost the match, and is asked to take it again.
    let beat = cluster.living.get_mut(&1).unwrap();
    (beat.beat_ms, beat.rooms) = (1 << 20, Vec::new());
    cluster.run_seconds(2);
    assert_eq!(cluster.living[&1].rooms.len(), 1);
}

#[test]
fn spectators_who_ask_over_and_over_do_not_keep_a_player_from_a_pass() {
    let mut cluster = Cluster::start(1);
    let area = cluster.seat_a_guest();
    cluster.run_seconds(4);
    let server = &mut cluster.lobby;
    let spectators: Vec<usize> = (0..60).map(|_| server.guest()).collect();
    for &spectator in &spectators {
        (0..200).for_each(|_| _ = server.players[spectator].connection.session.request(LOBBY, &Spectate { area }));
    }
    server.run_until("their answers", 30, |server| {
        spectators.iter().all(|spectator| server.players[*spectator].session().unanswered_requests() == 0)
    });
    assert_eq!(cluster.seat_a_guest(), area);
    let has_pass = |server: &mut TestServer| server.players.iter().all(|player| player.session().visit().is_some());
    let ticks = cluster.lobby.run_until("the player's pass", 30, has_pass);
    assert!(ticks < 5, "it took {ticks} ticks");
}
