//! The start of a room's tick: applying its items, in order.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{RegisteredSystemError, SystemId};
use pulsegate_base::result::RollCall;
use pulsegate_wire::bytes::Reader;
use pulsegate_wire::inputs::Input;
use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::{AccountId, AreaId, decode};

use super::arrivals::Unpackers;
use super::departed::OwnRollCall;
use super::inputs::digest;
use super::lobby::LobbyNotice;
use super::request::{Handlers, refuse_unseated};
use super::seat::LastInput;
use super::{Effect, Item, Lifetime, News, Note, Output, Person, Room, RoomMessage, Seat, Units, Views};

/// What a mode hears through [`ModeApp::on_notice`](super::ModeApp::on_notice). Each entity is a seat.
#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    /// Before anything else in the room's first tick.
    Opened,
    /// A person has been given this new seat, or it has been made for a [`Slot`](super::Slot) of the lineup.
    Seated(Entity),
    /// A person is about to lose this seat, which is still whole. It comes once for each stay: before a drop-in room
    /// despawns the seat, before [`Notice::Escaped`], or at the end of the tick in which the room closes.
    Leaving(Entity),
    /// The last person has left a match, which closes right after this. It may still [finish](Room::finish).
    Deserted,
    /// A person of the lineup has left for good, and a bot now holds their seat, under the name "Bot".
    Escaped(Entity),
    /// A late joiner has taken this seat from a bot. Its [`Seat`] and [`Slot`](super::Slot) are theirs, and all else on
    /// it is as the bot left it. One who gets a new seat comes as [`Notice::Seated`].
    Backfilled(Entity),
    /// These accounts are deleted, so a persistent room must remove what it has kept of them. It hears of each
    /// deletion as it happens, and of any that [`Room::check_accounts`] finds, so it may hear of one twice.
    AccountsDeleted(Vec<AccountId>),
    /// `resumed` if the seat knew this session already.
    Connected {
        /// The seat, which is no longer away.
        seat: Entity,
        /// The account, its name and its session.
        who: Identity,
        /// A random number for this link, which the lobby's welcome carries. A game has no use for it.
        greeting: u32,
        /// True if the same session is back after a lost link, and false for one that is new to the seat.
        resumed: bool,
    },
    /// A person's link has closed. Their seat stays, marked as [away](Seat::away).
    Disconnected {
        /// The seat that they still hold.
        seat: Entity,
        /// Whether they left on purpose, rather than losing their link.
        quit: bool,
    },
}

/// How one mode takes its items.
pub(super) struct Reception {
    pub lifetime: Lifetime,
    pub handlers: Handlers,
    pub unpackers: Unpackers,
    pub listeners: Vec<SystemId<In<(Entity, Notice)>>>,
    pub lobby_listeners: Vec<SystemId<In<(Entity, LobbyNotice)>>>,
}

impl Reception {
    pub fn receive(&self, world: &mut World, room: Entity, items: &[u8]) {
        let mut state = room_mut(world, room);
        state.tick += 1;
        let (tick, mut inputs) = (state.tick, state.inputs.take());
        if tick == 1 {
            self.notify(world, room, Notice::Opened);
            self.seat_lineup(world, room);
        }
        let mut reader = Reader(items);
        while !reader.is_empty() {
            match Item::decode(&mut reader).expect("items are as the host wrote them") {
                Item::Input { seat, skipped, controls, lag } => {
                    let Some(&seat) = units(world, room).seats.get(&seat) else { continue };
                    let mut last = world.get_mut::<LastInput>(seat).expect("a seat has inputs");
                    last.0 = last.0.saturating_add(skipped).saturating_add(1);
                    inputs.push(seat, Input { number: last.0, controls, seen_tick: tick.saturating_sub(lag.into()) });
                    let account = world.get::<Seat>(seat).and_then(Seat::account);
                    room_mut(world, room).note_act(account, Some(digest(controls)));
                }
                Item::Request { seat, envelope } => match units(world, room).seats.get(&seat) {
                    Some(&seat) => self.handlers.handle(world, room, seat, envelope),
                    None => refuse_unseated(world, room, seat, envelope),
                },
                Item::Note(note) => {
                    self.take_note(world, room, note);
                    inputs.retain(|seat| world.get::<Seat>(seat).is_some());
                }
            }
        }
        let state = world.get::<Room>(room).expect("a room");
        if !state.traffic.departing.is_empty() {
            inputs.retain(|seat| world.get::<Seat>(seat).is_some_and(|seat| !state.is_travelling(seat)));
        }
        let mut state = room_mut(world, room);
        state.inputs = inputs;
        state.call_the_roll();
    }

