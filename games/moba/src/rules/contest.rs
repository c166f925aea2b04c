//! The match as a whole: how it ends, and its result.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::result::{MatchResult, Participant};
use pulsegate::world::{Effort, ModeApp, Notice, Request, Room, Seat};
use pulsegate_heroes::{Milli, ONE};
use pulsegate_wire::protocol::login::Empty;
use serde::{Deserialize, Serialize};

use super::Playing;
use super::body::Body;
use super::champion::Champion;
use super::deaths::Feed;
use super::field::Field;
use super::orders::{Answer, require_playing};
use super::players::Player;
use super::setup::Arena;
use super::sight::Seen;
use crate::wire::{Ending, Kind, MatchRow, NEUTRAL, Surrender};

/// A match that is given up or left sooner was not really played. The deed is to hurt an enemy.
const EFFORT: Effort = Effort { seconds: 180, deed: true };

pub fn plugin(app: &mut App) {
    app.save::<Contest>("moba.contest").save::<Over>("moba.over").on_notice(begin).on_notice(keep_stats).handle(vote);
    app.replicate(|contest: &Contest| MatchRow {
        kills: contest.kills,
        ending: contest.ending,
        winner: contest.winner,
        end_tick: contest.end_tick,
    });
}

/// On a room's entity.
#[derive(Debug, Clone, Copy, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Contest {
    pub kills: [u32; 2],
    pub bases_lost: [bool; 2],
    ending: u8,
    winner: u8,
    end_tick: u32,
}

impl Contest {
    /// By how many kills a hero a team leads, in thousandths. Kills are public, so what rests on this shows nothing of
    /// the fog.
    pub fn lead(&self, team: u8, field: &Field) -> Milli {
        let [own, other] = [team, 1 - team].map(|team| Milli::from(self.kills[usize::from(team)]));
        (own - other) * 2 * ONE / field.heroes().len() as Milli
    }
}

/// On a room's entity once its match has ended, which stops every other rule.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
pub struct Over {}

fn begin(In((room, notice)): In<(Entity, Notice)>, mut rooms: Query<&mut Room>, mut commands: Commands) {
    if notice == Notice::Opened {
        rooms.get_mut(room).expect("a room").require(EFFORT);
        commands.entity(room).insert((Contest::default(), Feed::default()));
    }
}

fn vote(In(request): In<Request<Surrender>>, rooms: Query<&Room>, mut heroes: Query<(&mut Champion, &Seat)>) -> Answer {
    require_playing(rooms.get(request.room).expect("a room"))?;
    let (mut champion, seat) = heroes.get_mut(request.seat).expect("every seat has a hero");
    champion.surrenders = request.command.agree && !seat.is_bot();
    Ok(Empty {})
}

type Heroes<'w, 's> = Query<'w, 's, (&'static Seat, &'static Player, &'static Champion)>;

pub fn judge(
    mut rooms: Query<(Entity, &mut Room, &mut Contest, &Arena, &Field), Playing>,
    heroes: Heroes,
    bodies: Query<&Body>,
    mut commands: Commands,
) {
    for (entity, mut room, mut contest, Arena { data, .. }, field) in &mut rooms {
        let given_up = surrenders(field, &heroes);
        let (ending, lost) = if contest.bases_lost.contains(&true) {
            (Ending::BASE, contest.bases_lost)
        } else if given_up.contains(&true) {
            (Ending::SURRENDER, given_up)
        } else if room.tick() >= data.ticks(data.rules.time_limit_seconds.0) {
            let [first, second] = [0, 1].map(|team| structure_health(field, &bodies, team));
            (Ending::TIME, [first <= second, second <= first])
        } else {
            continue;
        };
        let winner = (0..2).find(|team| !lost[usize::from(*team)]);
        (contest.ending, contest.winner, contest.end_tick) = (ending, winner.unwrap_or(NEUTRAL), room.tick());
        let players = field.heroes().iter().filter_map(|hero| participant(heroes.get(hero.entity).ok()?)).collect();
        let (scores, timed_out) = (contest.kills.into(), ending == Ending::TIME);
        if ending == Ending::BASE {
            // Edited data may let a base fall early.
            room.require(Effort { deed: true, ..Effort::default() });
        }
        room.finish(MatchResult { winner, scores, timed_out, players, ..MatchResult::default() });
        commands.entity(entity).insert(Over {});
        for hero in field.heroes() {
            commands.entity(hero.entity).insert(Seen::EVERYONE);
        }
    }
}

pub fn close(mut rooms: Query<(&mut Room, &Contest, &Arena), With<Over>>) {
    for (mut room, contest, Arena { data, .. }) in &mut rooms {
        if room.tick() >= contest.end_tick + data.ticks(data.rules.end_screen_seconds.0) {
            room.close();
        }
    }
}

/// For each team, whether more than half of its connected people have voted to give up.
fn surrenders(field: &Field, heroes: &Heroes) -> [bool; 2] {
    let mut margins = [0; 2];
    for hero in field.heroes() {
        let (seat, _, champion) = heroes.get(hero.entity).expect("a hero");
        if !seat.is_bot() && !seat.away {
            margins[usize::from(hero.team)] += if champion.surrenders { 1 } else { -1 };
        }
    }
    margins.map(|margin| margin > 0)
}

fn structure_health(field: &Field, bodies: &Query<&Body>, team: u8) -> Milli {
    let structures = field.units.iter().filter(|unit| unit.team == team && Kind::is_structure(unit.kind));
    structures.map(|unit| bodies.get(unit.entity).expect("a unit").hp).sum()
}

fn keep_stats(In((room, notice)): In<(Entity, Notice)>, mut rooms: Query<&mut Room>, heroes: Heroes) {
    if let Notice::Leaving(seat) = notice {
        let hero = heroes.get(seat).expect("every seat has a hero");
        rooms.get_mut(room).expect("a room").keep_stats(hero.0, participant(hero).expect("only people leave").stats);
    }
}

fn participant((seat, player, champion): (&Seat, &Player, &Champion)) -> Option<Participant> {
    let stats = [
        ("kills", player.kills),
        ("deaths", player.deaths),
        ("assists", player.assists),
        ("level", champion.level),
        ("last_hits", champion.last_hits),
    ];
    let stats = stats.map(|(name, count)| (name.to_owned(), count.into())).into();
    Some(Participant { account: seat.account()?, team: player.team, stats, ..Participant::default() })
}
