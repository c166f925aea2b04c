//! The real client's session and sealed link, on a seeded lossy network.

use std::net::SocketAddr;
use std::time::Instant;

use pulsegate::gateway::sockets::MemorySocket;
use pulsegate_client::bot::Bot;
use pulsegate_client::connection::Connection;
use pulsegate_client::session::{Message, Session};
use pulsegate_shared::link::lossy::{Conditions, LossyLink};
use pulsegate_shared::link::{ClientLink, LinkEvent};
use pulsegate_shared::protocol::account::{SignedIn, Ticket};
use pulsegate_shared::protocol::login::Goodbye;
use pulsegate_shared::protocol::{AccountId, AreaId, Event, UnitId};
use pulsegate_shared::snapshot::Frame;

use crate::cluster::NodeLink;

pub struct Player {
    pub connection: Connection,
    pub link: ClientLink,
    pub bot: Option<Bot>,
    /// Sent each tick, if there is no bot.
    pub controls: Option<u32>,
    /// Sent with the next tick in place of its own input frame.
    pub forged_inputs: Option<Vec<u8>>,
    /// Every event so far.
    pub messages: Vec<Message>,
    /// Of the datagrams that have reached it.
    pub bytes_down: u64,
    /// The views that it has held at the end of each tick, until they are checked.
    pub(crate) seen: Vec<Seen>,
    pub(crate) node_link: NodeLink,
    pub(crate) seed: u64,
    pub(crate) address: SocketAddr,
    pub(crate) up: LossyLink<(SocketAddr, Vec<u8>)>,
    pub(crate) down: LossyLink<(SocketAddr, Vec<u8>)>,
}

pub(crate) struct Seen {
    pub area: AreaId,
    pub seat: Option<UnitId>,
    pub frame: Frame,
}

impl Player {
    pub(crate) fn new(
        signed_in: &SignedIn,
        address: SocketAddr,
        seed: u64,
        conditions: Conditions,
        now: Instant,
    ) -> Self {
        Self {
            connection: Connection::new(signed_in, seed),
            link: ClientLink::new(&signed_in.ticket, now).expect("a known lane"),
            bot: None,
            controls: None,
            forged_inputs: None,
            messages: Vec::new(),
            bytes_down: 0,
            seen: Vec::new(),
            node_link: NodeLink::default(),
            seed,
            address,
            up: LossyLink::new(seed, conditions),
            down: LossyLink::new(!seed, conditions),
        }
    }

    pub fn account(&self) -> AccountId {
        self.connection.account().id
    }

    pub fn session(&self) -> &Session {
        &self.connection.session
    }

    /// The room whose view it holds.
    pub fn area(&self) -> Option<AreaId> {
        self.session().room().filter(|room| room.frame().is_some()).map(|room| room.area())
    }

    pub fn seat(&self) -> UnitId {
        self.session().room().and_then(|room| room.seat()).expect("a seat")
    }

    pub fn frame(&self) -> &Frame {
        self.session().frame().expect("a view")
    }

    pub fn events<E: Event>(&self) -> Vec<E> {
        self.messages.iter().filter_map(Message::get).collect()
    }

    /// For when a room has gone back from what it has shown.
    pub fn forget_views(&mut self) {
        self.seen.clear();
    }

    pub fn set_network(&mut self, conditions: Conditions) {
        (self.up.conditions, self.down.conditions) = (conditions, conditions);
    }

    /// Gives up the link without a word to the server, and resumes from another address.
    pub fn drop_link(&mut self, now: Instant) {
        self.connection.handle(now, LinkEvent::Closed(Goodbye::TimedOut));
    }

    /// Says goodbye, and does not come back.
    pub fn quit(&mut self, now: Instant) {
        self.link.quit(now, |datagram| self.up.send(now, (self.address, datagram.to_vec())));
        self.connection.handle(now, LinkEvent::Closed(Goodbye::Quit));
        self.connection.end(pulsegate_client::connection::Ended::Goodbye(Goodbye::Quit));
    }

    pub(crate) fn open_link(&mut self, ticket: &Ticket, now: Instant) {
        self.link = ClientLink::new(ticket, now).expect("a known lane");
        self.address.set_port(self.address.port() + 1);
    }

    pub(crate) fn send(&mut self, now: Instant, socket: &MemorySocket) {
        let session = &mut self.connection.session;
        if let Some(bot) = &mut self.bot {
            bot.tick(session, |event| self.messages.push(event.clone())).expect("the bot can play");
        } else {
            if let Some((room, controls)) = session.room_mut().zip(self.controls) {
                room.input(controls);
            }
            session.tick();
        }
        if self.connection.is_linked() {
            self.connection.exchange(now, &mut self.link);
            self.forged_inputs.take().into_iter().for_each(|frame| self.link.send_inputs(&frame));
            self.link.transmit(now, |datagram| self.up.send(now, (self.address, datagram.to_vec())));
        }
        while let Some((from, datagram)) = self.up.receive(now) {
            socket.arrive(from, datagram);
        }
    }

    pub(crate) fn receive(&mut self, now: Instant) {
        while let Some((to, mut datagram)) = self.down.receive(now) {
            if to == self.address && self.connection.is_linked() {
                self.bytes_down += datagram.len() as u64;
                _ = self.link.receive(now, &mut datagram);
            }
        }
        while let Some(event) = self.link.next_event() {
            self.connection.handle(now, event);
        }
        if self.bot.is_none() {
            self.messages.extend(std::iter::from_fn(|| self.connection.session.next_event()));
        }
        let Some((room, frame)) = self.connection.session.room().and_then(|room| Some((room, room.frame()?))) else {
            return;
        };
        if self.seen.last().is_none_or(|last| (last.area, last.frame.tick) != (room.area(), frame.tick)) {
            self.seen.push(Seen { area: room.area(), seat: room.seat(), frame: frame.clone() });
        }
    }
}
