//! Interest management by distance: a grid of the rows that a seat is shown only when they are near.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use pulsegate_wire::glam::{Vec2, Vec3};
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Table;
use serde::{Deserialize, Serialize};

/// The most rows of one kind that a seat is shown by distance. Past it, the nearest are.
pub const NEAR_ROWS_MAX: usize = 2048;

/// How far away a kind of row is still seen, in the mode's own units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sight(pub f32);

/// On a seat that sees from another unit than its own, such as its vehicle or whoever killed it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Component, Serialize, Deserialize)]
pub struct Eye(pub UnitId);

/// Where a unit is, for [`ModeApp::replicate_near`](super::ModeApp::replicate_near). A vector or a tuple becomes one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    at: [f32; 3],
    /// 0 for a unit that is concealed.
    importance: f32,
}

impl Spot {
    /// When a client's byte budget is short, a unit of importance 2 is kept as fresh as one at half its distance.
    pub fn importance(self, importance: f32) -> Self {
        if self.importance == 0.0 { self } else { Self { importance: importance.clamp(0.001, 1000.0), ..self } }
    }

    /// A concealed unit is shown only to a seat that sees from it.
    pub fn concealed(self, is_concealed: bool) -> Self {
        if is_concealed { Self { importance: 0.0, ..self } } else { self }
    }

    #[inline]
    fn words(self) -> [i32; SPOT_WORDS] {
        [self.at[0], self.at[1], self.at[2], self.importance].map(|number| number.to_bits() as i32)
    }

    /// Splits a stored row into its spot and its fields.
    #[inline]
    fn of_row(words: &[i32]) -> (Self, &[i32]) {
        let (spot, fields) = words.split_first_chunk::<SPOT_WORDS>().expect("a stored row");
        let [x, y, z, importance] = spot.map(|word| f32::from_bits(word as u32));
        (Self { at: [x, y, z], importance }, fields)
    }
}

const SPOT_WORDS: usize = 4;

macro_rules! spots {
    ($($type:ty: $it:pat => $at:expr,)*) => {$(
        impl From<$type> for Spot {
            #[inline]
            fn from($it: $type) -> Self {
                Self { at: $at, importance: 1.0 }
            }
        }
    )*};
}
spots! {
    Vec2: at => [at.x, at.y, 0.0],
    Vec3: at => at.into(),
    (f32, f32): (x, y) => [x, y, 0.0],
    (f32, f32, f32): (x, y, z) => [x, y, z],
    (i32, i32): (x, y) => [x as f32, y as f32, 0.0],
}

type Cell = [i32; 3];

/// The rows of one kind, in cubes as wide as its sight, so that only the cubes around an eye are searched.
pub(super) struct Grid {
    sight: f32,
    /// Each row begins with its spot.
    cells: BTreeMap<Cell, Table>,
    cell_of: BTreeMap<UnitId, Cell>,
    has_depth: bool,
    scratch: Vec<i32>,
}

/// A row in sight.
pub(super) struct Seen<'a> {
    pub unit: UnitId,
    /// The square of its distance over its importance.
    pub remoteness: f32,
    pub fields: &'a [i32],
}

impl Grid {
    pub fn new(Sight(sight): Sight) -> Self {
        Self { sight, cells: BTreeMap::new(), cell_of: BTreeMap::new(), has_depth: false, scratch: Vec::new() }
    }

    #[inline]
    fn cell(&self, at: [f32; 3]) -> Cell {
        at.map(|coordinate| (coordinate / self.sight).floor() as i32)
    }

    /// Says whether anything has changed.
    pub fn set(&mut self, unit: UnitId, spot: Spot, fields: &[i32]) -> bool {
        let cell = self.cell(spot.at);
        if self.cell_of.get(&unit) != Some(&cell) {
            self.remove(unit);
            self.cell_of.insert(unit, cell);
        }
        self.has_depth |= cell[2] != 0;
        self.scratch.clear();
        self.scratch.extend(spot.words().iter().chain(fields));
        let table = self.cells.entry(cell).or_insert_with(|| Table::new(1 + self.scratch.len()));
        let has_changed = table.get(unit) != Some(&self.scratch);
        table.set(unit, &self.scratch);
        has_changed
    }

    pub fn remove(&mut self, unit: UnitId) {
        let Some(cell) = self.cell_of.remove(&unit) else { return };
        let table = self.cells.get_mut(&cell).expect("a unit's cell");
        table.remove(unit);
        if table.is_empty() {
            self.cells.remove(&cell);
        }
    }

    pub fn get(&self, unit: UnitId) -> Option<(Spot, &[i32])> {
        self.cells[self.cell_of.get(&unit)?].get(unit).map(Spot::of_row)
    }

    /// In order of unit.
    pub fn rows(&self) -> impl Iterator<Item = (UnitId, Spot, &[i32])> {
        self.cell_of.keys().filter_map(|unit| self.get(*unit).map(|(spot, fields)| (*unit, spot, fields)))
    }

    /// Replaces `seen` with what the unit `eye` sees from its spot, in order of unit.
    pub fn look<'a>(&'a self, eye: UnitId, from: Spot, seen: &mut Vec<Seen<'a>>) {
        seen.clear();
        let [low, high] = [-self.sight, self.sight].map(|reach| self.cell(from.at.map(|it| it + reach)));
        let (near, far) = if self.has_depth { (low[2], high[2]) } else { (0, 0) };
        // A flat grid's column is one range of keys.
        let lines = (low[0]..=high[0]).flat_map(|x| self.cells.range([x, low[1], near]..=[x, high[1], far]));
        for (_, table) in lines.filter(|(cell, _)| (near..=far).contains(&cell[2])) {
            for (unit, words) in table.rows() {
                let (Spot { at, importance }, fields) = Spot::of_row(words);
                let squared: f32 = (0..3).map(|axis| (at[axis] - from.at[axis]) * (at[axis] - from.at[axis])).sum();
                if unit == eye {
                    seen.push(Seen { unit, remoteness: 0.0, fields });
                } else if squared <= self.sight * self.sight && importance > 0.0 {
                    seen.push(Seen { unit, remoteness: squared / (importance * importance), fields });
                }
            }
        }
        if seen.len() > NEAR_ROWS_MAX {
            let rank = |it: &Seen| (it.unit != eye, it.remoteness.to_bits(), it.unit);
            seen.select_nth_unstable_by_key(NEAR_ROWS_MAX, rank);
            seen.truncate(NEAR_ROWS_MAX);
        }
        seen.sort_unstable_by_key(|it| it.unit);
    }
}
