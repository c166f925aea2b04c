//! Poisson-disk sampling by dart throwing: darts fall by density, and one that lands too near a star is dropped.

use super::dice::Dice;
use super::field::Field;
use super::{Pace, Settings, at_once, distance_squared};

/// Bounds the work for a request that does not fit.
const DARTS_PER_STAR: u32 = 30;
/// Keeps bad luck from refusing a small galaxy.
const DARTS_SPARE: u32 = 2000;
/// A larger galaxy is tried out by one of this size, so that a check stays quick.
const TRIAL_STARS_MAX: u32 = 2000;
/// The share of a plane that equal discs cover at best.
const DENSEST_PACKING: f64 = 0.9069;
const REMEDY: &str = "ask for fewer stars, a lower `min_distance`, or a larger `radius` or `spacing`";

/// Why the stars could not be placed. Its message tells a designer what to change.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CannotFit {
    /// No arrangement could hold them, whatever the seed.
    #[error(
        "{stars} stars cannot fit {min_distance} apart in a radius of {radius}, which holds at most {most}: {REMEDY}"
    )]
    TooSmall {
        /// How many were asked for.
        stars: u32,
        /// The least distance between two stars, from the settings.
        min_distance: u32,
        /// The galaxy's radius.
        radius: u32,
        /// How many would fit at the densest packing.
        most: u32,
    },
    /// Room ran out where the `stars` layer puts them. Near the limit, another seed may fit.
    #[error("{stars} stars cannot fit {min_distance} apart where the `stars` layer puts them, only {placed}: {REMEDY}")]
    TooCrowded {
        /// How many were asked for.
        stars: u32,
        /// The least distance between two stars, from the settings.
        min_distance: u32,
        /// How many found a place.
        placed: u32,
    },
    /// The `stars` layer is 0 everywhere.
    #[error("no star can fit, because the `stars` layer is 0 everywhere: raise its `base`, `arms` or `core`")]
    NoDensity,
}

/// Refuses what no arrangement could hold, whatever the seed.
pub fn check_room(settings: &Settings) -> Result<(), CannotFit> {
    let (&Settings { stars, min_distance, .. }, radius) = (settings, settings.field_radius());
    let across = 2.0 * f64::from(radius) / f64::from(min_distance) + 1.0;
    let most = ((DENSEST_PACKING * across * across) as u32).max(1);
    if stars <= most { Ok(()) } else { Err(CannotFit::TooSmall { stars, min_distance, radius, most }) }
}

/// Places the stars for one seed. Near the limit, another seed may still fail.
pub fn try_out(settings: &Settings) -> Result<(), CannotFit> {
    check_room(settings)?;
    let (&Settings { stars, min_distance, .. }, trial) = (settings, settings.reduced_to(TRIAL_STARS_MAX));
    let in_full = |placed: u32| CannotFit::TooCrowded { stars, min_distance, placed: placed * stars / trial.stars };
    match at_once(async |pace| place(&trial, 0, pace).await) {
        Err(CannotFit::TooCrowded { placed, .. }) => Err(in_full(placed)),
        outcome => outcome.map(drop),
    }
}

pub async fn place(settings: &Settings, seed: u64, pace: &mut Pace) -> Result<Vec<(i32, i32)>, CannotFit> {
    check_room(settings)?;
    let (&Settings { stars, min_distance, .. }, radius) = (settings, settings.field_radius());
    let (board, mut dice) = (Board::new(settings, seed, pace).await?, Dice::new(seed, "the darts"));
    let mut sky = Sky::new(radius, min_distance, stars);
    let mut places = Vec::with_capacity(stars as usize);
    for _ in 0..stars * DARTS_PER_STAR + DARTS_SPARE {
        pace.spend(1).await;
        let dart = board.throw(&mut dice);
        if distance_squared(dart, (0, 0)) <= i64::from(radius).pow(2) && sky.admit(dart) {
            places.push(dart);
            if places.len() == stars as usize {
                return Ok(places);
            }
        }
    }
    Err(CannotFit::TooCrowded { stars, min_distance, placed: places.len() as u32 })
}

/// The star density in cells, so that a dart costs the same however little of the galaxy is dense.
struct Board {
    radius: f64,
    side: usize,
    running_totals: Vec<f64>,
}

impl Board {
    async fn new(settings: &Settings, seed: u64, pace: &mut Pace) -> Result<Self, CannotFit> {
        let (side, mut total) = ((settings.stars.isqrt() as usize * 3 / 2).max(48), 0.0);
        let (field, mut running_totals) = (Field::built_in(settings, seed, "stars"), Vec::with_capacity(side * side));
        for density in field.raster(side) {
            pace.spend(1).await;
            total += density;
            running_totals.push(total);
        }
        let board = Self { radius: settings.field_radius().into(), side, running_totals };
        if total > 0.0 { Ok(board) } else { Err(CannotFit::NoDensity) }
    }

    fn throw(&self, dice: &mut Dice) -> (i32, i32) {
        let aim = dice.share() * self.running_totals[self.running_totals.len() - 1];
        let cell = self.running_totals.partition_point(|total| *total <= aim);
        let mut within =
            |cell: usize| (((cell as f64 + dice.share()) * 2.0 / self.side as f64 - 1.0) * self.radius).round() as i32;
        (within(cell % self.side), within(cell / self.side))
    }
}

/// The stars so far, in cells no narrower than the minimum distance: only the nine around a dart can object to it.
struct Sky {
    radius: i32,
    min_distance_squared: i64,
    cell_width: i32,
    side: usize,
    cells: Vec<Vec<(i32, i32)>>,
}

impl Sky {
    fn new(radius: u32, min_distance: u32, stars: u32) -> Self {
        let cell_width = min_distance.max(radius.div_ceil(stars.isqrt().max(1)));
        // With an empty border, so that every star's cell has all its neighbours.
        let side = (2 * radius / cell_width) as usize + 3;
        let (min_distance_squared, cells) = (i64::from(min_distance).pow(2), vec![Vec::new(); side * side]);
        Self { radius: radius as i32, min_distance_squared, cell_width: cell_width as i32, side, cells }
    }

    fn admit(&mut self, dart: (i32, i32)) -> bool {
        let index = |along: i32| ((along + self.radius) / self.cell_width) as usize + 1;
        let cell = index(dart.1) * self.side + index(dart.0);
        let is_clear = |star: &(i32, i32)| distance_squared(*star, dart) >= self.min_distance_squared;
        let is_row_clear = |middle: usize| self.cells[middle - 1..middle + 2].iter().flatten().all(is_clear);
        let is_free = is_row_clear(cell) && is_row_clear(cell - self.side) && is_row_clear(cell + self.side);
        if is_free {
            self.cells[cell].push(dart);
        }
        is_free
    }
}
