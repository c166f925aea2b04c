//! A place in an area, held by an account or a bot.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::snapshot::Audience;
use serde::{Deserialize, Serialize};

use super::request::Requests;
use super::{Output, Person, Room, SeatChange, Told, Unit, Units, Views};

/// A mode adds its own components to a seat's entity. Spawning one without an account seats a bot.
#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[require(LastInput, Requests)]
#[component(on_insert = announce::<true>, on_discard = announce::<false>)]
#[serde(default)]
pub struct Seat {
    account: Option<AccountId>,
    /// The name that other players see. A person's is refreshed each time they connect.
    pub name: String,
    /// Whether its person has no link at the moment.
    pub away: bool,
    pub(super) session: u32,
}

impl Seat {
    /// A seat without an account. Spawn it with [`Room::spawn`](super::Room::spawn), and the mode's first brain plays
    /// it.
    pub fn bot(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn of(person: Person) -> Self {
        Self { account: Some(person.account), name: person.name, away: true, session: 0 }
    }

    /// None for a bot.
    pub fn account(&self) -> Option<AccountId> {
        self.account
    }

    /// Whether a bot holds it, from the start or since its person left for good.
    pub fn is_bot(&self) -> bool {
        self.account.is_none()
    }

    /// Who holds the seat, even while away. `None` for a bot.
    pub fn person(&self) -> Option<Person> {
        self.account.map(|account| Person { account, name: self.name.clone() })
    }

    pub(super) fn address(&self, envelope: Vec<u8>) -> Option<Told> {
        self.account.map(|account| Told { account, session: self.session, envelope })
    }
}

/// The number of the seat's newest applied input.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
pub(super) struct LastInput(pub u32);

/// On a seat: the audiences that it holds besides [`EVERYONE`](pulsegate_wire::snapshot::EVERYONE).
#[derive(Debug, Default, Component, Serialize, Deserialize)]
pub struct Holds(pub std::collections::BTreeSet<Audience>);

fn announce<const TAKEN: bool>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let unit = *world.get::<Unit>(entity).expect("a seat is a unit");
    let seat = world.get::<Seat>(entity).expect("this hook's component");
    let (person, session) = (seat.person(), seat.session);
    let Some(area) = world.get::<Room>(unit.room).map(Room::area) else { return };
    let mut units = world.get_mut::<Units>(unit.room).expect("a room has units");
    let account = person.as_ref().map(|person| person.account);
    if TAKEN {
        units.seats.insert(unit.id, entity);
        units.by_account.extend(account.map(|account| (account, entity)));
    } else {
        units.seats.remove(&unit.id);
        account.map(|account| units.by_account.remove(&account));
    }
    if let Some((mut views, person)) = world.get_mut::<Views>(unit.room).zip(person.as_ref()) {
        _ = if TAKEN { views.mask.seated.insert(unit.id, person.clone()) } else { views.mask.seated.remove(&unit.id) };
    }
    world.resource_mut::<Output>().seats.push(SeatChange { area, seat: unit.id, person, session, taken: TAKEN });
}
