//! The epoch's map. It follows from the saved [`Plan`], so it is not saved itself.

use std::collections::BTreeSet;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, RoomWorld, Seat};
use serde::{Deserialize, Serialize};

use super::data::GalaxyData;
use super::epoch::Epoch;
use super::generator::{self, BodyKind, CannotFit, Pace, Settings, Star, Zone};
use super::universe::{GalaxyApp, Outcome, ROOM, Universe, no_such};
use crate::wire::{Body, ChartPage, ChartStar, Code, PAGE_STARS, ReadChart, ReadZone, StarId, Survey};

/// A search for the stars near one stops at this many.
const NEARBY_MAX: usize = 1000;
/// Of the generator. Changing this changes the tick at which an epoch begins.
const STEPS_PER_TICK: u64 = 5000;
const ZONES_DROPPED_PER_TICK: usize = 1000;

pub fn plugin(app: &mut App) {
    app.save::<Plan>("galaxy.plan").serve_anyone(read_chart).serve_anyone(read_zone);
}

/// On the room. With its own copy of the settings, an edit of those waits for the next epoch.
#[derive(Clone, Component, Serialize, Deserialize)]
pub struct Plan {
    pub settings: Settings,
    pub seed: u64,
}

type Drawn = Result<Atlas, CannotFit>;

/// On the room, unsaved. A room that has been loaded makes up for what it lacks when that is first needed.
#[derive(Default, Component)]
pub struct MapTable {
    atlas: OnceLock<Arc<Atlas>>,
    drawing: Option<Pin<Box<dyn Future<Output = Drawn> + Send + Sync>>>,
    /// The last epoch's. Freeing them all at once would take too long for a tick.
    scraps: Vec<OnceLock<Zone>>,
}

pub struct Atlas {
    plan: Plan,
    galaxy: generator::Galaxy,
    pub links: Vec<Vec<StarId>>,
    zones: Vec<OnceLock<Zone>>,
}

impl Atlas {
    async fn new(plan: Plan, pace: &mut Pace) -> Drawn {
        let galaxy = generator::generate_in_turns(&plan.settings, plan.seed, pace).await?;
        let mut links = vec![Vec::new(); galaxy.stars.len()];
        for &(one, other) in &galaxy.links {
            pace.spend(1).await;
            links[one as usize].push(other);
            links[other as usize].push(one);
        }
        Ok(Self { zones: links.iter().map(|_| OnceLock::new()).collect(), plan, galaxy, links })
    }

    pub fn star(&self, star: StarId) -> &Star {
        &self.galaxy.stars[star as usize]
    }

    pub fn zone(&self, star: StarId) -> &Zone {
        let Plan { settings, seed } = &self.plan;
        self.zones[star as usize].get_or_init(|| generator::zone(settings, *seed, &self.galaxy, star))
    }

    pub fn belts(&self, star: StarId) -> impl Iterator<Item = &generator::Body> {
        self.zone(star).bodies.iter().filter(|body| matches!(body.kind, BodyKind::Belt))
    }

    /// At its first planet, if it has any.
    pub fn dock(&self, star: StarId) -> (i32, i32) {
        let planet = self.zone(star).bodies.iter().find(|body| matches!(body.kind, BodyKind::Planet));
        planet.map_or((self.star(star).radius as i32 / 3, 0), |planet| (planet.x, planet.y))
    }

    /// That of the zone's richest body.
    pub fn richness(&self, star: StarId, resource: &str) -> u32 {
        let layers = self.zone(star).bodies.iter().flat_map(|body| &body.richness);
        layers.filter(|(name, _)| name == resource).map(|(_, richness)| *richness).max().unwrap_or(0)
    }

    pub fn are_linked(&self, one: StarId, other: StarId) -> bool {
        self.links[one as usize].contains(&other)
    }

