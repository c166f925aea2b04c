//! The input frame: a client's snapshot acknowledgement and its unacknowledged inputs.

mod by_name;
mod field;
mod typed;

pub use by_name::{Axes, can_pack, repack, value_named};
pub use field::{InputField, InputKind};
pub use typed::{InputValue, TypedInput, WrongInput, input_bits};

use crate::bytes::{Malformed, Reader, put_varint, put_wide_varint, unzigzag, zigzag};

/// Controls as they travel and are journaled: a mode's one word, or the fields of its [`TypedInput`] side by side.
pub type Packed = u128;

/// The most inputs in one frame. Older ones would be skipped by the server anyway.
pub const INPUTS_PER_FRAME_MAX: usize = 8;
/// The size of the largest valid frame.
pub const INPUT_FRAME_BYTES_MAX: usize = 12 + (Packed::BITS.div_ceil(7) as usize + 5) * INPUTS_PER_FRAME_MAX;

/// What a player's controls said during one client tick: one word, or a [`TypedInput`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Input<C = u32> {
    /// Counts up from 1.
    pub number: u32,
    /// Their meaning is the mode's to define.
    pub controls: C,
    /// The room tick at which the player was seeing the others.
    pub seen_tick: u32,
}

impl<C> Input<C> {
    /// The same input with its controls in another form.
    #[inline]
    pub fn map<D>(self, convert: impl FnOnce(C) -> D) -> Input<D> {
        Input { number: self.number, controls: convert(self.controls), seen_tick: self.seen_tick }
    }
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
    inputs: [Input<Packed>; INPUTS_PER_FRAME_MAX],
    len: usize,
}

impl InputFrame {
    /// Appends a frame with the newest of `inputs`, whose numbers must be consecutive.
    pub fn encode<C: Copy + Into<Packed>>(ack: Ack, inputs: &[Input<C>], out: &mut Vec<u8>) {
        let inputs = &inputs[inputs.len().saturating_sub(INPUTS_PER_FRAME_MAX)..];
        out.extend_from_slice(&ack.incarnation.to_le_bytes());
        put_varint(out, ack.tick);
        if let Some(first) = inputs.first() {
            put_varint(out, first.number);
        }
        for input in inputs {
            put_wide_varint(out, input.controls.into());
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
                controls: reader.wide_varint()?,
                seen_tick: ack.tick.wrapping_sub(unzigzag(reader.varint()?) as u32),
            };
            self.len += 1;
        }
        Ok(())
    }

    /// Oldest first.
    #[inline]
    pub fn inputs(&self) -> &[Input<Packed>] {
        &self.inputs[..self.len]
    }
}
