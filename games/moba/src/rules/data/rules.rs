//! The match's rules, its units other than heroes, and the shop's items.

use std::collections::BTreeMap;

use pulsegate_heroes::{Milli, ONE};
use schemars::JsonSchema;
use serde::Deserialize;

use super::numbers::{Fixed, Stat};
use crate::wire::{Kind, RANKS, whole_percent};

/// The rules of the MOBA.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Rules {
    /// After this long, the team whose structures have more health left wins.
    #[schemars(range(min = 1, max = 7200))]
    pub time_limit_seconds: Fixed,
    /// How long the room stays open after the end.
    #[schemars(range(min = 0.1, max = 600))]
    pub end_screen_seconds: Fixed,
    /// Units that the shot of a basic attack flies in a second.
    #[schemars(range(min = 200, max = 10_000))]
    pub shot_speed: Fixed,
    /// The least time from the start of a basic attack to its damage.
    #[schemars(range(min = 0, max = 1))]
    pub swing_seconds: Fixed,

    /// When the first wave of minions leaves.
    #[schemars(range(min = 0.1, max = 7200))]
    pub first_wave_seconds: Fixed,
    /// The time between waves.
    #[schemars(range(min = 5, max = 600))]
    pub wave_seconds: Fixed,
    /// Melee minions in each lane's wave.
    #[schemars(range(max = 60))]
    pub wave_melee: u32,
    /// Ranged minions in each lane's wave.
    #[schemars(range(max = 60))]
    pub wave_ranged: u32,
    /// One wave in this many has a siege minion too.
    #[schemars(range(min = 1, max = 1000))]
    pub siege_every_waves: u32,
    /// How near an enemy must be for a minion, or a hero on an attack-move, to go for it.
    #[schemars(range(min = 50, max = 2000))]
    pub notice_range: Fixed,
    /// How far minions chase from their lane, and monsters from their camp.
    #[schemars(range(min = 100, max = 5000))]
    pub leash_range: Fixed,
    /// How long a monster stays dead.
    #[schemars(range(min = 1, max = 7200))]
    pub monster_respawn_seconds: Fixed,

    /// The part of each attack's damage that a structure takes at the start of the match.
    #[serde(default = "whole_percent")]
    #[schemars(range(min = 1, max = 1000))]
    pub structure_damage_percent: u32,
    /// What each whole minute of the match adds to that.
    #[serde(default)]
    #[schemars(range(max = 100))]
    pub structure_damage_percent_per_minute: u32,

    /// Half a hero's width.
    #[schemars(range(min = 10, max = 100))]
    pub hero_radius: Fixed,
    /// The highest level. Each level gives a skill point.
    #[schemars(range(min = 1, max = 30))]
    pub level_max: u32,
    /// The experience from level 1 to level 2.
    #[schemars(range(min = 1, max = 100_000))]
    pub level_xp: u32,
    /// How much more experience each further level takes than the last.
    #[schemars(range(max = 100_000))]
    pub level_xp_growth: u32,
    /// The hero level that each of a skill's five ranks needs.
    #[schemars(inner(range(min = 1, max = 30)))]
    pub rank_levels: [u32; RANKS],
    /// The part of its health that a hero regains each second.
    #[schemars(range(min = 0, max = 100))]
    pub hp_regen_percent: Fixed,
    /// The part of its mana that a hero regains each second.
    #[schemars(range(min = 0, max = 100))]
    pub mana_regen_percent: Fixed,
    /// How long a hero stays dead at the start of the match.
    #[schemars(range(min = 1, max = 600))]
    pub respawn_seconds: Fixed,
    /// What each whole minute of the match adds to that.
    #[schemars(range(min = 0, max = 60))]
    pub respawn_seconds_per_minute: Fixed,
    /// How long a hero must stand to go home.
    #[schemars(range(min = 0.1, max = 60))]
    pub recall_seconds: Fixed,

    /// How near its fountain a hero must be to heal and shop.
    #[schemars(range(min = 100, max = 2000))]
    pub fountain_radius: Fixed,
    /// The part of its health and mana that a hero regains each second at its fountain.
    #[schemars(range(min = 0, max = 100))]
    pub fountain_heal_percent: Fixed,
    /// The part of its health that a hero loses each second at the enemy's fountain.
    #[schemars(range(min = 0, max = 100))]
    pub fountain_burn_percent: Fixed,

    /// The gold that a hero starts with.
    #[schemars(range(max = 1_000_000))]
    pub starting_gold: u32,
    /// The gold that every hero gets each second.
    #[schemars(range(max = 1000))]
    pub gold_per_second: u32,
    /// The gold for killing a hero.
    #[schemars(range(max = 100_000))]
    pub kill_gold: u32,
    /// The gold for each hero that assists in a kill.
    #[schemars(range(max = 100_000))]
    pub assist_gold: u32,
    /// The experience that a hero's death is worth.
    #[schemars(range(max = 100_000))]
    pub kill_xp: u32,
    /// How much more gold and experience a hero's death pays for each kill a hero by which its team leads. It pays that
    /// much less when its team is behind. The reward stays between a quarter and three times the usual.
    #[serde(default)]
    #[schemars(range(max = 1000))]
    pub lead_bounty_percent: u32,
    /// How long after hurting a hero another still counts as killing it or assisting.
    #[schemars(range(min = 0, max = 60))]
    pub assist_seconds: Fixed,
    /// Heroes this near an enemy's death share its experience.
    #[schemars(range(min = 0, max = 5000))]
    pub xp_range: Fixed,
    /// The part of an item's price that selling it gives back.
    #[schemars(range(max = 100))]
    pub refund_percent: u32,

    /// In practice, how much less damage the enemy's heroes, minions and towers deal while it is not behind in kills.
    #[serde(default)]
    #[schemars(range(max = 100))]
    pub practice_handicap_percent: u32,
    /// How much of that it loses for each kill a hero by which it is behind.
    #[serde(default)]
    #[schemars(range(max = 100))]
    pub practice_handicap_step_percent: u32,
}

