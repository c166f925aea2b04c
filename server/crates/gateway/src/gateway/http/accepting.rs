//! Takes connections within the limits. When every place is taken, the oldest idler gives way.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use pulsegate_wire::protocol::Refusal;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{sleep, timeout};

use super::connection::Connection;
use super::peer::Line;
use super::refusals::{Refused, TOO_SLOW};
use super::{Shared, routes};

/// With the standard library's short backlog, a crowd that arrives at once waits for retransmissions.
const BACKLOG: i32 = 16_384;
const STOP_WAIT: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// `[::]` takes IPv4 too, whatever the system's default.
pub fn bind(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // Lets a restart take the port at once. On Windows it would let a second server take it.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

pub async fn serve(listener: TcpListener, shared: Arc<Shared>, mut stop: watch::Receiver<bool>) {
    let router = routes::router(&shared);
    let (mut tasks, mut places) = (JoinSet::new(), Places::default());
    loop {
        let accepted = tokio::select! {
            biased;
            _ = stop.changed() => break,
            Some(ended) = tasks.join_next() => {
                _ = ended.map(|number| places.taken.remove(&number));
                continue;
            }
            accepted = listener.accept() => accepted,
        };
        let (stream, from) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                // Out of file descriptors, most likely, which trying again at once would not mend.
                tracing::warn!("an HTTP connection could not be accepted: {error}");
                sleep(ACCEPT_RETRY).await;
                continue;
            }
        };
        let line = Arc::new(shared.exposure.proxies.line_from(from.ip()));
        match Admitted::new(&shared, &line).and_then(|admitted| places.make_room(&shared).map(|()| admitted)) {
            Ok(admitted) => {
                let connection = Connection {
                    shared: shared.clone(),
                    line: line.clone(),
                    router: router.clone(),
                    stop: stop.clone(),
                };
                places.last_number += 1;
                let number = places.last_number;
                let task = tasks.spawn(async move {
                    connection.serve(stream).await;
                    drop(admitted);
                    number
                });
                places.taken.insert(number, (line, task));
            }
            Err(refusal) => _ = turn_away(stream, Refused(refusal), &shared),
        }
    }
    drop(listener);
    _ = timeout(STOP_WAIT, async { while tasks.join_next().await.is_some() {} }).await;
}

/// The open connections, oldest first.
#[derive(Default)]
struct Places {
    taken: BTreeMap<u64, (Arc<Line>, AbortHandle)>,
    last_number: u64,
}

impl Places {
    /// Refusing the newcomer instead would let whoever holds idle connections shut everyone out.
    fn make_room(&mut self, shared: &Shared) -> Result<(), Refusal> {
        if self.taken.len() < shared.limits.connections_max {
            return Ok(());
        }
        let oldest_idler = self.taken.extract_if(.., |_, (line, _)| !line.is_waiting.load(Ordering::Relaxed)).next();
        let busy = || Refusal::new(Refusal::UNAVAILABLE, "The server has too many connections. Try again shortly.");
        let (_, (_, task)) = oldest_idler.ok_or_else(busy)?;
        task.abort();
        shared.refusals.add(TOO_SLOW);
        Ok(())
    }
}

/// Answers without reading, so that a connection past the limits holds nothing.
fn turn_away(stream: TcpStream, refused: Refused, shared: &Shared) -> io::Result<()> {
    let (label, status) = refused.label_and_status();
    shared.refusals.add(label);
    if shared.exposure.tls.is_some() {
        // Giving the reason would cost a handshake.
        return Ok(());
    }
    let body = serde_json::to_string(&refused.0)?;
    let headers = format!("content-type: application/json\r\ncontent-length: {}\r\nconnection: close", body.len());
    stream.into_std()?.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
}

/// Counts against its address until dropped. A proxy's connections are everybody's, and count against nobody.
struct Admitted {
    shared: Arc<Shared>,
    line: Arc<Line>,
}

impl Admitted {
    fn new(shared: &Arc<Shared>, line: &Arc<Line>) -> Result<Self, Refusal> {
        if !line.is_proxy {
            shared.addresses.lock().unwrap().connect(line.from, Instant::now())?;
        }
        Ok(Self { shared: Arc::clone(shared), line: Arc::clone(line) })
    }
}

impl Drop for Admitted {
    fn drop(&mut self) {
        if !self.line.is_proxy {
            self.shared.addresses.lock().unwrap().disconnect(self.line.from);
        }
    }
}
