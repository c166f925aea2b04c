//! Holding newcomers back until their mode has admitted them, and putting their loadouts on their seats.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use pulsegate_meta::{Admission, Admit, Loadouts};
use pulsegate_wire::protocol::{AccountId, LOBBY, Refusal};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::lobby::LobbyRoom;
use super::receive::{Reception, room_mut, units};
use super::{Effect, Lifetime, Modes, Person, Room, RoomMessage, Seat};

/// Those of a room's roster who have no seat yet. It is empty unless the mode admits players.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Newcomers {
    /// The newest roster, while anyone is asked for.
    roster: Vec<Person>,
    /// Those for whom the store's reply is awaited.
    asked: BTreeSet<AccountId>,
    /// Those whom the lobby has been told to take off the roster.
    refused: BTreeSet<AccountId>,
    admitted: Loadouts,
}

impl Newcomers {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

fn admission(world: &World, room: Entity) -> Option<&Admission> {
    world.resource::<Modes>().meta().admission(&world.get::<Room>(room)?.spec().mode)
}

impl Reception {
    pub(super) fn admit_roster(&self, world: &mut World, room: Entity, people: Vec<Person>) {
        if admission(world, room).is_none() || room_mut(world, room).is_closed() {
            return self.seat_roster(world, room, people);
        }
        let accounts = people.iter().map(|person| person.account);
        let unseated: BTreeSet<_> = accounts.filter(|account| units(world, room).seat_of(*account).is_none()).collect();
        let state = room_mut(world, room).into_inner();
        state.newcomers.refused.retain(|account| unseated.contains(account));
        for account in unseated {
            if !state.newcomers.refused.contains(&account) && state.newcomers.asked.insert(account) {
                state.send_write(state.encode_write(&Admit { account }));
            }
        }
        state.newcomers.roster = people;
        self.seat_the_admitted(world, room);
    }

    pub(super) fn take_admission(
        &self,
        world: &mut World,
        room: Entity,
        account: AccountId,
        reply: Result<ByteBuf, Refusal>,
    ) {
        let state = room_mut(world, room).into_inner();
        state.newcomers.asked.remove(&account);
        match reply {
            _ if state.newcomers.roster.iter().all(|person| person.account != account) => {}
            Ok(loadout) => _ = state.newcomers.admitted.insert(account, loadout),
            Err(Refusal { reason, .. }) => {
                state.newcomers.refused.insert(account);
                state.effect(Effect::Send { to: LOBBY, message: RoomMessage::NotAdmitted { account, reason } });
            }
        }
        self.seat_the_admitted(world, room);
    }

    fn seat_the_admitted(&self, world: &mut World, room: Entity) {
        let (newcomers, seats) = (&world.get::<Room>(room).expect("a room").newcomers, units(world, room));
        let may_sit = |person: &&Person| {
            seats.seat_of(person.account).is_some() || newcomers.admitted.contains_key(&person.account)
        };
        let people: Vec<Person> = newcomers.roster.iter().filter(may_sit).cloned().collect();
        // An empty roster would close the match on those who are still to come.
        if !people.is_empty() || newcomers.roster.is_empty() || self.lifetime != Lifetime::Match {
            self.seat_roster(world, room, people);
        }
        let newcomers = &mut room_mut(world, room).into_inner().newcomers;
        newcomers.admitted.clear();
        if newcomers.asked.is_empty() {
            newcomers.roster.clear();
        }
    }
}

/// For a seat that a person has just taken, before the mode hears of it.
pub(super) fn equip(world: &mut World, room: Entity, seat: Entity) {
    let Some(equip) = admission(world, room).map(|admission| admission.equip) else { return };
    let Some(account) = world.get::<Seat>(seat).and_then(Seat::account) else { return };
    let state = room_mut(world, room).into_inner();
    let loadout = state.newcomers.admitted.remove(&account).or_else(|| state.spec().loadouts.get(&account).cloned());
    if let Some(Err(why)) = loadout.map(|loadout| equip(&mut world.entity_mut(seat), &loadout)) {
        tracing::warn!("account {account} has no loadout, since another build has made it: {why}");
    }
}
