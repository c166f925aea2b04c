//! What leaving a match means, in any mode: who is told, whether it is an escape, and whose the stats are.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::matches::{Excuse, FreeToLeave, PlayerLeft};

use super::receive::{room_mut, units};
use super::{Modes, Room, Seat, Slot, Unit};

/// In a bigger crowd one person's leaving is no news, and telling all of each would cost the square of its size.
const TOLD_PEOPLE_MAX: usize = 32;

/// The stats of those whose seats have gone to bots, as they were then.
pub(super) type KeptStats = BTreeMap<AccountId, BTreeMap<String, i64>>;

impl Room {
    /// Call it on [`Notice::Leaving`](super::Notice::Leaving) with what the seat's person has done so far. The result of
    /// a made match lists a leaver with these stats or none, since their seat's go on with the bot's play.
    pub fn keep_stats(&mut self, seat: &Seat, stats: BTreeMap<String, i64>) {
        if let Some(account) = seat.account().filter(|_| !self.spec().lineup.is_empty() && !self.is_finished()) {
            self.kept_stats.insert(account, stats);
        }
    }

    /// Such a match counts for nothing, one way or the other.
    pub(super) fn is_abandoned_practice(&self) -> bool {
        self.is_solo_practice() && self.attendance.knocked_out.is_empty() && self.attendance.present().next().is_none()
    }

    fn is_solo_practice(&self) -> bool {
        self.spec().practice && self.spec().lineup.iter().filter(|slot| slot.account.is_some()).count() == 1
    }

    /// None if leaving would be an escape.
    fn excuse(&self, account: AccountId) -> Option<Excuse> {
        if self.attendance.knocked_out.contains(&account) {
            Some(Excuse::KnockedOut)
        } else if self.attendance.forfeited_to.is_some() {
            Some(Excuse::Forfeit)
        } else {
            self.is_solo_practice().then_some(Excuse::Practice)
        }
    }

    pub(super) fn tell_if_free_to_leave(&mut self, seat: &Seat) {
        if let Some(why) = seat.account().and_then(|account| self.excuse(account)).filter(|_| !self.is_finished()) {
            self.tell(seat, &FreeToLeave { why });
        }
    }

    /// For someone whose seat goes to a bot.
    pub(super) fn note_leaver(&mut self, account: AccountId) {
        let excuse = self.excuse(account);
        if excuse.is_none() {
            self.escaped.push(account);
        }
        // No bot adds to the stats of one who is out.
        if excuse != Some(Excuse::KnockedOut) {
            self.kept_stats.entry(account).or_default();
        }
    }
}

/// The seats that people hold.
pub(super) fn people_in(world: &World, room: Entity) -> Vec<(Entity, Seat)> {
    let seats = units(world, room).by_account.values();
    seats.map(|seat| (*seat, world.get::<Seat>(*seat).expect("a seat").clone())).collect()
}

/// Tells those who stay, while the leavers still have their seats.
pub(super) fn announce_leavers(world: &mut World, room: Entity, leavers: &[(AccountId, Entity)]) {
    let state = world.get::<Room>(room).expect("a room");
    if leavers.is_empty() || state.is_finished() || units(world, room).by_account.len() > TOLD_PEOPLE_MAX {
        return;
    }
    let has_bots = world.resource::<Modes>().get(&state.spec().mode).is_some_and(|mode| !mode.brains.is_empty());
    let (leavers, stayers): (Vec<_>, Vec<_>) =
        people_in(world, room).into_iter().partition(|(seat, _)| leavers.iter().any(|(_, left)| left == seat));
    let team_of = |world: &World, seat| world.get::<Slot>(seat).map(|slot| slot.team);
    for (entity, leaver) in leavers {
        let (seat, team) = (world.get::<Unit>(entity).expect("a unit").id, team_of(world, entity));
        let attendance = &world.get::<Room>(room).expect("a room").attendance;
        let is_out = leaver.account().is_some_and(|account| attendance.knocked_out.contains(&account));
        let bot = has_bots && team.is_some() && !is_out;
        for (entity, stayer) in &stayers {
            let teammate = team.map(|_| team == team_of(world, *entity));
            room_mut(world, room).tell(stayer, &PlayerLeft { seat, name: leaver.name.clone(), teammate, bot });
        }
    }
}
