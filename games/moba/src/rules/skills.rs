//! Carrying out the effects of skills.

use bevy_ecs::prelude::*;
use pulsegate::world::{Room, Units};
use pulsegate_heroes::{Milli, ONE};
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::Playing;
use super::body::{Body, Condition, Stats, What};
use super::champion::Champion;
use super::combat::Hit;
use super::data::{Casting, Effect, HUNDRED, Stat, percent_of};
use super::field::{Field, Presence};
use super::setup::Arena;
use super::sight::Seen;
use super::spells::Spell;
use super::walking::Walk;
use crate::wire::{Aim, Filter, NEUTRAL, Point, Shape};

/// The most effects that one room carries out in a tick. Only areas within areas come near it.
const EFFECTS_PER_TICK_MAX: u32 = 10_000;

/// A skill that has been paid for.
#[derive(Debug, Clone, Copy)]
pub struct Use {
    pub caster: UnitId,
    pub slot: u8,
    /// 0 for a point.
    pub target: UnitId,
    pub at: Point,
}

/// Whose skill an effect is, with the numbers that the caster had at the cast.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    pub caster: UnitId,
    pub hero: u32,
    pub team: u8,
    pub slot: u8,
    pub rank: u8,
    attack: Milli,
    power: Milli,
}

/// Where an effect happens: to a unit or, with 0, at a point.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    pub unit: UnitId,
    pub at: Point,
}

impl From<&Presence> for Spot {
    fn from(unit: &Presence) -> Self {
        Self { unit: unit.id, at: unit.at }
    }
}

type Bodies<'w, 's> = Query<'w, 's, (&'static mut Body, &'static mut Stats, &'static mut Walk)>;

pub fn work_skills(
    mut rooms: Query<(&mut Room, &Arena, &mut Field, &Units), Playing>,
    mut champions: Query<&mut Champion>,
    mut bodies: Bodies,
    mut spells: Query<(&mut Spell, &mut Seen)>,
    mut commands: Commands,
) {
    for (mut room, arena, field, units) in &mut rooms {
        let (field, tick) = (field.into_inner(), room.tick());
        let (mut uses, hits) = (std::mem::take(&mut field.uses), std::mem::take(&mut field.hits));
        trigger_passives(field, arena, tick, &mut champions, &mut uses);
        field.landed.clear();
        let (bodies, budget) = (&mut bodies, EFFECTS_PER_TICK_MAX);
        let mut magic = Magic { arena, field, tick, bodies, hits, made: Vec::new(), budget };
        for entity in &field.spells {
            let (mut spell, mut seen) = spells.get_mut(*entity).expect("what has no body is a spell");
            if magic.advance(&mut spell) {
                seen.set_if_neq(spell.seen(field));
            } else {
                commands.entity(*entity).despawn();
            }
        }
        for cast in uses.drain(..) {
            let caster = field.get(cast.caster).expect("heroes stay");
            magic.cast(cast, caster, champions.get(caster.entity).expect("a hero"));
        }
        let Magic { hits, made, .. } = magic;
        Spell::spawn_all(made, field, &mut room, units, &mut commands);
        (field.uses, field.hits) = (uses, hits);
    }
}

fn trigger_passives(
    field: &Field,
    arena: &Arena,
    tick: u32,
    champions: &mut Query<&mut Champion>,
    uses: &mut Vec<Use>,
) {
    for hero in field.heroes().iter().filter(|hero| hero.alive) {
        let mut champion = champions.get_mut(hero.entity).expect("a hero");
        for (slot, skill) in (0..).zip(&arena.kit(champion.hero).skills) {
            let target = match skill.cast {
                Casting::Passive => Some(hero.id),
                Casting::OnAttack => field.landed.iter().find(|(attacker, _)| *attacker == hero.id).map(|hit| hit.1),
                Casting::Caster | Casting::Target | Casting::Point => None,
            };
            let is_ready = champion.ranks[usize::from(slot)] > 0 && tick >= champion.ready_ticks[usize::from(slot)];
            if let Some(target) = target.filter(|_| is_ready && skill.has_use()) {
                champion.pay(arena, slot, tick);
                uses.push(Use { caster: hero.id, slot, target, at: hero.at });
            }
        }
    }
}

/// One room's effects during one tick.
pub struct Magic<'a, 'w, 's> {
    pub arena: &'a Arena,
    pub field: &'a Field,
    pub tick: u32,
    bodies: &'a mut Bodies<'w, 's>,
    hits: Vec<Hit>,
    made: Vec<Spell>,
    budget: u32,
}

