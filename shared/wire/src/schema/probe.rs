//! A serde format of made-up values, whose errors say what a type wanted instead.

use std::any::type_name;
use std::fmt::Display;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, Unexpected, Visitor};
use serde::{Serialize, forward_to_deserialize_any};
use serde_json::Value;

/// Has one type read a [`Sample`], and gives what it then writes.
#[derive(Debug, Clone, Copy)]
pub struct Probe(pub fn(&Sample) -> Result<Value, Clue>);

impl Probe {
    /// The probe of `T`.
    pub fn of<T: Serialize + DeserializeOwned>() -> Self {
        Self(|sample| T::deserialize(sample).map(|value| serde_json::to_value(value).unwrap_or_default()))
    }
}

/// A made-up value.
#[derive(Debug, Clone)]
pub enum Sample {
    /// What hardly any type takes, so that the error names what belongs here.
    Hole,
    /// `None`, or `()`.
    Null,
    /// `false`.
    Flag,
    /// A number, or a field's index.
    Number(u64),
    /// A string, or the name of a field or variant.
    Text(&'static str),
    /// A list or tuple.
    List(Vec<Sample>),
    /// A struct, a map, or a variant with its content.
    Map(Vec<(Sample, Sample)>),
}

/// Why a type did not take a [`Sample`].
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{self:?}")]
pub enum Clue {
    /// A struct belongs at the hole: its path in Rust, its name, and its fields.
    Struct(&'static str, &'static str, &'static [&'static str]),
    /// An enum belongs at the hole: its path in Rust, and its name.
    Enum(&'static str, &'static str),
    /// What belongs there, in serde's words.
    Expected(String),
    /// A list was too short for this, in serde's words.
    Short(String),
    /// A null or a bare variant was given where there must be a value.
    NeedsValue,
    /// A variant must be one of these.
    Variants(&'static [&'static str]),
    /// This field must be given.
    Missing(&'static str),
    /// This field was given twice.
    Duplicate(&'static str),
    /// The type's own check has failed.
    Other,
}

impl de::Error for Clue {
    fn custom<T: Display>(_: T) -> Self {
        Self::Other
    }

    fn invalid_type(given: Unexpected, expected: &dyn Expected) -> Self {
        match given {
            Unexpected::Unit | Unexpected::UnitVariant => Self::NeedsValue,
            _ => Self::Expected(expected.to_string()),
        }
    }

    fn invalid_value(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::Expected(expected.to_string())
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Self::Short(expected.to_string())
    }

    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        Self::Variants(variants)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field)
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::Duplicate(field)
    }
}

impl Sample {
    fn refuse(&self, clue: Clue) -> Clue {
        if matches!(self, Self::Null) { Clue::NeedsValue } else { clue }
    }
}

/// A hand-written visitor describes itself in its own words, so the method that it calls says more.
macro_rules! hinted {
    ($($method:ident = $expected:literal)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Clue> {
            if matches!(self, Sample::Hole) { Err(Clue::Expected($expected.into())) } else { self.deserialize_any(visitor) }
        }
    )*};
}

impl<'de> Deserializer<'de> for &Sample {
    type Error = Clue;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Clue> {
        match self {
            // Not UTF-8, so no string takes it.
            Sample::Hole => visitor.visit_bytes(&[0xff]),
            Sample::Null => visitor.visit_unit(),
            Sample::Flag => visitor.visit_bool(false),
            Sample::Number(number) => visitor.visit_u64(*number),
            Sample::Text(text) => visitor.visit_str(text),
            Sample::List(items) => visitor.visit_seq(Items(items)),
            Sample::Map(entries) => visitor.visit_map(Entries(entries)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Clue> {
        if matches!(self, Sample::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Clue> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Clue> {
        match self {
            Sample::Map(entries) => visitor.visit_map(Entries(entries)),
            _ => Err(self.refuse(Clue::Struct(type_name::<V::Value>(), name, fields))),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Clue> {
        let variant = match self {
            Sample::Text(_) => Variant(self, None),
            Sample::Map(entries) if !entries.is_empty() => Variant(&entries[0].0, Some(&entries[0].1)),
            _ => return Err(self.refuse(Clue::Enum(type_name::<V::Value>(), name))),
        };
        visitor.visit_enum(variant)
    }

    hinted! {
        deserialize_bool = "a boolean" deserialize_char = "a string" deserialize_str = "a string"
        deserialize_string = "a string" deserialize_seq = "a sequence" deserialize_f32 = "f32" deserialize_f64 = "f64"
        deserialize_i8 = "i8" deserialize_i16 = "i16" deserialize_i32 = "i32" deserialize_i64 = "i64"
        deserialize_u8 = "u8" deserialize_u16 = "u16" deserialize_u32 = "u32" deserialize_u64 = "u64"
    }

    forward_to_deserialize_any! { i128 u128 bytes byte_buf unit unit_struct tuple tuple_struct map identifier ignored_any }
}

struct Items<'a>(&'a [Sample]);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Clue;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Clue> {
        let Some(item) = self.0.split_off_first() else { return Ok(None) };
        Ok(Some(seed.deserialize(item)?))
    }
}

struct Entries<'a>(&'a [(Sample, Sample)]);

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Clue;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Clue> {
        let Some((key, _)) = self.0.first() else { return Ok(None) };
        Ok(Some(seed.deserialize(key)?))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Clue> {
        seed.deserialize(&self.0.split_off_first().ok_or(Clue::Other)?.1)
    }
}

/// Its name and its content.
struct Variant<'a>(&'a Sample, Option<&'a Sample>);

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Clue;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Clue> {
        Ok((seed.deserialize(self.0)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Clue;

    fn unit_variant(self) -> Result<(), Clue> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Clue> {
        seed.deserialize(self.1.ok_or(Clue::NeedsValue)?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Clue> {
        self.1.ok_or(Clue::NeedsValue)?.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &'static [&'static str], visitor: V) -> Result<V::Value, Clue> {
        self.1.ok_or(Clue::NeedsValue)?.deserialize_any(visitor)
    }
}
