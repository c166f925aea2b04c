//! Pulsegate, an authoritative game server whose game logic is a pure function of a stream of pulses.

pub mod catalog;
pub mod cli;
pub mod gateway;
pub mod modes;
pub mod result;
pub mod store;
pub mod stream;
