//! The links as the logic knows them: their numbers, what waits for a pulse, and whose turn it is.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use pulsegate_base::stream::{Conn, Incoming, Pulse};
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::login::Goodbye;

use super::admissions::Admissions;
use super::limits::{MESSAGE_BASE_WEIGHT, MESSAGE_WEIGHT, WAITING_WEIGHT_MAX};
use super::metrics::{Loss, Metrics};
use super::waiting_inputs::WaitingInputs;
use super::worker::LinkSlot;

/// The weight that a connection earns each time its turn comes.
const TURN_WEIGHT: usize = 512;
/// An item's tag, connection number and length.
const ITEM_HEADER_BYTES_MAX: usize = 5;

/// Where a link lives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Route {
    pub worker: usize,
    pub link_slot: LinkSlot,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Free,
    /// The logic has yet to hear of it.
    Opening(Route),
    Announced(Route),
    /// The logic has yet to hear that it has gone.
    Closing {
        quit: bool,
    },
    /// Waits to be released.
    Closed,
}

struct Connection {
    state: State,
    in_message_line: bool,
    messages: Box<Messages>,
}

/// What play seldom touches.
struct Messages {
    from: Identity,
    waiting: VecDeque<Vec<u8>>,
    waiting_weight: usize,
    earned_weight: usize,
    rested_at: Instant,
}

pub(super) struct Roster {
    admissions: Arc<Admissions>,
    metrics: Arc<Metrics>,
    pulse_bytes_max: usize,
    connections: Vec<Connection>,
    free: BTreeSet<Conn>,
    live: HashMap<AccountId, Conn>,
    closing: VecDeque<Conn>,
    opening: BTreeSet<Conn>,
    inputs: WaitingInputs,
    /// Who has messages waiting. Those whom a full pulse left out stay in front.
    message_line: VecDeque<Conn>,
    waiting_messages: usize,
}

impl Roster {
    pub fn new(admissions: Arc<Admissions>, metrics: Arc<Metrics>, pulse_bytes_max: usize) -> Self {
        assert!(pulse_bytes_max >= 16 * 1024, "a quarter of a pulse must hold the largest message");
        Self {
            admissions,
            metrics,
            pulse_bytes_max,
            connections: Vec::new(),
            free: BTreeSet::new(),
            live: HashMap::new(),
            closing: VecDeque::new(),
            opening: BTreeSet::new(),
            inputs: WaitingInputs::default(),
            message_line: VecDeque::new(),
            waiting_messages: 0,
        }
    }

    pub fn numbers_taken(&self) -> usize {
        self.connections.len() - self.free.len()
    }

    pub fn waiting_messages(&self) -> usize {
        self.waiting_messages
    }

    pub fn conn_of(&self, account: AccountId) -> Option<Conn> {
        self.live.get(&account).copied()
    }

    pub fn live_conns(&self) -> BTreeSet<Conn> {
        self.live.values().copied().collect()
    }

    pub fn route(&self, conn: Conn) -> Option<Route> {
        match self.connections.get(usize::from(conn))?.state {
            State::Opening(route) | State::Announced(route) => Some(route),
            _ => None,
        }
    }

    /// The link that the logic means by `conn`, if that is still there.
    #[inline]
    pub fn announced_route(&self, conn: Conn) -> Option<Route> {
        if let State::Announced(route) = self.connections.get(usize::from(conn))?.state { Some(route) } else { None }
    }

    /// `None` if every number is taken.
    pub fn open(&mut self, now: Instant, who: Identity, route: Route) -> Option<Conn> {
        let conn = self.free.pop_first().or_else(|| Conn::try_from(self.connections.len()).ok())?;
        self.live.insert(who.id, conn);
        self.opening.insert(conn);
        let (state, waiting) = (State::Opening(route), VecDeque::new());
        let messages = Box::new(Messages { from: who, waiting, waiting_weight: 0, earned_weight: 0, rested_at: now });
        match self.connections.get_mut(usize::from(conn)) {
            // The number may still stand in the line.
            Some(connection) => (connection.state, connection.messages) = (state, messages),
            None => self.connections.push(Connection { state, in_message_line: false, messages }),
        }
        Some(conn)
    }

    pub fn close(&mut self, conn: Conn, goodbye: Goodbye) {
        let connection = &mut self.connections[usize::from(conn)];
        self.live.remove(&connection.messages.from.id);
        self.admissions.link_ended(connection.messages.from.id);
        if self.opening.remove(&conn) {
            return self.make_free(conn);
        }
        let quit = goodbye == Goodbye::Quit;
        connection.state = State::Closing { quit };
        self.closing.push_back(conn);
        // A client that resumes sends its requests again. One that quits cannot.
        if !quit {
            self.discard_waiting(conn);
        }
    }

    pub fn release(&mut self, conn: Conn) {
        if self.connections.get(usize::from(conn)).is_some_and(|connection| connection.state == State::Closed) {
            self.make_free(conn);
        }
    }

