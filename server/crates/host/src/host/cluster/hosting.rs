//! A room node's side: taking rooms, giving them up, and saying which it holds.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use pulsegate_base::stream::Sends;
use pulsegate_wire::protocol::{AccountId, AreaId};
use pulsegate_world::journal::LogSpan;
use pulsegate_world::offline::Unrunnable;
use pulsegate_world::world::GameData;

use super::{Outbound, Postbox};
use crate::cluster::{Advertisement, Found, Heartbeat, Holding, LEASE_MS, NodeId, Piece, Said, ToLobby, ToNode};
use crate::host::Host;
use crate::host::area::{Area, AreaState};
use crate::host::jobs::Outcome;
use crate::host::restoring::{Restored, Restorer};

const BEATS_PER_SECOND: u32 = 2;
/// With the lease before it, this keeps a player who does not come back from holding up the others for 15 seconds.
const PAUSE_SECONDS_MAX: u32 = 5;
/// A room whose last tail NATS has not taken by then plays on where it is.
const HAND_OVER_SECONDS_MAX: u32 = 3;

pub struct Hosting {
    node: NodeId,
    pub rooms: BTreeMap<AreaId, Hosted>,
    /// The room of each account's latest pass, and whether that is for watching.
    pub admitted: BTreeMap<AccountId, (AreaId, bool)>,
    /// The lobby's last word on who may watch. Until there is one, nobody may.
    pub spectators: BTreeSet<(AreaId, AccountId)>,
}

/// A room that this node owns, as far as it knows. One that is being restored has no area yet.
#[derive(Default)]
pub struct Hosted {
    pub postbox: Postbox,
    /// Of its last append.
    pub sequence: u64,
    /// For its next append.
    pub pieces: Vec<Piece>,
    /// The last tick that has been cut from the area's present span.
    pub cut_through: Option<u32>,
    /// Whether it appends in this step, whatever it has.
    pub is_due: bool,
    /// Each waits for an append of its step or a later one.
    pub unlogged: VecDeque<(u64, Outbound)>,
    /// The newest that each account has come with.
    pub sessions: BTreeMap<AccountId, u32>,
}

/// What has come of running a claimed room up to its last tick.
pub struct Adopted {
    sequence: u64,
    last: LogSpan,
    data: Option<Arc<GameData>>,
    restored: Result<Restored, Unrunnable>,
}

impl Hosting {
    pub fn new(node: NodeId) -> Self {
        Self { node, rooms: BTreeMap::new(), admitted: BTreeMap::new(), spectators: BTreeSet::new() }
    }
}

impl Host {
    pub(super) fn hosted(&mut self, id: AreaId) -> Option<&mut Hosted> {
        self.cluster.hosting.as_mut()?.rooms.get_mut(&id)
    }

    /// For a room from this node's own journal.
    pub(in crate::host) fn resume_hosting(&mut self, id: AreaId) {
        if let Some(hosting) = &mut self.cluster.hosting {
            hosting.rooms.insert(id, Hosted::default());
            self.cluster.said.push(Said::Resume(id));
        }
    }

    pub(super) fn take_from_lobby(&mut self, message: ToNode, sends: &mut Sends) {
        match message {
            ToNode::Take { area, .. } if self.hosted(area).is_some() => self.say_holds(area),
            ToNode::Take { area, spec, data, beat_ms } => {
                if !self.counts.draining && self.unix_ms.abs_diff(beat_ms) < LEASE_MS {
                    self.cluster.said.push(Said::Claim { area, spec, data });
                }
            }
            ToNode::HandOver(area) => self.hand_over(area),
            // Also one that has closed: the lobby takes nothing more from it.
            ToNode::Void { area, why } if self.areas.get(&area).is_some_and(Area::is_loaded) => {
                self.give_up(area, &why, sends);
            }
            ToNode::Spectators(spectators) => self.take_spectators(spectators, sends),
            ToNode::Drop(area) => self.let_go(area, true, sends),
            ToNode::Post(area, post) if self.areas.contains_key(&area) => self.take_post(area, post),
            ToNode::Void { .. } | ToNode::Post(..) => {}
        }
    }

    pub(super) fn join_lobby(&mut self, advertisement: Advertisement, sends: &mut Sends) {
        let Some(hosting) = &self.cluster.hosting else { return };
        for id in hosting.rooms.keys().copied().collect::<Vec<_>>() {
            tracing::warn!("match {id} is dropped, as the cluster has another lobby now");
            self.let_go(id, true, sends);
        }
        self.cluster.said.push(Said::Joined(advertisement));
    }

    pub(super) fn take_lobby_data(&mut self, theirs: Vec<Arc<GameData>>) {
        let newest = |ours: &Arc<GameData>| {
            theirs.iter().find(|data| data.offer.mode.name == ours.offer.mode.name).unwrap_or(ours).clone()
        };
        self.offer_data(self.data.iter().map(newest).collect());
    }

