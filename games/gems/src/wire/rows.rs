//! What snapshots of a gem battle hold. The battle is unit 0, a team and each gem are units of their own, and a hero
//! shares its seat's. No row counts down, so nothing is sent while nobody acts.

use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::row;
use pulsegate_wire::snapshot::Frame;

use super::{CELLS_MAX, COLOURS_MAX, Cell, Gem, Special};

row! {
    /// On unit 0: the battle's clock and result.
    pub struct BattleRow = "battle" {
        /// The unit of each team.
        teams: Vec<UnitId> = List(3, 2),
        /// When the countdown ends and the first turns open.
        starts_tick: u32 = Tick(7),
        /// The time limit, or once it is over, when the room closes.
        until_tick: u32 = Tick(13),
        /// Whether it has been decided, so that `winner` counts.
        over: bool = Number(1),
        /// The winning team plus one, or 0 for none.
        winner: u8 = Number(1),
        /// Whether the time limit ended it.
        timed_out: bool = Number(1),
    }
}

row! {
    /// A gem on either board. It keeps its unit id as it falls.
    pub struct GemRow = "gem" {
        /// Whose board it is on: 0 or 1.
        team: u8 = Number(1),
        /// Where it lies, counted row by row from 0 at the top left.
        cell: Cell = Number(4),
        /// An index into the briefing's `colours`.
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
        /// The gems in the last line played; 0 before the first.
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
        /// From when a line is taken. Until then the gems are falling.
        opens_tick: u32 = Tick(7),
        /// When the turn passes on if no line has come.
        ends_tick: u32 = Tick(7),
    }
}

row! {
    /// On a team: the enemy that it attacks.
    pub struct AimRow = "aim" {
        /// The enemy's seat.
        target: UnitId = Number(2),
    }
}

row! {
    /// On a team, for its own players only: the line being drawn.
    pub struct TraceRow = "trace" {
        /// The first `length` are the line.
        line: Vec<Cell> = List(4, CELLS_MAX),
        /// The gems linked so far; 0 while no line is being drawn.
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
        /// 0 or 1.
        team: u8 = Number(1),
        /// The player's or the bot's. Show it as text, never as markup.
        name: String = Text(8, 24),
        /// Whether a bot plays this seat.
        bot: bool = Number(1),
        /// The player's link has dropped, and their turns are skipped.
        away: bool = Number(1),
    }
}

row! {
    /// A hero's numbers in this battle.
    pub struct HeroRow = "hero" {
        /// Its number in the hero table.
        code: u32 = Number(4),
        /// The hero's name, not the player's.
        name: String = Text(8, 24),
        /// The gems that make it attack and charge its skill, as an index into the briefing's `colours`.
        colour: u8 = Number(2),
        /// Damage for each gem of its colour, before the target's defence.
        attack: u32 = Number(7),
        /// Taken off each gem's attack on it. Skills ignore it.
        defence: i32 = Number(5),
        /// Its health when unhurt.
        health_max: u32 = Number(12),
        /// The name of its skill, for players to read.
        skill: String = Text(8, 24),
        /// An [`Effect`](super::Effect).
        effect: u8 = Number(2),
        /// The skill's damage, healing or shield, in points.
        power: u32 = Number(9),
        /// The gems that charge the skill.
        charge_max: u32 = Number(4),
    }
}

row! {
    /// On a seat: what changes as its hero fights.
    pub struct VitalsRow = "vitals" {
        /// 0 once the hero has fallen.
        health: u32 = Number(9),
        /// Damage that is absorbed before health.
        shield: u32 = Number(8),
        /// Gems towards the skill, which is ready at [`HeroRow::charge_max`].
        charge: u32 = Number(3),
        /// How often the hero has attacked, and cast its skill.
        attacks: u32 = Number(1),
        /// How often it has cast its skill. A rise is the cue to draw a cast.
        casts: u32 = Number(1),
    }
}

row! {
    /// What a player's lines and casts have done.
    pub struct TallyRow = "tally" {
        /// How many lines they have played.
        lines: u32 = Number(1),
        /// How many gems those have destroyed.
        gems: u32 = Number(3),
        /// The gems in their longest line.
        longest: u32 = Number(2),
        /// Dealt to enemies, in all.
        damage: u32 = Number(9),
    }
}
