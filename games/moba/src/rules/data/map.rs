//! Maps, and the checks that everything on one can be reached.

use pulsegate::catalog::{Loader, Table};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rules::terrain::Terrain;
use crate::wire::{Kind, Point};

const CELLS_PER_SIDE_MAX: usize = 128;

/// Positions are in fixed point.
#[derive(Debug, PartialEq)]
pub struct Map {
    /// The map's name as players see it.
    pub title: String,
    /// The sizes of team that are matched on this map.
    pub team_sizes: Vec<u8>,
    /// The grid of ground and walls.
    pub terrain: Terrain,
    /// By team: where heroes appear, heal and shop.
    pub fountains: [Point; 2],
    /// By team: where the structure stands whose fall loses the match.
    pub bases: [Point; 2],
    /// The ways that minions take from base to base.
    pub lanes: Vec<Lane>,
    /// Where the jungle's monsters live.
    pub camps: Vec<Camp>,
}

/// One way from base to base, and the towers that guard it.
#[derive(Debug, PartialEq)]
pub struct Lane {
    /// From team 0's base to team 1's.
    pub points: Vec<Point>,
    /// By team, the outermost first.
    pub towers: [Vec<Point>; 2],
}

impl Lane {
    /// Counted from the team's own base. Past the end it is the enemy's base.
    #[inline]
    pub fn point(&self, team: u8, index: usize) -> Point {
        let last = self.points.len() - 1;
        self.points[if team == 0 { index.min(last) } else { last.saturating_sub(index) }]
    }
}

#[derive(Debug, PartialEq)]
pub struct Camp {
    pub at: Point,
    pub kind: u8,
    pub count: u8,
}

/// A cell's column and row, counted from 0 at the top left.
type Cell = [u8; 2];

/// A map of the MOBA. Places are cells, written as [column, row] and counted from 0 at the top left.
#[derive(Deserialize, JsonSchema)]
pub struct MapFile {
    /// The name that players see.
    #[schemars(length(min = 1, max = 40))]
    title: String,
    /// The sizes of team that are matched on this map. Each size has one map at most.
    #[schemars(inner(range(min = 1, max = 5)), extend("uniqueItems" = true))]
    team_sizes: Vec<u8>,
    /// The side of a cell, in units.
    #[schemars(range(min = 50, max = 200))]
    cell: i32,
    /// A line for each row of cells, between ''' and ''': . ground, # wall.
    grid: String,
    /// Where each team's heroes appear.
    fountains: [Cell; 2],
    /// Where each team's base stands.
    bases: [Cell; 2],
    /// The ways that minions take from base to base.
    #[schemars(length(min = 1, max = 5))]
    lanes: Vec<LaneFile>,
    /// The jungle's monsters.
    #[serde(default)]
    #[schemars(length(max = 32))]
    camps: Vec<CampFile>,
}

