//! The rules. `page/prediction.js` repeats `Motor::steer` and `Bag::fire`, to run ahead of the server.

use std::collections::BTreeMap;

use pulsegate::physics::{ColliderBuilder, Physics, Pose, QueryFilter, Ray, RigidBodyBuilder};
use pulsegate::prelude::*;

use crate::data::{Field, RADIUS, Rules, point};
use crate::shop::Kit;
use crate::wire::Pad;

pub const FULL_HP: u8 = 100;
/// The item that is no weapon's ammunition, since the first weapon needs none.
pub const MEDKIT: usize = 0;
const PROP_HP: u8 = 30;
const PICKUP_REACH: f32 = 1.3;
const IMPULSE_PER_DAMAGE: f32 = 0.25;
const SCOREBOARD_SECONDS: u32 = 5;
/// Nobody joins for less.
const JOINING_SECONDS_MIN: u32 = 45;

pub fn plugin(app: &mut App) {
    app.save::<Physics>("arena.physics").save::<Clock>("arena.clock").save::<Loot>("arena.loot");
    app.save::<Motor>("arena.motor").save::<Bag>("arena.bag").save::<Score>("arena.score");
    app.save::<Body>("arena.body").save::<Kit>("arena.kit");
    app.history_of(Seconds(0.4), |it: &Body| (it.hp > 0).then_some(Hitbox(it.kind, it.at, it.turn)));
    app.on_notice(enter).add_rules(Phase::Prepare, respawn).add_rules(Phase::Act, (walk, shoot).chain());
    app.add_rules(Phase::Resolve, (fall, pick_up).chain()).add_rules(Phase::Conclude, judge);
}

