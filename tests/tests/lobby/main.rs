//! The lobby's rules, played through the Rust client's sessions.

mod admission;
mod bots;
mod chat;
mod churn;
mod deletion;
mod friends;
mod guilds;
mod matching;
mod parties;
mod played;
mod records;
mod rooms;
mod select;
mod steps;
mod team_rooms;
mod whole_server;
