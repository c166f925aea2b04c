//! A pilot's ship: enlisting, fitting and loading it, and its way in and out of zones.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, RoomWorld, Seat};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};

use super::colonies::Colony;
use super::data::GalaxyData;
use super::epoch::Epoch;
use super::flight::{HULL_POINT, InZone, Vessel};
use super::heat::{DEGREE, performance};
use super::index::{Key, Kind, Owned};
use super::ledger::{Flow, Stock};
use super::traders::{self, Trader};
use super::universe::{GalaxyApp, Outcome, ROOM, Universe, capped, counted, ensure, no_such};
use super::{aliens, naming};
use crate::wire::{
    Dock, Enlist, Fit, Gear, GearKind, Good, HARDPOINTS, Jump, Launch, Load, Made, Point, ShipRow, StarId, good,
    grade_of, item_of, refused,
};

/// How far a ship is towed to find a colony.
const TOW_LINKS_MAX: u32 = 12;

pub fn plugin(app: &mut App) {
    app.save::<Ship>("galaxy.ship").replicate_for::<Ship, Owned, _>(Ship::row);
    app.serve_anyone(enlist).serve(launch).serve(dock).serve(jump).serve(load).serve(fit);
}

#[derive(Clone, Copy, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Ship {
    pub star: StarId,
    pub flying: bool,
    pub gear: [Good; HARDPOINTS],
    /// In parts of a [`DEGREE`].
    pub heat: [u32; HARDPOINTS],
    pub performance: [u32; HARDPOINTS],
    pub speed: u32,
    /// When it leaves, and for where.
    pub jump: Option<(u32, StarId)>,
    pub kills: u32,
    /// The last input, and its tick.
    pub controls: u32,
    pub input_tick: u32,
    /// When a control was last pressed.
    pub steered_tick: u32,
    /// Towards the next unit.
    pub mined: u64,
}

impl Ship {
    fn row(&self) -> ShipRow {
        let &Self { star, gear, performance, speed, kills, .. } = self;
        let ((jump_tick, jump_star), degrees) = (self.jump.unwrap_or_default(), self.heat.map(|heat| heat / DEGREE));
        ShipRow { star, docked: !self.flying, gear, degrees, performance, speed, jump_tick, jump_star, kills }
    }

    /// Brings its performance and its speed in line with its heat.
    pub fn rate_gear(&mut self, data: &GalaxyData) {
        let rate = |at: usize| data.gear(self.gear[at]).map_or(0, |it| performance(&it.curve, self.heat[at] / DEGREE));
        self.performance = std::array::from_fn(rate);
        let engines = self.powers(data).filter(|(_, gear, _)| gear.kind == GearKind::Engine);
        self.speed = data.rules.ship.speed + capped(engines.map(|(.., power)| power).sum::<u64>() / 1000);
    }

    /// Each hardpoint that has gear, with that gear and the power that it would give now, in thousandths.
    pub fn powers<'a>(&'a self, data: &'a GalaxyData) -> impl Iterator<Item = (usize, &'a Gear, u64)> {
        self.gear.into_iter().enumerate().filter_map(|(at, good)| {
            let (gear, grade) = (data.gear(good)?, &data.rules.grades[grade_of(good)]);
            Some((at, gear, u64::from(gear.power) * u64::from(self.performance[at] * grade.worth_percent) / 10))
        })
    }
}

pub fn of(universe: &Universe, me: UnitId) -> Outcome<(UnitId, Ship)> {
    let ship = universe.first(Key::Owner(me, Kind::Ship)).map(|unit| (unit, *universe.of::<Ship>(unit)));
    ship.ok_or_else(|| Refusal::new(refused::NEWCOMER, "Enlist as a pilot first."))
}

pub fn docked(universe: &Universe, me: UnitId) -> Outcome<(UnitId, StarId)> {
    let (unit, ship) = of(universe, me)?;
    ensure(!ship.flying, refused::NOT_DOCKED, "Dock first.").map(|()| (unit, ship.star))
}

