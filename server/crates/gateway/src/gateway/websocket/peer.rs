//! One WebSocket: what its frames mean, and its timers.

use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use pulsegate_base::stream::Conn;
use pulsegate_wire::lenient_json;
use pulsegate_wire::link::{CLIENT_SILENCE_MAX, CLOSE_CODE_BASE, QUEUE_BYTES_MAX, STALL_MAX};
use pulsegate_wire::protocol::login::{Goodbye, Unreadable};
use pulsegate_wire::protocol::{Envelope, LOBBY};
use serde::Deserialize;
use tungstenite::error::{Error, ProtocolError};
use tungstenite::protocol::frame::coding::{CloseCode, Control, Data, OpCode};
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Message, Utf8Bytes};

use super::json;
use super::wire::Wire;
use crate::gateway::admissions::{Admissions, Arrival};
use crate::gateway::limits::PACKETS;
use crate::gateway::metrics::{Loss, Metrics};
use crate::gateway::received::{Event, ReceivedEvents};

const READ_BUFFER_BYTES: usize = 1024;
const READS_PER_DRAIN_MAX: u8 = 16;
/// Left alone, the system would hold megabytes for a client that does not read.
const SEND_BUFFER_BYTES: usize = 64 * 1024;
const TICKET_WAIT: Duration = Duration::from_secs(5);
/// Browsers answer these by themselves, even for a page whose timers are throttled.
const PING_INTERVAL: Duration = Duration::from_secs(2);
/// Closing on a client that is still sending resets the connection, which can lose the goodbye on its way.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SocketState {
    Stranger {
        since: Instant,
    },
    /// It has shown this ticket, and is not read further until it opens.
    Candidate(u32),
    Open(Conn),
    Closing {
        until: Instant,
    },
}

/// The client's first frame.
#[derive(Deserialize)]
struct Introduction {
    link: u32,
    #[serde(with = "hex")]
    key: [u8; 16],
}

pub struct Peer {
    pub state: SocketState,
    pub from: IpAddr,
    /// Whether its slot is in the list of that name.
    pub in_to_read: bool,
    pub in_to_send: bool,
    /// Whether the system has refused some of what was to be sent.
    pub is_backed_up: bool,
    pub wire: Wire,
    frames: WebSocketContext,
    rested_at: Instant,
    heard_at: Instant,
    ping_at: Instant,
    /// When the client last showed that it reads.
    progress_at: Instant,
}

