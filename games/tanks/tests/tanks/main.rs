//! The tank battle on a whole server, and the rules that clients predict.

mod driving;
mod prediction;
mod records;
mod rules;
