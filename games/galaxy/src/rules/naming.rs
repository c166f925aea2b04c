//! Traders' names. A corporation chooses its own. One who is only a pilot goes by their account's, and follows it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::names::{self, GUEST_MARK};
use pulsegate::world::{ModeApp, Notice, RoomWorld, Seat};
use pulsegate_wire::protocol::{AccountId, Refusal, UnitId};
use xxhash_rust::xxh3::xxh3_64;

use super::fame::HallOfFame;
use super::index::Key;
use super::science::Science;
use super::traders::Trader;
use super::universe::{Outcome, ROOM, Universe, ensure};

/// What a banner holds.
const NAME_CHARS_MAX: usize = 24;

pub fn plugin(app: &mut App) {
    app.on_notice(follow_account);
}

pub fn name_key(name: &str) -> Key {
    Key::Name(xxh3_64(names::key(name).as_bytes()))
}

fn is_anothers(universe: &Universe, name: &str, me: Option<UnitId>) -> bool {
    universe.all(name_key(name)).into_iter().any(|other| Some(other) != me)
}

/// A corporation may always keep its name, which in an older save a pilot may share.
pub fn check_corporation_name(universe: &Universe, name: &str, me: Option<UnitId>) -> Outcome<()> {
    let is_kept = |me| universe.get::<Science>(me).is_some() && universe.of::<Trader>(me).name == name;
    let is_free = !is_anothers(universe, name, me) || (me.is_some_and(is_kept) && !universe.has_older_rules());
    ensure(is_free, Refusal::NAME_TAKEN, "Another trader has that name.")
}

/// Whoever had a name first keeps it.
pub fn pilot_name(universe: &Universe, name: &str, account: Option<AccountId>) -> String {
    match is_anothers(universe, name, universe.trader_of(account)) && !universe.has_older_rules() {
        true => numbered(name, account.unwrap_or(0)),
        false => name.into(),
    }
}

/// Nobody else can have it, since no chosen name may hold the mark.
pub fn numbered(name: &str, account: AccountId) -> String {
    let number = format!("{GUEST_MARK}{account}");
    name.chars().take(NAME_CHARS_MAX - number.len()).chain(number.chars()).collect()
}

fn follow_account(In((room, notice)): In<(Entity, Notice)>, world: &mut World) {
    let Notice::Connected { seat, .. } = notice else { return };
    let Some(person) = world.get::<Seat>(seat).and_then(Seat::person) else { return };
    Universe::with(world, room, |universe| {
        if universe.of::<HallOfFame>(ROOM).accounts().any(|account| account == person.account) {
            universe.edit::<HallOfFame>(ROOM).rename(person.account, &person.name);
        }
        let pilot = universe.trader_of(Some(person.account)).filter(|me| universe.get::<Science>(*me).is_none());
        if let Some(me) = pilot.filter(|_| !universe.has_older_rules()) {
            let name = pilot_name(universe, &person.name, Some(person.account));
            universe.put(me, Trader { name, account: Some(person.account), bot: None });
        }
    });
}
