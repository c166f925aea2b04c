//! A connection's life: its TLS handshake, its requests, then its close or its handover as a WebSocket.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use pulsegate_wire::protocol::Refusal;
use rustls::ServerConnection;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_rustls::server::TlsStream;

use super::peer::{Line, Peer};
use super::refusals::{BAD_TLS, TOO_SLOW};
use super::{Arrival, Shared, Tls};

/// Browsers send every cookie of the host, whichever port set it.
const HEAD_BYTES_MAX: usize = 32 * 1024;
/// What waits, encrypted, for a client that does not read: one whole record.
const TLS_BUFFER_BYTES: usize = 16 * 1024;
/// No HTTP request begins with this byte.
const TLS_HANDSHAKE_RECORD: u8 = 22;
const LINGER: Duration = Duration::from_secs(2);

pub struct Connection {
    pub shared: Arc<Shared>,
    pub line: Arc<Line>,
    pub router: Router,
    pub stop: watch::Receiver<bool>,
}

enum Opened {
    Plain(TcpStream),
    Encrypted(Box<TlsStream<TcpStream>>),
}

impl Connection {
    pub async fn serve(mut self, stream: TcpStream) {
        _ = stream.set_nodelay(true);
        let shared = Arc::clone(&self.shared);
        let opened = match &shared.exposure.tls {
            None => Ok(Ok(Opened::Plain(stream))),
            Some(tls) => tokio::select! {
                opened = timeout(shared.limits.read_wait, shake_pool(stream, tls)) => opened,
                _ = self.stop.changed() => return,
            },
        };
        match opened {
            Ok(Ok(Opened::Plain(stream))) => {
                if let Some((stream, already_read)) = self.converse(stream, false).await {
                    self.hand_over(stream, None, already_read);
                }
            }
            Ok(Ok(Opened::Encrypted(stream))) => {
                if let Some((stream, already_read)) = self.converse(stream, true).await {
                    let (stream, tls) = stream.into_inner();
                    self.hand_over(stream, Some(Box::new(tls)), already_read);
                }
            }
            Ok(Err(error)) => {
                tracing::debug!("a TLS handshake with {} failed: {error}", self.line.from);
                shared.refusals.add(BAD_TLS);
            }
            Err(_) => shared.refusals.add(TOO_SLOW),
        }
    }

    /// Answers requests. After an upgrade, it gives back the stream and the bytes that came behind the request.
    async fn converse<S>(&mut self, stream: S, is_encrypted: bool) -> Option<(S, Vec<u8>)>
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        let Self { shared, line, router, stop } = self;
        let (limits, router) = (&shared.limits, TowerToHyperService::new(router.clone()));
        let service = service_fn(|mut request: hyper::Request<_>| {
            let address = shared.exposure.proxies.sender(line, request.headers());
            request.extensions_mut().insert(Arc::new(Peer { address, is_encrypted, line: Arc::clone(line) }));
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
                timeout(limits.read_wait + 2 * limits.call_wait, last_request).await.ok()?
            }
        };

        let parts = connection.into_parts();
        let mut stream = parts.io.into_inner();
        match outcome {
            Ok(()) if line.upgraded_for.get().is_some() => return Some((stream, parts.read_buf.into())),
            Err(error) if error.is_parse() => shared.refusals.add(Refusal::MALFORMED),
            Err(_) => return None,
            Ok(()) => {}
        }
        // Closing on a client that is still sending resets the connection, which can lose the refusal on its way.
        _ = timeout(LINGER, stream.shutdown()).await;
        if !*stop.borrow() {
            _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
        }
        None
    }

    fn hand_over(&self, stream: TcpStream, tls: Option<Box<ServerConnection>>, already_read: Vec<u8>) {
        let from = *self.line.upgraded_for.get().expect("only an upgrade gives the stream back");
        match stream.into_std() {
            Ok(stream) => self.shared.door.adopt_websocket(Arrival { stream, tls, already_read, from }),
            Err(error) => tracing::warn!("a WebSocket could not be handed over: {error}"),
        }
    }
}

/// A client that speaks plain HTTP is served too, but only to be told where to go.
async fn shake_pool(stream: TcpStream, tls: &Tls) -> io::Result<Opened> {
    let mut first = [0];
    stream.peek(&mut first).await?;
    if first != [TLS_HANDSHAKE_RECORD] {
        return Ok(Opened::Plain(stream));
    }
    // Boxed, or every plain connection would carry room for a handshake.
    let handshake = Box::pin(tls.acceptor.accept_with(stream, |tls| tls.set_buffer_limit(Some(TLS_BUFFER_BYTES))));
    Ok(Opened::Encrypted(Box::new(handshake.await?)))
}
