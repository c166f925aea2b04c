//! What snapshots of a MOBA hold. A hero's unit id is its seat's; the match and the feed are unit 0.
//!
//! A player holds two views, everyone's and the team's. A row is in at most one of them, and moves between them as
//! sight changes, so read them as one. Everyone's view, which is all that a spectator has, holds the structures and
//! whatever both teams see and can tell that the other sees.
//!
//! A team sees its own units, every structure, and each unit whose centre is within the sight range of one of its
//! living units. Walls do not block sight, so the fog is the map less those circles. Sight ranges are in the briefing.

use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::row;

use super::{ITEM_SLOTS, Point, SKILL_SLOTS};

row! {
    /// Any unit that the team sees. A row that goes while `hp` is above 0 has gone into the fog.
    pub struct BodyRow = "body" {
        /// Of its centre, in map units from the left.
        x: i32 = Number(5),
        /// Of its centre, in map units from the top.
        y: i32 = Number(5),
        /// 0 when dead. A dead minion's row stays for a second, a hero's or monster's until it respawns under the same
        /// id, and a structure's for good.
        hp: u32 = Number(6),
        /// [`Flag`]s, or-ed together.
        flags: u8 = Number(3),
        /// Its health when unhurt.
        hp_max: u32 = Number(8),
        /// Damage that is absorbed before health.
        shield: u32 = Number(6),
        /// A [`Kind`], and so an index into the briefing's `units`.
        kind: u8 = Number(2),
        /// 0, 1 or [`NEUTRAL`](super::NEUTRAL).
        team: u8 = Number(1),
    }
}

impl BodyRow {
    /// The unit's centre, in map units.
    pub fn position(&self) -> Point {
        Point(self.x, self.y)
    }
}

/// The values of [`BodyRow::kind`].
pub enum Kind {}

impl Kind {
    /// A player's or a bot's unit.
    pub const HERO: u8 = 0;
    /// A minion that fights up close.
    pub const MELEE: u8 = 1;
    /// A minion that shoots.
    pub const RANGED: u8 = 2;
    /// A heavy minion, which only some waves have.
    pub const SIEGE: u8 = 3;
    /// A neutral unit in a jungle camp, which fights only when attacked.
    pub const MONSTER: u8 = 4;
    /// A monster of the stronger sort.
    pub const BOSS: u8 = 5;
    /// The tower of a lane that must fall first.
    pub const OUTER_TOWER: u8 = 6;
    /// A tower between a lane's outer and inner ones.
    pub const MIDDLE_TOWER: u8 = 7;
    /// The tower nearest to its base.
    pub const INNER_TOWER: u8 = 8;
    /// The structure whose fall loses the match.
    pub const BASE: u8 = 9;

    /// Whether it is a melee, ranged or siege minion. Monsters are not.
    #[inline]
    pub fn is_minion(kind: u8) -> bool {
        matches!(kind, Self::MELEE..=Self::SIEGE)
    }

    /// Whether it is a tower or a base.
    #[inline]
    pub fn is_structure(kind: u8) -> bool {
        kind >= Self::OUTER_TOWER
    }
}

/// The bits of [`BodyRow::flags`].
pub enum Flag {}

impl Flag {
    /// It cannot walk, attack or cast.
    pub const STUNNED: u8 = 1;
    /// A skill has lowered its move speed for a time.
    pub const SLOWED: u8 = 2;
    /// A skill has raised one of its stats for a time.
    pub const BOOSTED: u8 = 4;
    /// A skill has lowered one of its stats for a time.
    pub const WEAKENED: u8 = 8;
    /// A hero that stands still to go home.
    pub const RECALLING: u8 = 16;
    /// A structure that cannot be attacked yet.
    pub const PROTECTED: u8 = 32;
}

row! {
    /// A unit's latest basic attack, under the attacker's id, while it keeps attacking and both units are seen.
    /// Each new `tick` is a new attack. Draw a swing, or for a unit with an attack range above 250 a shot that flies
    /// to the target; it never misses.
    pub struct StrikeRow = "strike" {
        /// The unit that is attacked.
        target: UnitId = Number(6),
        /// When the attack began.
        tick: u32 = Tick(5),
        /// The damage is dealt this many ticks after `tick`.
        flight_ticks: u32 = Number(3),
    }
}

