//! One room played by a script, by bots or by both: the kit for testing a mode, and what `simulate` runs.
//!
//! ```
//! use pulsegate::offline::Scenario;
//!
//! let mut game = Scenario::new(&pulsegate::modes::built_in(), "tanks").map("open").players(2).start();
//! game.input(0, 1).run_ticks(1);
//! assert_eq!(game.frame(0).last_input, 1);
//! game.check();
//! ```

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use pulsegate_shared::protocol::account::Identity;
use pulsegate_shared::protocol::matches::Listing;
use pulsegate_shared::protocol::{
    AccountId, Answer, AreaId, Command, Envelope, Event, Header, LOBBY, Refusal, UnitId, decode,
};
use pulsegate_shared::snapshot::Frame;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Bots;
use crate::catalog::Files;
use crate::journal::{CHECKPOINT_SECONDS, Checkpoint, Ending, Replay, Stretch, Summary};
use crate::result::MatchResult;
use crate::world::{Effect, GameData, Item, Letter, Modes, Note, Output, Person, RoomPulses, Shard, Slot, Spec, Told};

/// How a [`Game`] starts. Players are numbered from 0; player `n` has account `n + 1`.
#[derive(Clone)]
pub struct Scenario {
    modes: Modes,
    spec: Spec,
    files: Option<Files>,
    data: Option<Arc<GameData>>,
    area: AreaId,
    tick_rate: u32,
    seed: u64,
    players: u32,
    bots_play: bool,
}

impl Scenario {
    /// On the mode's first map, with the built-in data, at 30 ticks a second, and with bots that sit still.
    pub fn new(modes: &Modes, mode: &str) -> Self {
        let (modes, spec) = (modes.clone(), Spec::new(mode, ""));
        Self { modes, spec, files: None, data: None, area: 1, tick_rate: 30, seed: 0, players: 0, bots_play: false }
    }

    pub fn map(mut self, map: &str) -> Self {
        self.spec.map = map.into();
        self
    }

    /// Edits the data files, starting from the built-in ones.
    pub fn files(mut self, edit: impl FnOnce(&mut Files)) -> Self {
        edit(self.files.get_or_insert_with(Files::built_in));
        self
    }

    /// Data that is already loaded, at this scenario's tick rate.
    pub fn data(self, data: Arc<GameData>) -> Self {
        Self { data: Some(data), ..self }
    }

    pub fn area(self, area: AreaId) -> Self {
        Self { area, ..self }
    }

    pub fn tick_rate(self, tick_rate: u32) -> Self {
        Self { tick_rate, ..self }
    }

    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many people drop in at the start, in a mode without a lineup.
    pub fn players(self, players: u32) -> Self {
        Self { players, ..self }
    }

    /// Adds the next player to the lineup.
    pub fn player(mut self, team: u8, hero: Option<u32>) -> Self {
        let Person { account, name } = person(self.players);
        self.players += 1;
        self.slot(Slot { account: Some(account), name, team, hero, guild: None })
    }

    pub fn slot(mut self, slot: Slot) -> Self {
        self.spec.lineup.push(slot);
        self
    }

    pub fn edit_lineup(mut self, edit: impl FnOnce(&mut [Slot])) -> Self {
        edit(&mut self.spec.lineup);
        self
    }

    /// Lets the mode's first brain play every seat that has no person.
    pub fn bots_play(self) -> Self {
        Self { bots_play: true, ..self }
    }

    /// Opens the room and runs its first tick. Panics if the mode, its data or the map will not do.
    pub fn start(self) -> Game {
        let Self { modes, mut spec, area, tick_rate, .. } = self;
        let mode = modes.get(&spec.mode).unwrap_or_else(|| panic!("there is no mode {}", spec.mode));
        let data = self.data.unwrap_or_else(|| {
            mode.load(&self.files.unwrap_or_else(Files::built_in), tick_rate)
                .unwrap_or_else(|faults| panic!("{faults}"))
        });
        if spec.map.is_empty() {
            spec.map = data.offer.mode.maps.first().map(|map| map.name.clone()).unwrap_or_default();
        }
        let mut seeds = ChaCha8Rng::seed_from_u64(self.seed);
        let opening = Checkpoint::opening(area, spec, mode, &data, tick_rate, seeds.random());
        let mut shard = Shard::new(&modes);
        shard.load(&opening.state, &data).unwrap_or_else(|why| panic!("the room cannot open: {why}"));
        let mut game = Game {
            versions: [(data.version, data.files.clone())].into(),
            bots: self.bots_play.then(|| Bots::new(seeds.random())),
            history: vec![Stretch::new(opening)],
            roster: (0..self.players).map(person).collect(),
            modes,
            shard,
            data,
            area,
            items: Vec::new(),
            last_number: 0,
            told: Vec::new(),
            result: None,
        };
        if self.players > 0 {
            game.send_roster();
        }
        (0..self.players).for_each(|player| _ = game.connect(player));
        game.run_ticks(1);
        game
    }
}

