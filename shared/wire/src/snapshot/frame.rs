//! A snapshot: a header for one client, then a view for each audience that it holds.

use std::collections::VecDeque;
use std::sync::Arc;

use super::delta::WORDS_MAX;
use super::{Audience, Layout, Row, Span, View, decode_view};
use crate::bytes::{Malformed, Reader, put_varint};
use crate::inputs::Ack;
use crate::protocol::UnitId;

/// How many versions of a view either end keeps as baselines.
pub const BASELINES_MAX: usize = 64;

/// The start of a snapshot, which is written for each client.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrameHeader {
    /// Names the stay in a room, as `entered` gave it. A client drops the snapshots of any other.
    pub incarnation: u16,
    /// The room tick that it shows.
    pub tick: u32,
    /// How many ticks older the baseline is; 0 without one.
    pub age: u32,
    /// The receiver's newest input that this tick includes.
    pub last_input: u32,
}

impl FrameHeader {
    /// What follows is, for each audience, its key as a varint and its encoded view as a block.
    #[inline]
    pub fn encode(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.incarnation.to_le_bytes());
        for value in [self.tick, self.age, self.last_input] {
            put_varint(out, value);
        }
    }

    /// Reads a header, and leaves the reader at the first audience.
    pub fn decode(reader: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self {
            incarnation: reader.u16()?,
            tick: reader.varint()?,
            age: reader.varint()?,
            last_input: reader.varint()?,
        })
    }
}

/// Everything that one client sees of a room at one tick.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Frame {
    /// Says what each view's tables hold.
    pub layout: Arc<Layout>,
    /// The room tick that it shows.
    pub tick: u32,
    /// The number of this client's newest input that the tick includes. Prediction replays those after it.
    pub last_input: u32,
    /// One for each audience that the client belongs to, by ascending audience.
    pub views: Vec<(Audience, View)>,
}

impl Frame {
    /// The rows of one kind: audience by audience, each in order of unit id. Fields are
    /// [bound by name](super::Kind::reader), so the server may have more or fewer than `R`.
    pub fn rows<R: Row>(&self) -> impl Iterator<Item = (UnitId, R)> {
        let read = self.layout.position::<R>().map(|position| self.layout.0[position].reader());
        self.tables::<R>().flat_map(|table| table.rows()).filter_map(move |(id, words)| Some((id, read?(words))))
    }

    /// One unit's row of this kind, from whichever view has it. `None` if the client sees no such row.
    pub fn row<R: Row>(&self, id: UnitId) -> Option<R> {
        let position = self.layout.position::<R>()?;
        let words = self.views.iter().find_map(|(_, view)| view.0.get(position)?.get(id))?;
        Some(self.layout.0[position].reader()(words))
    }

    /// The tables of one kind, with the server's fields. One that is the same `Arc` as in an earlier frame has not changed.
    pub fn tables<R: Row>(&self) -> impl Iterator<Item = &Arc<super::Table>> {
        let position = self.layout.position::<R>();
        self.views.iter().filter_map(move |(_, view)| view.0.get(position?))
    }
}

/// Why a snapshot was not taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Rejected {
    /// No newer than the newest, or from another stay. Routine over UDP.
    #[error("the snapshot is older than the newest, or from another stay")]
    Stale,
    /// It is a difference from a snapshot that the receiver does not have or no longer trusts.
    #[error("the snapshot's baseline has not arrived")]
    NoBaseline,
    /// The decoded view does not have the server's checksum.
    #[error("the decoded view differs from the server's")]
    Mismatch,
    /// The bytes do not follow the format.
    #[error(transparent)]
    Malformed(#[from] Malformed),
}

/// A client's end of one stay in a room: decodes snapshots and keeps the baselines that later ones may need.
#[derive(Debug)]
pub struct Receiver {
    layout: Arc<Layout>,
    incarnation: u16,
    frames: VecDeque<Frame>,
    wants_whole: bool,
}

impl Receiver {
    /// Starts a stay, with the layout and the incarnation that `entered` gave.
    pub fn new(layout: Layout, incarnation: u16) -> Self {
        Self { layout: Arc::new(layout), incarnation, frames: VecDeque::new(), wants_whole: true }
    }

    /// The newest frame taken. `None` before the first.
    pub fn latest(&self) -> Option<&Frame> {
        self.frames.back()
    }

    /// What to send in the next input frame.
    pub fn ack(&self) -> Ack {
        let newest = self.latest().filter(|_| !self.wants_whole);
        Ack { incarnation: self.incarnation, tick: newest.map_or(0, |frame| frame.tick) }
    }

    /// After [`Rejected::Mismatch`] or [`Rejected::Malformed`], acks ask for the whole view until it comes.
    pub fn receive(&mut self, snapshot: &[u8]) -> Result<&Frame, Rejected> {
        let (frame, age) = self.decode(snapshot).inspect_err(|rejected| {
            self.wants_whole |= matches!(rejected, Rejected::Mismatch | Rejected::Malformed(_));
        })?;
        if std::mem::take(&mut self.wants_whole) {
            self.frames.clear();
        }
        // The server's baseline only moves forward.
        let oldest_needed = if age == 0 { 0 } else { frame.tick - age };
        while self.frames.len() > BASELINES_MAX || self.frames.front().is_some_and(|old| old.tick < oldest_needed) {
            self.frames.pop_front();
        }
        Ok(self.frames.push_back_mut(frame))
    }

    /// Like [`Receiver::receive`], but once there is a frame only its tick and last input are kept up, which is all
    /// that the server can tell. For loads, where decoding every view would cost more than serving it.
    pub fn skim(&mut self, snapshot: &[u8]) -> Result<&Frame, Rejected> {
        if self.frames.is_empty() {
            return self.receive(snapshot);
        }
        let FrameHeader { incarnation, tick, last_input, .. } = FrameHeader::decode(&mut Reader(snapshot))?;
        let frame = self.frames.back_mut().filter(|frame| incarnation == self.incarnation && tick > frame.tick);
        let frame = frame.ok_or(Rejected::Stale)?;
        (frame.tick, frame.last_input) = (tick, last_input);
        Ok(frame)
    }

    fn decode(&self, snapshot: &[u8]) -> Result<(Frame, u32), Rejected> {
        let mut reader = Reader(snapshot);
        let FrameHeader { incarnation, tick, age, last_input } = FrameHeader::decode(&mut reader)?;
        let newest = self.latest().map_or(0, |frame| frame.tick);
        if incarnation != self.incarnation || tick < newest || (tick == newest && !self.wants_whole) {
            return Err(Rejected::Stale);
        }
        let baseline = match age {
            0 => None,
            _ if self.wants_whole => return Err(Rejected::NoBaseline),
            _ => Some(self.frames.iter().find(|old| tick - old.tick == age).ok_or(Rejected::NoBaseline)?),
        };
        let mut views: Vec<(Audience, View)> = Vec::with_capacity(1);
        let mut words_left = WORDS_MAX;
        while !reader.is_empty() {
            let audience = reader.varint()?;
            if views.last().is_some_and(|(previous, _)| *previous >= audience) {
                return Err(Malformed("audience order").into());
            }
            let before = baseline.and_then(|frame| frame.views.iter().find(|(key, _)| *key == audience));
            let view = decode_view(&self.layout, before.map(|(_, view)| view), Span { tick, age }, reader.block()?)?;
            let words = view.0.iter().map(|table| table.words.len()).sum();
            words_left = words_left.checked_sub(words).ok_or(Malformed("row count"))?;
            views.push((audience, view));
        }
        Ok((Frame { layout: self.layout.clone(), tick, last_input, views }, age))
    }
}
