//! The map and numbers of one tank battle, in ticks and field units.

use serde::{Deserialize, Serialize};

/// The most cells that a map may have.
pub const CELLS_MAX: usize = 1200;

/// The `briefing` of a tank room's `entered` event.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Briefing {
    /// The map, before any brick is broken.
    pub arena: Arena,
    /// The numbers on this map, its own overrides included.
    pub rules: Rules,
}

/// The numbers of a round. Distances are in field units.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// Ticks a second.
    pub tick_rate: u32,
    /// Tanks in a room, both teams together.
    pub seats: u32,
    /// Units a second, on each axis of the direction.
    pub tank_speed: u32,
    /// Half the side of the square that walls and other tanks stop. At 0 only the field's edge stops a tank's centre.
    pub tank_radius: i32,
    /// The health with which a tank appears.
    pub tank_hp: u32,
    /// Units a second, on each axis of the direction.
    pub missile_speed: u32,
    /// The health that one hit takes.
    pub missile_damage: u32,
    /// A missile hits when it comes this close to an enemy's centre on both axes.
    pub hit_radius: i32,
    /// The hits that break a brick.
    pub brick_hits: u8,
    /// The least time between a tank's shots.
    pub reload_ticks: u32,
    /// How long a destroyed tank is gone.
    pub respawn_ticks: u32,
    /// How long a tank cannot be hurt after it appears.
    pub shield_ticks: u32,
    /// How far back a shot may be tested against where its shooter saw the others.
    pub lag_compensation_ticks: u32,
    /// 0 for none.
    pub score_limit: u32,
    /// The longest that a round lasts.
    pub round_ticks: u32,
    /// How long the result shows before the next round.
    pub scoreboard_ticks: u32,
    /// The share of the time in which bots play. For the rest they stand still.
    #[serde(default = "Rules::full_effort")]
    pub bot_effort_percent: u32,
}

impl Rules {
    pub(crate) fn full_effort() -> u32 {
        100
    }

    /// Whether tanks with these centres would overlap. At a radius of 0 they never do.
    #[inline]
    pub fn tanks_overlap(&self, one: (i32, i32), other: (i32, i32)) -> bool {
        (one.0 - other.0).abs().max((one.1 - other.1).abs()) < 2 * self.tank_radius
    }
}

/// A map's grid. The field's 0, 0 is at its top left, and y grows downwards.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arena {
    /// The map's name as players see it.
    pub title: String,
    /// The side of a cell, in field units.
    pub cell: i32,
    /// The width, in cells.
    pub columns: i32,
    /// The height, in cells.
    pub rows: i32,
    /// A [`Tile`]'s symbol for each cell, row by row.
    pub tiles: String,
}

/// What fills one cell of an [`Arena`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    /// Stops nothing.
    Ground,
    /// Stops tanks and missiles, until `brick_hits` hits have broken it.
    Brick,
    /// Stops tanks and missiles, and never breaks.
    Steel,
    /// Stops tanks but not missiles.
    Water,
    /// Ground on which a team's tanks appear.
    Spawn(u8),
}

impl Tile {
    /// Reads `.` ground, `#` brick, `@` steel, `~` water, or `1` and `2`, the spawns of teams 0 and 1. Else `None`.
    #[inline]
    pub fn from_symbol(symbol: u8) -> Option<Self> {
        Some(match symbol {
            b'.' => Self::Ground,
            b'#' => Self::Brick,
            b'@' => Self::Steel,
            b'~' => Self::Water,
            b'1' => Self::Spawn(0),
            b'2' => Self::Spawn(1),
            _ => return None,
        })
    }

    /// True of brick, steel and water.
    #[inline]
    pub fn stops_tanks(self) -> bool {
        matches!(self, Self::Brick | Self::Steel | Self::Water)
    }

    /// True of brick and steel. Missiles fly over water.
    #[inline]
    pub fn stops_missiles(self) -> bool {
        matches!(self, Self::Brick | Self::Steel)
    }
}

impl Arena {
    /// In field units, not cells.
    pub fn width(&self) -> i32 {
        self.columns * self.cell
    }

    /// In field units, not cells.
    pub fn height(&self) -> i32 {
        self.rows * self.cell
    }

    /// Both edges belong to the field.
    #[inline]
    pub fn contains(&self, (x, y): (i32, i32)) -> bool {
        (0..=self.width()).contains(&x) && (0..=self.height()).contains(&y)
    }

    /// The cell under a point of the field.
    #[inline]
    pub fn cell_at(&self, (x, y): (i32, i32)) -> usize {
        ((y / self.cell).min(self.rows - 1) * self.columns + (x / self.cell).min(self.columns - 1)) as usize
    }

    /// In field units. Cells count row by row from 0 at the top left.
    pub fn centre_of(&self, cell: usize) -> (i32, i32) {
        let (column, row) = (cell as i32 % self.columns, cell as i32 / self.columns);
        (column * self.cell + self.cell / 2, row * self.cell + self.cell / 2)
    }
}

/// An arena with the damage that its bricks have taken.
#[derive(Debug, Clone, Copy)]
pub struct Terrain<'a> {
    /// The map, before any brick is broken.
    pub arena: &'a Arena,
    /// For a tank's size and speed, and the hits that break a brick.
    pub rules: &'a Rules,
    /// Hits taken by each cell. Missing cells have taken none.
    pub hits: &'a [u8],
}

impl Briefing {
    /// The arena after these hits by cell, as [`Walls::hits`](super::Walls::hits) gives them.
    pub fn terrain<'a>(&'a self, hits: &'a [u8]) -> Terrain<'a> {
        Terrain { arena: &self.arena, rules: &self.rules, hits }
    }
}

impl Terrain<'_> {
    /// A broken brick is ground.
    #[inline]
    pub fn tile(&self, cell: usize) -> Tile {
        match self.arena.tiles.as_bytes().get(cell).copied().and_then(Tile::from_symbol) {
            Some(Tile::Brick) if self.hits.get(cell).is_some_and(|hits| *hits >= self.rules.brick_hits) => Tile::Ground,
            tile => tile.unwrap_or(Tile::Ground),
        }
    }

    /// Whether a tank's centre can be at this point. A tank is never wider than a cell, so its corners tell.
    #[inline]
    pub fn fits_tank(&self, (x, y): (i32, i32)) -> bool {
        let radius = self.rules.tank_radius;
        let (left, top, right, bottom) = (x - radius, y - radius, x + radius, y + radius);
        let corners = [(left, top), (right - 1, top), (left, bottom - 1), (right - 1, bottom - 1)];
        self.arena.contains((left, top))
            && self.arena.contains((right, bottom))
            && (radius == 0 || corners.into_iter().all(|corner| !self.tile(self.arena.cell_at(corner)).stops_tanks()))
    }
}
