//! What a bot makes of one frame.

use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Frame;

use crate::wire::{
    BodyRow, Briefing, Flag, HeroInfo, HeroRow, Kind, NEUTRAL, OwnRow, PlayerRow, Point, StatsRow, StrikeRow, TaskRow,
};

/// How far outside a tower's range a bot keeps.
const TOWER_MARGIN: i64 = 90;

#[derive(Debug, Clone, Copy)]
pub struct Unit {
    pub id: UnitId,
    pub at: Point,
    pub hp: i64,
    pub hp_max: i64,
    pub radius: i64,
    pub kind: u8,
    pub team: u8,
    pub protected: bool,
}

impl Unit {
    pub fn hp_percent(&self) -> i64 {
        100 * self.hp / self.hp_max.max(1)
    }

    /// Whether its edge is within `range` of a point.
    pub fn is_within(&self, range: i64, of: Point) -> bool {
        self.at.is_within(range + self.radius, of)
    }
}

/// The living units of one team, each list in order of id.
#[derive(Default)]
pub struct Side {
    pub heroes: Vec<Unit>,
    pub minions: Vec<Unit>,
    pub structures: Vec<Unit>,
}

pub struct Scene<'a> {
    pub frame: &'a Frame,
    pub briefing: &'a Briefing,
    pub info: &'a HeroInfo,
    pub me: Unit,
    pub hero: HeroRow,
    pub own: OwnRow,
    pub stats: StatsRow,
    pub task: TaskRow,
    pub allies: Side,
    pub enemies: Side,
    pub monsters: Vec<Unit>,
}

impl<'a> Scene<'a> {
    /// None until the frame has the bot's hero.
    pub fn read(frame: &'a Frame, briefing: &'a Briefing, seat: UnitId, code: u32) -> Option<Self> {
        let unit = |id, row: BodyRow| Unit {
            id,
            at: row.position(),
            hp: row.hp.into(),
            hp_max: row.hp_max.into(),
            radius: briefing.units.get(usize::from(row.kind)).map_or(0, |info| info.radius.into()),
            kind: row.kind,
            team: row.team,
            protected: row.flags & Flag::PROTECTED != 0,
        };
        let me = unit(seat, frame.row(seat)?);
        let mut units: Vec<_> =
            frame.rows::<BodyRow>().filter(|(_, row)| row.hp > 0).map(|(id, row)| unit(id, row)).collect();
        units.sort_by_key(|unit| unit.id);
        let (mut allies, mut enemies, mut monsters) = (Side::default(), Side::default(), Vec::new());
        for unit in units {
            let side = if unit.team == me.team { &mut allies } else { &mut enemies };
            match unit.kind {
                _ if unit.team == NEUTRAL => monsters.push(unit),
                Kind::HERO => side.heroes.push(unit),
                kind if Kind::is_structure(kind) => side.structures.push(unit),
                _ => side.minions.push(unit),
            }
        }
        let info = briefing.heroes.iter().find(|hero| hero.code == code)?;
        let (hero, own, stats, task) = (frame.row(seat)?, frame.row(seat)?, frame.row(seat)?, frame.row(seat)?);
        Some(Self { frame, briefing, info, me, hero, own, stats, task, allies, enemies, monsters })
    }

    /// The code of a seat's hero, and its number within its team.
    pub fn identify(frame: &Frame, seat: UnitId) -> Option<(u32, usize)> {
        let me = frame.row::<PlayerRow>(seat)?;
        Some((me.hero, frame.rows::<PlayerRow>().filter(|(id, player)| *id < seat && player.team == me.team).count()))
    }

    pub fn seconds(&self) -> u32 {
        self.frame.tick / self.briefing.rules.tick_rate
    }

    pub fn fountain(&self) -> Point {
        self.briefing.map.fountains[usize::from(self.me.team)]
    }

    pub fn is_home(&self) -> bool {
        self.me.at.is_within(i64::from(self.briefing.rules.fountain_radius) - 50, self.fountain())
    }

    pub fn range(&self) -> i64 {
        self.stats.attack_range.into()
    }

    pub fn near<'u>(&self, units: &'u [Unit], range: i64) -> impl Iterator<Item = &'u Unit> + Clone + use<'u> {
        let at = self.me.at;
        units.iter().filter(move |unit| unit.is_within(range, at))
    }

    pub fn any_near(&self, units: &[Unit], range: i64) -> bool {
        self.near(units, range).next().is_some()
    }

    /// What one basic attack takes from a unit that is not a hero.
    pub fn damage_to(&self, unit: &Unit) -> i64 {
        let rules = &self.briefing.rules;
        let damage = i64::from(self.stats.attack - self.briefing.units[usize::from(unit.kind)].defense).max(1);
        let percent =
            rules.structure_damage_percent + rules.structure_damage_percent_per_minute * (self.seconds() / 60);
        if Kind::is_structure(unit.kind) { damage * i64::from(percent) / 100 } else { damage }
    }

    pub fn tower_range(&self, tower: &Unit) -> i64 {
        self.briefing.units[usize::from(tower.kind)].attack_range.into()
    }

    /// One of these towers that could shoot a hero at a point.
    pub fn tower_over<'u>(&self, towers: &'u [Unit], at: Point) -> Option<&'u Unit> {
        let reaches = |tower: &&Unit| tower.at.is_within(self.tower_range(tower) + TOWER_MARGIN, at);
        towers.iter().filter(|tower| self.tower_range(tower) > 0).find(reaches)
    }

    /// Whether an enemy tower has minions to shoot at, and is not shooting the bot.
    pub fn is_distracted(&self, tower: &Unit) -> bool {
        let cover = self.allies.minions.iter().filter(|minion| minion.is_within(self.tower_range(tower), tower.at));
        cover.map(|minion| minion.hp).sum::<i64>() > 150 && !self.is_attacked_by(tower)
    }

    pub fn is_attacked_by(&self, unit: &Unit) -> bool {
        self.frame.row::<StrikeRow>(unit.id).is_some_and(|strike| strike.target == self.me.id)
    }

    /// Where the bot would stand to attack a unit.
    pub fn stance(&self, target: &Unit) -> Point {
        target.at.towards(self.me.at, self.range() + target.radius)
    }

    pub fn is_safe(&self, at: Point) -> bool {
        self.tower_over(&self.enemies.structures, at).is_none_or(|tower| self.is_distracted(tower))
    }
}
