//! Players' orders to move and fight. Each is checked whole before anything changes.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use pulsegate::world::{ModeApp, Request, Room, Unit, Units};
use pulsegate_heroes::ONE;
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{Refusal, UnitId};

use super::body::{Body, Stats};
use super::champion::Champion;
use super::data::Stat;
use super::field::Field;
use super::setup::Arena;
use super::sight::Seen;
use super::skills::Use;
use super::tasks::{Task, TaskKind, reach};
use super::walking::{Walk, halt};
use crate::wire::{Aim, Attack, AttackMove, Cast, Flag, Move, Point, Recall, Refused, SKILL_SLOTS, Stop};

pub fn plugin(app: &mut App) {
    app.handle(move_to).handle(attack).handle(attack_move).handle(stop).handle(recall).handle(cast);
}

pub type Answer = Result<Empty, Refusal>;

pub fn require(holds: bool, code: &'static str, reason: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::new(code, reason)) }
}

pub fn require_playing(room: &Room) -> Result<(), Refusal> {
    require(!room.is_finished(), Refused::OVER, "The match is over.")
}

pub fn require_skill_slot(slot: u8) -> Result<usize, Refusal> {
    require(usize::from(slot) < SKILL_SLOTS, Refused::NO_SUCH_SLOT, "A hero has skills 0 to 3.").map(|()| slot.into())
}

#[derive(SystemParam)]
struct Battle<'w, 's> {
    rooms: Query<'w, 's, (&'static Room, &'static Arena, &'static Units)>,
    bodies: Query<'w, 's, (&'static Body, &'static Seen)>,
}

/// The living hero of a request, in a match that goes on.
struct Orderer<'a> {
    room: &'a Room,
    arena: &'a Arena,
    units: &'a Units,
    body: &'a Body,
}

impl Battle<'_, '_> {
    fn hero<C>(&self, request: &Request<C>) -> Result<Orderer<'_>, Refusal> {
        let (room, arena, units) = self.rooms.get(request.room).expect("a MOBA room");
        let body = self.bodies.get(request.seat).expect("every seat has a hero").0;
        require_playing(room)?;
        require(body.hp > 0, Refused::DEAD, "Your hero is dead.")?;
        Ok(Orderer { room, arena, units, body })
    }

    /// The answer is the same whether a unit is hidden, dead or has never been.
    fn target(&self, hero: &Orderer, id: UnitId) -> Result<&Body, Refusal> {
        let found = hero.units.get(id).and_then(|entity| self.bodies.get(entity).ok());
        let seen = found.filter(|(body, seen)| body.hp > 0 && seen.by(hero.body.team));
        seen.map(|(body, _)| body).ok_or_else(|| Refusal::new(Refused::UNSEEN, "Your team sees no such unit."))
    }
}

impl Orderer<'_> {
    /// In fixed point.
    fn place(&self, at: Point) -> Result<Point, Refusal> {
        let size = self.arena.map.terrain.size().scaled(1, ONE);
        require((0..size.0).contains(&at.0) && (0..size.1).contains(&at.1), Refused::OFF_MAP, "That is off the map.")?;
        Ok(at.scaled(ONE, 1))
    }

    fn begin(&self, tasks: &mut Tasks, seat: Entity, new: Task, goal: Option<Point>) -> Answer {
        let (mut task, mut walk) = tasks.get_mut(seat).expect("every seat has a hero");
        *task = new;
        match goal {
            Some(goal) => walk.go(&self.arena.map.terrain, self.body.at, goal),
            None => halt(&mut walk),
        }
        Ok(Empty {})
    }
}

type Tasks<'w, 's> = Query<'w, 's, (&'static mut Task, &'static mut Walk)>;

fn move_to(In(request): In<Request<Move>>, battle: Battle, mut tasks: Tasks) -> Answer {
    let hero = battle.hero(&request)?;
    hero.begin(&mut tasks, request.seat, TaskKind::Move.into(), Some(hero.place(request.command.to)?))
}

fn attack_move(In(request): In<Request<AttackMove>>, battle: Battle, mut tasks: Tasks) -> Answer {
    let hero = battle.hero(&request)?;
    let to = hero.arena.map.terrain.footing(hero.place(request.command.to)?);
    hero.begin(&mut tasks, request.seat, TaskKind::AttackMove { to }.into(), Some(to))
}

