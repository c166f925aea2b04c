//! The HTTP side: account calls, the WebSocket upgrade, health, metrics and the browser client's files.

mod door;

pub use door::Door;
