//! What a client is told on entering, and again after each edit of the data. Lists are in order of code.

use serde::{Deserialize, Serialize};

use super::Code;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Briefing {
    pub cycle_ticks: u32,
    /// From an epoch's start until hostility is 1000, and no defence holds.
    pub epoch_ticks: u32,
    pub items: Vec<Item>,
    pub blueprints: Vec<Blueprint>,
    pub buildings: Vec<Building>,
    pub technologies: Vec<Technology>,
    /// The three grades, from the quickest to the finest. Resources are always of grade 0.
    pub grades: Vec<Grade>,
    pub settle_credits: u32,
    /// Idle people who move to the new colony.
    pub settlers: u32,
    /// A haul costs this for each link and each hundred units or part of a hundred.
    pub haul_credits: u32,
    /// What a haul takes for each link.
    pub haul_cycles: u32,
    pub haul_links_max: u32,
    pub hull: u32,
    /// The units of goods that a ship holds.
    pub hold: u32,
    /// How near a ship must be to the dock, or to the edge of a belt.
    pub reach: u32,
    pub weapon_range: u32,
    pub jump_ticks: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub code: Code,
    pub name: String,
    /// What a unit of grade 0 usually fetches.
    pub price: u32,
    /// The units that a colony buys before its bid falls a step. With 0, colonies buy none.
    pub demand: u32,
    /// Whether it is gathered and mined.
    pub resource: bool,
    pub gear: Option<Gear>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gear {
    pub kind: GearKind,
    pub power: u32,
    /// Degrees a second, while it works.
    pub heat: u32,
    /// `[degrees, percent of power]`, by rising degrees, joined by straight lines and level beyond the ends.
    pub curve: Vec<(u32, u32)>,
}

/// Each says what its `power` is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GearKind {
    /// Top speed, in zone units a second.
    Engine,
    /// Damage a second.
    Weapon,
    /// Units a minute, from the richest of belts.
    Miner,
    /// Hull mended a minute.
    Shield,
    /// The percentage of its hardpoint's heat that it sheds a second.
    Radiator,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blueprint {
    pub code: Code,
    pub name: String,
    /// The item, of which a batch is one unit.
    pub makes: Code,
    /// `[item, units]` for one batch. The lowest grades are used first.
    pub needs: Vec<(Code, u32)>,
    /// For one batch of grade 0. One person does one work a cycle.
    pub work: u32,
    pub technology: Option<Code>,
}

/// Its effects add up with each level.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Building {
    pub code: Code,
    pub name: String,
    /// Level `n` costs `n` times `credits`, `needs` and `work`.
    pub credits: u32,
    pub needs: Vec<(Code, u32)>,
    pub work: u32,
    pub levels: u32,
    pub technology: Option<Code>,
    pub housing: u32,
    /// Jobs that run at once.
    pub factories: u32,
    /// Damage to raiders each cycle.
    pub defence: u32,
    /// The percentage added to each [`Task`].
    pub boosts: [u32; TASKS],
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Technology {
    pub code: Code,
    pub name: String,
    pub work: u32,
    pub requires: Vec<Code>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grade {
    pub name: String,
    pub work_percent: u32,
    /// Of an item's price, and of gear's power.
    pub worth_percent: u32,
}

pub const TASKS: usize = 5;

/// What people spend their effort on. Lists by task are in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Gather,
    Build,
    Research,
    Craft,
    Guard,
}
