//! What each unit does in a tick to carry out its order: choosing a target, closing in and attacking.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use pulsegate::world::{ModeApp, Room};
use pulsegate_heroes::{Milli, ONE};
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::Playing;
use super::body::{Body, Stats};
use super::champion::Champion;
use super::combat::Strike;
use super::data::Stat;
use super::field::{Field, Presence};
use super::setup::Arena;
use super::sight::TeamOnly;
use super::skills::Use;
use super::walking::{Walk, halt, pursue};
use crate::wire::{Doing, Flag, Kind, NEUTRAL, Point, TaskRow};

/// How often minions and towers without a target look for one.
const SCANS_PER_SECOND: u32 = 5;
/// A minion this near a bend of its lane heads for the next.
const BEND_REACH: Milli = 250 * ONE;
/// Any range reaches at least this far past a unit's own edge.
const ARM: Milli = 15 * ONE;

pub fn plugin(app: &mut App) {
    app.save::<Task>("moba.task").replicate_for::<Task, TeamOnly, _>(|task| {
        let (doing, until_tick) = match task.order {
            TaskKind::Stop => (Doing::STOPPED, 0),
            TaskKind::Move => (Doing::MOVING, 0),
            TaskKind::Attack => (Doing::ATTACKING, 0),
            TaskKind::AttackMove { .. } => (Doing::ATTACK_MOVING, 0),
            TaskKind::Cast { .. } => (Doing::CASTING, 0),
            TaskKind::Recall { until_tick } => (Doing::RECALLING, until_tick),
            _ => (Doing::GUARDING, 0),
        };
        TaskRow { doing, target: task.target, until_tick }
    });
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub order: TaskKind,
    /// 0 for none.
    pub target: UnitId,
}

