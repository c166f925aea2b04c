//! The ranking, and the hall of fame that outlasts the epochs.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, RoomWorld, Seat};
use pulsegate_wire::protocol::{AccountId, UnitId};
use serde::{Deserialize, Serialize};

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

#[derive(Serialize, Deserialize)]
struct Plaque {
    era: Era,
    /// By standing.
    accounts: Vec<Option<AccountId>>,
}

impl HallOfFame {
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

pub fn remember(universe: &mut Universe, epoch: u32, seconds: u32) {
    let entry = |unit| (standing(universe, unit), universe.of::<Trader>(unit).account);
    let (richest, accounts) = traders::ranked(universe).take(ERA_STANDINGS).map(entry).unzip();
    let hall = &mut universe.edit::<HallOfFame>(ROOM).0;
    hall.push(Plaque { era: Era { epoch, seconds, richest }, accounts });
    hall.drain(..hall.len().saturating_sub(ERAS_MAX));
}

fn read_ranking(universe: &mut Universe, seat: &Seat, _: ReadRanking) -> Outcome<Ranking> {
    let place = universe.trader_of(seat.account()).and_then(|me| traders::ranked(universe).position(|one| one == me));
    Ok(Ranking {
        richest: traders::ranked(universe).take(RANKING_STANDINGS).map(|unit| standing(universe, unit)).collect(),
        place: place.map(|place| place as u32 + 1),
        hall_of_fame: universe.of::<HallOfFame>(ROOM).0.iter().map(|plaque| plaque.era.clone()).collect(),
    })
}
