//! The smallest mode that can go wrong in every way: a sum that players add to.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::catalog::Loader;
use pulsegate::modes::built_in;
use pulsegate::result::MatchResult;
use pulsegate::world::{Audiences, Holds, Lifetime, Mode, ModeApp, Modes, Notice, Phase, Request, Room, Seat, Spec};
use pulsegate_client::brain::{Brain, BrainKind, Start};
use pulsegate_shared::protocol::Refusal;
use pulsegate_shared::protocol::login::{Empty, MapOffer};
use pulsegate_shared::snapshot::Audience;
use pulsegate_shared::{command, row};
use serde::{Deserialize, Serialize};

pub const PLAYERS: Audience = 1;

/// The built-in modes and `toy`, whose maps are `a` and `b`.
pub fn modes<const RULES: u32, const PERSISTENT: bool>() -> Modes {
    built_in().with::<Toy<RULES, PERSISTENT>>()
}

/// Under rules version `n`, adding counts `n` times.
pub struct Toy<const RULES: u32, const PERSISTENT: bool>;

#[derive(Serialize, Deserialize)]
pub struct Add(pub u32);
command!(Add, FIGHT, "add", u32);

/// Panics in its handler.
#[derive(Serialize, Deserialize)]
pub struct Break {}
command!(Break, FIGHT, "break", Empty);

/// Its handler never returns.
#[derive(Serialize, Deserialize)]
pub struct Hang {}
command!(Hang, FIGHT, "hang", Empty);

/// Makes a rule panic in every tick from this many on.
#[derive(Serialize, Deserialize)]
pub struct Poison(pub u32);
command!(Poison, FIGHT, "poison", Empty);

#[derive(Serialize, Deserialize)]
pub struct Finish {}
command!(Finish, FIGHT, "finish", Empty);

/// On the map `a` its brain cannot be made, and on `b` making it never returns.
#[derive(Serialize, Deserialize)]
pub struct SeatBot {}
command!(SeatBot, FIGHT, "seat_bot", Empty);

row! {
    pub struct SumRow = "sum" { sum: u32 = Number(4), }
}

row! {
    /// What only players see.
    pub struct SecretRow = "secret" { secret: u32 = Number(4), }
}

#[derive(Component)]
#[require(Sum)]
pub struct Table {
    map: String,
}

#[derive(Default, Component, Serialize, Deserialize)]
#[serde(default)]
struct Sum {
    sum: u32,
    poisoned_from: Option<u32>,
}

/// Saved under one name by two versions. The second has one more field.
#[derive(Default, Component, Serialize, Deserialize)]
struct OldNotes {
    kept: u32,
}

#[derive(Default, Component, Serialize, Deserialize)]
#[serde(default)]
struct NewNotes {
    kept: u32,
    added: u32,
}

/// Only the second version has it.
#[derive(Default, Component, Serialize, Deserialize)]
struct Extra;

impl Audiences for Table {
    fn audiences(&self) -> impl Iterator<Item = Audience> {
        [PLAYERS].into_iter()
    }
}

impl<const RULES: u32, const PERSISTENT: bool> Mode for Toy<RULES, PERSISTENT> {
    const NAME: &'static str = "toy";
    const RULES: u32 = RULES;
    const LIFETIME: Lifetime = if PERSISTENT { Lifetime::Persistent } else { Lifetime::Match };
    const BRAINS: &'static [BrainKind] = &[BrainKind { name: "faulty", make: faulty_brain }];

    type Data = ();
    type Setup = Table;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn maps(_: &()) -> Vec<MapOffer> {
        ["a", "b"].map(|name| MapOffer { name: name.into(), title: name.into(), seats: 4, in_rotation: true }).into()
    }

    fn setup(_: &Arc<()>, spec: &Spec) -> Option<Table> {
        Some(Table { map: spec.map.clone() })
    }

    fn briefing(table: &Table) -> serde_json::Value {
        table.map.as_str().into()
    }

    fn plugin(app: &mut App) {
        if RULES == 1 {
            app.save::<OldNotes>("toy.notes").register_required_components_with::<Table, _>(|| OldNotes { kept: 7 });
        } else {
            app.save::<NewNotes>("toy.notes").save::<Extra>("toy.extra").register_required_components::<Table, Extra>();
        }
        app.save::<Sum>("toy.sum")
            .replicate(|sum: &Sum| SumRow { sum: sum.sum })
            .replicate_for::<Sum, Table, _>(|sum| SecretRow { secret: sum.sum + 1000 })
            .handle(add::<RULES>)
            .handle(|_: In<Request<Break>>| -> Result<Empty, Refusal> { panic!("a broken handler") })
            .handle(hang)
            .handle(poison)
            .handle(finish)
            .handle(seat_bot)
            .on_notice(let_players_see)
            .add_rules(Phase::Act, suffer_poison);
    }
}

fn add<const TIMES: u32>(In(request): In<Request<Add>>, mut sums: Query<&mut Sum>) -> Result<u32, Refusal> {
    let mut sum = sums.get_mut(request.room).expect("a toy room");
    sum.sum += TIMES * request.command.0;
    Ok(sum.sum)
}

fn hang(_: In<Request<Hang>>) -> Result<Empty, Refusal> {
    loop {
        std::thread::park();
    }
}

fn poison(In(request): In<Request<Poison>>, mut rooms: Query<(&Room, &mut Sum)>) -> Result<Empty, Refusal> {
    let (room, mut sum) = rooms.get_mut(request.room).expect("a toy room");
    sum.poisoned_from = Some(room.tick() + request.command.0);
    Ok(Empty {})
}

fn finish(In(request): In<Request<Finish>>, mut rooms: Query<(&mut Room, &Sum)>) -> Result<Empty, Refusal> {
    let (mut room, sum) = rooms.get_mut(request.room).expect("a toy room");
    room.finish(MatchResult { scores: vec![sum.sum], ..MatchResult::default() });
    room.close();
    Ok(Empty {})
}

fn seat_bot(In(request): In<Request<SeatBot>>, world: &mut World) -> Result<Empty, Refusal> {
    Room::spawn_in(world, request.room, Seat::bot("Bot"));
    Ok(Empty {})
}

fn faulty_brain(start: Start) -> Result<Box<dyn Brain>, serde_json::Error> {
    if start.briefing == "a" {
        return Err(serde::de::Error::missing_field("reach"));
    }
    loop {
        std::thread::park();
    }
}

fn let_players_see(In((_, notice)): In<(Entity, Notice)>, mut commands: Commands) {
    if let Notice::Seated(seat) = notice {
        commands.entity(seat).insert(Holds([PLAYERS].into()));
    }
}

fn suffer_poison(rooms: Query<(&Room, &Sum)>) {
    for (room, sum) in rooms {
        assert!(sum.poisoned_from.is_none_or(|tick| room.tick() < tick), "a poisoned rule");
    }
}