fn person(player: u32) -> Person {
    Person { account: account(player), name: format!("Player {player}") }
}

fn account(player: u32) -> AccountId {
    player + 1
}

/// A running [`Scenario`]. What its players do takes effect in the next tick.
pub struct Game {
    pub(super) modes: Modes,
    shard: Shard,
    data: Arc<GameData>,
    pub(super) versions: BTreeMap<u64, Files>,
    pub(super) history: Vec<Stretch>,
    area: AreaId,
    bots: Option<Bots>,
    roster: Vec<Person>,
    items: Vec<u8>,
    /// Numbers both requests and letters.
    last_number: u32,
    told: Vec<Told>,
    result: Option<MatchResult>,
}

impl Game {
    pub fn input(&mut self, player: u32, controls: u32) -> &mut Self {
        self.lagged_input(player, controls, 0)
    }

    /// An input from a player who was seeing the room `lag` ticks ago.
    pub fn lagged_input(&mut self, player: u32, controls: u32, lag: u8) -> &mut Self {
        self.item(&Item::Input { seat: self.seat(player), skipped: 0, controls, lag })
    }

    /// Sends a request without running a tick. Gives its number, for [`Game::answer`] and [`Game::send_as`].
    pub fn send<C: Command>(&mut self, player: u32, command: &C) -> u32 {
        self.last_number += 1;
        self.send_as(player, self.last_number, command);
        self.last_number
    }

    pub fn send_as<C: Command>(&mut self, player: u32, number: u32, command: &C) -> &mut Self {
        self.item(&Item::Request { seat: self.seat(player), envelope: &Envelope::request(self.area, number, command) })
    }

    /// The newest answer to a request.
    pub fn answer<C: Command>(&self, number: u32) -> Option<Result<C::Reply, Refusal>> {
        let told =
            self.told.iter().rfind(|told| decode::<Header>(&told.envelope).is_ok_and(|head| head.id == number))?;
        Some(decode::<Envelope<Answer<C::Reply>>>(&told.envelope).expect("the command's reply").message.into())
    }

    /// Sends a request, runs one tick and gives the answer.
    pub fn request<C: Command>(&mut self, player: u32, command: &C) -> Result<C::Reply, Refusal> {
        let number = self.send(player, command);
        self.run_ticks(1).answer::<C>(number).expect("every request is answered")
    }

    /// Every event of one type that the player has been sent.
    pub fn events<E: Event>(&self, player: u32) -> Vec<E> {
        let theirs = self.told.iter().filter(|told| told.account == account(player));
        let envelopes = theirs.filter_map(|told| decode::<Envelope<E>>(&told.envelope).ok());
        envelopes.filter(Envelope::is_event::<E>).map(|envelope| envelope.message).collect()
    }

    pub fn join(&mut self, player: u32) -> &mut Self {
        self.roster.push(person(player));
        self.send_roster().connect(player)
    }

    /// For good.
    pub fn leave(&mut self, player: u32) -> &mut Self {
        self.roster.retain(|person| person.account != account(player));
        self.send_roster()
    }

    pub fn connect(&mut self, player: u32) -> &mut Self {
        let Person { account, name } = person(player);
        let who = Identity { id: account, name, guest: false, session: 1 };
        self.item(&Item::Note(Note::Connected { who, greeting: 0 }))
    }

    /// The player keeps the seat.
    pub fn disconnect(&mut self, player: u32) -> &mut Self {
        self.item(&Item::Note(Note::Disconnected { account: account(player), quit: false }))
    }

    pub fn item(&mut self, item: &Item) -> &mut Self {
        item.encode(&mut self.items);
        self
    }

