//! Aliens: raids on colonies, which are fought a cycle at a time, and their hunt for ships, tick by tick.

use pulsegate::world::RoomWorld;
use pulsegate_wire::protocol::UnitId;

use super::colonies::{Colony, INTEGRITY_MAX, Settlement};
use super::epoch::{Epoch, OVERRUN};
use super::flight::{HULL_POINT, InZone, Vessel};
use super::index::{Due, Key};
use super::ledger::Flow;
use super::ships::{self, Ship};
use super::universe::{ROOM, Universe, capped};
use super::{contracts, industry, traders};
use crate::wire::{Point, StarId, drift};

pub const RAIDERS_MAX: u32 = 6;
/// An alien goes for ships within this many times its range.
const SIGHT_RANGES: u32 = 4;
/// A prowler leaves a zone that it finds empty, and looks this often.
const PATIENCE_SECONDS: u32 = 30;
/// The least that a colony loses each cycle once the galaxy is overrun.
const OVERRUN_DAMAGE: u32 = 100;

fn hostility(universe: &Universe) -> u32 {
    universe.of::<Epoch>(ROOM).hostility
}

pub fn next_raid(universe: &mut Universe) -> u32 {
    let gap = universe.data.rules.aliens.raid_gap;
    hostility(universe) + gap.div_ceil(2) + universe.roll(gap)
}

/// Somewhere at a distance from a point.
fn spawn(universe: &mut Universe, star: StarId, around: Point, distance: u32, hull: u32) -> UnitId {
    let [x, y] = [(); 2].map(|()| 2 * universe.roll(1000) as i32 - 999);
    let (at, hull) = (Point { x, y }.with_length(distance).to(around), hull.max(1).saturating_mul(HULL_POINT));
    universe.spawn((Vessel { star, at, hull, hull_max: hull, ..Vessel::default() }, InZone { star, alien: true }))
}

/// When a ship arrives in a zone.
pub fn maybe_prowl(universe: &mut Universe, star: StarId) {
    let (data, radius) = (universe.data.clone(), universe.atlas().star(star).radius);
    let rules = &data.rules.aliens;
    let is_wild = universe.first(Key::Alien(star)).or(universe.first(Key::Colony(star))).is_none();
    if is_wild && universe.roll(100) < rules.prowl_percent {
        let hull = rules.prowler_hull + 3 * rules.prowler_hull * hostility(universe) / OVERRUN;
        let prowler = spawn(universe, star, Point::default(), radius / 2, hull);
        universe.put(prowler, Due(universe.now + PATIENCE_SECONDS * universe.tick_rate));
    }
}

pub fn lose_interest(universe: &mut Universe, alien: UnitId) {
    match universe.first(Key::Flying(universe.of::<Vessel>(alien).star)) {
        Some(_) => universe.put(alien, Due(universe.now + PATIENCE_SECONDS * universe.tick_rate)),
        None => universe.despawn(alien),
    }
}

/// One tick of the aliens in a zone that has ships.
pub fn hunt(universe: &mut Universe, star: StarId) {
    let (data, radius, tick_rate) = (universe.data.clone(), universe.atlas().star(star).radius, universe.tick_rate);
    let rules = &data.rules.aliens;
    for unit in universe.all(Key::Alien(star)) {
        let mut alien = *universe.of::<Vessel>(unit);
        let is_seen = |(_, at): &(UnitId, Point)| at.is_within(alien.at, rules.range * SIGHT_RANGES);
        let prey = universe.nearest(Key::Flying(star), alien.at).filter(is_seen);
        let chased = prey.filter(|(_, at)| !at.is_within(alien.at, rules.range / 2));
        alien.target = prey.filter(|(_, at)| at.is_within(alien.at, rules.range)).map_or(0, |(ship, _)| ship);
        let wanted = chased.map_or_else(Point::default, |(_, at)| alien.at.to(at).with_length(rules.speed));
        (alien.at, alien.velocity) = drift(alien.at, alien.velocity, wanted, radius, tick_rate);
        *universe.edit::<Vessel>(unit) = alien;
        if alien.target != 0 && wound(universe, alien.target, rules.damage * HULL_POINT / tick_rate) {
            universe.destroy_all(Flow::Aliens, alien.target);
            ships::tow(universe, alien.target);
            let text = "Your ship was wrecked and its cargo lost. It has been towed to port.";
            universe.report(universe.owner(alien.target), true, |_| text.into());
        }
    }
}

