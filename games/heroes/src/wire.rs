//! What clients know of a hero's `[gems]` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Elsewhere a colour is its position in the battle's list of colours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "with documented variants, the schema of a map keyed by this no longer lists its keys")]
pub enum Colour {
    Red,
    Yellow,
    Green,
    Blue,
    Purple,
    Orange,
    White,
}

/// What a hero's skill does, by the points of its power. Skills ignore defence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Hurts the team's target.
    #[default]
    Strike = 0,
    /// Hurts every enemy.
    Blast = 1,
    /// Hurts the team's target, and heals the caster by as much as it took.
    Drain = 2,
    /// Heals every ally who stands.
    Heal = 3,
    /// Gives every ally who stands a shield, in place of any weaker one.
    Shield = 4,
}
