//! What a game tells the server about itself.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_data::{Catalog, Faults, Files, Loader};
use pulsegate_meta::{LiveTables, Meta, MetaGame, Table};
use pulsegate_wire::brain::BrainKind;
use pulsegate_wire::protocol::login::{HeroOffer, MapOffer, ModeOffer, QueueOffer};
use pulsegate_wire::protocol::options::MatchOption;
use serde::{Deserialize, Serialize};

use super::mask::Briefer;
use super::{ConsoleCall, HeroList, Offer, Side, Spec, ToolEntry};

/// Paths and contents, from [`files!`](crate::files).
pub type Brought = &'static [(&'static str, &'static [u8])];

/// Raise this when a change in `world` alters what the same items do to a room, or how its state is saved.
const CORE_RULES: u32 = 2;
/// As [`Mode::RECOVERS_FROM`], for `world` itself.
const CORE_RECOVERS_FROM: u32 = 1;

/// How long a mode's rooms last, and what becomes of one that cannot go on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lifetime {
    /// Ends, leaves a replay, and is voided if it cannot go on.
    Match,
    /// Stays open without players, and is frozen rather than voided.
    Persistent,
    /// Seats whoever connects.
    Lobby,
}

/// A game: its data, its rooms' setup and its rules. Add it to a server with [`Modes::with`].
///
/// Its rules must be deterministic: they read only their room's saved components, its setup and the tick's items.
/// The front page of the `pulsegate` crate's documentation has a whole mode as an example.
pub trait Mode: 'static {
    /// Unique within a build. Requests, data folders, URLs and saved files name the mode by it, so keep it stable.
    const NAME: &'static str;
    /// Raise this whenever the same inputs would give another state. Recorded inputs run exactly only under the
    /// version that recorded them.
    const RULES: u32;
    /// The oldest version whose inputs these rules still carry out as that one did, whatever else they save. After a
    /// crash and an upgrade, a room then loses no tick. [`Room::older_rules`](super::Room::older_rules) tells a rule that it
    /// is running such inputs.
    const RECOVERS_FROM: u32 = Self::RULES;
    /// Whether its rooms are matches that end, as by default, or persistent worlds.
    const LIFETIME: Lifetime = Lifetime::Match;
    /// Whether clients get a snapshot each tick even when nothing changed, to keep their clocks by.
    const STEADY: bool = false;
    /// The first holds the seats that have no account.
    const BRAINS: &'static [BrainKind] = &[];
    /// Its built-in data files, from [`files!`](crate::files). They lie under `NAME/` in the game data.
    const DATA: Brought = &[];
    /// Its part of the browser client, served under `/games/NAME/`. The default export of `mode.js` draws the
    /// game, and every `.css` file is linked. Without a `mode.js`, it is drawn as plain shapes.
    const PAGE: Brought = &[];
    /// Its subcommand, from [`ToolEntry::of`].
    const TOOL: Option<ToolEntry> = None;
    /// Its calls in the console.
    const CONSOLE: &'static [ConsoleCall] = &[];

    /// The mode's part of the game data.
    type Data: Send + Sync + 'static;
    /// What one room needs of that data. It lies on the room's entity, unsaved, and marks it as this mode's.
    type Setup: Component;

    /// Reads and checks its data, at the start and after each edit. `None` only once the loader has a fault.
    fn load(loader: &mut Loader) -> Option<Self::Data>;
    /// None if the data has no such map, or lacks a hero of the lineup.
    fn setup(data: &Arc<Self::Data>, spec: &Spec) -> Option<Self::Setup>;
    /// Registers components, handlers and systems through [`ModeApp`](super::ModeApp).
    fn plugin(app: &mut App);

    /// What clients and bots are told on entering, as loose JSON. [`ModeApp::brief`](super::ModeApp::brief) takes a type.
    fn briefing(_: &Self::Setup) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// Registers its meta game: records, currencies, and the handlers that change them.
    fn meta(_: &mut Meta) {}

    /// The matches that the lobby makes for this mode, whose rooms open with a [`Spec::lineup`].
    fn queues(_: &Self::Data) -> Vec<QueueOffer> {
        Vec::new()
    }

    /// By default, those that its queues name. A mode without queues is dropped into, on one of these.
    fn maps(data: &Self::Data) -> Vec<MapOffer> {
        let mut maps: Vec<MapOffer> = Vec::new();
        for queue in Self::queues(data) {
            let (seats, QueueOffer { title, map: name, .. }) = (*queue.seats().end(), queue);
            match maps.iter_mut().find(|map| map.name == name) {
                Some(map) => (map.title, map.seats) = (name, map.seats.max(seats)),
                None => maps.push(MapOffer { name, title, seats, in_rotation: true }),
            }
        }
        maps
    }

    /// What the host of a private match may set. Every room finds a value for each in [`Spec::option`].
    fn options(_: &Self::Data) -> Vec<MatchOption> {
        Vec::new()
    }

    /// Maps that no client can ask for, and that only [`Room::travel`](super::Room::travel) leads to.
    fn inner_maps(_: &Self::Data) -> Vec<MapOffer> {
        Vec::new()
    }

    /// If there are any, each player picks one before the match.
    fn heroes(_: &Self::Data) -> Vec<HeroOffer> {
        Vec::new()
    }

    /// A constraint on matchmaking: whether two waiting parties may be on opposite teams.
    fn may_meet(_: &Side, _: &Side) -> bool {
        true
    }

    /// Whether a running practice or persistent room can go on with edited data, or why not.
    fn accepts(_: &Self::Data, _: &World, _room: Entity) -> Result<(), String> {
        Ok(())
    }
}

