//! A bot corporation. It tries what seems good and lets the rules refuse what it cannot do.

use pulsegate::world::RoomWorld;
use pulsegate_wire::protocol::UnitId;

use crate::rules::colonies::{self, Colony, Settlement};
use crate::rules::index::{Key, Kind};
use crate::rules::ledger::Depot;
use crate::rules::markets::{self, MarketOrder};
use crate::rules::science::{self, Science};
use crate::rules::universe::Universe;
use crate::rules::{contracts, hauls, industry, traders};
use crate::wire::{
    Assign, Build, Cancel, Code, GRADES, Good, Haul, Post, Produce, Research, Settle, Side, StarId, TASKS, Trade, good,
    item_of,
};

const COLONIES_WANTED: usize = 2;
/// Of a colony's people, by task.
const STAFF_PERCENTS: [u32; TASKS] = [40, 10, 10, 20, 20];
/// What it keeps of a resource and of anything else, for its own use.
const RESOURCE_RESERVE: u64 = 60;
const PRODUCT_RESERVE: u64 = 10;
/// The most of a good that it keeps on sale.
const SHELF_UNITS: u64 = 30;
/// It does what it does now and then at one thought in this many.
const WHIM_ODDS: u32 = 6;

pub fn think(universe: &mut Universe, me: UnitId) {
    if universe.of::<Science>(me).researching.is_none() {
        let codes: Vec<Code> = universe.data.technologies.keys().copied().collect();
        _ = codes.into_iter().find(|&technology| science::research(universe, me, Research { technology }).is_ok());
    }
    if universe.roll(WHIM_ODDS) == 0 {
        for unit in universe.all(Key::Owner(me, Kind::Order)) {
            _ = traders::cancel(universe, me, Cancel { unit });
        }
    }
    let colonies = universe.all(Key::Owner(me, Kind::Colony));
    for &colony in &colonies {
        staff(universe, me, colony, colonies.len() < COLONIES_WANTED);
        make(universe, me, colony);
        seek_help(universe, me, colony);
    }
    for depot in universe.all(Key::Owner(me, Kind::Depot)) {
        sell_surplus(universe, me, depot);
    }
    colonies.into_iter().for_each(|colony| stock_shelves(universe, me, colony));
}

/// Keeps some of each good on sale, at just over what any colony bids, so that it waits for a trader.
pub fn stock_shelves(universe: &mut Universe, me: UnitId, colony: UnitId) {
    if universe.has_older_rules() {
        return;
    }
    let (data, star) = (universe.data.clone(), universe.of::<Colony>(colony).star);
    for (good, held) in universe.stored(me, star).list() {
        if data.gear(good).is_none() && orders(universe, me, star, good).is_empty() {
            let price = (data.price(good) * u64::from(100 + data.rules.market.spread_percent) / 100 + 1) as i64;
            let amount = (held / 2).min(SHELF_UNITS) as i64;
            _ = markets::trade(universe, me, Trade { star, good, side: Side::Sell, amount, price });
        }
    }
}

fn staff(universe: &mut Universe, me: UnitId, colony: UnitId, expands: bool) {
    let (atlas, star) = (universe.atlas(), universe.of::<Colony>(colony).star);
    if let Some(star) = universe.pick(&atlas.links[star as usize]).filter(|_| expands) {
        _ = colonies::settle(universe, me, Settle { colony, star });
    }
    let state = universe.of::<Colony>(colony);
    let spare = state.idle().saturating_sub(if expands { universe.data.rules.colony.settlers } else { 0 });
    for (slot, (percent, assigned)) in (0..).zip(STAFF_PERCENTS.into_iter().zip(state.assigned)) {
        if let more @ 1.. = spare * percent / 100 {
            _ = colonies::assign(universe, me, Assign { colony, slot, people: (assigned + more).into() });
        }
    }
}

