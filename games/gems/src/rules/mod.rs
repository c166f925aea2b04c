//! The guild gem battle: two teams, each on a board of its own, fight by linking gems.

mod battle;
mod board;
mod data;
mod fight;
mod moves;
mod refill;
mod teams;
#[cfg(test)]
mod tests;
mod turns;

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::catalog::Loader;
use pulsegate::files;
use pulsegate::world::{Brought, Mode, ModeApp, Side, Spec};
use pulsegate_wire::brain::BrainKind;
use pulsegate_wire::numbers;
use pulsegate_wire::protocol::login::{HeroOffer, QueueOffer};

use crate::wire::{Effect, MODE, Special};
use data::GemData;

/// The mode has no maps, and this stands for its one board.
const MAP: &str = "board";
const TITLE: &str = "Guild battle";

/// The gem battle's [`Mode`], for a server to offer.
pub struct Gems;

/// On a gem room's entity.
#[derive(Component)]
pub struct Setup(Arc<GemData>);

impl Mode for Gems {
    const NAME: &'static str = MODE;
    const RULES: u32 = 3;
    const BRAINS: &'static [BrainKind] = crate::bots::BRAINS;
    const PAGE: Brought = files!("../../page");

    type Data = GemData;
    type Setup = Setup;

    fn load(loader: &mut Loader) -> Option<GemData> {
        GemData::load(loader)
    }

    fn setup(data: &Arc<GemData>, spec: &Spec) -> Option<Setup> {
        let teams: std::collections::BTreeSet<u8> = spec.lineup.iter().map(|slot| slot.team).collect();
        let has_heroes = spec.lineup.iter().filter_map(|slot| slot.hero).all(|code| data.kits.contains_key(&code));
        (spec.map == MAP && teams.into_iter().eq([0, 1]) && has_heroes).then(|| Setup(data.clone()))
    }

    fn plugin(app: &mut App) {
        app.brief(|setup: &Setup| setup.0.rules.clone());
        app.name_numbers(numbers!(Special: Plain, Bomb, Star));
        app.name_numbers(numbers!(Effect: Strike, Blast, Drain, Heal, Shield));
        app.add_plugins((teams::plugin, board::plugin, turns::plugin, moves::plugin, fight::plugin, battle::plugin));
    }

    fn queues(data: &GemData) -> Vec<QueueOffer> {
        let (name, title, map) = ("guild".into(), TITLE.into(), MAP.into());
        vec![QueueOffer { name, title, map, guild_teams: true, ..QueueOffer::teams(2, data.team_seats) }]
    }

    fn heroes(data: &GemData) -> Vec<HeroOffer> {
        data.kits.values().map(|kit| kit.offer.clone()).collect()
    }

    fn may_meet(one: &Side, other: &Side) -> bool {
        one.guild.is_none() || one.guild != other.guild
    }

    fn accepts(data: &GemData, world: &World, room: Entity) -> Result<(), String> {
        let board =
            |data: &GemData| (data.rules.columns, data.rules.rows, data.rules.colours.clone(), data.rules.line_min);
        if board(data) != board(&world.get::<Setup>(room).expect("a gem room").0) {
            return Err("its boards have another size, other colours or another shortest line".into());
        }
        match teams::heroes_in(world, room).find(|hero| !data.kits.contains_key(&hero.code)) {
            Some(hero) => Err(format!("the new data lacks its hero {}", hero.name)),
            None => Ok(()),
        }
    }
}