type Parsed = Arc<dyn Any + Send + Sync>;

type MakeBriefing = Arc<dyn Fn(&dyn Any) -> serde_json::Value + Send + Sync>;

/// What a plugin has given to [`ModeApp::brief`](super::ModeApp::brief).
#[derive(Resource)]
pub(super) struct TypedBriefing {
    pub setup: TypeId,
    pub setup_name: &'static str,
    make: MakeBriefing,
}

impl TypedBriefing {
    pub fn new<S: 'static, B: Serialize>(briefing: impl Fn(&S) -> B + Send + Sync + 'static) -> Self {
        let make = move |setup: &dyn Any| {
            let briefing = briefing(setup.downcast_ref().expect("checked at the start"));
            serde_json::to_value(briefing).expect("a briefing can be written as JSON")
        };
        Self { setup: TypeId::of::<S>(), setup_name: type_name::<S>(), make: Arc::new(make) }
    }
}

/// One version of one mode's data.
pub struct GameData {
    /// A hash of `files`, by which checkpoints name this data.
    pub version: u64,
    /// What it was loaded from, and all that loading it again needs.
    pub files: Files,
    /// The maps, queues and heroes that this data gives.
    pub offer: Offer,
    pub(super) parsed: Parsed,
    /// The meta game's own tables, which are no part of `files`. Empty unless it is from [`Modes::load`].
    tables: Arc<[Table]>,
}

impl GameData {
    /// What the meta game reads of one version of every mode's data.
    pub fn live_tables(all: &[Arc<Self>]) -> Arc<dyn LiveTables> {
        Arc::new(AllData(all.into()))
    }
}

struct AllData(Vec<Arc<GameData>>);

impl LiveTables for AllData {
    fn get(&self, of_type: TypeId) -> Option<Table> {
        let mut all = self.0.iter().flat_map(|data| data.tables.iter().chain([&data.parsed]));
        all.find(|table| (***table).type_id() == of_type).cloned()
    }

    fn hero_levels(&self) -> BTreeMap<u32, u32> {
        self.0.iter().flat_map(|data| data.offer.heroes.iter()).map(|hero| (hero.code, hero.unlock_level)).collect()
    }
}

/// A [`Mode`] with its types erased.
#[derive(Clone)]
pub struct ModeEntry {
    /// Its [`Mode::NAME`], unique within the build.
    pub name: &'static str,
    /// Names the core's rules version, the mode's, and its extensions.
    pub rules: String,
    recovers: RangeInclusive<u32>,
    /// Whether its rooms end or persist: [`Mode::LIFETIME`].
    pub lifetime: Lifetime,
    /// Whether clients get a snapshot even when nothing changed: [`Mode::STEADY`].
    pub steady: bool,
    /// Its bots, of which the first holds empty seats. Empty after [`Modes::without_bots`].
    pub brains: &'static [BrainKind],
    /// Its files of the browser client: [`Mode::PAGE`].
    pub page: Brought,
    /// Its subcommand, if it has one: [`Mode::TOOL`].
    pub tool: Option<ToolEntry>,
    /// Its calls in the console: [`Mode::CONSOLE`].
    pub console: &'static [ConsoleCall],
    data: Brought,
    /// Its constraint on matchmaking: [`Mode::may_meet`].
    pub may_meet: fn(&Side, &Side) -> bool,
    load: fn(&mut Loader) -> Option<(Parsed, Offer)>,
    pub(super) accepts: fn(&GameData, &Spec, &World, Entity) -> Result<(), String>,
    pub(super) setup: TypeId,
    pub(super) insert_setup: fn(&GameData, &Spec, &mut EntityWorldMut) -> Option<serde_json::Value>,
    /// The mode's own, then its extensions.
    pub(super) plugins: Vec<fn(&mut App)>,
}

