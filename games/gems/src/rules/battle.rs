//! A battle's course: its countdown, its end and its result.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::result::{MatchResult, Participant};
use pulsegate::world::{Effort, ModeApp, Notice, Phase, Room, Seat, Slot, Units};
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};

use super::Setup;
use super::data::GemData;
use super::fight::{Hero, Tally, Vitals};
use super::turns::Turns;
use crate::wire::{BattleRow, refused};

/// A battle that is left sooner was not really played. The deed is a line: drawing and aiming cost nothing.
pub const EFFORT: Effort = Effort { seconds: 90, deed: true };

pub fn plugin(app: &mut App) {
    app.save::<Battle>("gems.battle")
        .replicate(|battle: &Battle| BattleRow {
            teams: battle.teams.into(),
            starts_tick: battle.starts_tick,
            until_tick: battle.until_tick,
            over: battle.over,
            winner: battle.winner.map_or(0, |team| team + 1),
            timed_out: battle.timed_out,
        })
        .on_notice(keep_stats)
        .add_rules(Phase::Conclude, conclude);
}

/// On a gem room's entity.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Battle {
    teams: [UnitId; 2],
    /// Of the data that the heroes and pools were made from.
    pub kits_stamp: u64,
    starts_tick: u32,
    until_tick: u32,
    /// Whether a team has lost its last hero. Kept here so that a quiet tick need not look at any hero.
    pub decided: bool,
    over: bool,
    winner: Option<u8>,
    timed_out: bool,
}

impl Battle {
    pub fn new(teams: [UnitId; 2], starts_tick: u32, data: &GemData) -> Self {
        let until_tick = starts_tick + data.rules.battle_ticks;
        Self { teams, kits_stamp: data.kits_stamp, starts_tick, until_tick, ..Self::default() }
    }

    pub fn team(&self, number: u8, units: &Units) -> Entity {
        units.get(self.teams[usize::from(number)]).expect("a team lasts as long as its room")
    }

    pub fn check_unfinished(&self) -> Result<(), Refusal> {
        if self.over || self.decided { Err(Refusal::new(refused::BATTLE_OVER, "The battle is over.")) } else { Ok(()) }
    }

    pub fn check_running(&self, tick: u32) -> Result<(), Refusal> {
        if tick <= self.starts_tick && !self.over {
            return Err(Refusal::new(refused::NOT_STARTED, "The battle has not begun."));
        }
        self.check_unfinished()
    }
}

fn conclude(
    mut rooms: Query<(&mut Room, &mut Battle, &Setup, &Units)>,
    players: Query<(&Slot, &Hero, &Vitals, &Tally)>,
    mut turns: Turns,
) {
    for (mut room, mut battle, Setup(data), units) in &mut rooms {
        let time_is_up = room.tick() >= battle.until_tick;
        if battle.over {
            if time_is_up {
                room.close();
            }
        } else if time_is_up || battle.decided {
            let players = || units.seats().map(|seat| players.get(seat).expect("a player"));
            let mut result = MatchResult::default();
            let percents = [0, 1].map(|team| {
                turns.stop(battle.team(team, units));
                let own = || players().filter(|(slot, ..)| slot.team == team);
                let health = own().map(|(_, _, vitals, _)| vitals.health).sum();
                result.scores.push(health);
                Reverse(percent_left(health, own().map(|(_, hero, ..)| hero.health_max).sum()))
            });
            result.rank(&percents);
            battle.winner = result.winner;
            (battle.over, battle.timed_out) = (true, !battle.decided);
            battle.until_tick = room.tick() + data.rules.result_ticks;
            if battle.decided {
                room.require(Effort { deed: true, ..Effort::default() });
            }
            room.finish(MatchResult {
                timed_out: battle.timed_out,
                players: players().filter_map(participant).collect(),
                ..result
            });
        }
    }
}

/// As a team's bar shows it: 100 only if unhurt, and 0 only if fallen.
fn percent_left(health: u32, health_max: u32) -> u64 {
    (100 * u64::from(health) / u64::from(health_max)).max(u64::from(health > 0))
}

fn participant((slot, hero, _, tally): (&Slot, &Hero, &Vitals, &Tally)) -> Option<Participant> {
    Some(Participant { hero: Some(hero.code), stats: stats(tally), ..slot.participant()? })
}

fn stats(tally: &Tally) -> BTreeMap<String, i64> {
    let stats = [("lines", tally.lines), ("gems", tally.gems), ("damage", tally.damage)];
    stats.into_iter().map(|(name, count)| (name.into(), count.into())).collect()
}

fn keep_stats(In((room, notice)): In<(Entity, Notice)>, mut rooms: Query<&mut Room>, players: Query<(&Seat, &Tally)>) {
    if let Notice::Leaving(seat) = notice {
        let (seat, tally) = players.get(seat).expect("a player");
        rooms.get_mut(room).expect("a room").keep_stats(seat, stats(tally));
    }
}
