//! A player's connection to a real server.

use std::time::{Duration, Instant};

use pulsegate_wire::link::LinkEvent;
use pulsegate_wire::link::lossy::Conditions;
use pulsegate_wire::protocol::account::{Credentials, Deletion, Logout, PasswordChange, Resume, SignedIn};
use pulsegate_wire::protocol::login::{Empty, Goodbye};
use pulsegate_wire::protocol::{AreaId, Command, Refusal};
use serde::Serialize;

use super::node::NodeLink;
use super::{Call, Server, Traffic, Wire, open_wire};
use crate::connection::{Connection, Ended, LinkEnd, OUTAGE_MAX};
use crate::session::Session;

/// How often a waiting client looks at its socket.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// What carries the link. Signing in goes over HTTP with either.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Transport {
    /// Datagrams, so a lost snapshot delays nothing behind it. The default.
    #[default]
    Udp,
    /// TCP, as a browser uses, for networks that block UDP.
    WebSocket,
}

/// How a [`Client`] connects. The default is UDP with no simulated faults.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Options {
    /// Used for every link, also after resuming.
    pub transport: Transport,
    /// Faults to simulate in each direction of the link.
    pub conditions: Conditions,
    /// Drives those faults and the pauses between tries to resume.
    pub seed: u64,
}

type Dialled = Result<(SignedIn, Box<dyn Wire>), Refusal>;

/// Signs in, stays connected and resumes by itself. In a cluster it also follows its match from node to node.
///
/// It works only while it is called: use [`Client::tick`] as the program's clock, or call [`Client::receive`] and
/// [`Client::send`] from a loop of your own. Dropping it leaves its seat held for a while; [`Client::quit`] frees it.
pub struct Client {
    connection: Connection,
    wire: Option<Box<dyn Wire>>,
    resuming: Option<Call<Dialled>>,
    node: NodeLink,
    traffic: Traffic,
    tick_ends_at: Instant,
    pub(super) server: Server,
    options: Options,
}

impl Client {
    /// Makes a new guest account and signs in as it. Blocks until the server answers.
    pub fn guest(server: &Server, options: Options) -> Result<Self, Refusal> {
        Self::sign_in(server, options, "guest", &Empty {})
    }

    /// With a guest's token among the credentials, that guest becomes the account.
    pub fn register(server: &Server, options: Options, credentials: &Credentials) -> Result<Self, Refusal> {
        Self::sign_in(server, options, "register", credentials)
    }

    /// Signs in to a registered account, which ends its session elsewhere. Blocks until the server answers.
    pub fn login(server: &Server, options: Options, name: &str, password: &str) -> Result<Self, Refusal> {
        let credentials = Credentials { name: name.into(), password: password.into(), token: None };
        Self::sign_in(server, options, "login", &credentials)
    }

    /// Begins a new session with a stored [token](Connection::token), and takes over the account's seat.
    pub fn resume(server: &Server, options: Options, token: &str) -> Result<Self, Refusal> {
        Self::sign_in(server, options, "resume", &Resume { token: token.into(), session: None })
    }

    fn sign_in(server: &Server, options: Options, call: &str, body: &impl Serialize) -> Result<Self, Refusal> {
        let (signed_in, wire) = dial(server, options, call, body)?;
        // With the account in it, clients that were given one seed still spread their retries.
        let seed = options.seed ^ u64::from(signed_in.account.id) << 32;
        Ok(Self {
            connection: Connection::new(&signed_in, seed),
            node: NodeLink::new(Options { seed, ..options }),
            wire: Some(wire),
            resuming: None,
            traffic: Traffic::default(),
            tick_ends_at: Instant::now(),
            server: server.clone(),
            options,
        })
    }

    /// The account, the token and how the link has fared.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// What the server has said so far: the lobby's state, the room and its newest frame.
    pub fn session(&self) -> &Session {
        &self.connection.session
    }

