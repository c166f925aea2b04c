//! Runs rooms on shards, journals and recovers them, and decides what the machines of a cluster tell each other.

#![warn(missing_docs)]

pub mod cluster;
pub mod host;
