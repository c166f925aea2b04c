//! Sockets, keys, rate limits and the clock: links in, pulses out.

pub mod http;
