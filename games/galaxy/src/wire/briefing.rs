//! What a client is told on entering, and again after each edit of the data. Lists are in order of code.

use serde::{Deserialize, Serialize};

use super::Code;

/// The galaxy's catalogue, and the numbers that a client needs to show costs and ranges.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Briefing {
    /// The ticks in one cycle, the step in which colonies work.
    pub cycle_ticks: u32,
    /// From an epoch's start until hostility is 1000, and no defence holds.
    pub epoch_ticks: u32,
    /// All that can be gathered, made or traded.
    pub items: Vec<Item>,
    /// The recipes that jobs follow.
    pub blueprints: Vec<Blueprint>,
    /// What a colony can build.
    pub buildings: Vec<Building>,
    /// What a corporation can research.
    pub technologies: Vec<Technology>,
    /// The three grades, from the quickest to the finest. Resources are always of grade 0.
    pub grades: Vec<Grade>,
    /// What founding a further colony costs.
    pub settle_credits: u32,
    /// Idle people who move to the new colony.
    pub settlers: u32,
    /// A haul costs this for each link and each hundred units or part of a hundred.
    pub haul_credits: u32,
    /// What a haul takes for each link.
    pub haul_cycles: u32,
    /// The most links that one haul may cross.
    pub haul_links_max: u32,
    /// The damage that an unhurt ship can take before it is wrecked.
    pub hull: u32,
    /// The units of goods that a ship holds.
    pub hold: u32,
    /// How near a ship must be to the dock, or to the edge of a belt.
    pub reach: u32,
    /// How near an alien must be for a ship to burn it, in zone units.
    pub weapon_range: u32,
    /// From asking for a jump until the ship leaves.
    pub jump_ticks: u32,
}

/// A resource or a product, whatever its grade.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// Its number among items. With a grade, it makes a [`Good`](super::Good).
    pub code: Code,
    /// The name that players see.
    pub name: String,
    /// What a unit of grade 0 usually fetches.
    pub price: u32,
    /// The units that a colony buys before its bid falls a step. With 0, colonies buy none.
    pub demand: u32,
    /// Whether it is gathered and mined.
    pub resource: bool,
    /// What it does on a hardpoint. `None` if it cannot be fitted.
    pub gear: Option<Gear>,
}

/// What an item does when it is fitted to a ship.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gear {
    /// What it is for, which gives `power` its unit.
    pub kind: GearKind,
    /// At grade 0, before `curve` is applied. [`GearKind`] gives the unit.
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

/// A recipe, which [`Produce`](super::Produce) makes a job of.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blueprint {
    /// Its number among blueprints, which requests take.
    pub code: Code,
    /// The name that players see.
    pub name: String,
    /// The item, of which a batch is one unit.
    pub makes: Code,
    /// `[item, units]` for one batch. The lowest grades are used first.
    pub needs: Vec<(Code, u32)>,
    /// For one batch of grade 0. One person does one work a cycle.
    pub work: u32,
    /// What must be researched first. `None` if nothing.
    pub technology: Option<Code>,
}

/// Its effects add up with each level.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Building {
    /// Its number among buildings, which requests and rows use.
    pub code: Code,
    /// The name that players see.
    pub name: String,
    /// Level `n` costs `n` times `credits`, `needs` and `work`.
    pub credits: u32,
    /// `[item, units]` for level 1.
    pub needs: Vec<(Code, u32)>,
    /// For level 1. One person does one work a cycle.
    pub work: u32,
    /// The highest level.
    pub levels: u32,
    /// What must be researched first. `None` if nothing.
    pub technology: Option<Code>,
    /// How many more people the colony can grow to.
    pub housing: u32,
    /// Jobs that run at once.
    pub factories: u32,
    /// Damage to raiders each cycle.
    pub defence: u32,
    /// The percentage added to each [`Task`].
    pub boosts: [u32; TASKS],
}

/// Something to research, which unlocks blueprints and buildings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Technology {
    /// Its number among technologies, which requests and rows use.
    pub code: Code,
    /// The name that players see.
    pub name: String,
    /// The research that it takes. One person does one work a cycle.
    pub work: u32,
    /// The technologies that must all be known first.
    pub requires: Vec<Code>,
}

/// A quality in which products can be made.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grade {
    /// The name that players see.
    pub name: String,
    /// Of a blueprint's `work`, for a batch of this grade.
    pub work_percent: u32,
    /// Of an item's price, and of gear's power.
    pub worth_percent: u32,
}

/// How many kinds of [`Task`] there are, and so the length of each list by task.
pub const TASKS: usize = 5;

/// What people spend their effort on. Lists by task are in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Brings resources into the depot, by the richness of the zone.
    Gather,
    /// Advances the colony's building under way.
    Build,
    /// Advances the technology that the corporation has chosen.
    Research,
    /// Advances the colony's jobs.
    Craft,
    /// Damages raiders each cycle.
    Guard,
}
