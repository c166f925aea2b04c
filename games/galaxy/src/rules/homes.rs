//! Where a new corporation lives: at a good star, with someone to trade with in a haul's reach.

use pulsegate::world::RoomWorld;

use super::colonies::Colony;
use super::epoch::Epoch;
use super::index::Key;
use super::universe::{ROOM, Universe};
use crate::wire::StarId;

/// A home is the likeliest free star on a walk this long from another colony.
const WALK_LINKS: u32 = 8;

/// `free` is any star without a colony.
pub fn choose(universe: &mut Universe, free: StarId) -> StarId {
    let (atlas, stars) = (universe.atlas(), universe.of::<Epoch>(ROOM).stars);
    let rolled = universe.roll(stars);
    let home = walk(universe, rolled).unwrap_or(free);
    let is_settled = |star: &StarId| universe.first(Key::Colony(*star)).is_some();
    let in_reach = atlas.nearby(home, universe.data.rules.haul.links_max);
    if in_reach.iter().any(|(star, _)| is_settled(star)) || universe.has_older_rules() {
        return home;
    }
    // The walk has met only colonies, or hauls are shorter than it.
    let is_next_door = |star: &StarId| !is_settled(star) && atlas.links[*star as usize].iter().any(is_settled);
    (rolled..stars).chain(0..rolled).find(is_next_door).unwrap_or(home)
}

fn walk(universe: &mut Universe, rolled: StarId) -> Option<StarId> {
    let atlas = universe.atlas();
    let mut star = universe.colony_from(rolled).map_or(rolled, |colony| universe.of::<Colony>(colony).star);
    let mut walk = vec![rolled];
    for _ in 0..WALK_LINKS {
        star = universe.pick(&atlas.links[star as usize]).unwrap_or(star);
        walk.push(star);
    }
    let free = walk.into_iter().filter(|star| universe.first(Key::Colony(*star)).is_none());
    free.max_by_key(|star| (*star != rolled, atlas.belts(*star).next().is_some(), atlas.star(*star).life))
}
