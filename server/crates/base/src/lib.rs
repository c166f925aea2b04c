//! What the engine's crates share. None of it knows the ECS, the database or a socket.

#![warn(missing_docs)]

pub mod call;
pub mod clock;
pub mod durable;
pub mod http;
pub mod names;
pub mod result;
pub mod secret;
pub mod stream;
