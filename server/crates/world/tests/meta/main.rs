//! The API that a meta game is written against, through the scenario kit.

extern crate pulsegate_world as pulsegate;

mod handlers;
mod older;
mod records;
mod rooms;
mod wallets;

use std::collections::BTreeSet;

use pulsegate::prelude::*;

const GOLD: &str = "gold";
const PRICE: u64 = 30;

record! {
    struct Locker { owned: BTreeSet<String> }
}

message! {
    struct Buy { item: String }
}
command!(Buy, USER, "buy", u64);

/// Takes the price first, so that what goes wrong later has something to undo.
fn buy(tx: &mut Tx, me: AccountId, Buy { item }: Buy) -> Result<u64, Refusal> {
    let left = tx.wallet(me).spend(GOLD, PRICE, &item)?;
    let is_new = tx.get_mut::<Locker>(me)?.owned.insert(item.clone());
    assert_ne!(item, "bomb", "a bug");
    if is_new { Ok(left) } else { Err(Refusal::new("owned", "You have that.")) }
}

fn shop(meta: &mut Meta) {
    meta.currency(GOLD).handle(buy).record::<Locker>("locker");
}

fn scenario(plugin: fn(&mut Meta)) -> MetaScenario {
    MetaScenario::new(&Modes::default().with_meta(shop).with_meta(plugin))
}

fn item(name: &str) -> Buy {
    Buy { item: name.into() }
}

#[track_caller]
fn code<T: std::fmt::Debug>(outcome: Result<T, Refusal>) -> String {
    outcome.unwrap_err().code.into()
}