fn flying(universe: &Universe, me: UnitId) -> Outcome<(UnitId, StarId)> {
    let (unit, ship) = of(universe, me)?;
    ensure(ship.flying, refused::NOT_FLYING, "Launch first.").map(|()| (unit, ship.star))
}

impl Universe<'_> {
    fn ship_docked_at(&self, me: UnitId, star: StarId) -> Option<UnitId> {
        let is_here = |ship: &Ship| !ship.flying && ship.star == star;
        self.first(Key::Owner(me, Kind::Ship)).filter(|ship| is_here(self.of(*ship)))
    }

    /// Whether a trader has goods at a star, in its depot and its docked ship together.
    pub fn check_at_hand(&self, me: UnitId, star: StarId, good: Good, amount: u64) -> Outcome<()> {
        let aboard = self.ship_docked_at(me, star).map_or(0, |ship| self.of::<Stock>(ship).amount(good));
        self.check_goods(item_of(good), self.stored(me, star).amount(good) + aboard, amount)
    }

    /// Moves goods that are at hand, those of the depot first.
    pub fn hand_over(&mut self, me: UnitId, star: StarId, to: UnitId, good: Good, mut amount: u64) {
        for from in [self.first(Key::Depot(star, me)), self.ship_docked_at(me, star)].into_iter().flatten() {
            let share = self.of::<Stock>(from).amount(good).min(amount);
            self.carry(from, to, good, share);
            amount -= share;
        }
    }
}

fn enlist(universe: &mut Universe, seat: &Seat, _: Enlist) -> Outcome<Made> {
    commission(universe, Trader::person(seat, seat.name.clone()))
}

pub fn commission(universe: &mut Universe, trader: Trader) -> Outcome<Made> {
    let (data, stars) = (universe.data.clone(), universe.of::<Epoch>(ROOM).stars);
    let has_ship = universe.trader_of(trader.account).is_some_and(|me| of(universe, me).is_ok());
    ensure(!has_ship, refused::ALREADY_DONE, "You have a ship.")?;
    let name = naming::pilot_name(universe, &trader.name, trader.account);
    let me = traders::register(universe, Trader { name, ..trader })?;
    let rolled = universe.roll(stars);
    let port = universe.first(Key::Owner(me, Kind::Colony)).or_else(|| universe.colony_from(rolled));
    let star = port.map_or(rolled, |colony| universe.of::<Colony>(colony).star);
    let unit = universe.spawn_for(me, Kind::Ship, (Ship::default(), Stock::default()));
    universe.mint(Flow::Grant, me, data.rules.ship.credits.into());
    let depot = universe.depot(me, star);
    for (hardpoint, item) in data.first_gear.iter().enumerate().filter(|(_, item)| **item != 0) {
        universe.create(Flow::Grant, depot, good(*item, 0), 1);
        universe.swap_gear(unit, hardpoint, depot, good(*item, 0));
    }
    berth(universe, unit, star);
    traders::appraise(universe, me);
    Ok(Made { unit })
}

/// Docks a ship, cold and whole.
fn berth(universe: &mut Universe, unit: UnitId, star: StarId) {
    let &Ship { gear, kills, star: from, .. } = universe.of(unit);
    let mut ship = Ship { star, gear, kills, ..Ship::default() };
    ship.rate_gear(&universe.data);
    universe.strip::<(Vessel, InZone)>(unit);
    universe.put(unit, ship);
    if star != from {
        follow(universe, unit, star);
    }
}

fn follow(universe: &mut Universe, ship: UnitId, star: StarId) {
    if let Some(seat) = universe.seat_of(universe.owner(ship)) {
        traders::watch_from(universe, seat, Some(star));
    }
}

/// Takes a ship to the nearest colony, or parks it where it is if none is near.
pub fn tow(universe: &mut Universe, unit: UnitId) {
    let from = universe.of::<Ship>(unit).star;
    let mut nearby = universe.atlas().nearby(from, TOW_LINKS_MAX).into_iter().map(|(star, _)| star);
    let port = nearby.find(|star| universe.first(Key::Colony(*star)).is_some());
    berth(universe, unit, port.unwrap_or(from));
}

