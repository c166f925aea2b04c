//! Requests: each handled once, in order, and always answered.

use std::collections::{BTreeMap, VecDeque};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemId;
use pulsegate_wire::protocol::{
    AccountId, AreaId, Command, Envelope, Header, REQUESTS_IN_FLIGHT_MAX, Refusal, UnitId, decode,
};
use pulsegate_wire::schema::Message;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::travel::on_the_way;
use super::{Output, Person, Room, Seat, SeatChange, Told, Units};

/// Longer answers are not remembered. They come from reading, which a client can simply do again.
const REMEMBERED_ANSWER_BYTES_MAX: usize = 512;
/// Past this, the earliest make way. A client repeats a request within seconds of its return.
const LEAVERS_MAX: usize = 1024;

/// The input of a handler registered with [`ModeApp::handle`](super::ModeApp::handle).
#[derive(Debug)]
pub struct Request<C> {
    /// The room's entity, which has its [`Room`], its [`Units`] and the mode's setup.
    pub room: Entity,
    /// The entity of the [`Seat`] that asks.
    pub seat: Entity,
    /// What the client sent. It has been decoded, but its values are the handler's to check.
    pub command: C,
}

/// What a seat's session has asked so far, so that a request that is sent again is answered, not carried out.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Requests {
    last: u32,
    answers: VecDeque<(u32, ByteBuf)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    put_off: Vec<Pending>,
}

/// The last request of each who has left a room. One who comes back gets a new seat, and may still repeat a request
/// whose answer was lost.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Leavers(VecDeque<Leaver>);

#[derive(Debug, Serialize, Deserialize)]
struct Leaver {
    account: AccountId,
    session: u32,
    last: u32,
}

impl Leavers {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Call it while the seat is still its person's.
    pub fn note(world: &mut World, room: Entity, seat: Entity) {
        let (holder, requests) = world.entity(seat).components::<(&Seat, &Requests)>();
        let Some(account) = holder.account().filter(|_| requests.last > 0) else { return };
        let leaver = Leaver { account, session: holder.session, last: requests.last };
        let leavers = &mut world.get_mut::<Room>(room).expect("a room").into_inner().leavers.0;
        leavers.push_back(leaver);
        leavers.drain(..leavers.len().saturating_sub(LEAVERS_MAX));
    }

    /// What a seat starts with when this session first connects to it.
    pub fn take(&mut self, account: AccountId, session: u32) -> Requests {
        let earlier = self.0.iter().position(|leaver| leaver.account == account).and_then(|at| self.0.remove(at));
        let last = earlier.filter(|leaver| leaver.session == session).map_or(0, |leaver| leaver.last);
        Requests { last, ..Requests::default() }
    }
}

/// A request that is answered in a later tick, through [`Room::answer`]. Keep it in saved state until then.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pending {
    /// Who waits for the answer.
    pub account: AccountId,
    session: u32,
    module: u8,
    command: String,
    id: u32,
}

impl Pending {
    /// `None` for a bot.
    fn of<T>(seat: &Seat, header: &Envelope<T>) -> Option<Self> {
        let (module, command, id) = (header.module, header.command.to_string(), header.id);
        Some(Self { account: seat.account()?, session: seat.session, module, command, id })
    }

    pub(super) fn header(&self, area: AreaId) -> Envelope<'_, ()> {
        Envelope { module: self.module, area, command: self.command.as_str().into(), message: (), id: self.id }
    }

    /// A session that has since been replaced gets nothing.
    fn deliver(self, world: &mut World, room: Entity, answer: Vec<u8>) {
        let Some(seat) = world.get::<Units>(room).and_then(|units| units.seat_of(self.account)) else { return };
        if world.get::<Seat>(seat).is_some_and(|seat| seat.session == self.session) {
            world.get_mut::<Requests>(seat).expect("a seat has requests").remember(self.id, &answer);
            send(world, room, seat, answer);
        }
    }
}

