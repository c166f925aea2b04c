//! An event from the server, of any mode.

use pulsegate_wire::protocol::{AreaId, Envelope, Event, Refusal, decode};

/// An event whose header has been read. [`Message::get`] decodes its body.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    /// The number of the protocol module that the event belongs to.
    pub module: u8,
    /// The room that it is from, or the lobby.
    pub area: AreaId,
    /// The event's name within its module, such as `left`.
    pub command: String,
    /// As it came, in MessagePack.
    pub envelope: Vec<u8>,
}

impl Message {
    /// Whether its module and name are those of `E`. The body is not decoded.
    pub fn is<E: Event>(&self) -> bool {
        self.module == E::MODULE && self.command == E::NAME
    }

    /// `None` if it is another event, and an error if it has this one's name but not its shape.
    pub fn read<E: Event>(&self) -> Result<Option<E>, Refusal> {
        self.is::<E>().then(|| Ok(decode::<Envelope<E>>(&self.envelope)?.message)).transpose()
    }

    /// The event, if it is a readable `E`.
    pub fn get<E: Event>(&self) -> Option<E> {
        self.read().ok()?
    }
}
