//! What the rows of a view hold, as clients are told on entering.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Row;

/// The kinds of row that a mode replicates, in the order in which views hold their tables.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Layout(pub Vec<Kind>);

impl Layout {
    /// Where views keep the table of `R`, which is found by its name.
    pub fn position<R: Row>(&self) -> Option<usize> {
        self.0.iter().position(|kind| kind.name == R::NAME)
    }
}

/// One kind of row, as clients are told of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kind {
    /// What clients know this kind of row by, such as `tank`.
    pub name: Cow<'static, str>,
    /// In the order of their words, without the unit's id.
    pub fields: Cow<'static, [Field]>,
}

impl Kind {
    /// The description of the row type `R`.
    pub fn of<R: Row>() -> Self {
        Self { name: R::NAME.into(), fields: R::FIELDS.into() }
    }

    /// Words in a row: the unit's id, then the fields.
    pub fn width(&self) -> usize {
        1 + self.fields.iter().map(|field| usize::from(field.len)).sum::<usize>()
    }
}

/// One field of a [`Kind`] of row, and how it is packed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// As in the row's Rust struct.
    pub name: Cow<'static, str>,
    /// What its words mean, and how they are predicted.
    pub kind: FieldKind,
    /// The bits that a typical change needs, at most 32. Any value can be sent; this only tunes its size.
    pub bits: u8,
    /// Words: those of one value, times the capacity of a list or text.
    pub len: u16,
    /// How each value lies in words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Shape,
    /// What one unit of a [`FieldKind::Fixed`] word is worth. Otherwise 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: f32,
    /// A whole turn of a [`FieldKind::Angle`] has two to this power of steps. Otherwise 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle_bits: u8,
}

// A step is never NaN.
impl Eq for Field {}

impl Field {
    /// Whether only its changed words are named, rather than each having a flag.
    #[inline]
    pub fn is_list(&self) -> bool {
        usize::from(self.len) != self.shape.words()
    }

    /// Takes whole turns off an angle's word or change, which makes a change go the short way. Others stay as they are.
    #[inline]
    pub fn wrap(&self, word: i32) -> i32 {
        crate::quantise::wrap(word, self.angle_bits)
    }
}

/// What a field holds. A word is sent as its difference from what its kind predicts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    /// A number that is expected to stay as it was.
    #[default]
    Number,
    /// A number that usually grows by one each tick, which then costs nothing.
    Counter,
    /// A room tick, usually near the present when its row appears.
    Tick,
    /// Numbers, padded with zeros, of which only the changed ones are sent.
    List,
    /// A list of Unicode code points.
    Text,
    /// Floats, each as a whole number of [`Field::step`]s.
    Fixed,
    /// Angles, each as a whole number of the steps that [`Field::angle_bits`] gives.
    Angle,
}

/// How one value lies in words. A field with more words than that is a list of such values.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// One word.
    #[default]
    Word,
    /// `x`, then `y`.
    Vec2,
    /// `x`, `y`, then `z`.
    Vec3,
    /// The low half, then the high half.
    I64,
    /// The low half, then the high half.
    U64,
}

impl Shape {
    /// How many words one value takes.
    #[inline]
    pub const fn words(self) -> usize {
        match self {
            Self::Word => 1,
            Self::Vec2 | Self::I64 | Self::U64 => 2,
            Self::Vec3 => 3,
        }
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
