//! An [`Activity`] on a lobby and its room nodes, and what must hold whatever has happened to them and to NATS.

use std::collections::BTreeSet;

use pulsegate::journal::{Replay, VOIDED};
use rand::RngExt;

use super::outages::Outages;
use super::{Activity, check_results, for_seeds, present, setup};
use crate::{Player, TestServer};

/// What the runs so far have come to, so that a test can tell that they were not idle.
#[derive(Debug, Default)]
pub struct Tally {
    pub results: usize,
    pub moves: u32,
    pub world_moves: u32,
    pub rollbacks: u32,
    pub voids: usize,
}

/// How an activity is run.
pub struct Plan {
    /// How many seeds, and how many in a [long run](crate::is_long_run).
    pub seeds: (u64, u64),
    /// A run costs by its ticks, and what can go wrong goes by its seconds.
    pub tick_rate: u32,
    /// Whether an operator voids a match now and then.
    pub voids: bool,
}

/// Persistent rooms are on nodes for two seeds in three.
pub fn run_seeds(activity: &Activity, plan: &Plan) -> Tally {
    let (mut tally, seeds) = (Tally::default(), if crate::is_long_run() { plan.seeds.1 } else { plan.seeds.0 });
    for_seeds(activity.name, seeds, |seed| run(activity, seed, plan, &mut tally));
    println!("{}: {tally:?}", activity.name);
    tally
}

fn run(activity: &Activity, seed: u64, &Plan { tick_rate, voids, .. }: &Plan, tally: &mut Tally) {
    let mut setup = setup(activity, seed);
    (setup.tick_rate, setup.shards, setup.data) = (tick_rate, 1, Some(super::loaded(activity, tick_rate)));
    let mut lobby = setup.start_cluster(2 + usize::from(seed % 4 == 1), seed % 3 != 2);
    if lobby.random.random_ratio(1, 4) {
        // So that logs, replays and worlds go in parts.
        lobby.nats().lock().message_bytes_max = 2000;
    }
    (activity.begin)(&mut lobby);
    let mut outages = Outages::new(&mut lobby, voids);
    for _ in 0..activity.trouble_seconds {
        (activity.meddle)(&mut lobby);
        for _ in 0..lobby.setup.tick_rate {
            outages.strike(&mut lobby, tally);
            lobby.run_ticks(1);
        }
    }
    outages.end(&mut lobby, tally);
    lobby.await_order();
    if tally.world_moves == 0 {
        move_a_world(&mut lobby, tally);
    }
    lobby.run_until("everyone to be back", 30, |lobby| present(lobby).all(|player| player.session().is_online()));
    lobby.run_until("each room to be on its own node alone", 30, has_one_owner_each);
    (activity.check)(&mut lobby);
    empty_out(&mut lobby);

    tally.results += check_results(&lobby, true);
    for replay in lobby.replays() {
        let (area, last) = (replay.summary.listing.area, replay.spans.last().expect("a span"));
        assert_eq!((replay.spans[0].first_tick(), last.last_tick()), (0, replay.summary.last_tick), "replay {area}");
    }
    let summary = |path: &String| Replay::decode(&lobby.disk.bytes(path)).expect("a replay").summary;
    for voided in lobby.disk.paths(VOIDED).iter().map(summary) {
        assert!(outages.voided.contains_key(&voided.listing.area), "nobody has voided {voided:?}");
    }
    for (area, _) in outages.voided.iter().filter(|(_, is_safe)| **is_safe) {
        assert!(lobby.store.result(*area).expect("in memory").is_none(), "the voided match {area} counts");
        tally.voids += 1;
    }
    // A room that was adopted has gone back a little from what its players saw.
    lobby.players.iter_mut().for_each(Player::forget_views);
    lobby.check_records();
}

/// By a drain, so that a run of few seeds does not depend on its luck for this.
fn move_a_world(lobby: &mut TestServer, tally: &mut Tally) {
    lobby.run_until("each room to be on its own node alone", 30, has_one_owner_each);
    let world = lobby.host().rooms().find(|room| !room.is_match && room.node.is_some()).map(|room| room.listing.area);
    let Some((area, node)) = world.and_then(|area| Some((area, lobby.holder(area)?))) else { return };
    lobby.others[node].host().drain("An upgrade.");
    lobby.run_until("the world to move", 30, |lobby| {
        lobby.holder(area).is_some_and(|next| next != node) && lobby.others[node].host().is_drained()
    });
    lobby.others[node].stop().expect("a clean stop");
    lobby.others[node].restart();
    lobby.await_order();
    tally.world_moves += 1;
}

fn has_one_owner_each(lobby: &mut TestServer) -> bool {
    let mut held = BTreeSet::new();
    for (index, node) in lobby.others.iter_mut().enumerate() {
        held.extend(node.host().rooms().map(|room| (room.listing.area, Some(index))));
    }
    let rooms: Vec<_> = lobby.host().rooms().collect();
    let away = rooms.iter().filter(|room| room.node.is_some() || room.stage == "moving");
    held == away.map(|room| (room.listing.area, lobby.holder(room.listing.area))).collect()
}

/// Everyone quits, and no machine may be left with a match or a problem.
fn empty_out(lobby: &mut TestServer) {
    let now = lobby.now;
    lobby.players.iter_mut().for_each(|player| player.quit(now));
    let is_idle = |server: &mut TestServer| server.host().gauges().matches == 0;
    lobby.run_until("every match to end", 300, |lobby| is_idle(lobby) && lobby.others.iter_mut().all(is_idle));
    assert_eq!(lobby.host().problems(), [""; 0]);
    lobby.others.iter_mut().for_each(|node| assert_eq!(node.host().problems(), [""; 0]));
}
