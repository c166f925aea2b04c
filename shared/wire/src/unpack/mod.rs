//! Reads the MessagePack that [`encode`](crate::protocol::encode) writes.
//!
//! `rmp-serde` reads it too, but offers every kind of value to every type, and so compiles each struct's reader three
//! times over. This offers a type only the kind that it asks for, which spares much of a release build.

mod deserializer;
#[cfg(test)]
mod tests;
mod token;

use std::fmt::Display;

use serde::Deserialize;

use token::Tokens;

/// How many arrays and maps may lie within each other in what the server itself has stored.
const STORED_DEPTH_MAX: usize = 1024;

/// Reads what the server has stored. What a peer sent goes through [`decode`](crate::protocol::decode).
pub fn unpack<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Unreadable> {
    unpack_within(bytes, STORED_DEPTH_MAX)
}

pub(crate) fn unpack_within<'a, T: Deserialize<'a>>(bytes: &'a [u8], depth_max: usize) -> Result<T, Unreadable> {
    T::deserialize(&mut Tokens::new(bytes, depth_max))
}

/// Why bytes could not be read as a type.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Unreadable(Box<Reason>);

#[derive(Debug, thiserror::Error)]
enum Reason {
    #[error("it is nested too deeply")]
    TooDeep,
    #[error("{0}")]
    Other(String),
}

impl Unreadable {
    fn too_deep() -> Self {
        Self(Box::new(Reason::TooDeep))
    }

    pub(crate) fn is_too_deep(&self) -> bool {
        matches!(*self.0, Reason::TooDeep)
    }
}

impl serde::de::Error for Unreadable {
    #[cold]
    #[inline(never)]
    fn custom<T: Display>(message: T) -> Self {
        Self(Box::new(Reason::Other(message.to_string())))
    }
}
