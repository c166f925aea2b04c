//! A round: its score, its limits, its result and its scoreboard.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_shared::tanks::{RoundRow, Stage, team_of};
use serde::{Deserialize, Serialize};

use super::Battlefield;
use super::crews::Crew;
use crate::result::{MatchResult, Participant};
use crate::world::{ModeApp, Notice, Phase, Room, Seat, Units};

pub fn plugin(app: &mut App) {
    app.save::<Round>("tanks.round")
        .replicate(|round: &Round| RoundRow {
            scores: round.scores.into(),
            stage: if round.over { Stage::SCOREBOARD } else { Stage::PLAYING },
            until_tick: round.until_tick,
        })
        .on_notice(begin)
        .add_rules(Phase::Conclude, conclude);
}

#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    pub scores: [u32; 2],
    /// The scoreboard is up.
    pub over: bool,
    until_tick: u32,
}

fn begin(In((room, notice)): In<(Entity, Notice)>, fields: Query<&Battlefield>, mut commands: Commands) {
    if notice == Notice::Opened {
        let until_tick = fields.get(room).expect("a tank room").rules().round_ticks;
        commands.entity(room).insert(Round { until_tick, ..Round::default() });
    }
}

fn conclude(mut rooms: Query<(&mut Room, &mut Round, &Battlefield, &Units)>, crews: Query<(&Seat, &Crew)>) {
    for (mut room, mut round, field, units) in &mut rooms {
        let rules = field.rules();
        let time_is_up = room.tick() >= round.until_tick;
        let score_reached = rules.score_limit > 0 && round.scores.iter().any(|score| *score >= rules.score_limit);
        if round.over {
            if time_is_up {
                room.close();
            }
        } else if time_is_up || score_reached {
            round.over = true;
            round.until_tick = room.tick() + rules.scoreboard_ticks;
            room.finish(MatchResult {
                timed_out: !score_reached,
                players: units.seats().filter_map(|seat| participant(crews.get(seat).ok()?)).collect(),
                ..MatchResult::by_scores(&round.scores)
            });
        }
    }
}

fn participant((seat, crew): (&Seat, &Crew)) -> Option<Participant> {
    let stats = [("kills".into(), crew.kills.into()), ("deaths".into(), crew.deaths.into())].into();
    Some(Participant { account: seat.account()?, team: team_of(crew.number), stats, ..Participant::default() })
}
