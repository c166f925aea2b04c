//! The HTTP side: account and console calls, the WebSocket upgrade, health, metrics and the browser client's files.
//!
//! It knows the links only as a [`Door`] and the logic only as a [`Logic`], which may be another process.

mod api;
mod connections;
mod console;
mod door;
mod files;
mod guesses;
mod limits;
mod logic;
mod refusals;
mod routes;
#[cfg(test)]
mod tests;

use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

pub use door::Door;
pub(super) use limits::household;
pub use limits::{Limits, PerAddress, Rate};
pub use logic::{Answer, Call, Logic, OnAnswer};
use prometheus_client::registry::Registry;
use tokio::sync::watch;

pub struct Config {
    pub door: Arc<dyn Door>,
    pub logic: Arc<dyn Logic>,
    /// The gateway's metrics. HTTP adds its own.
    pub registry: Registry,
    pub limits: Limits,
}

/// Serves on a thread of its own until it is stopped or dropped.
pub struct HttpServer {
    stopping: watch::Sender<bool>,
    thread: Option<JoinHandle<()>>,
}

/// What every connection and request shares.
struct Shared {
    door: Arc<dyn Door>,
    logic: logic::Caller,
    registry: Registry,
    limits: Limits,
    addresses: Mutex<limits::Addresses>,
    guesses: Mutex<guesses::Guesses>,
    refusals: refusals::Counts,
}

impl HttpServer {
    pub fn start(listener: TcpListener, config: Config) -> std::io::Result<Self> {
        let Config { door, logic, mut registry, limits } = config;
        let shared = Arc::new(Shared {
            door,
            logic: logic::Caller::new(logic, &limits),
            refusals: refusals::Counts::registered_in(&mut registry),
            registry,
            addresses: Mutex::new(limits::Addresses::new(limits.per_address)),
            guesses: Mutex::new(guesses::Guesses::new(limits.per_address.map(|limits| limits.guesses))),
            limits,
        });
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _inside = runtime.enter();
            connections::listen(listener, &limits)?
        };
        let (stopping, stop) = watch::channel(false);
        let serve = move || runtime.block_on(connections::serve(listener, shared, stop));
        Ok(Self { stopping, thread: Some(std::thread::Builder::new().name("http".into()).spawn(serve)?) })
    }

    /// Closes the port, gives the requests under way a moment to be answered, and ends the thread.
    pub fn stop(self) {}
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        self.stopping.send_replace(true);
        // A panic of the thread has been printed already.
        _ = self.thread.take().map(JoinHandle::join);
    }
}
