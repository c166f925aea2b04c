//! Drop-in play: a seat at once in a room that has one, and the next round when that room closes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bevy_app::App;
use pulsegate_wire::protocol::login::{Empty, MapOffer};
use pulsegate_wire::protocol::matches::{Leave, Left, Parting, Placed, Play};
use pulsegate_wire::protocol::parties::Purpose;
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal};
use pulsegate_world::meta::{AdmitLineup, RoomInfo};
use pulsegate_world::world::lobby::{LobbyNotice, LobbyRoom};
use pulsegate_world::world::{Effect, Lifetime, News, Privacy, RoomMessage, RoomWorld, Spec};

use super::admission::Company;
use super::directory::{Directory, Listed, RoomMember, Vacancy, not_found};
use super::loadouts::serve_entry;
use super::lobby_world::{LobbyApp, LobbyWorld};

pub fn plugin(app: &mut App) {
    serve_entry(app, entry, play);
    app.serve(leave).listen(follow_teams).listen(start_next_round).listen(open_worlds);
    app.listen(free_idle_seat);
}

fn entry(lobby: &LobbyWorld, me: AccountId, Play { mode, map }: &Play) -> Option<AdmitLineup> {
    Some(AdmitLineup { room: RoomInfo::new(mode, map.clone().unwrap_or_default()), accounts: lobby.with_followers(me) })
}

fn play(lobby: &mut LobbyWorld, me: AccountId, Play { mode, map }: Play) -> Result<Placed, Refusal> {
    lobby.pace_request(me)?;
    if let Some(listed) = lobby.room_with_leader(me).filter(|listed| listed.mode == mode) {
        return Ok(Placed { area: listed.area });
    }
    lobby.refuse_unless_free(me, me)?;
    lobby.directory().refuse_if_draining()?;
    if let Some(area) = map.is_none().then(|| lobby.unreached_world(me, &mode)).flatten() {
        lobby.seat(RoomMember { account: me, name: lobby.name(me), area, ..RoomMember::default() });
        return Ok(Placed { area });
    }
    let spec = lobby.arena_for(me, mode, map.as_deref())?;
    let people = lobby.with_followers(me).len() as u32;
    let area = match world_of(lobby, &spec).or_else(|| fullest_room(lobby, &spec, map.is_some(), people)) {
        Some(area) => area,
        None => lobby.refuse_if_no_room().map(|()| lobby.open(spec))?,
    };
    lobby.lead_into(me, area, map.is_some()).map(|()| Placed { area })
}

