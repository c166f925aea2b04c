//! Sockets and HTTP, and the relay to a logic in another process. Nothing here knows a game.

#![warn(missing_docs)]

pub mod gateway;
pub mod relay;
