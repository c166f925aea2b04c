//! A bot pilot: fights what it meets, mines until it has a load, sells that, and moves on now and then.

use pulsegate::world::RoomWorld;
use pulsegate_wire::protocol::UnitId;

use crate::rules::aliens::RAIDERS_MAX;
use crate::rules::contracts::{self, Contract};
use crate::rules::flight::{self, Vessel};
use crate::rules::index::Key;
use crate::rules::ledger::Stock;
use crate::rules::universe::Universe;
use crate::rules::{markets, ships};
use crate::wire::{Deliver, Dock, Jump, Launch, POSITION_SCALE, Point, Side, StarId, Take, Trade, controls};

/// It moves on from a good zone at one thought in this many.
const WANDER_ODDS: u32 = 8;

pub fn think(universe: &mut Universe, me: UnitId) {
    let Ok((unit, ship)) = ships::of(universe, me) else { return };
    let (star, has_market) = (ship.star, universe.market(ship.star).is_ok());
    for contract in universe.all(Key::Contract(star)) {
        if is_worth_taking(universe, unit, universe.of(contract)) {
            _ = contracts::take(universe, me, Take { contract });
            _ = contracts::deliver(universe, me, Deliver { contract });
        }
    }
    if !ship.flying {
        for (good, amount) in universe.goods(unit).into_iter().filter(|_| has_market) {
            _ = markets::trade(universe, me, Trade { star, good, side: Side::Sell, amount: amount as i64, price: 1 });
        }
        _ = ships::launch(universe, me, Launch {});
    }
    let (atlas, wants_port) = (universe.atlas(), wants_port(universe, unit));
    let has_work = universe.first(Key::Alien(star)).is_some() || atlas.belts(star).next().is_some();
    let leaves = if wants_port { !has_market } else { !has_work || universe.roll(WANDER_ODDS) == 0 };
    if leaves && ship.jump.is_none() {
        let links = &atlas.links[star as usize];
        let ports: Vec<StarId> = links.iter().copied().filter(|star| universe.market(*star).is_ok()).collect();
        if let Some(star) = universe.pick(if wants_port && !ports.is_empty() { &ports } else { links }) {
            _ = ships::jump(universe, me, Jump { star });
        }
    }
}

/// A bounty that one raid can fulfil, or a delivery that is in its hold and pays the usual price.
fn is_worth_taking(universe: &Universe, ship: UnitId, &Contract { good, amount, reward, .. }: &Contract) -> bool {
    if good == 0 {
        return amount <= RAIDERS_MAX;
    }
    let amount = u64::from(amount);
    universe.of::<Stock>(ship).amount(good) >= amount && u64::from(reward) >= amount * universe.data.price(good)
}

fn wants_port(universe: &Universe, ship: UnitId) -> bool {
    let is_hurt = universe.get::<Vessel>(ship).is_some_and(|vessel| vessel.hull < vessel.hull_max / 3);
    is_hurt || universe.of::<Stock>(ship).total() >= u64::from(universe.data.rules.ship.hold / 4).max(1)
}

pub fn steer(universe: &mut Universe, ship: UnitId) {
    let (atlas, data, &Vessel { star, owner, at, .. }) = (universe.atlas(), universe.data.clone(), universe.of(ship));
    let (rules, dock) = (&data.rules.ship, Point::of(atlas.dock(star)));
    let (goal, near) = if wants_port(universe, ship) && universe.market(star).is_ok() {
        if at.is_within(dock, rules.reach) {
            _ = ships::dock(universe, owner, Dock {});
            return;
        }
        (dock, rules.reach)
    } else if let Some((_, alien)) = universe.nearest(Key::Alien(star), at) {
        (alien, rules.weapon_range)
    } else {
        (atlas.belts(star).next().map_or(at, |belt| Point::of((belt.x, belt.y))), rules.reach)
    };
    let way = at.to(goal);
    let thrust = controls::towards(way.x, way.y, near as i32 * POSITION_SCALE / 2);
    flight::steer(universe, ship, thrust | controls::FIRE | controls::MINE);
}
