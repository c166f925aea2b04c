//! The opponent that holds empty seats. It seeks out the nearest enemy, lines up and shoots.
//!
//! People can beat it because it takes a moment to react, never leads a moving target and dodges only some missiles.

use pulsegate_wire::brain::{Brain, Start, THOUGHTS_PER_SECOND_MAX};
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Frame;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use super::Point;
use super::aim::{Pass, bricks_in_line, distance, turned};
use super::route::Route;
use crate::wire::Walls;
use crate::wire::{
    Briefing, Controls, CrewRow, DIRECTIONS, MissileRow, TankRow, Terrain, missile_position, offset, team_of,
};

/// The chance, at each thought, of noticing a shot that has opened up.
const NOTICE_PERCENT: u32 = 55;
/// The chance, at each thought, of reacting to a missile that is about to hit.
const DODGE_PERCENT: u32 = 12;
/// The chance, at each thought of a fire fight, of shifting ground.
const SIDESTEP_PERCENT: u32 = 10;
/// The chance, at each thought, of getting out of a jam. It is not certain, or two tanks would mirror each other.
const MAKE_WAY_PERCENT: u32 = 60;
/// For how long a bot that makes less than a full effort plays or rests at a stretch.
const THOUGHTS_PER_SPELL: u32 = 8;
/// Shots are taken up to this long a flight away, and lined up from half as far.
const RANGE_MS: u32 = 1200;
/// An enemy behind more bricks than this is not shot at.
const COVER_BRICKS_MAX: u32 = 1;
const THOUGHTS_PER_ROUTE: u32 = 15;
/// Every so many thoughts, a tank that has got nowhere tries some other way.
const THOUGHTS_PER_PROGRESS_CHECK: u32 = 25;

pub struct Hunter {
    seat: UnitId,
    briefing: Briefing,
    walls: Walls,
    /// Every tank's team, by unit id. A seat keeps its number, so each is read once.
    teams: Vec<(UnitId, u8)>,
    mind: Mind,
}

/// What a hunter is up to.
struct Mind {
    rng: ChaCha8Rng,
    thoughts: u32,
    route: Route,
    route_until: u32,
    /// A direction to hold until a thought, whatever else happens.
    swerve: Option<(u8, u32)>,
    shooting: bool,
    resting: bool,
    /// Where the tank was at the last progress check, unless it has been busy since.
    landmark: Option<Point>,
}

/// What a thought has to go on.
struct Scene<'a> {
    frame: &'a Frame,
    terrain: Terrain<'a>,
    at: Point,
    facing: u8,
    team: u8,
    /// The living ones, nearest first.
    enemies: Vec<Point>,
    teammates: Vec<Point>,
}

impl Hunter {
    pub fn new(start: Start) -> Result<Self, serde_json::Error> {
        let mind = Mind {
            rng: ChaCha8Rng::seed_from_u64(start.seed),
            thoughts: 0,
            route: Route::default(),
            route_until: 0,
            swerve: None,
            shooting: false,
            resting: false,
            landmark: None,
        };
        let briefing = Briefing::deserialize(start.briefing)?;
        Ok(Self { seat: start.seat, briefing, walls: Walls::default(), teams: Vec::new(), mind })
    }

    fn decide(&mut self, frame: &Frame) -> Option<Controls> {
        let me = frame.row::<TankRow>(self.seat).filter(|tank| tank.hp > 0)?;
        self.walls.update(frame);
        let crews = || frame.tables::<CrewRow>().flat_map(|table| table.rows());
        if !crews().map(|crew| crew.0).eq(self.teams.iter().map(|known| known.0)) {
            self.teams = frame.rows::<CrewRow>().map(|(id, crew)| (id, team_of(crew.number))).collect();
        }
        let team_of = |id| self.teams.iter().find(|known| known.0 == id).map(|known| known.1);
        let (at, team) = ((me.x, me.y), team_of(self.seat)?);
        let (mut enemies, mut teammates) = (Vec::new(), Vec::new());
        for (id, TankRow { x, y, .. }) in frame.rows::<TankRow>().filter(|(id, tank)| tank.hp > 0 && *id != self.seat) {
            if team_of(id) == Some(1 - team) {
                enemies.push((x, y));
            } else {
                teammates.push((x, y));
            }
        }
        enemies.sort_by_key(|enemy| distance(at, *enemy));
        let terrain = self.briefing.terrain(self.walls.hits());
        Some(self.mind.decide(&Scene { frame, terrain, at, facing: me.dir, team, enemies, teammates }))
    }
}

impl Brain for Hunter {
    fn think(&mut self, frame: &Frame) -> u32 {
        self.decide(frame).unwrap_or_default().into()
    }
}

impl Mind {
    fn decide(&mut self, scene: &Scene) -> Controls {
        let effort = scene.terrain.rules.bot_effort_percent;
        if effort < 100 && self.thoughts.is_multiple_of(THOUGHTS_PER_SPELL) {
            self.resting = !self.chance(effort);
        }
        self.thoughts += 1;
        if self.resting {
            return Controls::default();
        }
        self.swerve.take_if(|(_, until)| *until <= self.thoughts);
        if self.swerve.is_none() {
            self.consider_swerving(scene);
        }
        if let Some((dir, _)) = self.swerve {
            self.shooting = false;
            return Controls { drive: Some(dir), fire: false };
        }
        let shot = scene.shot().filter(|_| self.shooting || self.chance(NOTICE_PERCENT));
        self.shooting = shot.is_some();
        let controls = match shot {
            // Driving is the only way to turn.
            Some(shot) => {
                let closing = shot.dir != scene.facing || shot.ahead > scene.range() / 2;
                Controls { drive: closing.then_some(shot.dir), fire: true }
            }
            None => scene.lining_up().unwrap_or_else(|| self.travel(scene)),
        };
        self.landmark.take_if(|landmark| controls.fire || distance(*landmark, scene.at) > 2 * scene.terrain.arena.cell);
        if let Some(dir) = controls.drive.filter(|dir| !self.shooting && scene.has_teammate_ahead(*dir))
            && self.chance(MAKE_WAY_PERCENT)
        {
            let side = if self.rng.random() { 2 } else { -2 };
            self.swerve = Some((turned(dir, side), self.thoughts + 3));
        }
        controls
    }

