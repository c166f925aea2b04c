//! The link as browsers use it: JSON envelopes in text frames, inputs and snapshots in binary ones.

use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, ErrorKind, Read};
use std::time::{Duration, Instant};

use pulsegate_wire::link::lossy::Conditions;
use pulsegate_wire::link::{CLIENT_KEEPALIVE, CLOSE_CODE_BASE, LinkEvent, QUEUE_BYTES_MAX, SERVER_SILENCE_MAX};
use pulsegate_wire::protocol::account::Ticket;
use pulsegate_wire::protocol::login::Goodbye;
use pulsegate_wire::protocol::{Envelope, Header, MESSAGE_BYTES_MAX, Refusal, decode, encode};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tungstenite::{Bytes, Message, WebSocket};

use super::stream::Stream;
use super::{Faults, READS_PER_CALL_MAX, Server, Traffic, Wire};
use crate::connection::LinkEnd;

/// The library clears this much before every read, so its default of 128 KB is costly.
const READ_BUFFER_BYTES: usize = 2048;
/// JSON takes up to six bytes where MessagePack takes one.
const FRAME_BYTES_MAX: usize = 6 * MESSAGE_BYTES_MAX;
/// What TCP waits, beyond a round trip, before it sends a lost segment again.
const RETRANSMIT_WAIT: Duration = Duration::from_millis(200);

pub(super) struct WebSocketWire {
    socket: WebSocket<Stream>,
    faulty: Option<Box<[SlowStream; 2]>>,
    heard_at: Instant,
    /// The gateway answers a ping frame by itself, so the link outlives a restart of the logic.
    pinged_at: Option<Instant>,
    /// Reported only after what has arrived is read, since that may say why.
    broken: bool,
}

impl WebSocketWire {
    pub fn open(server: &Server, ticket: &Ticket, faults: Faults) -> Result<Self, Refusal> {
        let socket = connect(server, ticket).map_err(|error| server.unreachable(error))?;
        let faulty = faults.queues(SlowStream::new);
        Ok(Self { socket, faulty, heard_at: Instant::now(), pinged_at: None, broken: false })
    }

    fn queue(&mut self, now: Instant, message: Message) {
        match self.faulty.as_deref_mut() {
            Some([up, _]) => up.send(now, message),
            None => self.broken |= has_failed(self.socket.write(message)),
        }
    }
}

fn connect(server: &Server, ticket: &Ticket) -> Result<WebSocket<Stream>, Box<dyn Error>> {
    let stream = Stream::connect(server)?;
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_write_buffer_size(QUEUE_BYTES_MAX)
        .max_frame_size(Some(FRAME_BYTES_MAX))
        .max_message_size(Some(FRAME_BYTES_MAX));
    // Only the host and the path are read from this, so it serves for `wss` too.
    let url = format!("ws://{}{}", server.host_and_port(), ticket.ws);
    let (mut socket, _) = tungstenite::client::client_with_config(url, stream, Some(config))?;
    socket.send(Message::text(json!({ "link": ticket.link, "key": hex::encode(ticket.up_key) }).to_string()))?;
    socket.get_ref().tcp().set_nonblocking(true)?;
    Ok(socket)
}

impl Wire for WebSocketWire {
    fn receive(&mut self, now: Instant, connection: &mut dyn LinkEnd, traffic: &mut Traffic) {
        for _ in 0..READS_PER_CALL_MAX {
            let message = match self.socket.read() {
                Ok(message) => message,
                Err(error) => {
                    self.broken |= has_failed(Err(error));
                    break;
                }
            };
            (self.heard_at, self.pinged_at) = (now, None);
            traffic.bytes += framed_bytes(message.len());
            traffic.packets += 1;
            match self.faulty.as_deref_mut() {
                Some([_, down]) => down.send(now, message),
                None => deliver(now, message, connection),
            }
        }
        if let Some([_, down]) = self.faulty.as_deref_mut() {
            std::iter::from_fn(|| down.receive(now)).for_each(|message| deliver(now, message, connection));
            if !down.on_the_way.is_empty() {
                return;
            }
        }
        if self.broken || self.pinged_at.is_some_and(|pinged_at| now >= pinged_at + SERVER_SILENCE_MAX) {
            connection.handle(now, LinkEvent::Closed(Goodbye::TimedOut));
        }
    }

