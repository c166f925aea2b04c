//! A running scenario: its ticks, its history and its outcome.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use pulsegate_base::result::MatchResult;
use pulsegate_data::Files;
use pulsegate_wire::protocol::matches::Listing;
use pulsegate_wire::protocol::{AreaId, UnitId};
use serde::de::DeserializeOwned;

use super::player_data::PlayerData;
use crate::journal::{CHECKPOINT_SECONDS, Checkpoint, Ending, LogSpan, Replay, Summary};
use crate::offline::Bots;
use crate::world::{
    Effect, GameData, Item, Journey, Lifetime, Modes, Note, Output, ParcelId, Person, Receipt, Room, RoomMessage,
    RoomPulses, Shard, Told,
};

/// A running [`Scenario`](super::Scenario). What its players do takes effect in the next tick.
pub struct Game {
    pub(super) modes: Modes,
    pub(super) shard: Shard,
    pub(super) data: Arc<GameData>,
    pub(super) versions: BTreeMap<u64, Files>,
    pub(super) history: Vec<LogSpan>,
    pub(super) area: AreaId,
    pub(super) bots: Option<Bots>,
    pub(super) roster: Vec<Person>,
    pub(super) items: Vec<u8>,
    /// Numbers both requests and room messages.
    pub(super) last_number: u32,
    pub(super) told: Vec<Told>,
    pub(super) result: Option<MatchResult>,
    /// A room that is loaded again repeats the effects up to this one.
    pub(super) last_effect: u64,
    pub(super) journeys: Vec<Journey>,
    pub(super) receipts: Vec<(ParcelId, Receipt)>,
    pub(super) player_data: PlayerData,
}

