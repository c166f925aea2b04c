//! Making the teams, their players' heroes and their boards from the lineup.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{Audiences, Holds, ModeApp, Notice, Phase, Room, Slot, Unit, Units};
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::Audience;
use serde::{Deserialize, Serialize};

use super::Setup;
use super::battle::{Battle, EFFORT};
use super::board::{Board, Pool};
use super::data::Kit;
use super::fight::{Hero, Tally, Target, Vitals};
use super::turns::{Drawing, Turn};
use crate::wire::PlayerRow;

pub fn plugin(app: &mut App) {
    app.save::<Team>("gems.team")
        .save::<Player>("gems.player")
        .replicate_seat(|seat, player: &Player| PlayerRow {
            team: player.team,
            name: seat.name.clone(),
            bot: seat.is_bot(),
            away: seat.away,
        })
        .on_notice(muster)
        .add_rules(Phase::Prepare, follow_data);
}

/// A team's entity. As an audience, it is the team's own players.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Team {
    pub number: u8,
    /// In the order of their turns, the leader first.
    pub seats: Vec<UnitId>,
}

impl Audiences for Team {
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        [Audience::from(self.number) + 1].into_iter()
    }
}

/// On a seat, beside its [`Hero`].
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Player {
    pub team: u8,
}

pub fn heroes_in(world: &World, room: Entity) -> impl Iterator<Item = &Hero> {
    world.get::<Units>(room).expect("a room").seats().filter_map(|seat| world.get(seat))
}

/// Once the lineup's last seat is made.
fn muster(
    In((entity, notice)): In<(Entity, Notice)>,
    mut rooms: Query<(&mut Room, &Setup, &Units)>,
    seats: Query<(Entity, &Unit, &Slot)>,
    mut commands: Commands,
) {
    let (mut room, Setup(data), units) = rooms.get_mut(entity).expect("a gem room");
    if !matches!(notice, Notice::Seated(_)) || units.seats().len() < room.spec().lineup.len() {
        return;
    }
    room.require(EFFORT);
    let seats: Vec<_> = units.seats().map(|seat| seats.get(seat).expect("a lineup's seat")).collect();
    let starts_tick = room.tick() + data.rules.countdown_ticks;
    let teams = [0, 1].map(|number| {
        let (own, enemies): (Vec<_>, Vec<_>) = seats.iter().copied().partition(|(.., slot)| slot.team == number);
        let team = Team { number, seats: own.iter().map(|(_, unit, ..)| unit.id).collect() };
        let kits: Vec<&Kit> =
            own.iter().map(|(.., slot)| &data.kits[&slot.hero.expect("drawn before the room opens")]).collect();
        for (&(entity, ..), kit) in own.iter().zip(&kits) {
            let hero = data.hero(kit, number, room.spec());
            let vitals = Vitals { health: hero.health_max, ..Vitals::default() };
            let holds = Holds(team.audiences().collect());
            commands.entity(entity).insert((Player { team: number }, hero, vitals, Tally::default(), holds));
        }
        let (unit, pool) = (room.new_unit(), Pool { weights: kits[0].weights.clone() });
        let board = Board::deal(number, &pool, &data.rules, &mut room, &mut commands);
        // The leader last: it is their hero that the team is built around.
        let target = Target { seat: enemies.last().expect("both teams have players").1.id };
        commands.spawn((unit, team, pool, board, target, Turn::first_at(starts_tick), Drawing::default()));
        unit.id
    });
    commands.entity(entity).insert(Battle::new(teams, starts_tick, data));
}

/// A practice room takes edited data at once. Its heroes keep their share of health.
fn follow_data(
    mut rooms: Query<(&Room, &Setup, &Units, &mut Battle)>,
    mut teams: Query<(&Team, &mut Pool)>,
    mut heroes: Query<(&mut Hero, &mut Vitals)>,
) {
    for (room, Setup(data), units, mut battle) in &mut rooms {
        if battle.kits_stamp == data.kits_stamp {
            continue;
        }
        battle.kits_stamp = data.kits_stamp;
        for number in [0, 1] {
            let (team, mut pool) = teams.get_mut(battle.team(number, units)).expect("a team");
            for (place, seat) in team.seats.iter().enumerate() {
                let (mut hero, mut vitals) = heroes.get_mut(units.get(*seat).expect("a seat")).expect("a hero");
                let kit = &data.kits[&hero.code];
                let edited = data.hero(kit, number, room.spec());
                let health = (u64::from(vitals.health) * u64::from(edited.health_max)).div_ceil(hero.health_max.into());
                (vitals.health, vitals.charge) = (health as u32, vitals.charge.min(edited.charge_max));
                *hero = edited;
                if place == 0 {
                    pool.weights.clone_from(&kit.weights);
                }
            }
        }
    }
}