/// Gives the encoded answer, or [`PUT_OFF`].
type Handler = Box<dyn Fn(&mut World, Request<&[u8]>) -> Result<Vec<u8>, Refusal> + Send + Sync>;

/// Stands for the answer to a request that is still [`Pending`].
const PUT_OFF: Vec<u8> = Vec::new();

pub(super) type AnswersNow<C> = SystemId<In<Request<C>>, Result<<C as Command>::Reply, Refusal>>;
pub(super) type AnswersLater<C> = SystemId<In<(Request<C>, Pending)>, Result<(), Refusal>>;

/// One mode's handlers, by module and command.
#[derive(Default)]
pub(super) struct Handlers(BTreeMap<u8, BTreeMap<&'static str, (Handler, Message)>>);

impl Handlers {
    pub fn add<C: Command>(&mut self, system: AnswersNow<C>) {
        self.insert::<C>(move |world, request, header| {
            let reply = world.run_system_with(system, request).expect("a handler can run")?;
            Ok(header.answer(Ok(reply)))
        });
    }

    pub fn add_later<C: Command>(&mut self, system: AnswersLater<C>) {
        self.add_now_or_later(move |world, request, pending| {
            world.run_system_with(system, (request, pending)).expect("a handler can run").map(|()| None)
        });
    }

    /// `handler` gives `None` if it has put the answer off.
    pub fn add_now_or_later<C: Command>(
        &mut self,
        handler: impl Fn(&mut World, Request<C>, Pending) -> Result<Option<C::Reply>, Refusal> + Send + Sync + 'static,
    ) {
        self.insert::<C>(move |world, request, header| {
            let seat = world.get::<Seat>(request.seat).expect("a seat");
            let pending = Pending::of(seat, &header)
                .ok_or(Refusal::new(Refusal::UNKNOWN_COMMAND, "Only people can ask this."))?;
            Ok(handler(world, request, pending)?.map_or(PUT_OFF, |reply| header.answer(Ok(reply))))
        });
    }

    fn insert<C: Command>(
        &mut self,
        run: impl Fn(&mut World, Request<C>, Envelope<()>) -> Result<Vec<u8>, Refusal> + Send + Sync + 'static,
    ) {
        let handler = move |world: &mut World, Request { room, seat, command }: Request<&[u8]>| {
            let Envelope { module, area, command, message, id } = decode::<Envelope<C>>(command)?;
            run(world, Request { room, seat, command: message }, Envelope { module, area, command, message: (), id })
        };
        let replaced =
            self.0.entry(C::MODULE).or_default().insert(C::NAME, (Box::new(handler), Message::request::<C>()));
        assert!(replaced.is_none(), "{} has two handlers", C::NAME);
    }

    pub fn requests(&self) -> Vec<Message> {
        self.0.values().flat_map(BTreeMap::values).map(|(_, request)| *request).collect()
    }

    pub fn handle(&self, world: &mut World, room: Entity, seat: Entity, envelope: &[u8]) {
        let header: Header = decode(envelope).expect("the host has read the header");
        let request = Request { room, seat, command: envelope };
        // A seat's bot numbers nothing and gets no answers.
        if header.id == 0 {
            _ = self.carry_out(world, &header, request);
            return;
        }
        let requests = world.get::<Requests>(seat).expect("a seat has requests");
        let answer = if header.id > requests.last {
            let answer = self.carry_out(world, &header, request).unwrap_or_else(|why| refuse(world, &header, why));
            let holder = world.get::<Seat>(seat).expect("a handler leaves its seat in place");
            let put_off = if answer == PUT_OFF { Pending::of(holder, &header) } else { None };
            let mut requests = world.get_mut::<Requests>(seat).expect("a seat has requests");
            requests.remember(header.id, &answer);
            requests.put_off.extend(put_off);
            answer
        } else if let Some((_, answer)) = requests.answers.iter().find(|(id, _)| *id == header.id) {
            answer.to_vec()
        } else {
            let reason = "A request with this number came before, and its answer is no longer known.";
            refuse(world, &header, Refusal::new(Refusal::OUTCOME_UNKNOWN, reason))
        };
        if answer != PUT_OFF {
            send(world, room, seat, answer);
        }
    }

    fn carry_out(&self, world: &mut World, header: &Header, request: Request<&[u8]>) -> Result<Vec<u8>, Refusal> {
        let handler = self.0.get(&header.module).and_then(|commands| commands.get(&*header.command));
        let closed = world.get::<Room>(request.room).is_some_and(Room::is_closed);
        let (room, account) = (request.room, world.get::<Seat>(request.seat).and_then(Seat::account));
        let state = world.get::<Room>(room).expect("a room");
        let is_travelling = account.is_some_and(|account| state.traffic.departing.contains(&account));
        let note_act = |world: &mut World| world.get_mut::<Room>(room).expect("a room").note_act(account, None);
        match handler {
            _ if closed => Err(Refusal::new(Refusal::NOT_IN_ROOM, "That room has closed.")),
            _ if is_travelling => Err(on_the_way()),
            Some((handler, _)) => handler(world, request).inspect(|_| note_act(world)),
            None => Err(Refusal::new(Refusal::UNKNOWN_COMMAND, "This area has no such command.")),
        }
    }
}

/// For a request whose seat an earlier item of this tick has taken away, as can happen after a pause. Left unanswered,
/// it would hold up all that its client sends later.
pub(super) fn refuse_unseated(world: &mut World, room: Entity, seat: UnitId, envelope: &[u8]) {
    let header: Header = decode(envelope).expect("the host has read the header");
    let envelope = refuse(world, &header, Refusal::new(Refusal::NOT_IN_ROOM, "You have no seat in that room."));
    let (area, output) = (world.get::<Room>(room).expect("a room").area(), world.resource_mut::<Output>().into_inner());
    let last_holder = output.seats.iter().rfind(|change| (change.area, change.seat) == (area, seat));
    if let Some(&SeatChange { person: Some(Person { account, .. }), session, .. }) = last_holder {
        output.told.push(Told { account, session, envelope });
    }
}

/// For a seat that its person is about to lose: sends the answers that are ready, and refuses what is still put off.
pub(super) fn answer_leaver(world: &mut World, room: Entity, seat: Entity) {
    deliver_late_answers(world, room);
    let area = world.get::<Room>(room).expect("a room").area();
    let reason = "You left the room, or it closed, before it answered.";
    for pending in std::mem::take(&mut world.get_mut::<Requests>(seat).expect("a seat has requests").put_off) {
        let answer = pending.header(area).refuse(Refusal::new(Refusal::OUTCOME_UNKNOWN, reason));
        pending.deliver(world, room, answer);
    }
}

pub(super) fn deliver_late_answers(world: &mut World, room: Entity) {
    let mut state = world.get_mut::<Room>(room).expect("a room");
    for (pending, answer) in std::mem::take(&mut state.bypass_change_detection().late_answers) {
        pending.deliver(world, room, answer);
    }
}

fn send(world: &mut World, room: Entity, seat: Entity, answer: Vec<u8>) {
    let told = world.get::<Seat>(seat).expect("a handler leaves its seat in place").address(answer);
    world.get_mut::<Room>(room).expect("a room").told.extend(told);
}

fn refuse(world: &mut World, header: &Header, refusal: Refusal) -> Vec<u8> {
    world.resource_mut::<Output>().refusals.push(refusal.code.clone());
    header.refuse(refusal)
}

impl Requests {
    fn remember(&mut self, id: u32, answer: &[u8]) {
        self.last = self.last.max(id);
        // A client sends a request only once those this far behind it are answered.
        let is_kept = |old: u32| old != id && self.last - old < REQUESTS_IN_FLIGHT_MAX as u32;
        self.answers.retain(|(old, _)| is_kept(*old));
        self.put_off.retain(|old| is_kept(old.id));
        if answer.len() <= REMEMBERED_ANSWER_BYTES_MAX {
            self.answers.push_back((id, ByteBuf::from(answer)));
        }
    }
}
