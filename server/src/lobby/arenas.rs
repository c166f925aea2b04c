//! Drop-in play: a seat at once in a room that has one, and the next round when that room closes.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_shared::protocol::login::Empty;
use pulsegate_shared::protocol::matches::{Leave, Left, Parting, Placed, Play};
use pulsegate_shared::protocol::{AreaId, Refusal};

use super::directory::{Directory, Listed, Lobby};
use crate::world::{ModeApp, Notice, Request, Spec};

pub fn plugin(app: &mut App) {
    app.handle(play).handle(leave).on_notice(start_next_round);
}

fn play(In(request): In<Request<Play>>, mut lobby: Lobby) -> Result<Placed, Refusal> {
    let mut desk = lobby.desk();
    let (person, Play { mode, map }) = (desk.person(request.seat), request.command);
    if desk.directory.seated.contains_key(&person.account) {
        return Err(Refusal::new(Refusal::ALREADY_IN_ROOM, "You already have a seat. Leave it first."));
    }
    if let Some(reason) = &desk.directory.draining {
        return Err(Refusal::new(Refusal::DRAINING, reason));
    }
    let spec = first_map(&desk.directory, mode, map.as_deref())?;
    let area = match fullest_with_a_seat(&desk.directory, &spec, map.is_some())? {
        Some(area) => area,
        None => desk.open(spec, false)?,
    };
    desk.directory.rooms.get_mut(&area).expect("a listed room").pinned |= map.is_some();
    desk.seat(area, [person]);
    Ok(Placed { area })
}

/// The map asked for, or the first of the rotation.
fn first_map(directory: &Directory, mode: String, wanted: Option<&str>) -> Result<Spec, Refusal> {
    let not_found = |what: &str, names: Vec<&str>| {
        Refusal::new(Refusal::NOT_FOUND, format!("There is no such {what}. There are: {}.", names.join(", ")))
    };
    let modes = || directory.offers.iter().map(|offer| offer.mode.name.as_str()).collect();
    let maps = &directory.offer(&mode).ok_or_else(|| not_found("mode", modes()))?.mode.maps;
    let map = maps.iter().find(|map| wanted.map_or(map.in_rotation, |wanted| map.name == wanted));
    let map = map.ok_or_else(|| not_found("map", maps.iter().map(|map| map.name.as_str()).collect()))?;
    Ok(Spec::new(mode, &map.name))
}

/// The fullest, so that people meet each other; of those the oldest.
fn fullest_with_a_seat(directory: &Directory, spec: &Spec, exact: bool) -> Result<Option<AreaId>, Refusal> {
    let suits = |listed: &Listed| {
        let in_rotation = || directory.map(&listed.spec).is_some_and(|map| map.in_rotation);
        listed.spec == *spec || (!exact && listed.spec.mode == spec.mode && in_rotation())
    };
    let has_a_seat =
        |listed: &Listed| directory.map(&listed.spec).is_some_and(|map| listed.people.len() < map.seats as usize);
    let candidates = directory.rooms.iter().filter(|(_, listed)| suits(listed) && has_a_seat(listed));
    match candidates.min_by_key(|(_, listed)| std::cmp::Reverse(listed.people.len())) {
        Some((_, Listed { frozen: Some(reason), .. })) => Err(Refusal::new(Refusal::UNAVAILABLE, reason)),
        found => Ok(found.map(|(area, _)| *area)),
    }
}

fn leave(In(request): In<Request<Leave>>, mut lobby: Lobby) -> Result<Empty, Refusal> {
    let mut desk = lobby.desk();
    let left = desk.unseat(desk.person(request.seat).account, "You left the match.");
    left.then_some(Empty {}).ok_or_else(|| Refusal::new(Refusal::NOT_IN_ROOM, "You have no seat to leave."))
}

fn start_next_round(In((_, notice)): In<(Entity, Notice)>, mut lobby: Lobby) {
    let Notice::Closed { area, finished } = notice else { return };
    let mut desk = lobby.desk();
    let Some(listed) = desk.directory.rooms.get(&area) else { return };
    let next = next_map(&desk.directory, listed).filter(|_| finished && desk.directory.draining.is_none());
    let left = Left {
        why: if finished { Parting::Finished } else { Parting::Withdrew },
        next_round: next.is_some(),
        reason: desk.directory.draining.clone().unwrap_or_else(|| "The round is over.".into()),
    };
    let listed = desk.strike(area, &left).expect("just seen");
    let Some(spec) = next else { return };
    let area = desk.open(spec, listed.pinned).expect("the room that closed has made way");
    desk.seat(area, listed.people);
}

/// The same map if it was asked for, else the next of the rotation that holds everyone.
fn next_map(directory: &Directory, listed: &Listed) -> Option<Spec> {
    let maps = &directory.offer(&listed.spec.mode)?.mode.maps;
    let current = maps.iter().position(|map| map.name == listed.spec.map);
    let stays = current.filter(|current| listed.pinned || !maps[*current].in_rotation);
    let start = stays.or(current.map(|current| current + 1)).unwrap_or(0);
    let mut in_turn = maps.iter().cycle().skip(start).take(maps.len());
    let map = in_turn
        .find(|map| (map.in_rotation || map.name == listed.spec.map) && listed.people.len() <= map.seats as usize)?;
    Some(Spec::new(&listed.spec.mode, &map.name))
}
