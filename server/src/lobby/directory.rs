//! The rooms that are open and who is seated in each. The lobby alone decides that, and tells the rooms.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use pulsegate_shared::protocol::login::MapOffer;
use pulsegate_shared::protocol::matches::{Left, Parting};
use pulsegate_shared::protocol::{AccountId, AreaId, Refusal};
use serde::{Deserialize, Serialize};

use crate::world::{Effect, Letter, Lifetime, LiveRoom, ModeApp, News, Notice, Offer, Person, Room, Seat, Spec, Units};

pub const ROOMS_MAX: usize = 4096;

pub fn plugin(app: &mut App) {
    app.save::<Directory>("lobby.directory").on_notice(follow_news);
}

#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Directory {
    pub offers: Vec<Offer>,
    /// Why no new matches start.
    pub draining: Option<String>,
    pub rooms: BTreeMap<AreaId, Listed>,
    pub seated: BTreeMap<AccountId, AreaId>,
    next_area: AreaId,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listed {
    pub spec: Spec,
    pub people: Vec<Person>,
    /// Whether someone asked for this map by name, so that the next round stays on it.
    pub pinned: bool,
    /// Why it takes nobody.
    pub frozen: Option<String>,
}

impl Directory {
    pub fn offer(&self, mode: &str) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.mode.name == mode)
    }

    pub fn map(&self, spec: &Spec) -> Option<&MapOffer> {
        self.offer(&spec.mode)?.mode.maps.iter().find(|map| map.name == spec.map)
    }

    pub fn is_persistent(&self, mode: &str) -> bool {
        self.offer(mode).is_some_and(|offer| offer.lifetime == Lifetime::Persistent)
    }
}

/// The lobby's own entity, for its systems.
#[derive(SystemParam)]
pub struct Lobby<'w, 's> {
    hall: Query<'w, 's, (&'static mut Room, &'static mut Directory, &'static Units)>,
    seats: Query<'w, 's, &'static Seat>,
}

/// [`Lobby`], opened.
pub struct Desk<'a, 'w, 's> {
    pub room: Mut<'a, Room>,
    pub directory: Mut<'a, Directory>,
    pub units: &'a Units,
    pub seats: &'a Query<'w, 's, &'static Seat>,
}

impl<'w, 's> Lobby<'w, 's> {
    /// None while the lobby stands still.
    pub fn try_desk(&mut self) -> Option<Desk<'_, 'w, 's>> {
        let (room, directory, units) = self.hall.single_mut().ok()?;
        Some(Desk { room, directory, units, seats: &self.seats })
    }

    /// For handlers and listeners, which run only while the lobby does.
    pub fn desk(&mut self) -> Desk<'_, 'w, 's> {
        self.try_desk().expect("the lobby is running")
    }
}

impl Desk<'_, '_, '_> {
    pub fn person(&self, seat: Entity) -> Person {
        self.seats.get(seat).ok().and_then(Seat::person).expect("the lobby seats only people")
    }

    pub fn open(&mut self, spec: Spec, pinned: bool) -> Result<AreaId, Refusal> {
        if self.directory.rooms.len() >= ROOMS_MAX {
            return Err(Refusal::new(Refusal::FULL, "The server has no room for another match."));
        }
        let area = self.directory.next_area;
        self.directory.next_area += 1;
        self.room.effect(Effect::Open { area, spec: spec.clone() });
        self.directory.rooms.insert(area, Listed { spec, pinned, ..Listed::default() });
        Ok(area)
    }

    pub fn seat(&mut self, area: AreaId, people: impl IntoIterator<Item = Person>) {
        for person in people {
            self.directory.seated.insert(person.account, area);
            self.directory.rooms.get_mut(&area).expect("a listed room").people.push(person);
        }
        self.send_roster(area);
    }

    /// False if the account has no seat.
    pub fn unseat(&mut self, account: AccountId, reason: &str) -> bool {
        let Some(area) = self.directory.seated.remove(&account) else { return false };
        self.directory.rooms.get_mut(&area).expect("a listed room").people.retain(|person| person.account != account);
        self.send_roster(area);
        self.part(account, area, &Left { why: Parting::Withdrew, next_round: false, reason: reason.into() });
        true
    }

    /// A match closes when its roster is empty, so it is then no longer listed.
    fn send_roster(&mut self, area: AreaId) {
        let listed = &self.directory.rooms[&area];
        self.room.effect(Effect::Send { to: area, letter: Letter::Roster(listed.people.clone()) });
        if listed.people.is_empty() && !self.directory.is_persistent(&listed.spec.mode) {
            self.directory.rooms.remove(&area);
        }
    }

    /// Takes a room off the list and tells its people.
    pub fn strike(&mut self, area: AreaId, left: &Left) -> Option<Listed> {
        let listed = self.directory.rooms.remove(&area)?;
        for person in &listed.people {
            self.directory.seated.remove(&person.account);
            self.part(person.account, area, left);
        }
        Some(listed)
    }

    fn part(&mut self, account: AccountId, area: AreaId, left: &Left) {
        if let Some(seat) = self.units.seat_of(account).and_then(|seat| self.seats.get(seat).ok()) {
            self.room.part(seat, area, left);
        }
    }

    fn void(&mut self, area: AreaId, reason: String) -> Option<Listed> {
        self.strike(area, &Left { why: Parting::Voided, next_round: false, reason })
    }

    /// After a restart the lobby or a room may have gone back to a checkpoint, so they are made to agree.
    fn reconcile(&mut self, next_area: AreaId, live: Vec<LiveRoom>) {
        self.directory.next_area = self.directory.next_area.max(next_area);
        let known: BTreeSet<AreaId> = live.iter().map(|room| room.area).collect();
        let listed: Vec<AreaId> = self.directory.rooms.range(..next_area).map(|(area, _)| *area).collect();
        for area in listed.into_iter().filter(|area| !known.contains(area)) {
            self.void(area, "The match was lost when the server restarted.".into());
        }
        for room in live.into_iter().filter(|room| !room.closed) {
            let Directory { rooms, seated, .. } = &mut *self.directory;
            let (mut adopted, spec) = (Vec::new(), room.spec);
            let listed = rooms.entry(room.area).or_insert_with(|| {
                adopted.extend(room.people.into_iter().filter(|person| !seated.contains_key(&person.account)));
                Listed { spec, ..Listed::default() }
            });
            listed.frozen = None;
            self.seat(room.area, adopted);
        }
    }
}

fn follow_news(In((_, notice)): In<(Entity, Notice)>, mut lobby: Lobby) {
    let Notice::News(news) = notice else { return };
    let mut desk = lobby.desk();
    match news {
        News::Booted { offers, next_area, rooms } => {
            desk.directory.offers = offers;
            desk.directory.draining = None;
            desk.reconcile(next_area, rooms);
        }
        News::Gone { area, voided } => _ = desk.void(area, voided.unwrap_or_else(|| "The match has ended.".into())),
        News::Frozen { area, reason } => {
            if let Some(Listed { spec, .. }) = desk.void(area, reason.clone()) {
                desk.directory.rooms.insert(area, Listed { spec, frozen: Some(reason), ..Listed::default() });
            }
        }
        News::Draining { reason } => desk.directory.draining = Some(reason),
        News::Offers(offers) => desk.directory.offers = offers,
        News::AccountDeleted(account) => _ = desk.unseat(account, "The account was deleted."),
        News::Saved(_) | News::Announcement(_) => {}
    }
}
