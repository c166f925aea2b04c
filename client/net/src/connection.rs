//! A session that resumes by itself, without any I/O or clock.
//!
//! Whoever drives a [`Connection`] opens a link with each ticket, from a new socket, and passes on its events. When
//! [`Connection::resume_due`] gives a call, they post it to `/api/resume` and report to [`Connection::resume_answered`].

use std::time::{Duration, Instant};

use pulsegate_wire::link::{ClientLink, LinkEvent};
use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::account::{Identity, Resume, SignedIn, Ticket};
use pulsegate_wire::protocol::login::Goodbye;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::session::Session;

const RETRY_WAIT_MIN: Duration = Duration::from_millis(200);
/// Well within the ten seconds that a restored room waits for its players.
const RETRY_WAIT_MAX: Duration = Duration::from_secs(2);
/// How long a client keeps trying. The server remembers a session's requests for longer.
pub const OUTAGE_MAX: Duration = Duration::from_secs(120);
/// Refusals of a resume that trying again cannot change.
const FINAL_REFUSALS: [&str; 4] = [Refusal::BAD_TOKEN, Refusal::BANNED, Refusal::SUPERSEDED, Refusal::WRONG_PROTOCOL];
/// The code with which requests are refused once their session is over.
pub const SESSION_ENDED: &str = "session_ended";