    fn take_note(&self, world: &mut World, room: Entity, note: Note) {
        match note {
            Note::Connected { who, greeting } => self.connect(world, room, who, greeting),
            Note::Disconnected { account, quit } => {
                let Some(seat) = units(world, room).seat_of(account) else { return };
                world.get_mut::<Seat>(seat).expect("a seat").away = true;
                self.notify(world, room, Notice::Disconnected { seat, quit });
            }
            Note::RoomMessage { from, sequence, message } => {
                world.resource_mut::<Output>().heard.push((from, sequence));
                if !room_mut(world, room).outbox.hear(from, sequence) {
                    return;
                }
                let notice = match message {
                    RoomMessage::Roster(people) => return self.admit_roster(world, room, people),
                    RoomMessage::NotAdmitted { account, reason } => {
                        LobbyNotice::NotAdmitted { area: from, account, reason }
                    }
                    RoomMessage::Joiners(slots) => return room_mut(world, room).backfill.expect(slots),
                    RoomMessage::Parties(parties) => return room_mut(world, room).parties = parties,
                    RoomMessage::BackfillOver => LobbyNotice::BackfillOver { area: from },
                    RoomMessage::Parcels(parcels) => return self.take_parcels(world, room, parcels),
                    RoomMessage::Journey(journey) => LobbyNotice::Journey { area: from, sequence, journey },
                    RoomMessage::Receipt { id, attempt, receipt } => {
                        LobbyNotice::Receipt { area: from, id, attempt, receipt }
                    }
                    RoomMessage::Closed { finished } => LobbyNotice::Closed { area: from, finished },
                    RoomMessage::Idle { account } => LobbyNotice::Idle { area: from, account },
                    RoomMessage::Team { account, team } => LobbyNotice::Team { area: from, account, team },
                };
                self.notify_lobby(world, room, notice);
            }
            Note::Answered { sequence } => _ = room_mut(world, room).outbox.answer(sequence),
            Note::Replied { sequence, reply } => {
                let question = match room_mut(world, room).outbox.answer(sequence) {
                    Some(Effect::Ask { question, .. }) => question,
                    Some(Effect::Write(write)) => write.call,
                    _ => return,
                };
                if decode::<RollCall>(&question).is_err() {
                    return self.take_reply(world, room, &question, reply);
                }
                // A roll call that has failed is made good by the next.
                let accounts: Vec<AccountId> = reply.and_then(|reply| decode(&reply)).unwrap_or_default();
                if OwnRollCall::is(&question) {
                    let deleted = room_mut(world, room).departed.mark_deleted(&accounts);
                    world.get_mut::<Views>(room).expect("a room").hide(&deleted);
                } else if !accounts.is_empty() {
                    self.notify(world, room, Notice::AccountsDeleted(accounts));
                }
            }
            Note::Wrote => {}
            Note::Restored { sequence_floor } => room_mut(world, room).outbox.skip_to(sequence_floor),
            Note::News(News::AccountDeleted(account)) if self.lifetime != Lifetime::Lobby => {
                self.notify(world, room, Notice::AccountsDeleted(vec![account]));
            }
            Note::News(news) => {
                let outbox = &mut room_mut(world, room).into_inner().outbox;
                match &news {
                    News::Gone { area, .. } => outbox.forget(|other| other == *area),
                    News::Booted { next_area, rooms, .. } => {
                        let live: BTreeSet<AreaId> = rooms.iter().map(|room| room.area).collect();
                        outbox.forget(|area| area < *next_area && !live.contains(&area));
                    }
                    _ => {}
                }
                self.notify_lobby(world, room, LobbyNotice::News(news));
            }
        }
    }

    fn connect(&self, world: &mut World, room: Entity, who: Identity, greeting: u32) {
        let seat = match units(world, room).seat_of(who.id) {
            Some(seat) => seat,
            None if self.lifetime == Lifetime::Lobby => {
                self.seat(world, room, Seat::of(Person { account: who.id, name: who.name.clone() }))
            }
            None => return,
        };
        let mut state = world.get_mut::<Seat>(seat).expect("a seat");
        let resumed = std::mem::replace(&mut state.session, who.session) == who.session;
        state.away = false;
        if std::mem::replace(&mut state.name, who.name.clone()) != who.name {
            self.notify_lobby(world, room, LobbyNotice::Renamed { account: who.id });
        }
        let state = world.get::<Seat>(seat).expect("a seat").clone();
        room_mut(world, room).tell_if_free_to_leave(&state);
        if !resumed {
            let requests = room_mut(world, room).leavers.take(who.id, who.session);
            world.entity_mut(seat).insert(requests);
        }
        self.notify(world, room, Notice::Connected { seat, who, greeting, resumed });
    }

    pub(super) fn notify(&self, world: &mut World, room: Entity, notice: Notice) {
        if !room_mut(world, room).is_closed() {
            self.notify_even_if_closed(world, room, notice);
        }
    }

    /// For a room that has just closed.
    pub fn see_off(&self, world: &mut World, room: Entity) {
        for seat in units(world, room).seats().collect::<Vec<_>>() {
            if world.get::<Seat>(seat).is_some_and(|seat| !seat.is_bot()) {
                self.notify_leaving(world, room, seat);
            }
        }
    }

    /// Also if a listener has closed the room over an earlier leaver.
    pub(super) fn notify_leaving(&self, world: &mut World, room: Entity, seat: Entity) {
        let account = world.get::<Seat>(seat).and_then(Seat::account);
        self.notify_even_if_closed(world, room, Notice::Leaving(seat));
        super::request::answer_leaver(world, room, seat);
        room_mut(world, room).traffic.departing.retain(|departing| Some(*departing) != account);
    }

    fn notify_even_if_closed(&self, world: &mut World, room: Entity, notice: Notice) {
        self.notify_lobby(world, room, LobbyNotice::Common(notice.clone()));
        for listener in &self.listeners {
            match world.run_system_with(*listener, (room, notice.clone())) {
                Ok(()) | Err(RegisteredSystemError::Skipped(_)) => {}
                Err(error) => panic!("a listener cannot run: {error}"),
            }
        }
    }

    fn notify_lobby(&self, world: &mut World, room: Entity, notice: LobbyNotice) {
        for listener in &self.lobby_listeners {
            world.run_system_with(*listener, (room, notice.clone())).expect("a listener can run");
        }
    }
}

pub(super) fn room_mut(world: &mut World, room: Entity) -> Mut<'_, Room> {
    world.get_mut(room).expect("a room")
}

#[inline]
pub(super) fn units(world: &World, room: Entity) -> &Units {
    world.get(room).expect("a room")
}
