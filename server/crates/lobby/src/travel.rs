//! Moving people between rooms. The lobby holds each payload until a room has given a receipt for it.
//!
//! A payload follows its person: it is offered to the room in which they sit, if that is of the mode that they left or
//! of the one that they set out for. So a journey that is refused or broken off needs no path of its own.

use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal};
use pulsegate_world::world::lobby::{LobbyNotice, LobbyRoom};
use pulsegate_world::world::{
    Destination, Effect, IndexEntry, Indexed, Journey, Lifetime, ModeApp, News, Notice, Parcel, ParcelId, Receipt,
    RoomMessage, RoomWorld, Spec,
};
use serde::{Deserialize, Serialize};

use super::arenas::{fullest_with_seats, world_of};
use super::directory::{Listed, RoomMember, not_found};
use super::index::{Index, group};
use super::lobby_world::{LobbyApp, LobbyWorld};

/// Word of a deletion can be lost, so the store is asked this often about so many of those whose payloads wait.
const ROLL_CALL_SECONDS: u32 = 60;
const ROLL_CALL_ACCOUNTS: usize = 256;

pub fn plugin(app: &mut App) {
    app.save::<Held>("lobby.parcel").listen(follow_journeys);
}

/// A payload on its way.
#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
struct Held {
    parcel: Parcel,
    to: Destination,
    /// The room that may have taken it. No other is offered it until that room has answered, or is gone.
    offered_to: Option<AreaId>,
}

impl Indexed<Index> for Held {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.parcels_of, self.parcel.id.account);
        if let Some(area) = self.offered_to {
            entry.among(&mut index.parcels_offered, area);
        }
    }
}

fn follow_journeys(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    match notice {
        LobbyNotice::Journey { area, sequence, journey } => lobby.set_out(area, sequence, *journey),
        LobbyNotice::Receipt { area, id, attempt, receipt } => lobby.take_receipt(area, id, attempt, receipt),
        // A room's receipts come before word of its end.
        LobbyNotice::Closed { area, .. } | LobbyNotice::News(News::Gone { area, .. }) => lobby.take_back(area),
        LobbyNotice::News(News::Booted { next_area, rooms, .. }) => {
            let mut gone: BTreeSet<AreaId> = lobby.index().parcels_offered.keys().map(|(area, _)| *area).collect();
            rooms.iter().for_each(|room| _ = gone.remove(&room.area));
            gone.range(..next_area).for_each(|area| lobby.take_back(*area));
        }
        LobbyNotice::News(News::AccountDeleted(account)) => lobby.drop_parcels(account),
        LobbyNotice::Common(Notice::AccountsDeleted(accounts)) => {
            accounts.into_iter().for_each(|account| lobby.drop_parcels(account));
        }
        _ => {}
    }
}