/// Whether that is its end.
fn wound(universe: &mut Universe, unit: UnitId, damage: u32) -> bool {
    let vessel = universe.edit::<Vessel>(unit);
    vessel.hull = vessel.hull.saturating_sub(damage);
    vessel.hull == 0
}

pub fn shoot(universe: &mut Universe, alien: UnitId, damage: u32, ship: UnitId) {
    if wound(universe, alien, damage) {
        let (star, pilot) = (universe.of::<Vessel>(alien).star, universe.owner(ship));
        universe.despawn(alien);
        universe.edit::<Ship>(ship).kills += 1;
        universe.mint(Flow::Kills, pilot, universe.data.rules.aliens.kill_credits.into());
        contracts::count_kill(universe, pilot, star);
    }
}

/// A colony's cycle: its defences fire, and the aliens that are left strike back.
pub fn besiege(universe: &mut Universe, unit: UnitId) {
    let (data, hostility, settlement) = (universe.data.clone(), hostility(universe), *universe.of::<Settlement>(unit));
    let (&Colony { star, defence, next_raid: due, .. }, rules) = (universe.of(unit), &data.rules.aliens);
    let mut shots = if hostility < OVERRUN { defence.saturating_mul(HULL_POINT) } else { 0 };
    let mut strength = 0;
    for alien in universe.all(Key::Alien(star)) {
        let hull = universe.of::<Vessel>(alien).hull;
        match wound(universe, alien, shots) {
            true => universe.despawn(alien),
            false => strength += u64::from((hull - shots).div_ceil(HULL_POINT)),
        }
        shots = shots.saturating_sub(hull);
    }
    let least = if hostility == OVERRUN { OVERRUN_DAMAGE } else { 0 };
    let damage = capped((strength * u64::from(rules.siege_percent)).div_ceil(100)).max(least);
    let colony = universe.edit::<Colony>(unit);
    colony.integrity = match damage {
        0 => (colony.integrity + data.rules.colony.repair).min(INTEGRITY_MAX),
        _ => colony.integrity.saturating_sub(damage),
    };
    if colony.integrity == 0 {
        return fall(universe, unit, settlement);
    }
    let begins = strength == 0 && hostility >= due.min(OVERRUN);
    if begins {
        raid(universe, unit, star);
    }
    let raided = begins || strength > 0;
    if raided != settlement.raided {
        universe.put(unit, Settlement { raided, ..settlement });
        universe.report(settlement.owner, raided, |universe| match raided {
            true => format!("Aliens are raiding {}!", universe.star_name(star)),
            false => format!("The raid on {} is beaten off.", universe.star_name(star)),
        });
    }
}

fn raid(universe: &mut Universe, colony: UnitId, star: StarId) {
    let (data, hostility, dock) = (universe.data.clone(), hostility(universe), Point::of(universe.atlas().dock(star)));
    let rules = &data.rules.aliens;
    let strength = capped(u64::from(rules.raid_hull) * u64::from(hostility).pow(2) / u64::from(OVERRUN).pow(2));
    let raiders = strength.div_ceil(rules.prowler_hull).clamp(1, RAIDERS_MAX);
    for _ in 0..raiders {
        spawn(universe, star, dock, 2 * rules.range, strength / raiders);
    }
    universe.edit::<Colony>(colony).next_raid = next_raid(universe);
}

/// Credits that were set aside there go back. All goods there are lost, but for those in ships.
fn fall(universe: &mut Universe, colony: UnitId, Settlement { star, owner, .. }: Settlement) {
    universe.all(Key::Contract(star)).into_iter().for_each(|contract| contracts::withdraw(universe, contract));
    let depots = universe.all_between(Key::Depot(star, 0), Key::Depot(star, UnitId::MAX));
    for unit in [industry::jobs_at(universe, colony), universe.orders_at(star), depots].concat() {
        traders::ruin(universe, unit);
        universe.dissolve(unit, star);
    }
    traders::ruin(universe, colony);
    universe.despawn(colony);
    universe.all(Key::Alien(star)).into_iter().for_each(|alien| lose_interest(universe, alien));
    universe.edit::<Epoch>(ROOM).has_fallen = true;
    universe.notify(owner, colony, true, |universe| format!("{} has fallen to the aliens.", universe.star_name(star)));
}
