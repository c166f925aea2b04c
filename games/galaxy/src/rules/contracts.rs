//! Work that corporations offer to pilots: deliveries and bounties. The reward lies with the contract.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{Audiences, IndexEntry, Indexed, ModeApp, RoomWorld, Seat};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{AccountId, Refusal, UnitId};
use pulsegate_wire::snapshot::Audience;
use serde::{Deserialize, Serialize};

use super::colonies::Colony;
use super::data::GalaxyData;
use super::grants::{Gift, Means};
use super::index::{Index, Key, Kind, Owned, account_audience};
use super::ledger::Purse;
use super::ships;
use super::universe::{GalaxyApp, Outcome, Universe, counted, ensure, no_such};
use crate::wire::{
    ContractOffer, ContractRow, Contracts, Deliver, GiveBack, Good, Made, Post, ReadContracts, Side, StarId, Take,
    refused,
};

const POSTED_MAX: usize = 8;
const TAKEN_MAX: usize = 4;
const OFFERS_MAX: usize = 50;

pub fn plugin(app: &mut App) {
    app.save::<Contract>("galaxy.contract")
        .serve(post)
        .serve(take)
        .serve(give_back)
        .serve(deliver)
        .serve_anyone(read_contracts);
    app.replicate_for::<Contract, Contract, _>(
        |&Contract { poster, taker, star, good, amount, reward, until_tick, .. }| ContractRow {
            poster,
            taker: taker.unwrap_or(0),
            star,
            good,
            amount,
            reward,
            until_tick,
        },
    );
}

#[derive(Clone, Copy, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
pub struct Contract {
    poster: UnitId,
    pub taker: Option<UnitId>,
    /// The poster's and the taker's.
    accounts: [Option<AccountId>; 2],
    pub star: StarId,
    /// 0 for a bounty.
    pub good: Good,
    pub amount: u32,
    pub reward: u32,
    until_tick: u32,
}

impl Contract {
    /// The poster buys, and the pilot sells. A kill has no usual price, so all of a bounty is a gift.
    pub fn gift(&self, side: Side, data: &GalaxyData) -> Gift {
        Gift::of(side, self.reward.into(), data.price(self.good) * u64::from(self.amount))
    }
}

impl Indexed<Index> for Contract {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.0, Key::Contract(self.star));
        if let Some(taker) = self.taker {
            entry.among(&mut index.0, Key::Taker(taker));
        }
    }
}

impl Audiences for Contract {
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        self.accounts.into_iter().flatten().map(account_audience)
    }
}

pub fn post(universe: &mut Universe, me: UnitId, Post { colony, good, amount, reward }: Post) -> Outcome<Made> {
    let star = universe.own::<Colony>(me, colony, "colony")?.star;
    let (amount, reward) = (counted(amount, "amount")?, counted(reward, "reward")?);
    if good != 0 {
        universe.data.check_good(good)?;
    }
    let has_room = universe.all(Key::Contract(star)).len() < POSTED_MAX;
    ensure(has_room, Refusal::FULL, &format!("A colony offers at most {POSTED_MAX} contracts."))?;
    universe.check_room_for_more(me)?;
    universe.check_credits(me, reward.into())?;
    let (due, accounts) =
        (universe.after_cycles(universe.data.rules.market.contract_cycles), [universe.of::<Owned>(me).account, None]);
    let contract = Contract { poster: me, taker: None, accounts, star, good, amount, reward, until_tick: due.0 };
    Means::of(universe, me).give(contract.gift(Side::Buy, &universe.data))?;
    let unit = universe.spawn_for(me, Kind::Contract, (contract, due, Purse::default()));
    universe.pay(me, unit, reward.into());
    Ok(Made { unit })
}

pub fn take(universe: &mut Universe, me: UnitId, Take { contract: unit }: Take) -> Outcome<Empty> {
    ships::of(universe, me)?;
    let contract = *universe.get::<Contract>(unit).ok_or_else(|| no_such("contract"))?;
    ensure(contract.poster != me, refused::ALREADY_DONE, "That contract is your own.")?;
    ensure(contract.taker.is_none(), refused::BUSY, "A pilot has taken that contract.")?;
    let has_room = universe.all(Key::Taker(me)).len() < TAKEN_MAX;
    ensure(has_room, Refusal::FULL, &format!("A pilot takes at most {TAKEN_MAX} contracts."))?;
    let accounts = [contract.accounts[0], universe.of::<Owned>(me).account];
    universe.put(unit, Contract { taker: Some(me), accounts, ..contract });
    Ok(Empty {})
}

