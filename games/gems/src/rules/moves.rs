//! The requests of the player on turn: showing a line, and playing it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Request, Room, Seat, Unit, Units};
use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::login::Empty;

use super::Setup;
use super::battle::Battle;
use super::board::Boards;
use super::fight::Fight;
use super::teams::Player;
use super::turns::Turns;
use crate::wire::{Link, Trace, refused};

pub fn plugin(app: &mut App) {
    app.handle(trace).handle(link);
}

type Players<'w, 's> = Query<'w, 's, (&'static Unit, &'static Player)>;

fn trace(
    In(Request { room, seat, command }): In<Request<Trace>>,
    rooms: Query<(&Room, &Setup, &Units, &Battle)>,
    players: Players,
    mut turns: Turns,
    boards: Boards,
) -> Result<Empty, Refusal> {
    let (room, Setup(data), units, battle) = rooms.get(room).expect("a gem room");
    let team = admit(players.get(seat).expect("a player"), command.board, (room, units, battle), &turns, &boards)?;
    turns.draw(team, data.rules.check_path(&command.cells, |cell| boards.piece(team, cell, units).gem.colour)?);
    Ok(Empty {})
}

fn link(
    In(Request { room, seat, command }): In<Request<Link>>,
    mut rooms: Query<(&mut Room, &Setup, &Units, &mut Battle)>,
    (players, seats): (Players, Query<&Seat>),
    mut turns: Turns,
    mut boards: Boards,
    mut fight: Fight,
) -> Result<Empty, Refusal> {
    let (mut room, Setup(data), units, mut battle) = rooms.get_mut(room).expect("a gem room");
    let (rules, player) = (&data.rules, players.get(seat).expect("a player"));
    let team = admit(player, command.board, (&room, units, &battle), &turns, &boards)?;
    let line = rules.check_line(&command.cells, |cell| boards.piece(team, cell, units).gem.colour)?;
    let length = line.len();
    room.note_deed(seats.get(seat).expect("a seat"));
    let destroyed = boards.play(team, line, rules, &mut room, units);
    let sides = fight.sides(seat, &battle, units);
    fight.attack(&sides, length, &destroyed, rules);
    fight.note_victory(&sides, &mut battle);
    turns.pass(team, room.tick() + rules.fall_ticks, rules, units);
    Ok(Empty {})
}

/// The player's team, if they may draw on this version of its board now.
fn admit(
    (unit, player): (&Unit, &Player),
    version: u32,
    (room, units, battle): (&Room, &Units, &Battle),
    turns: &Turns,
    boards: &Boards,
) -> Result<Entity, Refusal> {
    battle.check_running(room.tick())?;
    let team = battle.team(player.team, units);
    if version != boards.version(team) {
        return Err(Refusal::new(refused::OLD_BOARD, "The board has changed since that line was drawn."));
    }
    turns.check(team, unit.id, room.tick()).map(|()| team)
}
