//! Who sits where: whom the lobby has named for each room, who has a seat in it, and which links are in it.

use std::collections::BTreeMap;

use pulsegate_base::stream::{Conn, Outgoing, Sends};
use pulsegate_wire::bytes::Malformed;
use pulsegate_wire::inputs::InputFrame;
use pulsegate_wire::protocol::{AccountId, AreaId, UnitId};
use pulsegate_world::world::Person;

use super::inputs::InputQueue;
use super::worker::Entering;

#[derive(Default)]
pub struct Seating {
    rooms: BTreeMap<AreaId, Occupants>,
    /// The room to which each account's link belongs.
    assigned: BTreeMap<AccountId, AreaId>,
    /// By connection.
    stays: Vec<Option<Stay>>,
}

#[derive(Default)]
struct Occupants {
    /// Whom the lobby last named for it.
    roster: Vec<Person>,
    seats: BTreeMap<AccountId, UnitId>,
    /// The links of its players and spectators.
    audience: Vec<Conn>,
}

/// A link's time in a room.
pub struct Stay {
    pub area: AreaId,
    /// None for a spectator.
    pub seat: Option<UnitId>,
    incarnation: u16,
    /// None until the client has been told that it has entered.
    inputs: Option<InputQueue>,
}

impl Seating {
    pub fn room_of(&self, account: AccountId) -> Option<AreaId> {
        self.assigned.get(&account).copied()
    }

    pub fn assigned_count(&self) -> usize {
        self.assigned.len()
    }

    pub fn assign(&mut self, account: AccountId, area: AreaId) {
        self.assigned.insert(account, area);
    }

    /// Does nothing if the account belongs to another room by now.
    pub fn unassign(&mut self, account: AccountId, area: AreaId) {
        if self.room_of(account) == Some(area) {
            self.assigned.remove(&account);
        }
    }

    pub fn roster(&self, area: AreaId) -> &[Person] {
        self.rooms.get(&area).map_or(&[], |room| &room.roster)
    }

    /// Assigns nobody.
    pub fn set_roster(&mut self, area: AreaId, people: Vec<Person>) {
        self.rooms.entry(area).or_default().roster = people;
    }

    /// Its people belong to the room from now on, and those whom it no longer names do not.
    pub fn follow_roster(&mut self, area: AreaId, people: &[Person]) {
        let before = std::mem::replace(&mut self.rooms.entry(area).or_default().roster, people.to_vec());
        before.iter().for_each(|person| self.unassign(person.account, area));
        people.iter().for_each(|person| self.assign(person.account, area));
    }

    pub fn seat(&self, area: AreaId, account: AccountId) -> Option<UnitId> {
        self.rooms.get(&area)?.seats.get(&account).copied()
    }

    pub fn holder(&self, area: AreaId, seat: UnitId) -> Option<AccountId> {
        self.rooms.get(&area)?.seats.iter().find(|(_, held)| **held == seat).map(|(account, _)| *account)
    }

    pub fn take_seat(&mut self, area: AreaId, account: AccountId, seat: UnitId) {
        self.rooms.entry(area).or_default().seats.insert(account, seat);
    }

    pub fn free_seat(&mut self, area: AreaId, account: AccountId) {
        self.rooms.entry(area).and_modify(|room| _ = room.seats.remove(&account));
    }

    /// For a room on another machine, which alone knows their units.
    pub fn seat_unseen(&mut self, area: AreaId, people: &[Person]) {
        self.rooms.entry(area).or_default().seats = people.iter().map(|person| (person.account, 0)).collect();
    }

    /// Forgets a room that no link is in any more.
    pub fn close(&mut self, area: AreaId) {
        let roster = self.rooms.remove(&area).map(|room| room.roster).unwrap_or_default();
        roster.iter().for_each(|person| self.unassign(person.account, area));
    }

    pub fn audience(&self, area: AreaId) -> &[Conn] {
        self.rooms.get(&area).map_or(&[], |room| &room.audience)
    }

    pub fn audience_count(&self) -> usize {
        self.rooms.values().map(|room| room.audience.len()).sum()
    }

    pub fn stay(&self, conn: Conn) -> Option<&Stay> {
        self.stays.get(usize::from(conn))?.as_ref()
    }

    /// For a link that is in no room.
    pub fn attach(&mut self, conn: Conn, area: AreaId, seat: Option<UnitId>, incarnation: u16) {
        let index = usize::from(conn);
        if self.stays.len() <= index {
            self.stays.resize_with(index + 1, || None);
        }
        self.stays[index] = Some(Stay { area, seat, incarnation, inputs: None });
        self.rooms.entry(area).or_default().audience.push(conn);
    }

    pub fn detach(&mut self, conn: Conn) -> Option<Stay> {
        let stay = self.stays.get_mut(usize::from(conn))?.take()?;
        self.rooms.entry(stay.area).and_modify(|room| room.audience.retain(|other| *other != conn));
        Some(stay)
    }

    /// Tells the client, unless it has moved on since the shard was asked.
    pub fn enter(&mut self, entering: Entering, sends: &mut Sends) {
        let stay = self.stays.get_mut(usize::from(entering.conn)).and_then(Option::as_mut);
        if let Some(stay) = stay.filter(|stay| stay.incarnation == entering.incarnation) {
            stay.inputs = Some(InputQueue::after(entering.last_input, entering.input_bits));
            sends.push(entering.conn, Outgoing::Message(&entering.envelope));
        }
    }

    #[inline]
    pub fn receive_inputs(&mut self, conn: Conn, frame: &InputFrame) -> Result<(), Malformed> {
        match self.stays.get_mut(usize::from(conn)) {
            Some(Some(Stay { incarnation, inputs: Some(inputs), .. })) if *incarnation == frame.ack.incarnation => {
                inputs.receive(frame.inputs())
            }
            _ => Ok(()),
        }
    }

    /// Appends the items of a room's players for its tick `tick`.
    #[inline]
    pub fn take_inputs(&mut self, area: AreaId, tick: u32, items: &mut Vec<u8>) {
        for conn in self.rooms.get(&area).map_or(&[][..], |room| &room.audience) {
            if let Some(Stay { seat: Some(seat), inputs: Some(inputs), .. }) = &mut self.stays[usize::from(*conn)] {
                inputs.take(*seat, tick, items);
            }
        }
    }
}
