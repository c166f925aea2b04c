//! What a host tells its operator.

use std::borrow::Cow;
use std::collections::BTreeMap;

use pulsegate_wire::protocol::matches::Listing;
use pulsegate_wire::protocol::{AreaId, LOBBY};
use pulsegate_world::world::Lifetime;
use serde::Serialize;

use super::Host;
use super::area::AreaState;

/// Each is a label in the metrics, and a mode may make up any number.
const REFUSAL_CODES_MAX: usize = 128;

/// Totals since the start.
#[derive(Default)]
pub(super) struct Counts {
    pub draining: bool,
    pub results: u64,
    pub voided: u64,
    pub panics: u64,
    refusals: BTreeMap<Cow<'static, str>, u64>,
    /// By mode, the first reason for which a bot's seat was left idle.
    bot_faults: BTreeMap<&'static str, String>,
}

impl Counts {
    pub fn refused(&mut self, code: Cow<'static, str>) {
        let has_place = self.refusals.len() < REFUSAL_CODES_MAX || self.refusals.contains_key(&code);
        *self.refusals.entry(if has_place { code } else { "other".into() }).or_default() += 1;
    }
}

/// A host's counts at one moment. Those that end in `_total` count from the start of the process.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Gauges {
    /// Clients that are connected.
    pub links: usize,
    /// Accounts that have a seat in a room, connected or not.
    pub seated: usize,
    /// Areas that are matches, at any stage.
    pub matches: usize,
    /// Rooms that outlast their players. The lobby is not one of them.
    pub persistent_rooms: usize,
    /// Links that are sent snapshots of a running room.
    pub watchers: usize,
    /// Links that are being played a replay.
    pub replay_viewers: usize,
    /// Seat bots, on all shards together.
    pub bots: usize,
    /// Entities, those of the lobby included.
    pub units: usize,
    /// Effects and confirmations that wait for the journal or the store.
    pub waiting_effects: usize,
    /// Unfinished jobs in the archive queue.
    pub archive_jobs: usize,
    /// Whether the server is waiting for its matches to end, so that it can stop.
    pub draining: bool,
    /// Whether the host has a lobby that is not loaded, and so takes no ticks.
    pub lobby_is_frozen: bool,
    /// Results of matches that the store has saved.
    pub results_total: u64,
    /// Matches that have been ended without one.
    pub voided_total: u64,
    /// Times that a shard has panicked and had its rooms rebuilt.
    pub panics_total: u64,
    /// By code.
    pub refusals_total: BTreeMap<Cow<'static, str>, u64>,
}

/// One area, as an operator sees it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RoomStatus {
    /// What a list of rooms shows of it. In JSON, its fields stand beside the others.
    #[serde(flatten)]
    pub listing: Listing,
    /// A private match's, with which an operator can watch it.
    pub code: Option<String>,
    /// The tick that it has reached.
    pub tick: u32,
    /// In a cluster, the address of the room node that holds it.
    pub node: Option<String>,
    /// The index of its shard on this host, from 0.
    pub shard: usize,
    /// False for the lobby and for persistent rooms.
    pub is_match: bool,
    /// `running`, `moving` (between nodes), `paused`, `closed` or `frozen`.
    pub stage: &'static str,
    /// The version of the game data that it runs on, as 16 hex digits.
    pub data_version: String,
    /// Why it keeps older data than the server's.
    pub declined: Option<String>,
}

impl Host {
    /// Counts afresh, at a cost that grows with the number of areas.
    pub fn gauges(&self) -> Gauges {
        let count = |lifetime| self.areas.values().filter(|area| area.lifetime() == lifetime).count();
        Gauges {
            links: self.links.count(),
            seated: self.seating.assigned_count(),
            matches: count(Lifetime::Match),
            persistent_rooms: count(Lifetime::Persistent),
            watchers: self.seating.audience_count(),
            replay_viewers: self.replay_player.viewers(),
            bots: self.shard_pool.reports().map(|report| report.bots).sum(),
            units: self.shard_pool.reports().map(|report| report.units).sum(),
            waiting_effects: self.durability.waiting(),
            archive_jobs: self.job_queue.archive_jobs(),
            draining: self.counts.draining,
            lobby_is_frozen: self.areas.get(&LOBBY).is_some_and(|lobby| !lobby.is_loaded()),
            results_total: self.counts.results,
            voided_total: self.counts.voided,
            panics_total: self.counts.panics,
            refusals_total: self.counts.refusals.clone(),
        }
    }

