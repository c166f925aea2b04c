//! The envelope around every control message.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{AreaId, MESSAGE_DEPTH_MAX, Refusal};
use crate::misfit::Misfit;
use crate::unpack::{Unreadable, unpack_within};

/// The values of an envelope's `type`.
pub mod module {
    /// The link itself: welcome, hello and ping.
    pub const LOGIN: u8 = 0;
    /// Profiles, friends, guilds and chat.
    pub const USER: u8 = 1;
    /// Queues and parties, and getting into and out of rooms.
    pub const MATCH: u8 = 2;
    /// Hero select and loading, before a room opens.
    pub const SELECT: u8 = 3;
    /// A mode's own messages, to and from its room.
    pub const FIGHT: u8 = 4;
    /// Spectating and replays.
    pub const WATCH: u8 = 5;
}

/// A request from a client. The server answers it with an [`Answer`] under the same header.
pub trait Command: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The envelope's `type`: one of [`module`].
    const MODULE: u8;
    /// The envelope's `command`, which names it within its module.
    const NAME: &'static str;
    /// What the answer holds unless the request is refused.
    type Reply: Serialize + DeserializeOwned + Send + Sync + 'static;
}

/// A message that gets no answer.
pub trait Event: Serialize + DeserializeOwned {
    /// The envelope's `type`: one of [`module`].
    const MODULE: u8;
    /// The envelope's `command`, which names it within its module.
    const NAME: &'static str;
}

/// Declares a type as a [`Command`]: `command!(Play, MATCH, "play", Empty)`.
#[macro_export]
macro_rules! command {
    ($type:ty, $module:ident, $name:literal, $reply:ty) => {
        impl $crate::protocol::Command for $type {
            const MODULE: u8 = $crate::protocol::module::$module;
            const NAME: &'static str = $name;
            type Reply = $reply;
        }
    };
}

/// Declares a type as an [`Event`]: `event!(Left, MATCH, "left")`.
#[macro_export]
macro_rules! event {
    ($type:ty, $module:ident, $name:literal) => {
        impl $crate::protocol::Event for $type {
            const MODULE: u8 = $crate::protocol::module::$module;
            const NAME: &'static str = $name;
        }
    };
}

/// The reply type of an answer that can only be a refusal.
#[derive(Debug, Serialize, Deserialize)]
pub enum Never {}

/// The message of an answer: `{"ok": reply}` or `{"refused": refusal}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer<T> {
    /// The request was carried out, and this is its reply.
    Ok(T),
    /// Why the request was turned down.
    Refused(Refusal),
}

impl<T> From<Result<T, Refusal>> for Answer<T> {
    fn from(result: Result<T, Refusal>) -> Self {
        result.map_or_else(Self::Refused, Self::Ok)
    }
}

impl<T> From<Answer<T>> for Result<T, Refusal> {
    fn from(answer: Answer<T>) -> Self {
        match answer {
            Answer::Ok(reply) => Ok(reply),
            Answer::Refused(refusal) => Err(refusal),
        }
    }
}

/// A request, an answer or an event, with the header that routes it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Envelope<'a, T> {
    /// One of [`module`]. On the wire it is called `type`.
    #[serde(rename = "type")]
    pub module: u8,
    /// The room that it is to or from, or 0 for the lobby.
    pub area: AreaId,
    /// The message's name within its module.
    #[serde(borrow)]
    pub command: Cow<'a, str>,
    /// The fields of a request or an event, or an [`Answer`].
    pub message: T,
    /// Numbers a request, from 1, and pairs its answer with it. Events have none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub id: u32,
}

fn is_zero(id: &u32) -> bool {
    *id == 0
}

/// An envelope whose message has been skipped.
pub type Header<'a> = Envelope<'a, serde::de::IgnoredAny>;

impl<T> Envelope<'_, T> {
    /// Whether the header names `C`, as both its request and its answer do.
    pub fn is_command<C: Command>(&self) -> bool {
        self.module == C::MODULE && self.command == C::NAME
    }

    /// Whether the header names `E`, and has no request number.
    pub fn is_event<E: Event>(&self) -> bool {
        self.id == 0 && self.module == E::MODULE && self.command == E::NAME
    }

    /// The encoded answer to this request.
    pub fn answer<R: Serialize>(&self, result: Result<R, Refusal>) -> Vec<u8> {
        let Self { module, area, id, .. } = *self;
        encode(&Envelope { module, area, command: Cow::Borrowed(&self.command), message: Answer::from(result), id })
    }

    /// The encoded refusal of this request.
    pub fn refuse(&self, refusal: Refusal) -> Vec<u8> {
        self.answer::<Never>(Err(refusal))
    }
}

impl Envelope<'_, ()> {
    /// Encodes a request. `id` counts from 1 within the session.
    pub fn request<C: Command>(area: AreaId, id: u32, message: &C) -> Vec<u8> {
        encode(&Envelope { module: C::MODULE, area, command: C::NAME.into(), message, id })
    }

    /// Encodes an event to or from `area`.
    pub fn event<E: Event>(area: AreaId, message: &E) -> Vec<u8> {
        encode(&Envelope { module: E::MODULE, area, command: E::NAME.into(), message, id: 0 })
    }
}

/// MessagePack with named fields, so that it maps one to one onto JSON.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("our types serialize")
}

/// Reads MessagePack, no deeper than [`MESSAGE_DEPTH_MAX`].
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Refusal> {
    unpack_within(bytes, MESSAGE_DEPTH_MAX).map_err(refusal_of)
}

fn refusal_of(error: Unreadable) -> Refusal {
    if error.is_too_deep() {
        return Refusal::too_deep();
    }
    Refusal::new(Refusal::MALFORMED, format!("The message could not be read: {}.", Misfit::new(error)))
}
