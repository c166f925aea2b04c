//! What clients send, and who sees what.

use pulsegate::prelude::*;

use crate::data::{Field, SIGHT};
use crate::rules::{Bag, Body, Clock, Kind, Loot, Motor, Score};

pub fn plugin(app: &mut App) {
    app.input::<Pad>().brief(Field::clone);
    app.name_numbers(numbers!(Kind: Fighter, Crate, Barrel));
    // Take this out if much is at stake: a player could spectate a rival from a second account.
    app.open_seats_to_spectators();
    app.replicate(|&Clock { ends_tick }: &Clock| ClockRow { ends_tick });
    app.replicate_seat(|seat, &Score { team, frags, deaths, killer }: &Score| ScoreRow {
        name: seat.name.clone(),
        bot: seat.is_bot(),
        team,
        frags,
        deaths,
        killer,
    });
    app.replicate_near(Sight(SIGHT), |&Body { kind, at, turn, hp, weapon, fired_tick, until_tick, .. }: &Body| {
        (at, BodyRow { kind: kind as u8, at, turn, hp, weapon, fired_tick, until_tick })
    });
    app.replicate_near(Sight(SIGHT), |&Loot { at, item, .. }: &Loot| (at, LootRow { at, item }));
    app.replicate_own(|&Motor { velocity, rest }: &Motor| MotorRow { velocity, rest });
    app.replicate_own(|&Bag { items, reload }: &Bag| BagRow { items, reload });
}

input! {
    pub struct Pad {
        stick: Vec2 = Fixed(0.01),
        aim: f32 = Angle(12),
        weapon: u8 = Range(0..=3),
        fire: bool,
        dash: bool,
        heal: bool,
    }
}

row! { pub struct ClockRow = "clock" { ends_tick: u32 = Tick(12) } }
row! {
    pub struct ScoreRow = "score" { name: String = Text(7, 24), bot: bool, team: u8, frags: u32, deaths: u32, killer: u32 }
}
row! {
    pub struct BodyRow = "body" {
        kind: u8,
        at: Vec2 = Fixed(0.01),
        turn: f32 = Angle(10),
        hp: u8,
        weapon: u8,
        fired_tick: u32 = Tick(4),
        until_tick: u32 = Tick(8),
    }
}
row! { pub struct LootRow = "loot" { at: Vec2 = Fixed(0.01), item: u8 } }
row! { pub struct MotorRow = "motor" { velocity: Vec2 = Fixed(0.01), rest: u32 } }
row! { pub struct BagRow = "bag" { items: [u8; 4] = List(4, 4), reload: u32 } }