impl Peer {
    pub fn new(now: Instant, Arrival { stream, tls, already_read, from }: Arrival) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES)?;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_message_size(Some(json::TEXT_BYTES_MAX))
            .max_frame_size(Some(json::TEXT_BYTES_MAX));
        Ok(Self {
            state: SocketState::Stranger { since: now },
            from,
            in_to_read: false,
            in_to_send: false,
            is_backed_up: false,
            wire: Wire::new(mio::net::TcpStream::from_std(stream), tls),
            frames: WebSocketContext::from_partially_read(already_read, Role::Server, Some(config)),
            rested_at: now,
            heard_at: now,
            ping_at: now + PING_INTERVAL,
            progress_at: now,
        })
    }

    /// Reads one drain's share, and says whether there may be more. An error ends the link.
    #[inline]
    pub fn read(
        &mut self,
        now: Instant,
        received: &mut ReceivedEvents,
        admissions: &Admissions,
        metrics: &Metrics,
    ) -> Result<bool, Goodbye> {
        self.wire.reads_left = READS_PER_DRAIN_MAX;
        if let SocketState::Closing { .. } = self.state {
            return match io::copy(&mut self.wire, &mut io::sink()) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(self.wire.is_readable),
                _ => Err(Goodbye::TimedOut),
            };
        }
        loop {
            let message = match self.frames.read(&mut self.wire) {
                Ok(message) => message,
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => return Ok(self.wire.is_readable),
                Err(error) => return Err(goodbye_for(error, metrics)),
            };
            self.heard_at = now;
            let is_too_fast = PACKETS.spend(1, &mut self.rested_at, now).is_err();
            match (message, self.state) {
                (Message::Binary(_), SocketState::Open(_)) if is_too_fast => metrics.count_loss(Loss::TooFast, 1),
                (Message::Binary(frame), SocketState::Open(conn)) => received.push_inputs(conn, &frame, metrics),
                (Message::Text(text), SocketState::Open(conn)) => self.take_text(&text, conn, received, metrics),
                (Message::Pong(_), _) => self.progress_at = now,
                (Message::Ping(_), _) => {}
                (Message::Close(frame), _) => {
                    let code = frame.map(|frame| u16::from(frame.code));
                    let quit = code == Some(CloseCode::Normal.into()) || code == Some(CLOSE_CODE_BASE);
                    return Err(if quit { Goodbye::Quit } else { Goodbye::TimedOut });
                }
                (first, _) => {
                    let introduction = lenient_json::parse::<Introduction>(&first.into_data()).ok();
                    let proved = introduction.filter(|shown| admissions.has_up_key(shown.link, shown.key));
                    self.state = SocketState::Candidate(proved.ok_or(Goodbye::BadTicket)?.link);
                    return Ok(true);
                }
            }
            // The rest waits in the system's buffer, and so slows the sender down.
            if is_too_fast {
                return Ok(true);
            }
        }
    }

    fn take_text(&mut self, text: &str, conn: Conn, received: &mut ReceivedEvents, metrics: &Metrics) {
        match json::to_message_pack(text) {
            Ok(message) => received.events.push(Event::Message(conn, message)),
            Err(refusal) => {
                metrics.count_loss(Loss::Malformed, 1);
                let mut text = Vec::new();
                json::from_message_pack(&Envelope::event(LOBBY, &Unreadable(refusal)), &mut text)
                    .expect("a refusal is valid JSON");
                self.wire.put_frame(OpCode::Data(Data::Text), &text);
            }
        }
    }

    /// Says how many bytes left. An error ends the link.
    #[inline]
    pub fn send(&mut self, now: Instant) -> Result<usize, Goodbye> {
        let sent = self.wire.send().map_err(|_| Goodbye::TimedOut)?;
        if self.is_backed_up && sent > 0 {
            // A ping may be stuck behind a long message that is being read.
            self.progress_at = now;
        }
        self.is_backed_up = self.wire.unsent_bytes() > 0;
        if self.wire.unsent_bytes() > QUEUE_BYTES_MAX { Err(Goodbye::TooSlow) } else { Ok(sent) }
    }

    /// Pings when that is due. An error ends the link.
    pub fn check_timers(&mut self, now: Instant) -> Result<(), Goodbye> {
        match self.state {
            SocketState::Stranger { since } if now >= since + TICKET_WAIT => Err(Goodbye::TimedOut),
            SocketState::Closing { until } if now >= until => Err(Goodbye::TimedOut),
            SocketState::Open(_) if now >= self.heard_at + CLIENT_SILENCE_MAX => Err(Goodbye::TimedOut),
            SocketState::Open(_) if now >= self.progress_at + STALL_MAX => Err(Goodbye::TooSlow),
            SocketState::Open(_) if now >= self.ping_at => {
                self.ping_at = now + PING_INTERVAL;
                self.wire.put_frame(OpCode::Control(Control::Ping), &[]);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Queues the close frame, or the answer to the client's own.
    pub fn say_goodbye(&mut self, now: Instant, goodbye: Goodbye) {
        self.state = SocketState::Closing { until: now + LINGER };
        let code = CloseCode::from(CLOSE_CODE_BASE + goodbye as u16);
        // An error here only means that the conversation is already over.
        _ = self.frames.close(&mut self.wire, Some(CloseFrame { code, reason: Utf8Bytes::from(goodbye.to_string()) }));
    }
}

fn goodbye_for(error: Error, metrics: &Metrics) -> Goodbye {
    let loss = match error {
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => return Goodbye::TimedOut,
        Error::Io(_) | Error::ConnectionClosed | Error::AlreadyClosed => return Goodbye::TimedOut,
        Error::Capacity(_) => Loss::BadSize,
        _ => Loss::Malformed,
    };
    metrics.count_loss(loss, 1);
    Goodbye::Misbehaved
}
