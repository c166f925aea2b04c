//! MessagePack as a stream of tokens. Nothing here is generic, so it is compiled once.

use rmp::Marker;
use serde::de::{Error, Expected, Unexpected};

use super::Unreadable;

/// A whole value, or the head of an array or a map with the number of its entries.
#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    F32(f32),
    F64(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    Array(usize),
    Map(usize),
    /// It can only be skipped.
    Extension,
}

impl Token<'_> {
    #[cold]
    pub fn is_not(self, expected: &dyn Expected) -> Unreadable {
        let found = match self {
            Self::Nil => Unexpected::Unit,
            Self::Bool(value) => Unexpected::Bool(value),
            Self::Unsigned(value) => Unexpected::Unsigned(value),
            Self::Signed(value) => Unexpected::Signed(value),
            Self::F32(value) => Unexpected::Float(value.into()),
            Self::F64(value) => Unexpected::Float(value),
            Self::Text(text) => Unexpected::Str(text),
            Self::Bytes(bytes) => Unexpected::Bytes(bytes),
            Self::Array(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
            Self::Extension => Unexpected::Other("an extension type"),
        };
        Unreadable::invalid_type(found, expected)
    }
}

pub(super) struct Tokens<'a> {
    rest: &'a [u8],
    /// Comes before the rest.
    pub ahead: Option<Token<'a>>,
    /// Whether a map's key is being read.
    pub in_key: bool,
    depth_left: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8], depth_max: usize) -> Self {
        Self { rest: bytes, ahead: None, in_key: false, depth_left: depth_max }
    }

    pub fn next(&mut self) -> Result<Token<'a>, Unreadable> {
        self.ahead.take().or_else(|| self.read()).ok_or_else(|| Unreadable::custom("it is cut short or damaged"))
    }

    /// For a type that wants no text. JSON has to write a map's integer keys as text, so those are parsed.
    pub fn next_scalar(&mut self) -> Result<Token<'a>, Unreadable> {
        Ok(match self.next()? {
            key @ Token::Text(text) if self.in_key => {
                text.parse().map(Token::Unsigned).or_else(|_| text.parse().map(Token::Signed)).unwrap_or(key)
            }
            other => other,
        })
    }

    /// Takes the next token only if it is nil.
    pub fn take_nil(&mut self) -> Result<bool, Unreadable> {
        self.ahead = Some(self.next()?).filter(|token| !matches!(token, Token::Nil));
        Ok(self.ahead.is_none())
    }

    /// Passes over one whole value.
    pub fn skip(&mut self) -> Result<(), Unreadable> {
        let (entries, values_each) = match self.next()? {
            Token::Array(len) => (len, 1),
            Token::Map(len) => (len, 2),
            _ => return Ok(()),
        };
        self.descend()?;
        (0..entries).try_for_each(|_| (0..values_each).try_for_each(|_| self.skip()))?;
        self.ascend();
        Ok(())
    }

    pub fn descend(&mut self) -> Result<(), Unreadable> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or_else(Unreadable::too_deep)?;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.depth_left += 1;
    }

    fn read(&mut self) -> Option<Token<'a>> {
        let marker = Marker::from_u8(*self.rest.split_off_first()?);
        Some(match marker {
            Marker::Null => Token::Nil,
            Marker::True => Token::Bool(true),
            Marker::False => Token::Bool(false),
            Marker::FixPos(value) => Token::Unsigned(value.into()),
            Marker::U8 => Token::Unsigned(u8::from_be_bytes(self.word()?).into()),
            Marker::U16 => Token::Unsigned(u16::from_be_bytes(self.word()?).into()),
            Marker::U32 => Token::Unsigned(u32::from_be_bytes(self.word()?).into()),
            Marker::U64 => Token::Unsigned(u64::from_be_bytes(self.word()?)),
            Marker::FixNeg(value) => Token::Signed(value.into()),
            Marker::I8 => Token::Signed(i8::from_be_bytes(self.word()?).into()),
            Marker::I16 => Token::Signed(i16::from_be_bytes(self.word()?).into()),
            Marker::I32 => Token::Signed(i32::from_be_bytes(self.word()?).into()),
            Marker::I64 => Token::Signed(i64::from_be_bytes(self.word()?)),
            Marker::F32 => Token::F32(f32::from_be_bytes(self.word()?)),
            Marker::F64 => Token::F64(f64::from_be_bytes(self.word()?)),
            Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => Token::Array(self.length(marker)?),
            Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => Token::Map(self.length(marker)?),
            Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => Token::Bytes(self.body(marker)?),
            Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                let bytes = self.body(marker)?;
                str::from_utf8(bytes).map_or(Token::Bytes(bytes), Token::Text)
            }
            Marker::Reserved => return None,
            _ => {
                // An extension's length leaves out the byte of its type.
                self.body(marker)?;
                self.word::<1>()?;
                Token::Extension
            }
        })
    }

    fn length(&mut self, marker: Marker) -> Option<usize> {
        Some(match marker {
            Marker::FixStr(len) | Marker::FixArray(len) | Marker::FixMap(len) => len.into(),
            Marker::FixExt1 => 1,
            Marker::FixExt2 => 2,
            Marker::FixExt4 => 4,
            Marker::FixExt8 => 8,
            Marker::FixExt16 => 16,
            Marker::Str8 | Marker::Bin8 | Marker::Ext8 => u8::from_be_bytes(self.word()?).into(),
            Marker::Str16 | Marker::Bin16 | Marker::Ext16 | Marker::Array16 | Marker::Map16 => {
                u16::from_be_bytes(self.word()?).into()
            }
            _ => u32::from_be_bytes(self.word()?) as usize,
        })
    }

    fn body(&mut self, marker: Marker) -> Option<&'a [u8]> {
        let len = self.length(marker)?;
        self.rest.split_off(..len)
    }

    fn word<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.rest.split_off(..N)?.try_into().ok()
    }
}
