//! Where everything in a room is during one tick: the spatial index. It is built anew after units have moved, so
//! every decision of a tick rests on the same picture, whichever unit comes first.

use bevy_ecs::prelude::*;
use pulsegate::world::Units;
use pulsegate_heroes::Milli;
use pulsegate_wire::protocol::UnitId;

use super::Playing;
use super::body::Body;
use super::combat::Hit;
use super::setup::Arena;
use super::sight::Seen;
use super::skills::Use;
use super::walking::Walk;
use crate::wire::{Flag, Kind, Point};

/// Cells are two to these powers wide, in fixed point: about 500 units for sight and ranges, and 130 for touching.
const WIDE_CELL_BITS: u32 = 19;
const NARROW_CELL_BITS: u32 = 17;

/// On a room's entity, unsaved: nothing in it is read in a later tick.
#[derive(Default, Component)]
pub struct Field {
    /// The living and the dead, in order of id, which puts the heroes first.
    pub units: Vec<Presence>,
    pub hero_count: usize,
    pub spells: Vec<Entity>,
    /// The living of each team, monsters last.
    teams: [Grid; 3],
    walkers: Grid,
    structures: Grid,
    /// What has been set off in this tick and is still to be carried out.
    pub uses: Vec<Use>,
    pub hits: Vec<Hit>,
    /// Heroes whose basic attack has landed in this tick, and on whom.
    pub landed: Vec<(UnitId, UnitId)>,
}

#[derive(Debug, Clone, Copy)]
pub struct Presence {
    pub entity: Entity,
    pub id: UnitId,
    pub at: Point,
    pub radius: Milli,
    pub sight: Milli,
    pub kind: u8,
    pub team: u8,
    pub alive: bool,
    pub protected: bool,
    pub walking: bool,
    pub seen: Seen,
    /// Both teams know that both see it: a structure, or a unit that sees an enemy which sees it.
    pub exposed: bool,
}

impl Presence {
    #[inline]
    pub fn is_target_for(&self, team: u8) -> bool {
        self.alive && self.team != team && !self.protected && self.seen.by(team)
    }

    /// Whether its edge is within `range` of a point.
    #[inline]
    pub fn is_within(&self, range: Milli, of: Point) -> bool {
        self.at.is_within(range + self.radius, of)
    }
}

impl Field {
    #[inline]
    pub fn get(&self, id: UnitId) -> Option<&Presence> {
        self.units.binary_search_by(|unit| unit.id.cmp(&id)).ok().map(|index| &self.units[index])
    }

    #[inline]
    pub fn living(&self, id: UnitId) -> Option<&Presence> {
        self.get(id).filter(|unit| unit.alive)
    }

    pub fn heroes(&self) -> &[Presence] {
        &self.units[..self.hero_count]
    }

    /// Visits each living unit of a team whose edge is within `range`, in no order that means anything.
    #[inline]
    pub fn each_within<'a>(&'a self, team: u8, at: Point, range: Milli, visit: impl FnMut(&'a Presence)) {
        self.teams[usize::from(team)].each_within(&self.units, at, range, visit);
    }

    /// Visits each living unit that overlaps a circle.
    #[inline]
    pub fn each_touching<'a>(&'a self, at: Point, radius: Milli, mut visit: impl FnMut(&'a Presence)) {
        self.walkers.each_within(&self.units, at, radius, &mut visit);
        self.structures.each_within(&self.units, at, radius, visit);
    }

    /// A living unit of a team that sees a point and that `accept` is content with.
    #[inline]
    pub fn watcher(&self, team: u8, at: Point, mut accept: impl FnMut(&Presence) -> bool) -> Option<&Presence> {
        let grid = &self.teams[usize::from(team)];
        grid.find(&self.units, at, grid.sight_max, |unit| unit.at.is_within(unit.sight, at) && accept(unit))
    }
}

