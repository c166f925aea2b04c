//! One subject of the stream as a log of records, to which only one writer at a time can append.
//!
//! Each message is appended with the expected last sequence of its subject, and names that sequence. So a log is read
//! backwards, by sequence, at a cost that does not grow with the other logs. A record takes as many messages as the
//! server's limit on their size requires.

use std::io::Read;
use std::time::Duration;

use anyhow::Context;
use pulsegate_host::cluster::{LobbyKey, NodeId};
use pulsegate_wire::protocol::{AreaId, encode};
use pulsegate_wire::unpack::unpack;
use pulsegate_world::journal::Replay;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::machine::Machine;

/// Larger messages would hold up the small ones behind them.
const PART_BYTES_MAX: usize = 256 << 10;
/// For a frame's other fields and its message's headers.
const OVERHEAD_BYTES: usize = 256;
const COMPRESSION_LEVEL: i32 = 1;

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
    previous: u64,
    kind: Kind,
    /// From 1.
    part: usize,
    parts: usize,
    bytes: ByteBuf,
}

/// A log's last message.
pub struct Head {
    pub owner: NodeId,
    pub has_ended: bool,
    pub age: Duration,
}

pub struct Log {
    machine: Machine,
    subject: String,
    writer: NodeId,
    /// The last sequence that it has seen or written, or 0.
    pub sequence: u64,
}

impl Log {
    pub fn of_room(machine: &Machine, lobby: LobbyKey, area: AreaId, writer: NodeId) -> Self {
        Self { machine: machine.clone(), subject: format!("{}.room.{area}", lobby.name()), writer, sequence: 0 }
    }

    pub fn of_data(machine: &Machine, lobby: LobbyKey, version: u64) -> Self {
        let subject = format!("{}.data.{version:016x}", lobby.name());
        Self { machine: machine.clone(), subject, writer: 0, sequence: 0 }
    }

    /// Goes to the end, whoever has written that.
    pub async fn seek_head(&mut self) -> anyhow::Result<Option<Head>> {
        let last = self.machine.bus.last(&self.subject).await?;
        self.sequence = last.as_ref().map_or(0, |message| message.sequence);
        let Some(message) = last else { return Ok(None) };
        let Frame { owner, kind, part, parts, .. } = self.frame(&message.payload)?;
        Ok(Some(Head { owner, has_ended: kind == Kind::End && part == parts, age: message.age }))
    }

    /// Fails if anyone else has appended. After any failure, some of the record or all of it may be there.
    pub async fn append(&mut self, kind: Kind, record: &[u8]) -> anyhow::Result<()> {
        let packed = zstd::bulk::compress(record, COMPRESSION_LEVEL)?;
        let part_bytes = self.machine.bus.message_bytes_max().saturating_sub(OVERHEAD_BYTES).clamp(1, PART_BYTES_MAX);
        let (board, parts) = (&self.machine.board, packed.len().div_ceil(part_bytes));
        for (part, bytes) in (1..).zip(packed.chunks(part_bytes)) {
            let frame =
                Frame { owner: self.writer, previous: self.sequence, kind, part, parts, bytes: bytes.to_vec().into() };
            let payload = encode(&frame);
            let payload_bytes = payload.len() as u64;
            let stored = self.machine.bus.append(&self.subject, payload, self.sequence).await;
            self.sequence = stored.inspect_err(|_| _ = board.failed_appends.inc())?;
            board.appends.inc();
            board.appended_bytes.inc_by(payload_bytes);
        }
        Ok(())
    }

    /// The whole records from the last of the kind `since`, or all of them, oldest first.
    pub async fn read(&self, since: Option<Kind>) -> anyhow::Result<Vec<(Kind, Vec<u8>)>> {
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
                let (packed, mut record) = (later_parts.drain(..).rev().flatten().collect::<Vec<u8>>(), Vec::new());
                zstd::Decoder::new(&packed[..])?.take(Replay::BYTES_MAX).read_to_end(&mut record)?;
                total_bytes += record.len() as u64;
                records.push((kind, record));
                if since == Some(kind) {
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
        Ok(self.read(Some(Kind::End)).await?.pop().map(|(_, record)| record))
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