    fn consider_swerving(&mut self, scene: &Scene) {
        let side = if self.rng.random() { 2 } else { -2 };
        if self.thoughts.is_multiple_of(THOUGHTS_PER_PROGRESS_CHECK) && self.landmark.replace(scene.at).is_some() {
            self.roam();
        } else if let Some((x, y)) = scene.crowder().filter(|_| self.chance(MAKE_WAY_PERCENT)) {
            let away = Controls::towards(scene.at.0 - x, scene.at.1 - y).drive;
            self.swerve = Some((away.unwrap_or_else(|| self.rng.random_range(0..DIRECTIONS)), self.thoughts + 1));
        } else if self.shooting && self.chance(SIDESTEP_PERCENT) {
            self.swerve = Some((turned(scene.facing, side), self.thoughts + self.rng.random_range(2..=4)));
        } else if self.chance(DODGE_PERCENT)
            && let Some(threat) = scene.threat()
        {
            let away = if threat.aside == 0 { side } else { 2 * threat.aside.signum() };
            self.swerve = Some((turned(threat.dir, away), self.thoughts + 2));
        }
    }

    fn travel(&mut self, scene: &Scene) -> Controls {
        let (terrain, arena) = (&scene.terrain, scene.terrain.arena);
        let cell = arena.cell_at(scene.at);
        if self.thoughts < self.route_until
            && let Some(controls) = self.route.follow(cell, terrain)
        {
            return controls;
        }
        // Now and then the second nearest, so that a team spreads out.
        let prey = scene.enemies.get(usize::from(self.chance(25))).or(scene.enemies.first());
        let goal = prey.map_or(cell, |prey| arena.cell_at(*prey));
        self.route = Route::find(cell, goal, terrain, &mut self.rng);
        self.route_until = self.thoughts + THOUGHTS_PER_ROUTE;
        self.route.follow(cell, terrain).unwrap_or_else(|| Controls { drive: Some(self.roam()), fire: false })
    }

    /// Sets off in any direction for a moment.
    fn roam(&mut self) -> u8 {
        let dir = self.rng.random_range(0..DIRECTIONS);
        self.swerve = Some((dir, self.thoughts + self.rng.random_range(3..=7)));
        dir
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.random_ratio(percent, 100)
    }
}

impl Scene<'_> {
    fn range(&self) -> i32 {
        (self.terrain.rules.missile_speed.saturating_mul(RANGE_MS) / 1000) as i32
    }

    /// A teammate whose tank overlaps this one, as after squeezing through it.
    fn crowder(&self) -> Option<Point> {
        self.teammates.iter().copied().find(|teammate| self.terrain.rules.tanks_overlap(self.at, *teammate))
    }

    fn has_teammate_ahead(&self, dir: u8) -> bool {
        let ahead = (self.at.0 + offset(dir).0, self.at.1 + offset(dir).1);
        self.teammates.iter().any(|teammate| self.terrain.rules.tanks_overlap(ahead, *teammate))
    }

    /// A shot that would hit an enemy who stood still.
    fn shot(&self) -> Option<Pass> {
        let mut passes = self.enemies.iter().map(|enemy| Pass::best(self.at, *enemy));
        passes.find(|pass| {
            pass.aside.abs() <= self.terrain.rules.hit_radius
                && pass.ahead <= self.range()
                && bricks_in_line(self.at, *pass, &self.terrain).is_some_and(|bricks| bricks <= COVER_BRICKS_MAX)
        })
    }

    /// A move that opens a clear shot at the nearest enemy within a few thoughts.
    fn lining_up(&self) -> Option<Controls> {
        let enemy = *self.enemies.first()?;
        let pass = Pass::best(self.at, enemy);
        let stride = (self.terrain.rules.tank_speed / THOUGHTS_PER_SECOND_MAX) as i32;
        let needed = self.terrain.rules.hit_radius + 1..=4 * stride;
        if pass.ahead > self.range() / 2 || !needed.contains(&pass.aside.abs()) {
            return None;
        }
        let dir = turned(pass.dir, 2 * pass.aside.signum());
        let after = |units: i32| (self.at.0 + offset(dir).0 * units, self.at.1 + offset(dir).1 * units);
        let (halfway, in_line) = (after(pass.aside.abs() / 2), after(pass.aside.abs()));
        let clear = self.terrain.fits_tank(halfway)
            && self.terrain.fits_tank(in_line)
            && bricks_in_line(in_line, Pass::new(in_line, pass.dir, enemy), &self.terrain) == Some(0);
        clear.then_some(Controls { drive: Some(dir), fire: false })
    }

    /// An enemy missile that is about to hit.
    fn threat(&self) -> Option<Pass> {
        let rules = self.terrain.rules;
        let hostile = self.frame.rows::<MissileRow>().filter(|(_, missile)| team_of(missile.owner) != self.team);
        let mut passes = hostile.map(|(_, missile)| {
            let flown_ticks = self.frame.tick.saturating_sub(missile.launch_tick) + 1;
            Pass::new(missile_position((missile.x, missile.y), missile.dir, flown_ticks, rules), missile.dir, self.at)
        });
        passes.find(|pass| pass.aside.abs() <= rules.hit_radius && (0..self.range() / 2).contains(&pass.ahead))
    }
}