    pub(super) fn take_claimed(&mut self, id: AreaId, sequence: u64, found: Found) {
        let Some(hosting) = &mut self.cluster.hosting else { return };
        hosting.rooms.insert(id, Hosted { sequence, is_due: true, ..Hosted::default() });
        match found {
            Found::Nothing(spec, data) => {
                self.open_room_with(id, spec, data);
                self.welcome_room(id);
            }
            Found::Play(mut history, data) => {
                let (modes, current) = (self.modes.clone(), self.data.clone());
                // Not in a tick: a dead node's rooms come all at once.
                self.job_queue.archive(move |_| {
                    let mut data_of = |checkpoint: &pulsegate_world::journal::Checkpoint| {
                        data.clone().filter(|data| data.version == checkpoint.data).ok_or(Unrunnable::NoData)
                    };
                    let restored = Restorer::new(&modes, current).restore(&history, &mut data_of);
                    let last = history.pop().expect("a history has a span");
                    Outcome::Adopted(Box::new(Adopted { sequence, last, data, restored }))
                });
            }
        }
    }

    pub(in crate::host) fn take_adopted(&mut self, adopted: Adopted, sends: &mut Sends) {
        let Adopted { sequence, last, data, restored } = adopted;
        let id = last.area();
        if self.hosted(id).is_none_or(|room| room.sequence != sequence) {
            return;
        }
        match restored {
            Ok(restored) => {
                tracing::info!("match {id} is adopted at tick {}", restored.checkpoint.tick);
                let people = self.adopt(restored, PAUSE_SECONDS_MAX, None).people;
                let area = self.areas.get_mut(&id).expect("just adopted");
                area.roster = people;
                self.durability.journal.span(&area.span, area.files());
                self.welcome_room(id);
            }
            Err(why) => {
                let frozen = AreaState::Frozen { reason: why.to_string(), files: data.map(|data| data.files.clone()) };
                self.areas.insert(id, Area::new(self.shard_pool.place(id), frozen, last, None));
                self.give_up(id, &why.to_string(), sends);
            }
        }
    }

    fn welcome_room(&mut self, id: AreaId) {
        self.next_area = self.next_area.max(id.saturating_add(1));
        self.note(id, self.restored_note());
        self.say_holds(id);
    }

    fn holding(&self, id: AreaId, room: &Hosted) -> Holding {
        let (tick, data) = self.areas.get(&id).map(Area::progress).unwrap_or_default();
        Holding { area: id, sequence: room.sequence, tick, data }
    }

    fn say_holds(&mut self, id: AreaId) {
        let room = self.cluster.hosting.as_ref().and_then(|hosting| hosting.rooms.get(&id));
        if let Some(holding) = room.filter(|_| self.areas.contains_key(&id)).map(|room| self.holding(id, room)) {
            self.cluster.said.push(Said::ToLobby(ToLobby::Holds { holding, beat_ms: self.unix_ms }));
        }
    }

    /// From the tick's thread, so that a node whose ticks have stopped counts as dead.
    pub(super) fn beat_if_due(&mut self) {
        let is_due = self.steps.is_multiple_of((self.tick_rate / BEATS_PER_SECOND).into());
        let Some(hosting) = self.cluster.hosting.as_ref().filter(|_| is_due) else { return };
        let bots: usize = self.shard_pool.reports().map(|report| report.bots).sum();
        let beat = Heartbeat {
            node: hosting.node,
            beat_ms: self.unix_ms,
            load: (hosting.rooms.len() + self.links.count() + bots) as u32,
            shards: self.shard_pool.len() as u32,
            draining: self.counts.draining,
            problem: self.problems().into_iter().next(),
            rooms: hosting.rooms.iter().map(|(id, room)| self.holding(*id, room)).collect(),
            ..Heartbeat::default()
        };
        for holding in &beat.rooms {
            self.repeat_post(holding.area);
        }
        self.cluster.said.push(Said::Beat(beat));
    }

    /// Stops the room at a checkpoint, from which any build can go on.
    fn hand_over(&mut self, id: AreaId) {
        let Some(area) = self.areas.get_mut(&id).filter(|area| area.stage == AreaState::Running) else { return };
        let until_step = self.steps + u64::from(HAND_OVER_SECONDS_MAX * self.tick_rate);
        area.stage = AreaState::Leaving { since_step: self.steps, until_step };
        self.shard_pool.turn(area.shard).checkpoints.push((id, None));
        self.hosted(id).into_iter().for_each(|room| room.is_due = true);
    }

    pub(super) fn take_fenced(&mut self, id: AreaId, sends: &mut Sends) {
        tracing::warn!("match {id} is dropped, as another node has adopted it");
        self.let_go(id, false, sends);
    }

    pub(super) fn take_log_sealed(&mut self, id: AreaId, sends: &mut Sends) {
        self.let_go(id, false, sends);
        self.cluster.said.push(Said::ToLobby(ToLobby::Ended(id)));
    }

    /// Forgets a room, and all that it had yet to send.
    pub(super) fn let_go(&mut self, id: AreaId, purge: bool, sends: &mut Sends) {
        if self.cluster.hosting.as_mut().and_then(|hosting| hosting.rooms.remove(&id)).is_some() {
            self.dismiss_visitors(id, sends);
            self.remove(id);
            self.durability.forget(id);
            self.cluster.said.push(Said::Forget { area: id, purge });
        }
    }

    /// Also those that are being restored.
    pub(in crate::host) fn hosts_rooms(&self) -> bool {
        self.cluster.hosting.as_ref().is_some_and(|hosting| !hosting.rooms.is_empty())
    }
}
