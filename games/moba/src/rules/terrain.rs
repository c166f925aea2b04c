//! A map's walls, and the ways around them. Positions are in fixed point; a cell is a column and a row.

use std::cmp::Ordering;
use std::collections::VecDeque;

use pathfinding::prelude::astar;
use pulsegate_heroes::ONE;

use crate::wire::Point;

const SIDES: [Point; 4] = [Point(0, -1), Point(0, 1), Point(-1, 0), Point(1, 0)];
const CORNERS: [Point; 4] = [Point(-1, -1), Point(1, -1), Point(-1, 1), Point(1, 1)];
const SIDE_COST: i32 = 70;
const CORNER_COST: i32 = 99;

#[derive(Debug, PartialEq)]
pub struct Terrain {
    pub cell: i32,
    pub columns: i32,
    pub rows: i32,
    /// Ground that cannot be reached counts as wall, so there is a way between any two open cells.
    open: Vec<bool>,
    /// For each cell, the open cell that is nearest. Empty if there is none.
    nearest_open: Vec<Point>,
}

impl Terrain {
    /// `start` is the cell from which ground must be reachable.
    pub fn new(cell_units: i32, columns: usize, walls: &[bool], start: Point) -> Self {
        let (cell, rows) = (cell_units * ONE as i32, (walls.len() / columns) as i32);
        let open = vec![false; walls.len()];
        let mut terrain = Self { cell, columns: columns as i32, rows, open, nearest_open: Vec::new() };
        let (mut reached, mut queue) = (VecDeque::new(), VecDeque::from([start]));
        while let Some(cell) = queue.pop_front() {
            if let Some(index) = terrain.index(cell).filter(|index| !walls[*index] && !terrain.open[*index]) {
                terrain.open[index] = true;
                reached.push_back((cell, cell));
                queue.extend(SIDES.map(|side| cell + side));
            }
        }
        let mut nearest = vec![None; walls.len()];
        while let Some((cell, open)) = reached.pop_front() {
            if let Some(index) = terrain.index(cell).filter(|index| nearest[*index].is_none()) {
                nearest[index] = Some(open);
                reached.extend(SIDES.map(|side| (cell + side, open)));
            }
        }
        terrain.nearest_open = nearest.into_iter().flatten().collect();
        terrain
    }

    pub fn has_ground(&self) -> bool {
        !self.nearest_open.is_empty()
    }

    pub fn size(&self) -> Point {
        Point(self.columns * self.cell, self.rows * self.cell)
    }

    pub fn tiles(&self) -> String {
        self.open.iter().map(|open| if *open { '.' } else { '#' }).collect()
    }

    #[inline]
    pub fn cell_of(&self, at: Point) -> Point {
        Point(at.0.div_euclid(self.cell), at.1.div_euclid(self.cell))
    }

    pub fn centre(&self, cell: Point) -> Point {
        Point(cell.0 * self.cell + self.cell / 2, cell.1 * self.cell + self.cell / 2)
    }

    #[inline]
    fn index(&self, Point(column, row): Point) -> Option<usize> {
        let is_inside = column >= 0 && column < self.columns && row >= 0 && row < self.rows;
        if is_inside { Some((row * self.columns + column) as usize) } else { None }
    }

    #[inline]
    fn is_open_cell(&self, cell: Point) -> bool {
        self.index(cell).is_some_and(|index| self.open[index])
    }

    pub fn contains(&self, at: Point) -> bool {
        self.index(self.cell_of(at)).is_some()
    }

    pub fn is_open(&self, at: Point) -> bool {
        self.is_open_cell(self.cell_of(at))
    }

    /// The point itself if a unit can stand there, or else the centre of the nearest cell where one can.
    pub fn footing(&self, at: Point) -> Point {
        if self.is_open(at) {
            return at;
        }
        let Point(column, row) = self.cell_of(at);
        let inside = Point(column.clamp(0, self.columns - 1), row.clamp(0, self.rows - 1));
        // In a thin wall, it is the point's own side that is meant.
        let beside = SIDES.into_iter().map(|side| inside + side).filter(|cell| self.is_open_cell(*cell));
        let cells = beside.chain([self.nearest_open[self.index(inside).expect("just clamped")]]);
        cells.map(|cell| self.centre(cell)).min_by_key(|centre| centre.distance_squared(at)).expect("at least one")
    }

