//! The tank battle.

pub mod data;
