//! The loop: hostility rises, the last colony falls, the richest are remembered, and a new galaxy is made. The change
//! of epochs is spread over ticks, so that it holds up no other room.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::result::MatchResult;
use pulsegate::world::{ModeApp, Notice, RoomWorld};
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::atlas::Plan;
use super::fame::{self, HallOfFame};
use super::index::{Key, Kind};
use super::ledger::{Ledger, audit};
use super::universe::{ROOM, Universe};
use super::{archive, traders};
use crate::wire::{EpochRow, StarId};

/// The hostility at which no defence holds.
pub const OVERRUN: u32 = 1000;
const APPRAISED_PER_TICK: usize = 64;
const CLEARED_PER_TICK: usize = 256;

pub fn plugin(app: &mut App) {
    app.save::<Epoch>("galaxy.epoch").on_notice(open);
    app.replicate(|&Epoch { number, started_tick, stars, hostility, .. }| EpochRow {
        number,
        started_tick,
        stars,
        hostility,
    });
}

/// On the room.
#[derive(Clone, Copy, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Epoch {
    pub number: u32,
    pub stage: EpochStage,
    started_tick: u32,
    /// 0 in every stage but [`EpochStage::Playing`].
    pub stars: u32,
    pub hostility: u32,
    /// Whether the aliens have taken a colony yet.
    pub has_fallen: bool,
    /// How many bots have come.
    pub bot_corporations: u32,
    pub bot_pilots: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EpochStage {
    Drawing {
        turns: u32,
    },
    /// Only in the saves of older builds, which waited when the stars had not fitted.
    Barren,
    #[default]
    Playing,
    /// The last appraisal of each trader, from this one on.
    Counting {
        next: UnitId,
    },
    Clearing,
}

fn open(In((room, notice)): In<(Entity, Notice)>, world: &mut World) {
    if notice == Notice::Opened {
        world.entity_mut(room).insert(HallOfFame::default());
        Universe::with(world, room, |universe| {
            begin(universe, 1);
            archive::recall(universe);
        });
    }
}

fn begin(universe: &mut Universe, number: u32) {
    let seed = u64::from(universe.roll(u32::MAX)) << 32 | u64::from(universe.roll(u32::MAX));
    let mut plan = Plan { settings: universe.data.generator.clone(), seed };
    plan.settings.stars = universe.map.stars.unwrap_or(plan.settings.stars);
    let epoch =
        Epoch { number, stage: EpochStage::Drawing { turns: 0 }, started_tick: universe.now, ..Epoch::default() };
    universe.put(ROOM, (plan, Ledger::default(), epoch));
}

/// Whether the epoch is in play after that.
pub fn advance(universe: &mut Universe) -> bool {
    // Counting everything takes too long for a tick of a big universe.
    if !universe.map.lasting && universe.now.is_multiple_of(universe.tick_rate) {
        check_ledger(universe);
    }
    let epoch = *universe.of::<Epoch>(ROOM);
    let age = universe.now - epoch.started_tick;
    match epoch.stage {
        EpochStage::Drawing { turns } => draw(universe, turns),
        EpochStage::Barren => begin(universe, epoch.number),
        EpochStage::Playing => play(universe, epoch, age),
        EpochStage::Counting { next } => count(universe, next, epoch.number, age),
        EpochStage::Clearing => clear(universe, epoch.number),
    }
    universe.of::<Epoch>(ROOM).stage == EpochStage::Playing
}

/// A fault ends a short map, where it is being looked for. It is not worth a lasting one.
fn check_ledger(universe: &Universe) {
    if let Err(why) = audit(universe.world, universe.room) {
        assert!(universe.map.lasting, "money and goods are not conserved: {why}");
        tracing::error!("money and goods have not been conserved in this epoch: {why}");
    }
}

fn draw(universe: &mut Universe, turns: u32) {
    let (drawn, now) = (universe.draw(turns), universe.now);
    let epoch = universe.edit::<Epoch>(ROOM);
    match drawn {
        None => epoch.stage = EpochStage::Drawing { turns: turns + 1 },
        Some(Ok(stars)) => (epoch.stage, epoch.stars, epoch.started_tick) = (EpochStage::Playing, stars, now),
        // The data's check has tried only one seed.
        Some(Err(why)) => {
            tracing::warn!("this epoch's galaxy is given more room than its settings say, since {why}");
            epoch.stage = EpochStage::Drawing { turns: 0 };
            universe.edit::<Plan>(ROOM).settings.make_room(&why);
        }
    }
}

fn play(universe: &mut Universe, epoch: Epoch, age: u32) {
    let hostility = (u64::from(age) * u64::from(OVERRUN) / u64::from(universe.map.epoch_ticks)).min(OVERRUN.into());
    if hostility as u32 != epoch.hostility {
        universe.edit::<Epoch>(ROOM).hostility = hostility as u32;
    }
    let is_empty = universe.between(Key::Colony(0), Key::Colony(StarId::MAX)).next().is_none();
    if is_empty && (epoch.has_fallen || epoch.hostility == OVERRUN) {
        universe.put(ROOM, Epoch { stage: EpochStage::Counting { next: 0 }, stars: 0, ..epoch });
        for seat in universe.units().seats().collect::<Vec<_>>() {
            traders::watch_from(universe, seat, None);
        }
    }
}

/// Traders from one on, each followed by what it owns.
fn owned<'u>(universe: &'u Universe, first: UnitId) -> impl Iterator<Item = (Key, UnitId)> + 'u {
    universe.between(Key::Owner(first, Kind::Trader), Key::Owner(UnitId::MAX, Kind::Contract))
}

fn count(universe: &mut Universe, next: UnitId, number: u32, age_ticks: u32) {
    let waiting = owned(universe, next).filter(|(key, _)| matches!(key, Key::Owner(_, Kind::Trader)));
    let batch: Vec<UnitId> = waiting.map(|(_, trader)| trader).take(APPRAISED_PER_TICK).collect();
    batch.iter().for_each(|trader| traders::appraise(universe, *trader));
    if batch.is_empty() {
        let plaque = fame::remember(universe, age_ticks / universe.tick_rate);
        archive::record(universe, number, plaque);
    }
    universe.edit::<Epoch>(ROOM).stage =
        batch.last().map_or(EpochStage::Clearing, |last| EpochStage::Counting { next: last + 1 });
}

fn clear(universe: &mut Universe, number: u32) {
    let left = owned(universe, 0).chain(universe.between(Key::Alien(0), Key::Alien(StarId::MAX)));
    let batch: Vec<UnitId> = left.map(|(_, unit)| unit).take(CLEARED_PER_TICK).collect();
    if !batch.is_empty() {
        return batch.into_iter().for_each(|unit| universe.forfeit(unit));
    }
    check_ledger(universe);
    let (is_short, is_deserted) = (!universe.map.lasting, universe.units().seats().len() == 0);
    let room = universe.room_mut();
    if is_short && !room.is_finished() {
        room.finish(MatchResult::default());
    }
    if is_short && is_deserted { room.close() } else { begin(universe, number + 1) }
}
