//! A round: its score, its limits, its result and its scoreboard.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::result::{MatchResult, Participant};
use pulsegate::world::{ModeApp, Notice, Phase, Room, RoomQuery, Seat};
use pulsegate_wire::protocol::AccountId;
use serde::{Deserialize, Serialize};

use super::Battlefield;
use super::attendance::Absentees;
use super::crews::Crew;
use crate::wire::{RoundRow, Stage, team_of};

/// A round counts for whoever has played one part in this many of it.
const SHARE: u32 = 4;
/// The same for a win, a draw or any experience of someone who has left, so that hopping between rooms does not pay.
const LEAVER_SHARE: u32 = 2;

pub fn plugin(app: &mut App) {
    app.save::<Round>("tanks.round")
        .replicate(|round: &Round| RoundRow {
            scores: round.scores.into(),
            stage: if round.over { Stage::SCOREBOARD } else { Stage::PLAYING },
            until_tick: round.until_tick,
        })
        .on_notice(begin)
        .on_notice(concede)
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

fn conclude(
    mut rooms: Query<(&mut Room, &mut Round, &Battlefield, Option<&Absentees>)>,
    crews: RoomQuery<(&Seat, &Crew)>,
) {
    for (mut room, mut round, field, absentees) in &mut rooms {
        let (rules, tick) = (field.rules(), room.tick());
        let time_is_up = tick >= round.until_tick;
        let score_reached = rules.score_limit > 0 && round.scores.iter().any(|score| *score >= rules.score_limit);
        if round.over {
            if time_is_up {
                room.close();
            }
        } else if time_is_up || score_reached {
            round.over = true;
            round.until_tick = tick + rules.scoreboard_ticks;
            let mut result = MatchResult { timed_out: !score_reached, ..MatchResult::by_scores(&round.scores) };
            let seated = crews.read(&room).filter_map(|(seat, crew)| Some((part(seat.account()?, crew, tick), false)));
            let gone = parts_of(absentees, tick).map(|part| (part, true));
            for ((player, played_ticks), has_left) in seated.chain(gone) {
                let left_early = has_left && played_ticks * LEAVER_SHARE < tick;
                if !field.is_practice && played_ticks * SHARE >= tick && (!left_early || has_lost(&result, &player)) {
                    result.players.push(Participant { idle: left_early, ..player });
                }
            }
            room.finish(result);
        }
    }
}

/// A round that everyone has left is won by nobody who gave it up, but it is lost by those who were behind.
fn concede(
    In((room, notice)): In<(Entity, Notice)>,
    mut rooms: Query<(&mut Room, &Round, &Battlefield, Option<&Absentees>)>,
) {
    let Notice::Deserted = notice else { return };
    let (mut room, round, field, absentees) = rooms.get_mut(room).expect("a tank room");
    let (rules, tick, mut result) = (field.rules(), room.tick(), MatchResult::by_scores(&round.scores));
    // How long it would have lasted at this rate of scoring.
    let by_score =
        (u64::from(tick) * u64::from(rules.score_limit)).checked_div(round.scores[0].max(round.scores[1]).into());
    let length_ticks = by_score.filter(|ticks| *ticks > 0).unwrap_or(u64::MAX).min(rules.round_ticks.into());
    for (player, played_ticks) in parts_of(absentees, tick) {
        if has_lost(&result, &player) && u64::from(played_ticks * SHARE) >= length_ticks {
            let left_early = u64::from(played_ticks * LEAVER_SHARE) < length_ticks;
            result.players.push(Participant { idle: left_early, ..player });
        }
    }
    if !round.over && !field.is_practice && !result.players.is_empty() {
        room.finish(result);
    }
}

fn has_lost(result: &MatchResult, player: &Participant) -> bool {
    result.winner.is_some_and(|winner| winner != player.team)
}

fn parts_of(absentees: Option<&Absentees>, tick: u32) -> impl Iterator<Item = (Participant, u32)> {
    absentees.into_iter().flat_map(|it| &it.0).map(move |(account, (crew, _))| part(*account, crew, tick))
}

/// With the ticks that the person has played.
fn part(account: AccountId, crew: &Crew, tick: u32) -> (Participant, u32) {
    let attendance = crew.attendance.until(tick, team_of(crew.number));
    let stats = [("kills".into(), crew.kills.into()), ("deaths".into(), crew.deaths.into())].into();
    (Participant { account, team: attendance.team(), stats, ..Participant::default() }, attendance.played_ticks())
}
