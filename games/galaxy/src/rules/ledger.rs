//! Money and goods. All credits lie in a [`Purse`], and all goods in a [`Stock`] or on a hardpoint. They only move
//! between those, or through a named [`Flow`] that the [`Ledger`] counts.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{IndexEntry, Indexed, ModeApp, RoomWorld, Units};
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};

use super::index::{Index, Key, Kind, Owned};
use super::ships::Ship;
use super::traders::Trader;
use super::universe::{Outcome, ROOM, Universe, capped};
use crate::wire::{Code, DepotRow, GOODS, GRADES, Good, PurseRow, StarId, StockRow, good, refused};

const BILLION: u64 = 1_000_000_000;

pub fn plugin(app: &mut App) {
    app.save::<Purse>("galaxy.purse").save::<Stock>("galaxy.stock");
    app.save::<Depot>("galaxy.depot").save::<Ledger>("galaxy.ledger");
    app.replicate_for::<Purse, Trader, _>(|purse| PurseRow {
        billions: capped(purse.0 / BILLION),
        credits: (purse.0 % BILLION) as u32,
    });
    app.replicate_for::<Depot, Owned, _>(|depot| DepotRow { star: depot.star });
    app.replicate_for::<Stock, Owned, _>(|stock| {
        let mut amounts = vec![0; GOODS];
        stock.0.iter().for_each(|(good, amount)| amounts[usize::from(*good)] = capped(*amount));
        StockRow { amounts }
    });
}

#[derive(Default, Component, Serialize, Deserialize)]
pub struct Purse(u64);

/// Holds no zeros.
#[derive(Default, Component, Serialize, Deserialize)]
pub struct Stock(BTreeMap<Good, u64>);

#[derive(Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
pub struct Depot {
    pub star: StarId,
    trader: UnitId,
}

impl Indexed<Index> for Depot {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.0, Key::Depot(self.star, self.trader));
    }
}

/// Every way in which credits or goods enter or leave the galaxy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    /// What a new corporation or pilot is given.
    Grant,
    /// Resources enter, gathered by colonies' people.
    Gathering,
    /// Resources enter, mined by ships from belts.
    Mining,
    /// Ingredients leave, and products enter.
    Production,
    /// Goods leave, and colonies' payments enter.
    Demand,
    /// Credits enter for each alien that is killed.
    Kills,
    /// The credits and goods that buildings cost leave.
    Construction,
    /// What a further colony costs leaves.
    Settling,
    /// The fees for hauls leave.
    Freight,
    /// The goods in fallen colonies and wrecked ships leave.
    Aliens,
    /// What is left at the end of an epoch, or of an account.
    Forfeit,
}

/// On the room: what has entered by each flow in this epoch, less what has left by it.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// By flow. Negative where more has left than entered.
    pub credits: BTreeMap<Flow, i64>,
    /// Units, by flow and then by good. Negative where more has left than entered.
    pub goods: BTreeMap<Flow, BTreeMap<Good, i64>>,
}

impl Stock {
    pub fn amount(&self, good: Good) -> u64 {
        self.0.get(&good).copied().unwrap_or(0)
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn list(&self) -> Vec<(Good, u64)> {
        self.0.iter().map(|(good, amount)| (*good, *amount)).collect()
    }

    /// In all grades.
    pub fn of_item(&self, item: Code) -> u64 {
        grades(item).map(|good| self.amount(good)).sum()
    }

    /// Which goods make up some units of an item, from the lowest grade.
    pub fn choose(&self, item: Code, mut units: u64) -> Vec<(Good, u64)> {
        let share = |good| {
            let taken = self.amount(good).min(units);
            units -= taken;
            (good, taken)
        };
        grades(item).map(share).collect()
    }
}

fn grades(item: Code) -> impl Iterator<Item = Good> {
    (0..GRADES as u8).map(move |grade| good(item, grade))
}

impl Universe<'_> {
    pub fn credits(&self, unit: UnitId) -> u64 {
        self.get::<Purse>(unit).map_or(0, |purse| purse.0)
    }

