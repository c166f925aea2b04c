//! What leaves a shard after a step, snapshots aside.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::{AccountId, AreaId, UnitId};

use super::{Effect, Person};

#[derive(Debug, Default, Resource)]
pub struct Output {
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

/// An envelope for one session of one account.
#[derive(Debug, Clone, PartialEq)]
pub struct Told {
    pub account: AccountId,
    pub session: u32,
    pub envelope: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SeatChange {
    pub area: AreaId,
    pub seat: UnitId,
    /// None for a bot.
    pub person: Option<Person>,
    pub taken: bool,
}
