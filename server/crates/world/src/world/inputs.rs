//! The inputs that a room has been given for this tick.

use bevy_ecs::prelude::*;
use pulsegate_wire::inputs::{Input, InputField, Packed, TypedInput};

use super::Room;

#[derive(Debug, Default)]
pub(super) struct Inputs {
    /// Those of the mode's typed input, if it has one.
    pub fields: &'static [InputField],
    /// Each with the lowest word of its controls.
    words: Vec<(Entity, Input)>,
    /// The same inputs whole. Empty unless they are typed.
    packed: Vec<(Entity, Input<Packed>)>,
}

impl Inputs {
    /// Gives its buffers, emptied, for the next tick's inputs.
    #[inline]
    pub fn take(&mut self) -> Self {
        self.words.clear();
        self.packed.clear();
        std::mem::replace(self, Self { fields: self.fields, ..Self::default() })
    }

    #[inline]
    pub fn push(&mut self, seat: Entity, input: Input<Packed>) {
        self.words.push((seat, input.map(|controls| controls as u32)));
        if !self.fields.is_empty() {
            self.packed.push((seat, input));
        }
    }

    pub fn retain(&mut self, is_seat: impl Fn(Entity) -> bool) {
        self.words.retain(|(seat, _)| is_seat(*seat));
        self.packed.retain(|(seat, _)| is_seat(*seat));
    }
}

/// A word that changes when the controls do, bar chance. One-word controls are their own.
#[inline]
pub(super) fn digest(controls: Packed) -> u32 {
    (0..4).fold(0, |digest, word| digest ^ (controls >> (32 * word)) as u32)
}

impl Room {
    /// This tick's inputs with their seats, in the order in which to apply them. A seat usually has one; it has
    /// none when they are late and up to a few when they catch up.
    #[inline]
    pub fn inputs(&self) -> &[(Entity, Input)] {
        &self.inputs.words
    }

    /// Like [`Room::inputs`], for a typed input. Every field is within its limits, whatever the client sent. Panics
    /// unless the mode has declared `I` with [`ModeApp::input`](super::ModeApp::input).
    pub fn inputs_as<I: TypedInput>(&self) -> Vec<(Entity, Input<I>)> {
        I::check(self.inputs.fields).unwrap_or_else(|wrong| panic!("{wrong}"));
        self.inputs.packed.iter().map(|(seat, input)| (*seat, input.map(I::unpack))).collect()
    }

    /// The fields of the mode's typed input. Empty if its controls are one word.
    pub fn input_fields(&self) -> &'static [InputField] {
        self.inputs.fields
    }
}
