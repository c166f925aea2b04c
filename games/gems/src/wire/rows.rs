//! What snapshots of a gem battle hold. The battle is unit 0, a team and each gem are units of their own, and a hero
//! shares its seat's. No row counts down, so nothing is sent while nobody acts.

use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::row;
use pulsegate_wire::snapshot::Frame;

use super::{CELLS_MAX, COLOURS_MAX, Cell, Gem, Special};

row! {
    pub struct BattleRow = "battle" {
        /// The unit of each team.
        teams: Vec<UnitId> = List(3, 2),
        starts_tick: u32 = Tick(7),
        /// The time limit, or once it is over, when the room closes.
        until_tick: u32 = Tick(13),
        over: bool = Number(1),
        /// The winning team plus one, or 0 for none.
        winner: u8 = Number(1),
        timed_out: bool = Number(1),
    }
}

row! {
    pub struct GemRow = "gem" {
        team: u8 = Number(1),
        cell: Cell = Number(4),
        colour: u8 = Number(2),
        /// A [`Special`].
        special: u8 = Number(1),
    }
}

/// A team's gems in order of cell.
pub fn board_of(frame: &Frame, team: u8) -> Vec<Gem> {
    let mut gems: Vec<GemRow> = frame.rows::<GemRow>().map(|(_, gem)| gem).filter(|gem| gem.team == team).collect();
    gems.sort_by_key(|gem| gem.cell);
    let special = |gem: &GemRow| [Special::Bomb, Special::Star].into_iter().find(|kind| *kind as u8 == gem.special);
    gems.iter().map(|gem| Gem { colour: gem.colour, special: special(gem).unwrap_or_default() }).collect()
}

row! {
    /// On a team: its board, and the line that led to it.
    pub struct BoardRow = "board" {
        /// How many lines have been played on it.
        version: u32 = Number(1),
        /// The first `length` are the line.
        line: Vec<Cell> = List(4, CELLS_MAX),
        length: u8 = Number(2),
        /// Whether the line left a board without any, which was then reshuffled.
        reshuffled: bool = Number(1),
    }
}

row! {
    /// On a team.
    pub struct TurnRow = "turn" {
        /// 0 before the start, after the end and while the whole team is away.
        seat: UnitId = Number(2),
        opens_tick: u32 = Tick(7),
        ends_tick: u32 = Tick(7),
    }
}

row! {
    /// On a team: the enemy that it attacks.
    pub struct AimRow = "aim" {
        target: UnitId = Number(2),
    }
}

row! {
    /// On a team, for its own players only: the line being drawn.
    pub struct TraceRow = "trace" {
        /// The first `length` are the line.
        line: Vec<Cell> = List(4, CELLS_MAX),
        length: u8 = Number(1),
    }
}

row! {
    /// On a team, for its own players only: the rule by which its board is refilled.
    pub struct PoolRow = "pool" {
        /// By colour.
        weights: Vec<u32> = List(4, COLOURS_MAX),
    }
}

row! {
    /// Of each team, the one with the lowest unit id is the leader.
    pub struct PlayerRow = "player" {
        team: u8 = Number(1),
        name: String = Text(8, 24),
        bot: bool = Number(1),
        away: bool = Number(1),
    }
}

row! {
    /// A hero's numbers in this battle.
    pub struct HeroRow = "hero" {
        code: u32 = Number(4),
        name: String = Text(8, 24),
        colour: u8 = Number(2),
        attack: u32 = Number(7),
        defence: i32 = Number(5),
        health_max: u32 = Number(12),
        skill: String = Text(8, 24),
        /// An [`Effect`](super::Effect).
        effect: u8 = Number(2),
        power: u32 = Number(9),
        /// The gems that charge the skill.
        charge_max: u32 = Number(4),
    }
}

row! {
    pub struct VitalsRow = "vitals" {
        health: u32 = Number(9),
        shield: u32 = Number(8),
        charge: u32 = Number(3),
        /// How often the hero has attacked, and cast its skill.
        attacks: u32 = Number(1),
        casts: u32 = Number(1),
    }
}

row! {
    /// What a player's lines and casts have done.
    pub struct TallyRow = "tally" {
        lines: u32 = Number(1),
        gems: u32 = Number(3),
        longest: u32 = Number(2),
        damage: u32 = Number(9),
    }
}
