//! The tank battle on a whole server, and the rules that clients predict.

mod blocking;
mod driving;
mod lobby;
mod practice;
mod prediction;
mod records;
mod rules;
