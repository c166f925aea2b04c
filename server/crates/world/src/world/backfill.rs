//! People who join a made match while it runs, in a bot's seat or in a new one.

use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::{AccountId, LOBBY};
use serde::{Deserialize, Serialize};

use super::lobby::LobbyRoom;
use super::receive::{Reception, room_mut, units};
use super::{Effect, Notice, Person, Room, RoomMessage, Seat, Slot};

/// One who gets a new seat within this share of a match has missed too little to matter.
const GRACE_PERCENT: u64 = 10;

/// The lobby limits how many joiners a match has.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Backfill {
    is_over: bool,
    joiners: Vec<Joiner>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Joiner {
    slot: Slot,
    /// None until a roster names them.
    seated_tick: Option<u32>,
    /// Whether they came into another's play, or into a match that was decided.
    inherits: bool,
}

impl Backfill {
    pub fn is_unused(&self) -> bool {
        !self.is_over && self.joiners.is_empty()
    }

    /// Notes where these will sit. The roster that follows seats them.
    pub fn expect(&mut self, slots: Vec<Slot>) {
        for slot in slots {
            if self.joiners.iter().all(|joiner| joiner.slot.account != slot.account) {
                self.joiners.push(Joiner { slot, ..Joiner::default() });
            }
        }
    }

    /// Of all who have been seated, whether or not they have stayed.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.joiners.iter().filter(|joiner| joiner.seated_tick.is_some()).map(|joiner| &joiner.slot)
    }

    /// When someone came, if that is too late for a match of `ticks` to be rated for them.
    pub fn late_tick(&self, account: AccountId, ticks: u32) -> Option<u32> {
        let joiner = self.joiners.iter().find(|joiner| joiner.slot.account == Some(account))?;
        joiner.seated_tick.filter(|tick| joiner.inherits || u64::from(*tick) * 100 > u64::from(ticks) * GRACE_PERCENT)
    }
}

impl Room {
    /// The lobby sends no more late joiners, though one who is on the way may still arrive. Call it when too little is
    /// left to play; calling it again does nothing. A result, a forfeit and [`Room::knock_out`] stop backfill too.
    pub fn stop_backfill(&mut self) {
        if self.spec().backfill && !std::mem::replace(&mut self.backfill.is_over, true) {
            self.effect(Effect::Send { to: LOBBY, message: RoomMessage::BackfillOver });
        }
    }
}

impl Reception {
    /// Does nothing for one whom the lobby has not announced as a joiner.
    pub(super) fn seat_joiner(&self, world: &mut World, room: Entity, person: Person) {
        let (account, state) = (person.account, world.get::<Room>(room).expect("a room"));
        let joiners = &state.backfill.joiners;
        let Some(index) = joiners.iter().position(|joiner| joiner.slot.account == Some(account)) else { return };
        let team = joiners[index].slot.team;
        let of_bots = units(world, room).seats().filter(|seat| world.get::<Seat>(*seat).is_some_and(Seat::is_bot));
        let taken =
            of_bots.filter_map(|seat| Some((seat, world.get::<Slot>(seat)?))).find(|(_, slot)| slot.team == team);
        let (taken, hero) = taken.map(|(seat, slot)| (seat, slot.hero)).unzip();

        let state = room_mut(world, room).into_inner();
        // A lobby that has lost its last moments seats someone again.
        state.escaped.retain(|escaped| *escaped != account);
        state.kept_stats.remove(&account);
        let joiner = &mut state.backfill.joiners[index];
        joiner.seated_tick.get_or_insert(state.tick);
        joiner.inherits |= taken.is_some() || state.attendance.forfeited_to.is_some();
        joiner.slot.hero = hero.flatten();
        let bundle = (Seat::of(person), joiner.slot.clone());
        match taken {
            Some(seat) => {
                world.entity_mut(seat).insert(bundle);
                self.welcome(world, room, seat, Notice::Backfilled);
            }
            None => _ = self.seat(world, room, bundle),
        }
    }
}
