//! The inside of a datagram.

use super::pieces::{PIECE, Piece};
use super::seal::{Cipher, Draft};
use crate::bytes::{Malformed, Reader};
use crate::protocol::login::Goodbye;

// The first byte is either a set of these flags, for data, or one of the kinds below, or a piece.
const PING: u8 = 1;
const PONG: u8 = 2;
const LANE: u8 = 4;
const CHALLENGE: u8 = 0x80;
const ECHO: u8 = 0x81;
const GOODBYE: u8 = 0x82;
const TAKES_PIECES: u8 = 0x84;

/// Nothing acknowledges a goodbye, so it is said several times.
const GOODBYE_COPIES: usize = 3;

pub(super) type Token = [u8; 8];

/// What an opened datagram said.
#[derive(Debug, Clone, Copy)]
pub struct Payload<'a>(pub(super) Content<'a>);

#[derive(Debug, Clone, Copy)]
pub(super) enum Content<'a> {
    Data(Data<'a>),
    Piece(Piece<'a>),
    Control(Control),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Control {
    Challenge(Token),
    Echo(Token),
    Goodbye(Goodbye),
    /// From a client: big snapshots may come as pieces rather than on the lane.
    TakesPieces,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Data<'a> {
    pub ping: Option<u16>,
    pub pong: Option<u16>,
    lane: &'a [u8],
    /// An input frame or a snapshot; empty for none.
    pub unreliable: &'a [u8],
}

impl<'a> Payload<'a> {
    #[inline]
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, Malformed> {
        let mut reader = Reader(bytes);
        let token = |bytes: &[u8]| Token::try_from(bytes).map_err(|_| Malformed("token"));
        let control = match (reader.u8()?, reader.0) {
            (flags, _) if flags & !(PING | PONG | LANE) == 0 => {
                return Ok(Self(Content::Data(Data::parse(flags, reader)?)));
            }
            (PIECE, _) => return Ok(Self(Content::Piece(Piece::parse(reader)?))),
            (TAKES_PIECES, []) => Control::TakesPieces,
            (CHALLENGE, rest) => Control::Challenge(token(rest)?),
            (ECHO, rest) => Control::Echo(token(rest)?),
            (GOODBYE, [byte]) => Control::Goodbye(Goodbye::from_byte(*byte).ok_or(Malformed("goodbye"))?),
            _ => return Err(Malformed("payload kind")),
        };
        Ok(Self(Content::Control(control)))
    }
}

impl<'a> Data<'a> {
    #[inline]
    fn parse(flags: u8, mut reader: Reader<'a>) -> Result<Self, Malformed> {
        let ping = (flags & PING != 0).then(|| reader.u16()).transpose()?;
        let pong = (flags & PONG != 0).then(|| reader.u16()).transpose()?;
        let start = reader.0;
        let mut more = flags & LANE != 0;
        while more {
            more = next_lane_packet(&mut reader)?.is_some();
        }
        Ok(Self { ping, pong, lane: &start[..start.len() - reader.0.len()], unreliable: reader.0 })
    }

    #[inline]
    pub fn lane_packets(&self) -> impl Iterator<Item = &'a [u8]> {
        let mut reader = Reader(self.lane);
        std::iter::from_fn(move || next_lane_packet(&mut reader).ok().flatten())
    }
}

/// A length of zero ends the list.
#[inline]
fn next_lane_packet<'a>(reader: &mut Reader<'a>) -> Result<Option<&'a [u8]>, Malformed> {
    let len = reader.u16()?;
    (len > 0).then(|| reader.take(len.into())).transpose()
}

impl Control {
    pub fn send(self, cipher: &mut Cipher, emit: &mut impl FnMut(&[u8])) {
        let (kind, body, copies): (u8, &[u8], usize) = match &self {
            Self::Challenge(token) => (CHALLENGE, token, 1),
            Self::Echo(token) => (ECHO, token, 1),
            Self::TakesPieces => (TAKES_PIECES, &[], 1),
            Self::Goodbye(goodbye) => (GOODBYE, &[*goodbye as u8], GOODBYE_COPIES),
        };
        for _ in 0..copies {
            let mut draft = Draft::new(kind);
            draft.put(body);
            cipher.seal(&mut draft, emit);
        }
    }
}

/// Packs one flush into as few data datagrams as it needs.
pub(super) struct DataWriter {
    draft: Draft,
}

impl DataWriter {
    const LENGTH_BYTES: usize = size_of::<u16>();

    #[inline]
    pub fn new(ping: Option<u16>, pong: Option<u16>) -> Self {
        let mut draft = Draft::new(0);
        for (flag, stamp) in [(PING, ping), (PONG, pong)] {
            if let Some(stamp) = stamp {
                *draft.first_byte() |= flag;
                draft.put(&stamp.to_le_bytes());
            }
        }
        Self { draft }
    }

    pub fn lane_packet(&mut self, packet: &[u8], cipher: &mut Cipher, emit: &mut impl FnMut(&[u8])) {
        self.make_room(Self::LENGTH_BYTES + packet.len(), cipher, emit);
        *self.draft.first_byte() |= LANE;
        self.draft.put(&(packet.len() as u16).to_le_bytes());
        self.draft.put(packet);
    }

    #[inline]
    pub fn finish(&mut self, unreliable: &[u8], cipher: &mut Cipher, emit: &mut impl FnMut(&[u8])) {
        self.make_room(unreliable.len(), cipher, emit);
        self.seal(unreliable, cipher, emit);
    }

    #[inline]
    fn make_room(&mut self, bytes: usize, cipher: &mut Cipher, emit: &mut impl FnMut(&[u8])) {
        if bytes + Self::LENGTH_BYTES > self.draft.room() {
            self.seal(&[], cipher, emit);
            self.draft = Draft::new(0);
        }
    }

    #[inline]
    fn seal(&mut self, unreliable: &[u8], cipher: &mut Cipher, emit: &mut impl FnMut(&[u8])) {
        if *self.draft.first_byte() & LANE != 0 {
            self.draft.put(&[0; Self::LENGTH_BYTES]);
        }
        self.draft.put(unreliable);
        cipher.seal(&mut self.draft, emit);
    }
}
