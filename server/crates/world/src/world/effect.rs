//! What an area asks of the world outside it.

use std::collections::BTreeMap;

use pulsegate_base::result::MatchResult;
use pulsegate_meta::FromRoom;
use pulsegate_wire::protocol::{AccountId, AreaId};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Journey, Parcel, ParcelId, Receipt, Slot, Spec};

/// Work that the host does for an area, since game logic does no I/O. A recovery may deliver one again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Opens a room. Only the lobby asks for this.
    Open {
        /// The new room's id, which the lobby chooses.
        area: AreaId,
        /// Its mode, map and lineup.
        spec: Spec,
    },
    /// Passes a message between the lobby and a room.
    Send {
        /// The area that receives it, in a later tick.
        to: AreaId,
        /// What it is told.
        #[serde(rename = "letter")]
        message: RoomMessage,
    },
    /// Stores a match's result. Idempotent: a room's result counts once.
    Save(MatchResult),
    /// A question for the store. One that `writes` waits for the journal's sync, and is carried out once.
    Ask {
        /// The query, in MessagePack.
        question: ByteBuf,
        /// Whether it changes the database.
        writes: bool,
    },
    /// A room's write to players' data. It waits for the journal's sync, and is tried until it has been carried out.
    Write(FromRoom),
}

/// What the lobby and a room tell each other.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoomMessage {
    /// Everyone who should have a seat. A whole list, so that the newest one mends whatever a recovery lost.
    Roster(Vec<Person>),
    /// The places of those in the next roster who have come by backfill.
    Joiners(Vec<Slot>),
    /// Those of a public drop-in room's next roster who are in a party together.
    Parties(Vec<Vec<AccountId>>),
    /// The match takes no more late joiners.
    BackfillOver,
    /// The room has closed by itself.
    Closed {
        /// Whether it gave a result first.
        finished: bool,
    },
    /// A drop-in room has put a person on a team, which the lobby needs for team chat.
    Team {
        /// The person who was placed.
        account: AccountId,
        /// Their team, from 0.
        team: u8,
    },
    /// A drop-in room wants a person's seat back.
    Idle {
        /// The person who does not play.
        account: AccountId,
    },
    /// The mode has not admitted someone of the roster.
    NotAdmitted {
        /// The person who has got no seat.
        account: AccountId,
        /// Why, in words for them.
        reason: String,
    },
    /// A room sends people elsewhere. Their payloads are the lobby's from now on.
    Journey(Box<Journey>),
    /// Every payload that the lobby has offered to a room and has no receipt for. It comes before a roster.
    Parcels(Vec<Parcel>),
    /// A room's answer to one of those.
    Receipt {
        /// The payload that it is about.
        id: ParcelId,
        /// The [`Parcel::attempt`] that it answers.
        attempt: u32,
        /// What has become of it.
        receipt: Receipt,
    },
}

impl RoomMessage {
    /// Whether a payload changes hands by it, so that neither side may forget it.
    pub fn moves_payload(&self) -> bool {
        matches!(self, Self::Journey(_) | Self::Receipt { .. })
    }
}

/// A human player, as a roster names them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Person {
    /// The id that identifies them across sessions and rooms.
    pub account: AccountId,
    /// The name that other players see.
    pub name: String,
}

/// Effects stay here until they are answered, so that a restored area sends them again.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Outbox {
    last_sequence: u64,
    unanswered: BTreeMap<u64, Effect>,
    /// The newest room message taken from each area, so that a repeated one is not taken twice.
    heard: BTreeMap<AreaId, u64>,
    #[serde(skip)]
    sent_through: u64,
}

impl Outbox {
    pub fn push(&mut self, effect: Effect) {
        self.last_sequence += 1;
        self.unanswered.insert(self.last_sequence, effect);
    }

    /// The lobby takes a room's people off its list when it hears of the close, so that must come last.
    pub fn push_before_closing(&mut self, effect: Effect) {
        let is_closing =
            |_: &u64, effect: &mut Effect| matches!(effect, Effect::Send { message: RoomMessage::Closed { .. }, .. });
        let closing = self.unanswered.extract_if(.., is_closing).next();
        self.push(effect);
        closing.into_iter().for_each(|(_, closing)| self.push(closing));
    }

    pub fn answer(&mut self, sequence: u64) -> Option<Effect> {
        self.unanswered.remove(&sequence)
    }

    /// How many effects are unanswered, and the lowest sequence number that one of them or the next has.
    pub fn backlog(&self) -> (usize, u64) {
        (self.unanswered.len(), self.unanswered.keys().next().map_or(self.last_sequence + 1, |oldest| *oldest))
    }

    pub fn is_empty(&self) -> bool {
        self.unanswered.is_empty()
    }

    pub fn skip_to(&mut self, sequence: u64) {
        self.last_sequence = self.last_sequence.max(sequence);
    }

    /// Whether this room message is new.
    pub fn hear(&mut self, from: AreaId, sequence: u64) -> bool {
        let newest = self.heard.entry(from).or_default();
        sequence > std::mem::replace(newest, sequence.max(*newest))
    }

    /// Drops what concerns areas that are gone for good.
    pub fn forget(&mut self, is_gone: impl Fn(AreaId) -> bool) {
        self.heard.retain(|area, _| !is_gone(*area));
        self.unanswered.retain(|_, effect| !matches!(effect, Effect::Send { to, .. } if is_gone(*to)));
    }

    /// The effects that have not left since this state was loaded.
    pub fn take_unsent(&mut self) -> impl Iterator<Item = (u64, Effect)> {
        let from = std::mem::replace(&mut self.sent_through, self.last_sequence) + 1;
        self.unanswered.range(from..).map(|(sequence, effect)| (*sequence, effect.clone()))
    }
}
