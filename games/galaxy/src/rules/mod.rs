//! The galaxy: one lasting room in which corporations and pilots get rich while the aliens grow stronger.
//!
//! Nothing here runs over all colonies. Whatever has a future is on the [agenda](index::Due), and only zones with
//! a ship in flight move each tick.

mod aliens;
mod archive;
mod atlas;
mod bots;
mod colonies;
mod contracts;
mod data;
mod departures;
mod epoch;
mod fame;
mod first_steps;
mod flight;
pub mod generator;
mod grants;
mod hauls;
mod heat;
mod homes;
mod index;
mod industry;
mod ledger;
mod markets;
mod naming;
mod news;
mod orphans;
mod quotes;
mod science;
mod ships;
mod traders;
mod universe;

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::catalog::Loader;
use pulsegate::files;
use pulsegate::meta::Meta;
use pulsegate::world::{Brought, ConsoleCall, Lifetime, Mode, ModeApp, Phase, Room, RoomWorld, Spec, ToolEntry};
use pulsegate_wire::brain::BrainKind;
use pulsegate_wire::numbers;
use pulsegate_wire::protocol::login::MapOffer;

use crate::wire::{Bulletin, MODE, Task, controls};
use atlas::MapTable;
use data::{GalaxyData, Map};
use index::{Index, Key, Kind, Owned};
pub use ledger::{Flow, Ledger, audit};
use universe::Universe;

/// The rest wait for the next tick.
const DUE_PER_TICK_MAX: usize = 64;

/// The galaxy's [`Mode`], for a server to offer.
pub struct Galaxy;

/// On a galaxy room's entity.
#[derive(Component)]
#[require(Index, MapTable)]
pub struct Setup {
    data: Arc<GalaxyData>,
    map: Map,
}

impl Mode for Galaxy {
    const NAME: &'static str = MODE;
    const RULES: u32 = 3;
    const RECOVERS_FROM: u32 = 1;
    const LIFETIME: Lifetime = Lifetime::Persistent;
    const BRAINS: &'static [BrainKind] = crate::bots::BRAINS;
    const PAGE: Brought = files!("../../page");
    const TOOL: Option<ToolEntry> = Some(ToolEntry::of::<generator::command::GalaxyCommand>());
    const CONSOLE: &'static [ConsoleCall] = &[ConsoleCall { name: "preview", run: generator::preview::answer }];

    type Data = GalaxyData;
    type Setup = Setup;

    fn load(loader: &mut Loader) -> Option<GalaxyData> {
        GalaxyData::load(loader)
    }

    fn maps(data: &GalaxyData) -> Vec<MapOffer> {
        data.offers.clone()
    }

    fn setup(data: &Arc<GalaxyData>, spec: &Spec) -> Option<Setup> {
        Some(Setup { data: data.clone(), map: *data.maps.get(&spec.map)? })
    }

    fn plugin(app: &mut App) {
        app.brief(|setup: &Setup| setup.data.briefing(setup.map)).sends::<Bulletin>();
        app.name_numbers(numbers!(controls: UP, DOWN, LEFT, RIGHT, FIRE, MINE));
        app.name_numbers(numbers!(Task: Gather, Build, Research, Craft, Guard));
        app.add_plugins((index::plugin, ledger::plugin, atlas::plugin, epoch::plugin, traders::plugin));
        app.add_plugins((colonies::plugin, science::plugin, industry::plugin, markets::plugin, hauls::plugin));
        app.add_plugins((contracts::plugin, ships::plugin, flight::plugin));
        app.add_plugins((fame::plugin, first_steps::plugin, departures::plugin));
        app.add_plugins((quotes::plugin, naming::plugin, news::plugin, archive::plugin));
        app.add_rules(Phase::Act, tick);
    }

    fn meta(meta: &mut Meta) {
        archive::meta(meta);
        news::meta(meta);
    }

    fn accepts(data: &GalaxyData, world: &World, room: Entity) -> Result<(), String> {
        orphans::check(data, world, room)
    }
}

fn tick(world: &mut World, rooms: &mut QueryState<Entity, (With<Setup>, With<Room>)>) {
    for room in rooms.iter(world).collect::<Vec<_>>() {
        Universe::with(world, room, |universe| {
            departures::call_the_roll(universe);
            if epoch::advance(universe) {
                bots::arrive(universe);
                run_agenda(universe);
                flight::fly(universe);
            }
        });
    }
}

fn run_agenda(universe: &mut Universe) {
    for _ in 0..DUE_PER_TICK_MAX {
        let Some((_, unit)) = universe.between(Key::Due(0), Key::Due(universe.now)).next() else { return };
        match universe.get::<Owned>(unit).map(|owned| owned.kind) {
            Some(Kind::Trader) => traders::review(universe, unit),
            Some(Kind::Colony) => colonies::run_cycle(universe, unit),
            Some(Kind::Haul) => hauls::arrive(universe, unit),
            Some(Kind::Contract) => contracts::withdraw(universe, unit),
            Some(kind) => unreachable!("a {kind:?} is never due"),
            None => aliens::lose_interest(universe, unit),
        }
    }
}

#[cfg(test)]
fn test_data() -> pulsegate::catalog::Files {
    pulsegate::catalog::Files::embedded("", files!("../../../../assets/data"))
}
