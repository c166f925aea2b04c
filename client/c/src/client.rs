//! What a handle stands for: a client whose messages are JSON, and whose news comes one event at a time.

use std::ffi::CString;
use std::time::{Duration, Instant};

use pulsegate_net::session::{Asked, REQUESTS_WAITING_MAX, Room};
use pulsegate_net::{Options, PolledClient, Posted, Server, Transport};
use pulsegate_wire::link::lossy::Conditions;
use pulsegate_wire::protocol::account::Credentials;
use pulsegate_wire::protocol::{Answer, Envelope, Refusal, encode};
use serde_json::{Map, Value};

use crate::guard::{Error, Result, bad, c_string, optional_text, text};
use crate::types::*;

const DELAY_MS_MAX: u32 = 10_000;
/// Requests and calls whose answers have not been polled. The session refuses many of them before that.
const UNPOLLED_MAX: usize = 4 * REQUESTS_WAITING_MAX;

#[derive(Default)]
pub struct Client {
    pub polled: PolledClient,
    pub is_offline: bool,
    waiting: Vec<(i32, Waiting)>,
    last_request: i32,
    /// When the present round of polls began. It lasts until one gives nothing.
    round: Option<Instant>,
    has_told_end: bool,
    /// What the last event points to.
    strings: [CString; 3],
}

enum Waiting {
    Asked(Asked<()>),
    Posted(Posted),
}

impl Waiting {
    fn answer(&self) -> Option<std::result::Result<Value, Refusal>> {
        match self {
            Self::Posted(posted) => posted.take(),
            Self::Asked(asked) => Some(asked.envelope()?.clone().and_then(|envelope| {
                let answer = serde_json::from_value::<Answer<Value>>(message_of(&envelope));
                answer.map_err(|_| Refusal::new(Refusal::OUTCOME_UNKNOWN, "The answer could not be read."))?.into()
            })),
        }
    }
}

/// Transcoded as the gateway does for browsers, so that a map's keys may be numbers.
fn message_of(envelope: &[u8]) -> Value {
    let mut packed = rmp_serde::Deserializer::from_read_ref(envelope);
    let mut envelope = serde_transcode::transcode(&mut packed, serde_json::value::Serializer).unwrap_or_default();
    envelope.get_mut("message").map(Value::take).unwrap_or_default()
}

impl Client {
    /// # Safety
    /// The strings of `given` are null or end with a zero.
    pub unsafe fn connect(given: &PgOptions) -> Result<Self> {
        use pulsegate_net::Client;

        let needed = |pointer, name| unsafe { text(pointer, name) }.map(String::from);
        let token = unsafe { optional_text(given.token, "token") }?.map(String::from);
        let credentials = |token| {
            Ok(Credentials { name: needed(given.name, "name")?, password: needed(given.password, "password")?, token })
        };
        let sign_in: Box<dyn FnOnce(&Server, Options) -> _ + Send> = match given.sign_in {
            PG_GUEST => Box::new(Client::guest),
            PG_LOGIN => {
                let Credentials { name, password, .. } = credentials(None)?;
                Box::new(move |server, options| Client::login(server, options, &name, &password))
            }
            PG_REGISTER => {
                let credentials = credentials(token)?;
                Box::new(move |server, options| Client::register(server, options, &credentials))
            }
            PG_RESUME => {
                let token = needed(given.token, "token")?;
                Box::new(move |server, options| Client::resume(server, options, &token))
            }
            PG_OFFLINE => return Ok(Self { is_offline: true, ..Self::default() }),
            other => return Err(bad(format!("{other} is no way to sign in"))),
        };
        let (url, options) = (needed(given.url, "url")?, options(given)?);
        let fingerprint = unsafe { optional_text(given.fingerprint, "fingerprint") }?;
        let pinned = fingerprint.map(str::parse).transpose().map_err(bad)?;
        let polled = PolledClient::new(move || {
            let server = pinned.map_or_else(|| Server::new(&url), |fingerprint| Server::pinned(&url, fingerprint))?;
            sign_in(&server, options)
        });
        Ok(Self { polled, ..Self::default() })
    }

    pub fn room(&self) -> Option<&Room> {
        self.polled.session().room()
    }

    pub fn request(&mut self, module: u8, area: u32, command: &str, message: Value) -> Result<i32> {
        self.wait_for(|polled| {
            let envelope = |id| encode(&Envelope { module, area, command: command.into(), message, id });
            Ok(Waiting::Asked(polled.session_mut().request_encoded(area, envelope)))
        })
    }