impl<'a> Magic<'a, '_, '_> {
    fn cast(&mut self, cast: Use, caster: &Presence, champion: &Champion) {
        let (skill, rank) = (self.arena.skill(champion.hero, cast.slot), champion.ranks[usize::from(cast.slot)]);
        let stats = self.bodies.get(caster.entity).expect("a hero").1;
        let (attack, power) = (stats.get(Stat::Attack), stats.get(Stat::SkillPower));
        let source =
            Source { caster: caster.id, hero: champion.hero, team: caster.team, slot: cast.slot, rank, attack, power };
        let at = match (skill.aim(), &skill.effects[0]) {
            (Aim::Direction, Effect::Dash { .. }) => caster.at.towards(cast.at, skill.range.at(rank)),
            (Aim::Direction, _) => {
                let heading = if cast.at == caster.at { Point(0, ONE as i32) } else { cast.at - caster.at };
                caster.at + heading.with_length(skill.range.at(rank))
            }
            _ => cast.at,
        };
        let spot = self.field.get(cast.target).map_or(Spot { unit: 0, at }, Spot::from);
        if skill.aim() != Aim::Passive {
            self.flash(source, Shape::CAST, caster.into(), 0);
        }
        if skill.aim() == Aim::Target && !matches!(skill.effects[0], Effect::Dash { .. } | Effect::Projectile { .. }) {
            self.flash(source, Shape::IMPACT, spot, 0);
        }
        self.apply_all(source, &skill.effects, &[], spot);
    }

    /// `path` leads to the effect that holds `effects`.
    pub fn apply_all(&mut self, source: Source, effects: &[Effect], path: &[u8], spot: Spot) {
        for (index, effect) in (0..).zip(effects) {
            let Some(budget) = self.budget.checked_sub(1) else { return };
            self.budget = budget;
            self.apply(source, effect, || [path, &[index]].concat(), spot);
        }
    }

