//! Plays a [`TestServer`] through random trouble, lets it heal, and checks what must hold whatever has happened.

pub mod cluster;
pub mod galaxy;
mod lobby;
mod money;
mod outages;
pub mod shapes;
mod trouble;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

pub use lobby::LOBBY;
pub use money::{DIGGERS, MONEY};
use pulsegate::catalog::Files;
use pulsegate::host::Gauges;
use pulsegate::journal::{Ending, RECORDINGS, VOIDED};
use pulsegate::offline::catching;
use pulsegate::world::{GameData, Modes};
use pulsegate_client::bot::Wish;
use pulsegate_shared::link::LaneKind;
use pulsegate_shared::link::lossy::Conditions;
use pulsegate_shared::protocol::AreaId;
use pulsegate_shared::protocol::matches::{Left, Parting};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use trouble::Trouble;

use crate::{Setup, TestServer, set};

/// What the players of a run do. A mode joins the simulator by having one.
pub struct Activity {
    pub name: &'static str,
    /// The modes of its server.
    pub modes: fn() -> Modes,
    /// Makes matches short enough to end within a run.
    pub shorten: fn(&mut Files),
    /// Brings the players, while all is still well.
    pub begin: fn(&mut TestServer),
    /// Called once a second of the trouble, whether or not the server is up.
    pub meddle: fn(&mut TestServer),
    pub trouble_seconds: u32,
    /// Called once the server has healed and its players are back.
    pub check: fn(&mut TestServer),
}

pub const TANKS: Activity = Activity {
    name: "tanks",
    modes: crate::built_in,
    shorten: |files| {
        for (key, value) in [("seats", 4), ("round_seconds", 6), ("scoreboard_seconds", 1)] {
            set(files, "tanks/rules.toml", key, value);
        }
    },
    begin: |server| (0..server.random.random_range(1..=5)).for_each(|_| tank_bot(server)),
    meddle: |server| {
        if server.random.random_ratio(1, 15) {
            tank_bot(server);
        }
    },
    trouble_seconds: 25,
    check: |server| {
        _ = server.run_until("everyone to drive", 30, |server| present(server).all(|player| player.area().is_some()))
    },
};

fn tank_bot(server: &mut TestServer) {
    // A server that is down takes nobody.
    _ = server.bot(Wish { mode: "tanks".into(), map: None });
}

/// The players who have not quit.
pub fn present(server: &TestServer) -> impl Iterator<Item = &crate::Player> {
    server.players.iter().filter(|player| player.connection.ended().is_none())
}

/// What the runs so far have come to, so that a test can tell that they were not idle.
#[derive(Debug, Default)]
pub struct Tally {
    pub views: usize,
    pub results: usize,
    pub restarts: u32,
}

pub fn run_seeds(activity: &Activity, seeds: u64) -> Tally {
    let mut tally = Tally::default();
    for_seeds(activity.name, seeds, |seed| run(activity, seed, &mut tally));
    tally
}

/// Runs seeds `0..seeds`, at most ten unless this is a [long run](crate::is_long_run), and names those that panic.
/// `PULSEGATE_SEEDS` sets another count, or a range such as `17..18`.
pub fn for_seeds(name: &str, seeds: u64, mut test: impl FnMut(u64)) {
    let seeds = if crate::is_long_run() { seeds } else { seeds.min(10) };
    let seeds = std::env::var("PULSEGATE_SEEDS").map_or(0..seeds, |text| {
        let (first, end) = text.split_once("..").unwrap_or(("0", &text));
        first.parse().expect("a first seed")..end.parse().expect("a count of seeds")
    });
    let mut failed = Vec::new();
    for seed in seeds {
        if catching(|| test(seed)).is_err() {
            eprintln!("{name} failed on seed {seed}: PULSEGATE_SEEDS={seed}..{} runs it again", seed + 1);
            failed.push(seed);
        }
    }
    assert!(failed.is_empty(), "{name} failed on seeds {failed:?}");
}

