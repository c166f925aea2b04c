//! An event from the server, of any mode.

use pulsegate_wire::protocol::{AreaId, Envelope, Event, Refusal, decode};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    pub module: u8,
    pub area: AreaId,
    pub command: String,
    /// As it came, in MessagePack.
    pub envelope: Vec<u8>,
}

impl Message {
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
