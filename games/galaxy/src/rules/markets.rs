//! Each colony's market: an order book for each good, in which the colony itself bids for what its people use.

use std::collections::{BTreeMap, VecDeque};

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{IndexEntry, Indexed, ModeApp, RoomWorld};
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::atlas::Plan;
use super::colonies::Colony;
use super::data::GalaxyData;
use super::generator::FULL;
use super::grants::{Gift, Means};
use super::index::{Index, Key, Kind, Owned};
use super::ledger::{Flow, Purse, Stock};
use super::universe::{GalaxyApp, Outcome, ROOM, Universe, capped, counted, ensure};
use crate::wire::{Code, Good, OrderRow, Side, StarId, Trade, Traded, item_of, refused};

/// One trader's in one market. A limit on the whole book would let a few traders shut the others out.
const ORDERS_MAX: usize = 32;
const HISTORY_PERIODS_MAX: usize = 24;
/// A colony's bid falls by this percentage with each lot that it has bought, for this many lots.
const STEP_PERCENT: u64 = 5;
const STEPS: u32 = 16;

pub fn plugin(app: &mut App) {
    app.save::<MarketOrder>("galaxy.order").save::<Demand>("galaxy.demand").save::<History>("galaxy.history");
    app.replicate_for::<MarketOrder, Owned, _>(|&MarketOrder { star, good, side, price, amount }| OrderRow {
        star,
        good,
        sells: side == Side::Sell,
        price,
        amount,
    });
    app.serve(trade);
}

/// Its unit holds the goods that it sells, or the credits that it buys with.
#[derive(Clone, Copy, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
pub struct MarketOrder {
    pub star: StarId,
    pub good: Good,
    pub side: Side,
    pub price: u32,
    pub amount: u32,
}

impl MarketOrder {
    /// If another trader fills it all at its price.
    pub fn gift(&self, data: &GalaxyData) -> Gift {
        let amount = u64::from(self.amount);
        Gift::of(self.side, amount * u64::from(self.price), amount * data.price(self.good))
    }
}

impl Indexed<Index> for MarketOrder {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        let rank = if self.side == Side::Sell { self.price } else { u32::MAX - self.price };
        entry.among(&mut index.0, Key::Book(self.star, self.good, self.side, rank));
    }
}

/// On a colony: what it has bought of each item and not used up yet, in thousandths of a unit.
#[derive(Default, Component, Serialize, Deserialize)]
pub struct Demand(BTreeMap<Code, u64>);

/// On a colony: see [`Book::history`](crate::wire::Book::history).
#[derive(Default, Component, Serialize, Deserialize)]
pub struct History(pub BTreeMap<Good, VecDeque<(u32, u32, u64)>>);

impl Universe<'_> {
    /// The colony whose market it is.
    pub fn market(&self, star: StarId) -> Outcome<UnitId> {
        self.first(Key::Colony(star)).ok_or_else(|| Refusal::new(refused::NO_MARKET, "That star has no colony."))
    }

    pub fn orders_at(&self, star: StarId) -> Vec<UnitId> {
        self.all_between(Key::Book(star, 0, Side::Buy, 0), Key::Book(star, Good::MAX, Side::Sell, u32::MAX))
    }

    /// From the best price, and at one price from the oldest.
    pub fn book(&self, star: StarId, good: Good, side: Side) -> impl Iterator<Item = (UnitId, MarketOrder)> {
        let filed = self.between(Key::Book(star, good, side, 0), Key::Book(star, good, side, u32::MAX));
        filed.map(|(_, unit)| (unit, *self.of::<MarketOrder>(unit)))
    }

    /// How much a place wants an item, up to [`FULL`]: a resource by its scarcity there, and any other by taste.
    fn want(&self, star: StarId, item: Code) -> u64 {
        if let Some((resource, _)) = self.data.resources.iter().find(|(_, code)| **code == item) {
            return (FULL - self.atlas().richness(star, resource)).into();
        }
        let place = u64::from(star) << 8 | u64::from(item);
        xxh3_64_with_seed(&place.to_le_bytes(), self.of::<Plan>(ROOM).seed) % u64::from(FULL + 1)
    }

    /// A colony's own bids as prices and units, from the best.
    pub fn demand(&self, colony: UnitId, good: Good) -> impl Iterator<Item = (u32, u32)> + use<> {
        let (item, star, lot) = (item_of(good), self.of::<Colony>(colony).star, self.data.items[&item_of(good)].demand);
        let bought = capped(self.of::<Demand>(colony).0.get(&item).map_or(0, |parts| parts.div_ceil(1000)));
        let spread = u64::from(self.data.rules.market.spread_percent);
        let top = self.data.price(good) * (100 - spread + 2 * spread * self.want(star, item) / u64::from(FULL));
        let price = move |step: u32| capped(top * (100 - STEP_PERCENT * u64::from(step)) / 10_000);
        let bids = (bought.checked_div(lot).unwrap_or(STEPS)..STEPS)
            .map(move |step| (price(step), lot.min((step + 1) * lot - bought)));
        bids.take_while(|(price, _)| *price > 0)
    }

    pub fn best_bid(&self, colony: UnitId, good: Good) -> Option<u32> {
        let traders = self.book(self.of::<Colony>(colony).star, good, Side::Buy).next().map(|(_, bid)| bid.price);
        traders.max(self.demand(colony, good).next().map(|(price, _)| price))
    }
}

