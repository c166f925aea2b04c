//! Who drives which tank: numbers, teams, and the bots that hold empty seats.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Notice, Phase, Room, Seat, Units};
use serde::{Deserialize, Serialize};

use super::Battlefield;
use super::attendance::{Absentees, Attendance, watch_controls};
use super::driving::Tank;
use crate::wire::{CrewRow, team_of};

const BOT_NAMES: [&str; 10] =
    ["Anvil", "Bolt", "Cinder", "Diesel", "Ember", "Flint", "Gasket", "Havoc", "Ingot", "Jolt"];

pub fn plugin(app: &mut App) {
    app.save::<Crew>("tanks.crew")
        .replicate_seat(|seat, crew: &Crew| CrewRow {
            number: crew.number,
            name: seat.name.clone(),
            bot: seat.is_bot(),
            away: seat.away,
            kills: crew.kills,
            deaths: crew.deaths,
            killed_by: crew.killed_by,
            spawn_tick: crew.spawn_tick,
        })
        .on_notice(enlist_person)
        .add_rules(Phase::Prepare, (enlist_bots, watch_controls).chain());
}

/// On a seat, beside its [`Tank`].
#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Crew {
    pub number: u8,
    pub kills: u32,
    pub deaths: u32,
    pub killed_by: u8,
    /// When the tank next appears, or last did.
    pub spawn_tick: u32,
    pub attendance: Attendance,
}

/// A crew that goes on from `before`. Its tank appears later in this tick, unless it still has to wait.
fn recruit(number: u8, room: &Room, (before, tank): (Crew, Tank)) -> (Crew, Tank) {
    let (spawn_tick, attendance) = (before.spawn_tick.max(room.tick()), before.attendance.until(room.tick(), 0));
    (Crew { number, spawn_tick, attendance, ..before }, tank)
}

/// A person joins their team of earlier in the round, or their party's, or else the one with fewer people. They get a free
/// number or a bot's.
fn enlist_person(
    In((room, notice)): In<(Entity, Notice)>,
    mut rooms: Query<(&mut Room, &Battlefield, &Units, Option<&mut Absentees>)>,
    seats: Query<&Seat>,
    crews: Query<&Crew>,
    mut commands: Commands,
) {
    let Notice::Seated(seat) = notice else { return };
    let (mut room, field, units, absentees) = rooms.get_mut(room).expect("a tank room");
    let person = seats.get(seat).expect("a seat");
    let before = absentees.zip(person.account()).and_then(|(mut absentees, account)| absentees.0.remove(&account));
    let changes_sides = |team: u8| before.as_ref().is_some_and(|(crew, _)| team_of(crew.number) != team);
    let present: Vec<(Entity, &Crew)> = units.seats().filter_map(|seat| Some((seat, crews.get(seat).ok()?))).collect();
    let holder = |number: u8| present.iter().find(|(_, crew)| crew.number == number);
    let is_bot = |seat: &Entity| seats.get(*seat).is_ok_and(Seat::is_bot);
    let people_in =
        |team: u8| present.iter().filter(|(seat, crew)| !is_bot(seat) && team_of(crew.number) == team).count();
    let came_along = |seat: &Entity| seats.get(*seat).is_ok_and(|other| room.came_together(person, other));
    let partys_team = present.iter().find(|(seat, _)| came_along(seat)).map(|(_, crew)| team_of(crew.number));
    // More people than seats can only come from a lobby that knows newer data; they get the next numbers.
    let seats_count = field.rules().seats as u8;
    let number = (1..=u8::MAX)
        .filter(|number| holder(*number).is_none_or(|(seat, _)| is_bot(seat)))
        .min_by_key(|&number| {
            let team = team_of(number);
            (
                number > seats_count,
                changes_sides(team),
                partys_team != Some(team),
                people_in(team),
                holder(number).is_some(),
            )
        })
        .expect("far fewer people than numbers");
    if let Some((bot, _)) = holder(number) {
        commands.entity(*bot).despawn();
    }
    room.declare_team(person, team_of(number));
    commands.entity(seat).insert(recruit(number, &room, before.unwrap_or_default()));
}

fn enlist_bots(mut rooms: Query<(&mut Room, &Battlefield, &Units)>, crews: Query<&Crew>, mut commands: Commands) {
    for (mut room, field, units) in &mut rooms {
        let vacancies = (field.rules().seats as usize).saturating_sub(units.seats().len());
        let is_free = |number: &u8| units.seats().all(|seat| crews.get(seat).is_ok_and(|crew| crew.number != *number));
        for number in (1..=u8::MAX).filter(is_free).take(vacancies) {
            let seat = Seat::bot(BOT_NAMES[usize::from(number - 1) % BOT_NAMES.len()]);
            let crew = recruit(number, &room, Default::default());
            room.spawn(&mut commands, (seat, crew));
        }
    }
}
