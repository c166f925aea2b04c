//! Both ends of a journey. The script plays the lobby: it decides whether travellers get through.

use pulsegate_wire::protocol::{AccountId, AreaId, LOBBY, Refusal, decode, encode};
use serde_bytes::ByteBuf;

use super::Game;
use crate::world::{Destination, Item, Journey, Note, Parcel, ParcelId, Payload, Receipt, RoomMessage};

/// Stands for a room that is no part of the test.
const ELSEWHERE: AreaId = AreaId::MAX;

/// A player whom a room has sent away, from [`Game::departures`].
#[derive(Debug, Clone, PartialEq)]
pub struct Departure<P> {
    /// Their number.
    pub player: u32,
    /// Where they are to go.
    pub to: Destination,
    /// What they take along.
    pub payload: P,
}

impl Game {
    /// Those with this payload who wait for [`Game::travel_to`] or [`Game::turn_back`].
    pub fn departures<P: Payload>(&self) -> Vec<Departure<P>> {
        let mut departures = Vec::new();
        for Journey { to, travellers, .. } in self.journeys.iter().filter(|journey| journey.kind == P::NAME) {
            departures.extend(travellers.iter().map(|(account, payload)| Departure {
                player: account - 1,
                to: to.clone(),
                payload: decode(payload).expect("a payload can be read as it was written"),
            }));
        }
        departures
    }

    /// Moves all who have set out for the other game's map there, and runs a tick of both. Panics if nobody has, or if
    /// its mode cannot take their payload.
    #[track_caller]
    pub fn travel_to(&mut self, other: &mut Self) {
        let spec = other.shard.room(other.area).expect("the room").spec();
        let is_for_it = |journey: &mut Journey| (&journey.to.mode, &journey.to.map) == (&spec.mode, &spec.map);
        let journeys: Vec<Journey> = self.journeys.extract_if(.., is_for_it).collect();
        assert!(!journeys.is_empty(), "nobody has set out for the map {} of {}", spec.map, spec.mode);
        for (account, _) in journeys.iter().flat_map(|journey| &journey.travellers) {
            self.leave(account - 1);
        }
        self.run_ticks(1);
        other.deliver(journeys, ELSEWHERE, None);
    }

    /// Refuses all who have set out, as a full destination would, and runs the tick in which they get their payloads.
    #[track_caller]
    pub fn turn_back(&mut self, why: Refusal) -> &mut Self {
        let journeys = std::mem::take(&mut self.journeys);
        assert!(!journeys.is_empty(), "nobody has set out");
        self.deliver(journeys, self.area, Some(why))
    }

    /// Brings a player from a map of this game's own mode, and runs the tick in which they arrive.
    #[track_caller]
    pub fn arrive<P: Payload>(&mut self, player: u32, from_map: &str, payload: &P) -> &mut Self {
        let from_mode = self.shard.room(self.area).expect("the room").spec().mode.clone();
        let (to, travellers) = (Destination::default(), vec![(player + 1, encode(payload).into())]);
        let journey = Journey { from_mode, from_map: from_map.into(), to, kind: P::NAME.into(), travellers };
        self.deliver(vec![journey], ELSEWHERE, None)
    }

    #[track_caller]
    fn deliver(&mut self, journeys: Vec<Journey>, from: AreaId, refusal: Option<Refusal>) -> &mut Self {
        let mut parcels = Vec::new();
        for Journey { from_mode, from_map, kind, travellers, .. } in journeys {
            self.last_number += 1;
            let like = Parcel { from_mode, from_map, kind, refusal: refusal.clone(), ..Parcel::default() };
            let sequence = self.last_number.into();
            parcels.extend(travellers.into_iter().map(|(account, payload): (AccountId, ByteBuf)| Parcel {
                id: ParcelId { account, from, sequence },
                payload,
                ..like.clone()
            }));
        }
        self.last_number += 1;
        let (sequence, message) = (self.last_number.into(), RoomMessage::Parcels(parcels.clone()));
        self.item(&Item::Note(Note::RoomMessage { from: LOBBY, sequence, message }));
        for Parcel { id, .. } in &parcels {
            if self.roster.iter().all(|person| person.account != id.account) {
                self.join(id.account - 1);
            }
        }
        self.run_ticks(1);
        let receipts = std::mem::take(&mut self.receipts);
        for Parcel { id, kind, .. } in parcels {
            assert!(
                receipts.contains(&(id, Receipt::Taken)),
                "the room has not taken the payload `{kind}`. It must be open, and its mode must call `app.on_arrival`."
            );
        }
        self
    }
}