pub fn index(mut rooms: Query<(&mut Field, &Units, &Arena), Playing>, bodies: Query<(&Body, &Seen, Option<&Walk>)>) {
    for (field, units, arena) in &mut rooms {
        let (field, size) = (field.into_inner(), arena.map.terrain.size());
        field.units.clear();
        field.spells.clear();
        field.walkers.clear(size, NARROW_CELL_BITS);
        field.teams.iter_mut().chain([&mut field.structures]).for_each(|grid| grid.clear(size, WIDE_CELL_BITS));
        for (id, entity) in units.iter_with_ids().skip(1) {
            let Ok((body, seen, walk)) = bodies.get(entity) else {
                field.spells.push(entity);
                continue;
            };
            let Body { at, radius, sight, kind, team, .. } = *body;
            let (alive, protected) = (body.hp > 0, body.flags & Flag::PROTECTED != 0);
            let (walking, exposed) = (walk.is_some_and(Walk::is_under_way), Kind::is_structure(kind));
            let unit =
                Presence { entity, id, at, radius, sight, kind, team, alive, protected, walking, seen: *seen, exposed };
            if alive {
                field.teams[usize::from(team)].insert(field.units.len(), &unit);
                let bulk = if Kind::is_structure(kind) { &mut field.structures } else { &mut field.walkers };
                bulk.insert(field.units.len(), &unit);
            }
            field.units.push(unit);
        }
        field.hero_count = field.units.iter().take_while(|unit| unit.kind == Kind::HERO).count();
    }
}

/// Units by square cell. Each cell is a linked list, so building and clearing cost by the unit and not by the map.
#[derive(Default)]
struct Grid {
    cell_bits: u32,
    last_cell: Point,
    /// For each cell, 1 more than the index of its first entry, or 0.
    heads: Vec<u16>,
    entries: Vec<Entry>,
    /// The corners of a box around all that is in it.
    low: Point,
    high: Point,
    radius_max: Milli,
    sight_max: Milli,
}

struct Entry {
    unit: u16,
    next: u16,
    cell: u32,
}

impl Grid {
    fn clear(&mut self, size: Point, cell_bits: u32) {
        for entry in self.entries.drain(..) {
            self.heads[entry.cell as usize] = 0;
        }
        (self.cell_bits, self.last_cell) = (cell_bits, Point(size.0 >> cell_bits, size.1 >> cell_bits));
        self.heads.resize(((self.last_cell.0 + 1) * (self.last_cell.1 + 1)) as usize, 0);
        (self.low, self.high, self.radius_max, self.sight_max) = (self.last_cell, Point::ZERO, 0, 0);
    }

    #[inline]
    fn insert(&mut self, index: usize, unit: &Presence) {
        let column = (unit.at.0 >> self.cell_bits).clamp(0, self.last_cell.0);
        let row = (unit.at.1 >> self.cell_bits).clamp(0, self.last_cell.1);
        let cell = (row * (self.last_cell.0 + 1) + column) as usize;
        let unit_index = index.try_into().expect("waves stop long before this many units");
        self.entries.push(Entry { unit: unit_index, next: self.heads[cell], cell: cell as u32 });
        self.heads[cell] = self.entries.len() as u16;
        self.low = Point(self.low.0.min(column), self.low.1.min(row));
        self.high = Point(self.high.0.max(column), self.high.1.max(row));
        self.radius_max = self.radius_max.max(unit.radius);
        self.sight_max = self.sight_max.max(unit.sight);
    }

    #[inline]
    fn each_within<'a>(&self, units: &'a [Presence], at: Point, range: Milli, mut visit: impl FnMut(&'a Presence)) {
        self.find(units, at, range + self.radius_max, |unit| {
            if unit.is_within(range, at) {
                visit(unit);
            }
            false
        });
    }

    /// The first that `accept` is content with, of the units in the cells within `reach`.
    #[inline]
    fn find<'a>(
        &self,
        units: &'a [Presence],
        at: Point,
        reach: Milli,
        mut accept: impl FnMut(&'a Presence) -> bool,
    ) -> Option<&'a Presence> {
        let (reach, bits) = (reach as i32, self.cell_bits);
        let (left, right) = (((at.0 - reach) >> bits).max(self.low.0), ((at.0 + reach) >> bits).min(self.high.0));
        let (top, bottom) = (((at.1 - reach) >> bits).max(self.low.1), ((at.1 + reach) >> bits).min(self.high.1));
        if left > right {
            return None;
        }
        for row in top..bottom + 1 {
            let start = row * (self.last_cell.0 + 1);
            for head in &self.heads[(start + left) as usize..(start + right + 1) as usize] {
                let mut next = *head;
                while next != 0 {
                    let entry = &self.entries[next as usize - 1];
                    let unit = &units[entry.unit as usize];
                    if accept(unit) {
                        return Some(unit);
                    }
                    next = entry.next;
                }
            }
        }
        None
    }
}
