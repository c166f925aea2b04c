//! The pulse stream: what the gateway tells the logic each tick, and what the logic sends back.
//!
//! Both are plain bytes, so they cross a local connection as they are. An item is a tag byte, a two-byte
//! connection number and a block.

use pulsegate_wire::bytes::{Malformed, Reader, put_block};
use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::login::Goodbye;
use pulsegate_wire::protocol::{decode, encode};

/// The gateway's number for a link, from 0 and as low as possible. Reused only after [`Outgoing::Released`].
pub type Conn = u16;

/// What the gateway tells the logic about one connection.
#[derive(Debug, Clone, PartialEq)]
pub enum Incoming<'a> {
    /// An account has one connection at most: its old one is closed before its new one opens.
    Opened(Identity),
    /// `quit` if the client said goodbye on purpose, so that its seat need not be held.
    Closed {
        /// Whether the client left on purpose, rather than losing its link.
        quit: bool,
    },
    /// A MessagePack envelope within the size limit. Nothing else about it has been checked.
    Message(&'a [u8]),
    /// An input frame within the size limit. Nothing else about it has been checked.
    Inputs(&'a [u8]),
}

/// What the logic has the gateway do with one connection.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outgoing<'a> {
    /// A MessagePack envelope, to be delivered once and in order.
    Message(&'a [u8]),
    /// May be lost, unless it is too big for a datagram: then it travels in order with the messages.
    Snapshot(&'a [u8]),
    /// Ends the link. The gateway then reports it closed, like any other.
    Dismiss(Goodbye),
    /// The logic has seen [`Incoming::Closed`] and will send nothing more to this number.
    Released,
}

/// One tick's items from the gateway.
#[derive(Debug, Clone, Default)]
pub struct Pulse(pub Vec<u8>);

/// One tick's items from the logic.
#[derive(Debug, Clone, Default)]
pub struct Sends(pub Vec<u8>);

impl Pulse {
    /// Appends an item about `conn`, copying its bytes.
    #[inline]
    pub fn push(&mut self, conn: Conn, item: Incoming) {
        match item {
            Incoming::Opened(identity) => put_item(&mut self.0, 0, conn, &encode(&identity)),
            Incoming::Closed { quit } => put_item(&mut self.0, 1, conn, &[quit.into()]),
            Incoming::Message(bytes) => put_item(&mut self.0, 2, conn, bytes),
            Incoming::Inputs(bytes) => put_item(&mut self.0, 3, conn, bytes),
        }
    }

    /// Ends after the first error.
    pub fn items(&self) -> impl Iterator<Item = Result<(Conn, Incoming<'_>), Malformed>> {
        items(&self.0, |tag, bytes| match (tag, bytes) {
            (0, _) => decode(bytes).ok().map(Incoming::Opened),
            (1, [quit]) => Some(Incoming::Closed { quit: *quit != 0 }),
            (2, _) => Some(Incoming::Message(bytes)),
            (3, _) => Some(Incoming::Inputs(bytes)),
            _ => None,
        })
    }

    /// Each item's bytes, tag and all, for moving them to another pulse. Ends at the first that is cut short.
    #[inline]
    pub fn raw_items(&self) -> impl Iterator<Item = (Conn, &[u8])> {
        let mut reader = Reader(&self.0);
        std::iter::from_fn(move || {
            let start = reader.0;
            let (_, conn, _) = read_item(&mut reader).ok()?;
            Some((conn, &start[..start.len() - reader.0.len()]))
        })
    }
}

impl Sends {
    /// Appends an item for `conn`, copying its bytes.
    #[inline]
    pub fn push(&mut self, conn: Conn, item: Outgoing) {
        match item {
            Outgoing::Message(bytes) => put_item(&mut self.0, 0, conn, bytes),
            Outgoing::Snapshot(bytes) => put_item(&mut self.0, 1, conn, bytes),
            Outgoing::Dismiss(goodbye) => put_item(&mut self.0, 2, conn, &[goodbye as u8]),
            Outgoing::Released => put_item(&mut self.0, 3, conn, &[]),
        }
    }

    /// Ends after the first error.
    pub fn items(&self) -> impl Iterator<Item = Result<(Conn, Outgoing<'_>), Malformed>> {
        items(&self.0, |tag, bytes| match (tag, bytes) {
            (0, _) => Some(Outgoing::Message(bytes)),
            (1, _) => Some(Outgoing::Snapshot(bytes)),
            (2, [byte]) => Goodbye::from_byte(*byte).map(Outgoing::Dismiss),
            (3, []) => Some(Outgoing::Released),
            _ => None,
        })
    }
}

#[inline]
fn put_item(out: &mut Vec<u8>, tag: u8, conn: Conn, bytes: &[u8]) {
    let [low, high] = conn.to_le_bytes();
    out.extend_from_slice(&[tag, low, high]);
    put_block(out, bytes);
}

#[inline]
fn read_item<'a>(reader: &mut Reader<'a>) -> Result<(u8, Conn, &'a [u8]), Malformed> {
    Ok((reader.u8()?, reader.u16()?, reader.block()?))
}

fn items<'a, T>(
    bytes: &'a [u8],
    parse: impl Fn(u8, &'a [u8]) -> Option<T>,
) -> impl Iterator<Item = Result<(Conn, T), Malformed>> {
    let mut reader = Reader(bytes);
    let read = move |reader: &mut Reader<'a>| {
        let (tag, conn, bytes) = read_item(reader)?;
        Ok((conn, parse(tag, bytes).ok_or(Malformed("item"))?))
    };
    std::iter::from_fn(move || (!reader.is_empty()).then(|| read(&mut reader).inspect_err(|_| reader.0 = &[])))
}
