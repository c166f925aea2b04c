//! Drop-in play: a seat at once in a room that has one, and the next round when that room closes.

use std::cmp::Reverse;

use bevy_app::App;
use pulsegate_wire::protocol::login::{Empty, MapOffer};
use pulsegate_wire::protocol::matches::{Leave, Left, Parting, Placed, Play};
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal};
use pulsegate_world::meta::{AdmitLineup, RoomInfo};
use pulsegate_world::world::lobby::LobbyNotice;
use pulsegate_world::world::{Lifetime, News, Privacy, RoomWorld, Spec};

use super::admission::Company;
use super::directory::{Directory, Listed, RoomMember, Vacancy, not_found};
use super::loadouts::serve_entry;
use super::lobby_world::{LobbyApp, LobbyWorld};

pub fn plugin(app: &mut App) {
    serve_entry(app, entry, play);
    app.serve(leave).listen(follow_teams).listen(start_next_round).listen(open_worlds);
    app.listen(free_idle_seat);
}

fn entry(_: &LobbyWorld, me: AccountId, Play { mode, map }: &Play) -> Option<AdmitLineup> {
    Some(AdmitLineup { room: RoomInfo::new(mode, map.clone().unwrap_or_default()), accounts: vec![me] })
}

fn play(lobby: &mut LobbyWorld, me: AccountId, Play { mode, map }: Play) -> Result<Placed, Refusal> {
    lobby.pace_request(me)?;
    lobby.refuse_unless_free(me, me)?;
    lobby.directory().refuse_if_draining()?;
    if let Some(area) = map.is_none().then(|| lobby.unreached_world(me, &mode)).flatten() {
        lobby.seat(RoomMember { account: me, name: lobby.name(me), area, team: None });
        return Ok(Placed { area });
    }
    let spec = lobby.arena_for(me, mode, map.as_deref())?;
    let area = match world_of(lobby, &spec).or_else(|| fullest_with_a_seat(lobby, &spec, map.is_some())) {
        Some(area) => area,
        None => lobby.refuse_if_no_room().map(|()| lobby.open(spec))?,
    };
    lobby.drop_in(me, area)?;
    lobby.edit_listed(area, |listed| listed.pinned |= map.is_some());
    Ok(Placed { area })
}

impl LobbyWorld<'_> {
    /// The map asked for, or the first of the rotation, if the player may drop in now.
    pub fn arena_for(&self, me: AccountId, mode: String, wanted: Option<&str>) -> Result<Spec, Refusal> {
        self.refuse_unless_free(me, me)?;
        self.directory().refuse_if_draining()?;
        let offer = &self.directory().offer(&mode)?.mode;
        if !offer.queues.is_empty() {
            return Err(Refusal::new(Refusal::WRONG_KIND, "This mode is played through its queues."));
        }
        let map = offer.maps.iter().find(|map| wanted.map_or(map.in_rotation, |wanted| map.name == wanted));
        let map = map.ok_or_else(|| not_found("map", offer.maps.iter().map(|map| &map.name)))?;
        Ok(Spec::new(mode, &map.name))
    }

    /// Seats a player in a listed room, if it takes them.
    pub fn drop_in(&mut self, me: AccountId, area: AreaId) -> Result<(), Refusal> {
        self.refuse_unless_free(me, me)?;
        self.directory().refuse_if_draining()?;
        let listed = self.listed(area).expect("a listed room");
        if let Some(reason) = &listed.frozen {
            return Err(Refusal::new(Refusal::UNAVAILABLE, reason));
        }
        if listed.made || self.directory().map(listed).is_none_or(|map| listed.people >= map.seats) {
            return Err(Refusal::new(Refusal::FULL, "That room has no free seat."));
        }
        // A public room is like the queue: blocks do not keep anyone out.
        if listed.code.is_some() {
            let people = self.room_members(area).map(|room_member| room_member.account).collect();
            self.refuse_unless_welcome(me, me, &Company { people, kicked: &listed.kicked })?;
        }
        self.seat(RoomMember { account: me, name: self.name(me), area, team: None });
        Ok(())
    }
}

/// A persistent mode has one room for each map, however full that is.
pub fn world_of(lobby: &LobbyWorld, spec: &Spec) -> Option<AreaId> {
    lobby.directory().offer(&spec.mode).ok().filter(|offer| offer.lifetime == Lifetime::Persistent)?;
    lobby.index().arenas.get(&(spec.mode.clone(), spec.map.clone()))?.first().map(|(_, area)| *area)
}

