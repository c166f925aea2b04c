//! What goes wrong in a cluster's run.

use std::collections::BTreeMap;

use pulsegate_shared::link::lossy::Conditions;
use pulsegate_shared::protocol::AreaId;
use rand::RngExt;

use super::cluster::Tally;
use super::trouble::network;
use crate::TestServer;
use crate::cluster::{SECONDS_KEPT, Weather};

/// With a third, a room could be given up as the cause.
const DEATHS_MAX: u32 = 2;
/// What NATS forgets is written again by the room's node. If that fails too, it is nowhere, and nothing is promised.
/// So nothing new goes wrong for this long before and after a rollback. What went wrong before may last through it.
const CALM_SECONDS: u32 = 3;

pub struct Outages {
    tick: u32,
    tick_rate: u32,
    weather: Weather,
    /// The tick at which each node is well again, or was, and last the lobby.
    well_at: Vec<u32>,
    nats_up_at: u32,
    deaths: u32,
    rollback_at: Option<u32>,
    calm_until: u32,
    /// A lost call, or trouble for NATS or the lobby, begins the lease anew, so that a dead node's rooms would seldom move.
    lease_until: u32,
    /// Each room's last holder, and since which tick.
    holders: BTreeMap<AreaId, (usize, u32)>,
    /// As of the last rollback: each match with its node and its tick there.
    reached: Vec<(AreaId, usize, u32)>,
    voids: bool,
    last_void: Option<(AreaId, u32)>,
    /// Each with whether no power cut came right after.
    pub voided: BTreeMap<AreaId, bool>,
}

impl Outages {
    pub fn new(lobby: &mut TestServer, voids: bool) -> Self {
        let random = &mut lobby.random;
        let (loss, lateness) = (random.random_range(0.0..0.02), random.random_range(0.0..0.1));
        let weather = Weather { loss, lateness, duplication: random.random_range(0.0..0.1) };
        lobby.players.iter_mut().for_each(|player| player.set_network(network(random)));
        let (tick, nats_up_at, deaths, rollback_at, calm_until, holders, last_void, voided) = Default::default();
        let (tick_rate, well_at) = (lobby.setup.tick_rate, vec![0; lobby.others.len() + 1]);
        Self {
            tick,
            tick_rate,
            weather,
            well_at,
            nats_up_at,
            deaths,
            rollback_at,
            calm_until,
            lease_until: 0,
            holders,
            reached: Vec::new(),
            voids,
            last_void,
            voided,
        }
    }

    /// Called before each tick.
    pub fn strike(&mut self, lobby: &mut TestServer, tally: &mut Tally) {
        self.heal(lobby, tally);
        if lobby.random.random_ratio(1, 4 * self.tick_rate) {
            let player = lobby.random.random_range(0..lobby.players.len());
            lobby.players[player].drop_link(lobby.now);
        }
        if self.rollback_at.take_if(|due| *due <= self.tick).is_some() && self.are_holders_well(lobby) {
            let seconds_lost = lobby.random.random_range(1..=SECONDS_KEPT);
            self.crash_nats(lobby, seconds_lost);
            self.calm_until = self.nats_up_at + CALM_SECONDS * self.tick_rate;
            tally.rollbacks += 1;
            let matches: Vec<_> = lobby.host().rooms().filter(|room| room.is_match).collect();
            let reached = |area| lobby.holder(area).and_then(|it| Some((area, it, lobby.others[it].room_tick(area)?)));
            self.reached = matches.iter().filter_map(|room| reached(room.listing.area)).collect();
        }
        let is_calm = self.rollback_at.is_some() || self.tick < self.calm_until;
        let loss = if self.tick < self.lease_until { 0.0 } else { self.weather.loss };
        lobby.nats().lock().weather = if is_calm { Weather::default() } else { Weather { loss, ..self.weather } };
        if is_calm || !lobby.random.random_ratio(1, self.tick_rate) {
            return;
        }
        match lobby.random.random_range(0..14) {
            0..5 if self.tick < self.lease_until => {}
            0 => self.crash_nats(lobby, 0),
            1 | 2 => self.rollback_at = Some(self.tick.max(self.nats_up_at) + CALM_SECONDS * self.tick_rate),
            3 | 4 => self.trouble_the_lobby(lobby),
            5 => self.void_a_match(lobby),
            // Or the node that is to adopt would seldom be there.
            _ if self.tick < self.lease_until && lobby.random.random_ratio(4, 5) => {}
            _ => self.trouble_a_node(lobby),
        }
    }

    fn heal(&mut self, lobby: &mut TestServer, tally: &mut Tally) {
        self.tick += 1;
        lobby.nats().lock().is_up = self.tick >= self.nats_up_at;
        for (index, well_at) in self.well_at.iter_mut().enumerate() {
            let server = if index < lobby.others.len() { &mut lobby.others[index] } else { &mut *lobby };
            if server.is_up() && server.host().is_drained() {
                server.stop().expect("a clean stop");
                *well_at = self.tick + self.tick_rate;
            } else if self.tick >= *well_at {
                server.is_frozen = false;
                server.set_cut_off(false);
                if !server.is_up() {
                    server.restart();
                    *well_at = self.tick;
                }
            }
        }
        for &(area, node, tick) in self.reached.iter().filter(|_| self.tick < self.calm_until) {
            let goes_on = lobby.others[node].room_tick(area) >= Some(tick);
            assert!(goes_on || lobby.room_tick(area).is_none(), "match {area} has gone back with its log");
        }
        let rooms: Vec<_> = if lobby.is_up() { lobby.host().rooms().collect() } else { Vec::new() };
        for (room, node) in rooms.iter().filter_map(|room| Some((room, lobby.holder(room.listing.area)?))) {
            let holder = self.holders.entry(room.listing.area).or_insert((node, 0));
            if holder.0 != node {
                *holder = (node, self.tick);
                *if room.is_match { &mut tally.moves } else { &mut tally.world_moves } += 1;
            }
        }
    }

