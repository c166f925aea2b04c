//! What leaves a shard after a step, snapshots aside.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::{AccountId, AreaId, UnitId};

use super::{Effect, Person};

/// What a shard's rooms have produced, for the host to deliver or carry out.
#[derive(Debug, Default, Resource)]
pub struct Output {
    /// Answers and events that may be sent at once.
    pub told: Vec<Told>,
    /// What persistent rooms have told, which must not arrive before the journal is synced.
    pub confirmations: Vec<Told>,
    /// With their areas and sequence numbers.
    pub effects: Vec<(AreaId, u64, Effect)>,
    /// The room messages that have been taken, by sender and sequence number.
    pub heard: Vec<(AreaId, u64)>,
    /// A loaded room reports all its seats as taken.
    pub seats: Vec<SeatChange>,
    /// Those whom the lobby has told that they have left a room, which that room may not know yet.
    pub parted: Vec<(AccountId, AreaId)>,
    /// Every closed room, each tick, and whether all its effects have been answered.
    pub closed: Vec<(AreaId, bool)>,
    /// The code of each refusal.
    pub refusals: Vec<Cow<'static, str>>,
}

impl Output {
    pub(super) fn append(&mut self, other: &mut Self) {
        let Self { told, confirmations, effects, heard, seats, parted, closed, refusals } = other;
        self.told.append(told);
        self.confirmations.append(confirmations);
        self.effects.append(effects);
        self.heard.append(heard);
        self.seats.append(seats);
        self.parted.append(parted);
        self.closed.append(closed);
        self.refusals.append(refusals);
    }
}

/// An envelope for one session of one account.
#[derive(Debug, Clone, PartialEq)]
pub struct Told {
    /// Who receives it.
    pub account: AccountId,
    /// The session that it is meant for. A later session of the account does not get it.
    pub session: u32,
    /// An answer or an event, in MessagePack.
    pub envelope: Vec<u8>,
}

/// A seat has been taken or given up, so the host must route its player or bot anew.
#[derive(Debug, Clone, PartialEq)]
pub struct SeatChange {
    /// The room that has the seat.
    pub area: AreaId,
    /// The seat's unit id in that room.
    pub seat: UnitId,
    /// None for a bot.
    pub person: Option<Person>,
    /// That person's session, or 0 if they have never connected to the seat.
    pub session: u32,
    /// True if `person` now holds the seat, and false if they no longer do.
    pub taken: bool,
}