impl Game {
    /// Changes the world between ticks, to set a scene. `edit` is given the room's entity.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut World, Entity) -> T) -> T {
        let (world, room) = self.shard.world_mut(self.area).expect("the room");
        let outcome = edit(world, room);
        world.flush();
        let output = self.shard.step(&RoomPulses::default());
        self.take(output);
        self.checkpoint(|checkpoint| checkpoint.continues = false);
        outcome
    }

    /// Offers edited data, as a server does to a practice or persistent room. Panics if it has faults.
    pub fn offer_data(&mut self, edit: impl FnOnce(&mut Files)) -> Result<(), String> {
        let (mut files, opening) = (self.data.files.clone(), &self.history[0].checkpoint);
        edit(&mut files);
        let mode = self.modes.get(&opening.spec.mode).expect("its mode");
        let data = mode.load(&files, opening.tick_rate).unwrap_or_else(|faults| panic!("{faults}"));
        self.shard.accepts(self.area, &data)?;
        self.checkpoint(|checkpoint| checkpoint.data = data.version);
        match &self.history.last().expect("a span").checkpoint {
            Checkpoint { lifetime: Lifetime::Persistent, .. } => self.shard.adopt(self.area, &data),
            Checkpoint { state, .. } => _ = self.shard.load(state, &data).map_err(|why| why.to_string())?,
        }
        self.versions.insert(data.version, data.files.clone());
        self.data = data;
        Ok(())
    }

    /// Runs this many ticks at once. What players have done since the last tick goes into the first.
    pub fn run_ticks(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.step());
        self
    }

    /// Moves the room's tick ahead without running the ticks between, to reach the far future of a lasting world.
    pub fn skip_ticks(&mut self, ticks: u32) -> &mut Self {
        let (world, room) = self.shard.world_mut(self.area).expect("the room");
        world.get_mut::<Room>(room).expect("a room").tick += ticks;
        self.checkpoint(|checkpoint| (checkpoint.tick, checkpoint.continues) = (checkpoint.tick + ticks, false));
        self
    }

    /// Gives how many ticks it took. Panics if `done` does not hold within `ticks_max`.
    pub fn run_until(&mut self, ticks_max: u32, mut done: impl FnMut(&Self) -> bool) -> u32 {
        let mut ticks = 0;
        while !done(self) {
            assert!(ticks < ticks_max, "it has not happened within {ticks_max} ticks");
            self.step();
            ticks += 1;
        }
        ticks
    }

    fn step(&mut self) {
        let (mut pulses, span) = (RoomPulses::default(), self.history.last_mut().expect("a span"));
        pulses.push(self.area, &self.items);
        span.push(&self.items);
        self.items.clear();
        let (tick, tick_rate) = (span.last_tick(), span.checkpoint.tick_rate);
        let output = self.shard.step(&pulses);
        self.take(output);
        if tick.is_multiple_of(tick_rate * CHECKPOINT_SECONDS) {
            self.checkpoint(|_| {});
        } else if tick.is_multiple_of(tick_rate) {
            self.record_hash();
        }
        if let Some(bots) = &mut self.bots {
            bots.play(&self.shard, self.area, &mut self.items);
        }
    }

    fn take(&mut self, output: Output) {
        self.told.extend(output.told.into_iter().chain(output.confirmations));
        for (area, sequence, effect) in output.effects {
            if self.serve_player_data((area, sequence), &effect) {
                continue;
            }
            match effect {
                _ if sequence <= self.last_effect => {}
                Effect::Save(result) => self.result = Some(result),
                Effect::Send { message: RoomMessage::Journey(journey), .. } => self.journeys.push(*journey),
                Effect::Send { message: RoomMessage::Receipt { id, receipt, .. }, .. } => {
                    self.receipts.push((id, receipt))
                }
                _ => {}
            }
            self.last_effect = self.last_effect.max(sequence);
            self.item(&Item::Note(Note::Answered { sequence }));
        }
        if let Some(bots) = &mut self.bots {
            bots.follow(&self.shard, &output.seats);
            if let Some((mode, why)) = bots.faults.pop() {
                panic!("a bot of {mode} has failed, as {why}");
            }
        }
    }

    pub(super) fn record_hash(&mut self) {
        let hashed = (self.tick(), self.hash());
        let span = self.history.last_mut().expect("a span");
        if span.last_tick() > span.first_tick() {
            span.hashes.push(hashed);
        }
    }

    fn checkpoint(&mut self, adjust: impl FnOnce(&mut Checkpoint)) {
        self.shard.settle();
        let state = self.shard.state(self.area).expect("the room");
        let mut checkpoint = self.history.last().expect("a span").checkpoint.next(self.tick(), state);
        adjust(&mut checkpoint);
        LogSpan::new(checkpoint).append_to(&mut self.history);
    }

    /// The last tick that has run. It is 1 after [`Scenario::start`](super::Scenario::start).
    pub fn tick(&self) -> u32 {
        self.history.last().expect("a span").last_tick()
    }

    /// A hash of the room's saved state now. Equal states have equal hashes.
    pub fn hash(&mut self) -> u64 {
        self.shard.settle();
        self.shard.hash(self.area).expect("the room")
    }

    /// What a client is told on entering, from [`Mode::briefing`](crate::world::Mode::briefing).
    pub fn briefing(&self) -> &serde_json::Value {
        self.shard.briefing(self.area).expect("the room")
    }

    /// The briefing as its type. Panics if it is another's.
    pub fn read_briefing<B: DeserializeOwned>(&self) -> B {
        B::deserialize(self.briefing()).expect("this mode's briefing")
    }

    /// Unit 0 is the room.
    pub fn get<T: Component>(&self, unit: UnitId) -> Option<&T> {
        self.shard.get(self.area, unit)
    }

    /// The world, and the room's entity in it.
    pub fn world(&self) -> (&World, Entity) {
        self.shard.world(self.area).expect("the room")
    }

    /// What the mode gave to [`Room::finish`](crate::world::Room::finish), filled in. `None` until then.
    pub fn result(&self) -> Option<&MatchResult> {
        self.result.as_ref()
    }

    /// Whether the room has closed, after which its rules never run. Fits [`Game::run_until`].
    pub fn is_closed(&self) -> bool {
        self.shard.room(self.area).expect("the room").is_closed()
    }

    /// The game so far as a replay, marked as abandoned unless it has a result.
    pub fn replay(&mut self) -> Replay {
        self.record_hash();
        let (Checkpoint { spec, tick_rate, .. }, last_tick) = (&self.history[0].checkpoint, self.tick());
        let players = self.roster.iter().map(|person| person.name.clone()).collect();
        let (mode, map) = (spec.mode.clone(), spec.map.clone());
        let listing = Listing { area: self.area, mode, map, seconds: last_tick / tick_rate, players, abandoned: false };
        let accounts = self.roster.iter().map(|person| person.account).collect();
        let ending = if self.result.is_some() { Ending::Finished } else { Ending::Abandoned };
        Replay {
            summary: Summary { listing, last_tick, ending, accounts, private: None },
            data: self.versions.clone(),
            spans: self.history.clone(),
        }
    }
}