fn attack(In(request): In<Request<Attack>>, battle: Battle, mut tasks: Tasks, stats: Query<&Stats>) -> Answer {
    let (hero, id) = (battle.hero(&request)?, request.command.target);
    let target = battle.target(&hero, id)?;
    require(target.team != hero.body.team, Refused::WRONG_TARGET, "That is on your team.")?;
    require(target.flags & Flag::PROTECTED == 0, Refused::PROTECTED, "The tower before it must fall first.")?;
    let range = stats.get(request.seat).expect("a hero").get(Stat::AttackRange);
    let is_near = hero.body.at.is_within(reach(range, hero.body.radius) + target.radius, target.at);
    hero.begin(&mut tasks, request.seat, Task { order: TaskKind::Attack, target: id }, (!is_near).then_some(target.at))
}

fn stop(In(request): In<Request<Stop>>, battle: Battle, mut tasks: Tasks) -> Answer {
    battle.hero(&request)?.begin(&mut tasks, request.seat, TaskKind::Stop.into(), None)
}

fn recall(In(request): In<Request<Recall>>, battle: Battle, mut tasks: Tasks) -> Answer {
    let hero = battle.hero(&request)?;
    require(!hero.body.is_stunned(), Refused::STUNNED, "Your hero is stunned.")?;
    if matches!(tasks.get(request.seat).expect("a hero").0.order, TaskKind::Recall { .. }) {
        return Ok(Empty {});
    }
    let until_tick = hero.room.tick() + hero.arena.data.ticks(hero.arena.data.rules.recall_seconds.0);
    hero.begin(&mut tasks, request.seat, TaskKind::Recall { until_tick }.into(), None)
}

fn cast(
    In(request): In<Request<Cast>>,
    battle: Battle,
    mut tasks: Tasks,
    mut champions: Query<(&Unit, &mut Champion)>,
    mut fields: Query<&mut Field>,
) -> Answer {
    let (hero, Cast { slot, target, at }) = (battle.hero(&request)?, request.command);
    let (unit, mut champion) = champions.get_mut(request.seat).expect("every seat has a hero");
    let rank = champion.ranks[require_skill_slot(slot)?];
    let skill = hero.arena.skill(champion.hero, slot);
    champion.can_cast(skill, slot, hero.room.tick())?;
    require(!hero.body.is_stunned(), Refused::STUNNED, "Your hero is stunned.")?;
    let wrong = |needs: &str| Refusal::new(Refused::WRONG_TARGET, format!("{} {needs}.", skill.name));
    let range = reach(skill.range.at(rank), hero.body.radius);
    let (target, at, is_near) = match skill.aim() {
        Aim::Caster | Aim::Passive => (unit.id, hero.body.at, true),
        Aim::Target => {
            let id = target.ok_or_else(|| wrong("needs a target"))?;
            let body = battle.target(&hero, id)?;
            if !skill.targets.filter().admits(body.kind, body.team == hero.body.team) {
                return Err(wrong("cannot be cast on that"));
            }
            (id, body.at, hero.body.at.is_within(range + body.radius, body.at))
        }
        aim @ (Aim::Point | Aim::Direction) => {
            let at = hero.place(at.ok_or_else(|| wrong("needs a point"))?)?;
            (0, at, aim == Aim::Direction || hero.body.at.is_within(range, at))
        }
    };
    if !is_near {
        // A point deep in a wall might never come within range.
        let footing = hero.arena.map.terrain.footing(at);
        let at = footing.towards(at, range / 2);
        return hero.begin(&mut tasks, request.seat, Task { order: TaskKind::Cast { slot, at }, target }, Some(at));
    }
    champion.pay(hero.arena, slot, hero.room.tick());
    fields.get_mut(request.room).expect("a MOBA room").uses.push(Use { caster: unit.id, slot, target, at });
    if matches!(tasks.get(request.seat).expect("a hero").0.order, TaskKind::Recall { .. } | TaskKind::Cast { .. }) {
        return hero.begin(&mut tasks, request.seat, TaskKind::Guard.into(), None);
    }
    Ok(Empty {})
}
