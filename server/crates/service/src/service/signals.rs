//! Ctrl-C, SIGTERM, and SIGHUP unless it is ignored.

use std::io;

/// Calls `stop` on another thread at the first signal. A second one ends the process at once.
pub fn on_stop_signal(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut stop = Some(stop);
    let handler = move || match stop.take() {
        Some(stop) => stop(),
        None => std::process::exit(130),
    };
    #[cfg(unix)]
    let is_under_nohup = ignore(libc::SIGHUP);
    ctrlc::set_handler(handler).map_err(io::Error::other)?;
    #[cfg(unix)]
    {
        if is_under_nohup {
            ignore(libc::SIGHUP);
        }
        // A file that reaches its size limit then gives an error, as a full disk does.
        ignore(libc::SIGXFSZ);
    }
    Ok(())
}

/// Gives whether it was ignored already.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore(signal: libc::c_int) -> bool {
    // SAFETY: this installs no code of ours.
    unsafe { libc::signal(signal, libc::SIG_IGN) == libc::SIG_IGN }
}
