//! A hero in play: its level, mana, skills, gold and items, and what time and the fountains do to it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Room, Unit};
use pulsegate_heroes::Milli;
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};

use super::Playing;
use super::body::{Body, Numbers, Stats, whole};
use super::combat::Hit;
use super::data::{Effect, Skill, Stat, percent_of};
use super::field::Field;
use super::players::Player;
use super::setup::Arena;
use super::sight::{Seen, TeamOnly};
use super::tasks::{Task, TaskKind};
use crate::wire::{Aim, HeroRow, ITEM_SLOTS, OwnRow, Refused, SKILL_SLOTS};

pub fn plugin(app: &mut App) {
    app.save::<Champion>("moba.champion");
    app.replicate_for::<Champion, Seen, _>(|champion| HeroRow {
        level: champion.level,
        mana: whole(champion.mana) as u32,
        mana_max: whole(champion.mana_max) as u32,
        items: champion.items,
        last_hits: champion.last_hits,
    });
    app.replicate_for::<Champion, TeamOnly, _>(|champion| OwnRow {
        gold: champion.gold,
        xp: champion.xp,
        points: champion.points(),
        ranks: champion.ranks,
        ready_ticks: champion.ready_ticks,
        bounty: champion.bounty,
        bounty_tick: champion.bounty_tick,
        surrenders: champion.surrenders,
    });
}

/// On a seat, beside its [`Body`].
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Champion {
    /// The hero's code.
    pub hero: u32,
    /// From 1, once its stats have first been worked out from `xp`.
    pub level: u32,
    /// All the experience of this match, not only of this level.
    pub xp: u32,
    /// What it has left to cast with, in thousandths.
    pub mana: Milli,
    /// In thousandths. 0 for a hero whose skills are free.
    pub mana_max: Milli,
    /// By slot; 0 for a skill that is not learned.
    pub ranks: [u8; SKILL_SLOTS],
    /// By slot: the tick from which the skill can be used again.
    pub ready_ticks: [u32; SKILL_SLOTS],
    /// What it has left to spend.
    pub gold: u32,
    /// Codes, with 0 for a free slot.
    pub items: [u32; ITEM_SLOTS],
    /// Minions and monsters killed.
    pub last_hits: u32,
    bounty: u32,
    bounty_tick: u32,
    /// The enemy heroes that have hurt it in this life and when they last did, the latest last.
    pub attackers: Vec<(UnitId, u32)>,
    /// The player's vote to give up.
    pub surrenders: bool,
    /// Something that its stats rest on has changed.
    pub stale: bool,
}

impl Champion {
    /// A hero of this code with its starting gold. Its level and mana are 0 until its stats are worked out.
    pub fn new(hero: u32, gold: u32) -> Self {
        Self { hero, gold, ..Self::default() }
    }

    /// Skill points to spend: one for each level, less the ranks learned.
    pub fn points(&self) -> u32 {
        self.level.saturating_sub(self.ranks.iter().map(|rank| u32::from(*rank)).sum())
    }

    /// Adds a reward of gold, which its player is shown as this tick's bounty.
    pub fn earn(&mut self, gold: u32, tick: u32) {
        self.gold = self.gold.saturating_add(gold);
        self.bounty = gold + if self.bounty_tick == tick { self.bounty } else { 0 };
        self.bounty_tick = tick;
    }

    /// Adds experience. The level follows when its stats are next worked out.
    pub fn learn(&mut self, xp: u32) {
        self.xp = self.xp.saturating_add(xp);
        self.stale = true;
    }

    /// Remembers an enemy hero as the latest to hurt it, for crediting the kill and assists.
    pub fn note_attacker(&mut self, hero: UnitId, tick: u32) {
        self.attackers.retain(|(id, _)| *id != hero);
        self.attackers.push((hero, tick));
    }

    fn cost(&self, skill: &Skill, slot: u8) -> Milli {
        if self.mana_max == 0 { 0 } else { skill.mana.at(self.ranks[usize::from(slot)]) }
    }

    /// Refuses a skill that is passive, not learned, cooling down or short of mana. Range is not checked.
    pub fn can_cast(&self, skill: &Skill, slot: u8, tick: u32) -> Result<(), Refusal> {
        let (code, reason) = match usize::from(slot) {
            _ if skill.aim() == Aim::Passive => (Refused::PASSIVE, "works by itself"),
            index if self.ranks[index] == 0 => (Refused::NOT_LEARNED, "has not been learned"),
            index if tick < self.ready_ticks[index] => (Refused::COOLING_DOWN, "is not ready yet"),
            _ if self.mana < self.cost(skill, slot) => (Refused::NO_MANA, "needs more mana"),
            _ => return Ok(()),
        };
        Err(Refusal::new(code, format!("{} {reason}.", skill.name)))
    }

