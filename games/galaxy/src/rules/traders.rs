//! Traders: who a player is in this epoch, what they are worth, and what they are shown.

use std::cmp::Reverse;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{Audiences, Holds, IndexEntry, Indexed, ModeApp, Notice, RoomWorld, Seat};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{AccountId, Refusal, UnitId};
use pulsegate_wire::snapshot::Audience;
use serde::{Deserialize, Serialize};

use super::bots::{self, Bot};
use super::colonies::Colony;
use super::contracts::Contract;
use super::index::{Due, Index, Key, Kind, Owned, account_audience, zone_audience};
use super::industry::Job;
use super::ledger::{Flow, Purse, held_by};
use super::markets::MarketOrder;
use super::naming::name_key;
use super::news;
use super::ships::Ship;
use super::universe::{GalaxyApp, Outcome, Universe, ensure, no_such};
use crate::wire::{BannerRow, Cancel, StarId, Watch, refused};

/// Every banner is in each player's first snapshot, which has a limit.
const TRADERS_MAX: usize = 10_000;
/// Between a trader's appraisals, which is also how often a bot thinks.
const REVIEW_CYCLES: u32 = 6;

pub fn plugin(app: &mut App) {
    app.save::<Trader>("galaxy.trader").save::<Worth>("galaxy.worth").save::<Ruins>("galaxy.ruins");
    app.replicate(|trader: &Trader| BannerRow { name: trader.name.clone(), bot: trader.bot.is_some() });
    app.on_notice(welcome).serve_anyone(watch).serve(cancel);
}

#[derive(Clone, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
pub struct Trader {
    pub name: String,
    pub account: Option<AccountId>,
    pub bot: Option<Bot>,
}

impl Trader {
    pub fn person(seat: &Seat, name: String) -> Self {
        Self { name, account: seat.account(), bot: None }
    }
}

impl Indexed<Index> for Trader {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.0, name_key(&self.name));
        if let Some(account) = self.account {
            entry.among(&mut index.0, Key::Account(account));
        }
    }
}

impl Audiences for Trader {
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        self.account.map(account_audience).into_iter()
    }
}

#[derive(Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
pub struct Worth(pub u64);

impl Indexed<Index> for Worth {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.0, Key::Rank(Reverse(self.0)));
    }
}

/// On a trader: what it has lost with fallen colonies. That still counts as worth, or the last count, which comes when
/// every colony has fallen, would find nothing but credits and ships.
#[derive(Component, Serialize, Deserialize)]
struct Ruins(u64);

/// The account's trader, or else a new one.
pub fn register(universe: &mut Universe, trader: Trader) -> Outcome<UnitId> {
    if let Some(known) = universe.trader_of(trader.account) {
        return Ok(known);
    }
    ensure(ranked(universe).nth(TRADERS_MAX - 1).is_none(), Refusal::FULL, "This epoch takes nobody else.")?;
    // At a tick of its own, so that traders who come together are not all reviewed together.
    let due = Due(universe.now + 1 + universe.roll(REVIEW_CYCLES * universe.map.cycle_ticks));
    let account = trader.account;
    let unit = universe.spawn((trader, Purse::default(), Worth(0), due));
    universe.put(unit, Owned { trader: unit, account, kind: Kind::Trader });
    Ok(unit)
}

pub fn review(universe: &mut Universe, trader: UnitId) {
    universe.put(trader, universe.after_cycles(REVIEW_CYCLES));
    if let Some(bot) = universe.of::<Trader>(trader).bot {
        bots::think(universe, trader, bot);
    }
    appraise(universe, trader);
    news::post_if_due(universe, trader);
}

pub fn appraise(universe: &mut Universe, trader: UnitId) {
    let (credits, goods) = wealth(universe, trader);
    let worth = credits + goods + ruins(universe, trader);
    if worth != universe.of::<Worth>(trader).0 {
        universe.put(trader, Worth(worth));
    }
}

fn ruins(universe: &Universe, trader: UnitId) -> u64 {
    universe.get::<Ruins>(trader).map_or(0, |ruins| ruins.0)
}

/// Destroys a unit's goods. They and its buildings stay in its owner's worth.
pub fn ruin(universe: &mut Universe, unit: UnitId) {
    let owner = universe.owner(unit);
    universe.put(owner, Ruins(ruins(universe, owner) + buildings_worth(universe, unit) + goods_worth(universe, unit)));
    universe.destroy_all(Flow::Aliens, unit);
}

/// A trader's credits with those that its buildings have cost, and its goods at their usual prices.
pub fn wealth(universe: &Universe, trader: UnitId) -> (u64, u64) {
    let (mut credits, mut goods) = (0, 0);
    for (_, unit) in universe.between(Key::Owner(trader, Kind::Trader), Key::Owner(trader, Kind::Contract)) {
        credits += universe.credits(unit) + buildings_worth(universe, unit);
        goods += goods_worth(universe, unit);
    }
    (credits, goods)
}

fn goods_worth(universe: &Universe, unit: UnitId) -> u64 {
    held_by(universe.world, universe.entity(unit)).map(|(good, amount)| universe.data.price(good) * amount).sum()
}

fn buildings_worth(universe: &Universe, unit: UnitId) -> u64 {
    let levels = universe.get::<Colony>(unit).into_iter().flat_map(|colony| &colony.levels);
    let first_cost = |building| u64::from(universe.data.buildings[building].credits);
    levels.map(|(building, level)| first_cost(building) * u64::from(level * (level + 1) / 2)).sum()
}

/// Every trader, from the richest.
pub fn ranked(universe: &Universe) -> impl Iterator<Item = UnitId> {
    universe.between(Key::Rank(Reverse(u64::MAX)), Key::Rank(Reverse(0))).map(|(_, trader)| trader)
}

fn welcome(In((room, notice)): In<(Entity, Notice)>, world: &mut World) {
    let Notice::Seated(seat) = notice else { return };
    let account = world.get::<Seat>(seat).expect("a seat").account();
    Universe::with(world, room, |universe| {
        let ship = universe.trader_of(account).and_then(|me| universe.first(Key::Owner(me, Kind::Ship)));
        watch_from(universe, seat, ship.map(|ship| universe.of::<Ship>(ship).star));
    });
}

pub fn watch_from(universe: &mut Universe, seat: Entity, star: Option<StarId>) {
    let account = universe.of::<Seat>(seat).account();
    let audiences = account.map(account_audience).into_iter().chain(star.map(zone_audience));
    universe.put(seat, Holds(audiences.collect()));
}

fn watch(universe: &mut Universe, seat: &Seat, Watch { star }: Watch) -> Outcome<Empty> {
    star.map_or(Ok(()), |star| universe.check_star(star))?;
    if let Some(seat) = seat.account().and_then(|account| universe.units().seat_of(account)) {
        watch_from(universe, seat, star);
    }
    Ok(Empty {})
}

pub fn cancel(universe: &mut Universe, me: UnitId, Cancel { unit }: Cancel) -> Outcome<Empty> {
    const WHAT: &str = "order, job or contract";
    let star = match universe.own::<Owned>(me, unit, WHAT)?.kind {
        Kind::Order => universe.of::<MarketOrder>(unit).star,
        Kind::Job => universe.of::<Colony>(universe.of::<Job>(unit).colony).star,
        Kind::Contract => {
            let contract = universe.of::<Contract>(unit);
            ensure(contract.taker.is_none(), refused::BUSY, "A pilot has taken that contract.")?;
            contract.star
        }
        _ => return Err(no_such(WHAT)),
    };
    universe.dissolve(unit, star);
    Ok(Empty {})
}
