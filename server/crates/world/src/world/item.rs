//! The only way into a room. The journal and replays hold these bytes as they are.

use pulsegate_base::result::MatchResult;
use pulsegate_wire::bytes::{Malformed, Reader, put_block, put_varint};
use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::login::ModeOffer;
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal, UnitId, decode, encode};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{HeroList, Lifetime, Person, RoomMessage, Spec};

#[derive(Debug, Clone, PartialEq)]
pub enum Item<'a> {
    /// Its number is the seat's last plus `skipped` plus one. Its player was seeing the room `lag` ticks ago.
    Input {
        seat: UnitId,
        skipped: u32,
        controls: u32,
        lag: u8,
    },
    /// An envelope whose header can be read.
    Request {
        seat: UnitId,
        envelope: &'a [u8],
    },
    Note(Note),
}

/// What the host tells an area.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    Connected {
        who: Identity,
        greeting: u32,
    },
    Disconnected {
        account: AccountId,
        quit: bool,
    },
    #[serde(rename = "letter")]
    RoomMessage {
        from: AreaId,
        sequence: u64,
        #[serde(rename = "letter")]
        message: RoomMessage,
    },
    /// This area's effect has been carried out.
    Answered {
        sequence: u64,
    },
    /// The store has answered this area's [`Effect::Ask`](super::Effect::Ask), or cannot.
    Replied {
        sequence: u64,
        reply: Result<ByteBuf, Refusal>,
    },
    /// The server has restarted. The state may be older than effects that already left, so new ones must be
    /// numbered above `sequence_floor`.
    Restored {
        sequence_floor: u64,
    },
    News(News),
}

/// What the host tells the lobby.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    /// Areas below `next_area` that are not among `rooms` are gone.
    Booted {
        offers: Vec<Offer>,
        next_area: AreaId,
        rooms: Vec<LiveRoom>,
    },
    /// With the reason, if it was voided.
    Gone {
        area: AreaId,
        voided: Option<String>,
    },
    Frozen {
        area: AreaId,
        reason: String,
    },
    /// Another machine holds the room, which may have gone back a little.
    Moved {
        area: AreaId,
    },
    Draining {
        reason: String,
    },
    /// The game data has been edited.
    Offers(Vec<Offer>),
    /// The store has this result. After a crash it may be told twice.
    Saved(MatchResult),
    /// Persistent rooms are told too.
    AccountDeleted(AccountId),
    /// An operator has kicked or banned the account.
    Expelled(AccountId),
    /// Whether the account is kept out of rated matches. With each new link it is not, until this says so.
    Probation {
        account: AccountId,
        holds: bool,
    },
    /// Words from the operator, for everyone.
    Announcement(String),
    /// Each persistent mode should have its room, whether or not anyone comes.
    OpenWorlds,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub mode: ModeOffer,
    pub lifetime: Lifetime,
    #[serde(default)]
    pub heroes: HeroList,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LiveRoom {
    pub area: AreaId,
    pub spec: Spec,
    pub closed: bool,
    pub people: Vec<Person>,
}

impl<'a> Item<'a> {
    #[inline]
    pub fn encode(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Input { seat, skipped, controls, lag } => {
                out.extend_from_slice(&[0, lag]);
                for value in [seat, skipped, controls] {
                    put_varint(out, value);
                }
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

    #[inline]
    pub fn decode(reader: &mut Reader<'a>) -> Result<Self, Malformed> {
        Ok(match reader.u8()? {
            0 => Self::Input {
                lag: reader.u8()?,
                seat: reader.varint()?,
                skipped: reader.varint()?,
                controls: reader.varint()?,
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
