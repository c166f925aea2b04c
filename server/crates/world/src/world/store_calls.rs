//! A room's writes to players' data, and the replies to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_base::call::{StoreCall, decode_call, encode_call, name_of_call};
use pulsegate_meta::limits::{ROOM_MESSAGE_BYTES_MAX, ROOM_WRITES_WAITING_MAX};
use pulsegate_meta::{Admit, FromRoom, RoomInfo};
use pulsegate_wire::protocol::{Refusal, decode};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_bytes::ByteBuf;

use super::lobby::LobbyRoom;
use super::receive::{Reception, room_mut};
use super::{Effect, Room, Spec};

/// The input of a system registered with [`OnWritten::on_written`].
pub struct Written<C: StoreCall> {
    /// The room's entity.
    pub room: Entity,
    /// What it gave to [`Room::write`].
    pub effect: C,
    /// What the handler has made of it. After a refusal, nothing has changed.
    pub reply: Result<C::Reply, Refusal>,
}

/// For use in [`Mode::plugin`](super::Mode::plugin).
pub trait OnWritten {
    /// Runs a system for each [`Room::write`] of a `C`, a few ticks later, once it is on the disk or has been refused.
    /// A room that has closed hears nothing.
    fn on_written<C: StoreCall, M>(&mut self, system: impl IntoSystem<In<Written<C>>, (), M> + 'static) -> &mut Self;
}

impl OnWritten for App {
    fn on_written<C: StoreCall, M>(&mut self, system: impl IntoSystem<In<Written<C>>, (), M> + 'static) -> &mut Self {
        let system = self.register_system(system);
        on_reply(self, move |world, room, effect, IgnoredAny, reply| {
            world.run_system_with(system, Written { room, effect, reply }).expect("a listener can run");
        });
        self
    }
}

/// Takes a room's entity, its encoded call and the store's encoded reply.
type Listener = Arc<dyn Fn(&mut World, Entity, &[u8], Result<ByteBuf, Refusal>) + Send + Sync>;

/// By the name of the call, which is unique within a build.
#[derive(Default, Resource)]
struct Listeners(BTreeMap<&'static str, Listener>);

/// Has `listener` take each reply to a `C`, with the room's entity, the call and the context that it was sent with.
pub fn on_reply<C: StoreCall, Context: DeserializeOwned>(
    app: &mut App,
    listener: impl Fn(&mut World, Entity, C, Context, Result<C::Reply, Refusal>) + Send + Sync + 'static,
) {
    let listener = move |world: &mut World, room, call: &[u8], reply: Result<ByteBuf, Refusal>| {
        // An older build may have sent it in a form that this one does not read.
        if let Ok((call, context)) = decode_call(call) {
            listener(world, room, call, context, reply.and_then(|reply| decode(&reply)));
        }
    };
    let replaced = app.world_mut().get_resource_or_init::<Listeners>().0.insert(C::NAME, Arc::new(listener));
    assert!(replaced.is_none(), "two systems take the replies to {}", C::NAME);
}

impl Room {
    /// Has [`Meta::on_effect`](pulsegate_meta::Meta::on_effect)'s handler carry this out, exactly once, whatever
    /// crashes and even if the room closes. [`OnWritten::on_written`] hears the reply.
    ///
    /// Refuses, and sends nothing, if the effect is too big or the store has fallen far behind.
    pub fn write<C: StoreCall>(&mut self, effect: &C) -> Result<(), Refusal> {
        let call = self.encode_write(effect);
        if call.len() > ROOM_MESSAGE_BYTES_MAX {
            let reason = format!("An effect may have at most {ROOM_MESSAGE_BYTES_MAX} bytes.");
            return Err(Refusal::new(Refusal::TOO_BIG, reason));
        } else if self.outbox.backlog().0 >= ROOM_WRITES_WAITING_MAX {
            return Err(Refusal::new(Refusal::UNAVAILABLE, "The server cannot save this now. Try again shortly."));
        }
        self.send_write(call);
        Ok(())
    }

    pub(super) fn encode_write<C: StoreCall>(&self, effect: &C) -> Vec<u8> {
        let mut info = room_info(self.spec());
        info.area = Some(self.area());
        encode_call(effect, &info)
    }

    pub(super) fn send_write(&mut self, call: Vec<u8>) {
        self.effect(Effect::Write(FromRoom { call: call.into(), settled: self.outbox.backlog().1 }));
    }
}

/// What handlers are told of a room that is to open like this.
pub fn room_info(spec: &Spec) -> RoomInfo {
    let mut info = RoomInfo::new(&spec.mode, &spec.map);
    (info.practice, info.private) = (spec.practice, spec.private.is_some());
    info
}

impl Reception {
    pub(super) fn take_reply(&self, world: &mut World, room: Entity, call: &[u8], reply: Result<ByteBuf, Refusal>) {
        let Some(name) = name_of_call(call).filter(|_| !room_mut(world, room).is_closed()) else { return };
        if name == Admit::NAME {
            let (Admit { account }, IgnoredAny) = decode_call(call).expect("the room's own call");
            self.take_admission(world, room, account, reply.and_then(|reply| decode(&reply)));
        } else if let Some(listener) = world.get_resource::<Listeners>().and_then(|all| all.0.get(&*name).cloned()) {
            listener(world, room, call, reply);
        }
    }
}
