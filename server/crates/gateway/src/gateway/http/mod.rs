//! The HTTP side: account and console calls, games' routes, the WebSocket upgrade, health, metrics and the browser client's files.
//!
//! It knows the links only as a [`Door`] and the logic only as a [`Logic`], which may be another process.

mod accepting;
mod api;
mod cluster;
mod connection;
mod console;
mod cross_origin;
mod door;
mod files;
mod guesses;
mod hooks;
mod kept_guest;
mod limits;
mod logic;
mod monitoring;
mod origins;
mod peer;
mod refusals;
mod routes;
#[cfg(test)]
mod tests;
mod tls;

use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

pub use accepting::bind;
pub use cluster::{Cluster, OnAdmission};
pub use console::{ConsoleCall, Role, bad_token};
pub use cross_origin::AllowedOrigins;
pub use door::{Arrival, Door};
pub use files::Pages;
pub(super) use limits::household;
pub use limits::{Limits, PLAYERS_PER_ADDRESS, PerAddress, Rate};
pub use logic::{Answer, Call, Logic, OnAnswer};
pub use peer::Proxies;
use prometheus_client::registry::Registry;
pub use refusals::FORBIDDEN;
pub use tls::Tls;
use tokio::sync::{Notify, watch};

/// What [`HttpServer::start`] needs besides its port.
pub struct Config {
    /// Gives out tickets for links, and takes over WebSockets.
    pub door: Arc<dyn Door>,
    /// Answers the account, console, health and metrics calls.
    pub logic: Arc<dyn Logic>,
    /// The gateway's metrics. HTTP adds its own.
    pub registry: Registry,
    /// Caps and timeouts, in all and for each address.
    pub limits: Limits,
    /// TLS, proxies and the public address.
    pub exposure: Exposure,
    /// The static files to serve, such as the browser client's.
    pub pages: Pages,
}

/// How players reach the server. The default is plain HTTP, with nothing in between.
#[derive(Clone, Default)]
pub struct Exposure {
    /// `None` for plain HTTP.
    pub tls: Option<Tls>,
    /// The reverse proxies that are believed about a client's address.
    pub proxies: Proxies,
    /// An origin, spelled as browsers spell it.
    pub public_url: Option<String>,
    /// Where else players' pages may come from.
    pub origins: AllowedOrigins,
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
    exposure: Exposure,
    pages: Pages,
    addresses: Mutex<limits::Addresses>,
    guesses: Mutex<guesses::Guesses>,
    guess_settled: Notify,
    refusals: refusals::Counts,
}

impl HttpServer {
    /// Serves `listener` on a thread of its own, and returns at once.
    pub fn start(listener: TcpListener, config: Config) -> std::io::Result<Self> {
        let Config { door, logic, mut registry, limits, exposure, pages } = config;
        exposure.tls.iter().for_each(|tls| tls.register_metrics(&mut registry));
        let shared = Arc::new(Shared {
            door,
            logic: logic::Caller::new(logic, &limits),
            refusals: refusals::Counts::registered_in(&mut registry),
            registry,
            addresses: Mutex::new(limits::Addresses::new(limits.per_address)),
            guesses: Mutex::new(guesses::Guesses::new(limits.per_address.map(|limits| limits.guesses))),
            guess_settled: Notify::new(),
            limits,
            exposure,
            pages,
        });
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _inside = runtime.enter();
            listener.set_nonblocking(true)?;
            tokio::net::TcpListener::from_std(listener)?
        };
        let (stopping, stop) = watch::channel(false);
        let serve = move || runtime.block_on(accepting::serve(listener, shared, stop));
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
