//! Deleted accounts leave nothing in the galaxy: no trader, and no name in the hall of fame.

use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Notice, RoomWorld};
use pulsegate_wire::protocol::{AccountId, UnitId};

use super::colonies::Colony;
use super::epoch::{Epoch, EpochStage};
use super::fame::HallOfFame;
use super::index::{Key, Kind};
use super::universe::{ROOM, Universe};
use super::{aliens, contracts, hauls};

/// Each roll call asks for one share of the accounts, so each is asked for once in ten minutes.
const ROLL_CALL_SECONDS: u32 = 10;
const SHARES: u32 = 60;
/// The rest go at later roll calls.
const REMOVED_PER_CALL_MAX: usize = 16;

pub fn plugin(app: &mut App) {
    app.on_notice(hear);
}

/// Word of a deletion is lost if the server crashes just then, or while the room is frozen. So the store is asked too.
pub fn call_the_roll(universe: &mut Universe) {
    let period = ROLL_CALL_SECONDS * universe.tick_rate;
    if !universe.now.is_multiple_of(period) {
        return;
    }
    let traders = universe.between(Key::Account(0), Key::Account(AccountId::MAX));
    let living = traders.filter_map(|(key, _)| if let Key::Account(account) = key { Some(account) } else { None });
    let known = living.chain(universe.of::<HallOfFame>(ROOM).accounts());
    let due: BTreeSet<AccountId> = known.filter(|account| account % SHARES == universe.now / period % SHARES).collect();
    if !due.is_empty() {
        universe.room_mut().check_accounts(due);
    }
}

fn hear(In((room, notice)): In<(Entity, Notice)>, world: &mut World) {
    let Notice::AccountsDeleted(deleted) = notice else { return };
    Universe::with(world, room, |universe| {
        let is_being_cleared = universe.of::<Epoch>(ROOM).stage == EpochStage::Clearing;
        for account in deleted.into_iter().take(REMOVED_PER_CALL_MAX) {
            universe.edit::<HallOfFame>(ROOM).forget(account);
            if let Some(trader) = universe.trader_of(Some(account)).filter(|_| !is_being_cleared) {
                remove(universe, trader);
            }
        }
    });
}

/// Others get back what their orders held at its colonies and their hauls to them, and can haul their goods away from there.
fn remove(universe: &mut Universe, trader: UnitId) {
    universe.all(Key::Taker(trader)).into_iter().for_each(|contract| contracts::release(universe, contract));
    let colonies = universe.all(Key::Owner(trader, Kind::Colony)).into_iter();
    let stars: Vec<_> = colonies.map(|colony| universe.of::<Colony>(colony).star).collect();
    hauls::turn_back(universe, &stars);
    for star in stars {
        universe.all(Key::Contract(star)).into_iter().for_each(|contract| contracts::withdraw(universe, contract));
        universe.orders_at(star).into_iter().for_each(|order| universe.dissolve(order, star));
        universe.all(Key::Alien(star)).into_iter().for_each(|alien| aliens::lose_interest(universe, alien));
    }
    for unit in universe.all_between(Key::Owner(trader, Kind::Trader), Key::Owner(trader, Kind::Contract)) {
        universe.forfeit(unit);
    }
}
