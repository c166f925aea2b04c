//! One sign-in's conversation with the server, without any I/O or clock.
//!
//! Give a [`Session`] what its link delivers, call [`Session::tick`] once per server tick, and send what
//! [`Session::next_envelope`] and [`Session::next_input_frame`] give. It outlives its links. In a cluster, the link to a
//! room node does the same through [`Session::at_node`].

mod lobby;
mod message;
mod requests;
mod room;
#[cfg(test)]
mod tests;
mod visit;

use std::collections::VecDeque;

use pulsegate_wire::protocol::login::{Hello, Ping, Welcome};
use pulsegate_wire::protocol::matches::{Entered, Left, Paused, Playback, SeatPass};
use pulsegate_wire::protocol::profile::ModesChanged;
use pulsegate_wire::protocol::{AreaId, Command, Envelope, Header, LOBBY, Refusal, decode};
use pulsegate_wire::snapshot::{Frame, Rejected};

pub use lobby::Lobby;
pub use message::Message;
use requests::Requests;
pub use requests::{Asked, REQUESTS_WAITING_MAX};
pub use room::Room;
pub use visit::{AtNode, Visit};

/// How many events wait for [`Session::next_event`]. Past that, the oldest is dropped and counted.
pub const EVENTS_WAITING_MAX: usize = 1024;
/// Assumed until the first welcome.
pub(crate) const TICK_RATE_DEFAULT: u32 = 30;

/// Totals since the session began, for diagnostics.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    /// Snapshots that were accepted.
    pub snapshots: u64,
    /// Snapshots that could not be read or that gave another view than the server's.
    pub view_mismatches: u64,
    /// Envelopes that could not be decoded, and were ignored.
    pub unreadable_messages: u64,
    /// Events that were lost, oldest first, because [`Session::next_event`] was not called often enough.
    pub events_dropped: u64,
}

/// A client's state: its requests, its unread events, what the lobby has said, and the room that it is in.
#[derive(Debug, Default)]
pub struct Session {
    welcome: Option<Welcome>,
    online: bool,
    hello: Option<Hello>,
    requests: Requests,
    lobby: Lobby,
    /// During a visit, it is the node's.
    room: Option<Room>,
    stays: u64,
    visit: Option<Visit>,
    visits: u64,
    /// Apart from the others, so that an outage of either machine holds up only its own.
    node_requests: Requests,
    events: VecDeque<Message>,
    silent_ticks: u32,
    counts: Counts,
}

impl Session {
    /// Whether the server has welcomed the present link.
    pub fn is_online(&self) -> bool {
        self.online
    }

    /// The latest, with the account and the modes on offer.
    pub fn welcome(&self) -> Option<&Welcome> {
        self.welcome.as_ref()
    }

    /// The server's ticks a second, never 0. Until the first welcome, the default rate.
    pub fn tick_rate(&self) -> u32 {
        self.welcome.as_ref().map_or(TICK_RATE_DEFAULT, |welcome| welcome.tick_rate.max(1))
    }

    /// The player's profile, activity, contacts, guild and party, as the server last sent them.
    pub fn lobby(&self) -> &Lobby {
        &self.lobby
    }

    /// The room being played or watched. `None` between rooms, and while its link is down.
    pub fn room(&self) -> Option<&Room> {
        self.room.as_ref()
    }

    /// Like [`Session::room`], for giving inputs.
    pub fn room_mut(&mut self) -> Option<&mut Room> {
        self.room.as_mut()
    }

    /// The newest decoded view of the room.
    pub fn frame(&self) -> Option<&Frame> {
        self.room.as_ref()?.frame()
    }

    /// How many snapshots have come so far, and how much was unreadable or dropped.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Queues a request, also while offline. It is carried out at most once, however often the link drops.
    pub fn request<C: Command>(&mut self, area: AreaId, command: &C) -> Asked<C> {
        Asked::new(self.requests_to(area).add(|id| Envelope::request(area, id, command)))
    }

    /// Queues a request that has no Rust type. `encode` is given its number.
    pub fn request_encoded(&mut self, area: AreaId, encode: impl FnOnce(u32) -> Vec<u8>) -> Asked<()> {
        Asked::new(self.requests_to(area).add(encode))
    }

    fn requests_to(&mut self, area: AreaId) -> &mut Requests {
        let is_visited = self.visit.as_ref().is_some_and(|visit| visit.area == area);
        if is_visited { &mut self.node_requests } else { &mut self.requests }
    }

    /// How many requests are queued or in flight, those to a room node included.
    pub fn unanswered_requests(&self) -> usize {
        self.requests.len() + self.node_requests.len()
    }

    /// Every event from the server, in order. The session has taken note of it already.
    pub fn next_event(&mut self) -> Option<Message> {
        self.events.pop_front()
    }

