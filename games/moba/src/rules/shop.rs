//! Orders that improve a hero: raising skills, buying and selling. They work while it is dead.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Request, Room};
use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::login::Empty;

use super::body::Body;
use super::champion::Champion;
use super::orders::{Answer, require, require_playing, require_skill_slot};
use super::setup::Arena;
use crate::wire::{Buy, Raise, Refused, Sell};

pub fn plugin(app: &mut App) {
    app.handle(raise).handle(buy).handle(sell);
}

type Rooms<'w, 's> = Query<'w, 's, (&'static Room, &'static Arena)>;
type Heroes<'w, 's> = Query<'w, 's, (&'static mut Champion, &'static Body)>;

fn raise(In(request): In<Request<Raise>>, rooms: Rooms, mut heroes: Heroes) -> Answer {
    let (room, arena) = rooms.get(request.room).expect("a MOBA room");
    let (mut champion, _) = heroes.get_mut(request.seat).expect("every seat has a hero");
    require_playing(room)?;
    let slot = require_skill_slot(request.command.slot)?;
    require(champion.points() > 0, Refused::NO_POINTS, "You have no skill point to spend.")?;
    let needed = arena.data.rules.rank_levels.get(usize::from(champion.ranks[slot]));
    let needed = *needed.ok_or_else(|| Refusal::new(Refused::RANK_CLOSED, "That skill is at its highest rank."))?;
    require(champion.level >= needed, Refused::RANK_CLOSED, &format!("The next rank opens at level {needed}."))?;
    champion.ranks[slot] += 1;
    champion.stale = true;
    Ok(Empty {})
}

fn customer<'a, C>(
    request: &Request<C>,
    rooms: &'a Rooms,
    heroes: &'a mut Heroes,
) -> Result<(&'a Arena, Mut<'a, Champion>), Refusal> {
    let (room, arena) = rooms.get(request.room).expect("a MOBA room");
    let (champion, body) = heroes.get_mut(request.seat).expect("every seat has a hero");
    require_playing(room)?;
    let is_there = body.hp == 0 || arena.is_at_fountain(body.team, body.at);
    require(is_there, Refused::NOT_AT_SHOP, "The shop is at your fountain.")?;
    Ok((arena, champion))
}

fn buy(In(request): In<Request<Buy>>, rooms: Rooms, mut heroes: Heroes) -> Answer {
    let (arena, mut champion) = customer(&request, &rooms, &mut heroes)?;
    let item = arena.data.items.get(&request.command.item);
    let item = item.ok_or_else(|| Refusal::new(Refused::NO_SUCH_ITEM, "The shop has no such item."))?;
    let slot = champion.items.iter().position(|code| *code == 0);
    let slot = slot.ok_or_else(|| Refusal::new(Refused::BAG_FULL, "Your bag is full. Sell something first."))?;
    require(champion.gold >= item.price, Refused::NO_GOLD, &format!("{} costs {} gold.", item.name, item.price))?;
    champion.gold -= item.price;
    champion.items[slot] = item.code;
    champion.stale = true;
    Ok(Empty {})
}

fn sell(In(request): In<Request<Sell>>, rooms: Rooms, mut heroes: Heroes) -> Answer {
    let (arena, mut champion) = customer(&request, &rooms, &mut heroes)?;
    let slot = usize::from(request.command.slot);
    let code = champion.items.get(slot).copied().unwrap_or(0);
    require(code != 0, Refused::NO_SUCH_SLOT, "There is no item in that slot.")?;
    let refund = arena.data.items.get(&code).map_or(0, |item| arena.data.rules.refund(item));
    champion.gold = champion.gold.saturating_add(refund);
    champion.items[slot] = 0;
    champion.stale = true;
    Ok(Empty {})
}
