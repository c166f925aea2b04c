//! Making and giving up seats, as the lobby says.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use pulsegate_base::result::MatchResult;
use pulsegate_wire::protocol::AccountId;

use super::leaving::{announce_leavers, people_in};
use super::receive::{Reception, room_mut, units};
use super::request::Leavers;
use super::{Lifetime, Notice, Person, Room, Seat, Slot};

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
        if self.lifetime == Lifetime::Match {
            leaving.iter().for_each(|(account, seat)| note_departure(world, room, *account, *seat));
            announce_leavers(world, room, &leaving);
        }
        leaving.iter().for_each(|(_, seat)| Leavers::note(world, room, *seat));
        if has_lineup {
            // Also before, for one who had no link when the last opponent left.
            note_forfeit(world, room);
            for (account, seat) in leaving {
                self.hand_to_bot(world, room, account, seat);
            }
            for person in people {
                if units(world, room).seat_of(person.account).is_none() {
                    self.seat_joiner(world, room, person);
                }
            }
            note_forfeit(world, room);
        } else {
            for (_, seat) in leaving {
                self.notify_leaving(world, room, seat);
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
            if has_lineup && !room.is_finished() && !room.is_abandoned_practice() {
                room.finish(MatchResult::default());
            }
            room.close();
        }
    }

    fn hand_to_bot(&self, world: &mut World, room: Entity, account: AccountId, seat: Entity) {
        self.notify_leaving(world, room, seat);
        room_mut(world, room).note_leaver(account);
        // Under the leaver's name, its play would pass for theirs. Once the match is decided, the play was theirs.
        let is_finished = room_mut(world, room).is_finished();
        let bot = Seat::bot(if is_finished {
            world.get::<Seat>(seat).expect("a seat").name.as_str()
        } else {
            Slot::BOT_NAME
        });
        world.entity_mut(seat).insert(bot);
        self.notify(world, room, Notice::Escaped(seat));
    }

    pub(super) fn seat(&self, world: &mut World, room: Entity, bundle: impl Bundle) -> Entity {
        let seat = Room::spawn_in(world, room, bundle);
        self.welcome(world, room, seat, Notice::Seated);
        seat
    }

    /// For a seat that is new, or has gone from a bot to a person.
    pub(super) fn welcome(&self, world: &mut World, room: Entity, seat: Entity, notice: fn(Entity) -> Notice) {
        super::admission::equip(world, room, seat);
        if let (Lifetime::Match, Some(account)) = (self.lifetime, world.get::<Seat>(seat).and_then(Seat::account)) {
            let room = room_mut(world, room).into_inner();
            room.attendance.arrive(account, room.tick);
        }
        self.notify(world, room, notice(seat));
        self.unpack_parcels(world, room);
    }
}

fn note_departure(world: &mut World, room: Entity, account: AccountId, seat: Entity) {
    // A guest who has registered since the match began has two names.
    let names = [world.get::<Seat>(seat).and_then(Seat::person), world.get::<Slot>(seat).and_then(Slot::person)];
    let room = room_mut(world, room).into_inner();
    room.attendance.leave(account, room.tick);
    names.into_iter().flatten().for_each(|person| room.departed.add(person));
}

fn note_forfeit(world: &mut World, room: Entity) {
    if let Some(team) = last_team_there(world, room) {
        let (people, mut room) = (people_in(world, room), room_mut(world, room));
        if room.attendance.forfeited_to.replace(team).is_none() {
            people.iter().for_each(|(_, seat)| room.tell_if_free_to_leave(seat));
        }
        room.stop_backfill();
    }
}

/// The team of someone who has a link and is still in the game, if it had only people against it and they have all
/// left.
fn last_team_there(world: &World, room: Entity) -> Option<u8> {
    let seats = || units(world, room).seats().filter_map(|seat| world.get::<Seat>(seat).zip(world.get::<Slot>(seat)));
    let knocked_out = &world.get::<Room>(room).expect("a room").attendance.knocked_out;
    let is_in = |seat: &Seat| !seat.away && seat.account().is_some_and(|account| !knocked_out.contains(&account));
    let team = seats().find(|(seat, _)| is_in(seat))?.1.team;
    let mut rivals = seats().filter(|(_, slot)| slot.team != team).peekable();
    let has_rivals = rivals.peek().is_some();
    (has_rivals && rivals.all(|(seat, slot)| slot.account.is_some() && seat.account().is_none())).then_some(team)
}
