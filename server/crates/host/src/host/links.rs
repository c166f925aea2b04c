//! Connections: who is behind each, which room it is in, and where its messages go. Their numbers go no further.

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
use super::inputs::InputQueue;
use super::worker::{Entering, ShardCommand};

#[derive(Default)]
pub struct Links {
    by_conn: Vec<Option<Link>>,
    /// Each connection's latest, for whichever shard or replay sends it snapshots.
    acks: Vec<Ack>,
    pub by_account: BTreeMap<AccountId, Conn>,
    /// The room whose roster names each account.
    pub assigned: BTreeMap<AccountId, AreaId>,
}

pub struct Link {
    pub who: Identity,
    /// Random, so it also tells this link from any earlier one with its number.
    pub greeting: u32,
    pub greeted: bool,
    pub stay: Option<Stay>,
    /// Whether it waits for something from the archive.
    pub fetching: bool,
    /// How many requests it has brought, up to 255.
    pub requests: u8,
    incarnations: u16,
}

pub struct Stay {
    pub area: AreaId,
    /// None for a spectator.
    pub seat: Option<UnitId>,
    incarnation: u16,
    /// None until the client has been told that it has entered.
    inputs: Option<InputQueue>,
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

    pub fn acks(&self) -> &[Ack] {
        &self.acks
    }

    pub fn count(&self) -> usize {
        self.by_account.len()
    }

    pub fn seated_count(&self) -> usize {
        self.assigned.len()
    }

    pub fn is_assigned(&self, account: AccountId) -> bool {
        self.assigned.contains_key(&account)
    }

