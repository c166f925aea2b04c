//! A snapshot that is too big for one datagram, as pieces with parity, so that a lost piece needs no resend.

use super::seal::{Cipher, Draft};
use crate::bytes::{Malformed, Reader};
use crate::protocol::{DATAGRAM_SNAPSHOT_BYTES_MAX, UNRELIABLE_SNAPSHOT_BYTES_MAX};

/// The first byte of a piece's payload.
pub(super) const PIECE: u8 = 0x83;
/// One parity piece makes up for one loss among at most this many others.
const GROUP_PIECES_MAX: usize = 4;
/// How many snapshots a client gathers at once, since their pieces may overtake each other.
const GATHERING_MAX: usize = 4;

/// How a snapshot of some length is cut. The parity pieces are numbered after the others.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Cut {
    snapshot_bytes: usize,
    piece_bytes: usize,
    pieces: usize,
    groups: usize,
}

impl Cut {
    fn of(snapshot_bytes: usize) -> Self {
        let pieces = snapshot_bytes.div_ceil(DATAGRAM_SNAPSHOT_BYTES_MAX);
        let (piece_bytes, groups) = (snapshot_bytes.div_ceil(pieces), pieces.div_ceil(GROUP_PIECES_MAX));
        Self { snapshot_bytes, piece_bytes, pieces, groups }
    }

    /// Neighbours are in different groups, because losses come in bursts.
    fn members(self, group: usize) -> impl Iterator<Item = usize> {
        (group..self.pieces).step_by(self.groups).chain([self.pieces + group])
    }

    /// Sets one piece to the exclusive or of the others in its group. It must be all zeros.
    fn derive(self, bytes: &mut [u8], group: usize, index: usize) {
        let range = |index: usize| index * self.piece_bytes..(index + 1) * self.piece_bytes;
        for other in self.members(group).filter(|other| *other != index) {
            let [piece, other] = bytes.get_disjoint_mut([range(index), range(other)]).expect("two pieces");
            piece.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= *other);
        }
    }

    fn all_bytes(self) -> usize {
        (self.pieces + self.groups) * self.piece_bytes
    }
}

pub(super) fn send_pieces(sequence: u16, snapshot: &[u8], cipher: &mut Cipher, emit: &mut impl FnMut(&[u8])) {
    let (cut, mut bytes) = (Cut::of(snapshot.len()), snapshot.to_vec());
    bytes.resize(cut.all_bytes(), 0);
    for group in 0..cut.groups {
        cut.derive(&mut bytes, group, cut.pieces + group);
    }
    for (index, piece) in bytes.chunks(cut.piece_bytes).enumerate() {
        let mut draft = Draft::new(PIECE);
        draft.put(&sequence.to_le_bytes());
        draft.put(&(snapshot.len() as u16).to_le_bytes());
        draft.put(&[index as u8]);
        draft.put(piece);
        cipher.seal(&mut draft, emit);
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Piece<'a> {
    sequence: u16,
    snapshot_bytes: u16,
    index: u8,
    bytes: &'a [u8],
}

impl<'a> Piece<'a> {
    pub fn parse(mut reader: Reader<'a>) -> Result<Self, Malformed> {
        Ok(Self { sequence: reader.u16()?, snapshot_bytes: reader.u16()?, index: reader.u8()?, bytes: reader.0 })
    }
}

/// The snapshots of which some pieces have come.
#[derive(Default)]
pub(super) struct Gathering([Partial; GATHERING_MAX]);

#[derive(Default)]
struct Partial {
    sequence: u16,
    cut: Cut,
    /// A bit for each piece.
    known: u32,
    /// Empty once the snapshot has been handed over.
    bytes: Vec<u8>,
}

impl Gathering {
    /// Gives the snapshot that this piece completes.
    pub fn add(&mut self, piece: Piece) -> Result<Option<Vec<u8>>, Malformed> {
        let Piece { sequence, snapshot_bytes, index, bytes } = piece;
        let (snapshot_bytes, index) = (usize::from(snapshot_bytes), usize::from(index));
        if !(1..=UNRELIABLE_SNAPSHOT_BYTES_MAX).contains(&snapshot_bytes) {
            return Err(Malformed("snapshot length"));
        }
        let cut = Cut::of(snapshot_bytes);
        if index >= cut.pieces + cut.groups || bytes.len() != cut.piece_bytes {
            return Err(Malformed("piece"));
        }
        let partial = &mut self.0[usize::from(sequence) % GATHERING_MAX];
        if (partial.sequence, partial.cut) != (sequence, cut) {
            *partial = Partial { sequence, cut, known: 0, bytes: vec![0; cut.all_bytes()] };
        }
        Ok(partial.add(index, bytes))
    }
}

impl Partial {
    fn add(&mut self, index: usize, bytes: &[u8]) -> Option<Vec<u8>> {
        let cut = self.cut;
        self.bytes.chunks_mut(cut.piece_bytes).nth(index)?.copy_from_slice(bytes);
        self.known |= 1 << index;
        let known = self.known;
        let missing = |group| cut.members(group).filter(move |member| known & 1 << member == 0);
        if (0..cut.groups).any(|group| missing(group).count() > 1) {
            return None;
        }
        let mut snapshot = std::mem::take(&mut self.bytes);
        for group in 0..cut.groups {
            missing(group).for_each(|index| cut.derive(&mut snapshot, group, index));
        }
        snapshot.truncate(cut.snapshot_bytes);
        Some(snapshot)
    }
}
