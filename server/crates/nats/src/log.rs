//! One subject of the stream as a log of records, to which only one writer at a time can append.
//!
//! Each message is appended with the expected last sequence of its subject, and names that sequence. So a log is read
//! backwards, by sequence, at a cost that does not grow with the other logs. A record takes as many messages as the
//! server's limit on their size requires.

use std::time::Duration;

use anyhow::Context;
use pulsegate_host::cluster::{LobbyKey, NodeId};
use pulsegate_wire::protocol::{AreaId, encode};
use pulsegate_wire::unpack::unpack;
use pulsegate_world::journal::Replay;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::machine::Machine;
use super::parts::{compress, decompress, part_bytes};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Only a change of owner.
    Claim,
    /// Pieces, none of them a span.
    Ticks,
    /// Pieces from which the room can go on.
    Checkpoint,
    /// A replay, or game data. Nothing follows it.
    End,
}

#[derive(Serialize, Deserialize)]
struct Frame {
    owner: NodeId,
    #[serde(default)]
    term: u64,
    previous: u64,
    kind: Kind,
    /// From 1.
    part: usize,
    parts: usize,
    bytes: ByteBuf,
}

/// The default is the lobby, or whoever shares game data.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Writer {
    pub node: NodeId,
    /// Under which the lobby has given it the room. 0 if either is of an older build.
    pub term: u64,
}

impl Writer {
    /// Whether the room is the other's, if that wrote last. One of an earlier term can, after NATS has lost a claim.
    pub fn yields_to(self, other: Self) -> bool {
        other.term > self.term || (other.term == 0 && other.node != self.node)
    }
}

/// A log's last message.
pub struct Head {
    pub writer: Writer,
    pub has_ended: bool,
    pub age: Duration,
}

#[derive(Clone)]
pub struct Log {
    machine: Machine,
    subject: String,
    pub writer: Writer,
    /// The last sequence that it has seen or written, or 0.
    pub sequence: u64,
}

impl Log {
    pub fn of_room(machine: &Machine, lobby: LobbyKey, area: AreaId, writer: Writer) -> Self {
        Self { machine: machine.clone(), subject: format!("{}.room.{area}", lobby.name()), writer, sequence: 0 }
    }

    pub fn of_data(machine: &Machine, lobby: LobbyKey, version: u64) -> Self {
        let subject = format!("{}.data.{version:016x}", lobby.name());
        Self { machine: machine.clone(), subject, writer: Writer::default(), sequence: 0 }
    }

    /// Goes to the end, whoever has written that.
    pub async fn seek_head(&mut self) -> anyhow::Result<Option<Head>> {
        let last = self.machine.bus.last(&self.subject).await?;
        self.sequence = last.as_ref().map_or(0, |message| message.sequence);
        let Some(message) = last else { return Ok(None) };
        let Frame { owner, term, kind, part, parts, .. } = self.frame(&message.payload)?;
        Ok(Some(Head {
            writer: Writer { node: owner, term },
            has_ended: kind == Kind::End && part == parts,
            age: message.age,
        }))
    }

    /// Fails if anyone else has appended. After any failure, some of the record or all of it may be there.
    pub async fn append(&mut self, kind: Kind, record: &[u8]) -> anyhow::Result<()> {
        let (packed, part_bytes) = (compress(record), part_bytes(self.machine.bus.message_bytes_max()));
        let Writer { node: owner, term } = self.writer;
        let (board, parts) = (&self.machine.board, packed.len().div_ceil(part_bytes));
        for (part, bytes) in (1..).zip(packed.chunks(part_bytes)) {
            let frame = Frame { owner, term, previous: self.sequence, kind, part, parts, bytes: bytes.to_vec().into() };
            let payload = encode(&frame);
            let payload_bytes = payload.len() as u64;
            let stored = self.machine.bus.append(&self.subject, payload, self.sequence).await;
            self.sequence = stored.inspect_err(|_| _ = board.failed_appends.inc())?;
            board.appends.inc();
            board.appended_bytes.inc_by(payload_bytes);
        }
        Ok(())
    }

    /// The whole records, oldest first, from the newest that `is_enough` accepts by its kind and age.
    pub async fn read(&self, is_enough: impl Fn(Kind, Duration) -> bool) -> anyhow::Result<Vec<(Kind, Vec<u8>)>> {
        let (mut records, mut later_parts, mut sequence, mut total_bytes) = (Vec::new(), Vec::new(), self.sequence, 0);
        while sequence > 0 && total_bytes < Replay::BYTES_MAX {
            // Older messages may have expired, or have been lost with NATS's files.
            let Some(message) = self.machine.bus.at(&self.subject, sequence).await? else { break };
            let Frame { previous, kind, part, parts, bytes, .. } = self.frame(&message.payload)?;
            sequence = previous.min(sequence - 1);
            if part + later_parts.len() != parts {
                // Its writer did not get to the end of this record.
                continue;
            }
            later_parts.push(bytes);
            if part == 1 {
                let record = decompress(&later_parts.drain(..).rev().flatten().collect::<Vec<u8>>())?;
                total_bytes += record.len() as u64;
                records.push((kind, record));
                if is_enough(kind, message.age) {
                    break;
                }
            }
        }
        records.reverse();
        Ok(records)
    }

    /// The record that ends it, if there is one.
    pub async fn read_end(&mut self) -> anyhow::Result<Option<Vec<u8>>> {
        if !self.seek_head().await?.is_some_and(|head| head.has_ended) {
            return Ok(None);
        }
        Ok(self.read(|kind, _| kind == Kind::End).await?.pop().map(|(_, record)| record))
    }

    pub async fn purge(self) {
        if let Err(error) = self.machine.bus.purge(&self.subject).await {
            tracing::warn!("{} stays in JetStream until it expires: {error}", self.subject);
        }
    }

    fn frame(&self, payload: &[u8]) -> anyhow::Result<Frame> {
        unpack(payload).with_context(|| format!("a message on {} is not Pulsegate's", self.subject))
    }
}
