//! Colonies: founding and settling them, their people's roles, and the cycle in which their work is done.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::names;
use pulsegate::world::{IndexEntry, Indexed, ModeApp, RoomWorld, Seat};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};

use super::epoch::{Epoch, OVERRUN};
use super::index::{Due, Index, Key, Kind, Owned};
use super::industry::{self, Site};
use super::ledger::Flow;
use super::markets::{self, Demand, History};
use super::science::{self, Science};
use super::traders::{self, Trader};
use super::universe::{GalaxyApp, Outcome, ROOM, Universe, capped, counted, ensure, no_such};
use super::{aliens, homes, naming};
use crate::wire::{
    Assign, Building, CODES, Code, ColonyRow, DefineRole, Found, Made, ROLES, RoleRow, Settle, SettlementRow, StarId,
    TASKS, Task, good, refused,
};

pub const INTEGRITY_MAX: u32 = 1000;
const COLONIES_MAX: usize = 16;
/// Gathering is counted in this many parts of a unit: work, times richness, times a percentage.
const UNIT_PARTS: u64 = 100 * 1000 * 100;
/// Each with its percentage of a new home's people.
const FIRST_ROLES: [(&str, u32); TASKS] =
    [("Gatherers", 40), ("Builders", 10), ("Scientists", 10), ("Crafters", 10), ("Guards", 10)];

pub fn plugin(app: &mut App) {
    app.save::<Settlement>("galaxy.settlement").save::<Colony>("galaxy.colony").save::<Role>("galaxy.role");
    app.replicate(|&Settlement { star, owner, raided }| SettlementRow { star, owner, raided });
    app.replicate_for::<Colony, Owned, _>(Colony::row);
    app.replicate_for::<Role, Owned, _>(|role| {
        let Role { slot, name, effort, resource } = role.clone();
        RoleRow { slot, name, effort, resource }
    });
    app.serve_anyone(found).serve(define_role).serve(assign).serve(settle);
}

/// What everyone knows of a colony.
#[derive(Clone, Copy, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
pub struct Settlement {
    pub star: StarId,
    pub owner: UnitId,
    pub raided: bool,
}

impl Indexed<Index> for Settlement {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.0, Key::Colony(self.star));
    }
}

#[derive(Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Colony {
    pub star: StarId,
    pub people: u32,
    pub assigned: [u32; ROLES],
    pub levels: BTreeMap<Code, u32>,
    pub site: Option<Site>,
    pub integrity: u32,
    /// The hostility at which the next raid comes.
    pub next_raid: u32,
    /// What has been gathered short of a whole unit, in [`UNIT_PARTS`].
    gathered: BTreeMap<Code, u64>,
    // As of the last cycle.
    pub housing: u32,
    pub factories: u32,
    pub defence: u32,
    output: [u32; TASKS],
    next_cycle_tick: u32,
}

#[derive(Clone, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Role {
    slot: u8,
    name: String,
    effort: [u8; TASKS],
    pub resource: Code,
}

impl Colony {
    pub fn idle(&self) -> u32 {
        self.people - self.assigned.iter().sum::<u32>()
    }

    fn row(&self) -> ColonyRow {
        let &Self { star, people, housing, assigned, output, factories, defence, integrity, next_cycle_tick, .. } =
            self;
        let mut levels = vec![0; CODES];
        self.levels.iter().for_each(|(building, level)| levels[usize::from(*building)] = *level);
        let Site { building, done: built, work: building_work } = self.site.unwrap_or_default();
        ColonyRow {
            star,
            people,
            housing,
            assigned,
            output,
            levels,
            building,
            built,
            building_work,
            factories,
            defence,
            integrity,
            next_cycle_tick,
        }
    }
}

fn found(universe: &mut Universe, seat: &Seat, Found { name }: Found) -> Outcome<Made> {
    incorporate(universe, Trader::person(seat, names::checked(&name)?))
}

pub fn incorporate(universe: &mut Universe, trader: Trader) -> Outcome<Made> {
    let known = universe.trader_of(trader.account);
    let is_homeless = known.is_none_or(|me| universe.first(Key::Owner(me, Kind::Colony)).is_none());
    ensure(is_homeless, refused::ALREADY_DONE, "You have a corporation.")?;
    naming::check_corporation_name(universe, &trader.name, known)?;
    check_not_overrun(universe)?;
    let stars = universe.of::<Epoch>(ROOM).stars;
    let free = (0..stars).find(|star| universe.first(Key::Colony(*star)).is_none());
    let free = free.ok_or_else(|| Refusal::new(Refusal::FULL, "No star is free. You can still fly as a pilot."))?;
    let me = traders::register(universe, trader.clone())?;
    universe.put(me, trader);
    let (data, star) = (universe.data.clone(), homes::choose(universe, free));
    let is_first = universe.get::<Science>(me).is_none();
    if is_first {
        endow(universe, me, star);
    }
    let people = if is_first { data.rules.corporation.people } else { data.rules.colony.settlers };
    let assigned = std::array::from_fn(|slot| people * FIRST_ROLES.get(slot).map_or(0, |(_, percent)| *percent) / 100);
    let unit = plant(universe, me, Colony { star, people, assigned, ..Colony::default() });
    traders::appraise(universe, me);
    Ok(Made { unit })
}

