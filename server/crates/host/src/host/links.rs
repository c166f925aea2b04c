//! Connections: who is behind each, and where its messages go. Their numbers go no further.

use std::collections::BTreeMap;

use pulsegate_base::stream::{Conn, Incoming, Outgoing, Pulse, Sends};
use pulsegate_wire::inputs::{Ack, InputFrame};
use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::login::{Empty, Goodbye, Hello, Ping, Unreadable};
use pulsegate_wire::protocol::matches::{Follow, Left, Parting};
use pulsegate_wire::protocol::{AccountId, AreaId, Envelope, Header, LOBBY, Refusal, UnitId, decode, module};
use pulsegate_world::world::{Item, Lifetime, Note, Person, SeatChange, Told};
use rand::RngExt;

use super::Host;
use super::area::{Area, AreaState, INBOX_BYTES_MAX};
use super::effects::cannot_confirm;
use super::seating::{Seating, Stay};
use super::worker::ShardCommand;

#[derive(Default)]
pub struct Links {
    by_conn: Vec<Option<Link>>,
    /// Each connection's latest, for whichever shard or replay sends it snapshots.
    acks: Vec<Ack>,
    pub by_account: BTreeMap<AccountId, Conn>,
}

pub struct Link {
    pub who: Identity,
    /// Random, so it also tells this link from any earlier one with its number.
    pub greeting: u32,
    pub greeted: bool,
    /// Whether it waits for something from the archive.
    pub fetching: bool,
    /// How many requests it has brought, up to 255.
    pub requests: u8,
    incarnations: u16,
}

impl Link {
    pub fn next_incarnation(&mut self) -> u16 {
        self.incarnations = self.incarnations.wrapping_add(1);
        self.incarnations
    }
}

impl Links {
    #[inline]
    pub fn get(&mut self, conn: Conn) -> Option<&mut Link> {
        self.by_conn.get_mut(usize::from(conn))?.as_mut()
    }

    pub fn peek(&self, conn: Conn) -> Option<&Link> {
        self.by_conn.get(usize::from(conn))?.as_ref()
    }

    pub fn acks(&self) -> &[Ack] {
        &self.acks
    }

    pub fn count(&self) -> usize {
        self.by_account.len()
    }

    pub fn of(&mut self, account: AccountId) -> Option<(Conn, &mut Link)> {
        let conn = *self.by_account.get(&account)?;
        Some((conn, self.get(conn)?))
    }

    pub fn tell(&mut self, told: &Told, sends: &mut Sends) {
        if let Some((conn, _)) = self.of(told.account).filter(|(_, link)| link.who.session == told.session) {
            sends.push(conn, Outgoing::Message(&told.envelope));
        }
    }

    pub fn tell_account(&self, account: AccountId, envelope: &[u8], sends: &mut Sends) {
        self.by_account.get(&account).into_iter().for_each(|conn| sends.push(*conn, Outgoing::Message(envelope)));
    }

    /// False if the bytes cannot be read. They are decoded into `frame`, which saves clearing a new one.
    #[inline]
    fn receive_inputs(&mut self, conn: Conn, bytes: &[u8], frame: &mut InputFrame, seating: &mut Seating) -> bool {
        let is_good = frame.overwrite(bytes).is_ok() && seating.receive_inputs(conn, frame).is_ok();
        if let Some(ack) = self.acks.get_mut(usize::from(conn)).filter(|_| is_good) {
            *ack = frame.ack;
        }
        is_good
    }
}

impl Host {
    pub(super) fn take_pulse(&mut self, pulse: &Pulse, sends: &mut Sends) {
        let mut frame = InputFrame::default();
        for item in pulse.items() {
            match item {
                Ok((conn, Incoming::Inputs(bytes))) => {
                    if !self.links.receive_inputs(conn, bytes, &mut frame, &mut self.seating) {
                        self.counts.refused("malformed_inputs".into());
                    }
                }
                Ok((conn, Incoming::Message(bytes))) => self.take_message(conn, bytes, sends),
                Ok((conn, Incoming::Opened(who))) => {
                    self.open_link(conn, who);
                    self.check_newcomer(conn, sends);
                }
                Ok((conn, Incoming::Closed { quit })) => {
                    self.close_link(conn, quit);
                    sends.push(conn, Outgoing::Released);
                }
                Err(malformed) => tracing::error!("the rest of a pulse is lost: {malformed}"),
            }
        }
    }

