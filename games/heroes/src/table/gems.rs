//! A hero's `[gems]` section. All of it may be left out, so a hero made of base numbers alone plays too.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::wire::{Colour, Effect};

/// How the hero plays in the gem battle.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct GemSection {
    /// The gems that make this hero attack: one of `colours` in `gems/rules.toml`. Chosen by its code if left out.
    pub colour: Option<Colour>,
    /// The name of its skill. That of the effect if left out.
    #[schemars(length(min = 1, max = 24))]
    pub skill: Option<String>,
    /// What the skill does. Chosen by the hero's code if left out.
    pub effect: Option<Effect>,
    /// The skill's damage, healing or shield, as a percentage of the hero's attack.
    #[schemars(range(min = 1, max = 5000))]
    pub power_percent: Option<u32>,
    /// The gems of its colour that charge the skill.
    #[schemars(range(min = 1, max = 200))]
    pub charge: Option<u32>,
    /// The weights with which colours are drawn for a team that this hero leads, where they differ from the rules'.
    #[serde(default)]
    pub pool: BTreeMap<Colour, Weight>,
}

/// A colour is drawn in proportion to its weight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct Weight(#[schemars(range(min = 1, max = 100))] pub u32);
