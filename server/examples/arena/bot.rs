//! A bot. It sees only what a player sees, takes a moment to react, and misses now and then.

use std::f32::consts::TAU;

use pulsegate::physics::Ray;
use pulsegate::physics::rapier2d::parry::query::RayCast;
use pulsegate::physics::rapier2d::prelude::Aabb;
use pulsegate::prelude::*;

use crate::data::{Field, RADIUS, Wall};
use crate::rules::{FULL_HP, Kind, MEDKIT};
use crate::wire::{BagRow, BodyRow, LootRow, Pad};

/// How many ways it tries when it looks for a free one.
const WAYS: u8 = 16;
const FEELER: f32 = 2.5;
/// A bot thinks ten times a second.
const REACTION_THOUGHTS: u32 = 7;

pub struct Bot {
    seat: UnitId,
    field: Field,
    /// A little thicker than they are, so that it keeps off their corners.
    walls: Vec<Aabb>,
    dice: u64,
    /// Its worst aim, in radians. It differs from bot to bot.
    shake: f32,
    /// Whom it is after, and for how many thoughts.
    prey: (UnitId, u32),
    /// Where it goes when there is nothing to do.
    goal: Vec2,
    /// To which side it circles its prey: 1 or -1.
    side: f32,
    last: Pad,
}

impl Bot {
    pub fn new(start: Start) -> serde_json::Result<Self> {
        let field: Field = start.read_briefing()?;
        let bounds = |wall: &Wall| {
            Aabb::from_half_extents(Vec2::new(wall.x, wall.y), Vec2::new(wall.width, wall.height) / 2.0 + RADIUS / 2.0)
        };
        let walls = field.map.walls.iter().map(bounds).collect();
        let (seat, dice, shake) = (start.seat, start.seed, 0.22 + (start.seed % 8) as f32 * 0.03);
        Ok(Self { seat, field, walls, dice, shake, prey: (0, 0), goal: Vec2::ZERO, side: 1.0, last: Pad::default() })
    }

    /// From -1 to 1.
    fn roll(&mut self) -> f32 {
        self.dice = self.dice.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.dice >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    /// How much of the straight way is free of walls, from 0 to 1.
    fn clearance(&self, from: Vec2, to: Vec2) -> f32 {
        let ray = Ray::new(from, to - from);
        self.walls.iter().filter_map(|wall| wall.cast_local_ray(&ray, 1.0, true)).fold(1.0, f32::min)
    }

    /// The nearest of these that is in plain sight.
    fn nearest(&self, from: Vec2, places: impl Iterator<Item = (UnitId, Vec2)>) -> Option<(UnitId, Vec2)> {
        let seen = places.filter(|(_, at)| at.distance(from) < self.field.sight && self.clearance(from, *at) == 1.0);
        seen.min_by(|(_, a), (_, b)| a.distance(from).total_cmp(&b.distance(from)))
    }

    /// The free way that is closest to `wish`. It prefers the way that it is going, and so follows a wall to its end.
    fn steer(&self, from: Vec2, wish: Vec2) -> Vec2 {
        let worth = |way: Vec2| {
            way.dot(wish.normalize_or_zero() + 0.6 * self.last.stick) + 3.0 * self.clearance(from, from + way * FEELER)
        };
        let ways = (0..WAYS).map(|way| Vec2::from_angle(f32::from(way) * TAU / f32::from(WAYS)));
        ways.map(|way| (way, worth(way))).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(wish, |(way, _)| way)
    }

    /// Circles the prey at a distance that suits the weapon.
    fn fight(&mut self, prey: UnitId, way: Vec2, bag: &BagRow, pad: &mut Pad) -> Vec2 {
        let (weapons, distance) = (&self.field.rules.weapons, way.length());
        let weapon = (1..4).rev().find(|it| bag.items[*it] > 0 && distance < 0.8 * weapons[*it].range).unwrap_or(0);
        let range = weapons[weapon].range;
        self.prey = (prey, if self.prey.0 == prey { self.prey.1 + 1 } else { self.prey.1 / 2 });
        if self.roll() > 0.8 {
            self.side = -self.side;
        }
        (pad.weapon, pad.aim) = (weapon as u8, way.to_angle() + self.shake * self.roll());
        // It fires in bursts, which gives its prey a chance.
        pad.fire = self.prey.1 % (3 * REACTION_THOUGHTS) >= REACTION_THOUGHTS && distance < range;
        pad.dash = self.roll() > 0.95;
        let forward = way.normalize_or_zero();
        forward * (distance - range / 2.0).clamp(-1.0, 1.5) + forward.perp() * self.side
    }

    fn roam(&mut self, from: Vec2) -> Vec2 {
        if from.distance(self.goal) < 3.0 || self.roll() > 0.96 {
            self.goal = Vec2::new(self.roll() * self.field.map.width, self.roll() * self.field.map.height) * 0.4;
        }
        self.goal - from
    }
}

impl TypedBrain for Bot {
    type Input = Pad;

    fn decide(&mut self, frame: &Frame) -> Pad {
        let me = frame.row::<BodyRow>(self.seat).filter(|me| me.hp > 0);
        let Some((me, bag)) = me.zip(frame.row::<BagRow>(self.seat)) else { return Pad::default() };
        let [enemy, chest] = [Kind::Fighter, Kind::Crate].map(|kind| {
            let others = frame.rows::<BodyRow>().filter(|(id, it)| *id != self.seat && it.hp > 0);
            self.nearest(me.at, others.filter(|(_, it)| it.kind == kind as u8).map(|(id, it)| (id, it.at)))
        });
        let loot = self.nearest(me.at, frame.rows::<LootRow>().map(|(id, loot)| (id, loot.at)));
        let is_armed = bag.items[1..].iter().any(|ammo| *ammo > 0);

        let mut pad = Pad { heal: me.hp <= FULL_HP / 2 && bag.items[MEDKIT] > 0, ..Pad::default() };
        let wish = if let Some((prey, at)) = enemy {
            let wish = self.fight(prey, at - me.at, &bag, &mut pad);
            loot.map(|(_, at)| at - me.at).filter(|way| way.length() < 4.0).unwrap_or(wish)
        } else {
            let chest = chest.filter(|(_, at)| !is_armed && loot.is_none() && at.distance(me.at) < 8.0);
            let wish = loot.or(chest).map_or_else(|| self.roam(me.at), |(_, at)| at - me.at);
            (self.prey, pad.aim, pad.fire) = ((0, 0), wish.to_angle(), chest.is_some());
            wish
        };
        pad.stick = self.steer(me.at, wish);
        self.last = pad;
        pad
    }
}
