//! A shard with its bots and its watchers. The first runs on the host's thread, and each other on its own, in step.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use pulsegate_base::stream::{Conn, Outgoing, Sends};
use pulsegate_wire::inputs::{Ack, input_bits};
use pulsegate_wire::protocol::{AreaId, Envelope, LOBBY, UnitId};
use pulsegate_world::journal::HashGroup;
use pulsegate_world::offline::{Bots, BotsAtWork, catching};
use pulsegate_world::world::{Effect, GameData, Lifetime, Modes, Output, RoomPulses, Shard, State, Watcher};

pub enum ShardCommand {
    Load { area: AreaId, state: State, data: Arc<GameData> },
    Adopt { area: AreaId, data: Arc<GameData> },
    Unload(AreaId),
    Watch { conn: Conn, area: AreaId, seat: Option<UnitId>, incarnation: u16 },
    Unwatch { conn: Conn, area: AreaId },
    Follow { conn: Conn, area: AreaId, seat: Option<UnitId> },
    Look(Box<dyn FnOnce(&Shard) + Send>),
}

/// One shard's work for one tick, and what came of it. It goes back and forth, so that its buffers are used again.
#[derive(Default)]
pub struct Turn {
    /// Carried out before the step.
    pub commands: Vec<ShardCommand>,
    pub pulses: RoomPulses,
    /// The rooms to hash after the step.
    pub settles: Option<HashGroup>,
    /// The rooms to save after the step, each with any new data to offer it.
    pub checkpoints: Vec<(AreaId, Option<Arc<GameData>>)>,
    acks: Vec<Ack>,
    pub report: Report,
}

#[derive(Default)]
pub struct Report {
    /// If there is one, the rest is void and the shard is empty.
    pub panic: Option<String>,
    pub unloadable: Vec<(AreaId, String)>,
    pub output: Output,
    pub entered: Vec<Entering>,
    pub snapshots: Sends,
    /// For the next tick.
    pub bot_items: RoomPulses,
    pub bot_faults: Vec<(&'static str, String)>,
    /// Each area with its tick.
    pub hashes: Vec<(AreaId, u32, u64)>,
    pub saved: Vec<Saved>,
    /// As of the last hashes.
    pub units: usize,
    pub bots: usize,
}

pub struct Entering {
    pub conn: Conn,
    pub incarnation: u16,
    pub last_input: u32,
    pub input_bits: u32,
    pub envelope: Vec<u8>,
}

pub struct Saved {
    pub area: AreaId,
    pub state: State,
    /// The data that it has accepted, or why it has not.
    pub offer: Option<Result<Arc<GameData>, String>>,
}

struct Worker {
    modes: Modes,
    bot_seed: u64,
    bots_at_work: BotsAtWork,
    shard: Shard,
    bots: Bots,
    watchers: BTreeMap<AreaId, Vec<(Conn, Watcher)>>,
    buffer: Vec<u8>,
}

impl Worker {
    fn new(modes: Modes, bot_seed: u64, bots_at_work: BotsAtWork) -> Self {
        let (shard, bots) = (Shard::new(&modes), Bots::new(bot_seed, bots_at_work.clone()));
        Self { modes, bot_seed, bots_at_work, shard, bots, watchers: BTreeMap::new(), buffer: Vec::new() }
    }

    fn run(&mut self, turn: &mut Turn) {
        if let Err(message) = catching(|| self.take_turn(turn)) {
            *self = Self::new(self.modes.clone(), self.bot_seed, self.bots_at_work.clone());
            turn.report = Report { panic: Some(message), ..Report::default() };
        }
        turn.commands.clear();
        turn.pulses.0.clear();
        turn.checkpoints.clear();
        turn.settles = None;
    }

    fn take_turn(&mut self, turn: &mut Turn) {
        let report = &mut turn.report;
        report.snapshots.0.clear();
        report.bot_items.0.clear();
        report.hashes.clear();
        let newcomers: Vec<_> = turn.commands.drain(..).filter_map(|command| self.obey(command, report)).collect();
        report.output = self.shard.step(&turn.pulses);
        report.entered.extend(newcomers.into_iter().filter_map(|newcomer| self.entering(newcomer)));
        for (&area, watchers) in &mut self.watchers {
            for (conn, watcher) in watchers.iter_mut() {
                watcher.ack(turn.acks[usize::from(*conn)]);
                if let Some(following) = self.shard.following(area, watcher) {
                    report.snapshots.push(*conn, Outgoing::Message(&Envelope::event(area, following)));
                }
            }
            let send = |conn: &Conn, bytes: &[u8]| report.snapshots.push(*conn, Outgoing::Snapshot(bytes));
            self.shard.snapshots(area, watchers, &mut self.buffer, send);
        }
        self.bots.follow(&self.shard, &report.output.seats);
        for (area, _) in RoomPulses::parse(&turn.pulses.0) {
            self.buffer.clear();
            self.bots.play(&self.shard, area, &mut self.buffer);
            if !self.buffer.is_empty() {
                report.bot_items.push(area, &self.buffer);
            }
        }
        report.bot_faults.append(&mut self.bots.faults);
        // After a crash and an upgrade a match goes back to its checkpoint, which must not undo a journey.
        for (area, _, effect) in &report.output.effects {
            if matches!(effect, Effect::Send { message, .. } if message.moves_payload())
                && self.shard.mode(*area).is_some_and(|mode| mode.lifetime == Lifetime::Match)
                && turn.checkpoints.iter().all(|(other, _)| other != area)
            {
                turn.checkpoints.push((*area, None));
            }
        }
        if turn.settles.is_some() || !turn.checkpoints.is_empty() {
            self.save(turn.settles, &mut turn.checkpoints, report);
        }
    }