fn make(universe: &mut Universe, me: UnitId, colony: UnitId) {
    let data = universe.data.clone();
    if let Some(building) = universe.pick(&data.buildings.keys().copied().collect::<Vec<_>>()) {
        _ = industry::build(universe, me, Build { colony, building });
    }
    if industry::jobs_at(universe, colony).len() >= universe.of::<Colony>(colony).factories as usize {
        return;
    }
    let stock = universe.stored(me, universe.of::<Colony>(colony).star);
    let feasible = data.blueprints.values().filter_map(|plan| {
        let batches = plan.needs.iter().map(|&(item, units)| stock.of_item(item) / u64::from(units)).min()?;
        let is_known = plan.technology.is_none_or(|code| universe.of::<Science>(me).known.contains(&code));
        (is_known && batches > 0).then_some((plan.code, batches.min(5) as i64))
    });
    let feasible: Vec<_> = feasible.collect();
    if let Some((blueprint, batches)) = universe.pick(&feasible) {
        let grade = universe.roll(2 * GRADES as u32).saturating_sub(GRADES as u32) as u8;
        _ = industry::produce(universe, me, Produce { colony, blueprint, batches, grade });
    }
}

/// A bounty during a raid. Otherwise, now and then, a bid or a contract for the resource that it is shortest of.
fn seek_help(universe: &mut Universe, me: UnitId, colony: UnitId) {
    let (data, &Settlement { star, raided, .. }) = (universe.data.clone(), universe.of(colony));
    let has_contract = universe.first(Key::Contract(star)).is_some();
    if raided && !has_contract {
        let reward = 2 * i64::from(data.rules.aliens.kill_credits);
        _ = contracts::post(universe, me, Post { colony, good: 0, amount: 1, reward });
    }
    let scarcest = data.resources.values().min_by_key(|item| universe.stored(me, star).of_item(**item));
    let Some(good) = scarcest.map(|item| good(*item, 0)) else { return };
    let price = data.price(good) as i64;
    match universe.roll(2 * WHIM_ODDS) {
        0 if !has_contract => _ = contracts::post(universe, me, Post { colony, good, amount: 5, reward: 15 * price }),
        1 if !has_order(universe, me, star, good) => {
            for unit in orders(universe, me, star, good) {
                _ = traders::cancel(universe, me, Cancel { unit });
            }
            _ = markets::trade(universe, me, Trade { star, good, side: Side::Buy, amount: 20, price: price * 3 / 2 })
        }
        _ => {}
    }
}

fn orders(universe: &Universe, me: UnitId, star: StarId, good: Good) -> Vec<UnitId> {
    let is_it = |order: &MarketOrder| (order.star, order.good) == (star, good);
    universe.all(Key::Owner(me, Kind::Order)).into_iter().filter(|order| is_it(universe.of(*order))).collect()
}

/// Other than what is on its shelves.
fn has_order(universe: &Universe, me: UnitId, star: StarId, good: Good) -> bool {
    let (is_gear, usual) = (universe.data.gear(good).is_some(), universe.data.price(good));
    let is_shelved = |order: &MarketOrder| !is_gear && order.side == Side::Sell && u64::from(order.price) > usual;
    orders(universe, me, star, good).into_iter().any(|order| !is_shelved(universe.of(order)))
}

fn sell_surplus(universe: &mut Universe, me: UnitId, depot: UnitId) {
    let (data, atlas, star) = (universe.data.clone(), universe.atlas(), universe.of::<Depot>(depot).star);
    let Ok(market) = universe.market(star) else { return };
    let is_home = universe.owner(market) == me;
    for (good, held) in universe.goods(depot) {
        let item = &data.items[&item_of(good)];
        let reserve = match item.gear {
            None if is_home && item.resource => RESOURCE_RESERVE,
            None if is_home => PRODUCT_RESERVE,
            _ => 0,
        };
        let amount = held.saturating_sub(reserve).min(1000) as i64;
        if amount == 0 || has_order(universe, me, star, good) {
            continue;
        }
        if is_home && universe.roll(WHIM_ODDS) == 0 {
            let bid = |star: &StarId| universe.best_bid(universe.first(Key::Colony(*star))?, good);
            let better = atlas.links[star as usize].iter().copied().find(|to| bid(to) > bid(&star));
            if better.is_some_and(|to| hauls::haul(universe, me, Haul { from: star, to, good, amount }).is_ok()) {
                continue;
            }
        }
        // Gear is priced to wait for a pilot.
        let price = (data.price(good) * if item.gear.is_some() { 120 } else { 60 } / 100).max(1) as i64;
        _ = markets::trade(universe, me, Trade { star, good, side: Side::Sell, amount, price });
    }
}
