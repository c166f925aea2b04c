//! Tickets, and all else that the HTTP thread and the gateway's thread share. An open link's packets never come here.

use std::collections::{BTreeSet, HashMap};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use pulsegate_wire::link::{LaneKind, LinkKeys};
use pulsegate_wire::protocol::account::{Identity, Ticket};
use pulsegate_wire::protocol::login::Goodbye;
use pulsegate_wire::protocol::{AccountId, PROTOCOL_VERSION, Refusal};

pub(super) use super::http::Arrival;
use super::http::Door;
use super::limits::{HALF_OPEN_WEBSOCKETS_MAX, Limits, PerHousehold, TICKET_LIFE, UNUSED_TICKETS_PER_ACCOUNT_MAX};

const EXPIRY_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Admissions {
    lane: LaneKind,
    limits: Limits,
    book: Mutex<Book>,
}

/// What HTTP has left for the gateway.
#[derive(Default)]
pub(super) struct Mail {
    pub signed_out: BTreeSet<AccountId>,
    pub websockets: Vec<Arrival>,
}

struct Book {
    /// What tickets name.
    udp: String,
    /// As of the last drain.
    now: Instant,
    expire_at: Instant,
    is_shut: bool,
    last_link: u32,
    /// By link id.
    unused: HashMap<u32, Unused>,
    holders: HashMap<AccountId, Holder>,
    holders_at: PerHousehold,
    mail: Mail,
}

struct Unused {
    who: Identity,
    keys: LinkKeys,
    /// A second cipher with the same keys would repeat nonces.
    has_cipher: bool,
    expires_at: Instant,
}

/// An account that holds a ticket or a link.
struct Holder {
    from: IpAddr,
    /// Oldest first.
    unused: Vec<u32>,
    /// Two while one replaces the other.
    links: u32,
    /// The newest that has opened a link.
    session: u32,
}

impl Admissions {
    pub fn new(udp: SocketAddr, lane: LaneKind, limits: Limits, now: Instant) -> Self {
        let book = Book {
            udp: udp.to_string(),
            now,
            expire_at: now,
            is_shut: false,
            // So that a restarted server's links are not mistaken for the old ones.
            last_link: rand::random(),
            unused: HashMap::new(),
            holders: HashMap::new(),
            holders_at: PerHousehold::default(),
            mail: Mail::default(),
        };
        Self { lane, limits, book: Mutex::new(book) }
    }

    pub fn advertise_udp(&self, address: &str) {
        self.book().udp = address.into();
    }

    /// Also gives the admissions the time.
    pub fn collect(&self, now: Instant) -> Mail {
        let mut book = self.book();
        book.now = now;
        if now >= book.expire_at {
            book.expire_at = now + EXPIRY_INTERVAL;
            let expired = book.unused.iter().filter(|(_, ticket)| now >= ticket.expires_at);
            for link in expired.map(|(link, _)| *link).collect::<Vec<_>>() {
                book.void(link);
            }
        }
        std::mem::take(&mut book.mail)
    }

    pub fn unused_tickets(&self) -> usize {
        self.book().unused.len()
    }

    pub fn is_unused(&self, link: u32) -> bool {
        self.book().unused.contains_key(&link)
    }

    /// An unused ticket's keys, once.
    pub fn take_keys(&self, link: u32) -> Option<LinkKeys> {
        let mut book = self.book();
        let ticket = book.unused.get_mut(&link)?;
        (!std::mem::replace(&mut ticket.has_cipher, true)).then(|| ticket.keys.clone())
    }

    pub fn has_up_key(&self, link: u32, key: [u8; 16]) -> bool {
        // As one integer, so that the time taken does not tell how much of the key was right.
        let whole = u128::from_le_bytes;
        self.book().unused.get(&link).is_some_and(|ticket| whole(ticket.keys.up_key) == whole(key))
    }

    /// Spends a ticket. To be paired with [`Admissions::link_ended`] if it succeeds.
    pub fn claim(&self, link: u32) -> Result<Identity, Goodbye> {
        let book = &mut *self.book();
        let who = book.unused.get(&link).ok_or(Goodbye::BadTicket)?.who.clone();
        let holder = book.holders.get_mut(&who.id).expect("a ticket has a holder");
        if who.session < holder.session {
            book.void(link);
            return Err(Goodbye::Superseded);
        }
        holder.session = who.session;
        holder.links += 1;
        // The session's earlier tickets are abandoned attempts, whose late packets must not unseat this one.
        let earlier = holder.unused.iter().copied().take_while(|other| *other != link);
        let abandoned: Vec<u32> = earlier.filter(|other| book.unused[other].who.session == who.session).collect();
        abandoned.into_iter().chain([link]).for_each(|link| book.void(link));
        // A sign-out that is still in the mail is older than this ticket, and meant the link that it replaces.
        book.mail.signed_out.remove(&who.id);
        Ok(who)
    }

