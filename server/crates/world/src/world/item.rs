//! The only way into a room. The journal and replays hold these bytes as they are.

use pulsegate_base::result::MatchResult;
use pulsegate_wire::bytes::{Malformed, Reader, put_block, put_varint, put_wide_varint};
use pulsegate_wire::inputs::Packed;
use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::login::{MapOffer, ModeOffer};
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal, UnitId, decode, encode};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{HeroList, Lifetime, Person, RoomMessage, Spec};

/// One thing that reaches a room in a tick. A room's state is a deterministic function of its start and its items.
#[derive(Debug, Clone, PartialEq)]
pub enum Item<'a> {
    /// Its number is the seat's last plus `skipped` plus one. Its player was seeing the room `lag` ticks ago.
    Input {
        /// The seat whose player or bot gave it.
        seat: UnitId,
        /// How many of the seat's inputs before this one were never applied.
        skipped: u32,
        /// The controls, packed as the mode defines.
        controls: Packed,
        /// In ticks, for lag compensation.
        lag: u8,
    },
    /// An envelope whose header can be read.
    Request {
        /// The seat that asks, and gets the answer.
        seat: UnitId,
        /// The request in MessagePack. Its body has not been checked.
        envelope: &'a [u8],
    },
    /// Word from the host rather than from a seat.
    Note(Note),
}

/// What the host tells an area.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    /// An account's link has opened, or has come to this room.
    Connected {
        /// The account, its name and its session.
        who: Identity,
        /// A random number for this link, which the welcome carries and the client's hello must repeat.
        greeting: u32,
    },
    /// An account's link has closed. Its seat stays, marked as away.
    Disconnected {
        /// Whose link it was.
        account: AccountId,
        /// Whether the client left on purpose, rather than losing its link.
        quit: bool,
    },
    /// Another area's [`Effect::Send`](super::Effect::Send) has arrived.
    #[serde(rename = "letter")]
    RoomMessage {
        /// The area that sent it.
        from: AreaId,
        /// The number of the sender's effect, by which a repeat is ignored.
        sequence: u64,
        /// What it says.
        #[serde(rename = "letter")]
        message: RoomMessage,
    },
    /// This area's effect has been carried out.
    Answered {
        /// The number of the effect, which need not be sent again.
        sequence: u64,
    },
    /// The store has answered this area's [`Effect::Ask`](super::Effect::Ask), or cannot.
    Replied {
        /// The number of the effect that asked.
        sequence: u64,
        /// The answer in MessagePack, or why there is none.
        reply: Result<ByteBuf, Refusal>,
    },
    /// The last tick has made an [`Effect::Write`](super::Effect::Write). The area ignores this, and a recovery reads it.
    Wrote,
    /// The server has restarted. The state may be older than effects that already left, so new ones must be
    /// numbered above `sequence_floor`.
    Restored {
        /// No effect that has left the area has a higher number.
        sequence_floor: u64,
    },
    /// What has happened in the server at large. Most of it is for the lobby alone.
    News(News),
}

/// What the host tells the lobby.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    /// Areas below `next_area` that are not among `rooms` are gone.
    Booted {
        /// The modes of this build, with their maps, queues and heroes.
        offers: Vec<Offer>,
        /// The lowest id that a new room may take.
        next_area: AreaId,
        /// The rooms that have come through the restart.
        rooms: Vec<LiveRoom>,
    },
    /// With the reason, if it was voided.
    Gone {
        /// The room that no longer exists.
        area: AreaId,
        /// Why it was called off. `None` if it ended normally.
        voided: Option<String>,
    },
    /// A persistent room cannot go on. Its state is kept, but it does not run.
    Frozen {
        /// The room that has stopped.
        area: AreaId,
        /// Why, in words for players.
        reason: String,
    },
    /// Another machine holds the room, which may have gone back a little.
    Moved {
        /// The room that has moved.
        area: AreaId,
    },
    /// The server is winding down, so no new match should start.
    Draining {
        /// Why, in words for players.
        reason: String,
    },
    /// The game data has been edited.
    Offers(Vec<Offer>),
    /// The store has this result. After a crash it may be told twice.
    Saved(MatchResult),
    /// The meta game has changed what these players' profiles show.
    ProfilesChanged(Vec<AccountId>),
    /// Persistent rooms are told too.
    AccountDeleted(AccountId),
    /// An operator has kicked or banned the account.
    Expelled(AccountId),
    /// Whether the account is kept out of rated matches. With each new link it is not, until this says so.
    Probation {
        /// The connected account that this is about.
        account: AccountId,
        /// True to keep it out of rated matches.
        holds: bool,
    },
    /// Words from the operator, for everyone.
    Announcement(String),
    /// Each persistent mode should have its room, whether or not anyone comes.
    OpenWorlds,
}

