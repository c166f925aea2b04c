//! Finds units by what they are.

use std::cmp::Reverse;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{Audiences, Groups, IndexEntry, Indexed, ModeApp};
use pulsegate_wire::protocol::{AccountId, UnitId};
use pulsegate_wire::snapshot::Audience;
use serde::{Deserialize, Serialize};

use crate::wire::{Good, Side, StarId};

pub fn plugin(app: &mut App) {
    app.save::<Due>("galaxy.due").save::<Owned>("galaxy.owned");
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Due(u32),
    Account(AccountId),
    /// The hash of a trader's name.
    Name(u64),
    Rank(Reverse<u64>),
    Owner(UnitId, Kind),
    Colony(StarId),
    Depot(StarId, UnitId),
    /// The number is lowest for the best price.
    Book(StarId, Good, Side, u32),
    Contract(StarId),
    Taker(UnitId),
    Flying(StarId),
    Alien(StarId),
}

/// On the room. Units under one key are in order of id, which is their age.
#[derive(Default, Component)]
pub struct Index(pub Groups<Key>);

/// The tick at which a unit next needs attention. Whoever attends to it sets another or removes the unit.
#[derive(Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
pub struct Due(pub u32);

impl Indexed<Index> for Due {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.0, Key::Due(self.0));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Trader,
    Role,
    Colony,
    Ship,
    Depot,
    Job,
    Haul,
    Order,
    Contract,
}

/// On a trader and on all that is its own.
#[derive(Clone, Copy, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
pub struct Owned {
    pub trader: UnitId,
    /// None for a bot's, which is shown to nobody.
    pub account: Option<AccountId>,
    pub kind: Kind,
}

impl Indexed<Index> for Owned {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.0, Key::Owner(self.trader, self.kind));
    }
}

impl Audiences for Owned {
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        self.account.map(account_audience).into_iter()
    }
}

pub fn account_audience(account: AccountId) -> Audience {
    2 * account + 2
}

pub fn zone_audience(star: StarId) -> Audience {
    2 * star + 1
}