#[derive(Deserialize, JsonSchema)]
struct LaneFile {
    /// The bends between the first team's base and the second's. Minions walk straight from one to the next.
    #[serde(default)]
    #[schemars(length(max = 32))]
    bends: Vec<Cell>,
    /// Each team's towers, the outermost first.
    towers: [TowersFile; 2],
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct TowersFile(#[schemars(length(max = 3))] Vec<Cell>);

#[derive(Deserialize, JsonSchema)]
struct CampFile {
    /// The middle of the camp.
    at: Cell,
    /// Whether its monsters are bosses.
    #[serde(default)]
    boss: bool,
    /// How many monsters it has.
    #[schemars(range(min = 1, max = 6))]
    count: u8,
}

impl Map {
    /// Reports what is wrong, and may give a map all the same.
    pub fn read(table: &Table<MapFile>, loader: &mut Loader) -> Option<Self> {
        loader.check_line(table, "title");
        let file = table.whole.as_ref()?;
        let (columns, walls) = read_grid(table, &file.grid, loader)?;
        let [column, row] = file.bases[0].map(i32::from);
        let terrain = Terrain::new(file.cell, columns, &walls, Point(column, row));
        let mut place = |field: String, [column, row]: Cell| {
            let at = terrain.centre(Point(column.into(), row.into()));
            let trouble = match () {
                () if !terrain.contains(at) => "is outside the grid",
                () if walls[usize::from(row) * columns + usize::from(column)] => "is a wall",
                () if terrain.is_open(at) || !terrain.has_ground() => return at,
                () => "cannot be reached from the first base",
            };
            let (last_column, last_row) = (terrain.columns - 1, terrain.rows - 1);
            let fault = table.at(&field).fault(format!("the cell [{column}, {row}] {trouble}"));
            loader.report(fault.allowed(format!("open ground, from [0, 0] to [{last_column}, {last_row}]")));
            at
        };
        let fountains = [0, 1].map(|team| place(format!("fountains.{team}"), file.fountains[team]));
        let bases = [0, 1].map(|team| place(format!("bases.{team}"), file.bases[team]));
        let mut places = |field: String, cells: &[Cell]| -> Vec<Point> {
            cells.iter().enumerate().map(|(index, cell)| place(format!("{field}.{index}"), *cell)).collect()
        };
        let lanes = file.lanes.iter().enumerate().map(|(index, lane)| Lane {
            points: [vec![bases[0]], places(format!("lanes.{index}.bends"), &lane.bends), vec![bases[1]]].concat(),
            towers: [0, 1].map(|team| places(format!("lanes.{index}.towers.{team}"), &lane.towers[team].0)),
        });
        let lanes: Vec<Lane> = lanes.collect();
        let camps = file.camps.iter().enumerate().map(|(index, camp)| Camp {
            at: place(format!("camps.{index}.at"), camp.at),
            kind: if camp.boss { Kind::BOSS } else { Kind::MONSTER },
            count: camp.count,
        });
        let camps = camps.collect();
        for (index, lane) in lanes.iter().enumerate() {
            check_lane(table, index, lane, &terrain, loader);
        }
        let (title, team_sizes) = (file.title.clone(), file.team_sizes.clone());
        Some(Self { title, team_sizes, terrain, fountains, bases, lanes, camps })
    }
}

fn check_lane(table: &Table<MapFile>, index: usize, lane: &Lane, terrain: &Terrain, loader: &mut Loader) {
    for (leg, [from, to]) in lane.points.array_windows().enumerate() {
        if terrain.is_open(*from) && !terrain.is_clear(*from, *to) {
            let [Point(x1, y1), Point(x2, y2)] = [from, to].map(|point| terrain.cell_of(*point));
            let message = format!("this lane cannot be walked: a wall lies between [{x1}, {y1}] and [{x2}, {y2}]");
            let fault = table.at(&format!("lanes.{index}.bends.{leg}")).fault(message);
            loader.report(fault.hint("clear the way, or add a bend that leads around the wall"));
        }
    }
}

/// The number of columns, and which cells are walls.
fn read_grid(table: &Table<MapFile>, grid: &str, loader: &mut Loader) -> Option<(usize, Vec<bool>)> {
    let rows: Vec<&str> = grid.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    let columns = rows.first().map_or(0, |row| row.chars().count());
    if rows.is_empty() || rows.len().max(columns) > CELLS_PER_SIDE_MAX {
        let fault = table.at("grid").fault(format!("the grid has {columns} columns and {} rows", rows.len()));
        loader.report(fault.allowed(format!("1 to {CELLS_PER_SIDE_MAX} of each")));
        return None;
    }
    loader.faultless(|loader| {
        for row in &rows {
            let start = row.as_ptr().addr() - grid.as_ptr().addr();
            if let Some((at, symbol)) = row.char_indices().find(|(_, symbol)| !matches!(symbol, '.' | '#')) {
                let place = table.at_text("grid", start + at..start + at + symbol.len_utf8());
                loader.report(place.fault(format!("`{symbol}` is not a kind of cell")).allowed(". ground, # wall"));
            } else if row.len() != columns {
                let fault =
                    table.at_text("grid", start..start + row.len()).fault(format!("this row has {} cells", row.len()));
                loader.report(fault.allowed(format!("{columns}, like the first row")));
            }
        }
        Some((columns, rows.iter().flat_map(|row| row.bytes()).map(|symbol| symbol == b'#').collect()))
    })
}