    fn apply(&mut self, source: Source, effect: &Effect, path: impl Fn() -> Vec<u8>, spot: Spot) {
        let (data, rank, tick) = (&self.arena.data, source.rank, self.tick);
        let empowered = |amount: Milli| percent_of(HUNDRED + source.power, amount);
        let caster = self.field.get(source.caster).expect("heroes stay");
        match effect {
            Effect::Damage { amount, attack_percent } => {
                let amount = empowered(amount.at(rank)) + percent_of(attack_percent.at(rank), source.attack);
                self.hits.push(Hit { target: spot.unit, source: source.caster, amount });
            }
            Effect::Heal { amount } => {
                if let Some((mut body, ..)) =
                    self.field.get(spot.unit).and_then(|unit| self.bodies.get_mut(unit.entity).ok())
                {
                    body.heal(empowered(amount.at(rank)));
                }
            }
            Effect::Shield { amount, seconds } => {
                self.afflict(source, spot, What::Shield, empowered(amount.at(rank)), seconds.at(rank));
            }
            Effect::Slow { percent, seconds } => {
                self.afflict(source, spot, What::Slow, percent.at(rank), seconds.at(rank))
            }
            Effect::Stun { seconds } => self.afflict(source, spot, What::Stun, 0, seconds.at(rank)),
            Effect::Stat { stat, amount, seconds: Some(seconds) } => {
                self.afflict(source, spot, What::Stat(*stat), amount.at(rank), seconds.at(rank));
            }
            Effect::Stat { seconds: None, .. } => {}
            Effect::Dash { .. } if !caster.alive => {}
            Effect::Dash { speed, .. } => {
                let gap = self.field.get(spot.unit).map_or(0, |unit| unit.radius + caster.radius);
                let to = self.arena.map.terrain.footing(spot.at.towards(caster.at, gap));
                let ticks = data.travel_ticks(caster.at.distance(to), speed.at(rank));
                self.bodies.get_mut(caster.entity).expect("a hero").2.dash(to, ticks);
                let dash = Spell::new(source, Shape::DASH, caster.into(), 0, tick + ticks);
                self.made.push(Spell { path: path(), subject: spot.unit, ..dash });
            }
            Effect::Projectile { radius, .. } => {
                let shot = Spell::new(source, Shape::PROJECTILE, Spot { at: caster.at, ..spot }, radius.at(rank), 0);
                self.made.push(Spell { path: path(), to: spot.at, ..shot });
            }
            Effect::Area { radius, delay_seconds, .. } => match data.ticks(delay_seconds.at(rank)) {
                0 => self.blast(source, effect, &path(), spot),
                delay => {
                    let warning = Spell::new(source, Shape::WARNING, spot, radius.at(rank), tick + delay);
                    self.made.push(Spell { path: path(), ..warning });
                }
            },
            Effect::OverTime { seconds, every_seconds, effects } => {
                let until_tick = tick + data.ticks(every_seconds.0) * (seconds.at(rank) / every_seconds.0) as u32;
                let radius = if let Effect::Area { radius, .. } = &effects[0] { radius.at(rank) } else { 0 };
                self.made
                    .push(Spell { path: path(), ..Spell::new(source, Shape::LINGERING, spot, radius, until_tick) });
            }
            Effect::OnCaster { effects } => self.apply_all(source, effects, &path(), caster.into()),
        }
    }

    /// Carries out an area at once.
    pub fn blast(&mut self, source: Source, area: &Effect, path: &[u8], spot: Spot) {
        let Effect::Area { radius, targets, effects, .. } = area else { return };
        self.flash(source, Shape::BLAST, spot, radius.at(source.rank));
        for unit in self.gather(source.team, targets.filter(), spot.at, radius.at(source.rank)) {
            self.apply_all(source, effects, path, unit.into());
        }
    }

    /// The units within a circle that pass a filter, in order of id.
    pub fn gather(&self, team: u8, filter: Filter, at: Point, radius: Milli) -> Vec<&'a Presence> {
        let mut found: Vec<&Presence> = Vec::new();
        for side in (0..=NEUTRAL).filter(|side| (*side == team) == filter.is_friendly()) {
            self.field.each_within(side, at, radius, |unit| {
                found.extend(filter.admits(unit.kind, side == team).then_some(unit));
            });
        }
        found.sort_unstable_by_key(|unit| unit.id);
        found
    }

    /// Something for clients to draw, which does nothing.
    pub fn flash(&mut self, source: Source, shape: u8, spot: Spot, radius: Milli) {
        self.made.push(Spell::new(source, shape, spot, radius, self.tick + self.arena.data.tick_rate / 3));
    }

    fn afflict(&mut self, source: Source, spot: Spot, what: What, amount: Milli, seconds: Milli) {
        let unit = self.field.living(spot.unit).filter(|_| seconds > 0);
        let Some((mut body, mut stats, _)) = unit.and_then(|unit| self.bodies.get_mut(unit.entity).ok()) else {
            return;
        };
        let until_tick = self.tick + self.arena.data.ticks(seconds);
        stats.add(Condition { what, amount, until_tick, source: (source.caster, source.slot) });
        body.follow(&stats);
    }
}
