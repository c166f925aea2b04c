//! Ships in flight, tick by tick: thrust, fire, mining and the heat of it all.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{Audiences, IndexEntry, Indexed, ModeApp, RoomWorld, Seat};
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Audience;
use serde::{Deserialize, Serialize};

use super::atlas::{Atlas, deposits};
use super::heat::{self, Duty};
use super::index::{Index, Key, Kind, zone_audience};
use super::ledger::{Flow, Stock};
use super::ships::{self, Ship};
use super::traders::Trader;
use super::universe::{Universe, capped};
use super::{aliens, bots};
use crate::wire::{Code, GearKind, HARDPOINTS, Point, StarId, VesselRow, controls, drift, good, thrust};

/// Hull is counted in this many parts of a point.
pub const HULL_POINT: u32 = 1000;
/// A ship waits for late inputs for this part of a second, with its gear still at work. Then it coasts.
const HELD_PER_SECOND: u32 = 4;

pub fn plugin(app: &mut App) {
    app.save::<Vessel>("galaxy.vessel").save::<InZone>("galaxy.in_zone");
    app.replicate_for::<Vessel, InZone, _>(|&Vessel { star, owner, at, velocity, hull, hull_max, target, mining }| {
        let (hull, hull_max) = (hull.div_ceil(HULL_POINT), hull_max.div_ceil(HULL_POINT));
        VesselRow { star, owner, x: at.x, y: at.y, vx: velocity.x, vy: velocity.y, hull, hull_max, target, mining }
    });
}

/// On a ship in flight and on an alien. See [`VesselRow`].
#[derive(Clone, Copy, Default, PartialEq, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Vessel {
    pub star: StarId,
    pub owner: UnitId,
    pub at: Point,
    pub velocity: Point,
    /// In parts of a [`HULL_POINT`].
    pub hull: u32,
    pub hull_max: u32,
    pub target: UnitId,
    pub mining: bool,
}

#[derive(Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
pub struct InZone {
    pub star: StarId,
    pub alien: bool,
}

impl Indexed<Index> for InZone {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.0, if self.alien { Key::Alien(self.star) } else { Key::Flying(self.star) });
    }
}

impl Audiences for InZone {
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        std::iter::once(zone_audience(self.star))
    }
}

impl Universe<'_> {
    /// Of the vessels under a key.
    pub fn nearest(&self, key: Key, to: Point) -> Option<(UnitId, Point)> {
        let vessels = self.between(key, key).map(|(_, unit)| (unit, self.of::<Vessel>(unit).at));
        vessels.min_by_key(|(_, at)| at.to(to).length())
    }
}

pub fn fly(universe: &mut Universe) {
    take_inputs(universe);
    let mut zones = Vec::new();
    for unit in universe.all_between(Key::Flying(0), Key::Flying(StarId::MAX)) {
        zones.push(universe.of::<Ship>(unit).star);
        fly_ship(universe, unit);
    }
    zones.dedup();
    zones.into_iter().for_each(|star| aliens::hunt(universe, star));
}

fn take_inputs(universe: &mut Universe) {
    for (seat, input) in universe.room().inputs().to_vec() {
        let me = universe.trader_of(universe.get::<Seat>(seat).and_then(Seat::account));
        let ship = me.and_then(|me| universe.first(Key::Owner(me, Kind::Ship)));
        if let Some(unit) = ship.filter(|unit| universe.of::<Ship>(*unit).flying) {
            steer(universe, unit, input.controls);
        }
    }
}

/// Takes one input's step.
pub fn steer(universe: &mut Universe, unit: UnitId, controls: u32) {
    let (now, ship) = (universe.now, universe.edit::<Ship>(unit));
    (ship.controls, ship.input_tick) = (controls, now);
    if controls != 0 {
        ship.steered_tick = now;
    }
    step(universe, unit, controls);
}

fn step(universe: &mut Universe, unit: UnitId, controls: u32) {
    let (&Ship { star, speed, .. }, tick_rate) = (universe.of(unit), universe.tick_rate);
    let (radius, vessel) = (universe.atlas().star(star).radius, universe.edit::<Vessel>(unit));
    (vessel.at, vessel.velocity) = drift(vessel.at, vessel.velocity, thrust(controls, speed), radius, tick_rate);
}