    fn open_link(&mut self, conn: Conn, who: Identity) {
        let (greeting, index) = (self.random.random(), usize::from(conn));
        let links = &mut self.links;
        if links.by_conn.len() <= index {
            links.by_conn.resize_with(index + 1, || None);
            links.acks.resize(index + 1, Ack::default());
        }
        links.acks[index] = Ack::default();
        links.by_account.insert(who.id, conn);
        // Random, because after a restart of the logic this link's client may still be acknowledging an old one.
        let incarnations = self.random.random();
        // Only the lobby sends a welcome.
        let greeted = !self.part.has_lobby();
        links.by_conn[index] =
            Some(Link { who: who.clone(), greeting, greeted, fetching: false, requests: 0, incarnations });
        self.part.link_opened(who.id);
        self.note(LOBBY, Note::Connected { who, greeting });
    }

    fn close_link(&mut self, conn: Conn, quit: bool) {
        let stay = self.detach(conn);
        self.replay_player.leave(conn);
        let Some(link) = self.links.by_conn.get_mut(usize::from(conn)).and_then(Option::take) else { return };
        let account = link.who.id;
        self.links.by_account.remove(&account);
        self.part.link_closed(account);
        self.note(LOBBY, Note::Disconnected { account, quit });
        if let Some(Stay { area, seat: Some(_), .. }) = stay {
            self.note(area, Note::Disconnected { account, quit });
        }
    }

    /// For when the gateway has gone, and every connection with it.
    pub fn forget_links(&mut self) {
        for conn in self.links.by_account.clone().into_values() {
            self.close_link(conn, false);
        }
    }

    /// Ends an account's link. False if it has none.
    pub fn dismiss(&mut self, account: AccountId, goodbye: Goodbye, sends: &mut Sends) -> bool {
        self.links.of(account).map(|(conn, _)| sends.push(conn, Outgoing::Dismiss(goodbye))).is_some()
    }

    fn take_message(&mut self, conn: Conn, bytes: &[u8], sends: &mut Sends) {
        let refused = match decode::<Header>(bytes) {
            Ok(header) if header.id > 0 => {
                self.take_request(conn, &header, bytes, sends).err().map(|why| (why.code.clone(), header.refuse(why)))
            }
            header => {
                let why = header.and_then(|header| self.take_hello(conn, &header, bytes)).err();
                why.map(|why| (why.code.clone(), Envelope::event(LOBBY, &Unreadable(why))))
            }
        };
        if let Some((code, envelope)) = refused {
            self.counts.refused(code);
            sends.push(conn, Outgoing::Message(&envelope));
        }
    }

    fn take_hello(&mut self, conn: Conn, header: &Header, bytes: &[u8]) -> Result<(), Refusal> {
        if !header.is_event::<Hello>() {
            return Err(Refusal::new(Refusal::MALFORMED, "A request needs an `id`, counting from 1."));
        }
        let Hello { greeting } = decode::<Envelope<Hello>>(bytes)?.message;
        if let Some(link) = self.links.get(conn).filter(|link| link.greeting == greeting) {
            link.greeted = true;
            let account = link.who.id;
            self.seat_link(account);
        }
        Ok(())
    }

    fn take_request(&mut self, conn: Conn, header: &Header, bytes: &[u8], sends: &mut Sends) -> Result<(), Refusal> {
        let Some(link) = self.links.get(conn).filter(|link| link.greeted) else { return Ok(()) };
        link.requests = link.requests.saturating_add(1);
        if header.is_command::<Ping>() {
            sends.push(conn, Outgoing::Message(&header.answer(Ok(Empty {}))));
            return Ok(());
        } else if header.module == module::WATCH && (self.part.has_lobby() || header.is_command::<Follow>()) {
            return self.take_watch_request(conn, header, bytes, sends);
        }
        self.moderation.check_request(link.who.id, header)?;
        if header.area == LOBBY && self.part.has_lobby() && self.meta.game.meta().handles(header) {
            return self.meta.take_request(link, header, bytes);
        }
        let area = self.areas.get_mut(&header.area);
        let seat = match self.seating.stay(conn) {
            _ if header.area == LOBBY => self.seating.seat(LOBBY, link.who.id),
            Some(stay) if stay.area == header.area => stay.seat,
            _ => None,
        };
        match area.zip(seat) {
            Some((Area { stage: AreaState::Frozen { .. }, .. }, _)) => {
                Err(Refusal::new(Refusal::UNAVAILABLE, "This is closed until the operator has mended it."))
            }
            Some((area, _)) if area.inbox.len() > INBOX_BYTES_MAX => {
                Err(Refusal::new(Refusal::TOO_FAST, "Too many requests are waiting. Try again shortly."))
            }
            Some((area, _)) if area.lifetime() == Lifetime::Persistent && self.durability.problem.is_some() => {
                Err(cannot_confirm())
            }
            Some((area, seat)) if area.is_live() => {
                Item::Request { seat, envelope: bytes }.encode(&mut area.inbox);
                Ok(())
            }
            _ => Err(Refusal::new(Refusal::NOT_IN_ROOM, "You have no seat in that room.")),
        }
    }

