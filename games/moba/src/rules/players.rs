//! Seats: who plays which hero, and their line on the scoreboard.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{Holds, ModeApp, Notice, Slot, Units};
use serde::{Deserialize, Serialize};

use super::body::{Body, Stats};
use super::champion::Champion;
use super::combat::Strike;
use super::setup::Arena;
use super::sight::{Seen, TeamOnly};
use super::tasks::Task;
use super::walking::Walk;
use crate::wire::{Kind, PlayerRow, team_audience};

pub fn plugin(app: &mut App) {
    app.save::<Player>("moba.player").on_notice(enlist).on_notice(withdraw_vote);
    app.replicate_seat(|seat, player: &Player| PlayerRow {
        name: seat.name.clone(),
        team: player.team,
        hero: player.hero,
        bot: seat.is_bot(),
        away: seat.away,
        kills: player.kills,
        deaths: player.deaths,
        assists: player.assists,
        respawn_tick: player.respawn_tick,
    });
}

/// On a seat: what everyone knows of it.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Player {
    pub team: u8,
    /// Its number within the team, from 0.
    pub place: u8,
    hero: u32,
    pub kills: u32,
    pub deaths: u32,
    pub assists: u32,
    pub respawn_tick: u32,
}

fn enlist(
    In((room, notice)): In<(Entity, Notice)>,
    rooms: Query<(&Arena, &Units)>,
    slots: Query<&Slot>,
    players: Query<&Player>,
    mut commands: Commands,
) {
    let Notice::Seated(entity) = notice else { return };
    let (arena, units) = rooms.get(room).expect("a MOBA room");
    let &Slot { team, hero, .. } = slots.get(entity).expect("a MOBA has a lineup");
    let hero = hero.expect("its heroes are drawn before it opens");
    let place = units.seats().filter(|seat| players.get(*seat).is_ok_and(|player| player.team == team)).count() as u8;
    let player = Player { team, place, hero, ..Player::default() };
    let mut champion = Champion::new(hero, arena.data.rules.starting_gold);
    let mut body =
        Body { at: arena.spawn_point(team, place), hp: 1, hp_max: 1, kind: Kind::HERO, team, ..Body::default() };
    let mut stats = Stats::default();
    champion.refresh(arena, &mut body, &mut stats);
    let audiences = (Seen::only(team), TeamOnly(team), Holds([team_audience(team)].into()));
    commands.entity(entity).insert((player, champion, body, stats, audiences));
    commands.entity(entity).insert((Task::default(), Walk::default(), Strike::default()));
}

/// A bot never votes to give up.
fn withdraw_vote(In((_, notice)): In<(Entity, Notice)>, mut champions: Query<&mut Champion>) {
    if let Notice::Escaped(seat) = notice {
        champions.get_mut(seat).expect("every seat has a hero").surrenders = false;
    }
}