    /// Every area, the lobby first.
    pub fn rooms(&self) -> impl Iterator<Item = RoomStatus> {
        self.rooms_from(LOBBY)
    }

    /// The areas from `first` on, by rising id, for reading a page at a time.
    pub fn rooms_from(&self, first: AreaId) -> impl Iterator<Item = RoomStatus> {
        self.areas.range(first..).map(|(&id, area)| RoomStatus {
            listing: area.listing(self.seating.roster(id)),
            code: area.privacy().map(|privacy| privacy.code.clone()),
            tick: area.progress().0,
            node: self.node_of(id).map(Into::into),
            shard: area.shard,
            is_match: area.lifetime() == Lifetime::Match,
            stage: match area.stage {
                AreaState::Running => "running",
                AreaState::Away { .. } if self.node_of(id).is_some() => "running",
                AreaState::Away { .. } | AreaState::Leaving => "moving",
                AreaState::Paused { .. } => "paused",
                AreaState::Closed { .. } | AreaState::Sealing => "closed",
                AreaState::Frozen { .. } => "frozen",
            },
            data_version: format!("{:016x}", area.progress().1),
            declined: area.declined.clone(),
        })
    }

    /// Health names the mode from now on.
    pub fn report_bots(&mut self, mode: &'static str, why: String) {
        self.counts.bot_faults.entry(mode).or_insert_with(|| {
            tracing::error!("a bot of {mode} leaves its seat idle, as {why}");
            why
        });
    }

    /// What is wrong, for people to read. Empty when all is well.
    pub fn problems(&self) -> Vec<String> {
        let journal = self
            .durability
            .problem
            .iter()
            .map(|why| format!("the journal cannot be written, so matches are unprotected: {why}"));
        let archive = self.job_queue.archive_problem.iter().map(|why| format!("replays cannot be written: {why}"));
        let behind = self.job_queue.is_archive_behind().then(|| "the disk cannot keep up with the recordings".into());
        let unstored = self.durability.late_results.len();
        let results = (unstored > 0).then(|| format!("{unstored} results wait for the database"));
        let frozen = self.areas.iter().filter_map(|(id, area)| match &area.stage {
            AreaState::Frozen { reason, .. } => {
                Some(format!("area {id} ({}) is frozen: {reason}", area.span.checkpoint.spec.mode))
            }
            _ => None,
        });
        let bots = self.counts.bot_faults.iter().map(|(mode, why)| format!("bots of {mode} have stood idle, as {why}"));
        journal
            .chain(archive)
            .chain(behind)
            .chain(results)
            .chain(frozen)
            .chain(self.missing_worlds())
            .chain(bots)
            .collect()
    }

    fn missing_worlds(&self) -> impl Iterator<Item = String> {
        let are_due = self.worlds_asked_step.is_some_and(|step| self.steps > step + u64::from(self.tick_rate));
        let lasting = self
            .data
            .iter()
            .map(|data| &data.offer)
            .filter(move |offer| are_due && offer.lifetime == Lifetime::Persistent);
        // One that only travellers reach opens with the first of them.
        let lasting = lasting.filter(|offer| !offer.is_for_travellers_only()).map(|offer| &offer.mode);
        let has_room = |mode: &str| self.areas.values().any(|area| area.span.checkpoint.spec.mode == mode);
        lasting
            .filter(move |mode| !has_room(&mode.name))
            .map(|mode| format!("the persistent mode {} has no room", mode.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusal_codes_past_the_bound_count_as_other() {
        let mut counts = Counts::default();
        (0..1000).chain([0]).for_each(|number| counts.refused(format!("code_{number}").into()));
        assert_eq!((counts.refusals.len(), counts.refusals["code_0"], counts.refusals["other"]), (129, 2, 872));
    }
}