fn open_worlds(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    if notice != LobbyNotice::News(News::OpenWorlds) {
        return;
    }
    let lasting = lobby.directory().offers.iter().filter(|offer| offer.lifetime == Lifetime::Persistent);
    let specs = lasting.filter_map(|offer| {
        offer.mode.maps.iter().find(|map| map.in_rotation).map(|map| Spec::new(&offer.mode.name, &map.name))
    });
    for spec in specs.filter(|spec| world_of(lobby, spec).is_none()).collect::<Vec<_>>() {
        lobby.open(spec);
    }
}

/// The fullest, so that people meet each other; of those the oldest.
fn fullest_with_a_seat(lobby: &LobbyWorld, spec: &Spec, exact: bool) -> Option<AreaId> {
    let maps = &lobby.directory().offer(&spec.mode).ok()?.mode.maps;
    let suitable = maps.iter().filter(|map| map.name == spec.map || (!exact && map.in_rotation));
    suitable.filter_map(|map| fullest_with_seats(lobby, &spec.mode, map, 1)).min().map(|(_, area)| area)
}

pub fn fullest_with_seats(lobby: &LobbyWorld, mode: &str, map: &MapOffer, seats: u32) -> Option<Vacancy> {
    let rooms = lobby.index().arenas.get(&(mode.to_owned(), map.name.clone()))?;
    rooms.range((Reverse(map.seats.checked_sub(seats)?), 0)..).next().copied()
}

fn leave(lobby: &mut LobbyWorld, me: AccountId, _: Leave) -> Result<Empty, Refusal> {
    let left = lobby.unseat(me, "You left the match.");
    left.then_some(Empty {}).ok_or_else(|| Refusal::new(Refusal::NOT_IN_ROOM, "You have no seat to leave."))
}

fn follow_teams(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    if let LobbyNotice::Team { area, account, team } = notice
        && lobby.room_member(account).is_some_and(|room_member| room_member.area == area)
    {
        lobby.modify(lobby.index().room_member_of[&account], |room_member: &mut RoomMember| {
            room_member.team = Some(team)
        });
    }
}

/// In a private room nobody else wants the seat, and its host may be away to pass the code on.
fn free_idle_seat(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    if let LobbyNotice::Idle { area, account } = notice
        && lobby.room_of(account).is_some_and(|room| room.area == area && room.code.is_none() && !room.made)
    {
        lobby.unseat(account, "You were idle, so your seat was freed.");
    }
}

fn start_next_round(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    let LobbyNotice::Closed { area, finished } = notice else { return };
    let (Some(listed), directory) = (lobby.listed(area), lobby.directory()) else { return };
    let goes_on = finished && !listed.made && listed.people > 0 && directory.draining.is_none();
    let next = next_map(directory, listed).filter(|_| goes_on);
    let over = if listed.made { "The match is over." } else { "The round is over." };
    let left = Left {
        why: if finished { Parting::Finished } else { Parting::Withdrew },
        next_round: next.is_some(),
        reason: directory.draining.clone().unwrap_or_else(|| over.into()),
    };
    let (Listed { pinned, code, kicked, options, .. }, room_members) = lobby.strike(area, &left).expect("just seen");
    let Some(spec) = next else { return };
    let area = lobby.open(Spec { private: code.map(|code| Privacy { code, kicked }), options, ..spec });
    lobby.edit_listed(area, |listed| listed.pinned = pinned);
    room_members.into_iter().for_each(|room_member| lobby.seat(RoomMember { area, team: None, ..room_member }));
}

/// The same map if it was asked for, else the next of the rotation that holds everyone. An inner map has none.
fn next_map(directory: &Directory, listed: &Listed) -> Option<Spec> {
    let offer = directory.offer(&listed.mode).ok();
    let maps = &offer.filter(|offer| offer.inner_maps.iter().all(|map| map.name != listed.map))?.mode.maps;
    let current = maps.iter().position(|map| map.name == listed.map);
    let stays = current.filter(|current| listed.pinned || !maps[*current].in_rotation);
    let start = stays.or(current.map(|current| current + 1)).unwrap_or(0);
    let mut in_turn = maps.iter().cycle().skip(start).take(maps.len());
    let map = in_turn.find(|map| (map.in_rotation || map.name == listed.map) && listed.people <= map.seats)?;
    Some(Spec::new(&listed.mode, &map.name))
}
