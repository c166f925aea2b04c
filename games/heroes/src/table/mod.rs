//! The hero table, from `heroes/` in the game data. Every mode that has heroes loads it.

mod file;
pub mod gems;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use pulsegate::catalog::{Loader, Table};
use pulsegate_wire::protocol::login::HeroOffer;

pub use file::HeroFile;

/// The folder of the game data that has a file for each hero.
pub const HEROES_DIR: &str = "heroes";

/// A fixed-point number, in thousandths.
pub type Milli = i64;
/// The number 1 as a [`Milli`].
pub const ONE: Milli = 1000;

/// The nearest thousandth of a number from a data file.
pub fn milli(number: f64) -> Milli {
    (number * ONE as f64).round() as Milli
}

/// A number that grows with a hero's level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Growing {
    /// At level 1.
    pub base: Milli,
    /// Added with each further level.
    pub growth: Milli,
}

impl Growing {
    fn new(base: f64, growth: f64) -> Self {
        Self { base: milli(base), growth: milli(growth) }
    }

    /// Levels count from 1.
    pub fn at(self, level: u32) -> Milli {
        self.base + self.growth * (Milli::from(level) - 1)
    }
}

/// A [`HeroFile`] in fixed point.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hero {
    /// The number by which picks, profiles and results know this hero.
    pub code: u32,
    /// The name that players see.
    pub name: String,
    /// A line on how the hero plays.
    pub about: String,
    /// The profile level from which a player owns it.
    pub unlock_level: u32,
    /// The damage of a basic attack, before the target's defence.
    pub attack: Growing,
    /// Taken off each basic attack on this hero. Below zero it adds to them.
    pub defense: Growing,
    /// Full health.
    pub hp: Growing,
    /// Full mana. A hero with none casts for free.
    pub mana: Growing,
    /// Map units walked in a second.
    pub move_speed: Milli,
    /// Basic attacks in a second.
    pub attack_speed: Milli,
    /// In map units, from this hero's centre to the target's edge.
    pub attack_range: Milli,
    /// How far it sees, in map units.
    pub sight_range: Milli,
    /// By slot, each named by its file in `moba/skills/`, without `.toml`.
    pub skills: [String; 4],
    /// How it plays in the gem battle. These numbers are as the file has them, not in thousandths.
    pub gems: gems::GemSection,
}

impl Hero {
    fn new(file: &HeroFile) -> Self {
        Self {
            code: file.code,
            name: file.name.clone(),
            about: file.about.clone(),
            unlock_level: file.unlock_level,
            attack: Growing::new(file.attack, file.attack_growth),
            defense: Growing::new(file.defense, file.defense_growth),
            hp: Growing::new(file.hp, file.hp_growth),
            mana: Growing::new(file.mana, file.mana_growth),
            move_speed: milli(file.move_speed),
            attack_speed: milli(file.attack_speed),
            attack_range: milli(file.attack_range),
            sight_range: milli(file.sight_range),
            skills: file.skills.clone(),
            gems: file.gems.clone(),
        }
    }

    /// What the lobby shows of it to players who pick.
    pub fn offer(&self) -> HeroOffer {
        let Self { code, unlock_level, .. } = *self;
        HeroOffer { code, name: self.name.clone(), about: self.about.clone(), unlock_level }
    }
}

/// By code. There is at least one.
pub type Heroes = BTreeMap<u32, Arc<Hero>>;

/// None if there are faults, which the loader then holds. `check` lets a mode test each file against its own data.
pub fn load(loader: &mut Loader, mut check: impl FnMut(&Table<HeroFile>, &mut Loader)) -> Option<Heroes> {
    loader.faultless(|loader| {
        let files = loader.folder::<HeroFile>(HEROES_DIR);
        loader.check_unique(&files, "code", |file| file.field::<u32>("code"));
        loader.check_unique(&files, "name", |file| file.field::<String>("name").map(|name| name.trim().to_lowercase()));
        for file in files.values() {
            loader.check_line(file, "name");
            check(file, loader);
        }
        let heroes = files.values().filter_map(|file| file.whole.as_ref());
        Some(heroes.map(|file| (file.code, Arc::new(Hero::new(file)))).collect())
    })
}
