//! Measures 2,000 gem battles in one shard, without sockets, against a quarter of a tick.
//!
//! `cargo run --release --example gem_battles`
//!
//! Six people sit in each room, and the mode's bot plays for them. Their thinking is a client's work and is not timed.
//! Timed are their requests and answers, the rules, everyone's snapshots and a hash of every room each second.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use pulsegate::catalog::Files;
use pulsegate::world::{Item, Note, RoomPulses, Shard, Slot, Spec, State, Watcher};
use pulsegate_client::brain::{Brain, Start, THOUGHTS_PER_SECOND_MAX};
use pulsegate_shared::gems::{BoardRow, MODE};
use pulsegate_shared::inputs::Ack;
use pulsegate_shared::protocol::account::Identity;
use pulsegate_shared::protocol::{AreaId, UnitId};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const TICK_RATE: u32 = 30;
/// Long enough for the rooms' turns to drift apart.
const WARM_UP_SECONDS: u32 = 15;
/// Short enough that no turn times out.
const QUIET_SECONDS: u32 = 2;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    battles: u32,
    /// Of play, after the warm-up. No battle ends within the limit.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=30))]
    seconds: u32,
}

struct Battle {
    area: AreaId,
    players: Vec<(UnitId, Box<dyn Brain>)>,
    watchers: Vec<((), Watcher)>,
    items: Vec<u8>,
}

struct Bench {
    shard: Shard,
    battles: Vec<Battle>,
    tick: u32,
    last_request: u32,
}

#[derive(Default)]
struct Measured {
    ticks: Vec<Duration>,
    snapshots: usize,
    snapshot_bytes: usize,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let mut bench = Bench::new(options.battles);
    bench.run(WARM_UP_SECONDS, true);
    let lines_before = bench.lines();
    let mut busy = bench.run(options.seconds, true);
    let lines = bench.lines() - lines_before;
    assert!(bench.battles.iter().all(|battle| !bench.shard.room(battle.area).expect("a room").is_finished()));
    bench.run(1, false);
    let quiet = bench.run(QUIET_SECONDS, false);

    let budget = Duration::from_secs(1) / TICK_RATE / 4;
    busy.ticks.sort();
    let percentile = |percent: usize| busy.ticks[(busy.ticks.len() - 1) * percent / 100];
    let player_seconds = f64::from(6 * options.battles * options.seconds);
    println!(
        "{} battles, {} lines a second; a quarter of a tick is {budget:.2?}",
        options.battles,
        lines / options.seconds
    );
    println!("playing: {:.2?} a tick (median {:.2?}, p99 {:.2?})", busy.mean(), percentile(50), percentile(99));
    println!(
        "         {:.1} snapshots and {:.0} bytes a second for each player",
        busy.snapshots as f64 / player_seconds,
        busy.snapshot_bytes as f64 / player_seconds
    );
    println!("quiet:   {:.2?} a tick, {} snapshots", quiet.mean(), quiet.snapshots);
    if busy.mean() < budget && quiet.snapshots == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Measured {
    fn mean(&self) -> Duration {
        self.ticks.iter().sum::<Duration>() / self.ticks.len() as u32
    }
}

impl Bench {
    fn new(count: u32) -> Self {
        let modes = pulsegate::modes::built_in();
        let mode = modes.get(MODE).expect("a built-in mode");
        let data = mode.load(&Files::built_in(), TICK_RATE).expect("the built-in data");
        let (mut shard, mut seeds) = (Shard::new(&modes), ChaCha8Rng::seed_from_u64(1));
        let open = |area: AreaId| {
            let mut battle = Battle { area, players: Vec::new(), watchers: Vec::new(), items: Vec::new() };
            let mut spec = Spec::new(MODE, &data.offer.mode.queues[0].map);
            // Seats are a room's first units.
            for seat in 1..=6 {
                let (account, name) = (6 * area + seat, format!("Player {seat}"));
                spec.lineup.push(Slot { account: Some(account), name: name.clone(), ..Slot::bot(u8::from(seat > 3)) });
                let who = Identity { id: account, name, guest: false, session: 1 };
                Item::Note(Note::Connected { who, greeting: 0 }).encode(&mut battle.items);
                battle.watchers.push(((), Watcher::new(Some(seat), 0)));
            }
            shard.load(&State::opening(area, spec, TICK_RATE, seeds.random()), &data).expect("a room opens");
            for seat in 1..=6 {
                let start = Start { seat, briefing: shard.briefing(area).expect("a room"), seed: seeds.random() };
                battle.players.push((seat, (mode.brains[0].make)(start).expect("its own briefing")));
            }
            battle
        };
        let battles = (1..=count).map(open).collect();
        Self { shard, battles, tick: 0, last_request: 0 }
    }

    fn run(&mut self, seconds: u32, players_act: bool) -> Measured {
        let (mut measured, mut buffer) = (Measured::default(), Vec::new());
        for _ in 0..seconds * TICK_RATE {
            self.tick += 1;
            let began = Instant::now();
            let mut pulses = RoomPulses::default();
            for battle in &mut self.battles {
                pulses.push(battle.area, &battle.items);
                battle.items.clear();
            }
            let refusals = self.shard.step(&pulses).refusals;
            for battle in &mut self.battles {
                self.shard.snapshots(battle.area, &mut battle.watchers, &mut buffer, |(), snapshot| {
                    measured.snapshots += 1;
                    measured.snapshot_bytes += snapshot.len();
                });
            }
            if self.tick.is_multiple_of(TICK_RATE) {
                self.shard.settle();
            }
            measured.ticks.push(began.elapsed());
            assert!(refusals.is_empty(), "{refusals:?}");
            self.answer_as_clients(players_act);
        }
        measured
    }

    fn answer_as_clients(&mut self, players_act: bool) {
        for Battle { area, players, watchers, items } in &mut self.battles {
            watchers.iter_mut().for_each(|(_, watcher)| watcher.ack(Ack { incarnation: 0, tick: self.tick }));
            if !players_act || !(self.tick + *area).is_multiple_of(TICK_RATE / THOUGHTS_PER_SECOND_MAX) {
                continue;
            }
            for (seat, brain) in players {
                brain.think(&self.shard.frame(*area, Some(*seat)).expect("a seat"));
                for order in brain.orders() {
                    self.last_request += 1;
                    Item::Request { seat: *seat, envelope: &order.envelope(*area, self.last_request) }.encode(items);
                }
            }
        }
    }

    fn lines(&self) -> u32 {
        let frames = self.battles.iter().map(|battle| self.shard.frame(battle.area, None).expect("a room"));
        frames.map(|frame| frame.rows::<BoardRow>().map(|(_, board)| board.version).sum::<u32>()).sum()
    }
}