impl ModeEntry {
    fn of<M: Mode>() -> Self {
        Self {
            name: M::NAME,
            rules: format!("{CORE_RULES}.{}", M::RULES),
            recovers: M::RECOVERS_FROM..=M::RULES,
            lifetime: M::LIFETIME,
            steady: M::STEADY,
            brains: M::BRAINS,
            page: M::PAGE,
            tool: M::TOOL,
            console: M::CONSOLE,
            data: M::DATA,
            load: |loader| {
                let data = M::load(loader)?;
                let mode = ModeOffer {
                    name: M::NAME.into(),
                    maps: M::maps(&data),
                    queues: M::queues(&data),
                    options: M::options(&data),
                };
                super::offer_check::check(&mode, loader)?;
                let (heroes, inner_maps) = (HeroList::new(&M::heroes(&data)), M::inner_maps(&data));
                let offer = Offer { mode, lifetime: M::LIFETIME, heroes, inner_maps };
                Some((Arc::new(data), offer))
            },
            may_meet: M::may_meet,
            accepts: |data, spec, world, room| {
                let data = data.parsed.clone().downcast().expect("this mode's data");
                M::setup(&data, spec).ok_or("the new data lacks its map or one of its heroes")?;
                M::accepts(&data, world, room)
            },
            setup: TypeId::of::<M::Setup>(),
            insert_setup: |data, spec, room| {
                let data: Arc<M::Data> = data.parsed.clone().downcast().expect("this mode's data");
                let setup = M::setup(&data, spec)?;
                let typed = room.world().get_resource::<TypedBriefing>().map(|typed| typed.make.clone());
                let brief =
                    move |setup: &M::Setup| typed.as_ref().map_or_else(|| M::briefing(setup), |make| make(setup));
                let briefing = brief(&setup);
                room.insert((setup, Briefer(Box::new(move |spec| M::setup(&data, spec).as_ref().map(&brief)))));
                Some(briefing)
            },
            plugins: vec![M::plugin],
        }
    }

    /// The [`Mode::RULES`] within another build's [`ModeEntry::rules`].
    pub(crate) fn version_in(recorded: &str) -> Option<u32> {
        recorded.split(['.', '+']).nth(1)?.parse().ok()
    }

    /// The mode's own version within `recorded`, if this build can carry out the inputs that those rules recorded.
    pub fn recoverable(&self, recorded: &str) -> Option<u32> {
        let [(versions, extensions), (_, ours)] =
            [recorded, &self.rules].map(|rules| rules.split_once('+').unwrap_or((rules, "")));
        let (core, version) = versions.split_once('.')?;
        let (core, version) = (core.parse().ok()?, version.parse().ok()?);
        let is_known = (CORE_RECOVERS_FROM..=CORE_RULES).contains(&core) && self.recovers.contains(&version);
        (is_known && extensions == ours).then_some(version)
    }

    fn load_from(&self, loader: &mut Loader, tables: Arc<[Table]>) -> Option<Arc<GameData>> {
        let loaded = (self.load)(loader);
        let files = loader.take_used();
        loaded.map(|(parsed, offer)| Arc::new(GameData { version: files.version(), files, offer, parsed, tables }))
    }

    /// Loads this mode's files, such as those that a replay or a journal carries. Other files are ignored.
    pub fn load(&self, files: &Files, tick_rate: u32) -> Result<Arc<GameData>, Faults> {
        let mut loader = Loader::of_record(files, tick_rate);
        let data = loader.faultless(|loader| self.load_from(loader, Arc::default()));
        data.ok_or_else(|| loader.finish().expect_err("a loader that fails reports a fault"))
    }
}

/// The modes of one build. Systems can read it as a resource.
#[derive(Clone, Default, Resource)]
pub struct Modes {
    entries: Arc<Vec<ModeEntry>>,
    data: Brought,
    shell: Brought,
    meta: Arc<Meta>,
}

