//! What colonies make: buildings, and items in factories.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, RoomWorld};
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::protocol::login::Empty;
use serde::{Deserialize, Serialize};

use super::colonies::Colony;
use super::index::{Key, Kind, Owned};
use super::ledger::{Flow, Stock};
use super::science::check_known;
use super::universe::{GalaxyApp, Outcome, Universe, capped, counted, ensure, no_such};
use crate::wire::{Build, Code, Good, JobRow, Made, Produce, good, refused};

pub fn plugin(app: &mut App) {
    app.save::<Job>("galaxy.job").serve(build).serve(produce);
    app.replicate_for::<Job, Owned, _>(|&Job { colony, good, batches, done, work, .. }| JobRow {
        colony,
        good,
        batches,
        done,
        work,
    });
}

/// A building under way.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Site {
    pub building: Code,
    pub done: u32,
    pub work: u32,
}

/// It keeps the recipe that its ingredients were reserved for, whatever becomes of the blueprint.
#[derive(Clone, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Job {
    pub colony: UnitId,
    pub good: Good,
    needs: Vec<(Code, u32)>,
    batches: u32,
    done: u32,
    work: u32,
}

pub fn build(universe: &mut Universe, me: UnitId, Build { colony, building }: Build) -> Outcome<Empty> {
    let (data, state) = (universe.data.clone(), universe.own::<Colony>(me, colony, "colony")?);
    let plan = data.buildings.get(&building).ok_or_else(|| no_such("building"))?;
    let (star, level) = (state.star, state.levels.get(&building).unwrap_or(&0) + 1);
    ensure(state.site.is_none(), refused::BUSY, "This colony is building something already.")?;
    ensure(level <= plan.levels, refused::ALREADY_DONE, "That building has no higher level.")?;
    check_known(universe, me, plan.technology)?;
    let cost = u64::from(plan.credits) * u64::from(level);
    universe.check_credits(me, cost)?;
    universe.check_needs(me, star, &plan.needs, level)?;
    universe.burn(Flow::Construction, me, cost);
    let depot = universe.depot(me, star);
    for (good, amount) in universe.chosen(depot, &plan.needs, level) {
        universe.destroy(Flow::Construction, depot, good, amount);
    }
    universe.edit::<Colony>(colony).site = Some(Site { building, done: 0, work: plan.work * level });
    Ok(Empty {})
}

pub fn construct(universe: &mut Universe, unit: UnitId, work: u32) {
    let colony = universe.edit::<Colony>(unit);
    let Some(site) = &mut colony.site else { return };
    site.done = site.done.saturating_add(work);
    if let Some(Site { building, .. }) = colony.site.take_if(|site| site.done >= site.work) {
        *colony.levels.entry(building).or_default() += 1;
        let star = colony.star;
        universe.report(universe.owner(unit), false, |universe| {
            format!("{} has finished its {}.", universe.star_name(star), universe.data.buildings[&building].name)
        });
    }
}

pub fn produce(universe: &mut Universe, me: UnitId, order: Produce) -> Outcome<Made> {
    let Produce { colony, blueprint, batches, grade } = order;
    let (data, star) = (universe.data.clone(), universe.own::<Colony>(me, colony, "colony")?.star);
    let plan = data.blueprints.get(&blueprint).ok_or_else(|| no_such("blueprint"))?;
    let care = data.rules.grades.get(usize::from(grade)).ok_or_else(|| no_such("grade"))?;
    let batches = counted(batches, "number of batches")?;
    check_known(universe, me, plan.technology)?;
    universe.check_needs(me, star, &plan.needs, batches)?;
    universe.check_room_for_more(me)?;
    let work = capped(u64::from(plan.work) * u64::from(care.work_percent) / 100).max(1);
    let job = Job { colony, good: good(plan.makes, grade), needs: plan.needs.clone(), batches, done: 0, work };
    let (unit, depot) = (universe.spawn_for(me, Kind::Job, (job, Stock::default())), universe.depot(me, star));
    for (good, amount) in universe.chosen(depot, &plan.needs, batches) {
        universe.carry(depot, unit, good, amount);
    }
    Ok(Made { unit })
}

/// Oldest first.
pub fn jobs_at(universe: &Universe, colony: UnitId) -> Vec<UnitId> {
    let mut jobs = universe.all(Key::Owner(universe.owner(colony), Kind::Job));
    jobs.retain(|job| universe.of::<Job>(*job).colony == colony);
    jobs
}

pub fn manufacture(universe: &mut Universe, colony: UnitId, work: u32) {
    let (&Colony { star, factories, .. }, owner) = (universe.of(colony), universe.owner(colony));
    let mut running = jobs_at(universe, colony);
    running.truncate(factories as usize);
    let count = running.len() as u32;
    for (place, unit) in (0..).zip(running) {
        let job = universe.edit::<Job>(unit);
        job.done = job.done.saturating_add(work / count + u32::from(place < work % count));
        let made = (job.done / job.work).min(job.batches);
        if made == 0 {
            continue;
        }
        (job.done, job.batches) = (job.done - made * job.work, job.batches - made);
        let job = job.clone();
        for (good, amount) in universe.chosen(unit, &job.needs, made) {
            universe.destroy(Flow::Production, unit, good, amount);
        }
        let depot = universe.depot(owner, star);
        universe.create(Flow::Production, depot, job.good, made.into());
        if job.batches == 0 {
            universe.dissolve(unit, star);
            universe.report(owner, false, |universe| {
                format!("{} has finished making {}.", universe.star_name(star), universe.data.name(job.good))
            });
        }
    }
}