    /// For giving inputs, making requests without waiting, and taking events.
    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.connection.session
    }

    /// What it has received since signing in.
    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// Why the room node of its match cannot be reached, if the last try has failed.
    pub fn node_failure(&self) -> Option<&Refusal> {
        self.node.failure.as_ref()
    }

    /// Ends this tick, sends what it produced, and serves the link until the next one begins.
    pub fn tick(&mut self) -> Result<(), Ended> {
        let length = Duration::from_secs(1) / self.session().tick_rate();
        // A caller that has fallen behind goes on from now: a burst of inputs would gain it nothing.
        self.tick_ends_at = Instant::now().max(self.tick_ends_at + length);
        self.connection.session.tick();
        loop {
            self.send(Instant::now());
            std::thread::sleep(POLL_INTERVAL.min(self.tick_ends_at.saturating_duration_since(Instant::now())));
            let now = Instant::now();
            self.receive(now)?;
            if now >= self.tick_ends_at {
                return Ok(());
            }
        }
    }

    /// Makes a request and ticks until it is answered, for [`OUTAGE_MAX`] at most.
    pub fn call<C: Command>(&mut self, area: AreaId, command: &C) -> Result<C::Reply, Refusal> {
        let (asked, deadline) = (self.connection.session.request(area, command), Instant::now() + OUTAGE_MAX);
        while Instant::now() < deadline {
            if let Some(answer) = asked.answer() {
                return answer;
            }
            // The end of the session answers every request.
            _ = self.tick();
        }
        Err(Refusal::new(Refusal::OUTCOME_UNKNOWN, "The server did not answer in time."))
    }

    /// Takes in what has arrived and, if the link has dropped, works on getting another. Never blocks.
    pub fn receive(&mut self, now: Instant) -> Result<(), Ended> {
        if let Some(wire) = &mut self.wire {
            wire.receive(now, &mut self.connection, &mut self.traffic);
        }
        if !self.connection.is_linked() {
            self.wire = None;
            self.seek_link(now);
        }
        self.node.receive(now, &self.server.nodes, &mut self.connection.session, &mut self.traffic);
        self.connection.ended().cloned().map_or(Ok(()), Err)
    }

    /// Sends what the session has due. Never blocks.
    pub fn send(&mut self, now: Instant) {
        if let Some(wire) = &mut self.wire {
            wire.send(now, &mut self.connection);
        }
        self.node.send(now, &mut self.connection.session);
    }

    /// Drops the link without a word and resumes from a new socket, as after a change of network.
    pub fn reconnect(&mut self) {
        let now = Instant::now();
        self.wire = None;
        self.connection.handle(now, LinkEvent::Closed(Goodbye::TimedOut));
        self.node.lose_wire(now);
        self.connection.session.at_node().handle(now, LinkEvent::Closed(Goodbye::TimedOut));
    }

    /// Ends the session and gives up the seat. The token stays valid.
    pub fn quit(&mut self) {
        if let Some(mut wire) = self.wire.take() {
            wire.quit(Instant::now());
        }
        self.connection.end(Ended::Goodbye(Goodbye::Quit));
        self.node.follow(Instant::now(), &self.connection.session);
    }

    /// Quits, and revokes this token or all of the account's.
    pub fn logout(&mut self, everywhere: bool) -> Result<(), Refusal> {
        self.quit();
        self.server.post::<Empty>("logout", &Logout { token: self.connection.token().into(), everywhere }).map(drop)
    }

    /// Signs the account out everywhere else.
    pub fn change_password(&self, password: &str, new_password: &str) -> Result<(), Refusal> {
        let token = self.connection.token().into();
        let change = PasswordChange { token, password: password.into(), new_password: new_password.into() };
        self.server.post::<Empty>("password", &change).map(drop)
    }

    /// Deletes the account for good, and quits. A guest has no password.
    pub fn delete_account(&mut self, password: Option<&str>) -> Result<(), Refusal> {
        let deletion = Deletion { token: self.connection.token().into(), password: password.map(String::from) };
        self.server.post::<Empty>("delete", &deletion).map(|_| self.quit())
    }

    fn seek_link(&mut self, now: Instant) {
        if let Some(resume) = self.connection.resume_due(now) {
            // Each link meets other faults, or one that lost its first packets would do so for ever.
            self.options.seed = self.options.seed.wrapping_add(1 << 32);
            let options = self.options;
            self.resuming = Some(self.server.in_background(move |server| dial(server, options, "resume", &resume)));
        }
        if let Some(dialled) = self.resuming.as_ref().and_then(Call::take) {
            let (answer, wire) = dialled.map_or_else(|why| (Err(why), None), |(answer, wire)| (Ok(answer), Some(wire)));
            self.resuming = None;
            self.wire = self.connection.resume_answered(now, answer).and(wire);
        }
    }
}

fn dial(server: &Server, options: Options, call: &str, body: &impl Serialize) -> Dialled {
    let signed_in = server.sign_in(call, body)?;
    let wire = open_wire(server, &signed_in.ticket, options)?;
    Ok((signed_in, wire))
}
