//! The one local connection between `pulsegate gateway` and `pulsegate logic`.
//!
//! The [`LogicEnd`] listens on loopback and the [`GatewayEnd`] dials it. Each proves that it can read the same
//! owner-only key file. Then pulses and calls travel one way, and sends and answers the other.

mod frame;
mod gateway_end;
mod handshake;
mod key;
mod listener;
mod logic_end;
#[cfg(test)]
mod tests;

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

pub use gateway_end::{FromLogic, GatewayEnd};
pub use logic_end::{FromGateway, LogicEnd, Stopper};

/// Both ends need the same.
#[derive(Debug, Clone)]
pub struct Config {
    /// Where the logic listens and the gateway dials. It must be a loopback address.
    pub address: SocketAddr,
    /// The logic creates it if it is missing.
    pub key_file: PathBuf,
    /// Ticks a second. Ends that differ in it refuse each other.
    pub tick_rate: u32,
}

impl Config {
    /// Passwords cross the connection, and it is not encrypted.
    fn check(&self) -> Result<(), RelayError> {
        self.address.ip().is_loopback().then_some(()).ok_or(RelayError::NotLoopback(self.address))
    }
}

/// Why the relay could not be set up, or why its connection ended.
#[derive(Debug, thiserror::Error)]
pub enum RelayError {
    /// The configured address is not a loopback address, so other machines might reach it.
    #[error("the relay's address must be a loopback address, not {0}")]
    NotLoopback(SocketAddr),
    /// The logic could not take the relay's port.
    #[error("the logic cannot listen on {address}: {cause}")]
    Listen {
        /// The address that was asked for.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// The key file could not be created or used.
    #[error("the relay key {}: {cause}", path.display())]
    Key {
        /// Where the key file is expected.
        path: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },
    /// The other end's greeting is not that of this protocol.
    #[error("the other end is not Pulsegate's relay")]
    NotRelay,
    /// The other end failed to prove that it can read the same key file.
    #[error("the other end does not hold the same relay key")]
    WrongKey,
    /// The two ends differ in something that they must share, such as the tick rate.
    #[error("the gateway has {what} {gateway} and the logic has {logic}; {remedy}")]
    Mismatch {
        /// What differs, in words for the message.
        what: &'static str,
        /// The gateway's value.
        gateway: u32,
        /// The logic's value.
        logic: u32,
        /// What the operator should do about it.
        remedy: &'static str,
    },
    /// Another gateway is connected, and the logic serves only one.
    #[error("the logic has a gateway already")]
    Taken,
    /// A frame could not be used. The text says what was wrong with it.
    #[error("the other end sent {0}")]
    BadFrame(String),
    /// The other end hung up, as it does when its process ends.
    #[error("the other end closed the connection")]
    Closed,
    /// The other end took too long to answer, or to take what was sent.
    #[error("the other end did not respond in time")]
    TimedOut,
    /// Any other failure of the socket.
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for RelayError {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::*;
        match error.kind() {
            UnexpectedEof | ConnectionReset | BrokenPipe => Self::Closed,
            WouldBlock | TimedOut => Self::TimedOut,
            _ => Self::Io(error),
        }
    }
}
