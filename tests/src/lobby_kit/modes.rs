//! Modes that are nothing but what they offer the lobby, and a command that ends a match.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::catalog::Loader;
use pulsegate::lobby::Lobby;
use pulsegate::result::{MatchResult, Participant};
use pulsegate::world::{Mode, ModeApp, Modes, Notice, Request, Room, Seat, Side, Spec, Units};
use pulsegate_shared::command;
use pulsegate_shared::protocol::Refusal;
use pulsegate_shared::protocol::login::{Empty, HeroOffer, MapOffer, QueueOffer};
use pulsegate_shared::protocol::options::MatchOption;
use serde::{Deserialize, Serialize};

/// Has the queues `1v1`, `2v2`, `3v3`, `5v5` and `guild`, and `trio` (2 to 3 alone, with backfill). Its heroes 1 to 5 are owned at once, and 6 from level 2.
pub const HEROES: &str = "heroes";
/// Has the same queues and no heroes, and never lets guildmates meet.
pub const RIVALS: &str = "rivals";
/// A drop-in room of eight seats, where an account's team is its id's last bit.
pub const ARENA: &str = "arena";

/// Has no heroes, and the queues `ffa` (2 to 4), `2v2` and `coop` (2 to 4) with backfill, and `2v2v2`, `ranged` (2 to 3
/// teams of 1 to 2), `royale` (5) and `guilds` (3 teams of 2) without. Like the arena, it has options.
pub const SHAPES: &str = "shapes";

pub fn all() -> Modes {
    Modes::default().with::<Lobby>().with::<Sketch<0>>().with::<Sketch<1>>().with::<Sketch<2>>().with::<Sketch<3>>()
}

#[derive(Serialize, Deserialize)]
pub struct End {
    pub winner: Option<u8>,
}
command!(End, FIGHT, "end", Empty);

/// What a mode may decide about the seat that asks, or the whole match.
#[derive(Serialize, Deserialize)]
pub enum Decide {
    Places(Vec<u8>),
    KnockOut,
    StopBackfill,
}
command!(Decide, FIGHT, "decide", Empty);

/// Does nothing, and is accepted.
#[derive(Serialize, Deserialize)]
pub struct Act {}
command!(Act, FIGHT, "act", Empty);

#[derive(Component)]
struct Sketch<const KIND: usize>;

impl<const KIND: usize> Mode for Sketch<KIND> {
    const NAME: &'static str = [HEROES, RIVALS, ARENA, SHAPES][KIND];
    const RULES: u32 = 1;

    type Data = ();
    type Setup = Self;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn maps(_: &()) -> Vec<MapOffer> {
        vec![MapOffer { name: "field".into(), title: "Field".into(), seats: 8, in_rotation: true }]
    }

    fn setup(_: &Arc<()>, _: &Spec) -> Option<Self> {
        Some(Self)
    }

    fn briefing(_: &Self) -> serde_json::Value {
        serde_json::Value::Null
    }

    fn plugin(app: &mut App) {
        app.handle(end)
            .handle(decide)
            .handle(|_: In<Request<Act>>| -> Result<Empty, Refusal> { Ok(Empty {}) })
            .on_notice(declare_team);
    }

    fn queues(_: &()) -> Vec<QueueOffer> {
        let queue = |(name, team_seats): (&str, u8)| {
            let guild_teams = name == "guild";
            QueueOffer { guild_teams, ..QueueOffer::versus(team_seats, "field").named(name, name) }
        };
        let shape = |offer: QueueOffer| offer.on("field");
        if Self::NAME == SHAPES {
            let running = [QueueOffer::teams(2..=4, 1), QueueOffer::teams(2, 2), QueueOffer::teams(1, 2..=4)];
            let closed = [
                QueueOffer::teams(3, 2),
                QueueOffer::teams(2..=3, 1..=2).named("ranged", "Ranged"),
                QueueOffer::teams(5, 1).named("royale", "Royale"),
                QueueOffer { guild_teams: true, ..QueueOffer::teams(3, 2).named("guilds", "Guilds") },
            ];
            return running.map(QueueOffer::backfill).into_iter().chain(closed).map(shape).collect();
        }
        let trio = shape(QueueOffer::teams(2..=3, 1).named("trio", "Trio").backfill());
        let all = [("1v1", 1), ("2v2", 2), ("3v3", 3), ("5v5", 5), ("guild", 3)];
        all.into_iter().map(queue).chain([trio]).filter(|_| Self::NAME != ARENA).collect()
    }

    fn options(_: &()) -> Vec<MatchOption> {
        let all = [
            MatchOption::number("laps", "Laps", 1..=9, 3),
            MatchOption::toggle("rain", "Rain", false),
            MatchOption::choice("cars", "Cars", &[("slow", "Slow"), ("fast", "Fast")]),
        ];
        all.into_iter().filter(|_| [ARENA, SHAPES].contains(&Self::NAME)).collect()
    }

    fn heroes(_: &()) -> Vec<HeroOffer> {
        let hero =
            |code| HeroOffer { code, name: format!("Hero {code}"), about: String::new(), unlock_level: 1 + code / 6 };
        (1..=6).filter(|_| Self::NAME == HEROES).map(hero).collect()
    }

    fn may_meet(one: &Side, other: &Side) -> bool {
        Self::NAME != RIVALS || one.guild.is_none() || one.guild != other.guild
    }
}

fn end(
    In(request): In<Request<End>>,
    mut rooms: Query<(&mut Room, &Units)>,
    seats: Query<&Seat>,
) -> Result<Empty, Refusal> {
    let (mut room, units) = rooms.get_mut(request.room).unwrap();
    let accounts = units.seats().filter_map(|seat| seats.get(seat).unwrap().account());
    let players = accounts.map(|account| Participant { account, team: (account % 2) as u8, ..Default::default() });
    room.finish(MatchResult { winner: request.command.winner, players: players.collect(), ..MatchResult::default() });
    room.close();
    Ok(Empty {})
}

fn decide(
    In(request): In<Request<Decide>>,
    mut rooms: Query<&mut Room>,
    seats: Query<&Seat>,
) -> Result<Empty, Refusal> {
    let mut room = rooms.get_mut(request.room).unwrap();
    match request.command {
        Decide::Places(places) => {
            room.finish(MatchResult::by_places(&places));
            room.close();
        }
        Decide::KnockOut => room.knock_out(seats.get(request.seat).unwrap()),
        Decide::StopBackfill => room.stop_backfill(),
    }
    Ok(Empty {})
}

fn declare_team(In((room, notice)): In<(Entity, Notice)>, mut rooms: Query<&mut Room>, seats: Query<&Seat>) {
    let mut room = rooms.get_mut(room).unwrap();
    if let (Notice::Seated(seat), true) = (notice, room.spec().lineup.is_empty()) {
        let seat = seats.get(seat).unwrap();
        room.declare_team(seat, (seat.account().unwrap() % 2) as u8);
    }
}
