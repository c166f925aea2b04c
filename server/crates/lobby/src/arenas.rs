//! Drop-in play: a seat at once in a room that has one, and the next round when that room closes.

use std::cmp::Reverse;

use bevy_app::App;
use pulsegate_wire::protocol::login::{Empty, MapOffer};
use pulsegate_wire::protocol::matches::{Leave, Left, Parting, Placed, Play};
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal};
use pulsegate_world::world::{Lifetime, News, Notice, Privacy, Spec};

use super::admission::Company;
use super::desk::{Desk, LobbyApp};
use super::directory::{Directory, Listed, Sitter, not_found};

pub fn plugin(app: &mut App) {
    app.serve(play).serve(leave).listen(follow_teams).listen(start_next_round).listen(open_worlds);
    app.listen(free_idle_seat);
}

fn play(desk: &mut Desk, me: AccountId, Play { mode, map }: Play) -> Result<Placed, Refusal> {
    desk.pace_request(me)?;
    let spec = desk.arena_for(me, mode, map.as_deref())?;
    let area = match world_of(desk, &spec).or_else(|| fullest_with_a_seat(desk, &spec, map.is_some())) {
        Some(area) => area,
        None => desk.refuse_if_no_room().map(|()| desk.open(spec))?,
    };
    desk.drop_in(me, area)?;
    desk.edit_listed(area, |listed| listed.pinned |= map.is_some());
    Ok(Placed { area })
}

impl Desk<'_> {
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
            let people = self.sitters(area).map(|sitter| sitter.account).collect();
            self.refuse_unless_welcome(me, me, &Company { people, kicked: &[] })?;
        }
        self.seat(Sitter { account: me, name: self.name(me), area, team: None });
        Ok(())
    }
}

/// A persistent mode has one room for each map, however full that is.
fn world_of(desk: &Desk, spec: &Spec) -> Option<AreaId> {
    desk.directory().offer(&spec.mode).ok().filter(|offer| offer.lifetime == Lifetime::Persistent)?;
    desk.index().arenas.get(&(spec.mode.clone(), spec.map.clone()))?.first().map(|(_, area)| *area)
}

fn open_worlds(desk: &mut Desk, notice: Notice) {
    if notice != Notice::News(News::OpenWorlds) {
        return;
    }
    let lasting = desk.directory().offers.iter().filter(|offer| offer.lifetime == Lifetime::Persistent);
    let specs = lasting.filter_map(|offer| {
        offer.mode.maps.iter().find(|map| map.in_rotation).map(|map| Spec::new(&offer.mode.name, &map.name))
    });
    for spec in specs.filter(|spec| world_of(desk, spec).is_none()).collect::<Vec<_>>() {
        desk.open(spec);
    }
}

/// The fullest, so that people meet each other; of those the oldest.
fn fullest_with_a_seat(desk: &Desk, spec: &Spec, exact: bool) -> Option<AreaId> {
    let maps = &desk.directory().offer(&spec.mode).ok()?.mode.maps;
    let fullest_on = |map: &MapOffer| {
        let rooms = desk.index().arenas.get(&(spec.mode.clone(), map.name.clone()))?;
        rooms.range((Reverse(map.seats.checked_sub(1)?), 0)..).next()
    };
    let suitable = maps.iter().filter(|map| map.name == spec.map || (!exact && map.in_rotation));
    suitable.filter_map(fullest_on).min().map(|(_, area)| *area)
}

fn leave(desk: &mut Desk, me: AccountId, _: Leave) -> Result<Empty, Refusal> {
    let left = desk.unseat(me, "You left the match.");
    left.then_some(Empty {}).ok_or_else(|| Refusal::new(Refusal::NOT_IN_ROOM, "You have no seat to leave."))
}

fn follow_teams(desk: &mut Desk, notice: Notice) {
    if let Notice::Team { area, account, team } = notice
        && desk.sitter(account).is_some_and(|sitter| sitter.area == area)
    {
        desk.edit(desk.index().sitter_of[&account], |sitter: &mut Sitter| sitter.team = Some(team));
    }
}

/// In a private room nobody else wants the seat, and its host may be away to pass the code on.
fn free_idle_seat(desk: &mut Desk, notice: Notice) {
    if let Notice::Idle { area, account } = notice
        && desk.room_of(account).is_some_and(|room| room.area == area && room.code.is_none() && !room.made)
    {
        desk.unseat(account, "You were idle, so your seat was freed.");
    }
}

fn start_next_round(desk: &mut Desk, notice: Notice) {
    let Notice::Closed { area, finished } = notice else { return };
    let (Some(listed), directory) = (desk.listed(area), desk.directory()) else { return };
    let goes_on = finished && !listed.made && listed.people > 0 && directory.draining.is_none();
    let next = next_map(directory, listed).filter(|_| goes_on);
    let over = if listed.made { "The match is over." } else { "The round is over." };
    let left = Left {
        why: if finished { Parting::Finished } else { Parting::Withdrew },
        next_round: next.is_some(),
        reason: directory.draining.clone().unwrap_or_else(|| over.into()),
    };
    let (Listed { pinned, code, .. }, sitters) = desk.strike(area, &left).expect("just seen");
    let Some(spec) = next else { return };
    let area = desk.open(Spec { private: code.map(|code| Privacy { code, kicked: Vec::new() }), ..spec });
    desk.edit_listed(area, |listed| listed.pinned = pinned);
    sitters.into_iter().for_each(|sitter| desk.seat(Sitter { area, team: None, ..sitter }));
}

/// The same map if it was asked for, else the next of the rotation that holds everyone.
fn next_map(directory: &Directory, listed: &Listed) -> Option<Spec> {
    let maps = &directory.offer(&listed.mode).ok()?.mode.maps;
    let current = maps.iter().position(|map| map.name == listed.map);
    let stays = current.filter(|current| listed.pinned || !maps[*current].in_rotation);
    let start = stays.or(current.map(|current| current + 1)).unwrap_or(0);
    let mut in_turn = maps.iter().cycle().skip(start).take(maps.len());
    let map = in_turn.find(|map| (map.in_rotation || map.name == listed.map) && listed.people <= map.seats)?;
    Some(Spec::new(&listed.mode, &map.name))
}
