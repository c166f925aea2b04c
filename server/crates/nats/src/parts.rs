//! Plain messages of any size. One that NATS would not take, such as a world's checkpoint, goes in parts.

use std::collections::BTreeMap;
use std::io::Read;

use pulsegate_world::journal::Replay;

/// Larger messages would hold up the small ones behind them.
const PART_BYTES_MAX: usize = 256 << 10;
/// For a part's own fields and its message's headers.
const OVERHEAD_BYTES: usize = 256;
const COMPRESSION_LEVEL: i32 = 1;
/// No MessagePack begins with this. It is followed by the sender, the part's number and the count of parts.
const PART_MARK: u8 = 0xc1;
/// Past this many senders with an unfinished message, one of those is lost.
const UNFINISHED_MAX: usize = 64;

pub fn part_bytes(message_bytes_max: usize) -> usize {
    message_bytes_max.saturating_sub(OVERHEAD_BYTES).clamp(1, PART_BYTES_MAX)
}

pub fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut compressor = zstd::bulk::Compressor::new(COMPRESSION_LEVEL).expect("a valid level");
    compressor.include_checksum(true).and_then(|()| compressor.compress(bytes)).expect("compressing in memory")
}

pub fn decompress(packed: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    zstd::Decoder::new(packed)?.take(Replay::BYTES_MAX).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A message that fits stays as it is.
pub fn split(sender: u64, message: Vec<u8>, message_bytes_max: usize) -> Vec<Vec<u8>> {
    if message.len() + OVERHEAD_BYTES <= message_bytes_max {
        return vec![message];
    }
    let packed = compress(&message);
    let chunks = packed.chunks(part_bytes(message_bytes_max));
    let count = (chunks.len() as u32).to_le_bytes();
    let part = |(number, bytes): (u32, &[u8])| {
        [&[PART_MARK][..], &sender.to_le_bytes(), &number.to_le_bytes(), &count, bytes].concat()
    };
    (0..).zip(chunks).map(part).collect()
}

/// By sender: the number of the part that is next, and the bytes so far.
#[derive(Default)]
pub struct Joiner(BTreeMap<u64, (u32, Vec<u8>)>);

impl Joiner {
    /// Gives a message once it is whole. A lost part loses it, and the checksum finds parts of two messages.
    pub fn take(&mut self, message: Vec<u8>) -> Option<Vec<u8>> {
        let Some(part) = message.strip_prefix(&[PART_MARK]) else { return Some(message) };
        let (sender, part) = part.split_first_chunk()?;
        let (number, part) = part.split_first_chunk()?;
        let (count, bytes) = part.split_first_chunk()?;
        let (sender, number) = (u64::from_le_bytes(*sender), u32::from_le_bytes(*number));
        let (next, mut packed) = self.0.remove(&sender).filter(|_| number > 0).unwrap_or_default();
        if number != next || packed.len() as u64 > Replay::BYTES_MAX {
            return None;
        }
        packed.extend(bytes);
        if number + 1 == u32::from_le_bytes(*count) {
            return decompress(&packed).ok();
        }
        if self.0.len() >= UNFINISHED_MAX {
            self.0.pop_first();
        }
        self.0.insert(sender, (number + 1, packed));
        None
    }
}
