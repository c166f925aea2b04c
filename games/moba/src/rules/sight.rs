//! The fog of war: which team sees what, and what everyone may be shown.
//!
//! A unit that an enemy sees is not shown to everyone for that alone, or its team would learn of an enemy in the fog.
//! It takes a watcher that the team knows of, so that each team could have worked it out from its own view.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{Audiences, ModeApp};
use pulsegate_wire::snapshot::{Audience, EVERYONE};
use serde::{Deserialize, Serialize};

use super::Playing;
use super::field::{Field, Presence};
use crate::wire::{Kind, NEUTRAL, Point, team_audience};

pub fn plugin(app: &mut App) {
    app.save::<Seen>("moba.seen").save::<TeamOnly>("moba.team_only");
}

/// Who sees a unit or a spell: a bit for each team, and one for whether spectators do too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Component, Serialize, Deserialize)]
pub struct Seen(u8);

impl Seen {
    pub const NOBODY: Self = Self(0);
    pub const EVERYONE: Self = Self(0b111);

    /// By one of the players' teams, and by nobody for monsters.
    #[inline]
    pub fn only(team: u8) -> Self {
        Self((1 << team) & 0b11)
    }

    /// Monsters have no fog.
    #[inline]
    pub fn by(self, team: u8) -> bool {
        team == NEUTRAL || self.0 & (1 << team) != 0
    }

    /// By those who see both.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Of something that belongs to `team` and sees nothing itself.
    pub fn of_point(field: &Field, team: u8, at: Point) -> Self {
        let (mut seen, mut known_to_all) = (Self::only(team), true);
        for viewer in (0..2).filter(|viewer| *viewer != team) {
            let exposed_watcher = field.watcher(viewer, at, |watcher| {
                seen.0 |= 1 << viewer;
                watcher.exposed
            });
            known_to_all &= exposed_watcher.is_some();
        }
        if known_to_all { Self::EVERYONE } else { seen }
    }
}

impl Audiences for Seen {
    #[inline]
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        match self.0 {
            0b000 => 0..0,
            0b001 => team_audience(0)..team_audience(1),
            0b010 => team_audience(1)..team_audience(2),
            0b011 => team_audience(0)..team_audience(2),
            _ => EVERYONE..EVERYONE + 1,
        }
    }
}

/// On a hero: the team that may see its private rows.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
pub struct TeamOnly(pub u8);

impl Audiences for TeamOnly {
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        [team_audience(self.0)].into_iter()
    }
}

pub fn look(mut rooms: Query<&mut Field, Playing>, mut sights: Query<&mut Seen>, mut glimpsed: Local<Vec<usize>>) {
    for field in &mut rooms {
        let field = field.into_inner();
        let mut set = |unit: &mut Presence, seen: Seen| {
            if std::mem::replace(&mut unit.seen, seen) != seen {
                *sights.get_mut(unit.entity).expect("every body is seen or not") = seen;
            }
        };
        // Units with neighbouring ids march together, so whoever faces one likely faces the next.
        let mut last_facing: Option<Presence> = None;
        for index in 0..field.units.len() {
            let unit = &field.units[index];
            if Kind::is_structure(unit.kind) {
                continue;
            }
            if !unit.alive || unit.team == NEUTRAL {
                glimpsed.push(index);
                continue;
            }
            let faces = |enemy: &Presence| Kind::is_structure(enemy.kind) || enemy.at.is_within(unit.sight, unit.at);
            let sees = |enemy: &Presence| enemy.team != unit.team && enemy.at.is_within(enemy.sight, unit.at);
            let mut is_watched = false;
            let facing = last_facing.filter(|enemy| sees(enemy) && faces(enemy)).or_else(|| {
                let watcher = field.watcher(1 - unit.team, unit.at, |enemy| {
                    is_watched = true;
                    faces(enemy)
                });
                watcher.copied()
            });
            let unit = &mut field.units[index];
            match facing {
                Some(_) => {
                    (last_facing, unit.exposed) = (facing, true);
                    set(unit, Seen::EVERYONE);
                }
                None if is_watched => glimpsed.push(index),
                None => set(unit, Seen::only(unit.team)),
            }
        }
        for index in glimpsed.drain(..) {
            let seen = Seen::of_point(field, field.units[index].team, field.units[index].at);
            set(&mut field.units[index], seen);
        }
    }
}
