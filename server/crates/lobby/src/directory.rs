//! The rooms that are open and who is seated in each. The lobby alone decides that, and tells the rooms.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::login::{MapOffer, QueueOffer};
use pulsegate_wire::protocol::matches::{Left, Parting};
use pulsegate_wire::protocol::options::Options;
use pulsegate_wire::protocol::profile::ModesChanged;
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal};
use pulsegate_world::world::lobby::{LobbyNotice, LobbyRoom};
use pulsegate_world::world::{
    Effect, IndexEntry, Indexed, Lifetime, LiveRoom, ModeApp, News, Offer, Person, RoomMessage, RoomWorld, Spec,
};
use serde::{Deserialize, Serialize};

use super::index::{Index, group};
use super::lobby_world::{LobbyApp, LobbyWorld};
use super::private::new_code;

/// Selects count too, so that each is sure of its room.
pub const ROOMS_MAX: usize = 4096;

pub fn plugin(app: &mut App) {
    app.save::<Directory>("lobby.directory").save::<Listed>("lobby.listed").save::<RoomMember>("lobby.sitter");
    app.listen(follow_news);
}

#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Directory {
    pub offers: Vec<Offer>,
    /// Why no new matches start.
    pub draining: Option<String>,
    next_area: AreaId,
}

/// An open room.
#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
pub struct Listed {
    pub area: AreaId,
    pub mode: String,
    pub map: String,
    /// Whether it opened with a lineup, and so nobody drops in.
    pub made: bool,
    /// Whether it was made for travellers, and not from a lineup.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub instance: bool,
    pub people: u32,
    /// Whether a private room was opened on this map by name, so that the next round stays on it.
    pub pinned: bool,
    /// A private room's.
    pub code: Option<String>,
    /// Those whom its opener had kicked from their party.
    pub kicked: Vec<AccountId>,
    /// What its opener has set.
    #[serde(skip_serializing_if = "Options::is_empty")]
    pub options: Options,
    /// Why it takes nobody.
    pub frozen: Option<String>,
}

/// Orders rooms from the fullest, and of those from the oldest.
pub type Vacancy = (Reverse<u32>, AreaId);

impl Indexed<Index> for Listed {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.under(&mut index.rooms, self.area);
        if let Some(code) = &self.code {
            entry.under(&mut index.codes, code.clone());
        } else if !self.made {
            let rooms = index.arenas.entry((self.mode.clone(), self.map.clone())).or_default();
            let vacancy = (Reverse(self.people), self.area);
            _ = if entry.enters { rooms.insert(vacancy) } else { rooms.remove(&vacancy) };
        }
    }
}

/// Someone's seat in a room. It is apart from their entity, which a lobby that has lost its state would lack.
#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
pub struct RoomMember {
    pub account: AccountId,
    pub name: String,
    pub area: AreaId,
    pub team: Option<u8>,
    /// Whether they asked for this public room's map by name, so that their next round stays on it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pinned: bool,
}

impl Indexed<Index> for RoomMember {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.under(&mut index.room_member_of, self.account);
        entry.among(&mut index.room_members, self.area);
    }
}

impl Directory {
    pub fn offer(&self, mode: &str) -> Result<&Offer, Refusal> {
        let found = self.offers.iter().find(|offer| offer.mode.name == mode);
        found.ok_or_else(|| not_found("mode", self.offers.iter().map(|offer| &offer.mode.name)))
    }

    pub fn queue(&self, mode: &str, queue: &str) -> Result<&QueueOffer, Refusal> {
        let queues = &self.offer(mode)?.mode.queues;
        if queues.is_empty() {
            return Err(Refusal::new(Refusal::WRONG_KIND, "This mode has no queues: drop in with `play`."));
        }
        let found = queues.iter().find(|offer| offer.name == queue);
        found.ok_or_else(|| not_found("queue", queues.iter().map(|offer| &offer.name)))
    }

    pub fn map(&self, listed: &Listed) -> Option<&MapOffer> {
        self.offer(&listed.mode).ok()?.mode.maps.iter().find(|map| map.name == listed.map)
    }

    pub fn refuse_if_draining(&self) -> Result<(), Refusal> {
        self.draining.as_ref().map_or(Ok(()), |reason| Err(Refusal::new(Refusal::DRAINING, reason)))
    }
}

pub fn not_found<'a>(what: &str, names: impl Iterator<Item = &'a String>) -> Refusal {
    let names: Vec<&str> = names.map(String::as_str).collect();
    Refusal::new(Refusal::NOT_FOUND, format!("There is no such {what}. There are: {}.", names.join(", ")))
}

