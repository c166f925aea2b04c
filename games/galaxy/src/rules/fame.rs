//! The ranking, and the hall of fame that outlasts the epochs.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::names::{self, GUEST_MARK};
use pulsegate::world::{ModeApp, RoomWorld, Seat};
use pulsegate_wire::protocol::{AccountId, UnitId};
use serde::{Deserialize, Serialize};

use super::naming;
use super::traders::{self, Trader, Worth};
use super::universe::{GalaxyApp, Outcome, ROOM, Universe};
use crate::wire::{Era, Ranking, ReadRanking, Standing};

const ERAS_MAX: usize = 100;
const ERA_STANDINGS: usize = 10;
const RANKING_STANDINGS: usize = 50;

pub fn plugin(app: &mut App) {
    app.save::<HallOfFame>("galaxy.hall_of_fame").serve_anyone(read_ranking);
}

/// On the room.
#[derive(Default, Component, Serialize, Deserialize)]
pub struct HallOfFame(Vec<Plaque>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Plaque {
    pub era: Era,
    /// By standing.
    pub accounts: Vec<Option<AccountId>>,
}

impl Plaque {
    /// Gives an account's new name to its place as a pilot. A name that it chose stays.
    pub fn rename(&mut self, account: AccountId, name: &str) {
        let Some(place) = self.accounts.iter().position(|holder| *holder == Some(account)) else { return };
        let richest = &mut self.era.richest;
        if richest[place].name.contains(GUEST_MARK) && richest[place].name != name {
            let is_taken = richest.iter().any(|other| names::key(&other.name) == names::key(name));
            richest[place].name = if is_taken { naming::numbered(name, account) } else { name.into() };
        }
    }
}

impl HallOfFame {
    /// Puts the eras of the map's earlier rooms before this one's.
    pub fn inherit(&mut self, earlier: Vec<Plaque>) {
        self.0.splice(..0, earlier);
    }

    pub fn rename(&mut self, account: AccountId, name: &str) {
        self.0.iter_mut().for_each(|plaque| plaque.rename(account, name));
    }

    pub fn accounts(&self) -> impl Iterator<Item = AccountId> {
        self.0.iter().flat_map(|plaque| plaque.accounts.iter().flatten().copied())
    }

    /// Its places stay, without a name.
    pub fn forget(&mut self, account: AccountId) {
        for (standing, holder) in self.0.iter_mut().flat_map(|it| it.era.richest.iter_mut().zip(&mut it.accounts)) {
            if holder.take_if(|holder| *holder == account).is_some() {
                standing.name.clear();
            }
        }
    }
}

fn standing(universe: &Universe, unit: UnitId) -> Standing {
    let trader = universe.of::<Trader>(unit);
    Standing { name: trader.name.clone(), bot: trader.bot.is_some(), worth: universe.of::<Worth>(unit).0 }
}

pub fn remember(universe: &mut Universe, seconds: u32) -> Plaque {
    let entry = |unit| (standing(universe, unit), universe.of::<Trader>(unit).account);
    let (richest, accounts) = traders::ranked(universe).take(ERA_STANDINGS).map(entry).unzip();
    let hall = &mut universe.edit::<HallOfFame>(ROOM).0;
    let epoch = hall.last().map_or(1, |plaque| plaque.era.epoch + 1);
    let plaque = Plaque { era: Era { epoch, seconds, richest }, accounts };
    hall.push(plaque.clone());
    hall.drain(..hall.len().saturating_sub(ERAS_MAX));
    plaque
}

fn read_ranking(universe: &mut Universe, seat: &Seat, _: ReadRanking) -> Outcome<Ranking> {
    let place = universe.trader_of(seat.account()).and_then(|me| traders::ranked(universe).position(|one| one == me));
    Ok(Ranking {
        richest: traders::ranked(universe).take(RANKING_STANDINGS).map(|unit| standing(universe, unit)).collect(),
        place: place.map(|place| place as u32 + 1),
        hall_of_fame: universe.of::<HallOfFame>(ROOM).0.iter().map(|plaque| plaque.era.clone()).collect(),
    })
}