    fn send(&mut self, now: Instant, connection: &mut dyn LinkEnd) {
        while let Some(envelope) = connection.next_envelope() {
            self.queue(now, Message::text(to_json(&envelope)));
        }
        if let Some(frame) = connection.next_input_frame() {
            self.queue(now, Message::binary(frame.to_vec()));
        }
        if self.pinged_at.is_none() && now >= self.heard_at + CLIENT_KEEPALIVE {
            self.pinged_at = Some(now);
            self.queue(now, Message::Ping(Bytes::new()));
        }
        while let Some(message) = self.faulty.as_deref_mut().and_then(|[up, _]| up.receive(now)) {
            self.broken |= has_failed(self.socket.write(message));
        }
        self.broken |= has_failed(self.socket.flush());
    }

    fn quit(&mut self, _: Instant) {
        let code = (CLOSE_CODE_BASE + Goodbye::Quit as u16).into();
        _ = self.socket.close(Some(CloseFrame { code, reason: "".into() }));
        // Closing with anything unread resets the connection, which can lose the goodbye on its way.
        _ = io::copy(&mut self.socket.get_ref().tcp().take(QUEUE_BYTES_MAX as u64), &mut io::sink());
    }
}

/// What could not be written yet stays in the library's buffer.
fn has_failed(result: tungstenite::Result<()>) -> bool {
    result.is_err_and(|error| !matches!(error, tungstenite::Error::Io(error) if error.kind() == ErrorKind::WouldBlock))
}

fn framed_bytes(payload_bytes: usize) -> u64 {
    let header_bytes = match payload_bytes {
        0..126 => 2,
        126..65_536 => 4,
        _ => 10,
    };
    header_bytes + payload_bytes as u64
}

fn deliver(now: Instant, message: Message, connection: &mut dyn LinkEnd) {
    let event = match message {
        // Text that is not JSON becomes an envelope that the session counts as unreadable.
        Message::Text(text) => LinkEvent::Message(encode(&serde_json::from_str::<Value>(&text).unwrap_or_default())),
        Message::Binary(snapshot) => LinkEvent::Snapshot(snapshot.into()),
        Message::Close(frame) => {
            let number = frame.and_then(|frame| u16::from(frame.code).checked_sub(CLOSE_CODE_BASE)?.try_into().ok());
            LinkEvent::Closed(number.and_then(Goodbye::from_byte).unwrap_or(Goodbye::TimedOut))
        }
        _ => return,
    };
    connection.handle(now, event);
}

/// A message that JSON cannot hold is sent as `null`, so that its request is still answered, with a refusal.
fn to_json(envelope: &[u8]) -> String {
    let json = decode::<Value>(envelope).unwrap_or_else(|_| {
        let header = decode(envelope)
            .map(|Header { module, area, command, id, .. }| json!(Envelope { module, area, command, message: (), id }));
        header.unwrap_or_default()
    });
    json.to_string()
}

/// One direction of TCP on a bad network. Nothing is lost or reordered: a lost frame holds up those behind it.
struct SlowStream {
    conditions: Conditions,
    random: ChaCha8Rng,
    on_the_way: VecDeque<(Instant, Message)>,
}

impl SlowStream {
    fn new(seed: u64, conditions: Conditions) -> Self {
        Self { conditions, random: ChaCha8Rng::seed_from_u64(seed), on_the_way: VecDeque::new() }
    }

    fn send(&mut self, now: Instant, message: Message) {
        let Conditions { loss, delay, jitter, .. } = self.conditions;
        let mut arrival = now + delay + jitter.mul_f64(self.random.random());
        if self.random.random::<f64>() < loss {
            arrival += 2 * delay + RETRANSMIT_WAIT;
        }
        self.on_the_way.push_back((arrival, message));
    }

    fn receive(&mut self, now: Instant) -> Option<Message> {
        self.on_the_way.pop_front_if(|(arrival, _)| *arrival <= now).map(|(_, message)| message)
    }
}
