//! What every unit has: a place, health and stats, and the conditions that skills put on it for a time.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Room, Unit};
use pulsegate_heroes::{Milli, ONE};
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::Playing;
use super::data::{HUNDRED, Stat, percent_of};
use super::sight::{Seen, TeamOnly};
use crate::wire::{BodyRow, Flag, Point, StatsRow};

/// No stack of items and skills takes a stat past these.
const MOVE_SPEED_MAX: Milli = 2000 * ONE;
const ATTACK_RANGE_MAX: Milli = 5000 * ONE;
const HP_MAX: Milli = 1_000_000 * ONE;
const PERCENT_MIN: Milli = -90 * ONE;
const PERCENT_MAX: Milli = 1000 * ONE;

pub fn plugin(app: &mut App) {
    app.save::<Body>("moba.body").save::<Stats>("moba.stats");
    app.replicate_for::<Body, Seen, _>(|body| BodyRow {
        x: whole(body.at.0.into()),
        y: whole(body.at.1.into()),
        hp: whole_up(body.hp),
        flags: body.flags,
        hp_max: whole_up(body.hp_max),
        shield: whole_up(body.shield),
        kind: body.kind,
        team: body.team,
    });
    app.replicate_for::<Stats, TeamOnly, _>(|stats| StatsRow {
        attack: whole(stats.get(Stat::Attack)),
        defense: whole(stats.get(Stat::Defense)),
        move_speed: whole(stats.move_speed()),
        attack_ticks: stats.attack_ticks(),
        attack_range: whole(stats.get(Stat::AttackRange)),
        skill_power: whole(stats.get(Stat::SkillPower)),
    });
}

#[inline]
pub fn whole(number: Milli) -> i32 {
    (number / ONE) as i32
}

/// Rounded up, so that only the dead show no health.
#[inline]
pub fn whole_up(number: Milli) -> u32 {
    (number as u64).div_ceil(ONE as u64) as u32
}

/// In fixed point.
#[derive(Debug, Clone, Default, PartialEq, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Body {
    /// Its centre, in thousandths of a map unit.
    pub at: Point,
    /// 0 when dead.
    pub hp: Milli,
    /// Full health, with items and skills.
    pub hp_max: Milli,
    /// Damage that is absorbed before health, from all its shields together.
    pub shield: Milli,
    /// Half its width.
    pub radius: Milli,
    /// How far it sees for its team.
    pub sight: Milli,
    /// [`Flag`]s, or-ed together.
    pub flags: u8,
    /// A [`Kind`](crate::wire::Kind).
    pub kind: u8,
    /// 0, 1 or [`NEUTRAL`](crate::wire::NEUTRAL).
    pub team: u8,
}

impl Body {
    /// Adds health, up to the maximum. It neither revives the dead nor, with a negative amount, kills.
    pub fn heal(&mut self, amount: Milli) {
        if self.hp > 0 {
            self.hp = (self.hp + amount).clamp(1, self.hp_max);
        }
    }

    /// Whether a stun keeps it from walking, attacking and casting.
    #[inline]
    pub fn is_stunned(&self) -> bool {
        self.flags & Flag::STUNNED != 0
    }

    /// Takes on what has changed in its stats. More maximum health comes filled.
    pub fn follow(&mut self, stats: &Stats) {
        let hp_max = stats.get(Stat::Hp);
        let gained = hp_max - std::mem::replace(&mut self.hp_max, hp_max);
        self.heal(gained.max(0));
        self.shield = 0;
        self.flags &= Flag::RECALLING | Flag::PROTECTED;
        for condition in &stats.conditions {
            match condition.what {
                What::Shield => self.shield += condition.amount,
                What::Stun => self.flags |= Flag::STUNNED,
                What::Slow => self.flags |= Flag::SLOWED,
                What::Stat(_) if condition.amount < 0 => self.flags |= Flag::WEAKENED,
                What::Stat(_) => self.flags |= Flag::BOOSTED,
            }
        }
    }
}

/// After a change, call [`Body::follow`].
#[derive(Debug, Clone, Default, PartialEq, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    /// Before conditions.
    pub natural: Numbers,
    /// The time between attacks before any bonus, in thousandths of a tick.
    pub attack_interval: Milli,
    pub conditions: Vec<Condition>,
}

