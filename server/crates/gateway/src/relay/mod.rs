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
    pub address: SocketAddr,
    /// The logic creates it if it is missing.
    pub key_file: PathBuf,
    pub tick_rate: u32,
}

impl Config {
    /// Passwords cross the connection, and it is not encrypted.
    fn check(&self) -> Result<(), RelayError> {
        self.address.ip().is_loopback().then_some(()).ok_or(RelayError::NotLoopback(self.address))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RelayError {
    #[error("the relay's address must be a loopback address, not {0}")]
    NotLoopback(SocketAddr),
    #[error("the logic cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("the relay key {}: {cause}", path.display())]
    Key { path: PathBuf, cause: io::Error },
    #[error("the other end is not Pulsegate's relay")]
    NotRelay,
    #[error("the other end does not hold the same relay key")]
    WrongKey,
    #[error("the gateway has {what} {gateway} and the logic has {logic}; {remedy}")]
    Mismatch { what: &'static str, gateway: u32, logic: u32, remedy: &'static str },
    #[error("the logic has a gateway already")]
    Taken,
    #[error("the other end sent {0}")]
    BadFrame(String),
    #[error("the other end closed the connection")]
    Closed,
    #[error("the other end did not respond in time")]
    TimedOut,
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
