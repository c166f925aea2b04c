//! Freight between stars. It costs nothing to run between leaving and arriving.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, RoomWorld};
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};

use super::index::{Key, Kind, Owned};
use super::ledger::{Flow, Stock};
use super::traders;
use super::universe::{GalaxyApp, Outcome, Universe, counted, ensure};
use crate::wire::{Haul, HaulRow, Made, StarId, item_of, refused};

pub fn plugin(app: &mut App) {
    app.save::<Freight>("galaxy.freight").serve(haul);
    app.replicate_for::<Freight, Owned, _>(|&Freight { from, to, left_tick, arrives_tick }| HaulRow {
        from,
        to,
        left_tick,
        arrives_tick,
    });
}

#[derive(Component, Serialize, Deserialize)]
struct Freight {
    from: StarId,
    to: StarId,
    left_tick: u32,
    arrives_tick: u32,
}

pub fn haul(universe: &mut Universe, me: UnitId, Haul { from, to, good, amount }: Haul) -> Outcome<Made> {
    let (data, amount) = (universe.data.clone(), u64::from(counted(amount, "amount")?));
    let rules = &data.rules.haul;
    data.check_good(good)?;
    universe.check_goods(item_of(good), universe.stored(me, from).amount(good), amount)?;
    ensure(from != to, refused::ALREADY_DONE, "The goods are there already.")?;
    universe.market(to)?;
    universe.check_room_for_more(me)?;
    let too_far = || Refusal::new(refused::TOO_FAR, format!("A haul goes {} links at most.", rules.links_max));
    let nearby = universe.atlas().nearby(from, rules.links_max);
    let (_, links) = nearby.into_iter().find(|(star, _)| *star == to).ok_or_else(too_far)?;
    let fee = u64::from(rules.credits * links) * amount.div_ceil(100);
    universe.check_credits(me, fee)?;
    universe.burn(Flow::Freight, me, fee);
    let due = universe.after_cycles(rules.cycles * links);
    let freight = Freight { from, to, left_tick: universe.now, arrives_tick: due.0 };
    let (unit, depot) =
        (universe.spawn_for(me, Kind::Haul, (freight, due, Stock::default())), universe.depot(me, from));
    universe.carry(depot, unit, good, amount);
    Ok(Made { unit })
}

/// Puts the goods of each haul to one of these stars back where they came from.
pub fn turn_back(universe: &mut Universe, stars: &[StarId]) {
    for unit in universe.all_between(Key::Due(0), Key::Due(u32::MAX)) {
        if let Some(&Freight { from, to, .. }) = universe.get::<Freight>(unit).filter(|it| stars.contains(&it.to)) {
            let owner = universe.owner(unit);
            universe.dissolve(unit, from);
            universe.notify(owner, unit, true, |universe| {
                format!("{} has been abandoned, so your haul has turned back.", universe.star_name(to))
            });
        }
    }
}

pub fn arrive(universe: &mut Universe, unit: UnitId) {
    let (to, owner) = (universe.of::<Freight>(unit).to, universe.owner(unit));
    if universe.market(to).is_ok() {
        universe.report(owner, false, |universe| format!("Your haul has reached {}.", universe.star_name(to)));
    } else {
        traders::ruin(universe, unit);
        universe.notify(owner, unit, true, |universe| {
            format!("Your haul found {} in ruins, and is lost.", universe.star_name(to))
        });
    }
    universe.dissolve(unit, to);
}
