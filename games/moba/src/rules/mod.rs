//! The MOBA: two teams of heroes push lanes until a base falls. `games/moba/README.md` has the rules.

mod body;
mod champion;
mod combat;
mod contest;
pub mod data;
mod deaths;
mod field;
mod orders;
mod players;
mod setup;
mod shop;
mod sight;
mod skills;
mod spawning;
mod spells;
mod tasks;
mod terrain;
mod walking;

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::catalog::Loader;
use pulsegate::files;
use pulsegate::world::{Brought, Mode, ModeApp, Phase, Room, Spec};
use pulsegate_wire::brain::BrainKind;
use pulsegate_wire::numbers;
use pulsegate_wire::protocol::login::{HeroOffer, MapOffer, QueueOffer};

pub use self::body::Body;
pub use self::champion::Champion;
use self::data::MobaData;
use self::setup::Arena;
use crate::wire::{Doing, Ending, Flag, Kind, MODE, Shape};

/// The MOBA's [`Mode`], for a server to offer.
pub struct Moba;

/// Of rooms: those whose match goes on.
type Playing = Without<contest::Over>;

impl Mode for Moba {
    const NAME: &'static str = MODE;
    const RULES: u32 = 3;
    const STEADY: bool = true;
    const BRAINS: &'static [BrainKind] = crate::bots::BRAINS;
    const PAGE: Brought = files!("../../page");

    type Data = MobaData;
    type Setup = Arena;

    fn load(loader: &mut Loader) -> Option<MobaData> {
        MobaData::load(loader)
    }

    fn maps(data: &MobaData) -> Vec<MapOffer> {
        let offers = data.maps.iter().map(|(name, map)| MapOffer {
            name: name.clone(),
            title: map.title.clone(),
            seats: map.team_sizes.iter().max().map_or(0, |size| 2 * u32::from(*size)),
            in_rotation: !map.team_sizes.is_empty(),
        });
        offers.collect()
    }

    fn queues(data: &MobaData) -> Vec<QueueOffer> {
        let sizes = data.maps.iter().flat_map(|(name, map)| map.team_sizes.iter().map(move |size| (*size, name, map)));
        let offers = sizes.map(|(size, name, map)| QueueOffer {
            title: format!("{size}v{size} on {}", map.title),
            ..QueueOffer::versus(size, name)
        });
        let mut offers: Vec<_> = offers.collect();
        offers.sort_by_key(|offer| offer.team_seats);
        offers
    }

    fn heroes(data: &MobaData) -> Vec<HeroOffer> {
        data.heroes.values().map(|hero| hero.offer()).collect()
    }

    fn setup(data: &Arc<MobaData>, spec: &Spec) -> Option<Arena> {
        Arena::new(data, spec)
    }

    /// Structures and monsters are placed once, so the ground must not change under them.
    fn accepts(data: &MobaData, world: &World, room: Entity) -> Result<(), String> {
        let (arena, room) = (world.get::<Arena>(room).expect("a MOBA room"), world.get::<Room>(room));
        match data.maps.get(&room.expect("a room").spec().map) == Some(&arena.map) {
            true => Ok(()),
            false => Err("its map has changed".into()),
        }
    }

    fn plugin(app: &mut App) {
        app.brief(Arena::briefing);
        app.name_numbers(numbers!(
            Kind: HERO, MELEE, RANGED, SIEGE, MONSTER, BOSS, OUTER_TOWER, MIDDLE_TOWER, INNER_TOWER, BASE
        ));
        app.name_numbers(numbers!(Flag: STUNNED, SLOWED, BOOSTED, WEAKENED, RECALLING, PROTECTED));
        app.name_numbers(numbers!(Shape: CAST, IMPACT, PROJECTILE, WARNING, BLAST, LINGERING, DASH));
        app.name_numbers(numbers!(Doing: GUARDING, STOPPED, MOVING, ATTACKING, ATTACK_MOVING, CASTING, RECALLING));
        app.name_numbers(numbers!(Ending: NONE, BASE, SURRENDER, TIME));
        app.add_plugins((body::plugin, sight::plugin, walking::plugin, tasks::plugin, combat::plugin, spells::plugin));
        app.add_plugins((players::plugin, champion::plugin, deaths::plugin, contest::plugin));
        app.add_plugins((orders::plugin, shop::plugin));
        // Nearly every rule touches bodies, so their one order is given here. Nothing moves after `field::index`.
        let appear = (spawning::build, spawning::send_waves, spawning::clear_corpses, champion::finish_recalls);
        let observe = (walking::walk, field::index, sight::look, walking::jostle);
        let fight = (combat::land_strikes, tasks::act, skills::work_skills, champion::pass_second);
        let resolve = (combat::deal_damage, deaths::settle_deaths, body::end_conditions, champion::refresh_stale);
        app.add_rules(Phase::Prepare, appear.chain_ignore_deferred());
        app.add_rules(Phase::Act, (observe.chain(), fight.chain_ignore_deferred()).chain());
        app.add_rules(Phase::Resolve, resolve.chain_ignore_deferred());
        app.add_rules(Phase::Conclude, (combat::show_strikes, contest::judge, contest::close).chain_ignore_deferred());
    }
}