impl LobbyWorld<'_> {
    pub fn directory(&self) -> &Directory {
        self.of(self.hall)
    }

    pub fn listed(&self, area: AreaId) -> Option<&Listed> {
        self.index().rooms.get(&area).map(|room| self.of(*room))
    }

    pub fn edit_listed(&mut self, area: AreaId, change: impl FnOnce(&mut Listed)) {
        self.modify(self.index().rooms[&area], change);
    }

    pub fn room_member(&self, account: AccountId) -> Option<&RoomMember> {
        self.index().room_member_of.get(&account).map(|room_member| self.of(*room_member))
    }

    pub fn room_members(&self, area: AreaId) -> impl Iterator<Item = &RoomMember> {
        group(&self.index().room_members, area).map(|room_member| self.of(room_member))
    }

    /// The room where an account has a seat.
    pub fn room_of(&self, account: AccountId) -> Option<&Listed> {
        self.listed(self.room_member(account)?.area)
    }

    /// How many more can be opened.
    pub fn free_rooms(&self) -> usize {
        ROOMS_MAX.saturating_sub(self.index().rooms.len() + self.index().selects.len())
    }

    pub fn refuse_if_no_room(&self) -> Result<(), Refusal> {
        match self.free_rooms() > 0 {
            true => Ok(()),
            false => Err(Refusal::new(Refusal::FULL, "The server has no room for another match.")),
        }
    }

    /// Opens a room, and seats the people of its lineup.
    pub fn open(&mut self, spec: Spec) -> AreaId {
        let area = self.directory().next_area;
        self.edit::<Directory>(self.hall).next_area += 1;
        self.room_mut().effect(Effect::Open { area, spec: spec.clone() });
        self.list(area, &spec, spec.lineup.iter().filter_map(|slot| slot.person()).collect());
        area
    }

    fn list(&mut self, area: AreaId, spec: &Spec, people: Vec<Person>) {
        let (mode, map) = (spec.mode.clone(), spec.map.clone());
        let (made, instance) = (!spec.lineup.is_empty() || spec.instance, spec.instance);
        // A made match's code stays with its party. After a recovery, two rounds of one room may be listed at once.
        let code = spec.private.as_ref().filter(|_| !made).map(|privacy| privacy.code.clone());
        let code = code.map(|code| if self.index().codes.contains_key(&code) { new_code(self) } else { code });
        let kicked = spec.private.iter().flat_map(|privacy| privacy.kicked.clone()).collect();
        self.spawn(Listed {
            area,
            mode,
            map,
            made,
            instance,
            code,
            kicked,
            options: spec.options.clone(),
            ..Listed::default()
        });
        for Person { account, name } in people {
            let team = spec.lineup.iter().find(|slot| slot.account == Some(account)).map(|slot| slot.team);
            self.seat(RoomMember { account, name, area, team, pinned: false });
        }
    }

    pub fn seat(&mut self, room_member: RoomMember) {
        let RoomMember { account, area, .. } = room_member;
        // The room must see them go before it sees them come, or it would not welcome them again.
        if self.unsent().rosters.entry(area).or_default().remove(&account) {
            self.send_roster(area);
        }
        self.edit_listed(area, |listed| listed.people += 1);
        self.spawn(room_member);
        self.offer_parcels(account);
        self.unsent().activity(account);
    }

    /// False if the account has no seat.
    pub fn unseat(&mut self, account: AccountId, reason: &str) -> bool {
        self.unseat_telling(account, &Left { why: Parting::Withdrew, next_round: false, reason: reason.into() })
    }

    /// Clients wait for the next room, as they do between two rounds.
    pub fn unseat_for_travel(&mut self, account: AccountId) {
        self.unseat_telling(
            account,
            &Left { why: Parting::Withdrew, next_round: true, reason: "You have moved on.".into() },
        );
    }

    fn unseat_telling(&mut self, account: AccountId, left: &Left) -> bool {
        let Some(&RoomMember { area, .. }) = self.room_member(account) else { return false };
        self.part(account, area, left);
        self.edit_listed(area, |listed| listed.people -= 1);
        self.release_place(area, account);
        self.unsent().rosters.entry(area).or_default().insert(account);
        if self.listed(area).is_some_and(|listed| listed.people == 0) {
            self.send_roster(area);
        }
        true
    }

    /// A match closes when its roster is empty, so it is then no longer listed.
    fn send_roster(&mut self, area: AreaId) {
        let Some(listed) = self.listed(area) else { return };
        let stays = self.directory().offer(&listed.mode).is_ok_and(|offer| offer.lifetime == Lifetime::Persistent);
        let person = |room_member: &RoomMember| Person { account: room_member.account, name: room_member.name.clone() };
        let people: Vec<Person> = self.room_members(area).map(person).collect();
        self.send_parcels(area);
        if people.is_empty() && !stays {
            self.despawn(self.index().rooms[&area]);
        }
        self.send_joiners(area);
        if !stays {
            self.send_parties(area);
        }
        self.room_mut().effect(Effect::Send { to: area, message: RoomMessage::Roster(people) });
    }

    /// Takes a room off the list and tells its people.
    pub fn strike(&mut self, area: AreaId, left: &Left) -> Option<(Listed, Vec<RoomMember>)> {
        let (listed, room_members) = (self.listed(area)?.clone(), self.room_members(area).cloned().collect::<Vec<_>>());
        self.despawn(self.index().rooms[&area]);
        room_members.iter().for_each(|room_member| self.part(room_member.account, area, left));
        Some((listed, room_members))
    }

    fn part(&mut self, account: AccountId, area: AreaId, left: &Left) {
        self.despawn(self.index().room_member_of[&account]);
        self.with_seat(account, |room, seat| room.part(seat, area, left));
        if self.member(account).is_some() && !self.is_online(account) {
            self.member_mut(account).missed_parting = Some((area, left.clone()));
        }
        self.unsent().activity(account);
    }

    fn void(&mut self, area: AreaId, reason: String) -> Option<Listed> {
        self.strike(area, &Left { why: Parting::Voided, next_round: false, reason }).map(|(listed, _)| listed)
    }

    /// After a restart the lobby or a room may have gone back to a checkpoint, so they are made to agree.
    fn reconcile(&mut self, unheard_of_from: AreaId, next_area: AreaId, live: Vec<LiveRoom>) {
        let known: BTreeSet<AreaId> = live.iter().map(|room| room.area).collect();
        let listed: Vec<AreaId> = self.index().rooms.range(..next_area).map(|(area, _)| *area).collect();
        for area in listed.into_iter().filter(|area| !known.contains(area)) {
            self.void(area, "The match was lost when the server restarted.".into());
        }
        for LiveRoom { area, spec, mut people, .. } in live.into_iter().filter(|room| !room.closed) {
            if self.listed(area).is_none() {
                // If the lobby knew the room and has let it go, its people have left, and it has yet to hear so.
                people.retain(|person| area >= unheard_of_from && self.room_member(person.account).is_none());
                for person in &people {
                    self.call_off_select(person.account, "The match had begun before the server restarted.");
                    self.withdraw(person.account, None);
                }
                self.list(area, &spec, people);
            }
            self.edit_listed(area, |listed| listed.frozen = None);
            self.send_roster(area);
        }
    }
}

