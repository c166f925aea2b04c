//! A room's own entity: its tick, its random stream, its unit ids and its way out.

use bevy_ecs::prelude::*;
use pulsegate_base::result::{MatchResult, RollCall};
use pulsegate_wire::protocol::{AccountId, AreaId, Envelope, Event, LOBBY, Refusal, UnitId, encode};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::admission::Newcomers;
use super::arrivals::Traffic;
use super::attendance::{Attendance, Moment};
use super::backfill::Backfill;
use super::departed::Departed;
use super::effect::Outbox;
use super::inputs::Inputs;
use super::leaving::KeptStats;
use super::lobby::LobbyRoom;
use super::random::{Drawn, RoomRng};
use super::request::Leavers;
use super::{Effect, Effort, Lifetime, Output, Pending, RoomMessage, Seat, Spec, Told, Unit, Units};

/// The start of a room's random stream. It is recorded, so that a replay rolls the same numbers.
pub type Seed = [u8; 32];

/// The component on a room's own entity, through which rules read the tick and inputs, roll dice and end the match.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Room {
    area: AreaId,
    spec: Spec,
    pub(super) tick_rate: u32,
    pub(crate) tick: u32,
    last_unit: UnitId,
    #[serde(with = "hex")]
    seed: Seed,
    rolls: u64,
    #[serde(skip_serializing_if = "Drawn::is_unused")]
    drawn: Drawn,
    finished: bool,
    closed: bool,
    /// Those of the lineup who have left for good.
    pub(super) escaped: Vec<AccountId>,
    #[serde(skip_serializing_if = "KeptStats::is_empty")]
    pub(super) kept_stats: KeptStats,
    pub(super) attendance: Attendance,
    #[serde(skip_serializing_if = "Backfill::is_unused")]
    pub(super) backfill: Backfill,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) parties: Vec<Vec<AccountId>>,
    pub(super) departed: Departed,
    #[serde(skip_serializing_if = "Leavers::is_empty")]
    pub(super) leavers: Leavers,
    pub(super) outbox: Outbox,
    #[serde(skip_serializing_if = "Newcomers::is_empty")]
    pub(super) newcomers: Newcomers,
    #[serde(skip_serializing_if = "Traffic::is_empty")]
    pub(super) traffic: Traffic,
    #[serde(skip)]
    pub(super) entity: Option<Entity>,
    #[serde(skip)]
    pub(crate) older_rules: Option<u32>,
    #[serde(skip)]
    pub(super) inputs: Inputs,
    #[serde(skip)]
    pub(super) told: Vec<Told>,
    #[serde(skip)]
    pub(super) late_answers: Vec<(Pending, Vec<u8>)>,
    #[serde(skip)]
    pub(super) parted: Vec<(AccountId, AreaId)>,
}

impl Room {
    pub(super) fn new(area: AreaId, spec: Spec, tick_rate: u32, seed: Seed) -> Self {
        Self { area, spec, tick_rate, seed, ..Self::default() }
    }

    /// The room's id on this server, to which clients address their requests.
    pub fn area(&self) -> AreaId {
        self.area
    }

