//! The real binary as a cluster, on a real `nats-server`. `tests/cluster/run` runs it.

#[allow(dead_code, reason = "it serves the other suite too")]
#[path = "../processes/admin.rs"]
mod admin;
mod backfill;
mod bots;
mod broker;
mod console;
mod failures;
mod machines;
mod nats;
mod player_data;
mod players;
#[allow(dead_code, reason = "it serves the other suite too")]
#[path = "../processes/process.rs"]
mod process;
mod security;
mod slow_link;
