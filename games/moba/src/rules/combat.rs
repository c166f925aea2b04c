//! Basic attacks, and the damage of a tick. All of it is dealt together, so two units can kill each other.

use std::cmp::Reverse;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{Audiences, ModeApp, Room, Seat};
use pulsegate_heroes::{Milli, ONE};
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Audience;
use serde::{Deserialize, Serialize};

use super::Playing;
use super::body::{Body, Stats};
use super::champion::Champion;
use super::contest::Contest;
use super::data::{MobaData, Stat};
use super::deaths::{Death, Deaths};
use super::field::{Field, Presence};
use super::setup::Arena;
use super::sight::Seen;
use super::tasks::{Task, TaskKind};
use crate::wire::{Kind, NEUTRAL, StrikeRow};

/// Monsters this near one that is hurt join in.
const CAMP_RADIUS: Milli = 300 * ONE;

pub fn plugin(app: &mut App) {
    app.save::<Strike>("moba.strike").save::<StrikeSeen>("moba.strike_seen");
    app.replicate_for::<Strike, StrikeSeen, _>(|strike| StrikeRow {
        target: strike.target,
        tick: strike.tick,
        flight_ticks: strike.flight_ticks,
    });
}

/// A unit's latest basic attack. It lands before the next begins.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[require(StrikeSeen)]
#[serde(default)]
pub struct Strike {
    target: UnitId,
    attack: Milli,
    tick: u32,
    flight_ticks: u32,
    pub ready_tick: u32,
}

impl Strike {
    pub fn new(attacker: &Presence, target: &Presence, stats: &Stats, data: &MobaData, tick: u32) -> Self {
        let interval = stats.attack_ticks();
        let flight = data.travel_ticks(attacker.at.distance(target.at), data.rules.shot_speed.0);
        // A dead minion stays for a second, which is the longest that its shot can be kept.
        let flight_ticks = flight.max(data.ticks(data.rules.swing_seconds.0)).min(interval).min(data.tick_rate);
        Self { target: target.id, attack: stats.get(Stat::Attack), tick, flight_ticks, ready_tick: tick + interval }
    }
}

/// Those who see both ends of a [`Strike`].
#[derive(Debug, Default, PartialEq, Component, Serialize, Deserialize)]
pub struct StrikeSeen(Seen);

impl Audiences for StrikeSeen {
    #[inline]
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        self.0.audiences()
    }
}

/// Damage that has passed defence, but not yet shields.
#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub target: UnitId,
    /// 0 for a fountain.
    pub source: UnitId,
    pub amount: Milli,
}

pub fn land_strikes(mut rooms: Query<(&Room, &mut Field), Playing>, units: Query<(&Strike, &Stats)>) {
    for (room, field) in &mut rooms {
        let field = field.into_inner();
        for unit in &field.units {
            let (strike, _) = units.get(unit.entity).expect("every unit can strike");
            if strike.tick + strike.flight_ticks != room.tick() {
                continue;
            }
            let Some(target) = field.living(strike.target) else { continue };
            let defense = units.get(target.entity).expect("a unit").1.get(Stat::Defense);
            let is_structure = Kind::is_structure(target.kind);
            field.hits.push(Hit { target: strike.target, source: unit.id, amount: (strike.attack - defense).max(ONE) });
            if unit.kind == Kind::HERO && !is_structure {
                field.landed.push((unit.id, strike.target));
            }
        }
    }
}

pub fn show_strikes(rooms: Query<(&Room, &Field), Playing>, mut strikes: Query<(&Strike, &mut StrikeSeen)>) {
    for (room, field) in &rooms {
        for unit in &field.units {
            let (strike, mut seen) = strikes.get_mut(unit.entity).expect("every unit can strike");
            let target = if room.tick() <= strike.ready_tick { field.get(strike.target) } else { None };
            seen.set_if_neq(StrikeSeen(target.map_or(Seen::NOBODY, |target| target.seen.and(unit.seen))));
        }
    }
}

pub fn deal_damage(
    mut rooms: Query<(&mut Room, &Arena, &Contest, &mut Field, &mut Deaths), Playing>,
    seats: Query<&Seat>,
    mut bodies: Query<(&mut Body, &mut Stats)>,
    mut tasks: Query<&mut Task>,
    mut champions: Query<&mut Champion>,
) {
    for (mut room, arena, contest, mut field, mut deaths) in &mut rooms {
        let rules = &arena.data.rules;
        let mut hits = std::mem::take(&mut field.hits);
        // The hardest first, so that it is not the lower id that wins a contested last hit.
        hits.sort_unstable_by_key(|hit| (hit.target, Reverse(hit.amount), hit.source));
        for hit in hits.drain(..) {
            let Some(victim) = field.get(hit.target) else { continue };
            let (mut body, mut stats) = bodies.get_mut(victim.entity).expect("a unit");
            if body.hp == 0 {
                continue;
            }
            let mut damage = hit.amount;
            if Kind::is_structure(victim.kind) {
                damage = damage * rules.structure_percent(arena.data.minutes(room.tick())) / 100;
            }
            if let Some(team) = arena.sparring_team
                && field.get(hit.source).is_some_and(|source| source.team == team)
            {
                damage = damage * rules.sparring_damage_percent(contest.lead(team, &field)) / 100;
            }
            if body.shield > 0 {
                damage = stats.absorb(damage);
                body.follow(&stats);
            }
            body.hp = (body.hp - damage).max(0);
            if body.hp == 0 {
                deaths.0.push(Death { victim: *victim, killer: field.get(hit.source).copied() });
            }
            if victim.kind == Kind::HERO {
                let mut task = tasks.get_mut(victim.entity).expect("a unit");
                if matches!(task.order, TaskKind::Recall { .. }) {
                    *task = TaskKind::Guard.into();
                }
            }
            let attacker = field.heroes().iter().find(|hero| hero.id == hit.source && hero.team != victim.team);
            if let Some(attacker) = attacker {
                room.note_deed(seats.get(attacker.entity).expect("a hero is a seat"));
            }
            match attacker {
                Some(attacker) if victim.team == NEUTRAL => rouse_camp(&field, victim, attacker, &mut tasks),
                Some(attacker) if victim.kind == Kind::HERO => {
                    champions.get_mut(victim.entity).expect("a hero").note_attacker(attacker.id, room.tick());
                    rouse_towers(&field, arena, victim, attacker, &mut tasks);
                }
                _ => {}
            }
        }
        field.hits = hits;
    }
}

/// Towers that see the victim and can reach the attacker turn on it.
fn rouse_towers(field: &Field, arena: &Arena, victim: &Presence, attacker: &Presence, tasks: &mut Query<&mut Task>) {
    field.watcher(victim.team, victim.at, |tower| {
        if Kind::is_structure(tower.kind)
            && attacker.is_within(arena.data.breeds.of(tower.kind).attack_range.0, tower.at)
        {
            tasks.get_mut(tower.entity).expect("a unit").target = attacker.id;
        }
        false
    });
}

fn rouse_camp(field: &Field, victim: &Presence, attacker: &Presence, tasks: &mut Query<&mut Task>) {
    field.each_within(NEUTRAL, victim.at, CAMP_RADIUS, |monster| {
        let mut task = tasks.get_mut(monster.entity).expect("a unit");
        if task.target == 0 && matches!(task.order, TaskKind::Camp { returning: false, .. }) {
            task.target = attacker.id;
        }
    });
}
