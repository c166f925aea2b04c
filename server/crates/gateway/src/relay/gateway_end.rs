//! The gateway's end of the relay. Two threads dial, read and write, so that the tick never waits for the logic.

use std::collections::HashMap;
use std::io::{BufReader, BufWriter};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pulsegate_base::stream::{Pulse, Sends};
use pulsegate_wire::protocol::encode;

use super::frame::{self, Kind};
use super::handshake::{self, Role};
use super::{Config, RelayError, key};
use crate::gateway::http::{Answer, Call, Logic, OnAnswer};

/// Pulses that the logic has not finished. Also how many it runs back to back after a stall.
pub const PULSES_IN_FLIGHT_MAX: u64 = 4;
/// Above what HTTP lets wait.
pub const PENDING_CALLS_MAX: usize = 4096;
const QUEUED_SENDS_MAX: usize = 64;
const REDIAL_INTERVAL: Duration = Duration::from_millis(50);
const DIAL_WAIT: Duration = Duration::from_secs(1);

/// What [`GatewayEnd::receive`] reports.
#[derive(Debug)]
pub enum FromLogic {
    /// A new connection, the first one too. The logic knows no link, and has lost the pulses that were on their way.
    Connected,
    /// At least one for each pulse, perhaps empty.
    Sends(Sends),
    /// The connection to the logic is lost. The gateway dials again by itself.
    Disconnected,
}

/// Hangs up when dropped.
pub struct GatewayEnd {
    calls: Arc<Calls>,
    news: Receiver<News>,
    /// Changes only as [`GatewayEnd::receive`] reports it, so no pulse reaches a logic that it was not made for.
    pulses: Option<Pulses>,
}

struct Pulses {
    outbox: Outbox,
    sent: u64,
    finished: u64,
}

/// Bounded by the limits on pulses and calls. `None` ends the thread that writes.
type Outbox = Sender<Option<(Kind, u64, Vec<u8>)>>;

enum News {
    Connected(Outbox),
    Sends { finished: u64, sends: Sends },
    Disconnected,
}

impl GatewayEnd {
    /// Returns at once. Dials until the logic is there, and again whenever it has gone.
    pub fn dial(config: Config) -> Result<Self, RelayError> {
        config.check()?;
        let calls = Arc::new(Calls(Mutex::new(State::Away("it has not been reached yet".into()))));
        let (tell, news) = sync_channel(QUEUED_SENDS_MAX);
        let dialler = Dialler { config, calls: Arc::clone(&calls), tell };
        std::thread::Builder::new().name("relay".into()).spawn(move || dialler.run())?;
        Ok(Self { calls, news, pulses: None })
    }

    /// For HTTP. While the logic is away, health says why and other calls are refused at once.
    pub fn logic(&self) -> Arc<dyn Logic> {
        self.calls.clone()
    }

    /// The next event, if one comes within `wait`, which may be zero. To be called until `None` before each pulse.
    pub fn receive(&mut self, wait: Duration) -> Option<FromLogic> {
        Some(match self.news.recv_timeout(wait).ok()? {
            News::Connected(outbox) => {
                self.pulses = Some(Pulses { outbox, sent: 0, finished: 0 });
                FromLogic::Connected
            }
            News::Sends { finished, sends } => {
                self.pulses.as_mut().expect("sends follow a connection").finished = finished;
                FromLogic::Sends(sends)
            }
            News::Disconnected => {
                self.pulses = None;
                FromLogic::Disconnected
            }
        })
    }

    /// False while the logic is away or behind. The gateway then makes no pulse, and keeps its items queued.
    pub fn is_ready(&self) -> bool {
        self.pulses.as_ref().is_some_and(|pulses| pulses.sent.saturating_sub(pulses.finished) < PULSES_IN_FLIGHT_MAX)
    }

    /// Never waits.
    ///
    /// # Panics
    /// Unless [`GatewayEnd::is_ready`], which only this method and `receive` change.
    pub fn send(&mut self, pulse: &Pulse) {
        assert!(self.is_ready(), "a pulse is made only when the logic is ready for it");
        let pulses = self.pulses.as_mut().expect("ready");
        pulses.sent += 1;
        // If the connection has just ended, that is the next news.
        _ = pulses.outbox.send(Some((Kind::Tick, pulses.sent, pulse.0.clone())));
    }
}

impl Drop for GatewayEnd {
    fn drop(&mut self) {
        self.calls.change_to(State::Stopped);
    }
}