    fn send_roster(&mut self) -> &mut Self {
        self.last_number += 1;
        let (sequence, letter) = (self.last_number.into(), Letter::Roster(self.roster.clone()));
        self.item(&Item::Note(Note::Letter { from: LOBBY, sequence, letter }))
    }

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
        match &self.history.last().expect("a stretch").checkpoint {
            Checkpoint { lifetime: crate::world::Lifetime::Persistent, .. } => self.shard.adopt(self.area, &data),
            Checkpoint { state, .. } => _ = self.shard.load(state, &data).map_err(|why| why.to_string())?,
        }
        self.versions.insert(data.version, data.files.clone());
        self.data = data;
        Ok(())
    }

    pub fn run_ticks(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.step());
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
        let (mut pulses, stretch) = (RoomPulses::default(), self.history.last_mut().expect("a stretch"));
        pulses.push(self.area, &self.items);
        stretch.push(&self.items);
        self.items.clear();
        let (tick, tick_rate) = (stretch.last_tick(), stretch.checkpoint.tick_rate);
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
        for (_, sequence, effect) in output.effects {
            if let Effect::Save(result) = effect {
                self.result = Some(result);
            }
            self.item(&Item::Note(Note::Answered { sequence }));
        }
        if let Some(bots) = &mut self.bots {
            bots.follow(&self.shard, &output.seats);
        }
    }

    pub(super) fn record_hash(&mut self) {
        let hashed = (self.tick(), self.hash());
        let stretch = self.history.last_mut().expect("a stretch");
        if stretch.last_tick() > stretch.first_tick() {
            stretch.hashes.push(hashed);
        }
    }

    fn checkpoint(&mut self, adjust: impl FnOnce(&mut Checkpoint)) {
        self.shard.settle();
        let state = self.shard.state(self.area).expect("the room");
        let mut checkpoint = self.history.last().expect("a stretch").checkpoint.next(self.tick(), state);
        adjust(&mut checkpoint);
        Stretch::new(checkpoint).append_to(&mut self.history);
    }

    pub fn tick(&self) -> u32 {
        self.history.last().expect("a stretch").last_tick()
    }

    pub fn hash(&mut self) -> u64 {
        self.shard.settle();
        self.shard.hash(self.area).expect("the room")
    }

    /// The player's own unit. Panics if they have no seat.
    pub fn seat(&self, player: u32) -> UnitId {
        let found = self.shard.seats(self.area).find(|(_, seat)| seat.account() == Some(account(player)));
        found.unwrap_or_else(|| panic!("player {player} has no seat")).0
    }

    /// All that the player's client holds.
    pub fn frame(&self, player: u32) -> Frame {
        self.shard.frame(self.area, Some(self.seat(player))).expect("a seat sees its room")
    }

    pub fn spectator_frame(&self) -> Frame {
        self.shard.frame(self.area, None).expect("the room")
    }

    /// The bytes that the player would be sent now, against the snapshot of tick `baseline`, under incarnation 0.
    pub fn snapshot(&mut self, player: u32, baseline: Option<u32>) -> Vec<u8> {
        let (seat, mut bytes) = (self.seat(player), Vec::new());
        self.shard.snapshot(self.area, seat, baseline, &mut bytes);
        bytes
    }

    pub fn briefing(&self) -> &serde_json::Value {
        self.shard.briefing(self.area).expect("the room")
    }

    /// Unit 0 is the room.
    pub fn get<T: Component>(&self, unit: UnitId) -> Option<&T> {
        self.shard.get(self.area, unit)
    }

    /// The world, and the room's entity in it.
    pub fn world(&self) -> (&World, Entity) {
        self.shard.world(self.area).expect("the room")
    }

    pub fn result(&self) -> Option<&MatchResult> {
        self.result.as_ref()
    }

    pub fn is_closed(&self) -> bool {
        self.shard.room(self.area).expect("the room").is_closed()
    }

    pub fn replay(&mut self) -> Replay {
        self.record_hash();
        let (Checkpoint { spec, tick_rate, .. }, last_tick) = (&self.history[0].checkpoint, self.tick());
        let players = self.roster.iter().map(|person| person.name.clone()).collect();
        let (mode, map) = (spec.mode.clone(), spec.map.clone());
        let listing = Listing { area: self.area, mode, map, seconds: last_tick / tick_rate, players };
        let ending = if self.result.is_some() { Ending::Finished } else { Ending::Abandoned };
        Replay {
            summary: Summary { listing, last_tick, ending },
            data: self.versions.clone(),
            stretches: self.history.clone(),
        }
    }
}
