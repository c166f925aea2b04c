//! How structures, monsters and waves of minions come to be, and how the dead go or rise.
//!
//! Ids are handed out on a schedule that everyone knows, so they tell nothing of what has happened in the fog.

use bevy_ecs::prelude::*;
use pulsegate::world::{Room, RoomQuery, Unit};
use pulsegate_heroes::{Milli, ONE};

use super::Playing;
use super::body::{Body, Numbers, Stats};
use super::champion::Champion;
use super::combat::Strike;
use super::data::{Lane, MobaData};
use super::deaths::Corpse;
use super::players::Player;
use super::setup::Arena;
use super::sight::Seen;
use super::tasks::{Task, TaskKind};
use super::walking::Walk;
use crate::wire::{Flag, Kind, NEUTRAL, Point};

/// A team with this many living minions gets no wave.
const TEAM_MINIONS_MAX: usize = 1000;
const MARCHING_ABREAST: Milli = 3;
const MARCHING_GAP: Milli = 70 * ONE;
/// Where a camp's monsters stand, in units from its middle.
const CAMP_PLACES: [Point; 6] =
    [Point(0, 0), Point(0, 100), Point(0, -100), Point(100, 0), Point(-100, 0), Point(0, 200)];

/// A unit of any kind but a hero, as it is when it appears at `tick`.
pub fn creature(data: &MobaData, kind: u8, team: u8, at: Point, tick: u32) -> (Body, Stats, Seen, Strike) {
    let (breed, minutes) = (data.breeds.of(kind), data.minutes(tick));
    let natural = Numbers {
        attack: breed.attack.0 + breed.attack_per_minute.0 * minutes,
        defense: breed.defense.0,
        hp: breed.hp.0 + breed.hp_per_minute.0 * minutes,
        move_speed: breed.move_speed.0,
        attack_range: breed.attack_range.0,
        ..Numbers::default()
    };
    let (hp, radius, sight) = (natural.hp, breed.radius.0, breed.sight_range.0);
    let body = Body { at, hp, hp_max: hp, radius, sight, kind, team, ..Body::default() };
    let seen = if Kind::is_structure(kind) { Seen::EVERYONE } else { Seen::only(team) };
    (body, Stats::new(natural, breed.attack_speed.0, data.tick_rate), seen, Strike::default())
}

pub fn build(mut rooms: Query<(&mut Room, &Arena), Playing>, mut commands: Commands) {
    for (mut room, Arena { data, map, .. }) in rooms.iter_mut().filter(|(room, _)| room.tick() == 1) {
        for team in 0..2 {
            let mut raise = |kind, at, order: TaskKind, protected: bool| {
                let mut parts = creature(data, kind, team as u8, at, 1);
                parts.0.flags = if protected { Flag::PROTECTED } else { 0 };
                room.spawn(&mut commands, (parts, Task::from(order)));
            };
            for (index, lane) in map.lanes.iter().enumerate() {
                for (kind, at) in (Kind::OUTER_TOWER..).zip(&lane.towers[team]) {
                    raise(kind, *at, TaskKind::Defend { lane: index as u8 }, kind != Kind::OUTER_TOWER);
                }
            }
            let is_walled_in = map.lanes.iter().all(|lane| !lane.towers[team].is_empty());
            raise(Kind::BASE, map.bases[team], TaskKind::Defend { lane: u8::MAX }, is_walled_in);
        }
        for camp in &map.camps {
            for place in &CAMP_PLACES[..camp.count.into()] {
                let home = map.terrain.footing(camp.at + place.scaled(ONE, 1));
                let task = Task::from(TaskKind::Camp { home, returning: false });
                room.spawn(&mut commands, (creature(data, camp.kind, NEUTRAL, home, 1), task, Walk::default()));
            }
        }
    }
}

pub fn send_waves(mut rooms: Query<(&mut Room, &Arena), Playing>, bodies: RoomQuery<&Body>, mut commands: Commands) {
    for (mut room, Arena { data, map, .. }) in &mut rooms {
        let (rules, tick) = (&data.rules, room.tick());
        let period = data.ticks(rules.wave_seconds.0);
        let since_first = tick.checked_sub(data.ticks(rules.first_wave_seconds.0));
        let Some(wave) = since_first.filter(|ticks| ticks % period == 0).map(|ticks| ticks / period + 1) else {
            continue;
        };
        let sieges = (wave % rules.siege_every_waves == 0).into();
        let rear_first = [(Kind::SIEGE, sieges), (Kind::RANGED, rules.wave_ranged), (Kind::MELEE, rules.wave_melee)];
        let kinds = rear_first.into_iter().flat_map(|(kind, count)| (0..count).map(move |_| kind));
        for team in 0..2 {
            let alive = bodies.read(&room).filter(|body| body.hp > 0);
            let has_room =
                alive.filter(|body| body.team == team && Kind::is_minion(body.kind)).count() < TEAM_MINIONS_MAX;
            for (index, lane) in map.lanes.iter().enumerate() {
                for (place, kind) in (0..).zip(kinds.clone()) {
                    // The id is spent either way.
                    let unit = room.new_unit();
                    let at = map.terrain.footing(marching_place(data, lane, team, place));
                    let task = Task::from(TaskKind::March { lane: index as u8, next: 1 });
                    if has_room {
                        commands.spawn((unit, creature(data, kind, team, at, tick), task, Walk::default()));
                    }
                }
            }
        }
    }
}

/// In rows before the base, with one team's the mirror image of the other's.
fn marching_place(data: &MobaData, lane: &Lane, team: u8, place: Milli) -> Point {
    let (base, ahead) = (lane.point(team, 0), lane.point(team, 1) - lane.point(team, 0));
    let aside = if team == 0 { Point(-ahead.1, ahead.0) } else { Point(ahead.1, -ahead.0) };
    let forward = data.breeds.of(Kind::BASE).radius.0 + MARCHING_GAP * (1 + place / MARCHING_ABREAST);
    base + ahead.with_length(forward) + aside.with_length(MARCHING_GAP * (place % MARCHING_ABREAST - 1))
}

type Dead<'a> = (Entity, &'a Unit, &'a Corpse, &'a mut Body, &'a mut Task, Option<(&'a mut Champion, &'a mut Player)>);

pub fn clear_corpses(mut corpses: Query<Dead>, rooms: Query<(&Room, &Arena), Playing>, mut commands: Commands) {
    for (entity, unit, corpse, mut body, mut task, hero) in &mut corpses {
        let Some((room, arena)) = rooms.get(unit.room).ok().filter(|(room, _)| room.tick() >= corpse.until_tick) else {
            continue;
        };
        if let Some((mut champion, mut player)) = hero {
            (body.at, body.hp) = (arena.spawn_point(body.team, player.place), body.hp_max);
            (champion.mana, player.respawn_tick) = (champion.mana_max, 0);
            commands.entity(entity).remove::<Corpse>();
        } else if let TaskKind::Camp { home, .. } = task.order {
            *task = TaskKind::Camp { home, returning: false }.into();
            commands.entity(entity).remove::<Corpse>().insert(creature(
                &arena.data,
                body.kind,
                NEUTRAL,
                home,
                room.tick(),
            ));
        } else {
            commands.entity(entity).despawn();
        }
    }
}