pub fn trade(universe: &mut Universe, me: UnitId, Trade { star, good, side, amount, price }: Trade) -> Outcome<Traded> {
    let (amount, price) = (counted(amount, "amount")?, counted(price, "price")?);
    universe.data.check_good(good)?;
    let colony = universe.market(star)?;
    match side {
        Side::Buy => universe.check_credits(me, u64::from(amount) * u64::from(price))?,
        Side::Sell => universe.check_at_hand(me, star, good, amount.into())?,
    }
    let order = MarketOrder { star, good, side, price, amount };
    check_beside_own_orders(universe, me, order)?;
    let amount = within_means(universe, me, colony, order)?;
    let unit = universe.spawn_for(me, Kind::Order, MarketOrder { amount, ..order });
    if side == Side::Buy {
        universe.put(unit, Purse::default());
        universe.pay(me, unit, u64::from(amount) * u64::from(price));
    } else {
        universe.put(unit, Stock::default());
        universe.hand_over(me, star, unit, good, amount.into());
    }
    Ok(fill(universe, colony, unit))
}

fn check_beside_own_orders(universe: &Universe, me: UnitId, new: MarketOrder) -> Outcome<()> {
    let mine = universe.all(Key::Owner(me, Kind::Order));
    // Or a trader with nothing but depots could never empty one.
    if new.side == Side::Buy || !mine.is_empty() {
        universe.check_room_for_more(me)?;
    }
    let here = || mine.iter().map(|unit| universe.of::<MarketOrder>(*unit)).filter(|order| order.star == new.star);
    ensure(
        here().count() < ORDERS_MAX,
        Refusal::FULL,
        &format!("A trader has at most {ORDERS_MAX} orders in one market."),
    )?;
    // A trade with oneself costs nothing, and would paint any price on the chart.
    let crosses = |old: &MarketOrder| match (new.side, old.side) {
        (Side::Buy, Side::Sell) => new.price >= old.price,
        (Side::Sell, Side::Buy) => new.price <= old.price,
        _ => false,
    };
    let is_clear = !here().any(|old| old.good == new.good && crosses(old));
    ensure(is_clear, refused::OWN_ORDER, "That would meet an order of your own. Cancel it first.")
}

/// How many of an order's units [`fill`] may trade or leave waiting, without giving a grant away.
fn within_means(universe: &mut Universe, me: UnitId, colony: UnitId, order: MarketOrder) -> Outcome<u32> {
    let (mut means, mut amount) = (Means::of(universe, me), 0);
    let outcome = lots(universe, colony, order).into_iter().try_for_each(|(lot, may_be_a_gift)| {
        if may_be_a_gift {
            means.give(lot.gift(&universe.data))?;
        }
        amount += lot.amount;
        Ok::<(), Refusal>(())
    });
    match outcome {
        Err(why) if amount == 0 => return Err(why),
        Err(why) => universe.report(me, true, |_| format!("The rest of your order is dropped. {}", why.reason)),
        Ok(()) => {}
    }
    Ok(amount)
}

/// The deals that an order would make in turn, and last what would be left waiting for any trader. Each says whether a
/// person may gain by it.
fn lots(universe: &Universe, colony: UnitId, order: MarketOrder) -> Vec<(MarketOrder, bool)> {
    let (MarketOrder { star, good, price: limit, amount: mut left, .. }, sells) = (order, order.side == Side::Sell);
    let mut resting = universe.book(star, good, if sells { Side::Buy } else { Side::Sell }).peekable();
    let (mut colonys, mut lots) = (universe.demand(colony, good).filter(|_| sells).peekable(), Vec::new());
    let is_a_persons = |unit| universe.of::<Owned>(unit).account.is_some() || universe.has_older_rules();
    while left > 0 {
        let to_beat = resting.peek().map_or(0, |(_, bid)| bid.price);
        let better = colonys.next_if(|(price, _)| *price > to_beat).map(|(price, units)| (price, units, false));
        let best = better.or_else(|| resting.next().map(|(unit, it)| (it.price, it.amount, is_a_persons(unit))));
        let met = best.filter(|(price, ..)| if sells { *price >= limit } else { *price <= limit });
        let (price, units, may_be_a_gift) = met.unwrap_or((limit, left, true));
        lots.push((MarketOrder { price, amount: units.min(left), ..order }, may_be_a_gift));
        left = left.saturating_sub(units);
    }
    lots
}

