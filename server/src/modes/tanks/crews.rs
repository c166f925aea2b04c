//! Who drives which tank: numbers, teams, and the bots that hold empty seats.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_shared::tanks::{CrewRow, team_of};
use serde::{Deserialize, Serialize};

use super::Battlefield;
use super::driving::Tank;
use crate::world::{ModeApp, Notice, Phase, Room, Seat, Units};

const BOT_NAMES: [&str; 10] =
    ["Anvil", "Bolt", "Cinder", "Diesel", "Ember", "Flint", "Gasket", "Havoc", "Ingot", "Jolt"];

pub fn plugin(app: &mut App) {
    app.save::<Crew>("tanks.crew")
        .replicate(|crew: &Crew| CrewRow {
            number: crew.number,
            name: crew.name.clone(),
            bot: crew.bot,
            away: crew.away,
            kills: crew.kills,
            deaths: crew.deaths,
            killed_by: crew.killed_by,
            spawn_tick: crew.spawn_tick,
        })
        .on_notice(enlist_person)
        .on_notice(follow_seat)
        .add_rules(Phase::Prepare, enlist_bots);
}

/// On a seat, beside its [`Tank`].
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Crew {
    pub number: u8,
    name: String,
    bot: bool,
    away: bool,
    pub kills: u32,
    pub deaths: u32,
    pub killed_by: u8,
    /// When the tank next appears, or last did.
    pub spawn_tick: u32,
}

/// A crew whose tank appears later in this tick.
fn recruit(number: u8, seat: &Seat, room: &Room) -> (Crew, Tank) {
    let (name, bot) = (seat.name.clone(), seat.account().is_none());
    (Crew { number, name, bot, away: seat.away, spawn_tick: room.tick(), ..Crew::default() }, Tank::default())
}

/// A person joins the team with fewer people, on a free number or else a bot's.
fn enlist_person(
    In((room, notice)): In<(Entity, Notice)>,
    mut rooms: Query<(&mut Room, &Battlefield, &Units)>,
    seats: Query<&Seat>,
    crews: Query<&Crew>,
    mut commands: Commands,
) {
    let Notice::Seated(seat) = notice else { return };
    let (mut room, field, units) = rooms.get_mut(room).expect("a tank room");
    let present: Vec<(Entity, &Crew)> = units.seats().filter_map(|seat| Some((seat, crews.get(seat).ok()?))).collect();
    let holder = |number: u8| present.iter().find(|(_, crew)| crew.number == number);
    let people_in = |team: u8| present.iter().filter(|(_, crew)| !crew.bot && team_of(crew.number) == team).count();
    // More people than seats can only come from a lobby that knows newer data; they get the next numbers.
    let seats_count = field.rules().seats as u8;
    let number = (1..=u8::MAX)
        .filter(|number| holder(*number).is_none_or(|(_, crew)| crew.bot))
        .min_by_key(|number| (*number > seats_count, people_in(team_of(*number)), holder(*number).is_some()))
        .expect("far fewer people than numbers");
    if let Some((bot, _)) = holder(number) {
        commands.entity(*bot).despawn();
    }
    let person = seats.get(seat).expect("a seat");
    room.declare_team(person, team_of(number));
    commands.entity(seat).insert(recruit(number, person, &room));
}

fn follow_seat(In((_, notice)): In<(Entity, Notice)>, mut crews: Query<(&Seat, &mut Crew)>) {
    if let Notice::Connected { seat, .. } | Notice::Disconnected { seat, .. } = notice {
        let (seat, mut crew) = crews.get_mut(seat).expect("every seat has a crew");
        crew.away = seat.away;
        crew.name.clone_from(&seat.name);
    }
}

fn enlist_bots(mut rooms: Query<(&mut Room, &Battlefield, &Units)>, crews: Query<&Crew>, mut commands: Commands) {
    for (mut room, field, units) in &mut rooms {
        let vacancies = (field.rules().seats as usize).saturating_sub(units.seats().len());
        let is_free = |number: &u8| units.seats().all(|seat| crews.get(seat).is_ok_and(|crew| crew.number != *number));
        for number in (1..=u8::MAX).filter(is_free).take(vacancies) {
            let seat = Seat::bot(BOT_NAMES[usize::from(number - 1) % BOT_NAMES.len()]);
            let crew = recruit(number, &seat, &room);
            room.spawn(&mut commands, (seat, crew));
        }
    }
}
