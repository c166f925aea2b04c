//! A server's log, on standard error.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};

use tracing_subscriber::EnvFilter;

use crate::settings::{LogFormat, Settings};

static IS_JSON: AtomicBool = AtomicBool::new(false);

pub fn start(settings: &Settings) {
    // It tells of every try to connect. The cluster logs what changes.
    let filter = EnvFilter::new(format!("async_nats=off,{}", settings.log));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    match settings.log_format {
        LogFormat::Text => log.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => {
            log.json().flatten_event(true).init();
            IS_JSON.store(true, Ordering::Relaxed);
            std::panic::set_hook(Box::new(|panic| tracing::error!(thread = std::thread::current().name(), "{panic}")));
        }
    }
}

/// Why the command has failed.
pub fn failure(error: &anyhow::Error) {
    if IS_JSON.load(Ordering::Relaxed) && tracing::enabled!(tracing::Level::ERROR) {
        tracing::error!("{error:#}");
    } else {
        eprintln!("error: {error:#}");
    }
}