row! {
    /// Something that a skill has made, under an id of its own. Ids are random, so that they count no hidden casts.
    pub struct SpellRow = "spell" {
        /// Of its centre, in map units from the left.
        x: i32 = Number(7),
        /// Of its centre, in map units from the top.
        y: i32 = Number(7),
        /// A [`Shape`].
        shape: u8 = Number(2),
        /// The hero that cast it, which may be in the fog. With `slot`, this names the skill.
        caster: UnitId = Number(3),
        /// Which of the caster's skills made it, from 0 to 3.
        slot: u8 = Number(1),
        /// The unit that it is on or flies at, which is always seen; or 0.
        on: UnitId = Number(6),
        /// Of a projectile or area, and otherwise 0.
        radius: u32 = Number(8),
        /// When it ends; 0 for a projectile.
        until_tick: u32 = Tick(5),
    }
}

/// The values of [`SpellRow::shape`].
pub enum Shape {}

impl Shape {
    /// For a third of a second on a hero that has cast a skill.
    pub const CAST: u8 = 0;
    /// For a third of a second on the unit that a targeted skill or a projectile has struck.
    pub const IMPACT: u8 = 1;
    /// Moves each tick.
    pub const PROJECTILE: u8 = 2;
    /// An area that strikes at `until_tick`. A blast then takes its place.
    pub const WARNING: u8 = 3;
    /// For a third of a second where an area has struck.
    pub const BLAST: u8 = 4;
    /// An effect over time, on a unit or on the ground. If it strikes an area, that is its radius, and each pulse is
    /// a blast.
    pub const LINGERING: u8 = 5;
    /// On a hero while it dashes.
    pub const DASH: u8 = 6;
}

row! {
    /// The scoreboard's line for a hero, which everyone always has.
    pub struct PlayerRow = "player" {
        /// The player's or the bot's. Show it as text, never as markup.
        name: String = Text(8, 24),
        /// 0 or 1.
        team: u8 = Number(1),
        /// The code of one of the briefing's `heroes`.
        hero: u32 = Number(4),
        /// Whether a bot plays this seat.
        bot: bool = Number(1),
        /// The player's link has dropped, and the seat is being held.
        away: bool = Number(1),
        /// Enemy heroes whose deaths are credited to it.
        kills: u32 = Number(1),
        /// How often it has died, by any cause.
        deaths: u32 = Number(1),
        /// Enemy heroes that it hurt shortly before another killed them.
        assists: u32 = Number(1),
        /// When a dead hero comes back; 0 while it lives.
        respawn_tick: u32 = Number(12),
    }
}

row! {
    /// Comes and goes with a hero's [`BodyRow`]; a scoreboard can keep the last one seen. When the match is over,
    /// everyone has them all.
    pub struct HeroRow = "hero" {
        /// From 1. Each gives a skill point.
        level: u32 = Number(1),
        /// What it has left to cast with.
        mana: u32 = Number(4),
        /// 0 for a hero without mana, whose skills are free.
        mana_max: u32 = Number(6),
        /// Item codes, with 0 for a free slot.
        items: [u32; ITEM_SLOTS] = List(4, ITEM_SLOTS),
        /// Minions and monsters killed.
        last_hits: u32 = Number(1),
    }
}

row! {
    /// What only its team knows of a hero.
    pub struct OwnRow = "own" {
        /// What it has left to spend.
        gold: u32 = Number(3),
        /// In all. See the briefing's `level_xp`.
        xp: u32 = Number(6),
        /// Skill points to spend.
        points: u32 = Number(1),
        /// By slot; 0 for a skill that is not learned.
        ranks: [u8; SKILL_SLOTS] = List(1, SKILL_SLOTS),
        /// By slot: the tick from which the skill can be used again.
        ready_ticks: [u32; SKILL_SLOTS] = List(9, SKILL_SLOTS),
        /// The gold from kills in the tick `bounty_tick`, to float over the hero.
        bounty: u32 = Number(5),
        /// When `bounty` was earned. A new value is a new reward.
        bounty_tick: u32 = Number(8),
        /// The player's vote to surrender.
        surrenders: bool = Number(1),
    }
}

