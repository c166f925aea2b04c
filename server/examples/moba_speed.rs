//! Measures 5v5 MOBA matches in mid-game, in one shard and without sockets.
//!
//! `cargo run --release --example moba_speed`
//!
//! Ten people sit in each room, and the mode's bot plays for them. Their thinking is a client's work and is not timed.
//! Timed are their inputs, requests and answers, the rules, everyone's snapshots against a baseline 200 ms old, a hash
//! each second and a checkpoint every ten.

use std::time::{Duration, Instant};

use clap::Parser;
use pulsegate::catalog::Files;
use pulsegate::journal::{CHECKPOINT_SECONDS, Checkpoint};
use pulsegate::offline::{Library, Rerun, Scenario, verify};
use pulsegate::world::{Item, Note, RoomPulses, Shard, Slot, Spec, Watcher};
use pulsegate_client::brain::{Brain, Start, THOUGHTS_PER_SECOND_MAX};
use pulsegate_shared::inputs::Ack;
use pulsegate_shared::moba::MODE;
use pulsegate_shared::protocol::account::Identity;
use pulsegate_shared::protocol::{AreaId, UnitId};

const TICK_RATE: u32 = 30;
const MAP: &str = "mainframe";
const SEATS: u32 = 10;
const BASELINE_AGE_TICKS: u32 = 6;
const WARM_UP_SECONDS: u32 = 300;
/// Two waves.
const MEASURED_SECONDS: u32 = 60;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=1000))]
    matches: u32,
}

struct Match {
    area: AreaId,
    players: Vec<(UnitId, Box<dyn Brain>)>,
    watchers: Vec<((), Watcher)>,
    items: Vec<u8>,
}

struct Bench {
    shard: Shard,
    matches: Vec<Match>,
    tick: u32,
    last_request: u32,
}

#[derive(Default)]
struct Measured {
    rules: Duration,
    snapshots: Duration,
    saving: Duration,
    match_ticks: u32,
    unit_ticks: usize,
    snapshot_bytes: usize,
    snapshot_bytes_max: usize,
}

fn main() {
    let matches = Options::parse().matches;
    let usual = Bench::mid_game(matches, &Files::built_in());
    let per_tick = |time: Duration| time / usual.match_ticks;
    println!("{matches} matches of {:.0} units", usual.units());
    println!(
        "a match's tick: {:.1?} (rules and views {:.1?}, snapshots {:.1?}, hashes and checkpoints {:.1?})",
        usual.tick(),
        per_tick(usual.rules),
        per_tick(usual.snapshots),
        per_tick(usual.saving)
    );
    println!("a player-tick: {:.2?}", usual.tick() / SEATS);
    let bytes_per_second = usual.snapshot_bytes * TICK_RATE as usize / (usual.match_ticks * SEATS) as usize;
    println!("snapshots: {bytes_per_second} bytes a second for each player; the largest {}", usual.snapshot_bytes_max);

    let crowded = Bench::mid_game(matches.div_ceil(10), &crowded_files());
    let (units, time) = (crowded.units() / usual.units(), crowded.tick().div_duration_f64(usual.tick()));
    println!("{units:.1} times the units: {:.1?} a tick, {time:.1} times the time", crowded.tick());
    println!("replay: verifies at {:.0} times real time", replay_speed());
}

/// With waves so large that a match has about ten times the units.
fn crowded_files() -> Files {
    let mut files = Files::built_in();
    let rules = files.get("moba/rules.toml").expect("built in").to_owned();
    let rules = rules.replace("wave_melee = 3", "wave_melee = 60").replace("wave_ranged = 2", "wave_ranged = 40");
    files.insert("moba/rules.toml", rules.replace("wave_seconds = 30", "wave_seconds = 20"));
    // Such waves would end the match before it is measured.
    let units = files.get("moba/units.toml").expect("built in").to_owned();
    files.insert(
        "moba/units.toml",
        units.replace("hp = 5000\n", "hp = 100000\n").replace("defense = 50", "defense = 500"),
    );
    files
}

/// Of a whole match.
fn replay_speed() -> f64 {
    let modes = pulsegate::modes::built_in();
    let scenario = Scenario::new(&modes, MODE).map(MAP).bots_play();
    let mut game = (0..SEATS).fold(scenario, |scenario, seat| scenario.slot(Slot::bot(seat as u8 % 2))).start();
    let ticks = game.run_until(u32::MAX, |game| game.result().is_some());
    let (replay, began) = (game.replay(), Instant::now());
    let mut library = Library::new(&modes, replay.data);
    verify(&mut Rerun::new(&modes), &mut library, &replay.stretches, u32::MAX).expect("it replays");
    f64::from(ticks) / f64::from(TICK_RATE) / began.elapsed().as_secs_f64()
}

