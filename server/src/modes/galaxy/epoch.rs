//! The loop: hostility rises, the last colony falls, the richest are remembered, and a new galaxy is made.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_shared::galaxy::{EpochRow, Era, Ranking, ReadRanking, StarId};
use serde::{Deserialize, Serialize};

use super::atlas::Plan;
use super::index::Key;
use super::ledger::{Ledger, audit};
use super::universe::{GalaxyApp, Outcome, ROOM, Universe};
use super::{bots, traders};
use crate::result::MatchResult;
use crate::world::{ModeApp, Notice, Room, Seat, Unit};

/// The hostility at which no defence holds.
pub const OVERRUN: u32 = 1000;
const ERAS_MAX: usize = 100;
const ERA_STANDINGS: usize = 10;
const RANKING_STANDINGS: usize = 50;
/// Between tries at a galaxy whose stars have not fitted.
const RETRY_SECONDS: u32 = 60;

pub fn plugin(app: &mut App) {
    app.save::<Epoch>("galaxy.epoch").save::<HallOfFame>("galaxy.hall_of_fame");
    app.replicate(|&Epoch { number, started_tick, stars, hostility, .. }| EpochRow {
        number,
        started_tick,
        stars,
        hostility,
    });
    app.on_notice(open).serve_anyone(read_ranking);
}

/// On the room.
#[derive(Clone, Copy, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Epoch {
    pub number: u32,
    started_tick: u32,
    /// 0 until a galaxy has been made.
    pub stars: u32,
    pub hostility: u32,
    /// Whether the aliens have taken a colony yet.
    pub has_fallen: bool,
    /// How many bots have come.
    pub bot_corporations: u32,
    pub bot_pilots: u32,
}

#[derive(Default, Component, Serialize, Deserialize)]
struct HallOfFame(Vec<Era>);

fn open(In((room, notice)): In<(Entity, Notice)>, world: &mut World) {
    if notice == Notice::Opened {
        world.entity_mut(room).insert(HallOfFame::default());
        Universe::with(world, room, |universe| begin(universe, 1));
    }
}

fn begin(universe: &mut Universe, number: u32) {
    let seed = u64::from(universe.roll(u32::MAX)) << 32 | u64::from(universe.roll(u32::MAX));
    let mut plan = Plan { settings: universe.data.generator.clone(), seed };
    plan.settings.stars = universe.map.stars.unwrap_or(plan.settings.stars);
    let drawn = universe.draw(plan.clone()).inspect_err(|why| tracing::warn!("no galaxy can be made: {why}"));
    let stars = drawn.map_or(0, |atlas| atlas.links.len() as u32);
    universe
        .put(ROOM, (plan, Ledger::default(), Epoch { number, started_tick: universe.now, stars, ..Epoch::default() }));
}

pub fn advance(universe: &mut Universe) {
    let epoch = *universe.of::<Epoch>(ROOM);
    let age = universe.now - epoch.started_tick;
    if epoch.stars == 0 {
        if age >= RETRY_SECONDS * universe.tick_rate {
            begin(universe, epoch.number);
        }
        return;
    }
    let hostility = (u64::from(age) * u64::from(OVERRUN) / u64::from(universe.map.epoch_ticks)).min(OVERRUN.into());
    if hostility as u32 != epoch.hostility {
        universe.edit::<Epoch>(ROOM).hostility = hostility as u32;
        // Counting everything takes too long for a tick of a big universe.
        if !universe.map.lasting {
            audit(universe.world, universe.room).expect("money and goods are conserved");
        }
    }
    let is_empty = universe.between(Key::Colony(0), Key::Colony(StarId::MAX)).next().is_none();
    if is_empty && (epoch.has_fallen || epoch.hostility == OVERRUN) {
        end(universe, epoch.number, age);
    } else {
        bots::arrive(universe);
    }
}

fn end(universe: &mut Universe, number: u32, age_ticks: u32) {
    traders::ranked(universe).collect::<Vec<_>>().into_iter().for_each(|trader| traders::appraise(universe, trader));
    let richest = traders::standings(universe, ERA_STANDINGS);
    let era = Era { epoch: number, seconds: age_ticks / universe.tick_rate, richest };
    let hall = &mut universe.edit::<HallOfFame>(ROOM).0;
    hall.push(era);
    hall.drain(..hall.len().saturating_sub(ERAS_MAX));
    if !universe.map.lasting && number == 1 {
        universe.edit::<Room>(ROOM).finish(MatchResult::default());
    }
    // From the newest, so that each row leaves the end of its table.
    for entity in universe.units().iter().collect::<Vec<_>>().into_iter().rev() {
        if universe.world.get::<Seat>(entity).is_some() {
            traders::watch_from(universe, entity, None);
        } else if universe.world.get::<Unit>(entity).is_some_and(|unit| unit.id != ROOM) {
            universe.world.despawn(entity);
        }
    }
    begin(universe, number + 1);
}

fn read_ranking(universe: &mut Universe, seat: &Seat, _: ReadRanking) -> Outcome<Ranking> {
    let place = universe.trader_of(seat.account()).and_then(|me| traders::ranked(universe).position(|one| one == me));
    Ok(Ranking {
        richest: traders::standings(universe, RANKING_STANDINGS),
        place: place.map(|place| place as u32 + 1),
        hall_of_fame: universe.of::<HallOfFame>(ROOM).0.clone(),
    })
}