fn fly_ship(universe: &mut Universe, unit: UnitId) {
    let owner = universe.owner(unit);
    if let Some(bot) = universe.of::<Trader>(owner).bot {
        bots::steer(universe, unit, bot);
    }
    let (ship, now) = (*universe.of::<Ship>(unit), universe.now);
    match ship.jump {
        _ if !ship.flying => {}
        Some((tick, star)) if tick <= now => ships::arrive(universe, unit, star),
        None if now - ship.steered_tick >= universe.data.tow_ticks => {
            ships::tow(universe, unit);
            universe.report(owner, false, |_| "Your ship lay idle, and has been towed to port.".into());
        }
        _ if now - ship.input_tick <= universe.tick_rate / HELD_PER_SECOND => work(universe, unit, ship, ship.controls),
        _ => {
            step(universe, unit, 0);
            work(universe, unit, ship, 0);
        }
    }
}

fn work(universe: &mut Universe, unit: UnitId, mut ship: Ship, pressed: u32) {
    let (data, atlas, tick_rate) = (universe.data.clone(), universe.atlas(), universe.tick_rate);
    let (rules, mut vessel, holds) = (&data.rules.ship, *universe.of::<Vessel>(unit), |control| pressed & control != 0);
    let prey = universe.nearest(Key::Alien(ship.star), vessel.at);
    let target = prey.filter(|(_, at)| holds(controls::FIRE) && at.is_within(vessel.at, rules.weapon_range));
    let has_room = universe.of::<Stock>(unit).total() < rules.hold.into();
    let ores = if holds(controls::MINE) && has_room { ores_in_reach(universe, &atlas, &vessel) } else { Vec::new() };
    let duty = Duty {
        thrusts: thrust(pressed, ship.speed) != Point::default(),
        fires: target.is_some(),
        mines: !ores.is_empty(),
        mends: vessel.hull < vessel.hull_max,
    };

    // In thousandths, by kind of gear.
    let (mut power, mut made, mut shed) = ([0; 5], [0; HARDPOINTS], [0; HARDPOINTS]);
    ship.rate_gear(&data);
    for (at, gear, given) in ship.powers(&data) {
        if duty.uses(gear) {
            power[gear.kind as usize] += given;
            made[at] = gear.heat;
            shed[at] = if gear.kind == GearKind::Radiator { capped(given / 1000) } else { 0 };
        }
    }
    heat::flow(&mut ship.heat, made, shed, rules, tick_rate);
    let power = |kind: GearKind| power[kind as usize];

    let mended = capped(power(GearKind::Shield) / u64::from(60 * tick_rate));
    vessel.hull = vessel.hull.saturating_add(mended).min(vessel.hull_max);
    vessel.target = target.filter(|_| power(GearKind::Weapon) > 0).map_or(0, |(alien, _)| alien);
    vessel.mining = power(GearKind::Miner) > 0;
    let richest = ores.iter().map(|(_, richness)| *richness).max().unwrap_or(0);
    ship.mined += power(GearKind::Miner) * u64::from(richest);
    let unit_of_ore = 1000 * 1000 * u64::from(60 * tick_rate);
    let strikes_ore = ship.mined >= unit_of_ore;
    ship.mined %= unit_of_ore;
    (*universe.edit::<Ship>(unit), *universe.edit::<Vessel>(unit)) = (ship, vessel);
    if strikes_ore {
        mine(universe, unit, &ores);
    }
    if vessel.target != 0 {
        aliens::shoot(universe, vessel.target, capped(power(GearKind::Weapon)) / tick_rate, unit);
    }
}

/// Those of the first belt in reach.
fn ores_in_reach(universe: &Universe, atlas: &Atlas, vessel: &Vessel) -> Vec<(Code, u32)> {
    let (rules, mut belts) = (&universe.data.rules, atlas.belts(vessel.star));
    let belt = belts.find(|belt| vessel.at.is_within(Point::of((belt.x, belt.y)), belt.radius + rules.ship.reach));
    let ores = belt.into_iter().flat_map(|belt| deposits(&universe.data, belt));
    ores.map(|(item, richness)| (item, richness.max(rules.colony.richness_min))).collect()
}

/// One unit, of a resource drawn by richness.
fn mine(universe: &mut Universe, ship: UnitId, ores: &[(Code, u32)]) {
    let mut drawn = universe.roll(ores.iter().map(|(_, richness)| richness).sum());
    for &(item, richness) in ores {
        match drawn.checked_sub(richness) {
            Some(rest) => drawn = rest,
            None => return universe.create(Flow::Mining, ship, good(item, 0), 1),
        }
    }
}