/// What one mode lets players choose, under one version of its data.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// Its name, maps and queues, as clients are told them.
    pub mode: ModeOffer,
    /// Whether its rooms are matches or persistent.
    pub lifetime: Lifetime,
    /// What players pick from before a match. Empty if there is no pick.
    #[serde(default)]
    pub heroes: HeroList,
    /// The maps that only travellers reach, of which clients are not told.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inner_maps: Vec<MapOffer>,
}

impl Offer {
    /// Whether all its maps are inner ones, so that clients are not told of the mode.
    pub fn is_for_travellers_only(&self) -> bool {
        self.mode.maps.is_empty() && !self.inner_maps.is_empty()
    }

    /// The maps that players choose from, and then the inner ones.
    pub fn all_maps(&self) -> impl Iterator<Item = &MapOffer> + Clone {
        self.mode.maps.iter().chain(&self.inner_maps)
    }
}

/// A room that exists after a restart, against which the lobby reconciles its own records.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LiveRoom {
    /// The room's id.
    pub area: AreaId,
    /// What it was opened with.
    pub spec: Spec,
    /// Whether it has already ended, and only waits to be removed.
    pub closed: bool,
    /// The people who have a seat in it.
    pub people: Vec<Person>,
}

impl<'a> Item<'a> {
    /// Appends the item to `out`, in the form that the journal holds.
    #[inline]
    pub fn encode(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Input { seat, skipped, controls, lag } => {
                out.extend_from_slice(&[0, lag]);
                put_varint(out, seat);
                put_varint(out, skipped);
                put_wide_varint(out, controls);
            }
            Self::Request { seat, envelope } => {
                out.push(1);
                put_varint(out, seat);
                put_block(out, envelope);
            }
            Self::Note(ref note) => {
                out.push(2);
                put_block(out, &encode(note));
            }
        }
    }

    /// Reads the next item that [`Item::encode`] wrote. A request's envelope is borrowed, not copied.
    #[inline]
    pub fn decode(reader: &mut Reader<'a>) -> Result<Self, Malformed> {
        Ok(match reader.u8()? {
            0 => Self::Input {
                lag: reader.u8()?,
                seat: reader.varint()?,
                skipped: reader.varint()?,
                controls: reader.wide_varint()?,
            },
            1 => Self::Request { seat: reader.varint()?, envelope: reader.block()? },
            2 => Self::Note(decode(reader.block()?).map_err(|_| Malformed("note"))?),
            _ => return Err(Malformed("item")),
        })
    }
}

/// The items of each area that takes a tick. An area that is not listed stands still.
#[derive(Debug, Clone, Default)]
pub struct RoomPulses(pub Vec<u8>);

impl RoomPulses {
    /// Appends one room's encoded items for this tick.
    #[inline]
    pub fn push(&mut self, area: AreaId, items: &[u8]) {
        put_varint(&mut self.0, area);
        put_block(&mut self.0, items);
    }

    /// Ends at the first thing that cannot be read.
    pub fn parse(bytes: &[u8]) -> impl Iterator<Item = (AreaId, &[u8])> {
        let mut reader = Reader(bytes);
        std::iter::from_fn(move || Some((reader.varint().ok()?, reader.block().ok()?)))
    }
}
