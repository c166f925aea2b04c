//! How the lobby's systems reach its entities.
//!
//! One request can end a ticket, change a party and spawn a select, and its next step must see the last. So these
//! systems take the whole world, through a [`LobbyWorld`], and not queries with deferred commands.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_base::call::StoreCall;
use pulsegate_wire::protocol::{AccountId, Command, Envelope, Event, LOBBY, Refusal};
use pulsegate_world::world::lobby::{LobbyNotice, LobbyRoom, on_lobby_notice, on_reply};
use pulsegate_world::world::{ModeApp, Pending, Request, Room, RoomWorld, Seat};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::index::Index;
use super::{Hall, Rules};

pub struct LobbyWorld<'w> {
    pub world: &'w mut World,
    pub hall: Entity,
}

type ReplyListener<Call, Context> = fn(&mut LobbyWorld, Call, Context, Result<<Call as StoreCall>::Reply, Refusal>);

/// The lobby's forms of [`ModeApp`]'s calls. A handler is given the account that asks.
pub trait LobbyApp {
    fn serve<C: Command>(
        &mut self,
        handler: fn(&mut LobbyWorld, AccountId, C) -> Result<C::Reply, Refusal>,
    ) -> &mut Self;

    /// For a request that the store answers: the handler gives the call, whose reply goes to [`LobbyApp::answer`].
    fn refer<C: Command, Call: StoreCall>(
        &mut self,
        handler: fn(&mut LobbyWorld, AccountId, C) -> Result<Call, Refusal>,
    ) -> &mut Self;

    /// Answers each request that was referred as a `Call`, with what `finish` makes of the store's reply.
    fn answer<Call: StoreCall, Reply: Serialize + 'static>(
        &mut self,
        finish: fn(&mut LobbyWorld, AccountId, Call, Call::Reply) -> Result<Reply, Refusal>,
    ) -> &mut Self;

    /// Takes the replies to a call that the lobby makes of its own accord, each with the context that it was given.
    fn on_reply<Call: StoreCall, Context: DeserializeOwned + 'static>(
        &mut self,
        listener: ReplyListener<Call, Context>,
    ) -> &mut Self;

    fn listen(&mut self, listener: fn(&mut LobbyWorld, LobbyNotice)) -> &mut Self;
}

impl LobbyApp for App {
    fn serve<C: Command>(
        &mut self,
        handler: fn(&mut LobbyWorld, AccountId, C) -> Result<C::Reply, Refusal>,
    ) -> &mut Self {
        self.handle(move |In(request): In<Request<C>>, world: &mut World| -> Result<C::Reply, Refusal> {
            let mut lobby = LobbyWorld { world, hall: request.room };
            let account = lobby.account(request.seat);
            handler(&mut lobby, account, request.command)
        })
    }

    fn refer<C: Command, Call: StoreCall>(
        &mut self,
        handler: fn(&mut LobbyWorld, AccountId, C) -> Result<Call, Refusal>,
    ) -> &mut Self {
        self.handle_later(
            move |In((request, pending)): In<(Request<C>, Pending)>, world: &mut World| -> Result<(), Refusal> {
                let mut lobby = LobbyWorld { world, hall: request.room };
                lobby.pace_request(pending.account)?;
                let call = handler(&mut lobby, pending.account, request.command)?;
                lobby.room_mut().ask(&call, &pending);
                Ok(())
            },
        )
    }

    fn answer<Call: StoreCall, Reply: Serialize + 'static>(
        &mut self,
        finish: fn(&mut LobbyWorld, AccountId, Call, Call::Reply) -> Result<Reply, Refusal>,
    ) -> &mut Self {
        on_reply(self, move |world, hall, call, pending: Pending, reply| {
            let mut lobby = LobbyWorld { world, hall };
            let answer = reply.and_then(|reply| finish(&mut lobby, pending.account, call, reply));
            lobby.room_mut().answer(pending, answer);
        });
        self
    }

    fn on_reply<Call: StoreCall, Context: DeserializeOwned + 'static>(
        &mut self,
        listener: ReplyListener<Call, Context>,
    ) -> &mut Self {
        on_reply(self, move |world, hall, call, context, reply| {
            listener(&mut LobbyWorld { world, hall }, call, context, reply);
        });
        self
    }

    fn listen(&mut self, listener: fn(&mut LobbyWorld, LobbyNotice)) -> &mut Self {
        on_lobby_notice(self, move |In((hall, notice)): In<(Entity, LobbyNotice)>, world: &mut World| {
            listener(&mut LobbyWorld { world, hall }, notice);
        });
        self
    }
}

type Halls = QueryState<Entity, With<Hall>>;

/// A system that runs `rule` in each tick that the lobby takes.
pub fn each_tick(rule: impl Fn(&mut LobbyWorld)) -> impl FnMut(&mut World, &mut Halls) {
    move |world, halls| {
        if let Ok(hall) = halls.single(world) {
            rule(&mut LobbyWorld { world, hall });
        }
    }
}

impl RoomWorld for LobbyWorld<'_> {
    fn scope(&self) -> (&World, Entity) {
        (self.world, self.hall)
    }

    fn world_mut(&mut self) -> &mut World {
        self.world
    }
}

impl LobbyWorld<'_> {
    pub fn index(&self) -> &Index {
        self.of(self.hall)
    }

    pub fn rules(&self) -> Arc<Rules> {
        self.of::<Hall>(self.hall).0.clone()
    }

    pub fn tick(&self) -> u32 {
        self.room().tick()
    }

    pub fn tick_in(&self, seconds: u32) -> u32 {
        self.tick() + seconds * self.room().tick_rate()
    }

    pub fn seconds_until(&self, tick: u32) -> u32 {
        tick.saturating_sub(self.tick()).div_ceil(self.room().tick_rate())
    }

    pub fn seconds_since(&self, tick: u32) -> u32 {
        (self.tick() - tick) / self.room().tick_rate()
    }

    pub fn begins_a_second(&self) -> bool {
        self.tick().is_multiple_of(self.room().tick_rate())
    }

    /// The entity of an account that is online, or was a moment ago.
    pub fn member(&self, account: AccountId) -> Option<Entity> {
        self.units().seat_of(account)
    }

    /// A component of [`LobbyWorld::member`].
    pub fn of_member<T: Component>(&self, account: AccountId) -> Option<&T> {
        self.get(self.member(account)?)
    }

    pub fn account(&self, member: Entity) -> AccountId {
        self.of::<Seat>(member).account().expect("the lobby seats only people")
    }

    pub fn name(&self, account: AccountId) -> String {
        self.of_member::<Seat>(account).map(|seat| seat.name.clone()).unwrap_or_default()
    }

    /// Those without a link miss it.
    pub fn tell<E: Event>(&mut self, accounts: impl IntoIterator<Item = AccountId>, event: &E) {
        let mut envelope = None;
        for account in accounts {
            if self.is_online(account) {
                let envelope = envelope.get_or_insert_with(|| Envelope::event(LOBBY, event)).clone();
                self.with_seat(account, |room, seat| room.send(seat, envelope));
            }
        }
    }

    pub fn with_seat(&mut self, account: AccountId, send: impl FnOnce(&mut Room, &Seat)) {
        if let Some(member) = self.member(account) {
            let [mut hall, member] = self.world.entity_mut([self.hall, member]);
            send(&mut hall.get_mut().expect("the lobby's room"), member.get().expect("a member's seat"));
        }
    }
}
