//! The galaxy: a persistent universe of corporations and pilots.

pub mod generator;