/// Trades an order against the best offers for as long as they meet its price.
fn fill(universe: &mut Universe, colony: UnitId, unit: UnitId) -> Traded {
    let mut traded = Traded { order: Some(unit), ..Traded::default() };
    while let Some(&MarketOrder { star, good, side, price: limit, amount }) = universe.get::<MarketOrder>(unit) {
        let (other_side, sells) = if side == Side::Sell { (Side::Buy, true) } else { (Side::Sell, false) };
        let resting = universe.book(star, good, other_side).next().map(|(id, it)| (it.price, it.amount, Some(id)));
        let colonys = universe.demand(colony, good).next().filter(|_| sells).map(|(price, lot)| (price, lot, None));
        // The last of equals wins, so a trader's bid goes before the colony's.
        let best = [colonys, resting].into_iter().flatten().max_by_key(|(price, ..)| *price);
        let Some((price, offered, other)) =
            best.filter(|(price, ..)| if sells { *price >= limit } else { *price <= limit })
        else {
            return traded;
        };
        let units = amount.min(offered);
        let credits = u64::from(units) * u64::from(price);
        if let Some(other) = other {
            let (seller, buyer) = if sells { (unit, other) } else { (other, unit) };
            let (depot, waiter) = (universe.depot(universe.owner(buyer), star), universe.owner(other));
            let waiting = *universe.of::<MarketOrder>(other);
            universe.carry(seller, depot, good, units.into());
            universe.pay(buyer, universe.owner(seller), credits);
            reduce(universe, other, units);
            report_filled(universe, waiter, other, waiting);
        } else {
            universe.destroy(Flow::Demand, unit, good, units.into());
            universe.mint(Flow::Demand, universe.owner(unit), credits);
            *universe.edit::<Demand>(colony).0.entry(item_of(good)).or_default() += u64::from(units) * 1000;
        }
        if !sells {
            universe.pay(unit, universe.owner(unit), u64::from(units) * u64::from(limit - price));
        }
        reduce(universe, unit, units);
        record(universe, colony, good, price, units);
        (traded.amount, traded.credits) = (traded.amount + u64::from(units), traded.credits + credits);
    }
    Traded { order: None, ..traded }
}

fn reduce(universe: &mut Universe, unit: UnitId, units: u32) {
    let order = *universe.of::<MarketOrder>(unit);
    match order.amount - units {
        0 => universe.dissolve(unit, order.star),
        amount => universe.put(unit, MarketOrder { amount, ..order }),
    }
}

/// After a trade with a waiting order. One who is here can watch it shrink, and is told only of its end.
fn report_filled(universe: &mut Universe, owner: UnitId, unit: UnitId, order: MarketOrder) {
    let left = universe.get::<MarketOrder>(unit).map(|rest| rest.amount);
    let text = |universe: &mut Universe| {
        let (name, star, price) = (universe.data.name(order.good), universe.star_name(order.star), order.price);
        let (verb, goods) =
            if order.side == Side::Buy { ("buy", " The goods are in your depot there.") } else { ("sell", "") };
        let state = left.map_or("filled".into(), |left| format!("partly filled, with {left} to go"));
        format!("Your order to {verb} {name} for {price} credits each at {star} is {state}.{goods}")
    };
    match left {
        Some(_) => universe.note_if_away(owner, unit, text),
        None => universe.notify(owner, unit, false, text),
    }
}

fn record(universe: &mut Universe, colony: UnitId, good: Good, price: u32, units: u32) {
    let since = universe.now - universe.now % universe.map.history_ticks;
    let periods = universe.edit::<History>(colony).0.entry(good).or_default();
    let earlier = periods.pop_back_if(|(first_tick, ..)| *first_tick == since).map_or(0, |(.., units)| units);
    periods.push_back((since, price, earlier + u64::from(units)));
    if periods.len() > HISTORY_PERIODS_MAX {
        periods.pop_front();
    }
}

/// A colony's people use up what it has bought, which lets its bids rise again to the orders that wait.
pub fn consume(universe: &mut Universe, colony: UnitId) {
    let (data, &Colony { star, people, .. }) = (universe.data.clone(), universe.of(colony));
    if !universe.of::<Demand>(colony).0.is_empty() {
        universe.edit::<Demand>(colony).0.retain(|item, parts| {
            let lot = data.items.get(item).map_or(0, |item| u64::from(item.demand));
            let used = lot * u64::from(people) * u64::from(data.rules.market.appetite_percent) / 10;
            *parts = parts.saturating_sub(used);
            *parts > 0 && lot > 0
        });
    }
    let mut unmet = 0;
    for unit in universe.orders_at(star) {
        // Once one order of a good is left waiting, so are its dearer ones.
        let selling = universe.get::<MarketOrder>(unit).filter(|order| order.side == Side::Sell && order.good != unmet);
        let Some(&order) = selling else { continue };
        let (owner, traded) = (universe.owner(unit), fill(universe, colony, unit));
        if traded.amount > 0 {
            report_filled(universe, owner, unit, order);
        }
        if traded.order.is_some() {
            unmet = order.good;
        }
    }
}
