//! Tanks appear, move by their inputs and fire.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Phase, Room, TicksFrom, Unit};
use serde::{Deserialize, Serialize};

use super::Battlefield;
use super::crews::Crew;
use super::missiles::{Missile, Walls, fly};
use super::round::Round;
use crate::wire::{Controls, Pose, TankRow, drive, team_of};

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
    mut rooms: Query<(&mut Room, &Battlefield, &Round, Option<&Walls>)>,
    mut tanks: Query<(&mut Tank, &Crew, &Unit)>,
    mut commands: Commands,
) {
    for (mut room, field, round, walls) in &mut rooms {
        let (rules, tick) = (field.rules(), room.tick());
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
            let Pose { x, y, dir, stride } =
                drive(Pose { x: tank.x, y: tank.y, dir: tank.dir, stride: tank.stride }, controls, &terrain);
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

fn respawn(mut tanks: Query<(Entity, &mut Tank, &Crew, &Unit)>, mut rooms: Query<(&mut Room, &Battlefield)>) {
    let wrecks = tanks.iter().filter(|(_, tank, ..)| tank.hp == 0);
    let mut wrecks: Vec<_> = wrecks.map(|(entity, _, _, unit)| (unit.id, entity)).collect();
    // In id order, because they draw from their room's random stream.
    wrecks.sort_unstable_by_key(|(id, _)| *id);
    for (_, entity) in wrecks {
        let (_, mut tank, crew, unit) = tanks.get_mut(entity).expect("just seen");
        let (mut room, field) = rooms.get_mut(unit.room).expect("a tank room");
        if room.tick() >= crew.spawn_tick {
            let (x, y) = spawn_point(&mut room, field, crew);
            let dir = if 2 * x < field.briefing.arena.width() { 2 } else { 6 };
            let hp = if tank.parked_hp > 0 { tank.parked_hp } else { field.rules().tank_hp };
            *tank = Tank { x, y, dir, hp, parked_hp: 0, ..*tank };
        }
    }
}

fn spawn_point(room: &mut Room, field: &Battlefield, crew: &Crew) -> (i32, i32) {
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
    spawns[if team == 0 { index % spawns.len() } else { spawns.len() - 1 - index % spawns.len() }]
}
