//! Reads a map's drawing, and checks that a battle can be fought on it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pulsegate::catalog::{Loader, Table};

use super::MapFile;
use crate::wire::{CELLS_MAX, Tile};

const SIDE_CELLS_MAX: usize = 100;
const SYMBOLS: &str = ". ground, # brick, @ steel, ~ water, 1 and 2 the teams' spawn cells";

/// A rectangle of known symbols.
pub struct Grid {
    pub columns: usize,
    pub symbols: String,
    /// Where each row begins in the `grid` field's text.
    row_starts: Vec<usize>,
}

/// A line of the drawing without the space around it.
struct Row<'a> {
    start: usize,
    text: &'a str,
}

impl Grid {
    pub fn read(file: &Table<MapFile>, loader: &mut Loader) -> Option<Self> {
        let drawing: String = file.field("grid")?;
        let rows = rows_of(&drawing);
        let columns = usual_width(&rows);
        if rows.is_empty() || columns.max(rows.len()) > SIDE_CELLS_MAX || columns * rows.len() > CELLS_MAX {
            let fault = file.at("grid").fault(format!("the grid is {columns} cells wide and {} high", rows.len()));
            loader.report(fault.allowed(format!("1 to {SIDE_CELLS_MAX} cells each way, and {CELLS_MAX} in all")));
            return None;
        }
        // Cells that are unknown or out of line would only give false alarms about spawns.
        let grid = loader.faultless(|loader| {
            check_rows(&rows, columns, file, loader);
            let symbols = rows.iter().map(|row| row.text).collect();
            Some(Self { columns, symbols, row_starts: rows.iter().map(|row| row.start).collect() })
        })?;
        grid.check_spawns(file, loader);
        Some(grid)
    }

    pub fn rows(&self) -> usize {
        self.row_starts.len()
    }

    pub fn cells_of(&self, tile: Tile) -> impl Iterator<Item = usize> {
        (0..self.symbols.len()).filter(move |cell| self.tile(*cell) == tile)
    }

    pub fn has_obstacles(&self) -> bool {
        (0..self.symbols.len()).any(|cell| self.tile(cell).stops_tanks())
    }

    fn tile(&self, cell: usize) -> Tile {
        Tile::from_symbol(self.symbols.as_bytes()[cell]).expect("the symbols were checked")
    }

    fn check_spawns(&self, file: &Table<MapFile>, loader: &mut Loader) {
        let spawns = [0, 1].map(|team| self.cells_of(Tile::Spawn(team)).collect::<Vec<_>>());
        let lacking = match spawns.each_ref().map(Vec::is_empty) {
            [false, false] => return self.check_paths(&spawns.concat(), file, loader),
            [true, true] if !self.has_obstacles() => return,
            [true, true] => "neither team has a spawn cell",
            [true, false] => "team 1 has no spawn cell",
            [false, true] => "team 2 has no spawn cell",
        };
        let fault = file.at("grid").fault(lacking).allowed("at least one `1` and one `2`");
        loader.report(fault.hint("only a map without obstacles may have no spawn cells at all"));
    }

    /// Reports each group of spawn cells that is cut off from the largest.
    fn check_paths(&self, spawns: &[usize], file: &Table<MapFile>, loader: &mut Loader) {
        let mut groups = Vec::new();
        let mut left = spawns.to_vec();
        while let Some(&first) = left.first() {
            let (reached, before) = (self.reach(first), left.len());
            left.retain(|cell| !reached.contains(cell));
            groups.push((before - left.len(), reached.len(), first));
        }
        groups.sort();
        groups.pop();
        for (_, _, cell) in groups {
            let start = self.row_starts[cell / self.columns] + cell % self.columns;
            let fault =
                file.at_text("grid", start..start + 1).fault("tanks cannot drive from here to the other spawn cells");
            let fault = fault.allowed("a way over ground and bricks between all spawn cells");
            loader.report(fault.hint("open a gap in the steel or water; cells that touch only at a corner are no gap"));
        }
    }

    /// The cells that a tank can get to, shooting through bricks.
    fn reach(&self, from: usize) -> BTreeSet<usize> {
        let (mut reached, mut frontier) = (BTreeSet::from([from]), vec![from]);
        while let Some(cell) = frontier.pop() {
            let column = cell % self.columns;
            let left = (column > 0).then(|| cell - 1);
            let right = (column + 1 < self.columns).then_some(cell + 1);
            let below = Some(cell + self.columns).filter(|below| *below < self.symbols.len());
            let neighbours = [left, right, cell.checked_sub(self.columns), below].into_iter().flatten();
            for next in neighbours.filter(|next| !matches!(self.tile(*next), Tile::Steel | Tile::Water)) {
                if reached.insert(next) {
                    frontier.push(next);
                }
            }
        }
        reached
    }
}

impl Row<'_> {
    fn width(&self) -> usize {
        self.text.chars().count()
    }

    fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

fn rows_of(drawing: &str) -> Vec<Row<'_>> {
    let mut end = 0;
    let rows = drawing.split_inclusive('\n').map(|line| {
        end += line.len();
        Row { start: end - line.trim_start().len(), text: line.trim() }
    });
    rows.filter(|row| !row.text.is_empty()).collect()
}

/// The width that most rows have, so that a slip in the first row is blamed on that row.
fn usual_width(rows: &[Row]) -> usize {
    let mut counts = BTreeMap::<usize, usize>::new();
    for row in rows {
        *counts.entry(row.width()).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map_or(0, |(width, _)| width)
}

fn check_rows(rows: &[Row], columns: usize, file: &Table<MapFile>, loader: &mut Loader) {
    let mut reported = BTreeSet::new();
    for row in rows {
        let is_unknown = |symbol: char| u8::try_from(symbol).ok().and_then(Tile::from_symbol).is_none();
        let mut unknown = row.text.char_indices().take(SIDE_CELLS_MAX).filter(|(_, symbol)| is_unknown(*symbol));
        for (at, symbol) in unknown.clone() {
            if !reported.insert(symbol) {
                continue;
            }
            let place = file.at_text("grid", row.start + at..row.start + at + symbol.len_utf8());
            loader.report(place.fault(format!("`{symbol}` is not a map symbol")).allowed(SYMBOLS));
        }
        // A stray symbol, such as the `…` that an editor makes of three dots, explains a wrong width too.
        if row.width() != columns && unknown.next().is_none() {
            let fault = file.at_text("grid", row.bytes()).fault(format!("this row has {} cells", row.width()));
            loader.report(fault.allowed(format!("{columns} cells, like the other rows")));
        }
    }
}