impl Modes {
    /// Panics if the name is taken.
    pub fn with<M: Mode>(mut self) -> Self {
        assert!(self.get(M::NAME).is_none(), "two modes are named {}", M::NAME);
        Arc::make_mut(&mut self.entries).push(ModeEntry::of::<M>());
        Arc::make_mut(&mut self.meta).add_plugin(Some(M::NAME), M::meta);
        self
    }

    /// Registers a part of the meta game that belongs to the whole program, such as a shop for all of its modes.
    pub fn with_meta(mut self, plugin: impl FnOnce(&mut Meta)) -> Self {
        Arc::make_mut(&mut self.meta).add_plugin(None, plugin);
        self
    }

    /// What the modes and the program have registered as their meta game.
    pub fn meta(&self) -> &Arc<Meta> {
        &self.meta
    }

    /// Starts the meta game with what [`Modes::load`] has given. `seed` decides its random numbers.
    pub fn meta_game(&self, data: &[Arc<GameData>], seed: [u8; 32]) -> MetaGame {
        MetaGame::new(self.meta.clone(), GameData::live_tables(data), seed)
    }

    /// Builds in a whole data folder, of which each mode uses what it reads. It lies apart from the modes' code, so an
    /// edit compiles none of that.
    pub fn with_data(self, data: Brought) -> Self {
        Self { data, ..self }
    }

    /// Builds in the part of the browser client that is no mode's.
    pub fn with_shell(self, shell: Brought) -> Self {
        Self { shell, ..self }
    }

    /// The browser client's files that [`Modes::with_shell`] built in. Empty without that call.
    pub fn shell(&self) -> Brought {
        self.shell
    }

    /// Runs one more plugin for a mode. In each phase, its rules come after those that are already there.
    /// `version` is recorded like [`Mode::RULES`], so change it when the plugin's rules change. Panics if the mode
    /// has not been added.
    pub fn extend<M: Mode>(mut self, version: &str, plugin: fn(&mut App)) -> Self {
        let mode = Arc::make_mut(&mut self.entries).iter_mut().find(|mode| mode.name == M::NAME);
        let mode = mode.unwrap_or_else(|| panic!("add the mode {} before extending it", M::NAME));
        mode.rules += &format!("+{version}");
        mode.plugins.push(plugin);
        self
    }

    /// Without the others, which makes a shard quicker to build.
    pub fn only(&self, name: &str) -> Self {
        Self { entries: Arc::new(self.get(name).into_iter().cloned().collect()), ..self.clone() }
    }

    /// The mode's empty seats stand idle.
    pub fn without_bots(mut self, name: &str) -> Self {
        Arc::make_mut(&mut self.entries).iter_mut().filter(|mode| mode.name == name).for_each(|mode| mode.brains = &[]);
        self
    }

    /// The mode with this [`Mode::NAME`]. `None` if the build lacks it.
    pub fn get(&self, name: &str) -> Option<&ModeEntry> {
        self.iter().find(|mode| mode.name == name)
    }

    /// The modes, in the order in which they were added.
    pub fn iter(&self) -> std::slice::Iter<'_, ModeEntry> {
        self.entries.iter()
    }

    /// Every mode's data, in the order of [`Modes::iter`], or every fault in it.
    pub fn load(&self, files: &Files, tick_rate: u32) -> Result<Vec<Arc<GameData>>, Faults> {
        let mut loader = Loader::new(files, tick_rate);
        let data = self.load_from(&mut loader);
        loader.finish()?;
        Ok(data.into_iter().map(|data| data.expect("a loader that fails reports a fault")).collect())
    }

    /// The tables that [`Modes::load`] reads, for the designer's tools.
    pub fn catalog(&self, tick_rate: u32) -> Catalog {
        let modes = self.clone();
        Catalog::new(tick_rate, &self.built_in_data(), &self.brought_data(), move |loader| {
            drop(modes.load_from(loader))
        })
    }

    /// The files of every [`Mode::DATA`].
    pub fn brought_data(&self) -> Files {
        self.iter()
            .fold(Files::default(), |files, mode| files.with(&Files::embedded(&format!("{}/", mode.name), mode.data)))
    }

    /// Those, and the folder from [`Modes::with_data`].
    pub fn built_in_data(&self) -> Files {
        Files::embedded("", self.data).with(&self.brought_data())
    }

    fn load_from(&self, loader: &mut Loader) -> Vec<Option<Arc<GameData>>> {
        let tables: Arc<[Table]> = self.meta.load_tables(loader, || self.built_in_data()).into();
        loader.take_used();
        self.iter().map(|mode| mode.load_from(loader, tables.clone())).collect()
    }
}