    pub fn link_ended(&self, account: AccountId) {
        let mut book = self.book();
        book.holders.get_mut(&account).expect("a link has a holder").links -= 1;
        book.forget_if_empty_handed(account);
    }

    pub fn shut(&self) {
        let mut book = self.book();
        book.is_shut = true;
        for link in book.unused.keys().copied().collect::<Vec<_>>() {
            book.void(link);
        }
    }

    fn book(&self) -> MutexGuard<'_, Book> {
        self.book.lock().expect("nothing panics while it holds the book")
    }
}

impl Book {
    fn check_room(&self, limits: &Limits, from: IpAddr, is_newcomer: bool) -> Result<(), Refusal> {
        if self.is_shut {
            Err(Refusal::new(Refusal::UNAVAILABLE, Goodbye::Stopping.to_string()))
        } else if is_newcomer && self.holders.len() >= limits.accounts_max {
            Err(Refusal::new(Refusal::FULL, Goodbye::Full.to_string()))
        } else if is_newcomer && self.holders_at.count(from) >= limits.accounts_per_address_max {
            Err(Refusal::new(Refusal::FULL, "Too many players are connected from your address."))
        } else {
            Ok(())
        }
    }

    fn void(&mut self, link: u32) {
        let account = self.unused.remove(&link).expect("only unused tickets are voided").who.id;
        self.holders.get_mut(&account).expect("a ticket has a holder").unused.retain(|other| *other != link);
        self.forget_if_empty_handed(account);
    }

    fn forget_if_empty_handed(&mut self, account: AccountId) {
        let holder = &self.holders[&account];
        if holder.links == 0 && holder.unused.is_empty() {
            self.holders_at.remove(holder.from);
            self.holders.remove(&account);
        }
    }
}

impl Door for Admissions {
    fn ticket(&self, who: Identity, from: IpAddr) -> Result<Ticket, Refusal> {
        let book = &mut *self.book();
        book.check_room(&self.limits, from, !book.holders.contains_key(&who.id))?;
        let holder = book.holders.entry(who.id).or_insert_with(|| {
            book.holders_at.add(from);
            Holder { from, unused: Vec::new(), links: 0, session: 0 }
        });
        if who.session < holder.session {
            return Err(Refusal::new(Refusal::SUPERSEDED, Goodbye::Superseded.to_string()));
        }
        book.last_link = book.last_link.wrapping_add(1);
        let link = book.last_link;
        holder.unused.push(link);
        if holder.unused.len() > UNUSED_TICKETS_PER_ACCOUNT_MAX {
            book.unused.remove(&holder.unused.remove(0));
        }
        let [up_key, down_key, challenge_key] = rand::random();
        let keys = LinkKeys { link, up_key, down_key, challenge_key };
        book.unused.insert(link, Unused { who, keys, has_cipher: false, expires_at: book.now + TICKET_LIFE });
        Ok(Ticket {
            protocol: PROTOCOL_VERSION,
            link,
            up_key,
            down_key,
            udp: book.udp.clone(),
            ws: "/ws".into(),
            lane: self.lane.name().into(),
            expires_in_s: TICKET_LIFE.as_secs() as u32,
        })
    }

    fn sign_out(&self, account: AccountId) {
        let mut book = self.book();
        if let Some(unused) = book.holders.get(&account).map(|holder| holder.unused.clone()) {
            unused.into_iter().for_each(|link| book.void(link));
            book.mail.signed_out.insert(account);
        }
    }

    fn adopt_websocket(&self, arrival: Arrival) {
        let mut book = self.book();
        if !book.is_shut && book.mail.websockets.len() < HALF_OPEN_WEBSOCKETS_MAX {
            book.mail.websockets.push(arrival);
        }
    }

    fn room_for_newcomer(&self, from: IpAddr) -> Result<(), Refusal> {
        self.book().check_room(&self.limits, from, true)
    }
}
