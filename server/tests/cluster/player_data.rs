//! Loadouts, writes and rewards of a match on a node. The machines run in this process, since they need its modes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::thread::JoinHandle;
use std::time::Instant;

use pulsegate::cluster::Address;
use pulsegate::service::{Front, Logic};
use pulsegate::settings::{ClusterRole, Settings};
use pulsegate::stream::{Pulse, Sends};
use pulsegate_client::Server;
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::player_data::{Choose, GetLedger};
use pulsegate_tests::mine::{self, Dig, LampRow, ReceiptsRow, TopUp};
use serde_json::json;
use tempfile::TempDir;

use crate::nats::Nats;
use crate::players::{area_of, guest, tick_until};
use crate::process::wait_until;

/// When it is dropped it saves nothing, as in a crash.
struct Machine {
    url: String,
    is_down: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Machine {
    fn start(nats: &Nats, role: ClusterRole) -> Self {
        let (folder, any_port, is_down) =
            (TempDir::new().unwrap(), ([127, 0, 0, 1], 0).into(), Arc::<AtomicBool>::default());
        let (state, cluster, role) = (folder.path().into(), Some(nats.url()), Some(role));
        let settings = Settings { state, cluster, role, http: any_port, udp: any_port, ..Settings::default() };
        let (goes_down, (opened, url)) = (is_down.clone(), channel());
        let thread = std::thread::spawn(move || {
            let (_folder, modes, mut front) = (folder, mine::modes(), Front::bind(&settings).unwrap());
            let address = Address { url: front.public_url.clone(), fingerprint: None };
            let mut logic = Logic::open(&modes, &settings, address).unwrap();
            front.open(logic.handler(), &modes).unwrap();
            opened.send(front.public_url.clone()).unwrap();
            let (mut pulse, mut sends) = (Pulse::default(), Sends::default());
            while !goes_down.load(Ordering::Relaxed) {
                std::thread::sleep(front.metronome.until_due(Instant::now()));
                let now = Instant::now();
                front.metronome.tick(now);
                front.gateway.drain(now);
                front.gateway.pulse(now, &mut pulse);
                logic.step(&pulse, &mut sends);
                front.gateway.deliver(now, &sends).unwrap();
            }
            front.stop();
        });
        Self { url: url.recv().unwrap(), is_down, thread: Some(thread) }
    }

    fn has_metric(&self, line: &str) -> bool {
        let mut response = ureq::get(format!("{}/metrics", self.url)).config().proxy(None).build().call().unwrap();
        response.body_mut().read_to_string().unwrap().lines().any(|other| other == line)
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.is_down.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

#[test]
fn a_match_that_moves_to_another_node_charges_banks_and_pays_once() {
    let nats = Nats::start();
    let (lobby, first) = (Machine::start(&nats, ClusterRole::Lobby), Machine::start(&nats, ClusterRole::Rooms));
    wait_until("the first node", || lobby.has_metric("pulsegate_cluster_nodes 1"));
    let mut player = guest(&Server::new(&lobby.url).unwrap());
    player.call(LOBBY, &TopUp { key: 1, gold: 10 }).unwrap();
    player.call(LOBBY, &Choose { mode: "pit".into(), choice: json!({ "colour": 7 }) }).unwrap();
    let area = player.call(LOBBY, &Play { mode: "pit".into(), map: None }).unwrap().area;
    tick_until(&mut [&mut player], "a view", |all| area_of(all[0]) == Some(area));
    let room = player.session().room().unwrap();
    assert_eq!(room.frame().unwrap().row::<LampRow>(room.seat().unwrap()).unwrap().colour, 7);

    player.call(area, &Dig { number: 1 }).unwrap();
    let heard =
        |client: &pulsegate_client::Client| client.session().frame()?.row::<ReceiptsRow>(0).map(|row| row.heard);
    tick_until(&mut [&mut player], "a receipt", |all| heard(all[0]) == Some(1));
    drop(first);
    let _second = Machine::start(&nats, ClusterRole::Rooms);
    let mut reasons = Vec::new();
    wait_until("the prize", || {
        let entries = player.call(LOBBY, &GetLedger::default()).unwrap().entries;
        reasons = entries.into_iter().rev().map(|entry| entry.reason).collect();
        reasons.len() >= 4
    });
    assert_eq!(reasons[..4], ["top-up 1", "fee", "dig 1", &format!("prize {area}")]);
}
