//! The C ABI, called without a server. `tests/engines/run` plays real matches through it.

#![allow(unsafe_code)]

mod calls;
mod generated;