    /// Whether a straight line touches no wall. The cell that it starts in does not count, so that a unit which
    /// rounding has put in a wall's corner can leave it.
    #[inline]
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        let (mut cell, end, line) = (self.cell_of(from), self.cell_of(to), to - from);
        let step = Point(line.0.signum(), line.1.signum());
        let to_edge = |at: i32, cell: i32, step: i32| i64::from(((cell + step.max(0)) * self.cell - at).abs());
        let (mut across, mut down) = (to_edge(from.0, cell.0, step.0), to_edge(from.1, cell.1, step.1));
        while cell != end {
            let first = match () {
                () if cell.0 == end.0 => Ordering::Greater,
                () if cell.1 == end.1 => Ordering::Less,
                () => (across * i64::from(line.1.abs())).cmp(&(down * i64::from(line.0.abs()))),
            };
            if first.is_eq() && !self.can_cut_corner(cell, step) {
                return false;
            }
            if first.is_le() {
                (cell.0, across) = (cell.0 + step.0, across + i64::from(self.cell));
            }
            if first.is_ge() {
                (cell.1, down) = (cell.1 + step.1, down + i64::from(self.cell));
            }
            if !self.is_open_cell(cell) {
                return false;
            }
        }
        true
    }

    fn can_cut_corner(&self, cell: Point, step: Point) -> bool {
        self.is_open_cell(cell + Point(step.0, 0)) && self.is_open_cell(cell + Point(0, step.1))
    }

    /// Fills `route` with the points between which to walk straight, the last one first.
    pub fn plan(&self, from: Point, to: Point, route: &mut Vec<Point>) {
        let to = self.footing(to);
        route.clear();
        route.push(to);
        if self.is_clear(from, to) {
            return;
        }
        let cells = self.search(self.cell_of(self.footing(from)), self.cell_of(to));
        // From the goal backwards, a cell is kept only where the line to the one before it would touch a wall.
        let mut passed = to;
        for point in cells.into_iter().rev().map(|cell| self.centre(cell)).chain([from]) {
            if !self.is_clear(point, route[route.len() - 1]) {
                route.push(passed);
            }
            passed = point;
        }
    }

    fn search(&self, start: Point, end: Point) -> Vec<Point> {
        // Equally short ways are tried in an order that is mirrored with the trip, which favours neither side.
        let flip = if end.0 < start.0 { -1 } else { 1 };
        let neighbours = |&cell: &Point| {
            let steps = SIDES.into_iter().chain(CORNERS).map(move |step| Point(step.0 * flip, step.1));
            steps.filter_map(move |step| {
                let is_corner = step.0 != 0 && step.1 != 0;
                let is_free = self.is_open_cell(cell + step) && (!is_corner || self.can_cut_corner(cell, step));
                is_free.then_some((cell + step, if is_corner { CORNER_COST } else { SIDE_COST }))
            })
        };
        let estimate = |cell: &Point| {
            let (across, down) = ((cell.0 - end.0).abs(), (cell.1 - end.1).abs());
            across.min(down) * CORNER_COST + (across - down).abs() * SIDE_COST
        };
        astar(&start, neighbours, estimate, |cell| *cell == end).expect("all open cells are joined").0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_route_is_clear_and_ends_at_the_nearest_footing(
            mut walls in prop::collection::vec(prop::bool::weighted(0.3), 100),
            [from, to] in prop::array::uniform2((0..1_000_000, 0..1_000_000).prop_map(|(x, y)| Point(x, y))),
        ) {
            walls[55] = false;
            let terrain = Terrain::new(100, 10, &walls, Point(5, 5));
            let (mut at, mut route) = (terrain.footing(from), Vec::new());
            terrain.plan(at, to, &mut route);
            for next in route.into_iter().rev() {
                // Sampled, so as not to rest on the line test that planned it.
                prop_assert!((0..=200).all(|part| terrain.is_open(at + (next - at).scaled(part, 200))));
                at = next;
            }
            prop_assert_eq!(at, terrain.footing(to));
        }
    }
}
