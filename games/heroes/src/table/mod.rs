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

pub const HEROES_DIR: &str = "heroes";

/// A fixed-point number, in thousandths.
pub type Milli = i64;
pub const ONE: Milli = 1000;

/// The nearest thousandth of a number from a data file.
pub fn milli(number: f64) -> Milli {
    (number * ONE as f64).round() as Milli
}

/// A number that grows with a hero's level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Growing {
    pub base: Milli,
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
    pub code: u32,
    pub name: String,
    pub about: String,
    pub unlock_level: u32,
    pub attack: Growing,
    pub defense: Growing,
    pub hp: Growing,
    pub mana: Growing,
    pub move_speed: Milli,
    pub attack_speed: Milli,
    pub attack_range: Milli,
    pub sight_range: Milli,
    pub skills: [String; 4],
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