/// One room message for each room whose people have changed, however many came and went.
pub fn send_rosters(lobby: &mut LobbyWorld) {
    for area in std::mem::take(&mut lobby.unsent().rosters).into_keys() {
        lobby.send_roster(area);
    }
}

fn follow_news(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    let LobbyNotice::News(news) = notice else { return };
    match news {
        News::Booted { offers, next_area, rooms } => {
            let directory = lobby.edit::<Directory>(lobby.hall);
            let unheard_of_from = directory.next_area;
            *directory = Directory { offers, draining: None, next_area: unheard_of_from.max(next_area) };
            lobby.reconcile(unheard_of_from, next_area, rooms);
        }
        News::Gone { area, voided } => _ = lobby.void(area, voided.unwrap_or_else(|| "The match has ended.".into())),
        News::Frozen { area, reason } => {
            if let Some(listed) = lobby.void(area, reason.clone()) {
                lobby.spawn(Listed { people: 0, frozen: Some(reason), ..listed });
            }
        }
        News::Moved { area } => lobby.send_roster(area),
        News::Draining { reason } => lobby.edit::<Directory>(lobby.hall).draining = Some(reason),
        News::Offers(offers) => {
            let before = lobby.modes();
            lobby.edit::<Directory>(lobby.hall).offers = offers;
            let modes = lobby.modes();
            if modes != before {
                lobby.tell(lobby.accounts(), &ModesChanged { modes });
            }
        }
        _ => {}
    }
}