    pub(super) fn follow_roster(&mut self, id: AreaId, people: &[Person]) {
        self.seating.follow_roster(id, people);
        people.iter().for_each(|person| self.seat_link(person.account));
    }

    pub(super) fn follow_seat(&mut self, SeatChange { area: id, seat, person, taken, .. }: SeatChange) {
        let Some((area, person)) = self.areas.get_mut(&id).zip(person) else { return };
        let account = person.account;
        if taken {
            self.seating.take_seat(id, account, seat);
            area.remember(&person);
            self.seat_link(account);
        } else {
            self.seating.free_seat(id, account);
            self.detach_from(account, id);
        }
    }

    /// The lobby has told the account that it has left the room.
    pub(super) fn leave(&mut self, account: AccountId, id: AreaId) {
        self.seating.unassign(account, id);
        self.areas.entry(id).and_modify(|area| area.stop_waiting_for(account));
        self.detach_from(account, id);
    }

    fn detach_from(&mut self, account: AccountId, id: AreaId) {
        let Some(&conn) = self.links.by_account.get(&account) else { return };
        if self.seating.stay(conn).is_some_and(|stay| stay.area == id && stay.seat.is_some()) {
            self.detach(conn);
        }
    }

    /// Puts an account's link in its room once the lobby, the room and the client are all ready for that.
    pub(super) fn seat_link(&mut self, account: AccountId) {
        let Some(id) = self.seating.room_of(account) else { return };
        let Some(area) = self.areas.get_mut(&id).filter(|area| area.is_open()) else { return };
        let Some((seat, (conn, link))) = self.seating.seat(id, account).zip(self.links.of(account)) else { return };
        if link.greeted && self.seating.stay(conn).is_none_or(|stay| (stay.area, stay.seat) != (id, Some(seat))) {
            area.note(Note::Connected { who: link.who.clone(), greeting: link.greeting });
            area.stop_waiting_for(account);
            self.attach(conn, id, Some(seat));
        }
    }

    /// Ends whatever the link was watching.
    pub(super) fn attach(&mut self, conn: Conn, id: AreaId, seat: Option<UnitId>) {
        self.detach(conn);
        self.replay_player.leave(conn);
        let Some((link, area)) = self.links.get(conn).zip(self.areas.get_mut(&id)) else { return };
        let incarnation = link.next_incarnation();
        self.seating.attach(conn, id, seat, incarnation);
        self.part.attached(conn, id);
        if area.is_loaded() {
            self.shard_pool.turn(area.shard).commands.push(ShardCommand::Watch { conn, area: id, seat, incarnation });
        }
    }

    pub(super) fn detach(&mut self, conn: Conn) -> Option<Stay> {
        let stay = self.seating.detach(conn)?;
        if let Some(area) = self.areas.get(&stay.area) {
            self.shard_pool.turn(area.shard).commands.push(ShardCommand::Unwatch { conn, area: stay.area });
        }
        Some(stay)
    }

    pub(super) fn enter_again(&mut self, conn: Conn) {
        if let Some(Stay { area, seat, .. }) = self.detach(conn) {
            self.attach(conn, area, seat);
        }
    }

    /// Empties a room of links. Spectators are told here, and players by the lobby.
    pub(super) fn send_away(&mut self, id: AreaId, why: Parting, reason: &str, sends: &mut Sends) {
        let left = Envelope::event(id, &Left { why, next_round: false, reason: reason.into() });
        for conn in self.seating.audience(id).to_vec() {
            if self.detach(conn).is_some_and(|stay| stay.seat.is_none()) {
                sends.push(conn, Outgoing::Message(&left));
            }
        }
    }
}
