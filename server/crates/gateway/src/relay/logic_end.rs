//! The logic's end of the relay: one blocking read, and writes from any thread.

use std::io::{BufReader, BufWriter};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pulsegate_base::stream::{Pulse, Sends};
use pulsegate_wire::protocol::encode;

use super::frame::{self, Kind};
use super::listener::Listener;
use super::{Config, RelayError};
use crate::gateway::http::{Answer, Call, OnAnswer};

/// The gateway reads on a thread that does nothing else, so one that takes nothing for this long is frozen.
const WRITE_WAIT: Duration = Duration::from_secs(5);

/// What [`LogicEnd::read`] reports.
pub enum FromGateway {
    /// A gateway has connected. Its pulses will open every link that it has.
    Connected,
    /// What the links have brought for one tick. The logic takes one step for each.
    Pulse(Pulse),
    /// As for [`Logic::call`](crate::gateway::http::Logic::call): answer on any thread, or drop it to refuse.
    Call(Call, OnAnswer),
    /// The gateway has gone, and every connection number with it. No pulse closes them.
    Disconnected,
}

/// Listens for a gateway, and serves one at a time.
pub struct LogicEnd {
    listener: Listener,
    admitted: Receiver<Option<Arc<TcpStream>>>,
    stopper: Stopper,
    gateway: Option<Gateway>,
}

/// Makes [`LogicEnd::read`] return `None`, from any thread. Sends and answers still go out after that.
#[derive(Clone)]
pub struct Stopper {
    wake: Sender<Option<Arc<TcpStream>>>,
    reading: Arc<Mutex<Reading>>,
}

#[derive(Default)]
struct Reading {
    stopped: bool,
    stream: Option<Arc<TcpStream>>,
}

struct Gateway {
    reader: BufReader<TcpStream>,
    writer: Writer,
    /// The latest pulse's number, and whether the gateway has yet to hear that it was read.
    pulse: u64,
    owes_sends: bool,
}

impl LogicEnd {
    /// Takes the relay's port, and creates the key file if it is missing. It does not wait for a gateway.
    pub fn listen(config: &Config) -> Result<Self, RelayError> {
        let (wake, admitted) = channel();
        let listener = Listener::start(config, wake.clone())?;
        Ok(Self { listener, admitted, stopper: Stopper { wake, reading: Arc::default() }, gateway: None })
    }

    /// Where it listens, with the real port if port 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// A handle with which another thread can end [`LogicEnd::read`].
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Waits for the next thing to do, with or without a gateway. `None` once stopped.
    pub fn read(&mut self) -> Option<FromGateway> {
        if self.gateway.as_ref().is_some_and(|gateway| gateway.owes_sends) {
            self.send(&Sends::default());
        }
        self.unless_stopped()?;
        let Some(gateway) = &mut self.gateway else { return self.await_gateway() };
        let error = match gateway.read() {
            Ok(event) => return Some(event),
            Err(error) => error,
        };
        self.unless_stopped()?;
        tracing::warn!("the gateway is gone: {error}");
        self.gateway = None;
        self.listener.vacate();
        Some(FromGateway::Disconnected)
    }

    /// Any number of times for a pulse, or not at all. If this fails, [`FromGateway::Disconnected`] follows.
    pub fn send(&mut self, sends: &Sends) {
        if let Some(gateway) = &mut self.gateway {
            gateway.writer.write(Kind::Tick, gateway.pulse, &sends.0);
            gateway.owes_sends = false;
        }
    }

    fn await_gateway(&mut self) -> Option<FromGateway> {
        while self.gateway.is_none() {
            let stream = self.admitted.recv().ok()??;
            self.gateway = Gateway::on(&stream).inspect_err(|error| self.turn_away(error)).ok();
            self.stopper.reading.lock().unwrap().stream = self.gateway.is_some().then_some(stream);
        }
        tracing::info!("a gateway has connected");
        Some(FromGateway::Connected)
    }

    fn turn_away(&self, error: &std::io::Error) {
        tracing::warn!("a gateway could not be taken on: {error}");
        self.listener.vacate();
    }

    fn unless_stopped(&self) -> Option<()> {
        (!self.stopper.reading.lock().unwrap().stopped).then_some(())
    }
}

impl Stopper {
    /// Wakes a read that is waiting, and ends all later ones. It cannot be undone.
    pub fn stop(&self) {
        let mut reading = self.reading.lock().unwrap();
        reading.stopped = true;
        _ = reading.stream.take().map(|stream| stream.shutdown(Shutdown::Read));
        _ = self.wake.send(None);
    }
}

impl Gateway {
    fn on(stream: &TcpStream) -> std::io::Result<Self> {
        stream.set_write_timeout(Some(WRITE_WAIT))?;
        let writer = Writer(Arc::new(Mutex::new(BufWriter::new(stream.try_clone()?))));
        Ok(Self { reader: BufReader::new(stream.try_clone()?), writer, pulse: 0, owes_sends: false })
    }

    fn read(&mut self) -> Result<FromGateway, RelayError> {
        match frame::read(&mut self.reader)? {
            (Kind::Tick, number, body) => {
                (self.pulse, self.owes_sends) = (number, true);
                Ok(FromGateway::Pulse(Pulse(body)))
            }
            (Kind::Call, id, body) => {
                let call = frame::decode(&body)?;
                let owed = OwedAnswer { writer: self.writer.clone(), id, answer: None };
                Ok(FromGateway::Call(call, Box::new(move |answer| owed.give(answer))))
            }
        }
    }
}

impl Drop for Gateway {
    /// Unanswered calls hold the socket too, and must not keep it open.
    fn drop(&mut self) {
        _ = self.reader.get_ref().shutdown(Shutdown::Both);
    }
}

#[derive(Clone)]
struct Writer(Arc<Mutex<BufWriter<TcpStream>>>);

impl Writer {
    fn write(&self, kind: Kind, id: u64, body: &[u8]) {
        let mut out = self.0.lock().unwrap();
        match frame::write(&mut *out, kind, id, body).map_err(RelayError::from) {
            Ok(()) => return,
            Err(RelayError::Closed) => {}
            Err(error) => tracing::warn!("the gateway could not be written to: {error}"),
        }
        // Nothing can follow half a frame. This also ends the read.
        _ = out.get_ref().shutdown(Shutdown::Both);
    }
}

/// Written when dropped, so that the gateway also hears of a call that was given up.
struct OwedAnswer {
    writer: Writer,
    id: u64,
    answer: Option<Answer>,
}

impl OwedAnswer {
    fn give(mut self, answer: Answer) {
        self.answer = Some(answer);
    }
}

impl Drop for OwedAnswer {
    fn drop(&mut self) {
        self.writer.write(Kind::Call, self.id, &encode(&self.answer));
    }
}