/// Why a session is over for good.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Ended {
    /// The server has closed the link, for a reason that rules out resuming.
    #[error(transparent)]
    Goodbye(Goodbye),
    /// The server has refused to resume the session, as when its token is revoked.
    #[error(transparent)]
    Refused(Refusal),
    /// Every try to resume has failed for [`OUTAGE_MAX`].
    #[error("The server could not be reached for {} seconds. {last_failure}", OUTAGE_MAX.as_secs())]
    GaveUp {
        /// Why the last try failed, in words for the player.
        last_failure: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum State {
    Linked,
    Waiting { until: Instant },
    Calling,
    Ended(Ended),
}

/// What a link serves: a [`Connection`], or its session [at a room node](Session::at_node).
pub trait LinkEnd {
    /// Takes one event of the link, which happened at `now`.
    fn handle(&mut self, now: Instant, event: LinkEvent);
    /// The next message to send reliably and in order. Call it until it gives `None`.
    fn next_envelope(&mut self) -> Option<Vec<u8>>;
    /// The inputs to send now, which may be lost on the way. At most one frame a tick.
    fn next_input_frame(&mut self) -> Option<&[u8]>;

    /// Takes a UDP link's events and gives it what there is to send. Call [`ClientLink::transmit`] next.
    fn exchange(&mut self, now: Instant, link: &mut ClientLink) {
        while let Some(event) = link.next_event() {
            self.handle(now, event);
        }
        while let Some(envelope) = self.next_envelope() {
            // Requests are limited in size and number, so only a link that is about to report its end refuses one.
            _ = link.send_message(&envelope);
        }
        if let Some(frame) = self.next_input_frame() {
            link.send_inputs(frame);
        }
    }
}

/// The waits between tries: longer each time, and at random, so that a restarted server is not met by everyone at once.
pub(crate) struct Backoff {
    ceiling: Duration,
    jitter: Box<ChaCha8Rng>,
}

impl Backoff {
    pub fn new(seed: u64) -> Self {
        Self { ceiling: RETRY_WAIT_MIN, jitter: Box::new(ChaCha8Rng::seed_from_u64(seed)) }
    }

    pub fn next_wait(&mut self) -> Duration {
        let wait = self.jitter.random_range(self.ceiling / 2..=self.ceiling);
        self.ceiling = RETRY_WAIT_MAX.min(self.ceiling * 2);
        wait
    }

    pub fn reset(&mut self) {
        self.ceiling = RETRY_WAIT_MIN;
    }
}

/// A [`Session`] with its token, which decides when to resume after a link is lost and when to give up.
pub struct Connection {
    /// The state of play, which outlives each link.
    pub session: Session,
    account: Identity,
    token: String,
    state: State,
    /// When it began. It lasts until a welcome, so that links that never open are backed off from too.
    outage: Option<Instant>,
    backoff: Backoff,
    disconnects: u32,
    resumes: u32,
}

impl Connection {
    /// Open the first link with `signed_in.ticket`. The seed spreads the retries of many clients.
    pub fn new(signed_in: &SignedIn, seed: u64) -> Self {
        Self {
            session: Session::default(),
            account: signed_in.account.clone(),
            token: signed_in.token.clone(),
            state: State::Linked,
            outage: None,
            backoff: Backoff::new(seed),
            disconnects: 0,
            resumes: 0,
        }
    }

    /// Who is signed in.
    pub fn account(&self) -> &Identity {
        &self.account
    }

    /// Signs in again later, without the password. Keep it secret.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// Whether the latest ticket's link is still wanted.
    pub fn is_linked(&self) -> bool {
        self.state == State::Linked
    }

    /// Why the session is over for good. `None` while it is online or still trying to resume.
    pub fn ended(&self) -> Option<&Ended> {
        if let State::Ended(why) = &self.state { Some(why) } else { None }
    }

    /// Outages that have begun. Failed tries within one do not count.
    pub fn disconnects(&self) -> u32 {
        self.disconnects
    }

    /// Outages that have ended with a welcome.
    pub fn resumes(&self) -> u32 {
        self.resumes
    }

    /// Takes an event of the latest ticket's link.
    pub fn handle(&mut self, now: Instant, event: LinkEvent) {
        match event {
            _ if !self.is_linked() => {}
            LinkEvent::Opened => {}
            LinkEvent::Snapshot(snapshot) => _ = self.session.receive_snapshot(&snapshot),
            LinkEvent::Message(envelope) => {
                self.session.receive_envelope(envelope);
                if self.session.is_online() && self.outage.take().is_some() {
                    self.resumes += 1;
                    self.backoff.reset();
                }
            }
            LinkEvent::Closed(goodbye) => {
                self.disconnects += u32::from(self.outage.is_none() && goodbye != Goodbye::Quit);
                self.session.lose_link();
                if goodbye.invites_resume() { self.retry(now, &goodbye) } else { self.end(Ended::Goodbye(goodbye)) }
            }
        }
    }

    /// See [`LinkEnd::exchange`].
    pub fn exchange(&mut self, now: Instant, link: &mut ClientLink) {
        LinkEnd::exchange(self, now, link);
    }

    /// When [`Connection::resume_due`] next gives a call.
    pub fn resume_at(&self) -> Option<Instant> {
        if let State::Waiting { until } = self.state { Some(until) } else { None }
    }

    /// The call to make now. No other is given until it has been answered.
    pub fn resume_due(&mut self, now: Instant) -> Option<Resume> {
        self.resume_at().filter(|until| *until <= now)?;
        self.state = State::Calling;
        Some(Resume { token: self.token.clone(), session: Some(self.account.session) })
    }

    /// Gives the ticket for the next link, if there is one. A call that got no answer is [`Refusal::UNAVAILABLE`].
    pub fn resume_answered(&mut self, now: Instant, answer: Result<SignedIn, Refusal>) -> Option<Ticket> {
        match answer {
            _ if self.state != State::Calling => {}
            Ok(SignedIn { account, token, ticket }) => {
                (self.account, self.token, self.state) = (account, token, State::Linked);
                return Some(ticket);
            }
            Err(refusal) if FINAL_REFUSALS.contains(&&*refusal.code) => self.end(Ended::Refused(refusal)),
            Err(refusal) => self.retry(now, &refusal),
        }
        None
    }

    /// Stops for good. The first reason stands.
    pub fn end(&mut self, why: Ended) {
        if self.ended().is_none() {
            self.session.end(Refusal::new(SESSION_ENDED, why.to_string()));
            self.state = State::Ended(why);
        }
    }

    fn retry(&mut self, now: Instant, failure: &dyn ToString) {
        let since = *self.outage.get_or_insert(now);
        // A match on a room node does not need the lobby.
        if now >= since + OUTAGE_MAX && !self.session.is_at_node() {
            return self.end(Ended::GaveUp { last_failure: failure.to_string() });
        }
        self.state = State::Waiting { until: now + self.backoff.next_wait() };
    }
}

impl LinkEnd for Connection {
    fn handle(&mut self, now: Instant, event: LinkEvent) {
        Connection::handle(self, now, event);
    }

    fn next_envelope(&mut self) -> Option<Vec<u8>> {
        self.session.next_envelope()
    }

    fn next_input_frame(&mut self) -> Option<&[u8]> {
        self.session.next_input_frame()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::{identity, welcome};

    fn signed_in() -> SignedIn {
        let ticket = Ticket {
            protocol: 1,
            link: 2,
            up_key: [0; 16],
            down_key: [1; 16],
            udp: "127.0.0.1:0".into(),
            ws: "/ws".into(),
            lane: "laminar".into(),
            expires_in_s: 30,
        };
        SignedIn { account: identity(), token: "secret".into(), ticket }
    }

    fn dropped(now: Instant, goodbye: Goodbye) -> Connection {
        let mut connection = Connection::new(&signed_in(), 1);
        connection.handle(now, LinkEvent::Message(welcome(false, false)));
        connection.handle(now, LinkEvent::Closed(goodbye));
        connection
    }

    /// Waits until the call is due and takes it.
    fn call(connection: &mut Connection) -> Instant {
        let due = connection.resume_at().unwrap();
        assert!(connection.resume_due(due - Duration::from_millis(1)).is_none());
        let Resume { token, session } = connection.resume_due(due).unwrap();
        assert_eq!((&*token, session), ("secret", Some(3)));
        assert!(connection.resume_due(due).is_none(), "one call at a time");
        due
    }

    #[test]
    fn an_outage_counts_once_and_ends_with_a_welcome() {
        let mut connection = dropped(Instant::now(), Goodbye::Stopping);
        for event in [LinkEvent::Closed(Goodbye::BadTicket), LinkEvent::Message(welcome(true, true))] {
            assert_eq!((connection.disconnects(), connection.resumes()), (1, 0));
            let now = call(&mut connection);
            assert!(connection.resume_answered(now, Ok(signed_in())).is_some());
            connection.handle(now, event);
        }
        assert_eq!((connection.disconnects(), connection.resumes(), connection.session.is_online()), (1, 1, true));
    }

    #[test]
    fn tries_slow_down_and_in_the_end_stop() {
        let start = Instant::now();
        let (mut connection, mut tries) = (dropped(start, Goodbye::TimedOut), vec![start]);
        while connection.ended().is_none() {
            let now = *tries.push_mut(call(&mut connection));
            connection.resume_answered(now, Err(Refusal::new(Refusal::UNAVAILABLE, "No answer.")));
        }
        let waits: Vec<_> = tries.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(waits[0] <= RETRY_WAIT_MIN);
        assert!(waits[4..].iter().all(|wait| (RETRY_WAIT_MAX / 2..=RETRY_WAIT_MAX).contains(wait)));
        assert!((OUTAGE_MAX..=OUTAGE_MAX + RETRY_WAIT_MAX).contains(&waits.iter().sum()));
        assert_eq!(connection.ended(), Some(&Ended::GaveUp { last_failure: "No answer.".into() }));
    }

    #[test]
    fn a_replaced_or_signed_out_client_does_not_fight_back() {
        for goodbye in [Goodbye::Superseded, Goodbye::SignedOut] {
            let connection = dropped(Instant::now(), goodbye);
            assert_eq!((connection.ended(), connection.resume_at()), (Some(&Ended::Goodbye(goodbye)), None));
        }
        for refusal in [Refusal::SUPERSEDED, Refusal::BAD_TOKEN].map(|code| Refusal::new(code, "No.")) {
            let mut connection = dropped(Instant::now(), Goodbye::TimedOut);
            let now = call(&mut connection);
            connection.resume_answered(now, Err(refusal.clone()));
            assert_eq!((connection.ended(), connection.resume_at()), (Some(&Ended::Refused(refusal)), None));
        }
    }

    #[test]
    fn a_ticket_that_comes_after_quitting_is_not_used() {
        let mut connection = dropped(Instant::now(), Goodbye::TimedOut);
        let now = call(&mut connection);
        connection.end(Ended::Goodbye(Goodbye::Quit));
        assert!(connection.resume_answered(now, Ok(signed_in())).is_none());
    }
}