    /// Ends a client tick: the room's inputs and acknowledgement become due, or after a silent second a ping.
    pub fn tick(&mut self) {
        if let Some(room) = &mut self.room {
            room.tick();
        }
        self.tick_visit();
        self.silent_ticks = self.silent_ticks.saturating_add(1);
        if self.online && self.silent_ticks >= self.tick_rate() && self.requests.len() == 0 {
            self.request(LOBBY, &Ping {});
        }
    }

    /// The next envelope for the link, which must deliver them in order.
    pub fn next_envelope(&mut self) -> Option<Vec<u8>> {
        if !self.online {
            return None;
        }
        let hello = self.hello.take().map(|hello| Envelope::event(LOBBY, &hello));
        hello.or_else(|| self.requests.next_to_send()).inspect(|_| self.silent_ticks = 0)
    }

    /// At most one for each [`Session::tick`].
    pub fn next_input_frame(&mut self) -> Option<&[u8]> {
        self.room.as_mut().filter(|_| self.visit.is_none())?.next_input_frame().inspect(|_| self.silent_ticks = 0)
    }

    /// Takes an envelope from the server. One that cannot be read is counted and changes nothing.
    pub fn receive_envelope(&mut self, envelope: Vec<u8>) {
        self.receive_from(false, envelope);
    }

    fn receive_from(&mut self, is_node: bool, envelope: Vec<u8>) {
        if self.read_envelope(is_node, envelope).is_err() {
            self.counts.unreadable_messages += 1;
        }
    }

    /// Gives the new view, if the snapshot was taken. After a mismatch, the whole view is asked for.
    pub fn receive_snapshot(&mut self, snapshot: &[u8]) -> Option<&Frame> {
        if self.visit.is_some() { None } else { self.read_snapshot(snapshot) }
    }

    fn read_snapshot(&mut self, snapshot: &[u8]) -> Option<&Frame> {
        let received = self.room.as_mut()?.receive(snapshot);
        match received {
            Ok(_) => self.counts.snapshots += 1,
            Err(Rejected::Mismatch | Rejected::Malformed(_)) => self.counts.view_mismatches += 1,
            Err(Rejected::Stale | Rejected::NoBaseline) => {}
        }
        received.ok()
    }

    /// Voids the room, unless that is on a node, and holds requests back until the next link's welcome.
    pub fn lose_link(&mut self) {
        self.online = false;
        self.room.take_if(|_| self.visit.is_none());
    }

    /// No link will follow. Requests that were never sent, and any later ones, are refused with `why`.
    pub fn end(&mut self, why: Refusal) {
        self.end_visit();
        self.lose_link();
        self.requests.close(why);
    }

    fn read_envelope(&mut self, is_node: bool, envelope: Vec<u8>) -> Result<(), Refusal> {
        let Header { module, area, command, id, .. } = decode(&envelope)?;
        if id != 0 {
            if is_node { &mut self.node_requests } else { &mut self.requests }.settle(id, envelope);
            return Ok(());
        }
        let event = Message { module, area, command: command.into_owned(), envelope };
        if let Some(welcome) = event.read::<Welcome>()? {
            if !welcome.seated || self.visit.as_ref().is_some_and(|visit| visit.pass.watching) {
                self.end_visit();
            }
            self.room.take_if(|_| self.visit.is_none());
            self.lobby = Lobby::default();
            self.online = true;
            self.hello = Some(Hello { greeting: welcome.greeting });
            self.requests.start_over(welcome.resumed);
            self.welcome = Some(welcome);
        } else if let Some(entered) = event.read::<Entered>()? {
            if is_node {
                self.enter_at_node()
            } else {
                self.end_visit()
            }
            self.stays += 1;
            self.room = Some(Room::new(area, self.stays, entered));
        } else if let Some(pass) = event.read::<SeatPass>()? {
            self.take_pass(area, pass);
            // It is a secret, and its work is done here.
            return Ok(());
        } else if event.is::<Left>() {
            // Word of an earlier room can come after the next has been entered.
            self.room.take_if(|room| room.area() == area);
            if self.visit.as_ref().is_some_and(|visit| visit.area == area) {
                self.end_visit();
            }
        } else if let Some(paused) = event.read::<Paused>()?
            && let Some(room) = self.room.as_mut().filter(|room| room.area() == area)
        {
            room.pause(paused);
        } else if let Some((playback, room)) = event.read::<Playback>()?.zip(self.room.as_mut()) {
            room.playback = Some(playback);
        } else if let Some((changed, welcome)) = event.read::<ModesChanged>()?.zip(self.welcome.as_mut()) {
            welcome.modes = changed.modes;
        } else if self.lobby.follow(&event).is_err() {
            // A newer server's variant. The caller may read it more loosely, so it is still handed on.
            self.counts.unreadable_messages += 1;
        }
        if self.events.len() == EVENTS_WAITING_MAX {
            self.events.pop_front();
            self.counts.events_dropped += 1;
        }
        self.events.push_back(event);
        Ok(())
    }
}