    /// Stars with their distances in links, from the nearest, which is `from` itself.
    pub fn nearby(&self, from: StarId, links_max: u32) -> Vec<(StarId, u32)> {
        let (mut found, mut seen, mut next) = (vec![(from, 0)], BTreeSet::from([from]), 0);
        while let Some(&(star, links)) = found.get(next).filter(|(_, links)| *links < links_max) {
            for &linked in &self.links[star as usize] {
                if seen.insert(linked) {
                    found.push((linked, links + 1));
                }
            }
            if found.len() >= NEARBY_MAX {
                break;
            }
            next += 1;
        }
        found
    }
}

impl Universe<'_> {
    /// Panics while the epoch has no stars.
    pub fn atlas(&self) -> Arc<Atlas> {
        let draw = || {
            let drawn = generator::at_once(async |pace| Atlas::new(self.of::<Plan>(ROOM).clone(), pace).await);
            Arc::new(drawn.expect("this plan has fitted before"))
        };
        self.of::<MapTable>(ROOM).atlas.get_or_init(draw).clone()
    }

    /// A tick's share of making the plan's galaxy, after `turns_before` others. Gives its count of stars at the end.
    pub fn draw(&mut self, turns_before: u32) -> Option<Result<u32, CannotFit>> {
        let (plan, table) = (self.of::<Plan>(ROOM).clone(), self.edit::<MapTable>(ROOM));
        if let Some(old) = table.atlas.take().and_then(Arc::into_inner) {
            table.scraps = old.zones;
        }
        table.scraps.truncate(table.scraps.len().saturating_sub(ZONES_DROPPED_PER_TICK));
        let turns = if table.drawing.is_some() { 1 } else { turns_before + 1 };
        let begin = async move { Atlas::new(plan, &mut Pace::new(STEPS_PER_TICK)).await };
        let drawing = table.drawing.get_or_insert_with(|| Box::pin(begin));
        let drawn = (0..turns).find_map(|_| generator::take_turn(drawing.as_mut()))?;
        *table = MapTable::default();
        Some(drawn.map(|atlas| table.atlas.get_or_init(|| Arc::new(atlas)).links.len() as u32))
    }

    pub fn check_star(&self, star: StarId) -> Outcome<()> {
        if star < self.of::<Epoch>(ROOM).stars { Ok(()) } else { Err(no_such("star")) }
    }

    pub fn star_name(&self, star: StarId) -> String {
        self.atlas().zone(star).name.clone()
    }
}

/// A body's resources that the data has items for.
pub fn deposits(data: &GalaxyData, body: &generator::Body) -> Vec<(Code, u32)> {
    body.richness.iter().filter_map(|(name, richness)| Some((*data.resources.get(name)?, *richness))).collect()
}

fn read_chart(universe: &mut Universe, _: &Seat, ReadChart { page }: ReadChart) -> Outcome<ChartPage> {
    let (first, epoch) = (page.saturating_mul(PAGE_STARS), *universe.of::<Epoch>(ROOM));
    universe.check_star(first).map_err(|_| no_such("page"))?;
    let (atlas, resources) = (universe.atlas(), &universe.data.resources);
    let chart = |id: StarId| {
        let (star, name) = (atlas.star(id), atlas.zone(id).name.clone());
        let richness = resources.keys().map(|resource| atlas.richness(id, resource)).collect();
        let links = atlas.links[id as usize].clone();
        ChartStar { name, x: star.x, y: star.y, radius: star.radius, life: star.life, richness, links }
    };
    let stars = (first..epoch.stars.min(first + PAGE_STARS)).map(chart).collect();
    Ok(ChartPage { epoch: epoch.number, resources: resources.values().copied().collect(), stars })
}

fn read_zone(universe: &mut Universe, _: &Seat, ReadZone { star }: ReadZone) -> Outcome<Survey> {
    universe.check_star(star)?;
    let atlas = universe.atlas();
    let show = |body: &generator::Body| {
        let (belt, richness) = (matches!(body.kind, BodyKind::Belt), deposits(&universe.data, body));
        Body { belt, x: body.x, y: body.y, radius: body.radius, richness }
    };
    let (zone, radius) = (atlas.zone(star), atlas.star(star).radius);
    Ok(Survey {
        name: zone.name.clone(),
        radius,
        dock: atlas.dock(star),
        bodies: zone.bodies.iter().map(show).collect(),
    })
}