    /// The room's own entity. It differs after a restore, so never save it.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.entity.expect("a loaded room")
    }

    /// The mode, map and lineup that it was opened with.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Ticks a second. The operator chooses it, so convert times with [`Room::ticks`].
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// While a recovery or a replay runs inputs that another build recorded: that build's [`Mode::RULES`](super::Mode::RULES).
    pub fn older_rules(&self) -> Option<u32> {
        self.older_rules
    }

    /// How many of its ticks make this many seconds.
    pub fn ticks(&self, seconds: impl Into<u32>) -> u32 {
        seconds.into().saturating_mul(self.tick_rate)
    }

    /// The room's own tick, 1 during its first.
    #[inline]
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// A number from 0 up to but not including `bound`, from the room's own stream.
    pub fn roll(&mut self, bound: u32) -> u32 {
        let mut stream = ChaCha8Rng::from_seed(self.seed);
        stream.set_stream(self.rolls);
        self.rolls += 1;
        stream.random_range(0..bound)
    }

    /// The room's random stream as a [`rand::Rng`], for ranges, floats and shuffles. It is apart from the stream of
    /// [`Room::roll`], and costs far less for each number.
    #[inline]
    pub fn rng(&mut self) -> RoomRng<'_> {
        self.drawn.rng(&self.seed)
    }

    /// The next unit of this room, to be spawned by the caller.
    pub fn new_unit(&mut self) -> Unit {
        self.last_unit = self.last_unit.checked_add(1).expect("a room runs out of ticks before ids");
        Unit { room: self.entity(), id: self.last_unit }
    }

    /// Spawns a unit at once. The lobby never ends, so after the last id these begin again with the free ones.
    pub fn spawn_in(world: &mut World, room: Entity, bundle: impl Bundle) -> Entity {
        let unit = Self::free_unit(world, room);
        world.spawn((unit, bundle)).id()
    }

    pub(super) fn free_unit(world: &mut World, room: Entity) -> Unit {
        loop {
            let mut own = world.get_mut::<Self>(room).expect("a room");
            // The highest id is left out, so that every id has a next one to search from.
            own.last_unit %= UnitId::MAX - 1;
            let unit = own.new_unit();
            if world.get::<Units>(room).expect("a room").get(unit.id).is_none() {
                return unit;
            }
        }
    }

    /// Spawns an entity in this room, with the next [`Unit`] id. Only units are saved and replicated.
    pub fn spawn(&mut self, commands: &mut Commands, bundle: impl Bundle) -> Entity {
        commands.spawn((self.new_unit(), bundle)).id()
    }

    /// Sends an event to a seat's person, who misses it if away.
    pub fn tell<E: Event>(&mut self, seat: &Seat, event: &E) {
        self.send(seat, Envelope::event(self.area, event));
    }

    /// Answers a request that a handler registered with [`ModeApp::handle_later`](super::ModeApp::handle_later)
    /// has put off. `R` must be that command's reply.
    pub fn answer<R: Serialize>(&mut self, pending: Pending, result: Result<R, Refusal>) {
        let answer = pending.header(self.area).answer(result);
        self.late_answers.push((pending, answer));
    }

    /// For a public drop-in room, as it seats someone: whether these two came as a party, and would like one team.
    pub fn came_together(&self, one: &Seat, other: &Seat) -> bool {
        let has = |party: &[AccountId], seat: &Seat| seat.account().is_some_and(|account| party.contains(&account));
        self.parties.iter().any(|party| has(party, one) && has(party, other))
    }

    /// For a drop-in room: tells the lobby a person's team, so that they have team chat.
    pub fn declare_team(&mut self, seat: &Seat, team: u8) {
        if let Some(account) = seat.account() {
            self.effect(Effect::Send { to: LOBBY, message: RoomMessage::Team { account, team } });
        }
    }

    /// For a drop-in room: tells the lobby that a person does not play, so that it frees the seat for another.
    pub fn declare_idle(&mut self, seat: &Seat) {
        if let Some(account) = seat.account() {
            self.effect(Effect::Send { to: LOBBY, message: RoomMessage::Idle { account } });
        }
    }

    /// Asks which of these accounts are deleted, since word of a deletion is lost in a crash or while the room is frozen.
    /// Any that are come in a later tick, as a [`Notice::AccountsDeleted`](super::Notice::AccountsDeleted).
    pub fn check_accounts(&mut self, accounts: impl IntoIterator<Item = AccountId>) {
        let question = encode(&RollCall { accounts: accounts.into_iter().collect() }).into();
        self.effect(Effect::Ask { question, writes: false });
    }

    /// Sets what it takes to have really played this match. Call it when the room opens.
    pub fn require(&mut self, effort: Effort) {
        self.attendance.required = effort;
    }

    /// A seat has done what the game is about, such as hurting an enemy. See [`Effort::deed`].
    pub fn note_deed(&mut self, seat: &Seat) {
        seat.account().into_iter().for_each(|account| self.attendance.note_deed(account));
    }

    /// An input with its controls, or else an order that the mode has accepted.
    #[inline]
    pub(super) fn note_act(&mut self, account: Option<AccountId>, controls: Option<u32>) {
        self.attendance.note(account, controls, Moment(self.tick, self.tick_rate));
    }

    #[inline]
    pub(super) fn call_the_roll(&mut self) {
        if let Some(question) = self.departed.roll_call(self.tick, self.tick_rate).filter(|_| !self.closed) {
            self.effect(Effect::Ask { question: encode(&question).into(), writes: false });
        }
    }

    /// Records the match's result, filling in what the room knows: all who have had a seat in a made match are listed,
    /// with the stats that `result` gives for them, and those who did not really play are marked. A team whose people
    /// have all left comes last. Panics if it already has a result.
    pub fn finish(&mut self, mut result: MatchResult) {
        assert!(!std::mem::replace(&mut self.finished, true), "a match has one result");
        self.stop_backfill();
        self.judge(&mut result);
        let Spec { mode, map, rated, private, .. } = self.spec.clone();
        let (seconds, private) = (self.tick / self.tick_rate, private.is_some());
        self.effect(Effect::Save(MatchResult { area: self.area, mode, map, seconds, rated, private, ..result }));
    }

    /// Whether [`Room::finish`] has recorded a result. The rules go on running until the room closes.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Ends the room with this tick. Its rules never run again.
    pub fn close(&mut self) {
        if !std::mem::replace(&mut self.closed, true) {
            self.effect(Effect::Send { to: LOBBY, message: RoomMessage::Closed { finished: self.finished } });
        }
    }

    /// Whether [`Room::close`] has been called, so that no later tick runs its rules.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub(super) fn hand_over(&mut self, lifetime: Lifetime, output: &mut Output) {
        let told = if lifetime == Lifetime::Persistent { &mut output.confirmations } else { &mut output.told };
        told.append(&mut self.told);
        output.parted.append(&mut self.parted);
        output.effects.extend(self.outbox.take_unsent().map(|(sequence, effect)| (self.area, sequence, effect)));
        if self.closed {
            output.closed.push((self.area, self.outbox.is_empty()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_the_last_id_units_get_the_free_ones() {
        let mut world = World::new();
        let room = world.spawn(Units::default()).id();
        world.entity_mut(room).insert(Room { entity: Some(room), last_unit: UnitId::MAX - 2, ..Room::default() });
        world.spawn(Unit { room, id: 2 });
        let units = [(); 3].map(|()| Room::spawn_in(&mut world, room, ()));
        assert_eq!(units.map(|unit| world.get::<Unit>(unit).unwrap().id), [UnitId::MAX - 1, 1, 3]);
    }
}