    /// Whether every match has a node that has had the time to read what NATS is about to lose.
    fn are_holders_well(&self, lobby: &mut TestServer) -> bool {
        let is_settled = |since: u32| since + self.tick_rate <= self.tick;
        if !is_settled(self.well_at[lobby.others.len()]) || !lobby.is_up() {
            return false;
        }
        let matches: Vec<_> = lobby.host().rooms().filter(|room| room.is_match).collect();
        matches.iter().all(|room| {
            let Some(&(node, since)) = self.holders.get(&room.listing.area) else { return false };
            let server = &mut lobby.others[node];
            let stays = server.is_up() && !server.host().gauges().draining;
            room.node.is_some() && stays && is_settled(since) && is_settled(self.well_at[node])
        })
    }

    fn crash_nats(&mut self, lobby: &mut TestServer, seconds_lost: usize) {
        lobby.nats().lock().crash(seconds_lost);
        self.nats_up_at = self.tick + lobby.random.random_range(1..3 * self.tick_rate);
    }

    fn trouble_the_lobby(&mut self, lobby: &mut TestServer) {
        let well_at = self.well_at.last_mut().expect("the lobby's");
        if self.tick < *well_at || !lobby.is_up() {
            return;
        }
        *well_at = self.tick + lobby.random.random_range(1..7 * self.tick_rate);
        if break_down(lobby)
            && let Some((area, _)) = self.last_void.filter(|(_, tick)| self.tick < tick + self.tick_rate)
        {
            self.voided.insert(area, false);
        }
    }

    fn trouble_a_node(&mut self, lobby: &mut TestServer) {
        let newest_match = lobby.host.as_ref().and_then(|host| host.rooms().filter(|room| room.is_match).last());
        let busy = newest_match.and_then(|room| lobby.holder(room.listing.area)).filter(|_| lobby.random.random());
        let index = busy.unwrap_or_else(|| lobby.random.random_range(0..lobby.others.len()));
        let (random, node) = (&mut lobby.random, &mut lobby.others[index]);
        if self.tick < self.well_at[index] + 2 * self.tick_rate || !node.is_up() || node.host().gauges().draining {
            return;
        }
        if random.random_ratio(1, 4) {
            return node.host().drain("An upgrade.");
        }
        let dies = self.deaths < DEATHS_MAX && random.random_ratio(2, 3);
        let seconds = if dies { 5..14 } else { 0..2 };
        self.deaths += u32::from(dies);
        self.well_at[index] =
            self.tick + 1 + random.random_range(seconds.start * self.tick_rate..seconds.end * self.tick_rate);
        if dies && random.random_ratio(4, 5) {
            let in_sight_at = self.tick.max(self.nats_up_at).max(self.well_at[self.well_at.len() - 1]);
            self.lease_until = in_sight_at + 7 * self.tick_rate;
            self.well_at[index] = self.well_at[index].max(self.lease_until - self.tick_rate / 2);
        }
        break_down(node);
    }

    /// One at a time, so that a power cut can take back only the last.
    fn void_a_match(&mut self, lobby: &mut TestServer) {
        let is_soon = self.last_void.is_some_and(|(_, tick)| self.tick < tick + self.tick_rate);
        if !self.voids || is_soon || !lobby.is_up() || lobby.is_frozen {
            return;
        }
        let Some(area) = lobby.host().rooms().find(|room| room.is_match).map(|room| room.listing.area) else { return };
        if lobby.operate(|host, sends| host.void(area, "an operator said so", sends)) {
            self.voided.entry(area).or_insert(true);
            self.last_void = Some((area, self.tick));
        }
    }

    pub fn end(&mut self, lobby: &mut TestServer, tally: &mut Tally) {
        lobby.nats().lock().weather = Weather::default();
        lobby.players.iter_mut().for_each(|player| player.set_network(Conditions::default()));
        let is_well = |server: &mut TestServer| server.is_up() && !server.is_frozen;
        let end = self.tick.max(self.calm_until).max(self.lease_until);
        self.well_at.iter_mut().for_each(|well_at| *well_at = end.min(*well_at));
        while self.tick <= end.max(self.nats_up_at) || !is_well(lobby) || !lobby.others.iter_mut().all(is_well) {
            self.heal(lobby, tally);
            lobby.run_ticks(1);
        }
        // If all of them drain, their matches have nowhere to go.
        for node in &mut lobby.others {
            if node.host().gauges().draining {
                node.stop().expect("a clean stop");
                node.restart();
            }
        }
    }
}

/// Gives whether that was a power cut.
fn break_down(server: &mut TestServer) -> bool {
    let way = server.random.random_range(0..7);
    match way {
        0 => server.cut_power(),
        1 => server.kill(),
        2 => _ = server.stop(),
        3 | 4 => server.is_frozen = true,
        _ => server.set_cut_off(true),
    }
    way == 0
}
