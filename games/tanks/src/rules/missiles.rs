//! Missiles fly, break bricks and hurt enemies where their shooters saw them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{History, ModeApp, Notice, Phase, Room, Unit, Units};
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::Battlefield;
use super::crews::Crew;
use super::driving::Tank;
use super::round::Round;
use crate::wire::{MissileRow, Terrain, Tile, WallsRow, missile_position, offset, team_of};

pub fn plugin(app: &mut App) {
    app.save::<Missile>("tanks.missile")
        .save::<Walls>("tanks.walls")
        .replicate(|&Missile { x, y, dir, owner, launch_tick, .. }: &Missile| MissileRow {
            x,
            y,
            dir,
            owner,
            launch_tick,
        })
        .replicate(|walls: &Walls| WallsRow { hits: walls.hits.clone() })
        .on_notice(raise_walls)
        .add_rules(Phase::Resolve, fly);
}

/// Holds only its launch, so that it costs nothing to save or send while it flies.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Missile {
    pub x: i32,
    pub y: i32,
    pub dir: u8,
    /// The shooter's number, which gives its team even after it has left.
    pub owner: u8,
    pub shooter: UnitId,
    pub launch_tick: u32,
    /// How many ticks behind the present its shooter saw the others.
    pub lag: u32,
}

/// On the room's entity, if the map has bricks: the hits that each cell has taken.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Walls {
    #[serde(with = "serde_bytes")]
    pub hits: Vec<u8>,
}

/// A tank that can be hurt.
#[derive(Clone, Copy)]
pub struct Target {
    entity: Entity,
    team: u8,
    position: (i32, i32),
    spawn_tick: u32,
}

enum Impact {
    Edge,
    Wall(usize),
    Tank(Entity),
}

fn raise_walls(In((room, notice)): In<(Entity, Notice)>, fields: Query<&Battlefield>, mut commands: Commands) {
    let tiles = &fields.get(room).expect("a tank room").briefing.arena.tiles;
    if notice == Notice::Opened && tiles.bytes().any(|symbol| Tile::from_symbol(symbol) == Some(Tile::Brick)) {
        commands.entity(room).insert(Walls { hits: vec![0; tiles.len()] });
    }
}

pub fn fly(
    mut rooms: Query<(&Room, &Battlefield, &Units, &mut Round, Option<&mut Walls>)>,
    missiles: Query<&Missile>,
    mut tanks: Query<(&mut Tank, &mut Crew)>,
    ids: Query<&Unit>,
    positions: History<(i32, i32)>,
    mut commands: Commands,
) {
    let mut targets = Vec::new();
    for (room, field, units, mut round, mut walls) in &mut rooms {
        let (rules, tick) = (field.rules(), room.tick());
        targets.clear();
        targets.extend(units.seats().filter_map(|entity| {
            let (tank, crew) = tanks.get(entity).ok()?;
            let exposed = tick >= crew.spawn_tick + rules.shield_ticks && !round.over;
            let position = tank.position().filter(|_| exposed)?;
            Some(Target { entity, team: team_of(crew.number), position, spawn_tick: crew.spawn_tick })
        }));
        for (entity, missile) in units.iter().filter_map(|entity| Some((entity, missiles.get(entity).ok()?))) {
            let terrain = field.briefing.terrain(walls.as_ref().map_or(&[], |walls| &walls.hits));
            let seen_at = |target: &Target| match missile.lag {
                0 => target.position,
                // Never in an earlier life.
                lag => {
                    let (seen_tick, unit) =
                        ((tick - lag).max(target.spawn_tick), ids.get(target.entity).expect("a unit"));
                    positions.at(seen_tick, unit).copied().unwrap_or(target.position)
                }
            };
            let enemy_near = |(x, y): (i32, i32)| {
                let is_near =
                    |(tank_x, tank_y): (i32, i32)| (tank_x - x).abs().max((tank_y - y).abs()) <= rules.hit_radius;
                let mut enemies = targets.iter().filter(|target| target.team != team_of(missile.owner));
                enemies.find(|target| is_near(seen_at(target))).map(|target| target.entity)
            };
            let Some(impact) = impact(missile, tick, &terrain, enemy_near) else { continue };
            commands.entity(entity).despawn();
            match impact {
                Impact::Wall(cell) if terrain.tile(cell) == Tile::Brick => {
                    walls.as_mut().expect("a map with bricks has walls").hits[cell] += 1;
                }
                Impact::Tank(victim) => {
                    let (mut tank, mut crew) = tanks.get_mut(victim).expect("a target");
                    tank.hp = tank.hp.saturating_sub(rules.missile_damage);
                    if tank.hp > 0 {
                        continue;
                    }
                    targets.retain(|target| target.entity != victim);
                    crew.deaths += 1;
                    crew.killed_by = missile.owner;
                    crew.spawn_tick = tick + rules.respawn_ticks;
                    round.scores[usize::from(team_of(missile.owner))] += 1;
                    if let Some((_, mut shooter)) = units.get(missile.shooter).and_then(|seat| tanks.get_mut(seat).ok())
                    {
                        shooter.kills += 1;
                    }
                }
                Impact::Edge | Impact::Wall(_) => {}
            }
        }
    }
}

/// What the missile meets in this tick's flight, which is cut into hops too short to pass a tank or a wall.
#[inline]
fn impact(
    missile: &Missile,
    tick: u32,
    terrain: &Terrain,
    enemy_near: impl Fn((i32, i32)) -> Option<Entity>,
) -> Option<Impact> {
    let (launch, flown) = ((missile.x, missile.y), tick - missile.launch_tick);
    let mut at = missile_position(launch, missile.dir, flown, terrain.rules);
    let end = missile_position(launch, missile.dir, flown + 1, terrain.rules);
    let (dx, dy) = offset(missile.dir);
    let hop_max = terrain.rules.hit_radius.min(terrain.arena.cell).max(1);
    while at != end {
        let hop = (end.0 - at.0).abs().max((end.1 - at.1).abs()).min(hop_max);
        let next = (at.0 + hop * dx, at.1 + hop * dy);
        if !terrain.arena.contains(next) {
            return Some(Impact::Edge);
        }
        if let Some(cell) = wall_between(at, next, terrain) {
            return Some(Impact::Wall(cell));
        }
        if let Some(enemy) = enemy_near(next) {
            return Some(Impact::Tank(enemy));
        }
        at = next;
    }
    None
}

/// The first cell that stops a hop. A diagonal hop passes through a side cell, or exactly between two, where it
/// is stopped only if both are walls.
#[inline]
fn wall_between(from: (i32, i32), to: (i32, i32), terrain: &Terrain) -> Option<usize> {
    let arena = terrain.arena;
    let (start, end) = (arena.cell_at(from), arena.cell_at(to));
    if start == end {
        return None;
    }
    let wall = |cell: usize| terrain.tile(cell).stops_missiles().then_some(cell);
    let (beside, below) = (arena.cell_at((to.0, from.1)), arena.cell_at((from.0, to.1)));
    let units_to_border =
        |from: i32, to: i32| if to > from { arena.cell - from % arena.cell } else { from % arena.cell + 1 };
    let on_the_way = match units_to_border(from.0, to.0).cmp(&units_to_border(from.1, to.1)) {
        _ if beside == start || below == start => None,
        std::cmp::Ordering::Less => wall(beside),
        std::cmp::Ordering::Greater => wall(below),
        std::cmp::Ordering::Equal => wall(below).and(wall(beside)),
    };
    on_the_way.or_else(|| wall(end))
}