/// What a corporation is given once in an epoch.
fn endow(universe: &mut Universe, me: UnitId, star: StarId) {
    universe.put(me, Science::default());
    for (slot, (name, _)) in FIRST_ROLES.into_iter().enumerate() {
        let effort = std::array::from_fn(|task| if task == slot { 100 } else { 0 });
        universe.spawn_for(me, Kind::Role, Role { slot: slot as u8, name: name.into(), effort, resource: 0 });
    }
    let (data, depot) = (universe.data.clone(), universe.depot(me, star));
    universe.mint(Flow::Grant, me, data.rules.corporation.credits.into());
    for &(item, units) in &data.first_goods {
        universe.create(Flow::Grant, depot, good(item, 0), units.into());
    }
}

impl Universe<'_> {
    /// The colony at this star or the next one with any, going round.
    pub fn colony_from(&self, star: StarId) -> Option<UnitId> {
        let from = |star| self.between(Key::Colony(star), Key::Colony(StarId::MAX)).next();
        from(star).or_else(|| from(0)).map(|(_, colony)| colony)
    }
}

fn check_not_overrun(universe: &Universe) -> Outcome<()> {
    let reason = "The aliens have overrun the galaxy. A new one is made when its last colony falls.";
    ensure(universe.of::<Epoch>(ROOM).hostility < OVERRUN, refused::OVERRUN, reason)
}

fn plant(universe: &mut Universe, owner: UnitId, colony: Colony) -> UnitId {
    let next_raid = aliens::next_raid(universe) + universe.data.rules.aliens.raid_gap;
    let due = universe.now + 1 + universe.roll(universe.map.cycle_ticks);
    let settlement = Settlement { star: colony.star, owner, raided: false };
    let colony = Colony { integrity: INTEGRITY_MAX, next_raid, next_cycle_tick: due, ..colony };
    let unit =
        universe.spawn_for(owner, Kind::Colony, (settlement, colony, Demand::default(), History::default(), Due(due)));
    take_stock(universe, unit);
    unit
}

pub fn settle(universe: &mut Universe, me: UnitId, Settle { colony, star }: Settle) -> Outcome<Made> {
    let (from, idle) = universe.own::<Colony>(me, colony, "colony").map(|colony| (colony.star, colony.idle()))?;
    let (cost, settlers) = (universe.data.rules.colony.settle_credits.into(), universe.data.rules.colony.settlers);
    ensure(universe.atlas().are_linked(from, star), refused::TOO_FAR, "Settlers only go to a linked star.")?;
    ensure(universe.first(Key::Colony(star)).is_none(), refused::ALREADY_DONE, "That star has a colony.")?;
    let has_room = universe.all(Key::Owner(me, Kind::Colony)).len() < COLONIES_MAX;
    ensure(has_room, Refusal::FULL, &format!("A corporation has at most {COLONIES_MAX} colonies."))?;
    ensure(idle >= settlers, refused::NO_PEOPLE, &format!("Settling takes {settlers} idle people."))?;
    check_not_overrun(universe)?;
    universe.check_credits(me, cost)?;
    universe.burn(Flow::Settling, me, cost);
    universe.edit::<Colony>(colony).people -= settlers;
    Ok(Made { unit: plant(universe, me, Colony { star, people: settlers, ..Colony::default() }) })
}

fn role_in(universe: &Universe, me: UnitId, slot: u8) -> Option<UnitId> {
    universe.all(Key::Owner(me, Kind::Role)).into_iter().find(|role| universe.of::<Role>(*role).slot == slot)
}

fn define_role(universe: &mut Universe, me: UnitId, order: DefineRole) -> Outcome<Empty> {
    let DefineRole { slot, name, effort, resource } = order;
    science::of(universe, me)?;
    ensure(usize::from(slot) < ROLES, Refusal::FULL, &format!("A corporation has at most {ROLES} roles."))?;
    let is_whole = effort.iter().map(|share| u32::from(*share)).sum::<u32>() == 100;
    ensure(is_whole, refused::BAD_AMOUNT, "A role's efforts must add up to 100.")?;
    if resource != 0 && universe.data.resources.values().all(|item| *item != resource) {
        return Err(no_such("resource"));
    }
    let role = Role { slot, name: names::checked(&name)?, effort, resource };
    match role_in(universe, me, slot) {
        Some(unit) => universe.put(unit, role),
        None => _ = universe.spawn_for(me, Kind::Role, role),
    }
    Ok(Empty {})
}

