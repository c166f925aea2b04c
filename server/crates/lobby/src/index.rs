//! Ways to find the lobby's entities without looking through them.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::guilds::GuildId;
use pulsegate_wire::protocol::{AccountId, AreaId, UnitId};
use pulsegate_world::world::Groups;

use super::directory::Vacancy;
use super::matchmaker::Pool;

#[derive(Default, Component)]
pub struct Index {
    pub rooms: BTreeMap<AreaId, Entity>,
    /// Public drop-in rooms, by mode and map.
    pub arenas: BTreeMap<(String, String), BTreeSet<Vacancy>>,
    pub room_member_of: BTreeMap<AccountId, Entity>,
    /// In the order in which they sat down.
    pub room_members: Groups<AreaId>,
    /// Travellers' payloads, by whose they are.
    pub parcels_of: Groups<AccountId>,
    /// Those that a room owes a receipt for.
    pub parcels_offered: Groups<AreaId>,
    /// Private rooms and private matches' parties.
    pub codes: BTreeMap<String, Entity>,
    pub party_of: BTreeMap<AccountId, Entity>,
    pub team_rooms: Groups<GuildId>,
    pub guildmates: Groups<GuildId>,
    /// Members, by each guild with which they have an invitation or application open.
    pub guild_askers: Groups<GuildId>,
    /// Members, by each account that they have among their contacts.
    pub known_by: Groups<AccountId>,
    pub ticket_of: BTreeMap<AccountId, Entity>,
    /// By the tick since which they wait.
    pub tickets: Groups<u32>,
    /// By mode and queue.
    pub pools: BTreeMap<(String, String), Pool>,
    /// Running matches that have a vacancy, sized by their largest, by mode, queue and whether they are rated.
    pub openings: BTreeMap<(String, String, bool), Pool>,
    pub select_of: BTreeMap<AccountId, Entity>,
    /// By deadline.
    pub selects: Groups<u32>,
    /// By the tick since which they are away.
    pub absences: Groups<u32>,
    /// Members with invitations, by when the first lapses.
    pub invited: Groups<u32>,
    /// Members whose cached profiles must be read again.
    pub stale: BTreeMap<UnitId, Entity>,
}

pub fn group(groups: &Groups<u32>, key: u32) -> impl Iterator<Item = Entity> {
    groups.range((key, 0)..=(key, UnitId::MAX)).map(|(_, entity)| *entity)
}

/// Those whose key is `key` or lower.
pub fn up_to(groups: &Groups<u32>, key: u32) -> Vec<Entity> {
    groups.range(..=(key, UnitId::MAX)).map(|(_, entity)| *entity).collect()
}