    pub fn unassign(&mut self, account: AccountId, area: AreaId) {
        if self.assigned.get(&account) == Some(&area) {
            self.assigned.remove(&account);
        }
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

    pub fn enter(&mut self, entering: Entering, sends: &mut Sends) {
        let stay = self.get(entering.conn).and_then(|link| link.stay.as_mut());
        if let Some(stay) = stay.filter(|stay| stay.incarnation == entering.incarnation) {
            stay.inputs = Some(InputQueue::after(entering.last_input, entering.input_bits));
            sends.push(entering.conn, Outgoing::Message(&entering.envelope));
        }
    }

    #[inline]
    pub fn take_inputs(&mut self, area: &mut Area) {
        let tick = area.span.last_tick() + 1;
        for conn in &area.audience {
            if let Some(Link { stay: Some(Stay { seat: Some(seat), inputs: Some(inputs), .. }), .. }) = self.get(*conn)
            {
                inputs.take(*seat, tick, &mut area.inbox);
            }
        }
    }

    /// False if the bytes cannot be read. They are decoded into `frame`, which saves clearing a new one.
    #[inline]
    fn receive_inputs(&mut self, conn: Conn, bytes: &[u8], frame: &mut InputFrame) -> bool {
        let Ok(()) = frame.overwrite(bytes) else { return false };
        let Some(link) = self.get(conn) else { return true };
        if let Some(Stay { incarnation, inputs: Some(inputs), .. }) = &mut link.stay
            && *incarnation == frame.ack.incarnation
            && inputs.receive(frame.inputs()).is_err()
        {
            return false;
        }
        self.acks[usize::from(conn)] = frame.ack;
        true
    }
}

impl Host {
    pub(super) fn take_pulse(&mut self, pulse: &Pulse, sends: &mut Sends) {
        let mut frame = InputFrame::default();
        for item in pulse.items() {
            match item {
                Ok((conn, Incoming::Inputs(bytes))) => {
                    if !self.links.receive_inputs(conn, bytes, &mut frame) {
                        self.counts.refused("malformed_inputs".into());
                    }
                }
                Ok((conn, Incoming::Message(bytes))) => self.take_message(conn, bytes, sends),
                Ok((conn, Incoming::Opened(who))) => {
                    self.open_link(conn, who, sends);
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

    fn open_link(&mut self, conn: Conn, who: Identity, sends: &mut Sends) {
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
        let greeted = self.cluster.is_node();
        links.by_conn[index] =
            Some(Link { who: who.clone(), greeting, greeted, stay: None, fetching: false, requests: 0, incarnations });
        if greeted {
            self.take_visitor(conn, who.id, sends)
        } else {
            self.note(LOBBY, Note::Connected { who, greeting })
        }
    }

    fn close_link(&mut self, conn: Conn, quit: bool) {
        let stay = self.detach(conn);
        self.replay_player.leave(conn);
        let Some(link) = self.links.by_conn.get_mut(usize::from(conn)).and_then(Option::take) else { return };
        let account = link.who.id;
        self.links.by_account.remove(&account);
        if self.cluster.is_node() {
            self.links.assigned.remove(&account);
        }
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
        } else if header.module == module::WATCH && (!self.cluster.is_node() || header.is_command::<Follow>()) {
            return self.take_watch_request(conn, header, bytes, sends);
        }
        self.moderation.check_request(link.who.id, header)?;
        if header.area == LOBBY && !self.cluster.is_node() && self.meta.game.meta().handles(header) {
            return self.meta.take_request(link, header, bytes);
        }
        let area = self.areas.get_mut(&header.area);
        let seat = match &link.stay {
            _ if header.area == LOBBY => area.as_ref().and_then(|lobby| lobby.seats.get(&link.who.id).copied()),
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
            Some((area, seat)) if area.is_open() && !area.is_away() => {
                Item::Request { seat, envelope: bytes }.encode(&mut area.inbox);
                Ok(())
            }
            _ => Err(Refusal::new(Refusal::NOT_IN_ROOM, "You have no seat in that room.")),
        }
    }

    pub(super) fn follow_roster(&mut self, id: AreaId, people: Vec<Person>) {
        let Some(area) = self.areas.get_mut(&id) else { return };
        // There a link is for the room of its pass, whatever other rooms have yet to hear.
        if self.cluster.is_node() {
            return area.roster = people;
        } else if area.is_away() {
            // Only the node knows their units.
            area.seats = people.iter().map(|person| (person.account, 0)).collect();
            people.iter().for_each(|person| area.remember(person));
        }
        area.roster.iter().for_each(|person| self.links.unassign(person.account, id));
        self.links.assigned.extend(people.iter().map(|person| (person.account, id)));
        let accounts: Vec<AccountId> = people.iter().map(|person| person.account).collect();
        area.roster = people;
        accounts.into_iter().for_each(|account| self.seat_link(account));
    }

    pub(super) fn follow_seat(&mut self, SeatChange { area: id, seat, person, taken, .. }: SeatChange) {
        let Some((area, person)) = self.areas.get_mut(&id).zip(person) else { return };
        let account = person.account;
        if taken {
            area.seats.insert(account, seat);
            area.remember(&person);
            self.seat_link(account);
        } else {
            area.seats.remove(&account);
            self.detach_from(account, id);
        }
    }

    pub(super) fn assign(&mut self, account: AccountId, id: AreaId) {
        self.links.assigned.insert(account, id);
        self.seat_link(account);
    }

    /// The lobby has told the account that it has left the room.
    pub(super) fn part(&mut self, account: AccountId, id: AreaId) {
        self.links.unassign(account, id);
        self.areas.entry(id).and_modify(|area| area.stop_waiting_for(account));
        self.detach_from(account, id);
    }

    fn detach_from(&mut self, account: AccountId, id: AreaId) {
        let plays_there = |link: &Link| link.stay.as_ref().is_some_and(|stay| stay.area == id && stay.seat.is_some());
        if let Some((conn, _)) = self.links.of(account).filter(|(_, link)| plays_there(link)) {
            self.detach(conn);
        }
    }

    /// Puts an account's link in its room once the lobby, the room and the client are all ready for that.
    fn seat_link(&mut self, account: AccountId) {
        let Some(&id) = self.links.assigned.get(&account) else { return };
        let Some(area) = self.areas.get_mut(&id).filter(|area| area.is_open()) else { return };
        let Some((&seat, (conn, link))) = area.seats.get(&account).zip(self.links.of(account)) else { return };
        if link.greeted && link.stay.as_ref().is_none_or(|stay| (stay.area, stay.seat) != (id, Some(seat))) {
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
        link.stay = Some(Stay { area: id, seat, incarnation, inputs: None });
        area.audience.push(conn);
        if area.is_away() {
            return self.owe_pass(conn);
        }
        self.shard_pool.turn(area.shard).commands.push(ShardCommand::Watch { conn, area: id, seat, incarnation });
    }

    pub(super) fn detach(&mut self, conn: Conn) -> Option<Stay> {
        let stay = self.links.get(conn)?.stay.take()?;
        if let Some(area) = self.areas.get_mut(&stay.area) {
            area.audience.retain(|other| *other != conn);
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
        for conn in self.areas.get(&id).map(|area| area.audience.clone()).unwrap_or_default() {
            if self.detach(conn).is_some_and(|stay| stay.seat.is_none()) {
                sends.push(conn, Outgoing::Message(&left));
            }
        }
    }
}
