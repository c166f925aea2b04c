//! Lets one gateway at a time through to the logic. Handshakes run on threads of their own, so strangers delay nothing.

use std::collections::VecDeque;
use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use ring::hmac;

use super::handshake::{self, Role, Terms};
use super::{Config, RelayError, key};

/// Past this the oldest is ended, so silent strangers cannot keep the gateway out.
pub const HANDSHAKES_MAX: usize = 16;
const ACCEPT_RETRY: Duration = Duration::from_millis(50);
const WARNING_INTERVAL: Duration = Duration::from_secs(10);

/// Closes the port when dropped.
pub struct Listener {
    pub address: SocketAddr,
    porter: Arc<Porter>,
    thread: Option<JoinHandle<()>>,
}

struct Porter {
    key: hmac::Key,
    terms: Terms,
    admitted: Sender<Option<Arc<TcpStream>>>,
    taken: AtomicBool,
    closing: AtomicBool,
    warned_at: Mutex<Option<Instant>>,
}

impl Listener {
    pub fn start(config: &Config, admitted: Sender<Option<Arc<TcpStream>>>) -> Result<Self, RelayError> {
        config.check()?;
        let socket =
            TcpListener::bind(config.address).map_err(|cause| RelayError::Listen { address: config.address, cause })?;
        let address = socket.local_addr()?;
        let porter = Arc::new(Porter {
            key: key::read_or_create(&config.key_file)?,
            terms: handshake::terms(config.tick_rate),
            admitted,
            taken: false.into(),
            closing: false.into(),
            warned_at: Mutex::default(),
        });
        let accepting = Arc::clone(&porter);
        let thread = std::thread::Builder::new().name("relay".into()).spawn(move || accepting.accept(&socket))?;
        Ok(Self { address, porter, thread: Some(thread) })
    }

    /// The admitted gateway has gone, so another may come.
    pub fn vacate(&self) {
        self.porter.taken.store(false, Ordering::SeqCst);
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.porter.closing.store(true, Ordering::SeqCst);
        // Only a connection wakes a thread that is accepting.
        if TcpStream::connect(self.address).is_ok() {
            _ = self.thread.take().map(JoinHandle::join);
        }
    }
}

/// A connection, until its handshake is over.
type Visitor = Mutex<Option<Arc<TcpStream>>>;

impl Porter {
    fn accept(self: Arc<Self>, socket: &TcpListener) {
        let mut visitors = VecDeque::<Weak<Visitor>>::new();
        for stream in socket.incoming().take_while(|_| !self.closing.load(Ordering::SeqCst)) {
            visitors.retain(|visitor| visitor.strong_count() > 0);
            if visitors.len() >= HANDSHAKES_MAX
                && let Some(oldest) = visitors.pop_front().and_then(|oldest| oldest.upgrade()?.lock().unwrap().take())
            {
                _ = oldest.shutdown(Shutdown::Both);
            }
            match stream.and_then(|stream| self.receive(Arc::new(stream))) {
                Ok(visitor) => visitors.push_back(visitor),
                Err(error) => {
                    self.warn(&error.into());
                    std::thread::sleep(ACCEPT_RETRY);
                }
            }
        }
    }

    fn receive(self: &Arc<Self>, stream: Arc<TcpStream>) -> io::Result<Weak<Visitor>> {
        let (porter, visitor) = (Arc::clone(self), Arc::new(Mutex::new(Some(Arc::clone(&stream)))));
        let watched = Arc::downgrade(&visitor);
        let check = move || porter.check(&stream, &visitor).unwrap_or_else(|error| porter.warn(&error));
        std::thread::Builder::new().name("handshake".into()).spawn(check)?;
        Ok(watched)
    }

    fn check(&self, stream: &TcpStream, visitor: &Visitor) -> Result<(), RelayError> {
        handshake::authenticate(stream, Role::Logic, &self.key, self.terms)?;
        let stream = visitor.lock().unwrap().take().ok_or(RelayError::TimedOut)?;
        let is_free = !self.taken.swap(true, Ordering::SeqCst);
        let outcome = handshake::send_verdict(&stream, is_free);
        if is_free {
            // Even if it has broken just now: the logic finds that on its first read, and vacates.
            _ = self.admitted.send(Some(stream));
        }
        outcome
    }

    fn warn(&self, error: &RelayError) {
        let mut warned_at = self.warned_at.lock().unwrap();
        if warned_at.is_none_or(|at| at.elapsed() >= WARNING_INTERVAL) {
            tracing::warn!("the relay turned a connection away: {error}");
            *warned_at = Some(Instant::now());
        }
    }
}
