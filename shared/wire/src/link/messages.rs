//! Messages within the lane's byte stream. Each follows four bytes: its length times two, plus its kind.

use crate::bytes::Malformed;

pub(super) const PREFIX_BYTES: usize = 4;
/// What an emptied buffer may keep, so that one big message does not cost memory for good.
pub(super) const SPARE_BYTES_MAX: usize = 4096;

/// What a message on the reliable lane holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MessageKind {
    /// A request, an answer or an event.
    Envelope = 0,
    /// A snapshot that is too big for a datagram.
    Snapshot = 1,
}

pub(super) fn prefix(kind: MessageKind, len: usize) -> [u8; PREFIX_BYTES] {
    ((len as u32) << 1 | kind as u32).to_le_bytes()
}

/// The part of the stream that has arrived and has not been read.
#[derive(Default)]
pub(super) struct Inbox {
    pub stream: Vec<u8>,
    read: usize,
}

impl Inbox {
    /// The next whole message. An oversized one is an error as soon as its prefix is here.
    #[inline]
    pub fn next(&mut self, bytes_max: usize) -> Result<Option<(MessageKind, &[u8])>, Malformed> {
        if let Some(prefix) = self.stream[self.read..].first_chunk() {
            let prefix = u32::from_le_bytes(*prefix);
            let (start, len) = (self.read + PREFIX_BYTES, (prefix >> 1) as usize);
            if len > bytes_max {
                return Err(Malformed("message length"));
            }
            if start + len <= self.stream.len() {
                self.read = start + len;
                let kind = if prefix & 1 == 0 { MessageKind::Envelope } else { MessageKind::Snapshot };
                return Ok(Some((kind, &self.stream[start..self.read])));
            }
        }
        if self.read > 0 {
            self.stream.drain(..std::mem::take(&mut self.read));
            self.stream.shrink_to(SPARE_BYTES_MAX);
        }
        Ok(None)
    }
}