    /// Spends a learned skill's mana and starts its cooldown.
    pub fn pay(&mut self, arena: &Arena, slot: u8, tick: u32) {
        let (skill, index) = (arena.skill(self.hero, slot), usize::from(slot));
        self.mana = (self.mana - self.cost(skill, slot)).max(0);
        self.ready_ticks[index] = tick + arena.data.ticks(skill.cooldown_seconds.at(self.ranks[index]));
    }

    /// Works out its level, and its stats from that, its items and its passive skills.
    pub fn refresh(&mut self, arena: &Arena, body: &mut Body, stats: &mut Stats) {
        let (data, kit) = (&arena.data, arena.kit(self.hero));
        let (hero, level) = (&kit.hero, data.rules.level_at(self.xp));
        let mut natural = Numbers {
            attack: hero.attack.at(level),
            defense: hero.defense.at(level),
            hp: hero.hp.at(level),
            mana: hero.mana.at(level),
            move_speed: hero.move_speed,
            attack_range: hero.attack_range,
            ..Numbers::default()
        };
        for (stat, bonus) in self.items.iter().filter_map(|code| data.items.get(code)).flat_map(|item| &item.stats) {
            *natural.of(*stat) += bonus.0.0;
        }
        for (skill, rank) in kit.skills.iter().zip(self.ranks).filter(|(_, rank)| *rank > 0) {
            for effect in &skill.effects {
                if let Effect::Stat { stat, amount, seconds: None } = effect {
                    *natural.of(*stat) += amount.at(rank);
                }
            }
        }
        let conditions = std::mem::take(&mut stats.conditions);
        *stats = Stats { conditions, ..Stats::new(natural, hero.attack_speed, data.tick_rate) };
        (body.radius, body.sight) = (data.rules.hero_radius.0, hero.sight_range);
        body.follow(stats);
        let mana_max = if hero.mana.base == 0 { 0 } else { stats.get(Stat::Mana) };
        self.mana = (self.mana + (mana_max - self.mana_max).max(0)).min(mana_max);
        (self.level, self.mana_max, self.stale) = (level, mana_max, false);
    }
}

pub fn refresh_stale(mut heroes: Query<(&Unit, &mut Champion, &mut Body, &mut Stats)>, rooms: Query<&Arena, Playing>) {
    for (unit, mut champion, mut body, mut stats) in &mut heroes {
        if champion.stale
            && let Ok(arena) = rooms.get(unit.room)
        {
            champion.refresh(arena, &mut body, &mut stats);
        }
    }
}

pub fn finish_recalls(
    mut heroes: Query<(&Unit, &Player, &mut Task, &mut Body)>,
    rooms: Query<(&Room, &Arena), Playing>,
) {
    for (unit, player, mut task, mut body) in &mut heroes {
        if let TaskKind::Recall { until_tick } = task.order
            && let Ok((room, arena)) = rooms.get(unit.room)
            && room.tick() >= until_tick
        {
            body.at = arena.spawn_point(player.team, player.place);
            *task = TaskKind::Guard.into();
        }
    }
}

/// Income, regeneration and the fountains, once a second so that a hero at rest changes seldom.
pub fn pass_second(
    mut rooms: Query<(&Room, &Arena, &mut Field), Playing>,
    mut heroes: Query<(&mut Champion, &mut Body, &Stats)>,
) {
    for (_, arena, field) in rooms.iter_mut().filter(|(room, ..)| room.tick().is_multiple_of(room.tick_rate())) {
        let (field, rules) = (field.into_inner(), &arena.data.rules);
        for hero in &field.units[..field.hero_count] {
            let (mut champion, mut body, stats) = heroes.get_mut(hero.entity).expect("a hero");
            champion.gold = champion.gold.saturating_add(rules.gold_per_second);
            // In a practice room the data may have changed.
            champion.stale = true;
            if !hero.alive {
                continue;
            }
            let fountain = if arena.is_at_fountain(hero.team, hero.at) { rules.fountain_heal_percent.0 } else { 0 };
            let health = percent_of(rules.hp_regen_percent.0 + fountain, body.hp_max) + stats.get(Stat::HpRegen);
            body.heal(health);
            let mana =
                percent_of(rules.mana_regen_percent.0 + fountain, champion.mana_max) + stats.get(Stat::ManaRegen);
            champion.mana = (champion.mana + mana).clamp(0, champion.mana_max);
            let burn = percent_of(rules.fountain_burn_percent.0, body.hp_max);
            if burn > 0 && arena.is_at_fountain(1 - hero.team, hero.at) {
                field.hits.push(Hit { target: hero.id, source: 0, amount: burn });
            }
        }
    }
}
