//! A finished match in one self-contained file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use pulsegate_data::Files;
use pulsegate_wire::bytes::Reader;
use pulsegate_wire::protocol::matches::Listing;
use pulsegate_wire::protocol::{AccountId, encode};
use pulsegate_wire::unpack::unpack;
use serde::{Deserialize, Serialize};

use super::frames::{Magic, Salt};
use super::{FileError, LogSpan};
use crate::world::{Item, Note, Person, Privacy, RoomMessage, Slot};

const REPLAY: Magic = Magic { bytes: b"PGREPLAY", name: "replay" };
const COMPRESSION_LEVEL: i32 = 1;

/// All that it takes to run a match again deterministically, under the rules version that recorded it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// What a list of replays needs, readable without unpacking the rest.
    pub summary: Summary,
    /// The game data that its checkpoints name, by version.
    pub data: BTreeMap<u64, Files>,
    /// The first begins with the room's spec and seed.
    pub spans: Vec<LogSpan>,
}

/// Stands uncompressed at the start of the file, for lists.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// What players see of it in a list: the mode, the map, the length and the names.
    pub listing: Listing,
    /// The last tick worth watching.
    pub last_tick: u32,
    /// Whether it was played out, abandoned or voided.
    pub ending: Ending,
    /// Of its players, first those whom the listing names and in that order. Format 1 has none.
    #[serde(default)]
    pub accounts: Vec<AccountId>,
    /// Who may watch it beside its players. `None` for a public match.
    #[serde(default)]
    pub private: Option<Privacy>,
}

/// Why a recorded match stopped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It was played to a result.
    Finished,
    /// Everyone left.
    Abandoned,
    /// With the reason.
    Voided(String),
}

impl Replay {
    /// The most that a replay holds, packed or unpacked. An hour of ten tanks is 8 MB unpacked.
    pub const BYTES_MAX: u64 = 256 << 20;
    /// A summary ends within this many bytes of the file's start.
    pub const SUMMARY_BYTES_MAX: u64 = 16 << 10;

    /// Everyone who has had a seat, under each name that they had.
    pub fn people(&self) -> Vec<Person> {
        let lineup = self.spans.iter().take(1).flat_map(|span| &span.checkpoint.spec.lineup);
        let mut people: BTreeSet<Person> = lineup.filter_map(Slot::person).collect();
        for (_, items) in self.spans.iter().flat_map(LogSpan::ticks) {
            let mut reader = Reader(items);
            while let Ok(item) = Item::decode(&mut reader) {
                match item {
                    Item::Note(Note::RoomMessage { message: RoomMessage::Roster(roster), .. }) => people.extend(roster),
                    Item::Note(Note::Connected { who, .. }) => {
                        _ = people.insert(Person { account: who.id, name: who.name })
                    }
                    _ => {}
                }
            }
        }
        people.into_iter().collect()
    }

    /// The bytes of a `.replay` file, checksummed and compressed with zstd.
    pub fn encode(&self) -> Vec<u8> {
        let mut file = Vec::new();
        REPLAY.put_head(Salt::default(), &mut file);
        Salt::default().put_frame(&mut file, |out| out.extend(encode(&self.summary)));
        let body = zstd::bulk::compress(&encode(&(&self.data, &self.spans)), COMPRESSION_LEVEL);
        Salt::default().put_frame(&mut file, |out| out.extend(body.expect("compressing in memory")));
        file
    }

    /// Reads a whole `.replay` file and checks its checksums. It does not run the match.
    pub fn decode(file: &[u8]) -> Result<Self, FileError> {
        let damaged = |what: &dyn std::fmt::Display| FileError::Damaged(what.to_string());
        let frames: Result<Vec<_>, _> = REPLAY.frames(file)?.collect();
        let body = match frames.as_deref() {
            Ok([_, body]) => *body,
            Err(damage) if !damage.torn => return Err(damaged(&"a checksum does not match")),
            _ => return Err(damaged(&"it is cut short, or has bytes after its end")),
        };
        let mut unpacked = Vec::new();
        zstd::Decoder::new(body)?.take(Self::BYTES_MAX).read_to_end(&mut unpacked)?;
        let (data, spans): (_, Vec<_>) = unpack(&unpacked).map_err(|error| damaged(&error))?;
        if spans.is_empty() {
            return Err(damaged(&"it has no checkpoint"));
        }
        Ok(Self { summary: Summary::decode(file)?, data, spans })
    }
}

impl Summary {
    /// Needs only the start of the file.
    pub fn decode(file: &[u8]) -> Result<Self, FileError> {
        let frame = REPLAY.frames(file)?.next().and_then(Result::ok);
        let summary = frame.and_then(|frame| unpack(frame).ok());
        summary.ok_or_else(|| FileError::Damaged("its summary cannot be read".into()))
    }
}
