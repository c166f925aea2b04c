//! The lobby's rules, played through the Rust client's sessions.

mod admission;
mod backfill;
mod bots;
mod chat;
mod churn;
mod deletion;
mod friends;
mod guilds;
mod matching;
mod notices;
mod options;
mod parties;
mod places;
mod played;
mod records;
mod renames;
mod rooms;
mod select;
mod shapes;
mod steps;
mod team_rooms;
mod whole_server;
