//! Pulsegate's client behind a C ABI, for any mode. `docs/developers/c-client.md` is its manual.
//!
//! `include/pulsegate.h` and the C# package's `Native.cs` are written from `types.rs` and `functions.rs`, by
//! `PULSEGATE_REMAKE=1 cargo test --workspace --test abi`.

#![warn(missing_docs)]
#![allow(unsafe_code)]

mod client;
mod functions;
mod guard;
mod inputs;
mod rows;
mod shape;
mod types;

pub use functions::*;
pub use types::*;