fn run(activity: &Activity, seed: u64, tally: &mut Tally) {
    let mut server = setup(activity, seed).start();
    (activity.begin)(&mut server);
    let mut trouble = Trouble::new(&mut server);
    for _ in 0..activity.trouble_seconds {
        (activity.meddle)(&mut server);
        for _ in 0..server.setup.tick_rate {
            trouble.strike(&mut server);
            server.run_ticks(1);
        }
    }
    trouble.end(&mut server);
    server.run_until("everyone to be back", 30, |server| present(server).all(|player| player.session().is_online()));
    (activity.check)(&mut server);
    empty_out(&mut server);
    tally.results += check_results(&server, trouble.may_have_lost_ticks);
    tally.views += server.check_records();
    tally.restarts += trouble.restarts;
}

fn setup(activity: &Activity, seed: u64) -> Setup {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let modes = (activity.modes)();
    let mut setup = Setup {
        files: modes.catalog(30).built_in().clone(),
        modes,
        seed,
        tick_rate: if seed.is_multiple_of(10) { 30 } else { 10 },
        shards: random.random_range(1..=2),
        lane: LaneKind::ALL[random.random_range(0..2)],
        network: Conditions::default(),
        // Small enough that segments follow each other and are pruned.
        journal_bytes_max: random.random_range(20_000..400_000),
        job_speed: random.random_range(0.9..=1.0),
        ..Setup::default()
    };
    (activity.shorten)(&mut setup.files);
    setup.data = Some(loaded(activity, setup.tick_rate));
    setup
}

fn loaded(activity: &Activity, tick_rate: u32) -> Vec<Arc<GameData>> {
    type Loaded = Vec<Arc<GameData>>;
    static LOADED: Mutex<BTreeMap<(&str, u32), Loaded>> = Mutex::new(BTreeMap::new());
    let load = || {
        let modes = (activity.modes)();
        let mut files = modes.catalog(30).built_in().clone();
        (activity.shorten)(&mut files);
        modes.load(&files, tick_rate).unwrap_or_else(|faults| panic!("{faults}"))
    };
    LOADED.lock().unwrap().entry((activity.name, tick_rate)).or_insert_with(load).clone()
}

/// Everyone quits, and every gauge must return to zero.
fn empty_out(server: &mut TestServer) {
    let now = server.now;
    server.players.iter_mut().for_each(|player| player.quit(now));
    // The lobby's own entity stays, and a persistent room with all that is in it.
    let idle = |gauges: Gauges| {
        let Gauges { persistent_rooms, units, bots, results_total, voided_total, .. } = gauges;
        let (units, bots) = if persistent_rooms == 0 { (1, 0) } else { (units, bots) };
        let refusals_total = gauges.refusals_total.clone();
        gauges
            == Gauges {
                persistent_rooms,
                units,
                bots,
                results_total,
                voided_total,
                refusals_total,
                ..Gauges::default()
            }
    };
    let is_idle =
        |server: &mut TestServer| idle(server.host().gauges()) && server.gateway.gauges() == Default::default();
    for _ in 0..60 {
        if is_idle(server) {
            assert_eq!(server.host().problems(), [""; 0]);
            assert_eq!(server.disk.paths(RECORDINGS).iter().find(|path| path.ends_with(".recording")), None);
            return;
        }
        server.run_seconds(5);
    }
    panic!("something is left: {:?}, {:?}", server.host().gauges(), server.gateway.gauges());
}

/// Gives how many there are.
fn check_results(server: &TestServer, may_have_lost_ticks: bool) -> usize {
    let results = server.store.latest_results(u32::MAX).expect("in memory");
    let saved: BTreeSet<AreaId> = results.iter().map(|saved| saved.result.area).collect();
    let summaries = server.replays().into_iter().map(|replay| replay.summary);
    let finished: BTreeSet<AreaId> =
        summaries.filter(|summary| summary.ending == Ending::Finished).map(|summary| summary.listing.area).collect();
    assert!(finished.is_subset(&saved), "results {saved:?} lack some of {finished:?}");
    assert!(
        saved.len() == results.len() && saved.iter().all(|area| finished.contains(area)),
        "results {saved:?}, replays {finished:?}"
    );
    if !may_have_lost_ticks {
        assert_eq!(server.disk.paths(VOIDED), [""; 0]);
        for message in server.players.iter().flat_map(|player| &player.messages) {
            let why = message.get::<Left>().map(|left| left.why);
            assert_ne!(why, Some(Parting::Voided), "match {} was voided", message.area);
            assert!(
                why != Some(Parting::Finished) || saved.contains(&message.area),
                "match {} has no result",
                message.area
            );
        }
    }
    saved.len()
}