row! {
    /// A hero's numbers as they are now, with items, skills and slows, in whole units. Only for its team.
    pub struct StatsRow = "stats" {
        /// The damage of a basic attack, before the target's defence.
        attack: i32 = Number(4),
        /// Taken off each basic attack on it. Below zero it adds to them.
        defense: i32 = Number(4),
        /// Units a second. A hero that is stunned does not move at all.
        move_speed: i32 = Number(6),
        /// Between basic attacks.
        attack_ticks: u32 = Number(3),
        /// From the hero's centre to the target's edge.
        attack_range: i32 = Number(6),
        /// Percent added to its skills' damage, healing and shields.
        skill_power: i32 = Number(4),
    }
}

row! {
    /// What a hero is doing. Only for its team.
    pub struct TaskRow = "task" {
        /// A [`Doing`].
        doing: u8 = Number(2),
        /// The unit that it attacks, or walks up to for a cast; or 0.
        target: UnitId = Number(6),
        /// When a recall ends, and otherwise 0.
        until_tick: u32 = Number(12),
    }
}

/// The values of [`TaskRow::doing`].
pub enum Doing {}

impl Doing {
    /// Standing, and attacking what is in range.
    pub const GUARDING: u8 = 0;
    /// Standing, and attacking nothing.
    pub const STOPPED: u8 = 1;
    /// Walking to a point, and ignoring enemies.
    pub const MOVING: u8 = 2;
    /// Chasing or hitting the row's `target`.
    pub const ATTACKING: u8 = 3;
    /// Walking to a point, and fighting what it meets.
    pub const ATTACK_MOVING: u8 = 4;
    /// Walking into a skill's range.
    pub const CASTING: u8 = 5;
    /// Standing until the row's `until_tick`, to go home.
    pub const RECALLING: u8 = 6;
}

/// The most points in a [`RouteRow`]. The route itself may have more.
pub const ROUTE_POINTS_SHOWN: usize = 4;

row! {
    /// Where a hero walks next, in straight lines at its move speed. Only for its team. Heroes walk through minions
    /// and monsters, and are pushed aside only by structures and other heroes.
    pub struct RouteRow = "route" {
        /// How many of the points count; 0 while it stands.
        count: u8 = Number(1),
        /// x, y, x, y and so on, the next point first.
        points: [i32; 2 * ROUTE_POINTS_SHOWN] = List(7, 2 * ROUTE_POINTS_SHOWN),
    }
}

row! {
    /// The match began at tick 0.
    pub struct MatchRow = "match" {
        /// Enemy heroes that have died, by team.
        kills: [u32; 2] = List(1, 2),
        /// An [`Ending`]. Once it is not `NONE`, everything stands still until the room closes.
        ending: u8 = Number(1),
        /// Once it has ended: 0, 1, or [`NEUTRAL`](super::NEUTRAL) for a draw.
        winner: u8 = Number(1),
        /// When it ended, or 0.
        end_tick: u32 = Number(12),
    }
}

/// The values of [`MatchRow::ending`].
pub enum Ending {}

impl Ending {
    /// The match goes on.
    pub const NONE: u8 = 0;
    /// A base was destroyed.
    pub const BASE: u8 = 1;
    /// A team voted to give up.
    pub const SURRENDER: u8 = 2;
    /// The time ran out, and the structures' health decided.
    pub const TIME: u8 = 3;
}

/// How many of the latest deaths a [`FeedRow`] holds.
pub const FEED_LINES: usize = 8;

row! {
    /// The latest deaths of heroes and structures. Line `n`, counting from 0, is at index `n % 8` of each list.
    pub struct FeedRow = "feed" {
        /// How many lines there have been.
        count: u32 = Number(1),
        /// When each death happened.
        ticks: [u32; FEED_LINES] = List(12, FEED_LINES),
        /// A hero, or a structure, whose [`BodyRow`] everyone has.
        victims: [UnitId; FEED_LINES] = List(4, FEED_LINES),
        /// The hero that is credited, or 0 for none.
        killers: [UnitId; FEED_LINES] = List(3, FEED_LINES),
        /// The [`Kind`] of what struck the last blow. A fountain counts as a base.
        causes: [u8; FEED_LINES] = List(2, FEED_LINES),
        /// Bit `id` is set for each hero that assisted. Heroes' ids are below 32.
        helpers: [u32; FEED_LINES] = List(8, FEED_LINES),
    }
}
