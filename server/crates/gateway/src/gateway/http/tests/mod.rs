//! The real server on loopback, with real accounts behind a logic that tests can stall, and a door that takes notes.

mod accounts;
mod guesses;
mod limits;
mod monitoring;
mod pages;
mod proxies;
mod tls;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{IpAddr, SocketAddr, TcpStream};
use std::time::Duration;

use pulsegate_store::accounts::{HashCost, Service};
use pulsegate_store::store::{Store, StoreThread};
use pulsegate_wire::protocol::account::{Identity, Ticket};
use pulsegate_wire::protocol::{AccountId, PROTOCOL_VERSION, Refusal};
use serde_json::{Value, json};

use super::*;
use crate::gateway::tests::wait_until;

const UPGRADE: &str = "connection: keep-alive, Upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\n\
    sec-websocket-key: dGhlIHNhbXBsZSBub25jZQ==\r\n";
const PASSWORD: &str = "correct horse";

#[derive(Default)]
struct FakeDoor {
    tickets: Mutex<Vec<Identity>>,
    signed_out: Mutex<Vec<AccountId>>,
    sockets: Mutex<Vec<Arrival>>,
    ticketed_from: Mutex<Vec<IpAddr>>,
    refusal: Mutex<Option<Refusal>>,
}

impl Door for FakeDoor {
    fn ticket(&self, who: Identity, from: IpAddr) -> Result<Ticket, Refusal> {
        self.ticketed_from.lock().unwrap().push(from);
        let link = who.id;
        self.tickets.lock().unwrap().push(who);
        Ok(Ticket {
            protocol: PROTOCOL_VERSION,
            link,
            up_key: [1; 16],
            down_key: [2; 16],
            udp: "127.0.0.1:0".into(),
            ws: "/ws".into(),
            lane: "laminar".into(),
            expires_in_s: 30,
        })
    }

    fn sign_out(&self, account: AccountId) {
        self.signed_out.lock().unwrap().push(account);
    }

    fn adopt_websocket(&self, arrival: Arrival) {
        self.sockets.lock().unwrap().push(arrival);
    }

    fn room_for_newcomer(&self, _: IpAddr) -> Result<(), Refusal> {
        self.refusal.lock().unwrap().clone().map_or(Ok(()), Err)
    }
}

struct FakeLogic {
    accounts: Service,
    problems: Mutex<Vec<String>>,
    /// While this is `Some`, calls gather in it.
    stalled: Mutex<Option<Vec<(Call, OnAnswer)>>>,
}

impl Logic for FakeLogic {
    fn call(&self, call: Call, reply: OnAnswer) {
        if let Some(stalled) = &mut *self.stalled.lock().unwrap() {
            return stalled.push((call, reply));
        }
        match call {
            Call::Account(request, from) => {
                self.accounts.call(request, from, |outcome| reply(Answer::Account(outcome)))
            }
            Call::Health | Call::Liveness | Call::Readiness => {
                reply(Answer::Health(self.problems.lock().unwrap().clone()))
            }
            Call::Metrics => reply(Answer::Metrics("rooms 3\n# EOF\n".into())),
            // A role's name is its token.
            Call::Token(token) => reply(Answer::Token(serde_json::from_value(token.into()).ok())),
            Call::Console(_) | Call::Hook(_) | Call::Export(_) => {}
        }
    }
}

impl FakeLogic {
    fn stall(&self) {
        *self.stalled.lock().unwrap() = Some(Vec::new());
    }

    fn await_stalled(&self, count: usize) {
        wait_until(|| self.stalled.lock().unwrap().as_ref().unwrap().len() == count);
    }

    fn go_on(&self) {
        let stalled = self.stalled.lock().unwrap().take().unwrap();
        stalled.into_iter().for_each(|(call, reply)| self.call(call, reply));
    }
}

struct Site {
    address: SocketAddr,
    door: Arc<FakeDoor>,
    logic: Arc<FakeLogic>,
    server: HttpServer,
}

impl Site {
    fn new() -> Self {
        Self::with(Limits::new(false))
    }

    fn with(limits: Limits) -> Self {
        Self::exposed(limits, Exposure::default())
    }

    fn exposed(limits: Limits, exposure: Exposure) -> Self {
        let store = StoreThread::start(Store::in_memory().unwrap()).unwrap();
        let accounts = Service::start(store, HashCost::TRIVIAL).unwrap();
        let logic = Arc::new(FakeLogic { accounts, problems: Mutex::default(), stalled: Mutex::default() });
        let (door, listener) = (Arc::new(FakeDoor::default()), bind(([127, 0, 0, 1], 0).into()).unwrap());
        let address = listener.local_addr().unwrap();
        let config = Config {
            door: door.clone(),
            logic: logic.clone(),
            registry: Registry::default(),
            limits,
            exposure,
            pages: super::Pages::new(pulsegate_macros::files!("../../../../../../../assets/web"), []),
        };
        Self { address, door, logic, server: HttpServer::start(listener, config).unwrap() }
    }

    fn send_raw(&self, bytes: impl AsRef<[u8]>) -> Visit {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(bytes.as_ref()).unwrap();
        Visit(BufReader::new(stream))
    }

    /// Each of `headers` ends with its line break.
    fn send(&self, line: &str, headers: &str, body: &str) -> Visit {
        self.send_raw(format!(
            "{line} HTTP/1.1\r\nhost: game.test\r\ncontent-length: {}\r\n{headers}\r\n{body}",
            body.len()
        ))
    }

    fn get(&self, path: &str) -> Page {
        self.send_raw(format!("GET {path} HTTP/1.1\r\nhost: localhost\r\n\r\n")).page()
    }

    fn begin(&self, call: &str, body: Value) -> Visit {
        self.send(&format!("POST /api/{call}"), "", &body.to_string())
    }

    fn post(&self, call: &str, body: Value) -> Page {
        self.begin(call, body).page()
    }
}

struct Visit(BufReader<TcpStream>);

impl Visit {
    fn page(&mut self) -> Page {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "closed after {head:?}");
        }
        let mut page = Page { status: head[9..12].parse().unwrap(), head, body: String::new() };
        let length = page.header("content-length").map_or(0, |length| length.parse().unwrap());
        self.0.by_ref().take(length).read_to_string(&mut page.body).unwrap();
        page
    }

    /// Waits for the server to close, and returns what it had still sent.
    fn rest(mut self) -> String {
        let mut rest = String::new();
        self.0.read_to_string(&mut rest).unwrap();
        rest
    }

    /// Returns once the server has noticed.
    fn hang_up(self) {
        self.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
        assert_eq!(self.rest(), "");
    }
}

#[derive(Debug)]
struct Page {
    status: u16,
    head: String,
    body: String,
}

impl Page {
    fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    #[track_caller]
    fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{self:?}");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, status: u16, code: &str) {
        let refusal: Refusal = serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{self:?}"));
        assert_eq!((self.status, &*refusal.code), (status, code), "{refusal}");
    }
}

fn credentials(name: &str, password: &str) -> Value {
    json!({ "name": name, "password": password })
}
