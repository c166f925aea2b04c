//! The bot itself: where to be, and the orders that get it there.

use pulsegate_wire::brain::{Brain, Order, Start};
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Frame;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::jungle::Jungle;
use super::lane::Lane;
use super::scene::Scene;
use super::tactics::{self, Intent, Temper};
use super::{casting, shopping};
use crate::wire::{Attack, Briefing, Doing, Ending, Kind, MatchRow, Move, Point, Recall, Stop};

/// From then on a team pushes one lane together.
const GROUP_SECONDS: u32 = 7 * 60;
/// The number within its team of the bot that hunts monsters until then.
const JUNGLER: usize = 4;
/// A bot with this much gold goes home to spend it, when nothing is going on.
const SHOPPING_GOLD: u32 = 1200;
/// How often a bot lets a chance to cast go by, in percent, so that its skills do not all come at once.
const HESITATION_PERCENT: u32 = 60;

pub struct Laner {
    seat: UnitId,
    briefing: Briefing,
    /// Read from the first frame.
    mind: Option<Mind>,
    random: ChaCha8Rng,
    orders: Vec<Order>,
}

struct Mind {
    hero: u32,
    place: usize,
    lanes: Vec<Lane>,
    temper: Temper,
    jungle: Jungle,
    homeward: bool,
    /// Where its last move was to.
    goal: Point,
}

impl Laner {
    pub fn new(start: Start) -> Result<Self, serde_json::Error> {
        let (briefing, random) = (start.read_briefing()?, ChaCha8Rng::seed_from_u64(start.seed));
        Ok(Self { seat: start.seat, briefing, mind: None, random, orders: Vec::new() })
    }

    fn play(&mut self, frame: &Frame) -> Option<()> {
        frame.row::<MatchRow>(0).filter(|row| row.ending == Ending::NONE)?;
        let known = self.mind.as_ref().map(|mind| (mind.hero, mind.place));
        let (hero, place) = known.or_else(|| Scene::identify(frame, self.seat))?;
        let scene = Scene::read(frame, &self.briefing, self.seat, hero)?;
        let mind = self.mind.get_or_insert_with(|| Mind::new(&scene, place, &mut self.random));
        self.orders.extend(casting::raise(&scene).map(|raise| Order::new(&raise)));
        let purchase = if scene.me.hp == 0 || scene.is_home() { shopping::next(&scene) } else { None };
        let is_shopping = purchase.is_some();
        self.orders.extend(purchase);
        if scene.me.hp > 0 {
            let intent = mind.decide(&scene, is_shopping);
            self.orders.extend(mind.order_for(intent, &scene));
            if self.random.random_range(0..100) >= HESITATION_PERCENT {
                self.orders.extend(casting::cast(&scene, intent).map(|cast| Order::new(&cast)));
            }
        }
        Some(())
    }
}

impl Brain for Laner {
    fn think(&mut self, frame: &Frame) -> u32 {
        self.orders.clear();
        self.play(frame);
        0
    }

    fn orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }
}

impl Mind {
    fn new(scene: &Scene, place: usize, random: &mut ChaCha8Rng) -> Self {
        Self {
            hero: scene.info.code,
            place,
            lanes: scene.briefing.map.lanes.iter().map(|points| Lane::new(points, scene.me.team)).collect(),
            temper: Temper {
                odds_percent: random.random_range(100..130),
                retreat_percent: random.random_range(22..34),
                offset: random.random_range(-110..=110),
            },
            jungle: Jungle::default(),
            homeward: false,
            goal: Point::ZERO,
        }
    }

    fn decide(&mut self, scene: &Scene, is_shopping: bool) -> Intent {
        let is_quiet =
            || !scene.any_near(&scene.enemies.heroes, 1000) && !scene.any_near(&scene.enemies.structures, 1000);
        if scene.is_home() {
            self.homeward = scene.me.hp_percent() < 90 || is_shopping;
        } else if scene.me.hp_percent() < self.temper.retreat_percent
            || (scene.own.gold >= SHOPPING_GOLD && is_quiet() && shopping::next(scene).is_some())
        {
            self.homeward = true;
        }
        if self.homeward {
            return tactics::go_home(scene);
        }
        let lane = &self.lanes[self.choose_lane(scene)];
        let hunts = self.place == JUNGLER && scene.seconds() < GROUP_SECONDS;
        tactics::react(scene, lane, &self.temper)
            .or_else(|| defend(scene))
            .or_else(|| if hunts { self.jungle.roam(scene) } else { None })
            .unwrap_or_else(|| tactics::work_lane(scene, lane, &self.temper))
    }

    /// Its own at first, and later the one where the enemy's towers are weakest.
    fn choose_lane(&self, scene: &Scene) -> usize {
        let count = self.lanes.len();
        if scene.seconds() < GROUP_SECONDS {
            return (self.place + count / 2) % count;
        }
        let towers = || scene.enemies.structures.iter().filter(|structure| structure.kind != Kind::BASE);
        let health =
            |lane: &Lane| towers().filter(|tower| lane.progress(tower.at).is_some()).map(|tower| tower.hp).sum::<i64>();
        (0..count).min_by_key(|index| health(&self.lanes[*index])).unwrap_or(0)
    }

    /// None if the hero is doing that already.
    fn order_for(&mut self, intent: Intent, scene: &Scene) -> Option<Order> {
        let (doing, map) = (scene.task.doing, &scene.briefing.map);
        match intent {
            Intent::Recall => (doing != Doing::RECALLING).then(|| Order::new(&Recall {})),
            Intent::Hit(target) | Intent::Fight(target) => {
                ((doing, scene.task.target) != (Doing::ATTACKING, target)).then(|| Order::new(&Attack { target }))
            }
            Intent::Go(to) | Intent::Flee(to) => {
                let to = Point(to.0.clamp(0, map.columns * map.cell - 1), to.1.clamp(0, map.rows * map.cell - 1));
                let near_enough = (scene.me.at.distance(to) / 5).max(120);
                if doing == Doing::MOVING && self.goal.is_within(near_enough, to) {
                    None
                } else if scene.me.at.is_within(near_enough, to) {
                    (doing != Doing::STOPPED).then(|| Order::new(&Stop {}))
                } else {
                    self.goal = to;
                    Some(Order::new(&Move { to }))
                }
            }
        }
    }
}

/// Enemies at an open base come before the lane, for a bot that is on its own half.
fn defend(scene: &Scene) -> Option<Intent> {
    let base = scene.allies.structures.iter().find(|base| base.kind == Kind::BASE && !base.protected)?;
    let enemy_base = scene.enemies.structures.iter().find(|base| base.kind == Kind::BASE)?;
    let raiders = scene.enemies.minions.iter().chain(&scene.enemies.heroes).filter(|unit| unit.is_within(700, base.at));
    let raider = raiders.min_by_key(|unit| unit.at.distance_squared(scene.me.at))?;
    (scene.me.at.distance(base.at) < scene.me.at.distance(enemy_base.at)).then_some(Intent::Hit(raider.id))
}
