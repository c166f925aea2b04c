//! A team's board, its gems as entities, and the pool that they come from.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use pulsegate::world::{ModeApp, Room, Units};
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::refill::{self, Piece};
use super::teams::Team;
use crate::wire::{BoardRow, Cell, Gem, GemRow, PoolRow, Rules};

pub fn plugin(app: &mut App) {
    app.save::<Board>("gems.board")
        .save::<Placed>("gems.gem")
        .save::<Pool>("gems.pool")
        .replicate(|board: &Board| BoardRow {
            version: board.version,
            line: board.line.clone(),
            length: board.line.len() as u8,
            reshuffled: board.reshuffled,
        })
        .replicate(|&Placed { team, cell, gem }: &Placed| GemRow {
            team,
            cell,
            colour: gem.colour,
            special: gem.special as u8,
        })
        .replicate_for::<Pool, Team, _>(|pool| PoolRow { weights: pool.weights.clone() });
}

/// On a team.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Board {
    pub version: u32,
    /// By cell.
    pub gems: Vec<UnitId>,
    line: Vec<Cell>,
    reshuffled: bool,
}

/// A gem's entity.
#[derive(Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Placed {
    team: u8,
    cell: Cell,
    pub gem: Gem,
}

/// On a team: how likely each colour is to be drawn.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Pool {
    pub weights: Vec<u32>,
}

impl Board {
    pub fn deal(team: u8, pool: &Pool, rules: &Rules, room: &mut Room, commands: &mut Commands) -> Self {
        let pieces = refill::deal(rules, &pool.weights, &mut |bound| room.roll(bound));
        let gems = (0..).zip(pieces).map(|(cell, Piece { gem, .. })| spawn(Placed { team, cell, gem }, room, commands));
        Self { gems: gems.collect(), ..Self::default() }
    }
}

fn spawn(placed: Placed, room: &mut Room, commands: &mut Commands) -> UnitId {
    let unit = room.new_unit();
    commands.spawn((unit, placed));
    unit.id
}

/// Its methods take a team's entity.
#[derive(SystemParam)]
pub struct Boards<'w, 's> {
    boards: Query<'w, 's, (&'static Team, &'static Pool, &'static mut Board)>,
    gems: Query<'w, 's, &'static mut Placed>,
    commands: Commands<'w, 's>,
}

impl Boards<'_, '_> {
    pub fn version(&self, team: Entity) -> u32 {
        self.board(team).version
    }

    pub fn piece(&self, team: Entity, cell: Cell, units: &Units) -> Piece {
        let unit = self.board(team).gems[usize::from(cell)];
        Piece { unit: Some(unit), gem: self.gems.get(gem_entity(units, unit)).expect("a gem").gem }
    }

    /// Plays a line that has been checked, and gives the gems that it destroyed.
    pub fn play(&mut self, team: Entity, line: Vec<Cell>, rules: &Rules, room: &mut Room, units: &Units) -> Vec<Gem> {
        let mut pieces: Vec<Piece> = (0..rules.cells()).map(|cell| self.piece(team, cell, units)).collect();
        let (team, pool, mut board) = self.boards.get_mut(team).expect("a team");
        let outcome = refill::play(rules, &mut pieces, &line, &pool.weights, &mut |bound| room.roll(bound));
        for unit in outcome.destroyed.iter().filter_map(|piece| piece.unit) {
            self.commands.entity(gem_entity(units, unit)).despawn();
        }
        for ((cell, held), Piece { unit, gem }) in (0..).zip(&mut board.gems).zip(pieces) {
            let placed = Placed { team: team.number, cell, gem };
            match unit {
                Some(unit) if unit == *held => {}
                Some(unit) => (*held, *self.gems.get_mut(gem_entity(units, unit)).expect("a gem")) = (unit, placed),
                None => *held = spawn(placed, room, &mut self.commands),
            }
        }
        (board.version, board.line, board.reshuffled) = (board.version + 1, line, outcome.reshuffled);
        outcome.destroyed.iter().map(|piece| piece.gem).collect()
    }

    fn board(&self, team: Entity) -> &Board {
        self.boards.get(team).expect("a team").2
    }
}

fn gem_entity(units: &Units, unit: UnitId) -> Entity {
    units.get(unit).expect("a board's gems exist")
}