impl LobbyWorld<'_> {
    fn set_out(&mut self, from: AreaId, sequence: u64, journey: Journey) {
        let Journey { from_mode, from_map, to, kind, travellers } = journey;
        let still_there = |(account, _): &(AccountId, _)| self.room_member(*account).filter(|it| it.area == from);
        let party: Vec<RoomMember> = travellers.iter().filter_map(still_there).cloned().collect();
        let found = (!party.is_empty()).then(|| self.room_at(&to, party.len() as u32, from));
        let refusal = found.clone().and_then(Result::err);
        if let Some(Ok(area)) = found.filter(|found| *found != Ok(from)) {
            for room_member in party {
                self.unseat_for_travel(room_member.account);
                self.seat(RoomMember { area, team: None, pinned: false, ..room_member });
            }
        }
        for (account, payload) in travellers {
            let (id, refusal) = (ParcelId { account, from, sequence }, refusal.clone());
            let (from_mode, from_map, kind) = (from_mode.clone(), from_map.clone(), kind.clone());
            let parcel = Parcel { id, from_mode, from_map, kind, payload, refusal, ..Parcel::default() };
            self.spawn(Held { parcel, to: to.clone(), offered_to: None });
            self.offer_parcels(account);
        }
    }

    /// The room in which this many people can sit down now. It is opened if need be.
    fn room_at(&mut self, to: &Destination, people: u32, from: AreaId) -> Result<AreaId, Refusal> {
        let offer = self.directory().offer(&to.mode)?;
        let lasts = offer.lifetime == Lifetime::Persistent;
        if !offer.mode.queues.is_empty() {
            return Err(Refusal::new(Refusal::WRONG_KIND, "That mode is played through its queues."));
        } else if lasts && to.instance {
            return Err(Refusal::new(Refusal::WRONG_KIND, "A persistent mode has no instances."));
        }
        let map = offer.all_maps().find(|map| map.name == to.map);
        let map = map.ok_or_else(|| not_found("map", offer.mode.maps.iter().map(|map| &map.name)))?;
        if !lasts {
            self.directory().refuse_if_draining()?;
        }
        let spec = Spec { instance: to.instance, ..Spec::new(&to.mode, &to.map) };
        let public = || fullest_with_seats(self, &to.mode, map, people).map(|(_, area)| area);
        let open = if to.instance { None } else { world_of(self, &spec).or_else(public) };
        let seated = match open.and_then(|area| self.listed(area)) {
            Some(Listed { frozen: Some(reason), .. }) => return Err(Refusal::new(Refusal::UNAVAILABLE, reason)),
            Some(listed) if listed.area == from => return Ok(from),
            listed => listed.map_or(0, |listed| listed.people),
        };
        if seated + people > map.seats {
            return Err(Refusal::new(Refusal::FULL, format!("{} has no room for you.", map.title)));
        }
        match open {
            Some(area) => Ok(area),
            None => self.refuse_if_no_room().map(|()| self.open(spec)),
        }
    }

    /// The persistent room of this mode that a person had set out for when they left, if it takes them now.
    pub fn unreached_world(&mut self, account: AccountId, mode: &str) -> Option<AreaId> {
        let mut held = self.parcels_of(account).into_iter().map(|held| self.of::<Held>(held));
        let to = held.rfind(|held| held.to.mode == mode && held.parcel.refusal.is_none())?.to.clone();
        self.directory().offer(mode).ok().filter(|offer| offer.lifetime == Lifetime::Persistent)?;
        self.room_at(&to, 1, self.room().area()).ok()
    }

    fn parcels_of(&self, account: AccountId) -> Vec<Entity> {
        group(&self.index().parcels_of, account).collect()
    }

    /// Offers a person's waiting payloads to the room in which they sit, along with its next roster.
    pub fn offer_parcels(&mut self, account: AccountId) {
        self.parcels_of(account).into_iter().for_each(|held| self.offer_parcel(held));
    }

    fn offer_parcel(&mut self, entity: Entity) {
        let Held { parcel, to, offered_to } = self.of(entity);
        let Some(listed) = self.room_of(parcel.id.account).filter(|_| offered_to.is_none()) else { return };
        let is_on_the_way = (!listed.made || listed.instance) && [&to.mode, &parcel.from_mode].contains(&&listed.mode);
        if let Some(area) = Some(listed.area).filter(|area| is_on_the_way || *area == parcel.id.from) {
            self.modify(entity, |held: &mut Held| {
                (held.offered_to, held.parcel.attempt) = (Some(area), held.parcel.attempt + 1);
            });
            self.unsent().rosters.entry(area).or_default();
        }
    }

    /// All that the room owes a receipt for, so that the newest message mends whatever was lost.
    pub fn send_parcels(&mut self, area: AreaId) {
        let offered = |entity| {
            let Held { parcel, to, .. } = self.of(entity);
            let room = self.room_of(parcel.id.account).filter(|listed| listed.area == area);
            let broken_off = || Refusal::new(Refusal::NOT_IN_ROOM, "Your journey was broken off.");
            let is_astray = room.is_some_and(|room| (&room.mode, &room.map) != (&to.mode, &to.map));
            let refusal = parcel.refusal.clone().filter(|_| is_astray || area == parcel.id.from);
            Parcel { refusal: refusal.or(is_astray.then(broken_off)), recalled: room.is_none(), ..parcel.clone() }
        };
        let parcels: Vec<Parcel> = group(&self.index().parcels_offered, area).map(offered).collect();
        if !parcels.is_empty() {
            self.room_mut().effect(Effect::Send { to: area, message: RoomMessage::Parcels(parcels) });
        }
    }

    fn take_receipt(&mut self, area: AreaId, id: ParcelId, attempt: u32, receipt: Receipt) {
        let is_it = |entity: &Entity| self.of::<Held>(*entity).parcel.id == id;
        let Some(entity) = self.parcels_of(id.account).into_iter().find(is_it) else { return };
        let held = self.of::<Held>(entity);
        if receipt == Receipt::Taken {
            self.despawn(entity);
        } else if (held.offered_to, held.parcel.attempt) == (Some(area), attempt) {
            self.modify(entity, |held: &mut Held| held.offered_to = None);
            // A room that cannot read it would only refuse it again.
            if receipt == Receipt::Returned || self.room_member(id.account).is_some_and(|it| it.area != area) {
                self.offer_parcel(entity);
            }
        }
    }

    fn take_back(&mut self, area: AreaId) {
        for entity in group(&self.index().parcels_offered, area).collect::<Vec<_>>() {
            self.modify(entity, |held: &mut Held| held.offered_to = None);
            self.offer_parcel(entity);
        }
    }

    fn drop_parcels(&mut self, account: AccountId) {
        self.parcels_of(account).into_iter().for_each(|held| self.despawn(held));
    }
}

pub fn ask_after_the_deleted(lobby: &mut LobbyWorld) {
    let (period, parcels) = (lobby.room().ticks(ROLL_CALL_SECONDS), &lobby.index().parcels_of);
    if !parcels.is_empty() && lobby.tick().is_multiple_of(period) {
        let page = (lobby.tick() / period) as usize % parcels.len().div_ceil(ROLL_CALL_ACCOUNTS);
        let accounts = parcels.keys().skip(page * ROLL_CALL_ACCOUNTS).take(ROLL_CALL_ACCOUNTS);
        let accounts: Vec<AccountId> = accounts.map(|(account, _)| *account).collect();
        lobby.room_mut().check_accounts(accounts);
    }
}
