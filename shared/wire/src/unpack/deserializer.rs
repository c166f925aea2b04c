//! Hands tokens to serde's visitors. Each method is compiled for every type that calls it, and so is each `visit_`
//! method that it names: keep both few and short.

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, Expected, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::Unreadable;
use super::token::{Token, Tokens};

type Read<T> = Result<T, Unreadable>;

macro_rules! forward {
    ($to:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            self.$to(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Tokens<'de> {
    type Error = Unreadable;

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let token = self.next()?;
        self.ahead = Some(token);
        match token {
            Token::Array(_) => self.deserialize_seq(visitor),
            Token::Map(_) => self.deserialize_map(visitor),
            Token::Text(_) | Token::Bytes(_) => self.deserialize_identifier(visitor),
            _ => self.deserialize_unit(visitor),
        }
    }

    forward!(deserialize_any: deserialize_bytes deserialize_byte_buf);
    forward!(deserialize_identifier: deserialize_str deserialize_string deserialize_char);
    forward!(deserialize_unit: deserialize_bool deserialize_f32 deserialize_f64);
    forward!(deserialize_unit: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    forward!(deserialize_unit: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);

    /// Nil, a flag or a number.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.next_scalar()? {
            Token::Nil => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Unsigned(value) => visitor.visit_u64(value),
            Token::Signed(value) => visitor.visit_i64(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            other => Err(other.is_not(&visitor)),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let bits = wide(self.next()?).map_err(|token| token.is_not(&visitor))?;
        visitor.visit_i128(bits)
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let bits = wide(self.next()?).map_err(|token| token.is_not(&visitor))?;
        visitor.visit_u128(bits.cast_unsigned())
    }

    /// Text, or the number of a field or a variant.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.next()? {
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::Unsigned(index) => visitor.visit_u64(index),
            other => Err(other.is_not(&visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.take_nil()? { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        match self.next()? {
            Token::Nil | Token::Array(0) => visitor.visit_unit(),
            other => Err(other.is_not(&visitor)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let mut entries = Entries::of_list(self, &visitor)?;
        let value = visitor.visit_seq(&mut entries)?;
        entries.close()?;
        Ok(value)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.map(None, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: Names, visitor: V) -> Read<V::Value> {
        self.map(Some(fields), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: Names, visitor: V) -> Read<V::Value> {
        visitor.visit_enum(Variant::open(self)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.skip()?;
        visitor.visit_unit()
    }
}

impl<'de> Tokens<'de> {
    fn map<V: Visitor<'de>>(&mut self, fields: Option<Names>, visitor: V) -> Read<V::Value> {
        let mut entries = Entries::of_map(self, fields, &visitor)?;
        let value = visitor.visit_map(&mut entries)?;
        entries.close()?;
        Ok(value)
    }
}

/// MessagePack has no integers of 128 bits, so they are written as 16 bytes.
fn wide(token: Token) -> Result<i128, Token> {
    match token {
        Token::Unsigned(value) => Ok(value.into()),
        Token::Signed(value) => Ok(value.into()),
        Token::Bytes(bytes) => bytes.try_into().map(i128::from_be_bytes).map_err(|_| token),
        _ => Err(token),
    }
}

type Names = &'static [&'static str];

/// The inside of an array or a map.
struct Entries<'a, 'de> {
    tokens: &'a mut Tokens<'de>,
    len: usize,
    taken: usize,
    source: Source<'de>,
}

/// Other forms of a list or a struct are given the tokens of the usual form, so that one visitor reads both.
enum Source<'de> {
    Tokens,
    /// A list of numbers that came as bytes.
    Bytes(&'de [u8]),
    /// A struct that came as an array, without these keys.
    Fields(Names),
}

impl<'a, 'de> Entries<'a, 'de> {
    fn of_list(tokens: &'a mut Tokens<'de>, expected: &dyn Expected) -> Read<Self> {
        match tokens.next()? {
            Token::Array(len) => Self::open(tokens, len, Source::Tokens),
            Token::Bytes(bytes) => Self::open(tokens, bytes.len(), Source::Bytes(bytes)),
            other => Err(other.is_not(expected)),
        }
    }

    fn of_map(tokens: &'a mut Tokens<'de>, fields: Option<Names>, expected: &dyn Expected) -> Read<Self> {
        match (tokens.next()?, fields) {
            (Token::Map(len), _) => Self::open(tokens, len, Source::Tokens),
            (Token::Array(len), Some(fields)) if len <= fields.len() => Self::open(tokens, len, Source::Fields(fields)),
            (other, _) => Err(other.is_not(expected)),
        }
    }

    fn open(tokens: &'a mut Tokens<'de>, len: usize, source: Source<'de>) -> Read<Self> {
        tokens.descend()?;
        Ok(Self { tokens, len, taken: 0, source })
    }

    /// Moves on to the next entry, if there is one.
    fn advance(&mut self) -> bool {
        if self.taken == self.len {
            return false;
        }
        self.tokens.ahead = match self.source {
            Source::Tokens => None,
            Source::Bytes(bytes) => Some(Token::Unsigned(bytes[self.taken].into())),
            Source::Fields(names) if names.len() == self.len => Some(Token::Text(names[self.taken])),
            // Aliases stand among the names, which then say nothing of positions.
            Source::Fields(_) => Some(Token::Unsigned(self.taken as u64)),
        };
        self.taken += 1;
        true
    }

    fn close(self) -> Read<()> {
        self.tokens.ascend();
        if self.taken < self.len { Err(Unreadable::invalid_length(self.len, &"fewer entries")) } else { Ok(()) }
    }
}

impl<'de> SeqAccess<'de> for Entries<'_, 'de> {
    type Error = Unreadable;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        if self.advance() { Ok(Some(seed.deserialize(&mut *self.tokens)?)) } else { Ok(None) }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.len - self.taken)
    }
}

impl<'de> MapAccess<'de> for Entries<'_, 'de> {
    type Error = Unreadable;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.tokens.in_key = true;
        let key = self.next_element_seed(seed);
        self.tokens.in_key = false;
        key
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        seed.deserialize(&mut *self.tokens)
    }

    fn size_hint(&self) -> Option<usize> {
        SeqAccess::size_hint(self)
    }
}

/// An enum's variant: its name alone, or a map from its name to its content.
struct Variant<'a, 'de> {
    tokens: &'a mut Tokens<'de>,
    has_content: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    fn open(tokens: &'a mut Tokens<'de>) -> Read<Self> {
        tokens.ahead = Some(tokens.next()?).filter(|token| !matches!(token, Token::Map(1)));
        Ok(Self { has_content: tokens.ahead.is_none(), tokens })
    }

    fn content(self) -> Read<&'a mut Tokens<'de>> {
        if self.has_content { Ok(self.tokens) } else { Err(Unreadable::custom("a variant lacks its content")) }
    }
}

impl<'de> EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Unreadable;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        Ok((seed.deserialize(&mut *self.tokens)?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Unreadable;

    fn unit_variant(self) -> Read<()> {
        if self.has_content { serde::Deserialize::deserialize(self.tokens) } else { Ok(()) }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        seed.deserialize(self.content()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        self.content()?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Read<V::Value> {
        self.content()?.map(Some(fields), visitor)
    }
}
