//! The tank battle as clients know it: its controls, its rows, its briefing and the rules that they predict.

mod arena;
mod motion;
mod prediction;
mod rows;
mod walls;

pub use arena::{Arena, Briefing, CELLS_MAX, Rules, Terrain, Tile};
pub use motion::{Pose, drive, drive_among, missile_position};
pub use prediction::predict;
pub use rows::{CrewRow, MissileRow, RoundRow, Stage, TankRow, WallsRow, team_of};
pub use walls::Walls;

pub use pulsegate_wire::pad::{Controls, DIRECTIONS, offset};

/// The name by which requests and the command line know this mode.
pub const MODE: &str = "tanks";