impl Measured {
    fn tick(&self) -> Duration {
        (self.rules + self.snapshots + self.saving) / self.match_ticks
    }

    fn units(&self) -> f64 {
        self.unit_ticks as f64 / f64::from(self.match_ticks)
    }
}

impl Bench {
    fn mid_game(matches: u32, files: &Files) -> Measured {
        let mut bench = Self::new(matches, files);
        bench.run(WARM_UP_SECONDS);
        let measured = bench.run(MEASURED_SECONDS);
        assert!(bench.matches.iter().all(|played| !bench.shard.room(played.area).expect("a room").is_finished()));
        measured
    }

    fn new(count: u32, files: &Files) -> Self {
        let modes = pulsegate::modes::built_in();
        let mode = modes.get(MODE).expect("a built-in mode");
        let data = mode.load(files, TICK_RATE).unwrap_or_else(|faults| panic!("{faults}"));
        let mut shard = Shard::new(&modes);
        let open = |area: AreaId| {
            let mut played = Match { area, players: Vec::new(), watchers: Vec::new(), items: Vec::new() };
            let (mut spec, mut seed) = (Spec::new(MODE, MAP), [0; 32]);
            seed[..4].copy_from_slice(&area.to_le_bytes());
            // Seats are a room's first units.
            for seat in 1..=SEATS {
                let (account, name) = (SEATS * area + seat, format!("Player {seat}"));
                spec.lineup.push(Slot { account: Some(account), name: name.clone(), ..Slot::bot(seat as u8 % 2) });
                let who = Identity { id: account, name, guest: false, session: 1 };
                Item::Note(Note::Connected { who, greeting: 0 }).encode(&mut played.items);
                played.watchers.push(((), Watcher::new(Some(seat), 0)));
            }
            shard.load(&Checkpoint::opening(area, spec, mode, &data, TICK_RATE, seed).state, &data).expect("it opens");
            for seat in 1..=SEATS {
                let (briefing, seed) = (shard.briefing(area).expect("a room"), (SEATS * area + seat).into());
                played.players.push((seat, (mode.brains[0].make)(Start { seat, briefing, seed }).expect("its own")));
            }
            played
        };
        let matches = (1..=count).map(open).collect();
        Self { shard, matches, tick: 0, last_request: 0 }
    }

    fn run(&mut self, seconds: u32) -> Measured {
        let (mut measured, mut buffer) = (Measured::default(), Vec::new());
        for _ in 0..seconds * TICK_RATE {
            self.tick += 1;
            let (began, mut pulses) = (Instant::now(), RoomPulses::default());
            for played in &mut self.matches {
                pulses.push(played.area, &played.items);
                played.items.clear();
            }
            self.shard.step(&pulses);
            let stepped = Instant::now();
            for played in &mut self.matches {
                self.shard.snapshots(played.area, &mut played.watchers, &mut buffer, |(), snapshot| {
                    measured.snapshot_bytes += snapshot.len();
                    measured.snapshot_bytes_max = measured.snapshot_bytes_max.max(snapshot.len());
                });
            }
            let sent = Instant::now();
            if self.tick.is_multiple_of(TICK_RATE) {
                self.shard.settle();
            }
            if self.tick.is_multiple_of(TICK_RATE * CHECKPOINT_SECONDS) {
                self.matches.iter().for_each(|played| _ = std::hint::black_box(self.shard.state(played.area)));
            }
            measured.saving += sent.elapsed();
            measured.snapshots += sent - stepped;
            measured.rules += stepped - began;
            measured.match_ticks += self.matches.len() as u32;
            measured.unit_ticks += self.shard.unit_count();
            self.answer_as_clients();
        }
        measured
    }

    fn answer_as_clients(&mut self) {
        let ack = Ack { incarnation: 0, tick: (self.tick + 1).saturating_sub(BASELINE_AGE_TICKS) };
        for Match { area, players, watchers, items } in &mut self.matches {
            watchers.iter_mut().for_each(|(_, watcher)| watcher.ack(ack));
            for (seat, brain) in players {
                Item::Input { seat: *seat, skipped: 0, controls: 0, lag: 0 }.encode(items);
                if (self.tick + *area).is_multiple_of(TICK_RATE / THOUGHTS_PER_SECOND_MAX) {
                    brain.think(&self.shard.frame(*area, Some(*seat)).expect("a seat"));
                }
                for order in brain.orders() {
                    self.last_request += 1;
                    Item::Request { seat: *seat, envelope: &order.envelope(*area, self.last_request) }.encode(items);
                }
            }
        }
    }
}
