//! Taking the payloads that the lobby offers to a room, each at most once however often it is offered.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemId;
use pulsegate_wire::protocol::{AccountId, LOBBY, Refusal, decode};
use serde::{Deserialize, Serialize};

use super::lobby::LobbyRoom;
use super::receive::{Reception, room_mut, units};
use super::{Effect, Parcel, ParcelId, Payload, Receipt, RoomMessage};

/// The input of a system registered with [`ModeApp::on_arrival`](super::ModeApp::on_arrival).
#[derive(Debug)]
pub struct Arrival<P> {
    /// The room's entity.
    pub room: Entity,
    /// The traveller's seat, for which [`Notice::Seated`](super::Notice::Seated) has come.
    pub seat: Entity,
    /// The mode of the room that sent them.
    pub from_mode: String,
    /// That room's map, as to choose the door at which they appear.
    pub from_map: String,
    /// What they have brought. It exists nowhere else now.
    pub payload: P,
    /// `None` at their destination. Otherwise why they have not reached it, in words for the player.
    pub turned_back: Option<Refusal>,
}

/// A room's part in journeys that are not over.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Traffic {
    /// Those who have been sent away, and still have their seats.
    pub departing: BTreeSet<AccountId>,
    /// For people who are about to be seated.
    awaited: Vec<Parcel>,
    /// The attempts that have been answered, for as long as the lobby may repeat them.
    answered: BTreeSet<(ParcelId, u32)>,
}

impl Traffic {
    pub fn is_empty(&self) -> bool {
        self.departing.is_empty() && self.awaited.is_empty() && self.answered.is_empty()
    }
}

type Unpacked = Box<dyn FnOnce(&mut World)>;
type Unpacker = Box<dyn Fn(&Parcel, Entity, Entity) -> Option<Unpacked> + Send + Sync>;

/// One mode's systems for arrivals, by [`Payload::NAME`].
#[derive(Default)]
pub(super) struct Unpackers(BTreeMap<&'static str, Unpacker>);

impl Unpackers {
    pub fn add<P: Payload>(&mut self, system: SystemId<In<Arrival<P>>>) {
        let unpack = move |parcel: &Parcel, room, seat| -> Option<Unpacked> {
            let (payload, turned_back) = (decode(&parcel.payload).ok()?, parcel.refusal.clone());
            let (from_mode, from_map) = (parcel.from_mode.clone(), parcel.from_map.clone());
            let arrival = Arrival { room, seat, from_mode, from_map, payload, turned_back };
            Some(Box::new(move |world| world.run_system_with(system, arrival).expect("an arrival's system can run")))
        };
        assert!(self.0.insert(P::NAME, Box::new(unpack)).is_none(), "the payload {} has two systems", P::NAME);
    }
}

impl Reception {
    /// `parcels` are all that the lobby has offered to this room and has no receipt for.
    pub(super) fn take_parcels(&self, world: &mut World, room: Entity, mut parcels: Vec<Parcel>) {
        let traffic = &mut room_mut(world, room).into_inner().traffic;
        let offered: BTreeSet<_> = parcels.iter().map(|parcel| (parcel.id, parcel.attempt)).collect();
        traffic.answered.retain(|attempt| offered.contains(attempt));
        parcels.retain(|parcel| !traffic.answered.contains(&(parcel.id, parcel.attempt)));
        traffic.awaited = parcels;
        self.unpack_parcels(world, room);
    }

    /// Those whose people have a seat by now.
    pub(super) fn unpack_parcels(&self, world: &mut World, room: Entity) {
        if room_mut(world, room).traffic.awaited.is_empty() {
            return;
        }
        for parcel in std::mem::take(&mut room_mut(world, room).traffic.awaited) {
            let seat = units(world, room).seat_of(parcel.id.account).filter(|_| !parcel.recalled);
            let mut state = room_mut(world, room);
            // The lobby takes back what a closed room has not answered.
            if state.is_closed() {
                return;
            }
            let unpacked = seat.and_then(|seat| self.unpackers.0.get(&*parcel.kind)?(&parcel, room, seat));
            let receipt = match (&unpacked, seat) {
                (Some(_), _) => Receipt::Taken,
                (None, Some(_)) => Receipt::Unreadable,
                (None, None) if parcel.recalled => Receipt::Returned,
                (None, None) => {
                    state.traffic.awaited.push(parcel);
                    continue;
                }
            };
            let Parcel { id, attempt, kind, .. } = parcel;
            if receipt == Receipt::Unreadable {
                tracing::error!("{} cannot take the payload `{kind}`, so the lobby keeps it", state.spec().mode);
            }
            if id.from == state.area() && seat.is_some() {
                state.traffic.departing.remove(&id.account);
            }
            state.traffic.answered.insert((id, attempt));
            // First, since the system may send the payload on or close the room.
            state.effect(Effect::Send { to: LOBBY, message: RoomMessage::Receipt { id, attempt, receipt } });
            unpacked.into_iter().for_each(|run| run(world));
        }
    }
}
