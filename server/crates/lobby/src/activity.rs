//! Telling clients what has changed: each thing once a tick, whole, however often it changed.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::friends::{Friend, Presence};
use pulsegate_wire::protocol::guilds::GuildId;
use pulsegate_wire::protocol::queues::Activity;
use pulsegate_wire::protocol::{AccountId, AreaId};
use pulsegate_world::world::RoomWorld;

use super::cached_profiles::CachedProfile;
use super::lobby_world::LobbyWorld;
use super::members::Member;
use super::queue::Ticket;
use super::select::Draft;

/// On the lobby's entity. It is empty between ticks, so there is nothing to save.
#[derive(Default, Component)]
pub struct Unsent {
    /// With the reason, for those who are now idle.
    pub activities: BTreeMap<AccountId, Option<String>>,
    pub parties: BTreeSet<AccountId>,
    pub team_rooms: BTreeSet<GuildId>,
    /// With those who have left in this tick.
    pub rosters: BTreeMap<AreaId, BTreeSet<AccountId>>,
}

impl Unsent {
    pub fn activity(&mut self, account: AccountId) {
        self.activities.entry(account).or_default();
    }
}

impl LobbyWorld<'_> {
    pub fn unsent(&mut self) -> &mut Unsent {
        self.edit(self.hall)
    }

    pub fn presence(&self, account: AccountId) -> Presence {
        let index = self.index();
        if !self.is_online(account) {
            Presence::Offline
        } else if let Some(listed) = self.room_of(account) {
            Presence::Playing { mode: listed.mode.clone(), area: listed.area, joinable: !listed.made }
        } else if let Some(select) = index.select_of.get(&account) {
            Presence::Matching { mode: self.of::<Draft>(*select).mode.clone() }
        } else if let Some(ticket) = index.ticket_of.get(&account) {
            Presence::Matching { mode: self.of::<Ticket>(*ticket).mode.clone() }
        } else {
            Presence::Online
        }
    }

    fn activity(&self, account: AccountId, reason: Option<String>) -> Activity {
        if let Some(listed) = self.room_of(account) {
            Activity::Playing { mode: listed.mode.clone(), area: listed.area, code: listed.code.clone() }
        } else if let Some(select) = self.index().select_of.get(&account) {
            Activity::Selecting(self.select_view(*select))
        } else if let Some(ticket) = self.index().ticket_of.get(&account) {
            Activity::Queued(self.queue_status(*ticket))
        } else {
            Activity::Idle { reason, penalty_seconds: self.penalty_seconds(account) }
        }
    }

    fn show_presence(&mut self, account: AccountId) {
        let presence = self.presence(account);
        if self.of_member::<Member>(account).is_some_and(|member| member.presence != presence) {
            self.member_mut(account).presence = presence.clone();
            let friends = self
                .of_member::<CachedProfile>(account)
                .map(|cached_profile| cached_profile.friends.clone())
                .unwrap_or_default();
            self.tell(friends, &Friend { account, name: self.name(account), presence });
        }
    }
}

pub fn publish(lobby: &mut LobbyWorld) {
    let Unsent { activities, parties, team_rooms, .. } = std::mem::take(lobby.unsent());
    for account in parties {
        lobby.tell([account], &lobby.my_party(account));
    }
    for guild in team_rooms {
        lobby.tell(lobby.guildmates(guild), &lobby.team_rooms(Some(guild)));
    }
    for (account, reason) in activities {
        lobby.tell([account], &lobby.activity(account, reason));
        lobby.show_presence(account);
    }
}
