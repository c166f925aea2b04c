//! What to do in a lane: fight, fall back, last-hit, push or wait.

use pulsegate_wire::protocol::UnitId;

use super::lane::Lane;
use super::scene::{Scene, Unit};
use crate::wire::{HeroRow, Kind, Point};

/// Heroes this near take part in a fight.
const FIGHT_RANGE: i64 = 900;
/// Until then a bot attacks minions only to kill them, and leaves the wave where it is.
const PATIENT_SECONDS: u32 = 90;
/// What a tower is worth in a fight, in a hero's health.
const TOWER_STRENGTH: i64 = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Go(Point),
    Flee(Point),
    Hit(UnitId),
    /// Go for a hero, with everything.
    Fight(UnitId),
    Recall,
}

/// What makes one bot play a little unlike another.
pub struct Temper {
    /// How strong its side must be to start a fight, in percent of the enemy's.
    pub odds_percent: i64,
    /// It goes home below this much health.
    pub retreat_percent: i64,
    /// How far from the lane's line it likes to stand.
    pub offset: i32,
}

pub fn go_home(scene: &Scene) -> Intent {
    let is_pressed = scene.any_near(&scene.enemies.heroes, FIGHT_RANGE)
        || scene.any_near(&scene.enemies.minions, 600)
        || scene.any_near(&scene.enemies.structures, 700)
        || scene.near(&scene.monsters, 500).any(|monster| scene.is_attacked_by(monster));
    match () {
        () if is_pressed => Intent::Flee(scene.fountain()),
        () if scene.me.at.is_within(2000, scene.fountain()) => Intent::Go(scene.fountain()),
        () => Intent::Recall,
    }
}

/// What cannot wait: towers and enemy heroes.
pub fn react(scene: &Scene, lane: &Lane, temper: &Temper) -> Option<Intent> {
    let back = || Intent::Flee(lane.progress(scene.me.at).map_or(scene.fountain(), |at| lane.point_at(at - 500)));
    if let Some(tower) =
        scene.tower_over(&scene.enemies.structures, scene.me.at).filter(|tower| !scene.is_distracted(tower))
    {
        let is_nearly_down = !tower.protected && tower.hp <= 2 * scene.damage_to(tower);
        return Some(if is_nearly_down { Intent::Hit(tower.id) } else { back() });
    }
    let foes = scene.near(&scene.enemies.heroes, FIGHT_RANGE);
    foes.clone().next()?;
    let at_own_tower = scene.tower_over(&scene.allies.structures, scene.me.at).is_some();
    let ours = strength(scene, &scene.allies.heroes, &scene.allies.minions) + i64::from(at_own_tower) * TOWER_STRENGTH;
    let odds = 100 * ours / strength(scene, &scene.enemies.heroes, &scene.enemies.minions).max(1);
    let is_exposed = |foe: &&Unit| scene.tower_over(&scene.enemies.structures, scene.stance(foe)).is_none();
    let prey = foes.clone().filter(is_exposed).min_by_key(|foe| foe.hp + foe.at.distance(scene.me.at));
    match prey {
        Some(prey) if odds >= temper.odds_percent && prey.is_within(scene.range().max(400) + 200, scene.me.at) => {
            Some(Intent::Fight(prey.id))
        }
        _ if odds < 70 && scene.any_near(&scene.enemies.heroes, 650) => Some(back()),
        Some(prey) if prey.is_within(scene.range(), scene.me.at) => {
            Some(last_hit(scene).unwrap_or(Intent::Fight(prey.id)))
        }
        _ if foes.clone().any(|foe| scene.is_attacked_by(foe)) && odds < 100 => Some(back()),
        _ => None,
    }
}

fn strength(scene: &Scene, heroes: &[Unit], minions: &[Unit]) -> i64 {
    let level = |hero: &Unit| scene.frame.row::<HeroRow>(hero.id).map_or(1, |hero| i64::from(hero.level));
    let heroes: i64 = scene.near(heroes, FIGHT_RANGE).map(|hero| hero.hp * (19 + level(hero)) / 20).sum();
    heroes + 30 * scene.near(minions, 500).count() as i64
}

fn last_hit(scene: &Scene) -> Option<Intent> {
    // A minion that others are hitting loses a little more before the blow lands.
    let dying = safe_minions(scene, 200).filter(|minion| minion.hp <= scene.damage_to(minion) * 5 / 4);
    dying.min_by_key(|minion| minion.hp).map(|minion| Intent::Hit(minion.id))
}

fn safe_minions<'a>(scene: &'a Scene, beyond_range: i64) -> impl Iterator<Item = &'a Unit> {
    scene
        .near(&scene.enemies.minions, scene.range() + beyond_range)
        .filter(|minion| scene.is_safe(scene.stance(minion)))
}

pub fn work_lane(scene: &Scene, lane: &Lane, temper: &Temper) -> Intent {
    let open = |structure: &&Unit| !structure.protected && scene.is_safe(scene.stance(structure));
    let structure = scene.near(&scene.enemies.structures, 800).filter(open).max_by_key(|structure| structure.kind);
    let is_patient = scene.seconds() < PATIENT_SECONDS && !scene.any_near(&scene.allies.structures, 400);
    let push = || {
        safe_minions(scene, 400).filter(|_| !is_patient).min_by_key(|minion| minion.at.distance_squared(scene.me.at))
    };
    last_hit(scene)
        .or_else(|| structure.or_else(push).map(|target| Intent::Hit(target.id)))
        .unwrap_or_else(|| Intent::Go(post(scene, lane) + Point(0, temper.offset)))
}

/// Behind the team's foremost minion or at its foremost tower, but never past an enemy wave.
fn post(scene: &Scene, lane: &Lane) -> Point {
    let progresses = |units| along(lane, units);
    let wave = progresses(&scene.allies.minions).max().map(|front| front - scene.range() / 2 - 80);
    let mut post = wave.max(progresses(&scene.allies.structures).max()).unwrap_or(0);
    if let Some(intruder) = progresses(&scene.enemies.minions).min() {
        post = post.min(intruder - scene.range() - 100);
    }
    for tower in scene.enemies.structures.iter().filter(|tower| tower.kind != Kind::BASE) {
        if let Some(progress) = lane.progress(tower.at).filter(|_| !scene.is_distracted(tower)) {
            post = post.min(progress - scene.tower_range(tower) - 200);
        }
    }
    lane.point_at(post.max(250))
}

fn along<'a>(lane: &'a Lane, units: &'a [Unit]) -> impl Iterator<Item = i64> {
    units.iter().filter_map(|unit| lane.progress(unit.at))
}
