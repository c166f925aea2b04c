//! What an operator can look at. Each answer takes a bounded part of a tick, however large the server or the room.

use pulsegate_wire::protocol::{AccountId, AreaId};
use pulsegate_world::world::{Page, PageRequest, Person, Shard};
use serde::Serialize;

use super::Host;
use super::worker::ShardCommand;

/// Where an account is on this host. The default is offline, with no seat.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Whereabouts {
    /// Whether it has a link. It can keep a seat without one.
    pub online: bool,
    /// Where the account has a seat.
    pub area: Option<AreaId>,
}

impl Host {
    /// The first shard, which holds the lobby if this host has one.
    pub fn lobby_shard(&self) -> &Shard {
        self.shard_pool.first_shard()
    }

    /// Of every mode in this build, whether or not it has a room.
    pub fn mode_names(&self) -> impl Iterator<Item = &'static str> {
        self.modes.iter().map(|mode| mode.name)
    }

    /// An account that the host does not know is offline, with no seat.
    pub fn whereabouts(&self, account: AccountId) -> Whereabouts {
        Whereabouts { online: self.links.by_account.contains_key(&account), area: self.seating.room_of(account) }
    }

    /// The accounts with a link, the newest first.
    pub fn online(&self) -> impl Iterator<Item = AccountId> {
        self.links.by_account.keys().rev().copied()
    }

    /// Whom the lobby has seated in a room.
    pub fn people(&self, area: AreaId) -> &[Person] {
        self.seating.roster(area)
    }

    /// `take` is called on the shard's thread during the next step, unless the room is in no shard.
    pub fn look_into(&mut self, area: AreaId, request: PageRequest, take: impl FnOnce(Option<Page>) + Send + 'static) {
        match self.areas.get(&area).filter(|area| area.is_loaded()) {
            Some(found) => {
                let look = ShardCommand::Look(Box::new(move |shard| take(shard.page(area, &request))));
                self.shard_pool.turn(found.shard).commands.push(look);
            }
            None => take(None),
        }
    }
}
