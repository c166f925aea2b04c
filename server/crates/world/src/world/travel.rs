//! Sending people to other rooms, each with a payload.
//!
//! A payload is in one place at a time: the sender's outbox, the lobby, or the room that has taken it. The lobby moves
//! the seats, and hands each payload to the room in which its person then sits.

use pulsegate_wire::protocol::{AccountId, AreaId, LOBBY, Refusal, encode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Effect, Room, RoomMessage, Seat};

/// The most that one traveller's payload may take, as MessagePack.
pub const PAYLOAD_BYTES_MAX: usize = 4096;
/// The most people that may travel together.
pub const TRAVELLERS_MAX: usize = 64;

/// What a person takes to another room. Both modes register it with [`ModeApp::on_arrival`](super::ModeApp::on_arrival).
///
/// One may be on its way during an upgrade, so give new fields defaults.
pub trait Payload: Serialize + DeserializeOwned + 'static {
    /// Tells it from other payloads. It must never change.
    const NAME: &'static str;
}

/// Where travellers go: a map of a mode that has no queues.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Destination {
    /// The [`Mode::NAME`](super::Mode::NAME) of its game.
    pub mode: String,
    /// One of that mode's maps, or of its [inner maps](super::Mode::inner_maps).
    pub map: String,
    /// Whether a room opens for these travellers alone.
    pub instance: bool,
}

impl Destination {
    /// A persistent mode's one room on this map, or else a public room with seats for all. It opens if need be.
    pub fn shared(mode: impl Into<String>, map: impl Into<String>) -> Self {
        Self { mode: mode.into(), map: map.into(), instance: false }
    }

    /// A new room that nobody else can enter. It closes when its last person has gone.
    pub fn instance(mode: impl Into<String>, map: impl Into<String>) -> Self {
        Self { instance: true, ..Self::shared(mode, map) }
    }
}

/// People who set out together, as a room tells the lobby.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Journey {
    /// The mode of the room that they leave, which the lobby may no longer list.
    pub from_mode: String,
    /// That room's map.
    pub from_map: String,
    /// Where they go.
    pub to: Destination,
    /// The [`Payload::NAME`] of what they carry.
    pub kind: String,
    /// Each with a payload, in MessagePack.
    pub travellers: Vec<(AccountId, ByteBuf)>,
}

/// Names one traveller's payload for as long as it is on its way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ParcelId {
    /// Whose it is.
    pub account: AccountId,
    /// The room that sent it.
    pub from: AreaId,
    /// The number of the room message that it came in.
    pub sequence: u64,
}

/// One traveller's payload, as the lobby holds it and offers it to a room.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Parcel {
    /// Whose it is, and where it came from.
    pub id: ParcelId,
    /// Counts the stays for which it has been offered. A room answers each attempt once.
    pub attempt: u32,
    /// The mode of the room that sent it.
    pub from_mode: String,
    /// That room's map.
    pub from_map: String,
    /// Its [`Payload::NAME`].
    pub kind: String,
    /// In MessagePack.
    pub payload: ByteBuf,
    /// Why it is offered to another room than its destination.
    pub refusal: Option<Refusal>,
    /// Whether its person has lost their seat there since, so that the lobby wants it back.
    pub recalled: bool,
}

/// What a room has done with a [`Parcel`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Receipt {
    /// It is part of the room's state now.
    Taken,
    /// It was recalled first.
    Returned,
    /// The mode has no system for this payload, or cannot decode it.
    Unreadable,
}

impl Room {
    /// Sends a person to another room. Once this has succeeded the payload is on its way, so take what it stands for
    /// off the seat. It comes to [`on_arrival`](super::ModeApp::on_arrival) exactly once: there, or here if the
    /// destination has no place for them. Until then the seat's inputs are dropped and its requests refused.
    ///
    /// Refuses a bot, a person who is travelling already, and a payload past [`PAYLOAD_BYTES_MAX`].
    pub fn travel<P: Payload>(&mut self, seat: &Seat, to: Destination, payload: &P) -> Result<(), Refusal> {
        self.travel_together([(seat, payload)], to)
    }

    /// Like [`Room::travel`], for up to [`TRAVELLERS_MAX`] people who all get seats in one room, or are all turned back.
    pub fn travel_together<'a, P: Payload>(
        &mut self,
        travellers: impl IntoIterator<Item = (&'a Seat, &'a P)>,
        to: Destination,
    ) -> Result<(), Refusal> {
        let travellers = travellers.into_iter().map(|(seat, payload)| (seat.account(), encode(payload)));
        self.depart(travellers.collect(), to, P::NAME)
    }

    /// Whether a seat's person has been sent away, and has neither lost the seat nor been turned back yet.
    #[inline]
    pub fn is_travelling(&self, seat: &Seat) -> bool {
        seat.account().is_some_and(|account| self.traffic.departing.contains(&account))
    }

    fn depart(
        &mut self,
        people: Vec<(Option<AccountId>, Vec<u8>)>,
        to: Destination,
        kind: &str,
    ) -> Result<(), Refusal> {
        if !(1..=TRAVELLERS_MAX).contains(&people.len()) {
            return Err(Refusal::new(Refusal::NOT_ALLOWED, format!("From 1 to {TRAVELLERS_MAX} can travel together.")));
        }
        let mut travellers: Vec<(AccountId, ByteBuf)> = Vec::new();
        for (account, payload) in people {
            let account = account.ok_or(Refusal::new(Refusal::NOT_ALLOWED, "A bot cannot leave its room."))?;
            if self.traffic.departing.contains(&account) || travellers.iter().any(|(other, _)| *other == account) {
                return Err(on_the_way());
            }
            if payload.len() > PAYLOAD_BYTES_MAX {
                let reason = format!("That is too much to take along: {} bytes of {PAYLOAD_BYTES_MAX}.", payload.len());
                return Err(Refusal::new(Refusal::TOO_BIG, reason));
            }
            travellers.push((account, payload.into()));
        }
        self.traffic.departing.extend(travellers.iter().map(|(account, _)| *account));
        let (from_mode, from_map) = (self.spec().mode.clone(), self.spec().map.clone());
        let message =
            RoomMessage::Journey(Box::new(Journey { from_mode, from_map, to, kind: kind.into(), travellers }));
        self.outbox.push_before_closing(Effect::Send { to: LOBBY, message });
        Ok(())
    }
}

pub(super) fn on_the_way() -> Refusal {
    Refusal::new(Refusal::BUSY, "You are on your way to another room.")
}