fn enter(universe: &mut Universe, unit: UnitId, star: StarId, at: Point, hull: u32) {
    let (now, owner, hull_max) = (universe.now, universe.owner(unit), universe.data.rules.ship.hull * HULL_POINT);
    let ship = universe.edit::<Ship>(unit);
    (ship.star, ship.flying, ship.jump, ship.controls, ship.steered_tick) = (star, true, None, 0, now);
    let vessel = Vessel { star, owner, at, hull: hull.min(hull_max), hull_max, ..Vessel::default() };
    universe.put(unit, (vessel, InZone { star, alien: false }));
    follow(universe, unit, star);
}

pub fn launch(universe: &mut Universe, me: UnitId, _: Launch) -> Outcome<Empty> {
    let (unit, star) = docked(universe, me)?;
    let dock = Point::of(universe.atlas().dock(star));
    enter(universe, unit, star, dock, u32::MAX);
    Ok(Empty {})
}

pub fn dock(universe: &mut Universe, me: UnitId, _: Dock) -> Outcome<Empty> {
    let (unit, star) = flying(universe, me)?;
    universe.market(star)?;
    let dock = Point::of(universe.atlas().dock(star));
    let is_near = universe.of::<Vessel>(unit).at.is_within(dock, universe.data.rules.ship.reach);
    ensure(is_near, refused::TOO_FAR, "Fly closer to the dock.")?;
    berth(universe, unit, star);
    Ok(Empty {})
}

pub fn jump(universe: &mut Universe, me: UnitId, Jump { star }: Jump) -> Outcome<Empty> {
    let (unit, from) = flying(universe, me)?;
    ensure(universe.atlas().are_linked(from, star), refused::TOO_FAR, "A ship only jumps to a linked star.")?;
    let tick = universe.now + universe.data.jump_ticks;
    universe.edit::<Ship>(unit).jump = Some((tick, star));
    Ok(Empty {})
}

/// Ends a jump, on the side of the zone that faces the star it came from.
pub fn arrive(universe: &mut Universe, unit: UnitId, star: StarId) {
    let (atlas, &Vessel { star: from, hull, .. }) = (universe.atlas(), universe.of(unit));
    let (here, there) = (atlas.star(star), atlas.star(from));
    let at = Point { x: there.x - here.x, y: there.y - here.y }.with_length(here.radius * 3 / 4);
    enter(universe, unit, star, at, hull);
    aliens::maybe_prowl(universe, star);
}

fn load(universe: &mut Universe, me: UnitId, Load { good, amount, aboard }: Load) -> Outcome<Empty> {
    let ((ship, star), amount) = (docked(universe, me)?, u64::from(counted(amount, "amount")?));
    universe.data.check_good(good)?;
    universe.market(star)?;
    let (hold, capacity) = (universe.of::<Stock>(ship), universe.data.rules.ship.hold);
    universe.check_goods(item_of(good), if aboard { universe.stored(me, star) } else { hold }.amount(good), amount)?;
    match aboard {
        true => ensure(
            hold.total() + amount <= capacity.into(),
            Refusal::FULL,
            &format!("The hold takes {capacity} units."),
        )?,
        false => universe.check_room_for_more(me)?,
    }
    let depot = universe.depot(me, star);
    let (from, to) = if aboard { (depot, ship) } else { (ship, depot) };
    universe.carry(from, to, good, amount);
    Ok(Empty {})
}

fn fit(universe: &mut Universe, me: UnitId, Fit { hardpoint, good }: Fit) -> Outcome<Empty> {
    let ((ship, star), hardpoint) = (docked(universe, me)?, usize::from(hardpoint));
    ensure(hardpoint < HARDPOINTS, Refusal::NOT_FOUND, "There is no such hardpoint.")?;
    universe.market(star)?;
    if good != 0 {
        universe.data.gear(good).ok_or_else(|| no_such("gear"))?;
        universe.check_at_hand(me, star, good, 1)?;
    }
    universe.check_room_for_more(me)?;
    let depot = universe.depot(me, star);
    universe.hand_over(me, star, depot, good, (good != 0).into());
    universe.swap_gear(ship, hardpoint, depot, good);
    berth(universe, ship, star);
    Ok(Empty {})
}