pub fn assign(universe: &mut Universe, me: UnitId, Assign { colony, slot, people }: Assign) -> Outcome<Empty> {
    let state = universe.own::<Colony>(me, colony, "colony")?;
    role_in(universe, me, slot).ok_or_else(|| no_such("role"))?;
    let people = if people == 0 { 0 } else { counted(people, "number of people")? };
    let free = state.idle() + state.assigned[usize::from(slot)];
    ensure(people <= free, refused::NO_PEOPLE, &format!("Only {free} people are free for that role."))?;
    universe.edit::<Colony>(colony).assigned[usize::from(slot)] = people;
    take_stock(universe, colony);
    Ok(Empty {})
}

/// Works out what a colony's people and buildings come to. Gives the gathering in hundredths of work, by resource.
fn take_stock(universe: &mut Universe, unit: UnitId) -> BTreeMap<Code, u64> {
    let (data, atlas, colony) = (universe.data.clone(), universe.atlas(), universe.of::<Colony>(unit));
    let built = |effect: &dyn Fn(&Building) -> u32| -> u32 {
        colony.levels.iter().map(|(building, level)| effect(&data.buildings[building]) * level).sum()
    };
    let boosts: [u64; TASKS] = std::array::from_fn(|task| u64::from(100 + built(&|building| building.boosts[task])));
    let (mut work, mut gathering) = ([0; TASKS], BTreeMap::new());
    for role in universe.all(Key::Owner(universe.owner(unit), Kind::Role)) {
        let role = universe.of::<Role>(role);
        let people = u64::from(colony.assigned[usize::from(role.slot)]);
        let share = |task: usize| people * u64::from(role.effort[task]) * boosts[task] / 100;
        work.iter_mut().enumerate().for_each(|(task, work)| *work += share(task));
        let among = if role.resource == 0 { data.resources.len() as u64 } else { 1 };
        for item in data.resources.values().filter(|item| [0, **item].contains(&role.resource)) {
            *gathering.entry(*item).or_default() += share(Task::Gather as usize) / among;
        }
    }
    let (rules, output) = (&data.rules.colony, work.map(|work| capped(work / 100)));
    let housing = rules.housing + rules.life_housing * atlas.star(colony.star).life / 1000 + built(&|it| it.housing);
    let factories = rules.factories + built(&|building| building.factories);
    let defence = output[Task::Guard as usize].saturating_add(built(&|building| building.defence));
    let colony = universe.edit::<Colony>(unit);
    (colony.output, colony.housing, colony.factories, colony.defence) = (output, housing, factories, defence);
    gathering
}

pub fn run_cycle(universe: &mut Universe, unit: UnitId) {
    let gathering = take_stock(universe, unit);
    gather(universe, unit, &gathering);
    let (due, growth) = (universe.after_cycles(1), universe.data.rules.colony.growth);
    let colony = universe.edit::<Colony>(unit);
    colony.people += growth.min(colony.housing.saturating_sub(colony.people));
    colony.next_cycle_tick = due.0;
    let output = colony.output;
    universe.put(unit, due);
    industry::construct(universe, unit, output[Task::Build as usize]);
    industry::manufacture(universe, unit, output[Task::Craft as usize]);
    science::study(universe, universe.owner(unit), output[Task::Research as usize]);
    markets::consume(universe, unit);
    aliens::besiege(universe, unit);
}

fn gather(universe: &mut Universe, unit: UnitId, work: &BTreeMap<Code, u64>) {
    let (data, atlas, star) = (universe.data.clone(), universe.atlas(), universe.of::<Colony>(unit).star);
    let (rules, owner) = (&data.rules.colony, universe.owner(unit));
    let percent = if universe.of::<Trader>(owner).bot.is_some() { universe.map.bot_gather_percent } else { 100 };
    for (resource, &item) in &data.resources {
        let richness = atlas.richness(star, resource).max(rules.richness_min);
        let parts = universe.edit::<Colony>(unit).gathered.entry(item).or_default();
        *parts += work.get(&item).unwrap_or(&0) * u64::from(richness * rules.gather_percent) * u64::from(percent) / 100;
        let whole = *parts / UNIT_PARTS;
        *parts %= UNIT_PARTS;
        let units = whole.min(u64::from(rules.storage).saturating_sub(universe.stored(owner, star).of_item(item)));
        if units > 0 {
            let depot = universe.depot(owner, star);
            universe.create(Flow::Gathering, depot, good(item, 0), units);
        }
    }
}
