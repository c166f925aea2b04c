//! How much of a round each person plays: what counts for their record, what waits for them if they leave and come
//! back, and when their seat is idle.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Notice, Room, RoomQuery, Seat};
use pulsegate_wire::protocol::AccountId;
use serde::{Deserialize, Serialize};

use super::Battlefield;
use super::crews::Crew;
use super::driving::Tank;
use crate::wire::team_of;

/// A person counts as playing for this long after each change of the controls.
const ATTENTION_SECONDS: u32 = 10;
/// Beyond this many, whoever has played least is forgotten.
const ABSENTEES_MAX: usize = 256;

pub fn plugin(app: &mut App) {
    app.save::<Absentees>("tanks.absentees").on_notice(remember);
}

/// A person's part in a round.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Attendance {
    controls: u32,
    /// When the controls last changed, or the person took the seat.
    changed_tick: u32,
    attentive_until_tick: u32,
    /// By team, up to `changed_tick`.
    played_ticks: [u32; 2],
}

/// On the room: the people who have left this round, as they were then.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
pub struct Absentees(pub BTreeMap<AccountId, (Crew, Tank)>);

impl Attendance {
    /// Counts the play up to `tick`, and none after it.
    pub fn until(mut self, tick: u32, team: u8) -> Self {
        self.played_ticks[usize::from(team)] += self.attentive_until_tick.min(tick).saturating_sub(self.changed_tick);
        Self { changed_tick: tick, played_ticks: self.played_ticks, ..Self::default() }
    }

    pub fn played_ticks(self) -> u32 {
        self.played_ticks.iter().sum()
    }

    /// The one that the person has played for the longest.
    pub fn team(self) -> u8 {
        (self.played_ticks[1] > self.played_ticks[0]).into()
    }
}

pub fn watch_controls(mut rooms: Query<(&mut Room, &Battlefield)>, mut crews: RoomQuery<(&Seat, &mut Crew)>) {
    for (mut room, field) in &mut rooms {
        let (tick, attentive_until_tick) = (room.tick(), room.tick() + room.ticks(ATTENTION_SECONDS));
        for &(seat, input) in room.inputs() {
            let (seat, mut crew) = crews.get_mut(&room, seat).expect("every seat has a crew");
            // A change, since a weight on a key would hold any one state.
            if seat.account().is_some() && input.controls != crew.attendance.controls {
                let before = crew.attendance.until(tick, team_of(crew.number));
                crew.attendance = Attendance { controls: input.controls, attentive_until_tick, ..before };
            }
        }
        if tick.is_multiple_of(room.tick_rate()) {
            for (seat, crew) in crews.read(&room) {
                // Again after each further span, in case the lobby has lost the word.
                let idle_ticks = tick - crew.attendance.changed_tick;
                if idle_ticks >= field.idle_ticks && idle_ticks % field.idle_ticks < room.tick_rate() {
                    room.declare_idle(seat);
                }
            }
        }
    }
}

fn remember(In((room, notice)): In<(Entity, Notice)>, world: &mut World) {
    let Notice::Leaving(seat) = notice else { return };
    if world.get::<Room>(room).is_some_and(Room::is_closed) {
        return;
    }
    let (tick, field) =
        world.get::<Room>(room).map(Room::tick).zip(world.get::<Battlefield>(room)).expect("a tank room");
    let (person, crew, tank) = world.entity(seat).components::<(&Seat, &Crew, &Tank)>();
    let (account, mut crew) = (person.account().expect("only people leave"), crew.clone());
    crew.attendance = crew.attendance.until(tick, team_of(crew.number));
    // Or leaving would be a quick way home, and a repair.
    if tank.hp > 0 {
        (crew.spawn_tick, crew.killed_by) = (tick + field.rules().respawn_ticks, 0);
    }
    let tank = tank.parked();
    let mut room = world.entity_mut(room);
    let absentees = &mut room.entry::<Absentees>().or_default().into_mut().into_inner().0;
    absentees.insert(account, (crew, tank));
    if absentees.len() > ABSENTEES_MAX {
        let least = absentees.iter().min_by_key(|(_, (crew, _))| crew.attendance.played_ticks());
        absentees.remove(&least.map_or(account, |(account, _)| *account));
    }
}
