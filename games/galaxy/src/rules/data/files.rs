//! The galaxy's tables as designers write them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::wire::{Code, GearKind};

/// Units of each item, by its key.
pub type Needs = BTreeMap<String, Units>;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Units(#[schemars(range(min = 1, max = 100_000))] pub u32);

/// One universe.
#[derive(Deserialize, JsonSchema)]
pub struct MapFile {
    #[schemars(length(min = 1, max = 40))]
    pub title: String,
    /// Whether it opens with the server. Otherwise it opens for its first player, and closes after an epoch that
    /// ends with none.
    pub lasting: bool,
    /// The most players in it at once.
    #[schemars(range(min = 1, max = 10_000))]
    pub seats: u32,
    /// In place of the generator's own count, from the next epoch on.
    #[schemars(range(min = 2, max = 100_000))]
    pub stars: Option<u32>,
    /// An epoch's length, until no defence holds. It counts for the running epoch too: less than its age ends it.
    #[schemars(range(min = 10, max = 16_000_000))]
    pub epoch_seconds: u32,
    /// The economy's step, by which all its other times are counted.
    #[schemars(range(min = 0.1, max = 3600))]
    pub cycle_seconds: f64,
    /// One point of a price chart.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub history_seconds: u32,
    /// 0 switches them off. They take at most a quarter of the stars as homes.
    #[schemars(range(min = 0, max = 5000))]
    pub bot_corporations: u32,
    /// 0 switches them off.
    #[schemars(range(min = 0, max = 500))]
    pub bot_pilots: u32,
    /// What bot corporations gather, as a share of what a player's people would. Less makes them easier to beat.
    #[schemars(range(min = 1, max = 100))]
    #[serde(default = "all")]
    pub bot_gather_percent: u32,
}

fn all() -> u32 {
    100
}

/// Something to gather, make or trade.
#[derive(Deserialize, JsonSchema)]
pub struct ItemFile {
    /// What saved universes know it by. Never give it to another item.
    #[schemars(range(min = 1, max = 63))]
    pub code: Code,
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
    /// What a unit usually fetches.
    #[schemars(range(min = 1, max = 100_000))]
    pub price: u32,
    /// The units that a colony buys before its bid falls a step. With 0, colonies buy none.
    #[schemars(range(min = 0, max = 10_000))]
    pub demand: u32,
    pub gear: Option<GearFile>,
}

/// What it does on a hardpoint.
#[derive(Deserialize, JsonSchema)]
pub struct GearFile {
    pub kind: Kind,
    /// Speed, damage a second, units mined a minute, hull mended a minute, or the percentage of heat shed a second.
    #[schemars(range(min = 1, max = 1000))]
    pub power: u32,
    /// Degrees a second, while it works.
    #[schemars(range(min = 0, max = 1000))]
    pub heat: u32,
    /// Its performance at rising temperatures.
    #[schemars(length(min = 1, max = 8))]
    pub curve: Vec<CurvePoint>,
}

#[derive(Deserialize, JsonSchema)]
pub struct CurvePoint {
    #[schemars(range(min = 0, max = 1000))]
    pub degrees: u32,
    #[schemars(range(min = 0, max = 200))]
    pub percent: u32,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Engine,
    Weapon,
    Miner,
    Shield,
    Radiator,
}

impl From<Kind> for GearKind {
    fn from(kind: Kind) -> Self {
        [Self::Engine, Self::Weapon, Self::Miner, Self::Shield, Self::Radiator][kind as usize]
    }
}

/// How a factory makes one unit of an item.
#[derive(Deserialize, JsonSchema)]
pub struct BlueprintFile {
    #[schemars(range(min = 1, max = 63))]
    pub code: Code,
    /// An item's key.
    #[schemars(extend("x-table" = "galaxy/items"))]
    pub makes: String,
    #[schemars(extend("x-table" = "galaxy/items"))]
    pub needs: Needs,
    /// One person does one work a cycle.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub work: u32,
    /// The key of the technology that unlocks it.
    #[schemars(extend("x-table" = "galaxy/technologies"))]
    pub technology: Option<String>,
}

/// Level n costs n times as much as the first, and each level adds the same.
#[derive(Deserialize, JsonSchema)]
pub struct BuildingFile {
    /// What saved universes know it by. Never give it to another building.
    #[schemars(range(min = 1, max = 63))]
    pub code: Code,
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
    #[schemars(range(min = 0, max = 1_000_000))]
    pub credits: u32,
    #[schemars(extend("x-table" = "galaxy/items"))]
    pub needs: Needs,
    #[schemars(range(min = 1, max = 1_000_000))]
    pub work: u32,
    #[schemars(range(min = 1, max = 20))]
    pub levels: u32,
    /// The key of the technology that unlocks it.
    #[schemars(extend("x-table" = "galaxy/technologies"))]
    pub technology: Option<String>,
    #[serde(default)]
    #[schemars(range(min = 0, max = 1000))]
    pub housing: u32,
    /// Jobs that run at once.
    #[serde(default)]
    #[schemars(range(min = 0, max = 10))]
    pub factories: u32,
    /// Damage to raiders each cycle.
    #[serde(default)]
    #[schemars(range(min = 0, max = 10_000))]
    pub defence: u32,
    /// The task whose work it raises.
    pub boosts: Option<Task>,
    #[serde(default)]
    #[schemars(range(min = 0, max = 200))]
    pub boost_percent: u32,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Gather,
    Build,
    Research,
    Craft,
    Guard,
}

/// Something to research.
#[derive(Deserialize, JsonSchema)]
pub struct TechnologyFile {
    /// What saved universes know it by. Never give it to another technology.
    #[schemars(range(min = 1, max = 63))]
    pub code: Code,
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub work: u32,
    /// The keys of those that come before it.
    #[serde(default)]
    #[schemars(extend("x-table" = "galaxy/technologies"))]
    pub requires: Vec<String>,
}