fn give_back(universe: &mut Universe, me: UnitId, GiveBack { contract: unit }: GiveBack) -> Outcome<Empty> {
    let taker = universe.get::<Contract>(unit).ok_or_else(|| no_such("contract"))?.taker;
    ensure(taker == Some(me), refused::NOT_YOURS, "You have not taken that contract.")?;
    release(universe, unit);
    Ok(Empty {})
}

/// Puts a taken contract on offer again.
pub fn release(universe: &mut Universe, unit: UnitId) {
    let contract = *universe.of::<Contract>(unit);
    universe.put(unit, Contract { taker: None, accounts: [contract.accounts[0], None], ..contract });
    universe.report(contract.poster, false, |universe| {
        format!("A pilot has given back your contract at {}. It is on offer again.", universe.star_name(contract.star))
    });
}

pub fn deliver(universe: &mut Universe, me: UnitId, Deliver { contract: unit }: Deliver) -> Outcome<Empty> {
    let found = universe.get::<Contract>(unit).filter(|contract| contract.good != 0);
    let &Contract { poster, taker, star, good, amount, .. } = found.ok_or_else(|| no_such("delivery contract"))?;
    ensure(taker == Some(me), refused::NOT_YOURS, "You have not taken that contract.")?;
    ensure(ships::docked(universe, me)?.1 == star, refused::TOO_FAR, "Dock at the contract's star first.")?;
    universe.check_at_hand(me, star, good, amount.into())?;
    Means::of(universe, me).give(universe.of::<Contract>(unit).gift(Side::Sell, &universe.data))?;
    let depot = universe.depot(poster, star);
    universe.hand_over(me, star, depot, good, amount.into());
    fulfil(universe, unit, me);
    Ok(Empty {})
}

/// Counts a kill towards the pilot's oldest bounty in that zone.
pub fn count_kill(universe: &mut Universe, pilot: UnitId, star: StarId) {
    let mut taken = universe.all(Key::Taker(pilot)).into_iter().map(|unit| (unit, *universe.of::<Contract>(unit)));
    match taken.find(|(_, contract)| contract.good == 0 && contract.star == star) {
        Some((unit, Contract { amount: 1, .. })) => fulfil(universe, unit, pilot),
        Some((unit, bounty)) => universe.put(unit, Contract { amount: bounty.amount - 1, ..bounty }),
        None => {}
    }
}

fn fulfil(universe: &mut Universe, unit: UnitId, pilot: UnitId) {
    let &Contract { poster, star, reward, .. } = universe.of(unit);
    universe.pay(unit, pilot, reward.into());
    universe.despawn(unit);
    for trader in [poster, pilot] {
        universe.notify(trader, unit, false, |universe| {
            format!("The contract at {} is fulfilled, for {reward} credits.", universe.star_name(star))
        });
    }
}

/// When its time is up, or its colony has fallen.
pub fn withdraw(universe: &mut Universe, unit: UnitId) {
    let &Contract { poster, taker, star, .. } = universe.of(unit);
    universe.dissolve(unit, star);
    for trader in taker.into_iter().chain([poster]) {
        universe
            .notify(trader, unit, true, |universe| format!("The contract at {} has lapsed.", universe.star_name(star)));
    }
}

fn read_contracts(universe: &mut Universe, _: &Seat, ReadContracts { star }: ReadContracts) -> Outcome<Contracts> {
    universe.check_star(star)?;
    let nearby = universe.atlas().nearby(star, universe.data.rules.haul.links_max);
    let posted = nearby
        .into_iter()
        .flat_map(|(star, links)| universe.all(Key::Contract(star)).into_iter().map(move |unit| (unit, links)));
    let offer = |(contract, links)| {
        let &Contract { poster, taker, star, good, amount, reward, until_tick, .. } = universe.of(contract);
        taker.is_none().then_some(ContractOffer { contract, poster, star, links, good, amount, reward, until_tick })
    };
    Ok(Contracts { contracts: posted.filter_map(offer).take(OFFERS_MAX).collect() })
}
