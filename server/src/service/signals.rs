//! Ctrl-C and SIGTERM.

use std::io;

/// Calls `stop` on another thread at the first signal. A second one ends the process at once.
pub fn on_stop_signal(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut stop = Some(stop);
    let handler = move || match stop.take() {
        Some(stop) => stop(),
        None => std::process::exit(130),
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}
