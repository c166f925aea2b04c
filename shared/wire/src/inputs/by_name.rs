//! Inputs whose fields are known only at run time, as when the server's are not those that a client was built with.

use super::{InputField, InputKind, InputValue, Packed, input_bits};
use crate::quantise::ANGLE_BITS_MAX;

/// The value of any field.
#[derive(Clone, Copy, Default)]
pub struct Axes(pub [f64; 3]);

impl InputValue for Axes {
    fn to_axes(self) -> [f64; 3] {
        self.0
    }

    fn from_axes(axes: [f64; 3]) -> Self {
        Self(axes)
    }
}

/// Whether fields that came over the wire are within the limits that [`input!`](crate::input) keeps to.
pub fn can_pack(fields: &[InputField]) -> bool {
    let is_usable = |field: &InputField| {
        let bits_max = if field.kind == InputKind::Angle { ANGLE_BITS_MAX } else { 32 };
        field.axes <= 3 && (1..=bits_max).contains(&field.bits) && field.min <= field.max
    };
    fields.iter().all(is_usable) && input_bits(fields) <= Packed::BITS
}

/// Moves each value to the field of its name. Fields that `from` lacks are zero, or the nearest to it that they can be.
pub fn repack(packed: Packed, from: &[InputField], to: &[InputField]) -> Packed {
    if from == to {
        return packed;
    }
    let (mut repacked, mut at) = (0, 0);
    for wanted in to {
        wanted.pack(value_named::<Axes>(packed, from, &wanted.name), &mut repacked, &mut at);
    }
    repacked
}

/// Zero if there is no such field.
pub fn value_named<T: InputValue>(mut packed: Packed, fields: &[InputField], name: &str) -> T {
    let mut values = fields.iter().map(|field| (field, field.unpack::<Axes>(&mut packed)));
    T::from_axes(values.find(|(field, _)| field.name == name).map_or([0.0; 3], |(_, value)| value.0))
}
