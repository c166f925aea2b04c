//! The tank battle: two teams in a drop-in arena, one round to a room.

mod attendance;
mod board;
mod crews;
pub mod data;
mod driving;
mod missiles;
mod round;
mod traffic;

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::catalog::Loader;
use pulsegate::files;
use pulsegate::meta::Meta;
use pulsegate::world::{Brought, Mode, ModeApp, Spec};
use pulsegate_wire::brain::BrainKind;
use pulsegate_wire::numbers;
use pulsegate_wire::protocol::login::MapOffer;

use crate::wire::{Briefing, MODE, Rules, Stage};
use data::{Map, TankData};

/// The tank battle's [`Mode`], for a server to offer.
pub struct Tanks;

/// On a tank room's entity: the map that it is played on.
#[derive(Component)]
pub struct Battlefield {
    briefing: Arc<Briefing>,
    spawns: [Vec<(i32, i32)>; 2],
    idle_ticks: u32,
    /// A short round against bots that hold back would be the quickest way to rewards, so it goes on no record.
    is_practice: bool,
}

impl Battlefield {
    fn rules(&self) -> &Rules {
        &self.briefing.rules
    }
}

impl Mode for Tanks {
    const NAME: &'static str = MODE;
    const RULES: u32 = 3;
    const STEADY: bool = true;
    const BRAINS: &'static [BrainKind] = crate::bots::BRAINS;
    const PAGE: Brought = files!("../../page");

    type Data = TankData;
    type Setup = Battlefield;

    fn load(loader: &mut Loader) -> Option<TankData> {
        TankData::load(loader)
    }

    fn maps(data: &TankData) -> Vec<MapOffer> {
        let offer = |(name, map): (&String, &Map)| MapOffer {
            name: name.clone(),
            title: map.briefing.arena.title.clone(),
            seats: map.briefing.rules.seats,
            in_rotation: map.in_rotation,
        };
        data.maps.iter().map(offer).collect()
    }

    fn setup(data: &Arc<TankData>, spec: &Spec) -> Option<Battlefield> {
        let map = data.maps.get(&spec.map)?;
        let is_practice = !map.in_rotation && map.briefing.rules.bot_effort_percent < Rules::full_effort();
        Some(Battlefield {
            briefing: map.briefing.clone(),
            spawns: map.spawns.clone(),
            idle_ticks: map.idle_ticks,
            is_practice,
        })
    }

    fn meta(meta: &mut Meta) {
        board::plugin(meta);
    }

    fn plugin(app: &mut App) {
        app.brief(|field: &Battlefield| field.briefing.clone());
        app.name_numbers(numbers!(Stage: PLAYING, SCOREBOARD));
        app.add_plugins((round::plugin, crews::plugin, attendance::plugin, driving::plugin, missiles::plugin));
    }
}

#[cfg(test)]
fn test_data() -> pulsegate::catalog::Files {
    pulsegate::catalog::Files::embedded("", files!("../../../../assets/data"))
}
