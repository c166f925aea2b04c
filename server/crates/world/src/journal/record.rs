//! What one frame of the journal says.

use std::borrow::Cow;
use std::collections::BTreeMap;

use pulsegate_data::Files;
use pulsegate_wire::protocol::AreaId;
use pulsegate_wire::unpack::unpack;
use serde::{Deserialize, Serialize};

use super::frames::Magic;
use super::{LogSpan, Placement, Ticks};

pub const SEGMENT: Magic = Magic { bytes: b"PGJOURNL", name: "journal segment" };

const PULSE_TAG: u8 = 0;
const ENTRY_TAG: u8 = 1;

#[expect(clippy::large_enum_variant, reason = "a record lives only while it is written or read")]
pub enum Record<'a> {
    /// `rooms` is a [`RoomPulses`](crate::world::RoomPulses). Numbers count up within a segment.
    Pulse {
        number: u32,
        rooms: &'a [u8],
    },
    Entry(Entry<'a>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "an entry lives only while it is written or read")]
pub enum Entry<'a> {
    /// Comes before the first span of its segment that uses it.
    Data {
        version: u64,
        files: Cow<'a, Files>,
    },
    /// Later pulses extend it.
    #[serde(rename = "stretch")]
    LogSpan(Cow<'a, LogSpan>),
    /// Follows a span for every live area, so that from here on the segment stands alone.
    Opened(Opening),
    /// Each area with its tick and hash.
    Hashes(Cow<'a, [(AreaId, u32, u64)]>),
    Gone(AreaId),
    Store(StoreMark),
    Placed(AreaId, Placement),
    /// Of a persistent room that runs on another machine.
    Ticks(AreaId, Cow<'a, Ticks>),
}

/// How far the database had come. One that is found to be short of this has lost writes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StoreMark {
    /// How many transactions it had committed.
    pub commits: u64,
    /// The highest id of an account or a guild.
    pub last_id: u32,
}

/// What a segment says at its start, so that it can be read without the ones before.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    /// The areas that existed when the segment began.
    pub live: Vec<AreaId>,
    /// No area from this one on has ever been opened.
    pub next_area: AreaId,
    /// In a cluster, those of the live areas.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub placements: BTreeMap<AreaId, Placement>,
}

impl<'a> Record<'a> {
    pub fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Pulse { number, rooms } => {
                out.push(PULSE_TAG);
                out.extend_from_slice(&number.to_le_bytes());
                out.extend_from_slice(rooms);
            }
            Self::Entry(entry) => {
                out.push(ENTRY_TAG);
                rmp_serde::encode::write_named(out, entry).expect("entries serialize");
            }
        }
    }

    pub fn decode(payload: &'a [u8]) -> Option<Self> {
        match payload.split_first()? {
            (&PULSE_TAG, rest) => {
                let (number, rooms) = rest.split_first_chunk()?;
                Some(Self::Pulse { number: u32::from_le_bytes(*number), rooms })
            }
            (&ENTRY_TAG, rest) => unpack(rest).ok().map(Self::Entry),
            _ => None,
        }
    }
}
