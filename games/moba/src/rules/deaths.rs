//! What follows from a death: gold, experience, the feed, and the corpse that waits to go or to rise.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use pulsegate::world::{ModeApp, Room};
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::Playing;
use super::body::{Body, Stats};
use super::champion::Champion;
use super::contest::Contest;
use super::field::{Field, Presence};
use super::players::Player;
use super::setup::Arena;
use super::tasks::{Task, TaskKind};
use super::walking::Walk;
use crate::wire::{FEED_LINES, FeedRow, Flag, Kind, NEUTRAL};

pub fn plugin(app: &mut App) {
    app.save::<Corpse>("moba.corpse").save::<Feed>("moba.feed").replicate(|feed: &Feed| FeedRow {
        count: feed.count,
        ticks: feed.lines.map(|line| line.tick),
        victims: feed.lines.map(|line| line.victim),
        killers: feed.lines.map(|line| line.killer),
        causes: feed.lines.map(|line| line.cause),
        helpers: feed.lines.map(|line| line.helpers),
    });
}

/// On a room's entity, unsaved: those who have died in this tick.
#[derive(Default, Component)]
pub struct Deaths(pub Vec<Death>);

pub struct Death {
    pub victim: Presence,
    /// What struck the last blow; none for a fountain.
    pub killer: Option<Presence>,
}

/// On a dead unit that is not a structure.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Corpse {
    pub until_tick: u32,
}

/// On a room's entity.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Feed {
    count: u32,
    lines: [Line; FEED_LINES],
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Line {
    tick: u32,
    victim: UnitId,
    killer: UnitId,
    cause: u8,
    helpers: u32,
}

#[derive(SystemParam)]
pub struct Mourners<'w, 's> {
    heroes: Query<'w, 's, (&'static mut Champion, &'static mut Player)>,
    units: Query<'w, 's, (&'static mut Body, &'static mut Stats, &'static mut Task)>,
    commands: Commands<'w, 's>,
}

/// One death, in its room.
struct Scene<'a> {
    arena: &'a Arena,
    field: &'a Field,
    tick: u32,
    victim: &'a Presence,
    /// The enemy hero that struck the last blow.
    slayer: Option<&'a Presence>,
}

type Rooms<'a> = (&'a Room, &'a Arena, &'a Field, &'a mut Deaths, &'a mut Contest, &'a mut Feed);

pub fn settle_deaths(mut rooms: Query<Rooms, Playing>, mut mourners: Mourners) {
    for (room, arena, field, mut deaths, mut contest, mut feed) in &mut rooms {
        // Heroes that kill each other in one tick are paid alike.
        let before = *contest;
        for Death { victim, killer } in deaths.0.drain(..) {
            let slayer = killer.as_ref().filter(|killer| killer.kind == Kind::HERO && killer.team != victim.team);
            let scene = Scene { arena, field, tick: room.tick(), victim: &victim, slayer };
            let (credited, helpers) = match victim.kind {
                Kind::HERO => {
                    let lead = before.lead(victim.team, field);
                    contest.kills[usize::from(1 - victim.team)] += 1;
                    mourners.hero_died(&scene, arena.data.rules.bounty_percent(lead))
                }
                kind if Kind::is_structure(kind) => {
                    if kind == Kind::BASE {
                        contest.bases_lost[usize::from(victim.team)] = true;
                    }
                    mourners.structure_fell(&scene);
                    (slayer.map_or(0, |slayer| slayer.id), 0)
                }
                _ => {
                    mourners.creature_died(&scene);
                    continue;
                }
            };
            let (cause, index) = (killer.map_or(Kind::BASE, |killer| killer.kind), feed.count as usize % FEED_LINES);
            feed.lines[index] = Line { tick: room.tick(), victim: victim.id, killer: credited, cause, helpers };
            feed.count += 1;
        }
    }
}

impl Mourners<'_, '_> {
    fn creature_died(&mut self, scene: &Scene) {
        let (data, victim) = (&scene.arena.data, scene.victim);
        let breed = data.breeds.of(victim.kind);
        if let Some(slayer) = scene.slayer {
            let mut champion = self.heroes.get_mut(slayer.entity).expect("a hero").0;
            champion.last_hits += 1;
            champion.earn(breed.gold, scene.tick);
        }
        let is_monster = victim.team == NEUTRAL;
        if let Some(team) = if is_monster { scene.slayer.map(|slayer| slayer.team) } else { Some(1 - victim.team) } {
            self.share_xp(scene, team, breed.xp, scene.slayer.map_or(0, |slayer| 1 << slayer.id));
        }
        let ticks = if is_monster { data.ticks(data.rules.monster_respawn_seconds.0) } else { data.tick_rate + 1 };
        self.lay_out(victim, scene.tick + ticks);
    }

