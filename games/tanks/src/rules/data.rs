//! The tank battle's rules and maps, from `tanks/` in the game data.

mod grid;
mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use pulsegate::catalog::{Loader, Overrides, Place, Table};
use schemars::JsonSchema;
use serde::Deserialize;

use self::grid::Grid;
use self::rules::{Clash, RulesFile};
use crate::wire::{Arena, Briefing, Tile};

const RULES_PATH: &str = "tanks/rules.toml";
const MAPS_DIR: &str = "tanks/maps";

/// One checked version of all the tank battle's files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TankData {
    /// By file name. At least one is in rotation.
    pub maps: BTreeMap<String, Map>,
}

/// A checked map, with the rules that hold on it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Map {
    /// Its arena and rules, as clients are sent them.
    pub briefing: Arc<Briefing>,
    /// Whether players who name no map can be sent here.
    pub in_rotation: bool,
    /// The centres of each team's spawn cells. Both are empty on a map without obstacles where tanks appear anywhere.
    pub spawns: [Vec<(i32, i32)>; 2],
    /// How long a player's controls may stay unchanged before the seat is freed.
    pub idle_ticks: u32,
}

/// A map of the tank battle.
#[derive(Deserialize, JsonSchema)]
struct MapFile {
    /// The name that players see.
    #[schemars(length(min = 1, max = 40))]
    title: String,
    /// Whether players who ask for no particular map can get this one. True if left out.
    in_rotation: Option<bool>,
    /// The side of a cell, in units.
    #[schemars(range(min = 10, max = 200))]
    cell: i32,
    /// A line for each row of cells, between ''' and ''': . ground, # brick, @ steel, ~ water, 1 and 2 spawns.
    #[expect(dead_code, reason = "read as a single field, so that it is checked beside other faults")]
    grid: String,
    /// The rules that differ on this map.
    #[serde(default)]
    rules: Overrides<RulesFile>,
}

impl TankData {
    /// `None` if there are faults, which the loader then holds.
    pub fn load(loader: &mut Loader) -> Option<Self> {
        loader.faultless(|loader| {
            let rules = loader.table::<RulesFile>(RULES_PATH);
            let files = loader.folder::<MapFile>(MAPS_DIR);
            if !files.is_empty() && files.values().all(|file| file.field("in_rotation") == Some(false)) {
                let fault = Place::file(MAPS_DIR).fault("no map is in rotation");
                loader.report(fault.hint("set `in_rotation = true` in at least one map"));
            }
            let (mut maps, mut clashes) = (BTreeMap::new(), Vec::new());
            for (name, file) in &files {
                loader.check_line(file, "title");
                let grid = Grid::read(file, loader);
                clashes.extend(Clash::find(name, file, grid.as_ref(), &rules));
                maps.extend(grid.and_then(|grid| Some((name.clone(), Map::new(file, grid, &rules, loader)?))));
            }
            Clash::report(clashes, &rules, loader);
            Some(Self { maps })
        })
    }
}

impl Map {
    fn new(file: &Table<MapFile>, grid: Grid, rules: &Table<RulesFile>, loader: &Loader) -> Option<Self> {
        let file = file.whole.as_ref()?;
        let rules = file.rules.apply(rules.whole.as_ref()?).expect("every rule is a number that its schema checks");
        let spawn_cells = [0, 1].map(|team| grid.cells_of(Tile::Spawn(team)).collect::<Vec<_>>());
        let arena = Arena {
            title: file.title.clone(),
            cell: file.cell,
            columns: grid.columns as i32,
            rows: grid.rows() as i32,
            tiles: grid.symbols,
        };
        Some(Self {
            spawns: spawn_cells.map(|cells| cells.into_iter().map(|cell| arena.centre_of(cell)).collect()),
            in_rotation: file.in_rotation.unwrap_or(true),
            idle_ticks: loader.ticks(rules.idle_seconds),
            briefing: Arc::new(Briefing { arena, rules: rules.in_ticks(loader) }),
        })
    }
}
