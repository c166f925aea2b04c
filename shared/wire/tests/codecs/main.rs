//! The binary formats that both ends share, and the rules that clients predict.

mod envelopes;
mod fields;
mod input_frames;
mod receiver;
mod varints;
mod views;
