//! Making and giving up seats, as the lobby says.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use pulsegate_shared::protocol::AccountId;

use super::receive::{Reception, room_mut, units};
use super::{Lifetime, Notice, Person, Room, Seat};
use crate::result::MatchResult;

impl Reception {
    pub(super) fn seat_lineup(&self, world: &mut World, room: Entity) {
        for slot in room_mut(world, room).spec().lineup.clone() {
            let seat = slot.person().map_or_else(|| Seat::bot(&slot.name), Seat::of);
            self.seat(world, room, (seat, slot));
        }
    }

    pub(super) fn seat_roster(&self, world: &mut World, room: Entity, people: Vec<Person>) {
        if room_mut(world, room).is_closed() {
            return;
        }
        let has_lineup = !room_mut(world, room).spec().lineup.is_empty();
        let wanted: BTreeSet<AccountId> = people.iter().map(|person| person.account).collect();
        let seated = units(world, room).by_account.iter().map(|(account, seat)| (*account, *seat));
        let leaving: Vec<_> = seated.filter(|(account, _)| !wanted.contains(account)).collect();
        if has_lineup {
            for (account, seat) in leaving {
                self.hand_to_bot(world, room, account, seat);
            }
        } else {
            for (_, seat) in leaving {
                self.notify(world, room, Notice::Leaving(seat));
                world.despawn(seat);
            }
            for person in people {
                if units(world, room).seat_of(person.account).is_none() {
                    self.seat(world, room, Seat::of(person));
                }
            }
        }
        if wanted.is_empty() && self.lifetime == Lifetime::Match {
            self.notify(world, room, Notice::Deserted);
            let mut room = room_mut(world, room);
            // Without a result, leaving all together would be a way to escape for free.
            if has_lineup && !room.is_finished() {
                room.finish(MatchResult::default());
            }
            room.close();
        }
    }

    fn hand_to_bot(&self, world: &mut World, room: Entity, account: AccountId, seat: Entity) {
        room_mut(world, room).escaped.push(account);
        let bot = Seat::bot(&world.get::<Seat>(seat).expect("a seat").name);
        world.entity_mut(seat).insert(bot);
        self.notify(world, room, Notice::Escaped(seat));
    }

    pub(super) fn seat(&self, world: &mut World, room: Entity, bundle: impl Bundle) -> Entity {
        let seat = Room::spawn_in(world, room, bundle);
        self.notify(world, room, Notice::Seated(seat));
        seat
    }
}
