//! What an I/O worker's links have said and done, kept until the roster takes it on the gateway's own thread.

use std::net::IpAddr;

use pulsegate_base::stream::{Conn, Incoming, Pulse};
use pulsegate_wire::inputs::INPUT_FRAME_BYTES_MAX;
use pulsegate_wire::protocol::login::Goodbye;

use super::metrics::{Loss, Metrics};

#[derive(Default)]
pub(super) struct ReceivedEvents {
    /// Input frames, already as a pulse holds them.
    pub inputs: Pulse,
    pub events: Vec<Event>,
}

pub(super) enum Event {
    Message(Conn, Vec<u8>),
    Closed(Conn, Goodbye),
    /// A WebSocket from this address has been let go.
    SocketFreed(IpAddr),
}

impl ReceivedEvents {
    #[inline]
    pub fn push_inputs(&mut self, conn: Conn, frame: &[u8], metrics: &Metrics) {
        if frame.len() > INPUT_FRAME_BYTES_MAX {
            return metrics.count_loss(Loss::BadSize, 1);
        }
        self.inputs.push(conn, Incoming::Inputs(frame));
    }
}
