//! A server's log, on standard error. It is written by a thread of its own, so nothing waits for it or dies of it.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use tracing_subscriber::EnvFilter;

use crate::settings::{LogFormat, Settings};

/// What may wait for a slow reader. Past it, lines are lost and counted.
const WAITING_BYTES_MAX: usize = 4 << 20;
/// How long an ending process waits for its last lines.
const FLUSH_WAIT: Duration = Duration::from_secs(2);

static LOG: OnceLock<Log> = OnceLock::new();

struct Log {
    format: LogFormat,
    lines: Sender<Vec<u8>>,
    waiting_bytes: AtomicUsize,
    lost_lines: AtomicU64,
}

/// Never waits and never fails. Each write is one line.
impl Write for &Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.waiting_bytes.load(Ordering::Relaxed) < WAITING_BYTES_MAX {
            self.waiting_bytes.fetch_add(line.len(), Ordering::Relaxed);
            _ = self.lines.send(line.into());
        } else {
            self.lost_lines.fetch_add(1, Ordering::Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Log {
    fn write_out(&self, lines: Receiver<Vec<u8>>) {
        for line in lines {
            if io::stderr().write_all(&line).is_err() {
                self.lost_lines.fetch_add(1, Ordering::Relaxed);
            } else if self.waiting_bytes.load(Ordering::Relaxed) == line.len()
                && let lost @ 1.. = self.lost_lines.swap(0, Ordering::Relaxed)
            {
                tracing::error!("{lost} lines of the log were lost, as it could not be written");
            }
            self.waiting_bytes.fetch_sub(line.len(), Ordering::Relaxed);
        }
    }
}

/// Starts the log's thread, and sends it all that `tracing` gets from now on. Call it once in a process.
pub fn start(settings: &Settings) -> io::Result<()> {
    let (sender, lines) = channel();
    let log = LOG.get_or_init(|| Log {
        format: settings.log_format,
        lines: sender,
        waiting_bytes: 0.into(),
        lost_lines: 0.into(),
    });
    std::thread::Builder::new().name("log".into()).spawn(|| log.write_out(lines))?;
    // It tells of every try to connect. The cluster logs what changes.
    let filter = EnvFilter::new(format!("async_nats=off,{}", for_each_crate(&settings.log)));
    let subscriber = tracing_subscriber::fmt().with_env_filter(filter).with_writer(move || log);
    match log.format {
        LogFormat::Text => subscriber.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => subscriber.json().flatten_event(true).init(),
    }
    std::panic::set_hook(Box::new(|panic| {
        let trace = std::backtrace::Backtrace::capture();
        let trace = (trace.status() == std::backtrace::BacktraceStatus::Captured).then(|| format!("\n{trace}"));
        let thread = std::thread::current();
        error(format_args!("thread {} {panic}{}", thread.name().unwrap_or("?"), trace.unwrap_or_default()));
        if cfg!(panic = "abort") {
            flush();
        }
    }));
    Ok(())
}

/// A filter names modules as the crate `pulsegate` shows them, while each logs under the crate that holds it.
fn for_each_crate(filter: &str) -> String {
    let mut directives = vec![filter.to_owned()];
    for rest in filter.split(',').filter_map(|directive| directive.trim().strip_prefix("pulsegate::")) {
        directives
            .extend(["world", "store", "gateway", "host", "service"].map(|name| format!("pulsegate_{name}::{rest}")));
        for (module, name) in [("catalog", "data"), ("cluster::nats", "nats"), ("meta", "meta"), ("modes::", "")] {
            directives.extend(rest.strip_prefix(module).map(|rest| format!("pulsegate_{name}{rest}")));
        }
        directives.extend(rest.strip_prefix("cluster=").map(|level| format!("pulsegate_nats={level}")));
    }
    directives.join(",")
}

/// Words for people, whatever the log's filter. Unlike `eprintln!`, it cannot panic.
pub fn plain(text: impl std::fmt::Display) {
    let line = format!("{text}\n");
    _ = match LOG.get() {
        Some(mut log) => log.write_all(line.as_bytes()),
        None => io::stderr().write_all(line.as_bytes()),
    };
}

/// Why a command or a thread has failed.
pub fn error(why: impl std::fmt::Display) {
    if LOG.get().is_some_and(|log| matches!(log.format, LogFormat::Json)) && tracing::enabled!(tracing::Level::ERROR) {
        tracing::error!("{why}");
    } else {
        plain(format_args!("error: {why}"));
    }
}

/// The line on standard output that programs wait for. A server does not depend on its being read.
pub fn ready(addresses: String) -> io::Result<()> {
    let say = move || _ = writeln!(io::stdout(), "ready {addresses}");
    std::thread::Builder::new().name("ready".into()).spawn(say).map(drop)
}

/// Before the process ends.
pub fn flush() {
    let until = Instant::now() + FLUSH_WAIT;
    while LOG.get().is_some_and(|log| log.waiting_bytes.load(Ordering::Relaxed) > 0) && Instant::now() < until {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Flushes when it is dropped, so also when the main thread panics.
pub struct FlushOnDrop;

impl Drop for FlushOnDrop {
    fn drop(&mut self) {
        flush();
    }
}

#[test]
fn a_filter_reaches_the_crate_that_holds_the_module() {
    for (module, target) in [
        ("store", "pulsegate_store::store"),
        ("catalog::watch", "pulsegate_data::watch"),
        ("cluster", "pulsegate_nats"),
        ("meta", "pulsegate_meta"),
        ("modes::galaxy", "pulsegate_galaxy"),
    ] {
        let filter = for_each_crate(&format!("warn, pulsegate::{module}=debug"));
        assert!(filter.split(',').any(|directive| directive == format!("{target}=debug")), "{filter}");
    }
}
