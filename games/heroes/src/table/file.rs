//! A hero as designers write it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::gems::GemSection;

/// A hero. Distances are in map units, of which a hero is about 70 wide.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(extend("x-levels" = ["moba/rules", "level_max"]))]
pub struct HeroFile {
    /// The number by which picks, results and replays know this hero. No two heroes share one.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub code: u32,
    /// The name that players see.
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
    /// A line on how the hero plays.
    #[serde(default)]
    #[schemars(length(max = 200))]
    pub about: String,
    /// The profile level from which a player owns the hero.
    #[schemars(range(min = 1, max = 1000))]
    pub unlock_level: u32,
    /// The damage of a basic attack at level 1, before the target's defence.
    #[schemars(range(min = 0, max = 100_000))]
    pub attack: f64,
    /// What is taken off each basic attack on this hero at level 1. Below zero it adds to them.
    #[schemars(range(min = -100_000, max = 100_000))]
    pub defense: f64,
    /// Health at level 1.
    #[schemars(range(min = 1, max = 100_000))]
    pub hp: f64,
    /// Mana at level 1. A hero with none casts for free.
    #[schemars(range(min = 0, max = 100_000))]
    pub mana: f64,
    /// The attack gained with each level.
    #[schemars(range(min = -10_000, max = 10_000))]
    pub attack_growth: f64,
    /// The defence gained with each level.
    #[schemars(range(min = -10_000, max = 10_000))]
    pub defense_growth: f64,
    /// The health gained with each level.
    #[schemars(range(min = -10_000, max = 10_000))]
    pub hp_growth: f64,
    /// The mana gained with each level.
    #[schemars(range(min = -10_000, max = 10_000))]
    pub mana_growth: f64,
    /// Units walked in a second.
    #[schemars(range(min = 50, max = 1000))]
    pub move_speed: f64,
    /// Basic attacks in a second.
    #[schemars(range(min = 0.1, max = 10))]
    pub attack_speed: f64,
    /// How far a basic attack reaches, from this hero's centre to the target's edge.
    #[schemars(range(min = 25, max = 2000))]
    pub attack_range: f64,
    /// How far the hero sees.
    #[schemars(range(min = 100, max = 2000))]
    pub sight_range: f64,
    /// Four different skills, each named by its file in `moba/skills/`, without `.toml`.
    #[schemars(extend("uniqueItems" = true, "x-table" = "moba/skills"))]
    pub skills: [String; 4],
    /// How the hero plays in the gem battle.
    #[serde(default)]
    pub gems: GemSection,
}
