//! Whose turn it is on each team.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use pulsegate::world::{ModeApp, Notice, Phase, Room, Seat, Unit, Units};
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};

use super::Setup;
use super::battle::Battle;
use super::teams::{Player, Team};
use crate::wire::{Cell, Rules, TraceRow, TurnRow, refused};

pub fn plugin(app: &mut App) {
    app.save::<Turn>("gems.turn")
        .save::<Drawing>("gems.drawing")
        .replicate(|turn: &Turn| TurnRow {
            seat: turn.seat.unwrap_or(0),
            opens_tick: turn.opens_tick,
            ends_tick: turn.ends_tick.unwrap_or(0),
        })
        .replicate_for::<Drawing, Team, _>(|drawing| TraceRow {
            line: drawing.line.clone(),
            length: drawing.line.len() as u8,
        })
        .on_notice(follow_absence)
        .add_rules(Phase::Act, time_out);
}

/// On a team.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    seat: Option<UnitId>,
    /// The place in the rotation that is tried first when the turn passes.
    next_place: usize,
    opens_tick: u32,
    /// None while there is nobody to pass it to.
    ends_tick: Option<u32>,
}

impl Turn {
    /// Nobody's until then, so that a leader who connects during the countdown still goes first.
    pub fn first_at(tick: u32) -> Self {
        Self { opens_tick: tick, ends_tick: Some(tick), ..Self::default() }
    }
}

/// On a team: the line that the player on turn has drawn so far.
#[derive(Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Drawing {
    line: Vec<Cell>,
}

/// Its methods take a team's entity.
#[derive(SystemParam)]
pub struct Turns<'w, 's> {
    turns: Query<'w, 's, (&'static Team, &'static mut Turn, &'static mut Drawing)>,
    seats: Query<'w, 's, &'static Seat>,
}

impl Turns<'_, '_> {
    pub fn check(&self, team: Entity, seat: UnitId, tick: u32) -> Result<(), Refusal> {
        match self.turn(team) {
            turn if turn.seat != Some(seat) => Err(Refusal::new(refused::OUT_OF_TURN, "It is not your turn.")),
            turn if tick < turn.opens_tick => Err(Refusal::new(refused::STILL_FALLING, "The gems are still falling.")),
            _ => Ok(()),
        }
    }

    pub fn draw(&mut self, team: Entity, line: Vec<Cell>) {
        self.turns.get_mut(team).expect("a team").2.set_if_neq(Drawing { line });
    }

    /// Gives the turn to the next player who is there, from `tick` on or when the gems have fallen.
    pub fn pass(&mut self, team: Entity, tick: u32, rules: &Rules, units: &Units) {
        self.draw(team, Vec::new());
        let (Team { seats, .. }, mut turn, _) = self.turns.get_mut(team).expect("a team");
        let is_there = |place: &usize| !self.seats.get(units.get(seats[*place]).expect("a seat")).expect("a seat").away;
        let place = (0..seats.len()).map(|step| (turn.next_place + step) % seats.len()).find(is_there);
        let opens_tick = turn.opens_tick.max(tick);
        *turn = Turn {
            seat: place.map(|place| seats[place]),
            next_place: place.map_or(turn.next_place, |place| place + 1),
            opens_tick,
            ends_tick: place.map(|_| opens_tick + rules.turn_ticks),
        };
    }

    pub fn stop(&mut self, team: Entity) {
        self.draw(team, Vec::new());
        *self.turns.get_mut(team).expect("a team").1 = Turn::default();
    }

    fn turn(&self, team: Entity) -> &Turn {
        self.turns.get(team).expect("a team").1
    }
}

fn time_out(rooms: Query<(&Room, &Setup, &Units)>, teams: Query<(Entity, &Unit), With<Team>>, mut turns: Turns) {
    for (team, unit) in &teams {
        let (room, Setup(data), units) = rooms.get(unit.room).expect("a gem room");
        if turns.turn(team).ends_tick.is_some_and(|tick| room.tick() >= tick) {
            turns.pass(team, room.tick(), &data.rules, units);
        }
    }
}

/// A turn passes when its player goes away, and one that nobody could take goes to the first who is back.
fn follow_absence(
    In((room, notice)): In<(Entity, Notice)>,
    rooms: Query<(&Room, &Setup, &Units, &Battle)>,
    players: Query<(&Unit, &Seat, &Player)>,
    mut turns: Turns,
) {
    let (Notice::Connected { seat, .. } | Notice::Disconnected { seat, .. } | Notice::Escaped(seat)) = notice else {
        return;
    };
    let (room, Setup(data), units, battle) = rooms.get(room).expect("a gem room");
    let (unit, seat, player) = players.get(seat).expect("every seat has a player");
    let team = battle.team(player.team, units);
    let turn = turns.turn(team);
    let passes = if seat.away { turn.seat == Some(unit.id) } else { turn.ends_tick.is_none() };
    if passes && battle.check_running(room.tick()).is_ok() {
        turns.pass(team, room.tick(), &data.rules, units);
    }
}