struct Calls(Mutex<State>);

enum State {
    /// With the reason.
    Away(String),
    Connected(Connection),
    Stopped,
}

/// Dropping it refuses its pending calls and ends its threads.
struct Connection {
    stream: Arc<TcpStream>,
    outbox: Outbox,
    pending: HashMap<u64, OnAnswer>,
    last_id: u64,
}

impl Drop for Connection {
    fn drop(&mut self) {
        _ = self.stream.shutdown(Shutdown::Both);
        _ = self.outbox.send(None);
    }
}

impl Logic for Calls {
    fn call(&self, call: Call, reply: OnAnswer) {
        let mut state = self.0.lock().unwrap();
        match (&mut *state, &call) {
            (State::Connected(connection), _) if connection.pending.len() < PENDING_CALLS_MAX => {
                connection.last_id += 1;
                connection.pending.insert(connection.last_id, reply);
                _ = connection.outbox.send(Some((Kind::Call, connection.last_id, encode(&call))));
            }
            (State::Away(reason), Call::Health | Call::Readiness) => {
                let problem = format!("the logic is away: {reason}");
                drop(state);
                reply(Answer::Health(vec![problem]));
            }
            _ => {}
        }
    }
}

impl Calls {
    /// Returns false, and changes nothing, once stopped.
    fn change_to(&self, next: State) -> bool {
        let mut state = self.0.lock().unwrap();
        if matches!(*state, State::Stopped) {
            return false;
        }
        // Callbacks are neither run nor dropped under the lock.
        let _former = std::mem::replace(&mut *state, next);
        drop(state);
        true
    }

    fn take(&self, id: u64) -> Option<OnAnswer> {
        let State::Connected(connection) = &mut *self.0.lock().unwrap() else { return None };
        connection.pending.remove(&id)
    }
}

struct Dialler {
    config: Config,
    calls: Arc<Calls>,
    tell: SyncSender<News>,
}

impl Dialler {
    fn run(self) {
        let mut logged = String::new();
        loop {
            let (was_connected, error) = match self.connect() {
                Ok(stream) => (true, self.read_all(&stream).unwrap_err()),
                Err(error) => (false, error),
            };
            let reason = error.to_string();
            if !self.calls.change_to(State::Away(reason.clone())) {
                return;
            }
            if was_connected {
                _ = self.tell.send(News::Disconnected);
            }
            if was_connected || reason != logged {
                tracing::warn!("waiting for the logic at {}: {reason}", self.config.address);
                logged = reason;
            }
            std::thread::sleep(REDIAL_INTERVAL);
        }
    }

    fn connect(&self) -> Result<Arc<TcpStream>, RelayError> {
        // Read each time, since the gateway may start before the logic has made it.
        let key = key::read(&self.config.key_file)?;
        let stream = Arc::new(TcpStream::connect_timeout(&self.config.address, DIAL_WAIT)?);
        handshake::authenticate(&stream, Role::Gateway, &key, handshake::terms(self.config.tick_rate))?;
        handshake::receive_verdict(&stream)?;

        let (outbox, queued): (Outbox, _) = channel();
        let written = Arc::clone(&stream);
        std::thread::Builder::new().name("relay writer".into()).spawn(move || {
            let mut out = BufWriter::new(&*written);
            _ = queued
                .iter()
                .map_while(|frame| frame)
                .try_for_each(|(kind, id, body)| frame::write(&mut out, kind, id, &body));
            _ = written.shutdown(Shutdown::Write);
        })?;
        let connection =
            Connection { stream: Arc::clone(&stream), outbox: outbox.clone(), pending: HashMap::new(), last_id: 0 };
        if self.calls.change_to(State::Connected(connection)) {
            tracing::info!("connected to the logic at {}", self.config.address);
            _ = self.tell.send(News::Connected(outbox));
        }
        Ok(stream)
    }

    fn read_all(&self, stream: &TcpStream) -> Result<std::convert::Infallible, RelayError> {
        let mut reader = BufReader::new(stream);
        loop {
            match frame::read(&mut reader)? {
                (Kind::Tick, finished, body) => _ = self.tell.send(News::Sends { finished, sends: Sends(body) }),
                (Kind::Call, id, body) => {
                    if let (Some(answer), Some(reply)) = (frame::decode(&body)?, self.calls.take(id)) {
                        reply(answer);
                    }
                }
            }
        }
    }
}
