//! A connection's life: accepted within the limits, served, then closed or handed over as a WebSocket.

use std::future::poll_fn;
use std::io::{self, Write};
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use pulsegate_shared::protocol::Refusal;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::refusals::Refused;
use super::{Limits, Shared, routes};

/// Browsers send every cookie of the host, whichever port set it.
const HEAD_BYTES_MAX: usize = 32 * 1024;
const STOP_WAIT: Duration = Duration::from_secs(2);
const LINGER: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// The other end of a request's connection.
pub struct Peer {
    pub address: IpAddr,
    /// Set by the handler that answers a WebSocket upgrade.
    pub upgraded: AtomicBool,
}

pub fn listen(listener: std::net::TcpListener, limits: &Limits) -> io::Result<TcpListener> {
    // With the standard library's short backlog, a crowd that arrives at once waits for retransmissions.
    socket2::SockRef::from(&listener).listen(i32::try_from(limits.connections_max.max(128)).unwrap_or(i32::MAX))?;
    listener.set_nonblocking(true)?;
    TcpListener::from_std(listener)
}

pub async fn serve(listener: TcpListener, shared: Arc<Shared>, mut stop: watch::Receiver<bool>) {
    let router = routes::router(&shared);
    let mut open = JoinSet::new();
    loop {
        let accepted = tokio::select! {
            biased;
            _ = stop.changed() => break,
            Some(_) = open.join_next() => continue,
            accepted = listener.accept() => accepted,
        };
        match accepted {
            Ok((stream, from)) => match Admitted::new(&shared, from.ip().to_canonical(), open.len()) {
                Ok(admitted) => _ = open.spawn(admitted.converse(stream, router.clone(), stop.clone())),
                Err(refusal) => _ = turn_away(stream, Refused(refusal), &shared),
            },
            Err(error) => {
                // Out of file descriptors, most likely, which trying again at once would not mend.
                tracing::warn!("an HTTP connection could not be accepted: {error}");
                sleep(ACCEPT_RETRY).await;
            }
        }
    }
    drop(listener);
    _ = timeout(STOP_WAIT, async { while open.join_next().await.is_some() {} }).await;
}

/// Answers without reading, so that a connection past the limits holds nothing.
fn turn_away(stream: TcpStream, refused: Refused, shared: &Shared) -> io::Result<()> {
    let (label, status) = refused.label_and_status();
    shared.refusals.add(label);
    let body = serde_json::to_string(&refused.0)?;
    let headers = format!("content-type: application/json\r\ncontent-length: {}\r\nconnection: close", body.len());
    stream.into_std()?.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
}

/// Counts against its address until dropped.
struct Admitted {
    shared: Arc<Shared>,
    peer: Arc<Peer>,
}

impl Admitted {
    fn new(shared: &Arc<Shared>, address: IpAddr, open: usize) -> Result<Self, Refusal> {
        if open >= shared.limits.connections_max {
            return Err(Refusal::new(Refusal::UNAVAILABLE, "The server has too many connections. Try again shortly."));
        }
        shared.addresses.lock().unwrap().connect(address, Instant::now())?;
        Ok(Self { shared: Arc::clone(shared), peer: Arc::new(Peer { address, upgraded: false.into() }) })
    }

    async fn converse(self, stream: TcpStream, router: Router, mut stop: watch::Receiver<bool>) {
        let Self { shared, peer } = &self;
        let limits = &shared.limits;
        _ = stream.set_nodelay(true);
        let router = TowerToHyperService::new(router);
        let service = service_fn(|mut request: hyper::Request<_>| {
            request.extensions_mut().insert(Arc::clone(peer));
            Box::pin(router.call(request))
        });
        // When a client hangs up, hyper drops its request's future: that is what abandons a login.
        let mut connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(limits.read_wait)
            .max_buf_size(HEAD_BYTES_MAX)
            .serve_connection(TokioIo::new(stream), service);

        let ended = tokio::select! {
            outcome = poll_fn(|context| connection.poll_without_shutdown(context)) => Some(outcome),
            _ = sleep(limits.connection_life) => None,
            _ = stop.changed() => None,
        };
        let outcome = match ended {
            Some(outcome) => outcome,
            None => {
                Pin::new(&mut connection).graceful_shutdown();
                // A last request has a body to send, and up to two calls to wait for.
                let last_request = poll_fn(|context| connection.poll_without_shutdown(context));
                let Ok(outcome) = timeout(limits.read_wait + 2 * limits.call_wait, last_request).await else { return };
                outcome
            }
        };

        let parts = connection.into_parts();
        let mut stream = parts.io.into_inner();
        match outcome {
            Ok(()) if peer.upgraded.load(Ordering::Relaxed) => match stream.into_std() {
                Ok(stream) => return shared.door.adopt_websocket(stream, parts.read_buf.into(), peer.address),
                Err(error) => return tracing::warn!("a WebSocket could not be handed over: {error}"),
            },
            Err(error) if error.is_parse() => shared.refusals.add(Refusal::MALFORMED),
            Err(_) => return,
            Ok(()) => {}
        }
        // Closing on a client that is still sending resets the connection, which can lose the refusal on its way.
        _ = stream.shutdown().await;
        if !*stop.borrow() {
            _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
        }
    }
}

impl Drop for Admitted {
    fn drop(&mut self) {
        self.shared.addresses.lock().unwrap().disconnect(self.peer.address);
    }
}