message! {
    #[derive(Copy, Default)]
    pub enum Kind { #[default] Fighter, Crate, Barrel }
    /// What a shot needs of a `Body` that is up.
    struct Hitbox(Kind, Vec2, f32);
}

saved! {
    /// On the room's entity, as is its `Physics`.
    pub struct Clock { pub ends_tick: u32 }
    /// All that can be pushed and shot. At 0 `hp` it is out of the physics world.
    pub struct Body {
        pub kind: Kind,
        pub at: Vec2,
        pub turn: f32,
        pub hp: u8,
        pub weapon: u8,
        pub fired_tick: u32,
        /// When it returns if it is down, and else when its shield ends.
        pub until_tick: u32,
        pub hit_by: UnitId,
        /// Where a crate or a barrel returns.
        pub home: Vec2,
    }
    /// On a seat. `rest` and `reload` count inputs and not ticks, so that a client can predict them exactly.
    pub struct Motor { pub velocity: Vec2, pub rest: u32 }
    pub struct Bag { pub items: [u8; 4], pub reload: u32 }
    pub struct Score { pub team: u8, pub frags: u32, pub deaths: u32, pub killer: UnitId }
    pub struct Loot { pub at: Vec2, pub item: u8, pub count: u8, pub ends_tick: u32 }
}

fn ticks(room: &Room, ms: u16) -> u32 {
    u32::from(ms) * room.tick_rate() / 1000
}

impl Kind {
    fn collider(self) -> ColliderBuilder {
        match self {
            Self::Crate => ColliderBuilder::cuboid(RADIUS, RADIUS).friction(0.0),
            _ => ColliderBuilder::ball(RADIUS).friction(0.0),
        }
    }
}

impl Body {
    fn hurt(&mut self, damage: u8, by: UnitId, tick: u32) {
        if self.hp > 0 && tick >= self.until_tick {
            (self.hp, self.hit_by) = (self.hp.saturating_sub(damage), by);
        }
    }
}

impl Motor {
    fn steer(&mut self, pad: Pad, rules: &Rules, room: &Room) {
        let (wish, grip) = (pad.stick.clamp_length_max(1.0) * rules.speed, rules.grip / room.tick_rate() as f32);
        self.velocity = self.velocity.clamp_length_max(rules.dash_speed).lerp(wish, grip.min(1.0));
        self.rest = self.rest.saturating_sub(1);
        if pad.dash && self.rest == 0 {
            self.velocity = pad.stick.normalize_or(Vec2::from_angle(pad.aim)) * rules.dash_speed;
            self.rest = ticks(room, rules.dash_ms);
        }
    }
}

impl Bag {
    /// Gives the weapon in hand, and whether it fires.
    fn fire(&mut self, pad: Pad, rules: &Rules, room: &Room) -> (u8, bool) {
        let weapon = if self.items[usize::from(pad.weapon)] > 0 { usize::from(pad.weapon) } else { 0 };
        self.reload = self.reload.saturating_sub(1);
        let fires = pad.fire && self.reload == 0;
        if fires {
            self.items[weapon] -= u8::from(weapon > 0);
            self.reload = ticks(room, rules.weapons[weapon].reload_ms);
        }
        (weapon as u8, fires)
    }
}

fn enter(
    In((entity, notice)): In<(Entity, Notice)>,
    mut rooms: Query<(&mut Room, &Field)>,
    slots: Query<&Slot>,
    scores: Query<(&Seat, &Score)>,
    mut commands: Commands,
) {
    let (mut room, Field { rules, map, .. }) = rooms.get_mut(entity).unwrap();
    match notice {
        Notice::Opened => {
            let mut physics = Physics::default();
            for wall in &map.walls {
                let collider = ColliderBuilder::cuboid(wall.width / 2.0, wall.height / 2.0).friction(0.0);
                physics.insert_collider(collider.translation(Vec2::new(wall.x, wall.y)), None);
            }
            commands.entity(entity).insert((physics, Clock { ends_tick: room.ticks(rules.match_seconds) }));
            for (kind, homes) in [(Kind::Crate, &map.crates), (Kind::Barrel, &map.barrels)] {
                for home in homes.iter().map(point) {
                    room.spawn(&mut commands, Body { kind, home, ..Body::default() });
                }
            }
        }
        // Whoever takes a bot's seat starts afresh.
        Notice::Seated(seat) | Notice::Backfilled(seat) => {
            let score = Score { team: slots.get(seat).unwrap().team, ..Score::default() };
            commands.entity(seat).insert((score, Body::default(), Motor::default(), Bag::default()));
        }
        Notice::Leaving(seat) => {
            let (seat, score) = scores.get(seat).unwrap();
            room.keep_stats(seat, stats(score));
        }
        _ => {}
    }
}

fn stats(score: &Score) -> BTreeMap<String, i64> {
    [("frags".into(), score.frags.into()), ("deaths".into(), score.deaths.into())].into()
}

fn respawn(
    rooms: Query<(&mut Room, &mut Physics, &Field)>,
    mut bodies: RoomQuery<(&Unit, &mut Body)>,
    mut kits: RoomQuery<(&Kit, &mut Bag)>,
) {
    for (mut room, mut physics, Field { rules, map, .. }) in rooms {
        let is_rival = |body: &Body| body.kind == Kind::Fighter && body.hp > 0;
        let mut rivals: Vec<_> = bodies.read(&room).filter(|(_, it)| is_rival(it)).map(|(_, it)| it.at).collect();
        for (unit, mut body) in bodies.of(&room) {
            if body.hp > 0 || room.tick() < body.until_tick {
                continue;
            }
            let rigid = if body.kind == Kind::Fighter {
                // Far from the others, but not always at the same place.
                let clearance = |at: Vec2| rivals.iter().map(|rival| rival.distance(at)).fold(99.0, f32::min) as u32;
                let spawn = map.spawns.iter().map(point).max_by_key(|at| clearance(*at) + room.roll(6));
                (body.at, body.hp) = (spawn.expect("a map has spawns"), FULL_HP);
                body.until_tick = room.tick() + ticks(&room, rules.shield_ms);
                rivals.push(body.at);
                kits.get_mut(&room, unit.id).into_iter().for_each(|(kit, mut bag)| bag.items = kit.items);
                // It looks ahead as far as a dash goes in a tick, and so stops at a wall and not in it.
                RigidBodyBuilder::dynamic().lock_rotations().soft_ccd_prediction(2.0)
            } else {
                (body.at, body.hp, body.hit_by) = (body.home, PROP_HP, 0);
                RigidBodyBuilder::dynamic().linear_damping(3.0).angular_damping(3.0)
            };
            physics.add(unit.id, rigid.translation(body.at), body.kind.collider());
        }
    }
}

/// A tick may bring a seat several inputs or none. Each moves it by one tick's way, as its client has predicted.
fn walk(
    rooms: Query<(&Room, &mut Physics, &Units, &Field)>,
    mut bodies: RoomQuery<(&Unit, &mut Body, Option<&mut Motor>)>,
) {
    for (room, mut physics, units, Field { rules, .. }) in rooms {
        let (inputs, mut strides) = (room.inputs_as::<Pad>(), BTreeMap::new());
        for (unit, mut body, motor) in bodies.of(room) {
            let Some(mut motor) = motor else { continue };
            let Some(rigid) = physics.body_mut(unit.id) else { continue };
            let (mut stride, mut count) = (Vec2::ZERO, 0.0);
            motor.velocity = rigid.linvel();
            for (_, input) in inputs.iter().filter(|(seat, _)| Some(*seat) == units.get(unit.id)) {
                motor.steer(input.controls, rules, room);
                (stride, count, body.turn) = (stride + motor.velocity, count + 1.0, input.controls.aim);
            }
            rigid.set_linvel(stride, true);
            strides.insert(unit.id, (stride, f32::max(count, 1.0)));
        }
        physics.step(room);
        for (unit, mut body, motor) in bodies.of(room) {
            let Some(rigid) = physics.body_mut(unit.id).filter(|rigid| !rigid.is_sleeping()) else { continue };
            body.at = rigid.translation();
            if let Some((mut motor, (stride, count))) = motor.zip(strides.get(&unit.id)) {
                // What collisions have done to the stride.
                motor.velocity += (rigid.linvel() - stride) / count;
                rigid.set_linvel(motor.velocity, true);
            } else {
                body.turn = rigid.rotation().angle();
            }
        }
    }
}

fn shoot(
    rooms: Query<(&Room, &mut Physics, &Field)>,
    mut bags: Query<(&Unit, &mut Bag)>,
    mut bodies: RoomQuery<&mut Body>,
    history: History<Hitbox>,
) {
    for (room, mut physics, Field { rules, .. }) in rooms {
        for (seat, input) in room.inputs_as::<Pad>() {
            let ((me, mut bag), pad) = (bags.get_mut(seat).unwrap(), input.controls);
            // One who was hit in this same tick is still in the physics world, and shoots back.
            if room.is_finished() || physics.body(me.id).is_none() {
                continue;
            }
            let mut body = bodies.get_mut(room, seat).unwrap();
            if pad.heal && (1..FULL_HP).contains(&body.hp) && bag.items[MEDKIT] > 0 {
                bag.items[MEDKIT] -= 1;
                body.hp = body.hp.saturating_add(rules.medkit_hp).min(FULL_HP);
            }
            let (in_hand, fires) = bag.fire(pad, rules, room);
            body.weapon = in_hand;
            if !fires {
                continue;
            }
            (body.fired_tick, body.until_tick) = (room.tick(), 0);
            let (from, weapon) = (body.at, &rules.weapons[usize::from(in_hand)]);
            for pellet in 0..weapon.pellets {
                let aside = f32::from(pellet) - f32::from(weapon.pellets - 1) / 2.0;
                let ray = Ray::new(from, Vec2::from_angle(pad.aim + aside * weapon.spread));
                let wall = physics.cast_ray(&ray, weapon.range, true, QueryFilter::only_fixed());
                let reach = wall.map_or(weapon.range, |(_, distance)| distance);
                // Lag compensation: the others stand where the shooter saw them.
                let seen = history.all_at(input.seen_tick, me.room).filter(|(id, _)| *id != me.id);
                let hits = seen.filter_map(|(id, &Hitbox(kind, at, turn))| {
                    let distance = kind.collider().shape.cast_ray(&Pose::new(at, turn), &ray, reach, true)?;
                    Some((distance, id, ray.point_at(distance) - at))
                });
                let Some((_, id, offset)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
                let Some(rigid) = physics.body_mut(id) else { continue };
                let impulse = ray.dir * f32::from(weapon.damage) * IMPULSE_PER_DAMAGE;
                rigid.apply_impulse_at_point(impulse, rigid.translation() + offset, true);
                bodies.get_mut(room, id).unwrap().hurt(weapon.damage, me.id, room.tick());
            }
        }
    }
}

fn fall(
    rooms: Query<(&mut Room, &mut Physics, &Field)>,
    mut bodies: RoomQuery<(&Unit, &mut Body)>,
    mut fighters: RoomQuery<(&mut Score, &mut Bag)>,
    mut commands: Commands,
) {
    for (mut room, mut physics, Field { rules, .. }) in rooms {
        // One at a time, since a barrel can bring down more.
        loop {
            let fallen = bodies.read(&room).find(|(unit, body)| body.hp == 0 && physics.body(unit.id).is_some());
            let Some((&Unit { id, .. }, &Body { kind, at, hit_by, .. })) = fallen else { break };
            physics.remove(id);
            let (tick, mut items) = (room.tick(), [0; 4]);
            let ends_tick = tick + room.ticks(rules.loot_seconds);
            let returns_tick = if kind == Kind::Fighter { tick + ticks(&room, rules.respawn_ms) } else { ends_tick };
            bodies.get_mut(&room, id).unwrap().1.until_tick = returns_tick;
            match kind {
                Kind::Fighter => {
                    let (mut score, mut bag) = fighters.get_mut(&room, id).unwrap();
                    (score.deaths, score.killer) = (score.deaths + 1, hit_by);
                    items = std::mem::take(&mut bag.items);
                    if hit_by != id && !room.is_finished() {
                        fighters.get_mut(&room, hit_by).unwrap().0.frags += 1;
                    }
                }
                Kind::Crate => {
                    let item = room.roll(4) as usize;
                    items[item] = if item == MEDKIT { 1 } else { rules.weapons[item].ammo };
                }
                Kind::Barrel => {
                    for (unit, mut body) in bodies.of(&room) {
                        let (way, distance) = (body.at - at).normalize_and_length();
                        let wall = || physics.cast_ray(&Ray::new(at, way), distance, true, QueryFilter::only_fixed());
                        if distance < rules.blast_radius && wall().is_none() {
                            let damage = f32::from(rules.blast_damage) * (1.0 - distance / rules.blast_radius);
                            body.hurt(damage as u8, hit_by, tick);
                            let impulse = way * damage * 2.0 * IMPULSE_PER_DAMAGE;
                            physics.body_mut(unit.id).into_iter().for_each(|rigid| rigid.apply_impulse(impulse, true));
                        }
                    }
                }
            }
            for (item, count) in (0..).zip(items).filter(|(_, count)| *count > 0) {
                let at = at + Vec2::from_angle(f32::from(item) * std::f32::consts::FRAC_PI_2) * RADIUS;
                room.spawn(&mut commands, Loot { at, item, count, ends_tick });
            }
        }
    }
}

fn pick_up(
    rooms: Query<&Room>,
    loot: RoomQuery<(Entity, &Loot)>,
    mut fighters: RoomQuery<(&Body, &mut Bag)>,
    mut commands: Commands,
) {
    for room in rooms {
        for (entity, &Loot { at, item, count, ends_tick }) in loot.read(room) {
            let near = fighters.of(room).filter(|(body, _)| body.hp > 0 && body.at.distance(at) < PICKUP_REACH);
            match near.min_by(|(a, _), (b, _)| a.at.distance(at).total_cmp(&b.at.distance(at))) {
                Some((_, mut bag)) => bag.items[item as usize] = bag.items[item as usize].saturating_add(count),
                None if room.tick() < ends_tick => continue,
                None => {}
            }
            commands.entity(entity).despawn();
        }
    }
}

fn judge(rooms: Query<(&mut Room, &mut Clock, &Field)>, scores: RoomQuery<(&Slot, &Score)>) {
    for (mut room, mut clock, Field { rules, .. }) in rooms {
        let mut frags = vec![0; usize::from(room.teams())];
        scores.read(&room).for_each(|(slot, score)| frags[usize::from(slot.team)] = score.frags);
        let (best, goal) = (frags.iter().copied().max().unwrap_or(0), u32::from(rules.frags_to_win));
        if 3 * best > 2 * goal || room.tick() + room.ticks(JOINING_SECONDS_MIN) > clock.ends_tick {
            room.stop_backfill();
        }
        if !room.is_finished() && (best >= goal || room.tick() >= clock.ends_tick) {
            let mut result = MatchResult { timed_out: best < goal, ..MatchResult::by_scores(&frags) };
            let line =
                |(slot, score): (&Slot, &Score)| Some(Participant { stats: stats(score), ..slot.participant()? });
            result.players.extend(scores.read(&room).filter_map(line));
            clock.ends_tick = room.tick();
            room.finish(result);
        } else if room.tick() >= clock.ends_tick + room.ticks(SCOREBOARD_SECONDS) {
            room.close();
        }
    }
}
