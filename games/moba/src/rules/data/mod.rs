//! The MOBA's part of the game data: `moba/` and the hero table.

mod map;
mod numbers;
mod rules;
mod skill;
pub mod tooltip;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::map::MapFile;
pub use self::map::{Lane, Map};
pub use self::numbers::{HUNDRED, Stat, percent_of};
pub use self::rules::{Breed, Breeds, Item, Rules};
pub use self::skill::{Casting, Effect, Skill, flattened};
use pulsegate::catalog::{Loader, Place, Table};
use pulsegate_heroes::{self as heroes, Heroes, Milli, ONE};

const SKILLS_DIR: &str = "moba/skills";
const ITEMS_DIR: &str = "moba/items";
const MAPS_DIR: &str = "moba/maps";
/// Every client is sent the whole shop.
const ITEMS_MAX: usize = 200;

/// One checked version of all the MOBA's files.
pub struct MobaData {
    /// Ticks a second.
    pub tick_rate: u32,
    /// Times, rewards, levels and waves, from `moba/rules.toml`.
    pub rules: Rules,
    /// Minions, monsters and structures, from `moba/units.toml`.
    pub breeds: Breeds,
    /// The hero table, by code.
    pub heroes: Heroes,
    /// By file name. It has every skill that a hero names.
    pub skills: BTreeMap<String, Arc<Skill>>,
    /// By code.
    pub items: BTreeMap<u32, Item>,
    /// By file name.
    pub maps: BTreeMap<String, Arc<Map>>,
}

impl MobaData {
    /// None if there are faults, which the loader then holds.
    pub fn load(loader: &mut Loader) -> Option<Self> {
        loader.faultless(|loader| {
            let rules = loader.table::<Rules>("moba/rules.toml");
            let breeds = loader.table::<Breeds>("moba/units.toml");
            let skills = loader.folder::<Skill>(SKILLS_DIR);
            skills.values().for_each(|file| skill::check(file, loader));
            let heroes = heroes::load(loader, |file, loader| check_skill_names(file, &skills, loader));
            let (items, maps) = (load_items(loader), load_maps(loader));
            let skills = skills.into_iter().filter_map(|(code, file)| Some((code, Arc::new(file.whole?)))).collect();
            let tick_rate = loader.tick_rate();
            Some(Self { tick_rate, rules: rules.whole?, breeds: breeds.whole?, heroes: heroes?, skills, items, maps })
        })
    }

    /// The nearest number of ticks, but at least one for any time above zero.
    #[inline]
    pub fn ticks(&self, seconds: Milli) -> u32 {
        (((seconds * Milli::from(self.tick_rate) + ONE / 2) / ONE) as u32).max((seconds > 0).into())
    }

    /// How many ticks it takes to cover a distance, and at least one.
    pub fn travel_ticks(&self, distance: Milli, speed: Milli) -> u32 {
        self.ticks(distance * ONE / speed).max(1)
    }

    /// The whole minutes played by this tick. A plain count to multiply by, not thousandths.
    pub fn minutes(&self, tick: u32) -> Milli {
        (tick / (60 * self.tick_rate)).into()
    }
}

fn check_skill_names<H>(hero: &Table<H>, skills: &BTreeMap<String, Table<Skill>>, loader: &mut Loader) {
    for field in (0..crate::wire::SKILL_SLOTS).map(|slot| format!("skills.{slot}")) {
        if let Some(code) = hero.field::<String>(&field).filter(|code| !skills.contains_key(code)) {
            let fault = hero.at(&field).fault("there is no such skill");
            let fault = fault.allowed(format!("the name of a file in `{SKILLS_DIR}/`, without `.toml`"));
            loader.report(fault.did_you_mean(&code, skills.keys().map(String::as_str)));
        }
    }
}

fn load_items(loader: &mut Loader) -> BTreeMap<u32, Item> {
    let files = loader.folder::<Item>(ITEMS_DIR);
    if files.len() > ITEMS_MAX {
        let fault = Place::file(ITEMS_DIR).fault(format!("the shop has {} items", files.len()));
        loader.report(fault.allowed(format!("at most {ITEMS_MAX}")));
    }
    loader.check_unique(&files, "code", |file| file.field::<u32>("code"));
    files.values().for_each(|file| loader.check_line(file, "name"));
    files.into_values().filter_map(|file| file.whole).map(|item| (item.code, item)).collect()
}

fn load_maps(loader: &mut Loader) -> BTreeMap<String, Arc<Map>> {
    let files = loader.folder::<MapFile>(MAPS_DIR);
    let sizes = |file: &Table<MapFile>| file.field::<Vec<u8>>("team_sizes");
    loader.check_unique(&files, "team_sizes", |file| sizes(file).unwrap_or_default());
    if !files.is_empty() && files.values().all(|file| sizes(file).is_some_and(|sizes| sizes.is_empty())) {
        let fault = Place::file(MAPS_DIR).fault("no map is played");
        loader.report(fault.hint("list a size in some map's `team_sizes`"));
    }
    files.iter().filter_map(|(name, file)| Some((name.clone(), Arc::new(Map::read(file, loader)?)))).collect()
}