    pub fn post(&mut self, call: &str, body: Map<String, Value>) -> Result<i32> {
        self.wait_for(|polled| {
            let posted = polled.post(call.into(), body).map(Waiting::Posted);
            posted.ok_or_else(|| Error(PG_NOT_NOW, "the client has not signed in".into()))
        })
    }

    fn wait_for(&mut self, start: impl FnOnce(&mut PolledClient) -> Result<Waiting>) -> Result<i32> {
        if self.waiting.len() == UNPOLLED_MAX {
            return Err(Error(PG_NOT_NOW, format!("{UNPOLLED_MAX} answers have yet to be polled")));
        }
        self.last_request = self.last_request % i32::MAX + 1;
        self.waiting.push((self.last_request, start(&mut self.polled)?));
        Ok(self.last_request)
    }

    pub fn poll(&mut self) -> Option<PgEvent> {
        let now = *self.round.get_or_insert_with(|| {
            let now = Instant::now();
            self.polled.receive(now);
            now
        });
        // Events first, so that whoever reads a reply has already seen the changes that came with it.
        if let Some(event) = self.polled.session_mut().next_event() {
            let told = self.event(PG_EVENT, [&event.command, &message_of(&event.envelope).to_string(), ""]);
            return Some(PgEvent { module: event.module.into(), area: event.area, ..told });
        }
        let answered = self.waiting.iter().enumerate().find_map(|(at, (_, waiting))| Some((at, waiting.answer()?)));
        if let Some((at, answer)) = answered {
            let told = match answer {
                Ok(reply) => self.event(PG_REPLY, ["", &reply.to_string(), ""]),
                Err(refusal) => self.event(PG_REFUSED, [&refusal.code, "", &refusal.reason]),
            };
            return Some(PgEvent { request: self.waiting.remove(at).0, ..told });
        }
        if let Some(why) = self.polled.ended().filter(|_| !self.has_told_end).cloned() {
            self.has_told_end = true;
            return Some(self.event(PG_ENDED, [&why.code, "", &why.reason]));
        }
        while self.polled.next_tick(now) {
            if self.room().is_some_and(Room::takes_input) {
                return Some(self.event(PG_TICK, [""; 3]));
            }
        }
        self.polled.send(Instant::now());
        self.round = None;
        None
    }

    fn event(&mut self, kind: u32, strings: [&str; 3]) -> PgEvent {
        self.strings = strings.map(c_string);
        let [name, json, reason] = self.strings.each_ref().map(|string| string.as_ptr());
        PgEvent { kind, name, json, reason, ..PgEvent::default() }
    }

    pub fn state(&self) -> PgState {
        let (session, connection) = (self.polled.session(), self.polled.client().map(|client| client.connection()));
        let (room, frame) = (session.room(), session.frame());
        let between = self.polled.timeline().between();
        PgState {
            account: connection.map_or(0, |connection| connection.account().id),
            online: session.is_online().into(),
            resumes: connection.map_or(0, |connection| connection.resumes()),
            tick_rate: session.tick_rate(),
            snapshots: session.counts().snapshots as u32,
            view_mismatches: session.counts().view_mismatches as u32,
            stay: room.map_or(0, |room| room.stay() as u32),
            area: room.map_or(0, Room::area),
            seated: room.and_then(Room::seat).is_some().into(),
            seat: room.and_then(Room::seat).unwrap_or(0),
            paused: room.and_then(Room::paused).is_some().into(),
            tick: frame.map_or(0, |frame| frame.tick),
            last_input: frame.map_or(0, |frame| frame.last_input),
            share: between.map_or(0.0, |between| between.share as f32),
            shown_tick: between.map_or(0.0, |between| between.tick()),
        }
    }
}

fn options(given: &PgOptions) -> Result<Options> {
    let transport = match given.transport {
        PG_UDP => Transport::Udp,
        PG_WEBSOCKET => Transport::WebSocket,
        other => return Err(bad(format!("{other} is no transport"))),
    };
    if given.loss_percent > 100 || given.delay_ms > DELAY_MS_MAX {
        return Err(bad(format!("`loss_percent` is at most 100, and `delay_ms` {DELAY_MS_MAX}")));
    }
    let (loss, delay) = (f64::from(given.loss_percent) / 100.0, Duration::from_millis(given.delay_ms.into()) / 2);
    Ok(Options { transport, conditions: Conditions { loss, delay, ..Conditions::default() }, seed: 0 })
}
