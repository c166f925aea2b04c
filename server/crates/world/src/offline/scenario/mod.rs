//! One room played by a script, by bots or by both: the kit for testing a mode, and what `simulate` runs.

mod check;
mod diagnosis;
mod game;
mod meta;
mod player_data;
mod players;
mod shapes;
mod travel;
mod twins;

use std::sync::Arc;

use pulsegate_data::Files;
use pulsegate_wire::protocol::AreaId;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use self::check::check_mode;
pub use self::game::Game;
pub use self::meta::MetaScenario;
use self::player_data::PlayerData;
use self::players::person;
pub use self::travel::Departure;
use super::Bots;
use crate::journal::{Checkpoint, LogSpan};
use crate::world::{GameData, Modes, Person, Shard, Slot, Spec};

/// How a [`Game`] starts. Players are numbered from 0; player `n` has account `n + 1`.
///
/// For examples, see the front page of the `pulsegate` crate's documentation, and `pulsegate::modes::built_in`.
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

    /// Plays on the map of this name, in place of the mode's first.
    pub fn map(mut self, map: &str) -> Self {
        self.spec.map = map.into();
        self
    }

    /// Edits the data files, starting from the built-in ones.
    pub fn files(mut self, edit: impl FnOnce(&mut Files)) -> Self {
        edit(self.files.get_or_insert_with(|| self.modes.built_in_data()));
        self
    }

    /// Data that is already loaded, at this scenario's tick rate.
    pub fn data(self, data: Arc<GameData>) -> Self {
        Self { data: Some(data), ..self }
    }

    /// Sets the room's id, which is 1 by default.
    pub fn area(self, area: AreaId) -> Self {
        Self { area, ..self }
    }

    /// Sets the ticks a second, which are 30 by default.
    pub fn tick_rate(self, tick_rate: u32) -> Self {
        Self { tick_rate, ..self }
    }

    /// Seeds the room's random stream and its bots; 0 by default. The same seed and script give the same game.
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

    /// Adds a place to the lineup as it is given. For a player whom the script drives, use [`Scenario::player`].
    pub fn slot(mut self, slot: Slot) -> Self {
        self.spec.lineup.push(slot);
        self
    }

    /// Changes the places added so far, as to give them heroes or guilds.
    pub fn edit_lineup(mut self, edit: impl FnOnce(&mut [Slot])) -> Self {
        edit(&mut self.spec.lineup);
        self
    }

    /// Lets the mode's first brain play every seat that has no person.
    pub fn bots_play(self) -> Self {
        Self { bots_play: true, ..self }
    }

    /// Makes the room a practice, as [`Spec::practice`] tells its rules.
    pub fn practice(mut self) -> Self {
        self.spec.practice = true;
        self
    }

    /// Opens the room and runs its first tick. Panics if the mode, its data or the map will not do.
    ///
    /// In a mode that admits players, those who drop in take a second tick to get their seats.
    pub fn start(self) -> Game {
        self.open(None)
    }

    /// Like [`Scenario::start`], for players who have the records, wallets and choices of `meta`. Panics if the mode
    /// does not admit someone of the lineup.
    pub fn start_with(mut self, mut meta: MetaScenario) -> Game {
        self.area = self.area.max(meta.next_room());
        self.open(Some(meta))
    }

    fn open(self, meta: Option<MetaScenario>) -> Game {
        let Self { modes, mut spec, area, tick_rate, .. } = self;
        let mut player_data = PlayerData::new(&modes, self.files.clone(), self.seed, meta);
        let mode = modes.get(&spec.mode).unwrap_or_else(|| panic!("there is no mode {}", spec.mode));
        let data = self.data.unwrap_or_else(|| {
            mode.load(&self.files.unwrap_or_else(|| modes.built_in_data()), tick_rate)
                .unwrap_or_else(|faults| panic!("{faults}"))
        });
        if spec.map.is_empty() {
            spec.map = data.offer.all_maps().next().map(|map| map.name.clone()).unwrap_or_default();
        }
        if let Err(refusal) = pulsegate_wire::protocol::options::check(&data.offer.mode.options, &spec.options) {
            panic!("{}", refusal.reason);
        }
        player_data.admit_lineup(&mut spec);
        let awaits_admission =
            spec.lineup.is_empty() && self.players > 0 && modes.meta().admission(mode.name).is_some();
        let mut seeds = ChaCha8Rng::seed_from_u64(self.seed);
        let opening = Checkpoint::opening(area, spec, mode, &data, tick_rate, seeds.random());
        let modes = modes.only(mode.name);
        let mut shard = Shard::new(&modes);
        shard.load(&opening.state, &data).unwrap_or_else(|why| panic!("the room cannot open: {why}"));
        let mut game = Game {
            versions: [(data.version, data.files.clone())].into(),
            bots: self.bots_play.then(|| Bots::new(seeds.random(), Default::default())),
            history: vec![LogSpan::new(opening)],
            roster: (0..self.players).map(person).collect(),
            modes,
            shard,
            data,
            area,
            items: Vec::new(),
            last_number: 0,
            told: Vec::new(),
            result: None,
            last_effect: 0,
            journeys: Vec::new(),
            receipts: Vec::new(),
            player_data,
        };
        if self.players > 0 {
            game.send_roster();
        }
        (0..self.players).for_each(|player| _ = game.connect(player));
        game.run_ticks(1 + u32::from(awaits_admission));
        game
    }
}