    /// For a logic that knows no connection. Clients repeat their requests when it welcomes them.
    pub fn start_over(&mut self) {
        self.closing.clear();
        for conn in (0..self.connections.len()).map(|index| index as Conn) {
            let Some(route) = self.route(conn) else {
                self.make_free(conn);
                continue;
            };
            self.discard_waiting(conn);
            self.connections[usize::from(conn)].state = State::Opening(route);
            self.opening.insert(conn);
        }
    }

    pub fn push_inputs(&mut self, frames: &Pulse) {
        if let stale @ 1.. = self.inputs.add(frames) {
            self.metrics.count_loss(Loss::StaleInputs, stale);
        }
    }

    /// Keeps what waits bounded while no pulses are made.
    pub fn tidy(&mut self) {
        self.inputs.tidy();
    }

    /// After an error, the link must be closed with it.
    pub fn push_message(&mut self, conn: Conn, message: Vec<u8>) -> Result<(), Goodbye> {
        let Connection { messages, in_message_line, .. } = &mut self.connections[usize::from(conn)];
        if messages.waiting_weight + weight(&message) > WAITING_WEIGHT_MAX {
            self.metrics.count_loss(Loss::TooFast, 1);
            return Err(Goodbye::Misbehaved);
        }
        messages.waiting_weight += weight(&message);
        messages.waiting.push_back(message);
        self.waiting_messages += 1;
        if !std::mem::replace(in_message_line, true) {
            self.message_line.push_back(conn);
        }
        Ok(())
    }

    /// Comings and goings may fill a quarter of the pulse, messages up to half of it, and inputs the rest.
    pub fn fill(&mut self, now: Instant, pulse: &mut Pulse) {
        self.fill_comings_and_goings(pulse, self.pulse_bytes_max / 4);
        self.fill_messages(now, pulse, self.pulse_bytes_max / 2);
        let is_known = |conn| matches!(self.connections[usize::from(conn)].state, State::Announced(_));
        self.inputs.fill(pulse, self.pulse_bytes_max, is_known);
    }

    /// The last item may end past `end`, within the share of the messages.
    fn fill_comings_and_goings(&mut self, pulse: &mut Pulse, end: usize) {
        while pulse.0.len() < end {
            if let Some(&conn) = self.closing.front() {
                let connection = &mut self.connections[usize::from(conn)];
                if let Some(message) = connection.messages.waiting.pop_front() {
                    pulse.push(conn, Incoming::Message(&message));
                    self.waiting_messages -= 1;
                } else {
                    pulse.push(conn, Incoming::Closed { quit: connection.state == State::Closing { quit: true } });
                    connection.state = State::Closed;
                    self.closing.pop_front();
                }
            } else if let Some(conn) = self.opening.pop_first() {
                let route = self.route(conn).expect("an opening link is live");
                let connection = &mut self.connections[usize::from(conn)];
                connection.state = State::Announced(route);
                pulse.push(conn, Incoming::Opened(connection.messages.from.clone()));
            } else {
                break;
            }
        }
    }

    /// Takes turns by weight, so that big messages cannot crowd out small ones.
    fn fill_messages(&mut self, now: Instant, pulse: &mut Pulse, end: usize) {
        let mut for_a_later_pulse = Vec::new();
        'turns: while let Some(conn) = self.message_line.pop_front() {
            let Connection { state, messages, in_message_line, .. } = &mut self.connections[usize::from(conn)];
            if matches!(state, State::Opening(_)) {
                for_a_later_pulse.push(conn);
                continue;
            }
            messages.earned_weight += TURN_WEIGHT;
            while let (State::Announced(_), Some(message)) = (*state, messages.waiting.front()) {
                let weight = weight(message);
                if weight > messages.earned_weight {
                    self.message_line.push_back(conn);
                    continue 'turns;
                }
                let fits = pulse.0.len() + ITEM_HEADER_BYTES_MAX + message.len() <= end;
                if !fits || MESSAGE_WEIGHT.spend(weight as u32, &mut messages.rested_at, now).is_err() {
                    // It keeps this turn, and saves up no others.
                    messages.earned_weight = weight.saturating_sub(TURN_WEIGHT);
                    for_a_later_pulse.push(conn);
                    continue 'turns;
                }
                pulse.push(conn, Incoming::Message(message));
                messages.waiting.pop_front();
                messages.waiting_weight -= weight;
                messages.earned_weight -= weight;
                self.waiting_messages -= 1;
            }
            (messages.earned_weight, *in_message_line) = (0, false);
        }
        self.message_line.extend(for_a_later_pulse);
    }

    fn discard_waiting(&mut self, conn: Conn) {
        let connection = &mut self.connections[usize::from(conn)];
        self.inputs.discard(conn);
        self.waiting_messages -= std::mem::take(&mut connection.messages.waiting).len();
        connection.messages.waiting_weight = 0;
    }

    fn make_free(&mut self, conn: Conn) {
        self.discard_waiting(conn);
        self.connections[usize::from(conn)].state = State::Free;
        self.free.insert(conn);
    }
}

fn weight(message: &[u8]) -> usize {
    MESSAGE_BASE_WEIGHT + message.len()
}