impl Rules {
    /// The experience with which a level begins.
    pub fn xp_for(&self, level: u32) -> u32 {
        let gained = level - 1;
        gained * self.level_xp + self.level_xp_growth * (gained * gained.saturating_sub(1) / 2)
    }

    /// The level of a hero with this much experience in all, from 1 to `level_max`.
    pub fn level_at(&self, xp: u32) -> u32 {
        (2..=self.level_max).take_while(|level| self.xp_for(*level) <= xp).last().unwrap_or(1)
    }

    /// The percentage of an attack's damage that a structure takes after this many minutes.
    pub fn structure_percent(&self, minutes: i64) -> i64 {
        i64::from(self.structure_damage_percent) + i64::from(self.structure_damage_percent_per_minute) * minutes
    }

    /// The percentage of the usual rewards that a hero's death pays, given its team's lead in kills.
    pub fn bounty_percent(&self, lead: Milli) -> u32 {
        (100 + i64::from(self.lead_bounty_percent) * lead / ONE).clamp(25, 300) as u32
    }

    /// The percentage of its damage that the enemy deals in practice, given its lead in kills.
    pub fn sparring_damage_percent(&self, lead: Milli) -> i64 {
        let earned = i64::from(self.practice_handicap_step_percent) * (-lead).max(0) / ONE;
        (100 - i64::from(self.practice_handicap_percent) + earned).min(100)
    }

    /// The gold that selling an item gives back, rounded down.
    pub fn refund(&self, item: &Item) -> u32 {
        item.price * self.refund_percent / 100
    }
}

/// Minions, monsters and structures.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Breeds {
    melee: Breed,
    ranged: Breed,
    siege: Breed,
    monster: Breed,
    boss: Breed,
    outer_tower: Breed,
    middle_tower: Breed,
    inner_tower: Breed,
    base: Breed,
}

impl Breeds {
    /// Panics for a hero's kind.
    pub fn of(&self, kind: u8) -> &Breed {
        match kind {
            Kind::MELEE => &self.melee,
            Kind::RANGED => &self.ranged,
            Kind::SIEGE => &self.siege,
            Kind::MONSTER => &self.monster,
            Kind::BOSS => &self.boss,
            Kind::OUTER_TOWER => &self.outer_tower,
            Kind::MIDDLE_TOWER => &self.middle_tower,
            Kind::INNER_TOWER => &self.inner_tower,
            Kind::BASE => &self.base,
            _ => panic!("kind {kind} has no breed"),
        }
    }
}

/// One kind of unit.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Breed {
    /// The name that players see.
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
    /// Its health at the start of the match.
    #[schemars(range(min = 1, max = 100_000))]
    pub hp: Fixed,
    /// The damage of its attack, before the target's defence. With 0 it never attacks.
    #[schemars(range(min = 0, max = 100_000))]
    pub attack: Fixed,
    /// What is taken off each basic attack on it.
    #[schemars(range(min = -100_000, max = 100_000))]
    pub defense: Fixed,
    /// The health that one has more for each whole minute of the match before it appears.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1000))]
    pub hp_per_minute: Fixed,
    /// The attack that one has more for each whole minute of the match before it appears.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1000))]
    pub attack_per_minute: Fixed,
    /// Attacks in a second.
    #[schemars(range(min = 0.1, max = 10))]
    pub attack_speed: Fixed,
    /// How far it attacks, from its centre to the target's edge.
    #[schemars(range(min = 0, max = 2000))]
    pub attack_range: Fixed,
    /// How far it sees for its team.
    #[schemars(range(min = 100, max = 2000))]
    pub sight_range: Fixed,
    /// Units walked in a second. Structures never walk.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1000))]
    pub move_speed: Fixed,
    /// Half its width.
    #[schemars(range(min = 10, max = 200))]
    pub radius: Fixed,
    /// The gold for the hero that kills it or, for a structure, for each enemy hero.
    #[schemars(range(max = 100_000))]
    pub gold: u32,
    /// The experience that heroes nearby share or, for a structure, that each enemy hero gets.
    #[schemars(range(max = 100_000))]
    pub xp: u32,
}

/// An item in the shop.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Item {
    /// The number by which orders and replays know this item. No two items share one.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub code: u32,
    /// The name that players see.
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
    /// In gold.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub price: u32,
    /// What it adds to its holder's stats.
    pub stats: BTreeMap<Stat, Bonus>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Bonus(#[schemars(range(min = -10_000, max = 10_000))] pub Fixed);
