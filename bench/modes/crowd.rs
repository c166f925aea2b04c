//! Rooms full of people in one shard. The mode's bot plays for them: that is a client's work, and is not timed.

use std::time::{Duration, Instant};

use pulsegate::catalog::Files;
use pulsegate::journal::{CHECKPOINT_SECONDS, Checkpoint, HashGroup};
use pulsegate::world::{Item, Note, RoomPulses, Shard, Slot, Spec, Watcher};
use pulsegate_client::brain::{Brain, Start, THOUGHTS_PER_SECOND_MAX};
use pulsegate_shared::inputs::Ack;
use pulsegate_shared::protocol::account::Identity;
use pulsegate_shared::protocol::{AreaId, UnitId};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const TICK_RATE: u32 = 30;

pub struct Crowd {
    pub shard: Shard,
    pub players_act: bool,
    /// How many ticks old the snapshot is that a client has acknowledged.
    pub baseline_age_ticks: u32,
    rooms: Vec<Played>,
    sends_inputs: bool,
    tick: u32,
    last_request: u32,
}

struct Played {
    area: AreaId,
    players: Vec<(UnitId, Box<dyn Brain>)>,
    watchers: Vec<((), Watcher)>,
    items: Vec<u8>,
}

#[derive(Default)]
pub struct Measured {
    /// Of the whole shard, shortest first.
    pub ticks: Vec<Duration>,
    pub rules: Duration,
    pub snapshots: Duration,
    pub saving: Duration,
    pub unit_ticks: usize,
    pub snapshots_sent: usize,
    pub snapshot_bytes: usize,
}

impl Measured {
    pub fn mean(&self) -> Duration {
        self.ticks.iter().sum::<Duration>() / self.ticks.len() as u32
    }

    pub fn percentile(&self, percent: usize) -> Duration {
        self.ticks[(self.ticks.len() - 1) * percent / 100]
    }
}

impl Crowd {
    /// Rooms of the mode's largest queue.
    pub fn new(mode: &str, files: &Files, rooms: u32) -> Self {
        let modes = pulsegate::modes::built_in();
        let mode = modes.get(mode).expect("a built-in mode");
        let data = mode.load(files, TICK_RATE).unwrap_or_else(|faults| panic!("{faults}"));
        let queue = data.offer.mode.queues.iter().max_by_key(|queue| queue.team_seats).expect("a queue");
        let (mut shard, mut seeds) = (Shard::new(&modes), ChaCha8Rng::seed_from_u64(1));
        let seats = 2 * u32::from(queue.team_seats);
        let open = |area: AreaId| {
            let mut played = Played { area, players: Vec::new(), watchers: Vec::new(), items: Vec::new() };
            let mut spec = Spec::new(mode.name, &queue.map);
            // Seats are a room's first units.
            for seat in 1..=seats {
                let (account, name) = (seats * area + seat, format!("Player {seat}"));
                spec.lineup.push(Slot {
                    account: Some(account),
                    name: name.clone(),
                    ..Slot::bot(u8::from(2 * seat > seats))
                });
                let who = Identity { id: account, name, guest: false, session: 1 };
                Item::Note(Note::Connected { who, greeting: 0 }).encode(&mut played.items);
                played.watchers.push(((), Watcher::new(Some(seat), 0)));
            }
            shard
                .load(&Checkpoint::opening(area, spec, mode, &data, TICK_RATE, seeds.random()).state, &data)
                .expect("a room opens");
            for seat in 1..=seats {
                let start = Start { seat, briefing: shard.briefing(area).expect("a room"), seed: seeds.random() };
                played.players.push((seat, (mode.brains[0].make)(start).expect("its own briefing")));
            }
            played
        };
        let rooms = (1..=rooms).map(open).collect();
        Self {
            shard,
            players_act: true,
            baseline_age_ticks: 1,
            rooms,
            sends_inputs: mode.steady,
            tick: 0,
            last_request: 0,
        }
    }

    /// Times requests, rules, everyone's snapshots, a hash of every room each second, and checkpoints in turn.
    pub fn run(&mut self, seconds: u32) -> Measured {
        let (mut measured, mut buffer) = (Measured::default(), Vec::new());
        for _ in 0..seconds * TICK_RATE {
            self.tick += 1;
            let (began, mut pulses) = (Instant::now(), RoomPulses::default());
            for played in &mut self.rooms {
                pulses.push(played.area, &played.items);
                played.items.clear();
            }
            self.shard.step(&pulses);
            let stepped = Instant::now();
            for played in &mut self.rooms {
                self.shard.snapshots(played.area, &mut played.watchers, &mut buffer, |(), snapshot| {
                    measured.snapshots_sent += 1;
                    measured.snapshot_bytes += snapshot.len();
                });
            }
            let sent = Instant::now();
            if let Some(hash_group) = HashGroup::at(self.tick.into(), TICK_RATE) {
                self.save(hash_group);
            }
            measured.saving += sent.elapsed();
            measured.ticks.push(began.elapsed());
            measured.snapshots += sent - stepped;
            measured.rules += stepped - began;
            measured.unit_ticks += self.shard.unit_count();
            self.answer_as_clients();
        }
        let is_running = |played: &Played| !self.shard.room(played.area).expect("a room").is_finished();
        assert!(self.rooms.iter().all(is_running), "a match has ended, which would flatter the figures");
        measured.ticks.sort();
        measured
    }

    fn save(&mut self, hash_group: HashGroup) {
        self.shard.settle_rooms(|area| HashGroup::of(area) == hash_group);
        let hashed = self.shard.areas().filter(|area| HashGroup::of(*area) == hash_group);
        let due = hashed.filter(|area| (self.tick / TICK_RATE + area).is_multiple_of(CHECKPOINT_SECONDS));
        due.for_each(|area| _ = std::hint::black_box(self.shard.state(area)));
    }

    fn answer_as_clients(&mut self) {
        let ack = Ack { incarnation: 0, tick: (self.tick + 1).saturating_sub(self.baseline_age_ticks) };
        for Played { area, players, watchers, items } in &mut self.rooms {
            watchers.iter_mut().for_each(|(_, watcher)| watcher.ack(ack));
            let thinks = self.players_act && (self.tick + *area).is_multiple_of(TICK_RATE / THOUGHTS_PER_SECOND_MAX);
            for (seat, brain) in players {
                if self.sends_inputs {
                    Item::Input { seat: *seat, skipped: 0, controls: 0, lag: 0 }.encode(items);
                }
                if thinks {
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