impl From<TaskKind> for Task {
    fn from(order: TaskKind) -> Self {
        Self { order, target: 0 }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskKind {
    #[default]
    Guard,
    Stop,
    Move,
    Attack,
    AttackMove {
        to: Point,
    },
    /// On the task's target or, without one, at the point.
    Cast {
        slot: u8,
        at: Point,
    },
    Recall {
        until_tick: u32,
    },
    /// A minion's, on its way to the lane's point `next`.
    March {
        lane: u8,
        next: u8,
    },
    /// A tower's.
    Defend {
        lane: u8,
    },
    /// A monster's. While it is returning it cannot be provoked.
    Camp {
        home: Point,
        returning: bool,
    },
}

#[inline]
pub fn reach(range: Milli, radius: Milli) -> Milli {
    range.max(radius + ARM)
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Actor {
    task: &'static mut Task,
    strike: &'static mut Strike,
    body: &'static mut Body,
    stats: &'static Stats,
    walk: Option<&'static mut Walk>,
    champion: Option<&'static mut Champion>,
}

pub fn act(mut rooms: Query<(&Room, &Arena, &mut Field), Playing>, mut actors: Query<Actor>) {
    for (room, arena, field) in &mut rooms {
        let (field, tick) = (field.into_inner(), room.tick());
        let scans = tick.is_multiple_of(arena.data.tick_rate / SCANS_PER_SECOND);
        let mut uses = std::mem::take(&mut field.uses);
        for me in field.units.iter().filter(|unit| unit.alive) {
            let actor = actors.get_mut(me.entity).expect("every unit acts");
            let mut turn = Turn { task: *actor.task, me, actor, field, arena, tick, scans };
            uses.extend(turn.take());
            turn.actor.task.set_if_neq(turn.task);
        }
        field.uses = uses;
    }
}

/// One unit's part of a tick.
struct Turn<'a, 'w, 's> {
    me: &'a Presence,
    actor: ActorItem<'w, 's>,
    /// Written back if it has changed.
    task: Task,
    field: &'a Field,
    arena: &'a Arena,
    tick: u32,
    /// Whether this is one of the ticks in which to look for targets.
    scans: bool,
}

impl<'a> Turn<'a, '_, '_> {
    /// Gives the skill that a hero has come near enough to cast.
    fn take(&mut self) -> Option<Use> {
        let team = self.me.team;
        let target = if self.task.target == 0 { None } else { self.field.living(self.task.target) };
        let target = target.filter(|target| target.seen.by(team));
        if target.is_none() && self.task.target != 0 {
            self.lose_target();
        }
        if self.me.kind == Kind::HERO {
            self.keep_recall();
        }
        if self.actor.body.is_stunned() || self.actor.walk.as_ref().is_some_and(|walk| walk.is_dashing()) {
            return None;
        }
        match self.task.order {
            TaskKind::Stop | TaskKind::Recall { .. } => {}
            TaskKind::Move if self.is_walking() => {}
            TaskKind::Move => self.task = TaskKind::Guard.into(),
            TaskKind::Guard => self.stand_guard(target, |_| 0),
            TaskKind::Defend { .. } if self.actor.stats.natural.attack == 0 => {}
            TaskKind::Defend { .. } if target.is_none() && !self.scans => {}
            TaskKind::Defend { .. } => self.stand_guard(target, |enemy| (enemy.kind == Kind::HERO).into()),
            TaskKind::Attack => self.engage(target.expect("the order has ended with its target")),
            TaskKind::AttackMove { to } => self.attack_move(target, to),
            TaskKind::Cast { slot, at } => return self.approach(slot, target, at),
            TaskKind::March { lane, next } => self.march(target, lane, next),
            TaskKind::Camp { home, returning } => self.keep_camp(target, home, returning),
        }
        None
    }

    /// A hero goes on to where a target was last seen, unless it saw it die.
    fn lose_target(&mut self) {
        let saw_it_die = self.field.get(self.task.target).is_some_and(|target| target.seen.by(self.me.team));
        (self.task.target, self.scans) = (0, true);
        if matches!(self.task.order, TaskKind::Attack | TaskKind::Cast { .. }) {
            self.task.order = TaskKind::Move;
        }
        if saw_it_die {
            self.halt();
        }
    }

    fn keep_recall(&mut self) {
        if self.actor.body.is_stunned() && matches!(self.task.order, TaskKind::Recall { .. }) {
            self.task = TaskKind::Guard.into();
        }
        if matches!(self.task.order, TaskKind::Recall { .. }) != (self.actor.body.flags & Flag::RECALLING != 0) {
            self.actor.body.flags ^= Flag::RECALLING;
        }
    }

    fn stand_guard(&mut self, target: Option<&'a Presence>, class: impl Fn(&Presence) -> u8) {
        let target = target.filter(|target| self.can_reach(target));
        match target.or_else(|| self.nearest(1 - self.me.team, self.attack_range(), |enemy| Some(class(enemy)))) {
            Some(target) => self.engage(target),
            None => self.task.target = 0,
        }
    }

    fn attack_move(&mut self, target: Option<&'a Presence>, to: Point) {
        let range = self.arena.data.rules.notice_range.0.max(self.attack_range());
        let nearest = |team| self.nearest(team, range, |_| Some(0));
        let kept = target.filter(|target| self.can_reach(target));
        match kept.or_else(|| nearest(1 - self.me.team)).or_else(|| nearest(NEUTRAL)) {
            Some(target) => self.engage(target),
            None if self.me.is_within(ARM, to) => self.task = TaskKind::Move.into(),
            None => {
                self.task.target = 0;
                self.pursue(to);
            }
        }
    }

    fn approach(&mut self, slot: u8, target: Option<&'a Presence>, at: Point) -> Option<Use> {
        let champion = self.actor.champion.as_mut().expect("only heroes cast");
        let skill = self.arena.skill(champion.hero, slot);
        let range = reach(skill.range.at(champion.ranks[usize::from(slot)]), self.me.radius);
        let (at, edge) = target.map_or((at, 0), |target| (target.at, target.radius));
        if !self.me.at.is_within(range + edge, at) {
            self.pursue(at);
            return None;
        }
        let paid = champion.can_cast(skill, slot, self.tick).map(|()| champion.pay(self.arena, slot, self.tick));
        let cast = Use { caster: self.me.id, slot, target: self.task.target, at };
        self.task = TaskKind::Guard.into();
        self.halt();
        paid.ok().map(|()| cast)
    }

    /// Minions go for minions first, then structures, then heroes.
    fn march(&mut self, mut target: Option<&'a Presence>, lane_index: u8, next: u8) {
        let (rules, lanes) = (&self.arena.data.rules, &self.arena.map.lanes);
        let lane = &lanes[usize::from(lane_index) % lanes.len()];
        let [from, to, beyond] = [0, 1, 2].map(|step| lane.point(self.me.team, usize::from(next) + step - 1));
        if self.scans && target.is_none_or(|target| target.kind == Kind::HERO || !self.can_reach(target)) {
            let class = |enemy: &Presence| {
                let off_lane = |from, to| !enemy.at.is_within(rules.leash_range.0, enemy.at.nearest_on(from, to));
                match enemy.kind {
                    Kind::HERO if off_lane(from, to) && off_lane(to, beyond) => None,
                    Kind::HERO => Some(2),
                    kind => Some(Kind::is_structure(kind).into()),
                }
            };
            target = self.nearest(1 - self.me.team, rules.notice_range.0.max(self.attack_range()), class);
            self.task.target = 0;
        }
        let has_passed = self.me.at.distance_squared(beyond) < to.distance_squared(beyond);
        match target {
            Some(target) => self.engage(target),
            None if to != beyond && (has_passed || self.me.at.is_within(BEND_REACH, to)) => {
                self.task.order = TaskKind::March { lane: lane_index, next: next + 1 };
                self.pursue(beyond);
            }
            None => self.pursue(to),
        }
    }

    /// A monster that has lost its target, or strayed too far, walks home and is whole again.
    fn keep_camp(&mut self, target: Option<&'a Presence>, home: Point, returning: bool) {
        match target {
            Some(target) if self.me.at.is_within(self.arena.data.rules.leash_range.0, home) => {
                self.task.order = TaskKind::Camp { home, returning: false };
                self.engage(target);
            }
            _ if returning && self.is_walking() => {}
            _ if returning => {
                self.task.order = TaskKind::Camp { home, returning: false };
                self.actor.body.hp = self.actor.body.hp_max;
            }
            None if self.actor.task.target == 0 && self.me.at.is_within(BEND_REACH, home) => {}
            _ => {
                self.task = TaskKind::Camp { home, returning: true }.into();
                self.halt();
                self.pursue(home);
            }
        }
    }

    /// The unit of a team to attack: of the lowest class the nearest. One without a class is left alone.
    fn nearest(&self, team: u8, range: Milli, class: impl Fn(&Presence) -> Option<u8>) -> Option<&'a Presence> {
        let mut best: Option<((u8, i64, UnitId), &Presence)> = None;
        self.field.each_within(team, self.me.at, range, |enemy| {
            if enemy.is_target_for(self.me.team)
                && let Some(class) = class(enemy)
            {
                let rank = (class, enemy.at.distance_squared(self.me.at), enemy.id);
                if best.is_none_or(|(best, _)| rank < best) {
                    best = Some((rank, enemy));
                }
            }
        });
        best.map(|(_, enemy)| enemy)
    }

    #[inline]
    fn engage(&mut self, target: &Presence) {
        self.task.target = target.id;
        if !self.can_reach(target) {
            return self.pursue(target.at);
        }
        self.halt();
        if self.actor.strike.ready_tick <= self.tick {
            *self.actor.strike = Strike::new(self.me, target, self.actor.stats, &self.arena.data, self.tick);
        }
    }

    #[inline]
    fn attack_range(&self) -> Milli {
        reach(self.actor.stats.get(Stat::AttackRange), self.me.radius)
    }

    #[inline]
    fn can_reach(&self, target: &Presence) -> bool {
        target.is_within(self.attack_range(), self.me.at)
    }

    fn is_walking(&self) -> bool {
        self.actor.walk.as_ref().is_some_and(|walk| walk.is_under_way())
    }

    #[inline]
    fn pursue(&mut self, goal: Point) {
        if let Some(walk) = &mut self.actor.walk {
            pursue(walk, &self.arena.map.terrain, self.me.at, goal);
        }
    }

    #[inline]
    fn halt(&mut self) {
        if let Some(walk) = &mut self.actor.walk {
            halt(walk);
        }
    }
}
