//! The galaxy as clients know it: its requests, its rows, its briefing and its flight controls.
//!
//! An account is one *trader* per epoch, with one purse. [`Found`] gives it a colony and [`Enlist`] a ship, in either
//! order. A star has one colony at most, and each colony has a market. A trader's goods at a star lie in its *depot*
//! there. The economy moves in *cycles* of [`Briefing::cycle_ticks`]; flight moves each tick.

mod briefing;
mod commands;
mod flight;
mod history;
mod readings;
mod rows;

pub use briefing::*;
pub use commands::*;
pub use flight::*;
pub use history::*;
pub use readings::*;
pub use rows::*;

/// The name by which requests and the command line know this mode.
pub const MODE: &str = "galaxy";

/// A star's place in the chart, from 0.
pub type StarId = u32;
/// Names an item, blueprint, building or technology, from 1 and below [`CODES`]. In a row, 0 is none.
pub type Code = u8;
/// An item in one grade: `item * GRADES + grade`. In a row, 0 is none.
pub type Good = u16;

/// Every [`Code`] is below this, so it is the length of each list by code.
pub const CODES: usize = 64;
/// How many qualities an item can have. Grades count from 0.
pub const GRADES: usize = 3;
/// Every [`Good`] is below this, so it is the length of each list by good.
pub const GOODS: usize = CODES * GRADES;
/// How many roles a corporation can define. Slots count from 0.
pub const ROLES: usize = 8;
/// How many pieces of gear a ship carries. Hardpoints count from 0.
pub const HARDPOINTS: usize = 6;
/// The pairs of hardpoints between which heat flows. They lie in two columns, with 0 and 1 at the bow.
pub const NEIGHBOURS: [(usize, usize); 7] = [(0, 1), (2, 3), (4, 5), (0, 2), (1, 3), (2, 4), (3, 5)];
/// The most that any amount, price or reward in a request may be.
pub const AMOUNT_MAX: i64 = 1_000_000;
/// A vessel's position counts in this many parts of the unit that zones and ranges are given in.
pub const POSITION_SCALE: i32 = 256;

/// An item in one grade, which must be below [`GRADES`].
pub fn good(item: Code, grade: u8) -> Good {
    Good::from(item) * GRADES as Good + Good::from(grade)
}

/// The good's item, whatever its grade.
pub fn item_of(good: Good) -> Code {
    (good / GRADES as Good) as Code
}

/// The good's grade, as an index into [`Briefing::grades`].
pub fn grade_of(good: Good) -> usize {
    usize::from(good) % GRADES
}

/// The bits of an input, which steer the player's ship while it flies. Send one each tick until it is at rest: after
/// a quarter of a second without any, the ship coasts on by itself.
pub mod controls {
    /// Thrust towards smaller y.
    pub const UP: u32 = 1;
    /// Thrust towards greater y.
    pub const DOWN: u32 = 2;
    /// Thrust towards smaller x.
    pub const LEFT: u32 = 4;
    /// Thrust towards greater x.
    pub const RIGHT: u32 = 8;
    /// Weapons burn the nearest alien in range.
    pub const FIRE: u32 = 16;
    /// Miners work the nearest belt in reach.
    pub const MINE: u32 = 32;

    /// The thrust that leads to a point this far away, and none within `near` of it on both axes.
    pub fn towards(dx: i32, dy: i32, near: i32) -> u32 {
        let axis = |offset: i32, less, more| match offset {
            _ if offset.abs() <= near => 0,
            ..0 => less,
            _ => more,
        };
        axis(dx, LEFT, RIGHT) | axis(dy, UP, DOWN)
    }
}
