//! Tanks appear, move by their inputs, block each other and fire.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Phase, Room, TicksFrom, Unit, Units};
use serde::{Deserialize, Serialize};

use super::Battlefield;
use super::crews::Crew;
use super::missiles::{Missile, Walls, fly};
use super::round::Round;
use super::traffic::{Obstacle, Traffic};
use crate::wire::{Controls, Pose, TankRow, drive_among, team_of};

/// Tanks have blocked each other since this version of the rules. Older replays play as they were recorded.
const BLOCKING_SINCE_RULES: u32 = 3;
/// A tank that has pushed in vain for this long gets through its teammates. It cannot shoot them, so they could trap it.
const SQUEEZE_SECONDS: u32 = 1;

pub fn plugin(app: &mut App) {
    app.save::<Tank>("tanks.tank")
        .history_of(TicksFrom(|field: &Battlefield| field.rules().lag_compensation_ticks), Tank::position)
        .replicate(|tank: &Tank| {
            let Tank { x, y, dir, hp, stride, last_input, .. } = *tank;
            TankRow { x, y, dir, hp, stride, last_input }
        })
        .add_rules(Phase::Act, follow_inputs)
        .add_rules(Phase::Resolve, respawn.after(fly));
}

#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Tank {
    x: i32,
    y: i32,
    dir: u8,
    stride: u32,
    /// 0 while it waits to appear.
    pub hp: u32,
    /// The health that it next appears with, if its person left before it was destroyed. Otherwise 0.
    parked_hp: u32,
    last_input: u32,
    reloaded_tick: u32,
    /// How many inputs in a row have driven it nowhere.
    stuck_inputs: u32,
}

impl Tank {
    /// Off the field, and no better for it.
    pub fn parked(&self) -> Self {
        Self { parked_hp: self.hp.max(self.parked_hp), reloaded_tick: self.reloaded_tick, ..Self::default() }
    }

    /// `None` while it is off the field.
    #[inline]
    pub fn position(&self) -> Option<(i32, i32)> {
        (self.hp > 0).then_some((self.x, self.y))
    }
}

fn follow_inputs(
    mut rooms: Query<(&mut Room, &Battlefield, &Round, &Units, Option<&Walls>)>,
    mut tanks: Query<(&mut Tank, &Crew, &Unit)>,
    mut traffic: Local<Traffic>,
    mut commands: Commands,
) {
    let mut others = Vec::new();
    for (mut room, field, round, units, walls) in &mut rooms {
        let (arena, rules, tick) = (&field.briefing.arena, field.rules(), room.tick());
        let blocking = tanks_block(&room, field);
        if blocking {
            traffic.clear();
            for seat in units.seats() {
                let (tank, crew, _) = tanks.get(seat).expect("every seat has a tank");
                if let Some(at) = tank.position() {
                    traffic.add(arena, Obstacle { tank: seat, team: team_of(crew.number), at });
                }
            }
        }
        let terrain = field.briefing.terrain(walls.map_or(&[], |walls| &walls.hits));
        for index in 0..room.inputs().len() {
            let (seat, input) = room.inputs()[index];
            let (mut tank, crew, unit) = tanks.get_mut(seat).expect("every seat has a tank");
            let tank = &mut *tank;
            tank.last_input = input.number;
            if tank.hp == 0 || round.over {
                continue;
            }
            let controls = Controls::from(input.controls);
            let me = Obstacle { tank: seat, team: team_of(crew.number), at: (tank.x, tank.y) };
            let may_bump = blocking && controls.drive.is_some();
            others.clear();
            if may_bump {
                traffic.remove(arena, me);
                let squeezes = tank.stuck_inputs >= room.ticks(SQUEEZE_SECONDS);
                let near = traffic.near(&field.briefing, me.at).filter(|other| !squeezes || other.team != me.team);
                others.extend(near.map(|other| other.at));
            }
            let pose = Pose { x: tank.x, y: tank.y, dir: tank.dir, stride: tank.stride };
            let Pose { x, y, dir, stride } = drive_among(pose, controls, &terrain, &others);
            if may_bump {
                traffic.add(arena, Obstacle { at: (x, y), ..me });
            }
            tank.stuck_inputs = if may_bump && (x, y) == me.at { tank.stuck_inputs.saturating_add(1) } else { 0 };
            (tank.x, tank.y, tank.dir, tank.stride) = (x, y, dir, stride);
            if controls.fire && tick >= tank.reloaded_tick {
                tank.reloaded_tick = tick + rules.reload_ticks.max(1);
                let lag = (tick - input.seen_tick).min(rules.lag_compensation_ticks);
                let missile = Missile { x, y, dir, owner: crew.number, shooter: unit.id, launch_tick: tick, lag };
                room.spawn(&mut commands, missile);
            }
        }
    }
}

fn tanks_block(room: &Room, field: &Battlefield) -> bool {
    field.rules().tank_radius > 0 && room.older_rules().is_none_or(|rules| rules >= BLOCKING_SINCE_RULES)
}

fn respawn(mut tanks: Query<(Entity, &mut Tank, &Crew, &Unit)>, mut rooms: Query<(&mut Room, &Battlefield, &Units)>) {
    let wrecks = tanks.iter().filter(|(_, tank, ..)| tank.hp == 0);
    let mut wrecks: Vec<_> = wrecks.map(|(entity, _, _, unit)| (unit.id, entity)).collect();
    // In id order, because they draw from their room's random stream.
    wrecks.sort_unstable_by_key(|(id, _)| *id);
    for (_, entity) in wrecks {
        let (_, _, crew, unit) = tanks.get(entity).expect("just seen");
        let (mut room, field, units) = rooms.get_mut(unit.room).expect("a tank room");
        if room.tick() >= crew.spawn_tick {
            let blocking = tanks_block(&room, field);
            let standing = || units.seats().filter_map(|seat| tanks.get(seat).ok()?.1.position());
            let is_free = |at| !blocking || standing().all(|other| !field.rules().tanks_overlap(at, other));
            let (x, y) = spawn_point(&mut room, field, crew, is_free);
            let (_, mut tank, ..) = tanks.get_mut(entity).expect("just seen");
            let dir = if 2 * x < field.briefing.arena.width() { 2 } else { 6 };
            let hp = if tank.parked_hp > 0 { tank.parked_hp } else { field.rules().tank_hp };
            *tank = Tank { x, y, dir, hp, parked_hp: 0, stuck_inputs: 0, ..*tank };
        }
    }
}

/// With every spawn cell taken, it is on top of another tank, from which it can drive away.
fn spawn_point(room: &mut Room, field: &Battlefield, crew: &Crew, is_free: impl Fn((i32, i32)) -> bool) -> (i32, i32) {
    let team = team_of(crew.number);
    let spawns = &field.spawns[usize::from(team)];
    if spawns.is_empty() {
        let (arena, margin) = (&field.briefing.arena, field.rules().tank_radius);
        let mut along = |length: i32| margin + room.roll((length - 2 * margin + 1) as u32) as i32;
        return (along(arena.width()), along(arena.height()));
    }
    // A team starts spread out, and as the mirror image of the other.
    let index =
        if crew.deaths == 0 { usize::from(crew.number - 1) / 2 } else { room.roll(spawns.len() as u32) as usize };
    let nth =
        |index: usize| spawns[if team == 0 { index % spawns.len() } else { spawns.len() - 1 - index % spawns.len() }];
    (index..index + spawns.len()).map(nth).find(|at| is_free(*at)).unwrap_or(nth(index))
}
