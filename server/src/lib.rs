//! Pulsegate, an authoritative game server whose game logic is a pure function of a stream of pulses.

pub mod gateway;
pub mod result;
pub mod store;
pub mod stream;