/// A value for each [`Stat`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Numbers {
    pub attack: Milli,
    pub defense: Milli,
    pub hp: Milli,
    pub mana: Milli,
    pub move_speed: Milli,
    pub attack_speed: Milli,
    pub attack_range: Milli,
    pub hp_regen: Milli,
    pub mana_regen: Milli,
    pub skill_power: Milli,
}

impl Numbers {
    #[inline]
    pub fn of(&mut self, stat: Stat) -> &mut Milli {
        match stat {
            Stat::Attack => &mut self.attack,
            Stat::Defense => &mut self.defense,
            Stat::Hp => &mut self.hp,
            Stat::Mana => &mut self.mana,
            Stat::MoveSpeed => &mut self.move_speed,
            Stat::AttackSpeed => &mut self.attack_speed,
            Stat::AttackRange => &mut self.attack_range,
            Stat::HpRegen => &mut self.hp_regen,
            Stat::ManaRegen => &mut self.mana_regen,
            Stat::SkillPower => &mut self.skill_power,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub what: What,
    pub amount: Milli,
    /// The last tick in which it holds.
    pub until_tick: u32,
    /// The hero and the slot of the skill that it came from.
    pub source: (UnitId, u8),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum What {
    Shield,
    Slow,
    Stun,
    Stat(Stat),
}

impl Stats {
    /// `attack_speed` is in attacks a second.
    pub fn new(natural: Numbers, attack_speed: Milli, tick_rate: u32) -> Self {
        Self { natural, attack_interval: Milli::from(tick_rate) * ONE * ONE / attack_speed, conditions: Vec::new() }
    }

    #[inline]
    pub fn get(&self, stat: Stat) -> Milli {
        let mut value = *{ self.natural }.of(stat);
        for condition in &self.conditions {
            if condition.what == What::Stat(stat) {
                value += condition.amount;
            }
        }
        match stat {
            Stat::Defense | Stat::HpRegen | Stat::ManaRegen => value,
            Stat::Attack | Stat::Mana => value.max(0),
            Stat::Hp => value.clamp(ONE, HP_MAX),
            Stat::MoveSpeed => value.clamp(0, MOVE_SPEED_MAX),
            Stat::AttackRange => value.clamp(0, ATTACK_RANGE_MAX),
            Stat::AttackSpeed | Stat::SkillPower => value.clamp(PERCENT_MIN, PERCENT_MAX),
        }
    }

    /// After the strongest slow.
    #[inline]
    pub fn move_speed(&self) -> Milli {
        let slows = self.conditions.iter().filter(|condition| condition.what == What::Slow);
        percent_of(HUNDRED - slows.map(|slow| slow.amount).max().unwrap_or(0), self.get(Stat::MoveSpeed))
    }

    pub fn attack_ticks(&self) -> u32 {
        let interval = self.attack_interval * HUNDRED / (HUNDRED + self.get(Stat::AttackSpeed));
        ((interval + ONE / 2) / ONE).max(1) as u32
    }

    /// The same condition from the same skill of the same hero is renewed, and does not stack.
    pub fn add(&mut self, condition: Condition) {
        self.conditions.retain(|old| (old.what, old.source) != (condition.what, condition.source));
        self.conditions.push(condition);
    }

    /// Spends shields, the oldest first, and gives the damage that is left.
    pub fn absorb(&mut self, mut damage: Milli) -> Milli {
        for shield in self.conditions.iter_mut().filter(|condition| condition.what == What::Shield) {
            let absorbed = shield.amount.min(damage);
            shield.amount -= absorbed;
            damage -= absorbed;
        }
        damage
    }
}

pub fn end_conditions(mut units: Query<(&Unit, &mut Stats, &mut Body)>, rooms: Query<&Room, Playing>) {
    for (unit, mut stats, mut body) in &mut units {
        if !stats.conditions.is_empty()
            && let Ok(room) = rooms.get(unit.room)
            && stats.conditions.iter().any(|condition| condition.until_tick <= room.tick())
        {
            stats.conditions.retain(|condition| condition.until_tick > room.tick());
            body.follow(&stats);
        }
    }
}
