//! The geometry of shooting in eight directions.

use crate::wire::{DIRECTIONS, Terrain, Tile, offset};

use super::Point;

/// How a missile that flies one way passes a point.
#[derive(Debug, Clone, Copy)]
pub struct Pass {
    pub dir: u8,
    /// How far it has flown on each axis by then. Negative if the point lies behind it.
    pub ahead: i32,
    /// How far it is from the point then, on the further axis. Positive if the point lies to its right.
    pub aside: i32,
}

impl Pass {
    pub fn new(from: Point, dir: u8, to: Point) -> Self {
        let ((dx, dy), (x, y)) = (offset(dir), (to.0 - from.0, to.1 - from.1));
        let axes = dx.abs() + dy.abs();
        Self { dir, ahead: (x * dx + y * dy) / axes, aside: (y * dx - x * dy) / axes }
    }

    /// The shot that comes closest to `to`.
    pub fn best(from: Point, to: Point) -> Self {
        let passes = (0..DIRECTIONS).map(|dir| Self::new(from, dir, to));
        passes.min_by_key(|pass| (pass.ahead < 0, pass.aside.abs(), -pass.ahead)).expect("eight directions")
    }
}

/// How many bricks a missile meets on its way, or `None` if steel or the field's edge stops it.
pub fn bricks_in_line(from: Point, pass: Pass, terrain: &Terrain) -> Option<u32> {
    let (arena, (dx, dy)) = (terrain.arena, offset(pass.dir));
    let (mut bricks, mut last_cell) = (0, None);
    for units in (0..pass.ahead - terrain.rules.hit_radius).step_by((arena.cell as usize / 4).max(1)) {
        let at = (from.0 + dx * units, from.1 + dy * units);
        let cell = arena.contains(at).then(|| arena.cell_at(at))?;
        if last_cell.replace(cell) != Some(cell) {
            match terrain.tile(cell) {
                Tile::Steel => return None,
                Tile::Brick => bricks += 1,
                _ => {}
            }
        }
    }
    Some(bricks)
}

/// Tanks drive as fast on a diagonal as on one axis, so the further axis is what counts.
pub fn distance(a: Point, b: Point) -> i32 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}

/// `dir` turned clockwise by `eighths`.
pub fn turned(dir: u8, eighths: i32) -> u8 {
    (i32::from(dir) + eighths).rem_euclid(DIRECTIONS.into()) as u8
}
