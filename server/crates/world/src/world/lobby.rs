//! The calls and notices that only the lobby has. A game needs none of them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_base::call::{StoreCall, encode_call};
use pulsegate_wire::protocol::matches::Left;
use pulsegate_wire::protocol::{AccountId, AreaId, Command, Envelope, Refusal};
use serde::Serialize;

use super::app::registration;
pub use super::store_calls::on_reply;
use super::{Effect, Journey, News, Notice, ParcelId, Pending, Receipt, Request, Room, Seat};

/// What the lobby hears through [`on_lobby_notice`].
#[derive(Debug, Clone, PartialEq)]
pub enum LobbyNotice {
    /// What any mode hears.
    Common(Notice),
    /// A member's link has brought a new name, which their seat has by now.
    Renamed {
        /// The guest who has registered.
        account: AccountId,
    },
    /// A room has closed by itself.
    Closed {
        /// The room's id.
        area: AreaId,
        /// Whether it gave a result first.
        finished: bool,
    },
    /// A room has put a person on a team.
    Team {
        /// The drop-in room that says so.
        area: AreaId,
        /// The person who was placed.
        account: AccountId,
        /// Their team, from 0.
        team: u8,
    },
    /// A room has found that a person does not play.
    Idle {
        /// The drop-in room that wants the seat back.
        area: AreaId,
        /// The person who holds it.
        account: AccountId,
    },
    /// A room's mode has refused someone whom the lobby had seated there.
    NotAdmitted {
        /// The room that says so.
        area: AreaId,
        /// The person who has got no seat.
        account: AccountId,
        /// Why, in words for them.
        reason: String,
    },
    /// A match takes no more late joiners.
    BackfillOver {
        /// The room that says so.
        area: AreaId,
    },
    /// A room sends people elsewhere.
    Journey {
        /// The room that they leave.
        area: AreaId,
        /// The number of its message, which no other message of that room has.
        sequence: u64,
        /// Who goes where, with what.
        journey: Box<Journey>,
    },
    /// A room has answered the offer of a payload.
    Receipt {
        /// The room that it was offered to.
        area: AreaId,
        /// The payload.
        id: ParcelId,
        /// Which offer it answers.
        attempt: u32,
        /// What has become of it.
        receipt: Receipt,
    },
    /// From the host.
    News(News),
}

/// Like [`ModeApp::on_notice`](super::ModeApp::on_notice), whose systems run after these.
pub fn on_lobby_notice<M>(app: &mut App, system: impl IntoSystem<In<(Entity, LobbyNotice)>, (), M> + 'static) {
    let system = app.register_system(system);
    registration(app).reception.lobby_listeners.push(system);
}

/// Like [`ModeApp::handle_later`](super::ModeApp::handle_later), for a handler that may also give the reply at once.
pub fn handle_now_or_later<C: Command>(
    app: &mut App,
    handler: impl Fn(&mut World, Request<C>, Pending) -> Result<Option<C::Reply>, Refusal> + Send + Sync + 'static,
) {
    registration(app).reception.handlers.add_now_or_later(handler);
}

/// A room's ways out, on which the calls that games have are built.
pub trait LobbyRoom {
    /// Tells a person that they have left a room, and ends that room's snapshots to them.
    fn part(&mut self, seat: &Seat, from: AreaId, left: &Left);

    /// Like [`Room::tell`], for an event that was encoded once for many seats.
    fn send(&mut self, seat: &Seat, envelope: Vec<u8>);

    /// Carried out exactly once, whatever crashes.
    fn effect(&mut self, effect: Effect);

    /// Asks the store. The reply comes in a later tick, with `context`, to what [`on_reply`] has registered.
    fn ask<C: StoreCall>(&mut self, call: &C, context: &impl Serialize) {
        self.effect(Effect::Ask { question: encode_call(call, context).into(), writes: C::WRITES });
    }
}

impl LobbyRoom for Room {
    fn part(&mut self, seat: &Seat, from: AreaId, left: &Left) {
        self.send(seat, Envelope::event(from, left));
        self.parted.extend(seat.account().map(|account| (account, from)));
    }

    fn send(&mut self, seat: &Seat, envelope: Vec<u8>) {
        self.told.extend(seat.address(envelope));
    }

    fn effect(&mut self, effect: Effect) {
        self.outbox.push(effect);
    }
}