    /// Gives whoever begins to watch.
    fn obey(&mut self, command: ShardCommand, report: &mut Report) -> Option<(Conn, AreaId, Option<UnitId>, u16)> {
        match command {
            ShardCommand::Load { area, state, data } => {
                self.bots.forget(area);
                report.unloadable.extend(self.shard.load(&state, &data).err().map(|why| (area, why.to_string())));
            }
            ShardCommand::Adopt { area, data } => self.shard.adopt(area, &data),
            ShardCommand::Unload(area) => {
                self.shard.unload(area);
                self.bots.forget(area);
                self.watchers.remove(&area);
            }
            ShardCommand::Watch { conn, area, seat, incarnation } => {
                self.watchers.entry(area).or_default().push((conn, Watcher::new(seat, incarnation)));
                return Some((conn, area, seat, incarnation));
            }
            ShardCommand::Unwatch { conn, area } => self.watchers.get_mut(&area)?.retain(|(other, _)| *other != conn),
            ShardCommand::Follow { conn, area, seat } => {
                self.watchers.get_mut(&area)?.iter_mut().find(|(other, _)| *other == conn)?.1.follow(seat);
            }
            ShardCommand::Look(look) => look(&self.shard),
        }
        None
    }

    fn entering(&self, (conn, area, seat, incarnation): (Conn, AreaId, Option<UnitId>, u16)) -> Option<Entering> {
        let entered = self.shard.entered(area, seat, incarnation)?;
        Some(Entering {
            conn,
            incarnation,
            last_input: entered.last_input,
            input_bits: input_bits(&entered.input),
            envelope: Envelope::event(area, &entered),
        })
    }

    fn save(
        &mut self,
        hash_group: Option<HashGroup>,
        checkpoints: &mut Vec<(AreaId, Option<Arc<GameData>>)>,
        report: &mut Report,
    ) {
        let saved: BTreeSet<AreaId> = checkpoints.iter().map(|(area, _)| *area).collect();
        let is_due = |area| Some(HashGroup::of(area)) == hash_group || saved.contains(&area);
        self.shard.settle_rooms(is_due);
        let shard = &self.shard;
        report.hashes.extend(
            shard
                .areas()
                .filter(|area| is_due(*area))
                .filter_map(|area| Some((area, shard.room(area)?.tick(), shard.hash(area)?))),
        );
        (report.units, report.bots) = (shard.unit_count(), self.bots.count());
        report.saved.extend(checkpoints.drain(..).filter_map(|(area, offered)| {
            let offer = offered.map(|data| shard.accepts(area, &data).map(|()| data));
            Some(Saved { area, state: shard.state(area)?, offer })
        }));
    }
}

/// All the shards.
pub struct ShardPool {
    first: Worker,
    others: Vec<(SyncSender<Turn>, Receiver<Turn>)>,
    turns: Vec<Turn>,
    /// Of each shard.
    rooms: Vec<BTreeSet<AreaId>>,
}

impl ShardPool {
    pub fn new(modes: &Modes, shards: usize, bot_seed: u64, bots_at_work: &BotsAtWork) -> std::io::Result<Self> {
        let start = |shard| {
            let ((to_worker, turns), (done, from_worker), modes) = (sync_channel(1), sync_channel(1), modes.clone());
            let bots_at_work = bots_at_work.clone();
            let work = move || {
                let mut worker = Worker::new(modes, bot_seed, bots_at_work);
                for mut turn in turns {
                    worker.run(&mut turn);
                    _ = done.send(turn);
                }
            };
            std::thread::Builder::new().name(format!("shard {shard}")).spawn(work).map(|_| (to_worker, from_worker))
        };
        let others = (1..shards).map(start).collect::<Result<_, _>>()?;
        let turns = (0..shards).map(|_| Turn::default()).collect();
        Ok(Self {
            first: Worker::new(modes.clone(), bot_seed, bots_at_work.clone()),
            others,
            turns,
            rooms: vec![BTreeSet::new(); shards],
        })
    }

    pub fn len(&self) -> usize {
        self.turns.len()
    }

    #[inline]
    pub fn turn(&mut self, shard: usize) -> &mut Turn {
        &mut self.turns[shard]
    }

    /// The one that holds the lobby.
    pub fn first_shard(&self) -> &Shard {
        &self.first.shard
    }

    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.turns.iter().map(|turn| &turn.report)
    }

    /// The shard for a new area: the one with the fewest.
    pub fn place(&mut self, area: AreaId) -> usize {
        let emptiest =
            (0..self.len()).min_by_key(|shard| self.rooms[*shard].len()).filter(|_| area != LOBBY).unwrap_or(0);
        self.rooms[emptiest].insert(area);
        emptiest
    }

    pub fn remove(&mut self, shard: usize, area: AreaId) {
        if self.rooms[shard].remove(&area) {
            self.turns[shard].commands.push(ShardCommand::Unload(area));
        }
    }

    pub fn run(&mut self, acks: &[Ack]) {
        self.turns.iter_mut().for_each(|turn| acks.clone_into(&mut turn.acks));
        let (first, others) = self.turns.split_first_mut().expect("at least one shard");
        for (turn, (to_worker, _)) in others.iter_mut().zip(&self.others) {
            to_worker.send(std::mem::take(turn)).expect("a worker outlives its panics");
        }
        self.first.run(first);
        for (turn, (_, from_worker)) in others.iter_mut().zip(&self.others) {
            *turn = from_worker.recv().expect("a worker outlives its panics");
        }
    }
}
