//! Walking along routes, dashing, and making room for each other.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Unit};
use pulsegate_heroes::{Milli, ONE};
use serde::{Deserialize, Serialize};

use super::Playing;
use super::body::{Body, Stats, whole};
use super::field::{Field, Presence};
use super::setup::Arena;
use super::sight::TeamOnly;
use super::terrain::Terrain;
use crate::wire::{Kind, Point, ROUTE_POINTS_SHOWN, RouteRow};

/// Units may overlap this much without moving, so that a crowd comes to rest.
const SLACK: Milli = 4 * ONE;
/// Units a second.
const PUSH_SPEED_MAX: Milli = 450 * ONE;

pub fn plugin(app: &mut App) {
    app.save::<Walk>("moba.walk").replicate_for::<Walk, TeamOnly, _>(|walk| {
        let mut row = RouteRow { count: walk.route.len().min(ROUTE_POINTS_SHOWN) as u8, ..RouteRow::default() };
        for (shown, point) in row.points.chunks_exact_mut(2).zip(walk.route.iter().rev()) {
            shown.copy_from_slice(&[whole(point.0.into()), whole(point.1.into())]);
        }
        row
    });
}

/// On every unit but a structure.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Walk {
    /// The last point first.
    route: Vec<Point>,
    /// How its neighbours move it in the next tick.
    push: Point,
    dash_to: Point,
    /// Ticks of the dash that are left.
    dash_ticks: u32,
}

impl Walk {
    #[inline]
    pub fn is_under_way(&self) -> bool {
        !self.route.is_empty()
    }

    #[inline]
    pub fn is_dashing(&self) -> bool {
        self.dash_ticks > 0
    }

    pub fn go(&mut self, terrain: &Terrain, from: Point, to: Point) {
        terrain.plan(if self.is_dashing() { self.dash_to } else { from }, to, &mut self.route);
    }

    pub fn dash(&mut self, to: Point, ticks: u32) {
        *self = Self { dash_to: to, dash_ticks: ticks, ..Self::default() };
    }
}

/// Heads for a goal that may be moving, and plans anew only when it has moved far for its distance.
#[inline]
pub fn pursue(walk: &mut Mut<Walk>, terrain: &Terrain, from: Point, goal: Point) {
    let precision = if walk.route.len() > 1 { 3 * 3 } else { 8 * 8 };
    if walk.route.first().is_none_or(|end| end.distance_squared(goal) * precision > from.distance_squared(goal)) {
        walk.go(terrain, from, goal);
    }
}

#[inline]
pub fn halt(walk: &mut Mut<Walk>) {
    if walk.is_under_way() {
        walk.route.clear();
    }
}

pub fn walk(mut walkers: Query<(&Unit, &mut Body, &mut Walk, &Stats)>, rooms: Query<&Arena, Playing>) {
    for (unit, mut body, mut walk, stats) in &mut walkers {
        if !walk.is_under_way() && !walk.is_dashing() && walk.push == Point::ZERO {
            continue;
        }
        let Ok(arena) = rooms.get(unit.room) else { continue };
        let (terrain, mut at) = (&arena.map.terrain, body.at);
        if walk.is_dashing() {
            at = at + (walk.dash_to - at).scaled(1, walk.dash_ticks.into());
            walk.dash_ticks -= 1;
        } else if !body.is_stunned() {
            at = stride(&mut walk, terrain, at, stats.move_speed() / Milli::from(arena.data.tick_rate));
        }
        if walk.push != Point::ZERO {
            let push = std::mem::take(&mut walk.push);
            let slides = [push, Point(push.0, 0), Point(0, push.1)].map(|push| at + push);
            at = slides.into_iter().find(|to| terrain.is_clear(at, *to)).unwrap_or(at);
        }
        if body.at != at {
            body.at = at;
        }
    }
}

#[inline]
fn stride(walk: &mut Mut<Walk>, terrain: &Terrain, mut at: Point, mut length: Milli) -> Point {
    while let Some(&next) = walk.route.last() {
        let to = at.towards(next, length);
        // It has been pushed off its line. If only this step is blocked, rounding has made it graze a corner.
        if !terrain.is_clear(at, to) && !terrain.is_clear(at, next) {
            let goal = walk.route[0];
            walk.go(terrain, at, goal);
            return at;
        }
        if to != next {
            return to;
        }
        length -= at.distance(next);
        at = next;
        walk.route.pop();
    }
    at
}

/// Works out the pushes of the next tick.
pub fn jostle(rooms: Query<(&Field, &Arena), Playing>, mut walks: Query<&mut Walk>) {
    for (field, arena) in &rooms {
        let push_max = PUSH_SPEED_MAX / Milli::from(arena.data.tick_rate);
        for unit in field.units.iter().filter(|unit| unit.alive && !Kind::is_structure(unit.kind)) {
            let mut push = Point::ZERO;
            field.each_touching(unit.at, unit.radius - SLACK, |other| {
                let passes = unit.kind == Kind::HERO && other.kind != Kind::HERO && !Kind::is_structure(other.kind);
                if other.id != unit.id && !passes {
                    push = push + give_way(unit, other, &mut walks);
                }
            });
            if push != Point::ZERO {
                let mut walk = walks.get_mut(unit.entity).expect("it walks");
                if !walk.is_dashing() {
                    walk.push = Point::ZERO.towards(push, push_max);
                }
            }
        }
    }
}

/// A walker goes around what stands, and two of a kind each give half.
fn give_way(unit: &Presence, other: &Presence, walks: &mut Query<&mut Walk>) -> Point {
    let (mut away, touch) = (unit.at - other.at, unit.radius + other.radius);
    let overlap = touch - SLACK / 2 - away.length();
    if away == Point::ZERO {
        let slant = (unit.id + other.id) as i32 % 7 - 3;
        away = Point(slant, 2).scaled(if unit.id < other.id { ONE } else { -ONE }, 1);
    }
    let is_fixed = Kind::is_structure(other.kind) || (other.kind == Kind::HERO && unit.kind != Kind::HERO);
    let push = match (unit.walking, other.walking) {
        _ if is_fixed => away.with_length(overlap),
        (true, false) => away.with_length(overlap),
        (false, true) => return Point::ZERO,
        _ => away.with_length(overlap / 2),
    };
    if !unit.walking {
        return push;
    }
    let mut walk = walks.get_mut(unit.entity).expect("it walks");
    let (Some(&goal), Some(&next)) = (walk.route.first(), walk.route.last()) else { return push };
    let is_ahead = !other.walking || goal.distance_squared(other.at) <= goal.distance_squared(unit.at);
    if is_ahead && goal.is_within(touch, other.at) {
        // The goal is taken, and this is as near as it gets.
        walk.route.clear();
        return push;
    }
    let (heading, aside) = (next - unit.at, Point(-push.1, push.0));
    match aside.dot(heading) {
        _ if away.dot(heading) >= 0 => push,
        0 if (aside.1, aside.0) > (0, 0) => push + aside,
        1.. => push + aside,
        _ => push - aside,
    }
}
