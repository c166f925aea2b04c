//! Ways across the arena, from cell to cell, through bricks where that is quicker than around them.

use pathfinding::directed::astar::astar;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::wire::{Arena, Controls, DIRECTIONS, Terrain, Tile, offset};

const STRAIGHT_COST: u32 = 2;
const DIAGONAL_COST: u32 = 3;
const BRICK_HIT_COST: u32 = 3;
/// How many cells of the route a tank may pass between two thoughts without losing it.
const LOOKAHEAD_CELLS: usize = 4;

#[derive(Debug, Default)]
pub struct Route {
    /// The goal first, the next cell last.
    cells: Vec<usize>,
}

impl Route {
    /// Empty if there is no way. Chance decides between equal ways, so that no side of a map is favoured.
    pub fn find(from: usize, to: usize, terrain: &Terrain, rng: &mut impl Rng) -> Self {
        let mut dirs: [u8; DIRECTIONS as usize] = std::array::from_fn(|dir| dir as u8);
        dirs.shuffle(rng);
        let steps = |&cell: &usize| dirs.into_iter().filter_map(move |dir| step(cell, dir, terrain));
        let estimate = |&cell: &usize| {
            let (a, b) = (place(cell, terrain.arena), place(to, terrain.arena));
            let (across, down) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
            STRAIGHT_COST * across.abs_diff(down) + DIAGONAL_COST * across.min(down)
        };
        let mut cells = astar(&from, steps, estimate, |cell| *cell == to).map_or_else(Vec::new, |found| found.0);
        cells.reverse();
        Self { cells }
    }

    /// What takes a tank in `cell` onward, or `None` at the end of the route or away from it.
    pub fn follow(&mut self, cell: usize, terrain: &Terrain) -> Option<Controls> {
        let near = self.cells.len().saturating_sub(LOOKAHEAD_CELLS);
        if let Some(reached) = self.cells[near..].iter().position(|on_route| *on_route == cell) {
            self.cells.truncate(near + reached);
        }
        let next = *self.cells.last()?;
        let dir = (0..DIRECTIONS).find(|dir| step(cell, *dir, terrain).is_some_and(|(to, _)| to == next))?;
        Some(Controls { drive: Some(dir), fire: terrain.tile(next) == Tile::Brick })
    }
}

/// A cell's column and row.
fn place(cell: usize, arena: &Arena) -> (i32, i32) {
    (cell as i32 % arena.columns, cell as i32 / arena.columns)
}

/// The neighbour of `cell` in a direction and the cost of getting there. Diagonals cut no corner and break no brick.
fn step(cell: usize, dir: u8, terrain: &Terrain) -> Option<(usize, u32)> {
    let (arena, (dx, dy)) = (terrain.arena, offset(dir));
    let (column, row) = place(cell, arena);
    if !(0..arena.columns).contains(&(column + dx)) || !(0..arena.rows).contains(&(row + dy)) {
        return None;
    }
    let beside = |dx: i32, dy: i32| ((row + dy) * arena.columns + column + dx) as usize;
    let next = beside(dx, dy);
    if dx != 0 && dy != 0 {
        let open = [next, beside(dx, 0), beside(0, dy)].into_iter().all(|cell| !terrain.tile(cell).stops_tanks());
        return open.then_some((next, DIAGONAL_COST));
    }
    match terrain.tile(next) {
        Tile::Brick => {
            let hits_left = terrain.rules.brick_hits.saturating_sub(terrain.hits.get(next).copied().unwrap_or(0));
            Some((next, STRAIGHT_COST + BRICK_HIT_COST * u32::from(hits_left)))
        }
        tile => (!tile.stops_tanks()).then_some((next, STRAIGHT_COST)),
    }
}
