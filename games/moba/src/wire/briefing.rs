//! What a client is told on entering a MOBA. It never changes during a match, except in a practice room.

use serde::{Deserialize, Serialize};

use super::{Point, RANKS, SKILL_SLOTS};

/// The `briefing` of a MOBA room's `entered` event. Distances are in whole map units.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Briefing {
    /// The ground that this match is played on.
    pub map: MapInfo,
    /// The match's times and levels.
    pub rules: RulesInfo,
    /// By [`Kind`](super::Kind). A hero's ranges are in `heroes` instead.
    pub units: Vec<UnitInfo>,
    /// Only those in this match.
    pub heroes: Vec<HeroInfo>,
    /// The shop, cheapest first.
    pub items: Vec<ItemInfo>,
    /// Whether this is practice against bots.
    #[serde(default)]
    pub practice: bool,
}

/// What a client needs to draw the map. Towers and bases come as rows instead.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapInfo {
    /// The map's name as players see it.
    pub title: String,
    /// The side of a cell, in units. The map is `columns * cell` by `rows * cell`.
    pub cell: i32,
    /// The width, in cells.
    pub columns: i32,
    /// The height, in cells.
    pub rows: i32,
    /// Row by row: `.` is ground and `#` is wall. Only a unit's centre is kept out of walls, so draw them a little
    /// inside their cells.
    pub tiles: String,
    /// By team: where heroes appear, heal and shop.
    pub fountains: [Point; 2],
    /// The line that each lane's minions walk, from team 0's base to team 1's.
    pub lanes: Vec<Vec<Point>>,
    /// Where the jungle's monsters live.
    pub camps: Vec<CampInfo>,
}

/// A place in the jungle where monsters appear.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CampInfo {
    /// The middle of the camp.
    pub at: Point,
    /// The [`Kind`](super::Kind) of its monsters.
    pub kind: u8,
    /// How many monsters it has when all are alive.
    pub count: u8,
}

/// The rules that a client needs for its timers and bars.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesInfo {
    /// Ticks a second.
    pub tick_rate: u32,
    /// Within this of their fountain heroes heal and can shop, and enemies burn.
    pub fountain_radius: i32,
    /// How long a hero must stand to go home.
    pub recall_ticks: u32,
    /// Waves leave the bases at `first_wave_tick`, and then every `wave_ticks`.
    pub first_wave_tick: u32,
    /// The time between waves of minions.
    pub wave_ticks: u32,
    /// At this tick, the team whose structures have more health left wins.
    pub time_limit_ticks: u32,
    /// How long the room stays open after the match has ended.
    pub end_screen_ticks: u32,
    /// The experience with which each level begins, from 0 for level 1 up to the highest level.
    pub level_xp: Vec<u32>,
    /// The hero level that each rank of a skill needs.
    pub rank_levels: [u32; RANKS],
    /// The part of each attack's damage that a structure takes at the start.
    #[serde(default = "whole_percent")]
    pub structure_damage_percent: u32,
    /// What each whole minute adds to that.
    #[serde(default)]
    pub structure_damage_percent_per_minute: u32,
}

pub(crate) fn whole_percent() -> u32 {
    100
}

/// What all units of one [`Kind`](super::Kind) share.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitInfo {
    /// The name that players see.
    pub name: String,
    /// Half its width, in map units.
    pub radius: i32,
    /// From its centre to the target's edge; 0 if it does not attack.
    pub attack_range: i32,
    /// How far it sees for its team, in map units. Walls do not block sight.
    pub sight_range: i32,
    /// Taken off each basic attack on it.
    pub defense: i32,
}

/// A hero that someone plays in this match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeroInfo {
    /// The number by which picks, profiles and results know this hero.
    pub code: u32,
    /// The name that players see.
    pub name: String,
    /// A line on how the hero plays.
    pub about: String,
    /// Without items and skills.
    pub attack_range: i32,
    /// How far it sees for its team, in map units. Walls do not block sight.
    pub sight_range: i32,
    /// By the `slot` that orders name.
    pub skills: [SkillInfo; SKILL_SLOTS],
}

