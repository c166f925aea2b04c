//! Whether edited data still has everything that traders own.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use pulsegate::world::Units;

use super::Setup;
use super::colonies::{Colony, Role};
use super::contracts::Contract;
use super::data::GalaxyData;
use super::industry::Job;
use super::ledger::held_by;
use super::markets::MarketOrder;
use super::science::Science;
use super::ships::Ship;
use crate::wire::{Code, GOODS, Good, item_of};

/// What saved state can refer to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Good(Good),
    Gear(Good),
    Resource(Code),
    Building(Code),
    Technology(Code),
}

impl Thing {
    fn all() -> impl Iterator<Item = Self> {
        let of = |good| {
            let code = item_of(good);
            [Self::Good(good), Self::Gear(good), Self::Resource(code), Self::Building(code), Self::Technology(code)]
        };
        (0..GOODS as Good).flat_map(of)
    }

    fn name(self, data: &GalaxyData) -> Option<&str> {
        Some(match self {
            Self::Good(good) => data.check_good(good).ok().map(|()| &data.items[&item_of(good)].name)?,
            Self::Gear(good) => data.gear(good).map(|_| &data.items[&item_of(good)].name)?,
            Self::Resource(code) => &data.items.get(&code).filter(|item| item.resource)?.name,
            Self::Building(code) => &data.buildings.get(&code)?.name,
            Self::Technology(code) => &data.technologies.get(&code)?.name,
        })
    }

    fn kind_and_code(self) -> (&'static str, Code) {
        match self {
            Self::Good(good) => ("item", item_of(good)),
            Self::Gear(good) => ("gear", item_of(good)),
            Self::Resource(code) => ("resource", code),
            Self::Building(code) => ("building", code),
            Self::Technology(code) => ("technology", code),
        }
    }

    /// Why whoever has it could not go on with the new data.
    fn loss(self, old: &GalaxyData, new: &GalaxyData) -> Option<String> {
        let (name, (kind, code)) = (self.name(old)?, self.kind_and_code());
        let has_moved = || Self::all().any(|it| it.kind_and_code().0 == kind && it.name(new) == Some(name));
        let fate = match self.name(new) {
            None => "which the new data lacks".into(),
            // Swapped codes would turn everyone's iron into robots. A plain change of name is harmless.
            Some(other) if other != name && has_moved() => format!("whose code the new data gives to {other}"),
            Some(_) => return None,
        };
        Some(format!("traders have the {kind} {name} (code {code}), {fate}"))
    }
}

pub fn check(new: &GalaxyData, world: &World, room: Entity) -> Result<(), String> {
    let old = &world.get::<Setup>(room).expect("a galaxy room").data;
    let losses: BTreeMap<Thing, String> = Thing::all().filter_map(|it| Some((it, it.loss(old, new)?))).collect();
    // Most edits lose nothing, and then nobody's holdings need be looked at.
    if losses.is_empty() {
        return Ok(());
    }
    let mut owned = world.get::<Units>(room).expect("a room").iter().flat_map(|unit| things_of(world, unit));
    owned.find_map(|thing| losses.get(&thing)).cloned().map_or(Ok(()), Err)
}

/// With the code 0 wherever it has none, which no data has either.
fn things_of(world: &World, unit: Entity) -> Vec<Thing> {
    let entity = world.entity(unit);
    let wanted = [
        entity.get::<MarketOrder>().map(|order| order.good),
        entity.get::<Job>().map(|job| job.good),
        entity.get::<Contract>().map(|contract| contract.good),
    ];
    let goods = held_by(world, unit).map(|(good, _)| good).chain(wanted.into_iter().flatten());
    let mut things: Vec<Thing> = goods.map(Thing::Good).collect();
    things.extend(entity.get::<Ship>().into_iter().flat_map(|ship| ship.gear).map(Thing::Gear));
    things.extend(entity.get::<Role>().map(|role| Thing::Resource(role.resource)));
    if let Some(Colony { levels, site, .. }) = entity.get() {
        things.extend(levels.keys().copied().chain(site.map(|site| site.building)).map(Thing::Building));
    }
    if let Some(Science { known, work, researching }) = entity.get() {
        things.extend(known.iter().chain(work.keys()).chain(researching).copied().map(Thing::Technology));
    }
    things
}
