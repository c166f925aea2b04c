//! Finds units by what they are. The components that it files are immutable, so their hooks keep it true, and it
//! needs no saving.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pulsegate::world::{Audiences, ModeApp, Unit};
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
pub struct Index(pub BTreeSet<(Key, UnitId)>);

pub trait Filed: Component {
    fn keys(&self) -> [Option<Key>; 2];
}

pub fn file<T: Filed, const ENTERS: bool>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let unit = *world.get::<Unit>(entity).expect("a unit");
    let keys = world.get::<T>(entity).expect("this hook's component").keys();
    // A room that is being unloaded goes before its units.
    let Some(mut index) = world.get_mut::<Index>(unit.room) else { return };
    for key in keys.into_iter().flatten() {
        _ = if ENTERS { index.0.insert((key, unit.id)) } else { index.0.remove(&(key, unit.id)) };
    }
}

/// The tick at which a unit next needs attention. Whoever attends to it sets another or removes the unit.
#[derive(Component, Serialize, Deserialize)]
#[component(immutable, on_insert = file::<Self, true>, on_discard = file::<Self, false>)]
pub struct Due(pub u32);

impl Filed for Due {
    fn keys(&self) -> [Option<Key>; 2] {
        [Some(Key::Due(self.0)), None]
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
    MarketOrder,
    Contract,
}

/// On a trader and on all that is its own.
#[derive(Clone, Copy, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = file::<Self, true>, on_discard = file::<Self, false>)]
pub struct Owned {
    pub trader: UnitId,
    /// None for a bot's, which is shown to nobody.
    pub account: Option<AccountId>,
    pub kind: Kind,
}

impl Filed for Owned {
    fn keys(&self) -> [Option<Key>; 2] {
        [Some(Key::Owner(self.trader, self.kind)), None]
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