    pub fn check_credits(&self, me: UnitId, cost: u64) -> Outcome<()> {
        match self.credits(me) {
            held if held >= cost => Ok(()),
            held => Err(Refusal::new(refused::NO_CREDITS, format!("That takes {cost} credits, and you have {held}."))),
        }
    }

    pub fn pay(&mut self, from: UnitId, to: UnitId, credits: u64) {
        self.debit(from, credits);
        self.edit::<Purse>(to).0 += credits;
    }

    pub fn mint(&mut self, flow: Flow, to: UnitId, credits: u64) {
        self.edit::<Purse>(to).0 += credits;
        *self.edit::<Ledger>(ROOM).credits.entry(flow).or_default() += credits as i64;
    }

    pub fn burn(&mut self, flow: Flow, from: UnitId, credits: u64) {
        self.debit(from, credits);
        *self.edit::<Ledger>(ROOM).credits.entry(flow).or_default() -= credits as i64;
    }

    fn debit(&mut self, from: UnitId, credits: u64) {
        let purse = self.edit::<Purse>(from);
        purse.0 = purse.0.checked_sub(credits).expect("credits are checked before they are spent");
    }

    pub fn goods(&self, unit: UnitId) -> Vec<(Good, u64)> {
        self.get::<Stock>(unit).map(Stock::list).unwrap_or_default()
    }

    /// Opens it if there is none, so call this only once a request can no longer be refused.
    pub fn depot(&mut self, trader: UnitId, star: StarId) -> UnitId {
        self.first(Key::Depot(star, trader)).unwrap_or_else(|| {
            let depot = self.spawn_for(trader, Kind::Depot, (Depot { star, trader }, Stock::default()));
            self.drawn_on.push(depot);
            depot
        })
    }

    pub fn stored(&self, trader: UnitId, star: StarId) -> &Stock {
        static NOTHING: Stock = Stock(BTreeMap::new());
        self.first(Key::Depot(star, trader)).map_or(&NOTHING, |depot| self.of(depot))
    }

    pub fn check_goods(&self, item: Code, held: u64, wanted: u64) -> Outcome<()> {
        if held >= wanted {
            return Ok(());
        }
        let name = &self.data.items[&item].name;
        Err(Refusal::new(refused::NO_GOODS, format!("That takes {wanted} {name}, and you have {held} there.")))
    }

    /// Whether a depot holds a recipe's items `times` over.
    pub fn check_needs(&self, me: UnitId, star: StarId, needs: &[(Code, u32)], times: u32) -> Outcome<()> {
        let stock = self.stored(me, star);
        needs.iter().try_for_each(|&(item, units)| {
            self.check_goods(item, stock.of_item(item), u64::from(units) * u64::from(times))
        })
    }

    pub fn chosen(&self, from: UnitId, needs: &[(Code, u32)], times: u32) -> Vec<(Good, u64)> {
        let stock = self.of::<Stock>(from);
        needs.iter().flat_map(|&(item, units)| stock.choose(item, u64::from(units) * u64::from(times))).collect()
    }

    pub fn carry(&mut self, from: UnitId, to: UnitId, good: Good, amount: u64) {
        self.take(from, good, amount);
        self.add(to, good, amount);
    }

    pub fn create(&mut self, flow: Flow, to: UnitId, good: Good, amount: u64) {
        self.add(to, good, amount);
        self.count(flow, good, amount as i64);
    }

    pub fn destroy(&mut self, flow: Flow, from: UnitId, good: Good, amount: u64) {
        self.take(from, good, amount);
        self.count(flow, good, -(amount as i64));
    }

    pub fn destroy_all(&mut self, flow: Flow, from: UnitId) {
        self.goods(from).into_iter().for_each(|(good, amount)| self.destroy(flow, from, good, amount));
    }

