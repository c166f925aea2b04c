//! What snapshots of a tank battle hold. A tank's unit id is its seat's; the round and the walls are unit 0.

use pulsegate_wire::row;

use super::CELLS_MAX;

/// Odd numbers are team 0, even numbers team 1.
pub fn team_of(number: u8) -> u8 {
    1 - number % 2
}

row! {
    /// What changes from tick to tick.
    pub struct TankRow = "tank" {
        /// Of its centre, in field units from the left.
        x: i32 = Number(5),
        /// Of its centre, in field units from the top.
        y: i32 = Number(5),
        /// 0 is up, then clockwise in eighths.
        dir: u8 = Number(3),
        /// 0 while the tank waits to respawn.
        hp: u32 = Number(6),
        /// See [`Pose::stride`](super::Pose::stride).
        stride: u32 = Number(5),
        /// The number of its driver's newest input that this row includes.
        last_input: u32 = Counter(1),
    }
}

row! {
    /// What changes seldom. Shares its unit id with a [`TankRow`].
    pub struct CrewRow = "crew" {
        /// From 1. Odd numbers are team 0, and even ones team 1.
        number: u8 = Number(3),
        /// The player's or the bot's. Show it as text, never as markup.
        name: String = Text(8, 24),
        /// Whether a bot drives it.
        bot: bool = Number(1),
        /// The player's link has dropped, and the seat is being held.
        away: bool = Number(1),
        /// Enemies that it has destroyed in this round.
        kills: u32 = Number(1),
        /// How often it has been destroyed in this round.
        deaths: u32 = Number(1),
        /// The number of the tank that last destroyed this one, or 0.
        killed_by: u8 = Number(3),
        /// When the tank comes back, or last did. It cannot be hurt for `shield_ticks` from then.
        spawn_tick: u32 = Tick(8),
    }
}

row! {
    /// Never changes: [`missile_position`](super::missile_position) says where it is.
    pub struct MissileRow = "missile" {
        /// Where it was launched, in field units from the left.
        x: i32 = Number(10),
        /// Where it was launched, in field units from the top.
        y: i32 = Number(10),
        /// 0 is up, then clockwise in eighths.
        dir: u8 = Number(3),
        /// The number of the tank that fired it.
        owner: u8 = Number(4),
        /// When it was fired. It flies in that tick too.
        launch_tick: u32 = Tick(3),
    }
}

row! {
    /// On unit 0: the score and the clock.
    pub struct RoundRow = "round" {
        /// Kills, by team.
        scores: Vec<u32> = List(1, 2),
        /// A [`Stage`].
        stage: u8 = Number(1),
        /// When the stage ends at the latest.
        until_tick: u32 = Tick(12),
    }
}

/// The values of [`RoundRow::stage`]. At the scoreboard the higher score has won, or it is a draw.
pub enum Stage {}

impl Stage {
    /// The round is being fought.
    pub const PLAYING: u8 = 0;
    /// The round is over, and its result shows until the room closes.
    pub const SCOREBOARD: u8 = 1;
}

row! {
    /// Absent on a map without bricks.
    pub struct WallsRow = "walls" {
        /// Hits taken by each cell, row by row. A brick is gone at `brick_hits`.
        hits: Vec<u8> = List(1, CELLS_MAX),
    }
}
