//! What goes wrong in a run.

use std::net::SocketAddr;
use std::time::Duration;

use pulsegate_shared::link::lossy::Conditions;
use pulsegate_shared::protocol::login::Ping;
use pulsegate_shared::protocol::{Envelope, LOBBY};
use rand::{Rng, RngExt};

use crate::TestServer;

pub struct Trouble {
    /// Ticks until the server starts again, while it is down.
    down_ticks: u32,
    /// The most ticks that the next start may take back.
    ticks_at_risk: u32,
    disk_full_ticks: u32,
    store_down_ticks: u32,
    /// Ticks for which play is not yet safe again after a full disk.
    unprotected_ticks: u32,
    /// Whether this run has power cuts and full disks. Without them nothing at all may be lost.
    pub may_have_lost_ticks: bool,
    pub restarts: u32,
}

impl Trouble {
    pub fn new(server: &mut TestServer) -> Self {
        server.setup.network = network(&mut server.random);
        server.players.iter_mut().for_each(|player| player.set_network(network(&mut server.random)));
        let may_have_lost_ticks = server.random.random();
        Self {
            down_ticks: 0,
            ticks_at_risk: 0,
            disk_full_ticks: 0,
            store_down_ticks: 0,
            unprotected_ticks: 0,
            may_have_lost_ticks,
            restarts: 0,
        }
    }

    /// Called before each tick.
    pub fn strike(&mut self, server: &mut TestServer) {
        let tick_rate = server.setup.tick_rate;
        if server.random.random_ratio(1, 2 * tick_rate) {
            trouble_a_player(server);
        }
        self.store_down_ticks = self.store_down_ticks.saturating_sub(1);
        self.disk_full_ticks = self.disk_full_ticks.saturating_sub(1);
        server.set_store_down(self.store_down_ticks > 0);
        server.disk.set_full(self.disk_full_ticks > 0);
        if self.disk_full_ticks > 0 {
            self.unprotected_ticks = 2 * tick_rate;
        }
        if server.is_up() {
            self.unprotected_ticks = self.unprotected_ticks.saturating_sub(1);
            self.ticks_at_risk = if self.unprotected_ticks > 0 { u32::MAX } else { 0 };
            if server.random.random_ratio(1, 4 * tick_rate) {
                self.trouble_the_server(server);
            }
        } else if self.down_ticks == 0 {
            self.restart(server);
        } else {
            self.down_ticks -= 1;
        }
    }

    fn trouble_the_server(&mut self, server: &mut TestServer) {
        let tick_rate = server.setup.tick_rate;
        let ticks = server.random.random_range(0..3 * tick_rate);
        self.down_ticks = ticks / 2;
        match server.random.random_range(0..if self.may_have_lost_ticks { 8 } else { 5 }) {
            0 => server.kill(),
            1 => server.kill_logic(),
            2 => server.disk.die_after(server.random.random_range(1..30)),
            3 => _ = server.stop(),
            4 => self.store_down_ticks = ticks,
            5 => self.disk_full_ticks = ticks,
            _ => {
                server.cut_power();
                self.ticks_at_risk = self.ticks_at_risk.max(tick_rate);
            }
        }
    }

    fn restart(&mut self, server: &mut TestServer) {
        server.setup.shards = server.random.random_range(1..=3);
        if server.random.random_ratio(1, 5) {
            // A crash during recovery.
            server.disk.die_after(server.random.random_range(1..10));
            server.try_restart().expect("reading is all that can fail a start");
            server.kill_logic();
        }
        server.restart();
        self.restarts += 1;
        let lost = server.ticks_taken_back();
        assert!(lost <= self.ticks_at_risk, "a room is {lost} ticks behind what its players have seen");
        if self.ticks_at_risk > 0 {
            // What was still on its way shows ticks that have not happened.
            server.players.iter_mut().for_each(|player| player.drop_link(server.now));
        }
    }

    pub fn end(&mut self, server: &mut TestServer) {
        server.disk.revive();
        server.disk.set_full(false);
        server.set_store_down(false);
        if !server.is_up() {
            self.restart(server);
        }
        server.players.iter_mut().for_each(|player| player.set_network(Conditions::default()));
    }
}

pub fn network(random: &mut impl Rng) -> Conditions {
    let millis = |random: &mut dyn Rng| Duration::from_millis(random.random_range(0..120));
    Conditions {
        loss: random.random_range(0.0..0.25),
        duplication: random.random_range(0.0..0.1),
        delay: millis(random),
        jitter: millis(random),
    }
}

fn trouble_a_player(server: &mut TestServer) {
    let (now, random) = (server.now, &mut server.random);
    let player = random.random_range(0..server.players.len());
    let player = &mut server.players[player];
    match random.random_range(0..12) {
        0..3 => player.drop_link(now),
        3 => player.set_network(Conditions { loss: 1.0, ..Conditions::default() }),
        4 => player.address.set_port(player.address.port() + 1),
        5 if random.random_ratio(1, 3) => player.quit(now),
        6 => {
            for id in 0..500 {
                let mut noise = Envelope::request(LOBBY, u32::MAX - id, &Ping {});
                noise.truncate(random.random_range(1..=noise.len()));
                _ = player.link.send_message(&noise);
            }
        }
        7 => {
            let stranger = SocketAddr::from(([127, 2, 0, 1], random.random()));
            for _ in 0..200 {
                let mut noise = vec![0; random.random_range(0..1400)];
                random.fill_bytes(&mut noise);
                server.socket.arrive(stranger, noise);
            }
        }
        _ => player.set_network(network(random)),
    }
}