    /// Gives the hero that is credited, or 0, and a bit for each that assisted.
    fn hero_died(&mut self, scene: &Scene, bounty_percent: u32) -> (UnitId, u32) {
        let (data, victim, tick) = (&scene.arena.data, scene.victim, scene.tick);
        let rules = &data.rules;
        let respawn_tick =
            tick + data.ticks(rules.respawn_seconds.0 + rules.respawn_seconds_per_minute.0 * data.minutes(tick));
        self.lay_out(victim, respawn_tick);
        *self.units.get_mut(victim.entity).expect("a unit").2 = TaskKind::Guard.into();
        let (mut champion, mut player) = self.heroes.get_mut(victim.entity).expect("a hero");
        player.deaths += 1;
        player.respawn_tick = respawn_tick;
        let mut attackers = std::mem::take(&mut champion.attackers);
        attackers.retain(|(_, when)| tick - when <= data.ticks(rules.assist_seconds.0));
        let credited = scene.slayer.map(|slayer| slayer.id).or(attackers.last().map(|(id, _)| *id)).unwrap_or(0);
        let involved = attackers.iter().fold(0, |bits, (id, _)| bits | 1 << id);
        for hero in scene.field.heroes().iter().filter(|hero| involved & 1 << hero.id != 0) {
            let (mut champion, mut player) = self.heroes.get_mut(hero.entity).expect("a hero");
            let (count, gold) = match hero.id == credited {
                true => (&mut player.kills, rules.kill_gold),
                false => (&mut player.assists, rules.assist_gold),
            };
            *count += 1;
            champion.earn(gold * bounty_percent / 100, tick);
        }
        self.share_xp(scene, 1 - victim.team, rules.kill_xp * bounty_percent / 100, involved);
        (credited, involved & !(1 << credited))
    }

    fn structure_fell(&mut self, scene: &Scene) {
        let (breed, team) = (scene.arena.data.breeds.of(scene.victim.kind), scene.victim.team);
        for hero in scene.field.heroes().iter().filter(|hero| hero.team != team) {
            let mut champion = self.heroes.get_mut(hero.entity).expect("a hero").0;
            champion.earn(breed.gold, scene.tick);
            champion.learn(breed.xp);
        }
        let TaskKind::Defend { lane } = self.units.get(scene.victim.entity).expect("a unit").2.order else { return };
        let own = || scene.field.units.iter().filter(|unit| unit.team == team && unit.alive);
        let in_lane =
            |unit: &&Presence| self.units.get(unit.entity).is_ok_and(|unit| unit.2.order == TaskKind::Defend { lane });
        let next_tower = own().filter(|unit| unit.kind == scene.victim.kind + 1).find(in_lane);
        if let Some(next) = next_tower.or_else(|| own().find(|unit| unit.kind == Kind::BASE)) {
            self.units.get_mut(next.entity).expect("a unit").0.flags &= !Flag::PROTECTED;
        }
    }

    /// Evenly between the heroes whose bits are set in `involved` and the living ones of the team nearby. A death
    /// in the fog gives nothing to those who had no part in it, since that would tell of it.
    fn share_xp(&mut self, scene: &Scene, team: u8, xp: u32, involved: u32) {
        let (victim, range) = (scene.victim, scene.arena.data.rules.xp_range.0);
        let is_near = |hero: &Presence| hero.alive && victim.seen.by(team) && hero.at.is_within(range, victim.at);
        let heroes = scene.field.heroes().iter().filter(|hero| hero.team == team);
        let sharers = heroes.filter(|hero| involved & 1 << hero.id != 0 || is_near(hero));
        let count = sharers.clone().count() as u32;
        for hero in sharers {
            self.heroes.get_mut(hero.entity).expect("a hero").0.learn(xp / count);
        }
    }

    fn lay_out(&mut self, victim: &Presence, until_tick: u32) {
        let (mut body, mut stats, _) = self.units.get_mut(victim.entity).expect("a unit");
        stats.conditions.clear();
        body.flags = 0;
        body.follow(&stats);
        self.commands.entity(victim.entity).insert((Corpse { until_tick }, Walk::default()));
    }
}
