//! Whether edited data still has everything that traders own.

use bevy_ecs::prelude::*;
use pulsegate_shared::galaxy::item_of;

use super::Setup;
use super::colonies::{Colony, Role};
use super::contracts::Contract;
use super::data::GalaxyData;
use super::industry::Job;
use super::ledger::held_by;
use super::markets::Order;
use super::science::Science;
use super::ships::Ship;
use crate::world::Units;

pub fn check(new: &GalaxyData, world: &World, room: Entity) -> Result<(), String> {
    let old = &world.get::<Setup>(room).expect("a galaxy room").data;
    let lacks = |what: &str, name: &str, code| {
        Err(format!("traders have the {what} {name} (code {code}), which the new data lacks"))
    };
    for unit in world.get::<Units>(room).expect("a room").iter() {
        let wanted = [
            world.get::<Order>(unit).map(|order| order.good),
            world.get::<Job>(unit).map(|job| job.good),
            world.get::<Contract>(unit).map(|contract| contract.good).filter(|good| *good != 0),
        ];
        let mut goods = held_by(world, unit).map(|(good, _)| good).chain(wanted.into_iter().flatten());
        if let Some(item) = goods.find(|good| new.check_good(*good).is_err()).map(item_of) {
            return lacks("item", &old.items[&item].name, item);
        }
        let mut fitted = world.get::<Ship>(unit).into_iter().flat_map(|ship| ship.gear);
        if let Some(item) = fitted.find(|gear| *gear != 0 && new.gear(*gear).is_none()).map(item_of) {
            return lacks("gear", &old.items[&item].name, item);
        }
        let gathered = world.get::<Role>(unit).map(|role| role.resource).filter(|item| *item != 0);
        if let Some(item) = gathered.filter(|item| new.resources.values().all(|resource| resource != item)) {
            return lacks("resource", &old.items[&item].name, item);
        }
        if let Some(colony) = world.get::<Colony>(unit) {
            let mut buildings = colony.levels.keys().copied().chain(colony.site.map(|site| site.building));
            if let Some(code) = buildings.find(|code| !new.buildings.contains_key(code)) {
                return lacks("building", &old.buildings[&code].name, code);
            }
        }
        if let Some(science) = world.get::<Science>(unit) {
            let mut studied = science.known.iter().chain(science.work.keys()).chain(&science.researching);
            if let Some(&code) = studied.find(|code| !new.technologies.contains_key(code)) {
                return lacks("technology", &old.technologies[&code].name, code);
            }
        }
    }
    Ok(())
}