/// Each list is by rank, with rank 1 first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkillInfo {
    /// The name of its file in `moba/skills/`, without `.toml`.
    pub code: String,
    /// The name that players see.
    pub name: String,
    /// The designer's line of flavour. It may be empty.
    pub about: String,
    /// What a [`Cast`](super::Cast) of it must name.
    pub aim: Aim,
    /// Whom a skill that is aimed at a target can be cast on.
    pub targets: Filter,
    /// What a cast costs, unless the hero has no mana at all.
    pub mana: [u32; RANKS],
    /// From one use until the next can be made.
    pub cooldown_ticks: [u32; RANKS],
    /// From the hero's centre to the point, or to the target's edge.
    pub range: [i32; RANKS],
    /// For the aiming mark: the radius of its first area or, with [`Aim::Direction`], of its projectile; or 0.
    pub radius: [i32; RANKS],
    /// The kinds of effect in it, in the order in which they first occur: enough to choose an icon or a use for it.
    pub effects: Vec<EffectKind>,
    /// Sentences on what it does, made from its numbers. They leave out mana, cooldown and range.
    pub tooltips: [String; RANKS],
}

/// How a skill is aimed, and so what a [`Cast`](super::Cast) must hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// It cannot be cast.
    Passive,
    /// Needs neither `target` nor `at`.
    #[serde(rename = "self")]
    Caster,
    /// Needs `target`.
    Target,
    /// Needs `at`.
    Point,
    /// Needs `at`, and is cast at once however far that is: a projectile flies its whole range that way, and a dash
    /// goes at most that far.
    Direction,
}

/// No filter lets in a structure. Enemies include monsters, and allies include the caster.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// The other team's heroes and minions, and monsters.
    Enemies,
    /// Only the other team's heroes.
    EnemyHeroes,
    /// The caster's team's heroes and minions.
    Allies,
    /// Only the caster's team's heroes.
    AlliedHeroes,
}

impl Filter {
    /// Whether a unit of this [`Kind`](super::Kind) passes, given whether it is on the caster's team.
    pub fn admits(self, kind: u8, is_ally: bool) -> bool {
        let heroes_only = matches!(self, Self::EnemyHeroes | Self::AlliedHeroes);
        self.is_friendly() == is_ally && !super::Kind::is_structure(kind) && (kind == super::Kind::HERO || !heroes_only)
    }

    /// Whether it lets in allies rather than enemies.
    pub fn is_friendly(self) -> bool {
        matches!(self, Self::Allies | Self::AlliedHeroes)
    }
}

/// Something that a skill does, without its numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    /// Takes health, whatever the defence.
    Damage,
    /// Gives health.
    Heal,
    /// Absorbs damage for a time.
    Shield,
    /// Lowers move speed for a time.
    Slow,
    /// Stops walking, attacking and casting for a time.
    Stun,
    /// Raises or lowers a stat.
    Stat,
    /// Carries the caster, over any wall.
    Dash,
    /// Flies from the caster to a unit, or towards a point.
    Projectile,
    /// Strikes every unit around a place.
    Area,
    /// Repeats other effects in pulses.
    OverTime,
}

/// Something that the shop sells.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemInfo {
    /// Never 0.
    pub code: u32,
    /// The name that players see.
    pub name: String,
    /// In gold.
    pub price: u32,
    /// What selling it gives.
    pub refund: u32,
    /// The stats that it changes, named as in the data: `attack`, `defense`, `hp`, `mana`, `move_speed`,
    /// `attack_speed`, `attack_range`, `hp_regen`, `mana_regen` and `skill_power`.
    pub stats: Vec<String>,
    /// Made from its numbers, such as "+20 attack, +150 health".
    pub tooltip: String,
}