impl LobbyWorld<'_> {
    /// `me`, and if they lead a plain party, those of it who are online and free to come along.
    fn with_followers(&self, me: AccountId) -> Vec<AccountId> {
        let led = self.party(me).filter(|party| party.leader() == me && party.purpose == Purpose::Plain);
        let mut people = led.map_or_else(|| vec![me], |party| party.accounts());
        people.retain(|&it| it == me || (self.is_online(it) && self.refuse_unless_free(me, it).is_ok()));
        people
    }

    /// A member whom the leader has just brought into a room may still ask for it, and is not refused.
    fn room_with_leader(&self, me: AccountId) -> Option<&Listed> {
        let leader = self.party(me).map(|party| party.leader()).filter(|leader| *leader != me)?;
        let area = self.room_member(leader)?.area;
        self.room_of(me).filter(|listed| listed.area == area && !listed.made)
    }

    /// The map asked for, or the first of the rotation, if the player may drop in now with their party.
    pub fn arena_for(&self, me: AccountId, mode: String, wanted: Option<&str>) -> Result<Spec, Refusal> {
        self.refuse_unless_free(me, me)?;
        self.directory().refuse_if_draining()?;
        let offer = &self.directory().offer(&mode)?.mode;
        if !offer.queues.is_empty() {
            return Err(Refusal::new(Refusal::WRONG_KIND, "This mode is played through its queues."));
        }
        let map = offer.maps.iter().find(|map| wanted.map_or(map.in_rotation, |wanted| map.name == wanted));
        let map = map.ok_or_else(|| not_found("map", offer.maps.iter().map(|map| &map.name)))?;
        let (people, MapOffer { title, seats, .. }) = (self.with_followers(me).len(), map);
        if people > *seats as usize {
            let reason = format!("A party of {people} is too big for {title}, which holds {seats}.");
            return Err(Refusal::new(Refusal::PARTY_TOO_BIG, reason));
        }
        Ok(Spec::new(mode, &map.name))
    }

    /// Seats a player, and as many of their party as the room takes.
    pub fn lead_into(&mut self, me: AccountId, area: AreaId, pinned: bool) -> Result<(), Refusal> {
        let people = self.with_followers(me);
        self.drop_in(me, area, pinned)?;
        for &follower in &people[1..] {
            if let Err(Refusal { reason, .. }) = self.drop_in(follower, area, pinned) {
                self.unsent().activities.insert(follower, Some(format!("Your party went without you. {reason}")));
            }
        }
        Ok(())
    }

    /// So that a public room can put a party on one team. In a private one, friends play against each other.
    pub fn send_parties(&mut self, area: AreaId) {
        if self.listed(area).is_none_or(|listed| listed.made || listed.code.is_some()) {
            return;
        }
        let mut by_leader = BTreeMap::<_, Vec<_>>::new();
        for &RoomMember { account, .. } in self.room_members(area) {
            if let Some(party) = self.party(account) {
                by_leader.entry(party.leader()).or_default().push(account);
            }
        }
        let parties: Vec<_> = by_leader.into_values().filter(|party| party.len() > 1).collect();
        if !parties.is_empty() {
            self.room_mut().effect(Effect::Send { to: area, message: RoomMessage::Parties(parties) });
        }
    }

    /// Seats a player in a listed room, if it takes them.
    pub fn drop_in(&mut self, me: AccountId, area: AreaId, pinned: bool) -> Result<(), Refusal> {
        if self.room_with_leader(me).is_some_and(|listed| listed.area == area) {
            return Ok(());
        }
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
        self.seat(RoomMember { account: me, name: self.name(me), area, team: None, pinned });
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
fn fullest_room(lobby: &LobbyWorld, spec: &Spec, exact: bool, seats: u32) -> Option<AreaId> {
    let maps = &lobby.directory().offer(&spec.mode).ok()?.mode.maps;
    let suitable = maps.iter().filter(|map| map.name == spec.map || (!exact && map.in_rotation));
    suitable.filter_map(|map| fullest_with_seats(lobby, &spec.mode, map, seats)).min().map(|(_, area)| area)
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
    let [moving, staying] = [listed.pinned, true].map(|stays| next_map(directory, listed, stays).filter(|_| goes_on));
    let over = if listed.made { "The match is over." } else { "The round is over." };
    let left = Left {
        why: if finished { Parting::Finished } else { Parting::Withdrew },
        next_round: moving.is_some(),
        reason: directory.draining.clone().unwrap_or_else(|| over.into()),
    };
    let (Listed { pinned, code, kicked, options, .. }, room_members) = lobby.strike(area, &left).expect("just seen");
    let Some((moving, staying)) = moving.zip(staying) else { return };
    // Those who chose the map stay on it, in a room of their own if the others go on to another.
    let splits = moving != staying && lobby.free_rooms() >= 2;
    let (stayers, movers): (Vec<_>, Vec<_>) = room_members.into_iter().partition(|member| splits && member.pinned);
    let private = code.map(|code| Privacy { code, kicked });
    for (spec, people) in [(moving, movers), (staying, stayers)].into_iter().filter(|(_, people)| !people.is_empty()) {
        let area = lobby.open(Spec { private: private.clone(), options: options.clone(), ..spec });
        lobby.edit_listed(area, |listed| listed.pinned = pinned && private.is_some());
        people.into_iter().for_each(|room_member| lobby.seat(RoomMember { area, team: None, ..room_member }));
    }
}

/// The same map for one who `stays`, else the next of the rotation that holds everyone. An inner map has none.
fn next_map(directory: &Directory, listed: &Listed, stays: bool) -> Option<Spec> {
    let offer = directory.offer(&listed.mode).ok();
    let maps = &offer.filter(|offer| offer.inner_maps.iter().all(|map| map.name != listed.map))?.mode.maps;
    let current = maps.iter().position(|map| map.name == listed.map);
    let stays = current.filter(|current| stays || !maps[*current].in_rotation);
    let start = stays.or(current.map(|current| current + 1)).unwrap_or(0);
    let mut in_turn = maps.iter().cycle().skip(start).take(maps.len());
    let map = in_turn.find(|map| (map.in_rotation || map.name == listed.map) && listed.people <= map.seats)?;
    Some(Spec::new(&listed.mode, &map.name))
}
