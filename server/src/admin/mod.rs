//! What designers and operators do to a running server.

mod live_data;

pub use live_data::LiveData;
