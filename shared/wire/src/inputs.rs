//! The input frame: a client's snapshot acknowledgement and its unacknowledged inputs.

use crate::bytes::{Malformed, Reader, put_varint, unzigzag, zigzag};

/// The most inputs in one frame. Older ones would be skipped by the server anyway.
pub const INPUTS_PER_FRAME_MAX: usize = 8;
/// The size of the largest valid frame.
pub const INPUT_FRAME_BYTES_MAX: usize = 12 + 10 * INPUTS_PER_FRAME_MAX;

/// What a player's controls said during one client tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Input {
    /// Counts up from 1.
    pub number: u32,
    /// Bits whose meaning the mode defines.
    pub controls: u32,
    /// The room tick at which the player was seeing the others.
    pub seen_tick: u32,
}

/// The newest snapshot that a client holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Ack {
    /// Names the stay in a room that the snapshot belongs to, as `entered` gave it.
    pub incarnation: u16,
    /// 0 asks for the whole view.
    pub tick: u32,
}

/// A decoded frame from a client: its acknowledgement, and up to [`INPUTS_PER_FRAME_MAX`] inputs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct InputFrame {
    /// Tells the server which snapshot it may use as a baseline.
    pub ack: Ack,
    inputs: [Input; INPUTS_PER_FRAME_MAX],
    len: usize,
}

impl InputFrame {
    /// Appends a frame with the newest of `inputs`, whose numbers must be consecutive.
    pub fn encode(ack: Ack, inputs: &[Input], out: &mut Vec<u8>) {
        let inputs = &inputs[inputs.len().saturating_sub(INPUTS_PER_FRAME_MAX)..];
        out.extend_from_slice(&ack.incarnation.to_le_bytes());
        put_varint(out, ack.tick);
        if let Some(first) = inputs.first() {
            put_varint(out, first.number);
        }
        for input in inputs {
            put_varint(out, input.controls);
            put_varint(out, zigzag(ack.tick.wrapping_sub(input.seen_tick) as i32));
        }
    }

    /// Reads what [`InputFrame::encode`] wrote.
    pub fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut frame = Self::default();
        frame.overwrite(bytes).map(|()| frame)
    }

    /// Decodes in place, since moving a fresh frame costs as much as reading it.
    #[inline]
    pub fn overwrite(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        let mut reader = Reader(bytes);
        let ack = Ack { incarnation: reader.u16()?, tick: reader.varint()? };
        (self.ack, self.len) = (ack, 0);
        let first = if reader.is_empty() { 0 } else { reader.varint()? };
        while !reader.is_empty() {
            *self.inputs.get_mut(self.len).ok_or(Malformed("input count"))? = Input {
                number: first.checked_add(self.len as u32).ok_or(Malformed("input number"))?,
                controls: reader.varint()?,
                seen_tick: ack.tick.wrapping_sub(unzigzag(reader.varint()?) as u32),
            };
            self.len += 1;
        }
        Ok(())
    }

    /// Oldest first.
    #[inline]
    pub fn inputs(&self) -> &[Input] {
        &self.inputs[..self.len]
    }
}