    /// Swaps what is on a hardpoint with gear from a depot. 0 is none.
    pub fn swap_gear(&mut self, ship: UnitId, hardpoint: usize, depot: UnitId, gear: Good) {
        let old = std::mem::replace(&mut self.edit::<Ship>(ship).gear[hardpoint], gear);
        self.take(depot, gear, (gear != 0).into());
        self.add(depot, old, (old != 0).into());
    }

    /// Removes a unit. Its credits go to its owner, and its goods to the owner's depot at a star.
    pub fn dissolve(&mut self, unit: UnitId, star: StarId) {
        let (owner, credits) = (self.owner(unit), self.credits(unit));
        if credits > 0 {
            self.pay(unit, owner, credits);
        }
        for (good, amount) in self.goods(unit) {
            let depot = self.depot(owner, star);
            self.carry(unit, depot, good, amount);
        }
        self.despawn(unit);
    }

    /// Removes a unit with all that it holds.
    pub fn forfeit(&mut self, unit: UnitId) {
        if let credits @ 1.. = self.credits(unit) {
            self.burn(Flow::Forfeit, unit, credits);
        }
        for (good, amount) in held_by(self.world, self.entity(unit)).collect::<Vec<_>>() {
            self.count(Flow::Forfeit, good, -(amount as i64));
        }
        self.despawn(unit);
    }

    fn count(&mut self, flow: Flow, good: Good, change: i64) {
        if change != 0 {
            *self.edit::<Ledger>(ROOM).goods.entry(flow).or_default().entry(good).or_default() += change;
        }
    }

    fn add(&mut self, to: UnitId, good: Good, amount: u64) {
        if amount > 0 {
            *self.edit::<Stock>(to).0.entry(good).or_default() += amount;
        }
    }

    fn take(&mut self, from: UnitId, good: Good, amount: u64) {
        if amount == 0 {
            return;
        }
        let stock = self.edit::<Stock>(from);
        match stock.amount(good).checked_sub(amount).expect("goods are checked before they are taken") {
            0 => _ = stock.0.remove(&good),
            left => _ = stock.0.insert(good, left),
        }
        if stock.0.is_empty() {
            self.drawn_on.push(from);
        }
    }

    pub fn remove_empty_depots(&mut self) {
        for unit in std::mem::take(&mut self.drawn_on) {
            if self.get::<Depot>(unit).is_some() && self.of::<Stock>(unit).0.is_empty() {
                self.despawn(unit);
            }
        }
    }
}

/// Counts every credit and every good in a galaxy room, and says where that differs from its ledger.
pub fn audit(world: &World, room: Entity) -> Result<(), String> {
    let ledger = world.get::<Ledger>(room).ok_or("the room has no ledger")?;
    let (mut credits, mut goods) = (ledger.credits.values().sum::<i64>(), BTreeMap::<Good, i64>::new());
    for (good, amount) in ledger.goods.values().flatten() {
        *goods.entry(*good).or_default() += amount;
    }
    for unit in world.get::<Units>(room).expect("a room").iter() {
        credits -= world.get::<Purse>(unit).map_or(0, |purse| purse.0 as i64);
        for (good, amount) in held_by(world, unit) {
            *goods.entry(good).or_default() -= amount as i64;
        }
    }
    goods.retain(|_, missing| *missing != 0);
    match credits == 0 && goods.is_empty() {
        true => Ok(()),
        false => Err(format!("{credits} credits are missing, and of each good {goods:?}")),
    }
}

/// A unit's stock and its gear.
pub fn held_by(world: &World, unit: Entity) -> impl Iterator<Item = (Good, u64)> {
    let gear = world.get::<Ship>(unit).into_iter().flat_map(|ship| ship.gear).filter(|gear| *gear != 0);
    world.get::<Stock>(unit).into_iter().flat_map(Stock::list).chain(gear.map(|gear| (gear, 1)))
}
