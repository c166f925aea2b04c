//! Scenarios against the real server, a file per behaviour.

mod bad_input;
mod bugs;
mod built_in_data;
mod cluster;
mod crashes;
mod crowds;
mod data_edits;
mod data_limits;
mod deleted_names;
mod faults;
mod fuzzed;
mod interest;
mod losses;
mod mistakes;
mod moderation;
mod placing;
mod privacy;
mod probation;
mod replays;
mod sessions;
mod shooting;
mod simulated;
mod upgrades;
mod vectors;
mod watching;
