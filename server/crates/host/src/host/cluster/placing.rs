//! The lobby's side: every match is an area that is [`AreaState::Away`], and is given to a node until one holds it.
//!
//! The journal has only each match's opening. Who holds it is learnt from heartbeats, also after a restart.

use std::collections::{BTreeMap, BTreeSet};

use pulsegate_base::stream::Sends;
use pulsegate_wire::protocol::AreaId;
use pulsegate_world::journal::{Ending, Summary};
use pulsegate_world::world::{Lifetime, News};

use super::Postbox;
use super::visitors::PassLine;
use crate::cluster::{Census, Holding, LEASE_MS, NodeId, Said, Signer, ToLobby, ToNode};
use crate::host::Host;
use crate::host::area::{Area, AreaState};
use crate::host::durability::Held;
use crate::host::jobs::Outcome;

/// A new match that no node has taken by then is voided.
const UNPLACED_SECONDS_MAX: u64 = 30;
/// A match whose rules hang would stop every node in turn. It is voided when this many have died holding it, each
/// within so many seconds of play after the last.
const STRIKES_MAX: u32 = 3;
const STRIKE_SECONDS: u32 = 10;

pub struct Placing {
    pub signer: Signer,
    pub census: Census,
    pub rooms: BTreeMap<AreaId, Placed>,
    pub passes_due: PassLine,
}

#[derive(Default)]
pub struct Placed {
    pub postbox: Postbox,
    place: Place,
    /// The newest word of its holder.
    sequence: u64,
    beat_ms: u64,
    /// The step at which it opened, until a node has held it.
    unplaced_since: Option<u64>,
    /// How many of its holders have died in a row, and its tick at the last death.
    strikes: (u32, u32),
    /// Why it is to be voided, and the words for its players.
    voiding: Option<(String, String)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    /// Since before this host started, so a node that has not been heard yet may hold it.
    #[default]
    Unknown,
    /// No node may hear of it before its area is safe in the journal.
    Unsynced,
    Nowhere,
    Asked(NodeId),
    Held(NodeId),
    /// It is given to no further node, and will be voided.
    StruckOut,
    Ended,
    /// Its replay is being written.
    Collected {
        voided: bool,
    },
}

/// Of two readings of a node's clock. No word is a whole lease late, so a longer step back is the clock being set.
fn is_later(beat_ms: u64, known_ms: u64) -> bool {
    beat_ms > known_ms || known_ms - beat_ms > LEASE_MS
}

impl Placing {
    pub fn new(signer: Signer) -> Self {
        Self { signer, census: Census::default(), rooms: BTreeMap::new(), passes_due: PassLine::default() }
    }

    pub fn holder_of(&self, area: AreaId) -> Option<NodeId> {
        if let Place::Held(node) = self.rooms.get(&area)?.place { Some(node) } else { None }
    }
}

impl Host {
    /// `is_new` unless the area comes from the journal.
    pub(in crate::host) fn list_away(&mut self, id: AreaId, is_new: bool) {
        let Some(placing) = &mut self.cluster.placing else { return };
        let room = placing.rooms.entry(id).or_default();
        if is_new {
            (room.place, room.unplaced_since) = (Place::Unsynced, Some(self.steps));
            self.hold(Held::Place(id));
        }
    }

    pub(in crate::host) fn place(&mut self, id: AreaId) {
        self.set_place(id, Place::Nowhere);
        self.tend(id);
    }

    /// Its log is purged once no restart can bring the area back.
    pub(in crate::host) fn unlist_away(&mut self, id: AreaId) {
        if self.cluster.placing.as_mut().and_then(|placing| placing.rooms.remove(&id)).is_some() {
            self.hold(Held::Purge(id));
        }
    }

    pub(in crate::host) fn purge(&mut self, id: AreaId) {
        self.cluster.said.push(Said::Purge(id));
    }

    pub(in crate::host) fn publish_data(&mut self) {
        if self.cluster.is_lobby() {
            let of_matches = self.data.iter().filter(|data| data.offer.lifetime == Lifetime::Match);
            self.cluster.said.push(Said::Data(of_matches.cloned().collect()));
        }
    }

    /// Has the match's node void it, so that its replay is kept. False if no living node holds it.
    pub(in crate::host) fn void_away(&mut self, id: AreaId, why: &str, told: &str) -> bool {
        let Some(placing) = &mut self.cluster.placing else { return false };
        if placing.holder_of(id).and_then(|node| placing.census.get(node)).is_none() {
            return false;
        }
        placing.rooms.entry(id).and_modify(|room| room.voiding = Some((why.into(), told.into())));
        self.tend(id);
        true
    }

    /// The address of the node that holds a match.
    pub fn node_of(&self, id: AreaId) -> Option<&str> {
        let placing = self.cluster.placing.as_ref()?;
        Some(&placing.census.get(placing.holder_of(id)?)?.address.url)
    }

    /// Comes twice a second while NATS is there, and is when every order is repeated.
    pub(super) fn take_census(&mut self, mut census: Census) {
        let mut listed = BTreeSet::new();
        for beat in census.heartbeats() {
            for holding in &beat.rooms {
                listed.insert((beat.node, holding.area));
                self.take_holding(beat.node, *holding, beat.beat_ms);
            }
        }
        let Some(placing) = &mut self.cluster.placing else { return };
        for (&id, room) in &mut placing.rooms {
            let (Place::Asked(node) | Place::Held(node)) = room.place else { continue };
            if !listed.contains(&(node, id)) {
                census.burden(node);
                if census.get(node).is_some_and(|beat| is_later(beat.beat_ms, room.beat_ms)) {
                    room.place = Place::Asked(node);
                }
            }
        }
        placing.census = census;
        for id in placing.rooms.keys().copied().collect::<Vec<_>>() {
            self.tend(id);
        }
        self.name_spectators(|_| true);
    }

    pub(super) fn take_from_node(&mut self, node: NodeId, message: ToLobby) {
        let Some(placing) = &mut self.cluster.placing else { return };
        match message {
            ToLobby::Holds { holding, beat_ms } => self.take_holding(node, holding, beat_ms),
            ToLobby::Released { area, sequence } => {
                let is_its = |room: &&mut Placed| [Place::Held(node), Place::Asked(node)].contains(&room.place);
                if let Some(room) = placing.rooms.get_mut(&area).filter(is_its) {
                    room.sequence = sequence;
                    self.place(area);
                }
            }
            ToLobby::Ended(area) => {
                if placing.rooms.get(&area).is_some_and(|room| !matches!(room.place, Place::Collected { .. })) {
                    self.set_place(area, Place::Ended);
                    self.tend(area);
                }
            }
            // Its node may have got to a result before the order got there.
            ToLobby::Post(area, _) if placing.rooms.get(&area).is_some_and(|room| room.voiding.is_some()) => {}
            ToLobby::Post(area, post) => self.take_post(area, post),
        }
    }

    fn take_holding(&mut self, node: NodeId, Holding { area: id, sequence, tick, data }: Holding, beat_ms: u64) {
        let Some(placing) = &mut self.cluster.placing else { return };
        let Some((room, area)) = placing.rooms.get_mut(&id).zip(self.areas.get_mut(&id)) else {
            return self.cluster.said.push(Said::ToNode(node, ToNode::Drop(id)));
        };
        let is_owner = match room.place {
            Place::Unsynced | Place::StruckOut | Place::Ended | Place::Collected { .. } => false,
            Place::Held(holder) if holder == node => beat_ms == room.beat_ms || is_later(beat_ms, room.beat_ms),
            // Whatever its sequence, since those begin anew if NATS loses its files.
            Place::Asked(asked) if asked == node => sequence > 0,
            _ => sequence > room.sequence,
        };
        if !is_owner {
            return;
        }
        area.stage = AreaState::Away { tick, data };
        (room.sequence, room.beat_ms) = (if sequence > 0 { sequence } else { room.sequence }, beat_ms);
        if std::mem::replace(&mut room.place, Place::Held(node)) != Place::Held(node) {
            area.audience.iter().for_each(|conn| placing.passes_due.join(*conn));
            if room.unplaced_since.take().is_none() {
                self.tell_lobby(News::Moved { area: id });
            }
            self.repeat_post(id);
        }
    }

    /// Gives the order that the room's place calls for.
    fn tend(&mut self, id: AreaId) {
        let Some(Placing { census, rooms, .. }) = &self.cluster.placing else { return };
        let Some(room) = rooms.get(&id) else { return };
        match room.place {
            Place::Unsynced | Place::StruckOut | Place::Collected { .. } => {}
            Place::Unknown if !census.is_sure => {}
            Place::Ended => self.cluster.said.push(Said::Collect(id)),
            Place::Held(node) if !census.is_dead(node) => {
                let may_move = census.get(node).is_some_and(|beat| beat.draining) && census.least_loaded().is_some();
                let voiding = room.voiding.clone().map(|(why, _)| ToNode::Void { area: id, why });
                let command = voiding.or(may_move.then_some(ToNode::HandOver(id)));
                self.cluster.said.extend(command.map(|command| Said::ToNode(node, command)));
                self.repeat_post(id);
            }
            Place::Asked(node) if census.takes_rooms(node) => self.ask(id, node),
            // It may have claimed the room just as NATS went away.
            Place::Asked(node) if census.get(node).is_none() && !census.is_sure => {}
            place => {
                let Some(node) = census.least_loaded() else { return };
                if let Place::Held(dead) = place {
                    if self.strike(id) >= STRIKES_MAX {
                        return self.set_place(id, Place::StruckOut);
                    }
                    tracing::warn!("node {dead:016x} is silent, so match {id} goes to node {node:016x}");
                }
                self.cluster.placing.iter_mut().for_each(|placing| placing.census.burden(node));
                self.set_place(id, Place::Asked(node));
                self.ask(id, node);
            }
        }
    }

    /// Counts the death of its holder, and gives the count.
    fn strike(&mut self, id: AreaId) -> u32 {
        let room = self.cluster.placing.as_mut().and_then(|placing| placing.rooms.get_mut(&id));
        let Some((room, (tick, _))) = room.zip(self.areas.get(&id).map(Area::progress)) else { return 0 };
        let (count, last_tick) = room.strikes;
        room.strikes = (if tick < last_tick + STRIKE_SECONDS * self.tick_rate { count + 1 } else { 1 }, tick);
        room.strikes.0
    }

    fn ask(&mut self, id: AreaId, node: NodeId) {
        let beat = self.cluster.placing.as_ref().and_then(|placing| placing.census.get(node));
        let Some((beat, area)) = beat.zip(self.areas.get(&id)) else { return };
        let (spec, beat_ms) = (area.span.checkpoint.spec.clone(), beat.beat_ms);
        let data = self.current(&spec.mode).map_or(area.span.checkpoint.data, |(_, data)| data.version);
        self.cluster.said.push(Said::ToNode(node, ToNode::Take { area: id, spec, data, beat_ms }));
    }

    fn place_of(&self, id: AreaId) -> Option<Place> {
        Some(self.cluster.placing.as_ref()?.rooms.get(&id)?.place)
    }

    fn set_place(&mut self, id: AreaId, place: Place) {
        if let Some(room) = self.cluster.placing.as_mut().and_then(|placing| placing.rooms.get_mut(&id)) {
            room.place = place;
        }
    }

    pub(super) fn void_the_unplaced(&mut self, sends: &mut Sends) {
        let Some(placing) = &self.cluster.placing else { return };
        let oldest = self.steps.saturating_sub(UNPLACED_SECONDS_MAX * u64::from(self.tick_rate));
        let overdue = placing.rooms.iter().filter(|(_, room)| room.unplaced_since.is_some_and(|since| since < oldest));
        for id in overdue.map(|(id, _)| *id).collect::<Vec<_>>() {
            let why = format!("no room node has taken it in {UNPLACED_SECONDS_MAX} seconds");
            self.void_telling(id, &why, "No machine is free to run this match. Try again shortly.", sends);
        }
    }

    pub(super) fn void_the_struck_out(&mut self, sends: &mut Sends) {
        let Some(placing) = &self.cluster.placing else { return };
        let struck_out = placing.rooms.iter().filter(|(_, room)| room.place == Place::StruckOut);
        for id in struck_out.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.give_up(id, &format!("{STRIKES_MAX} nodes in a row have died holding it"), sends);
        }
    }

    pub(super) fn take_collected(&mut self, id: AreaId, replay: Option<Vec<u8>>) {
        if self.place_of(id) != Some(Place::Ended) {
            return;
        }
        let Some(replay) = replay else { return self.place(id) };
        let ending = Summary::decode(&replay).ok().map(|summary| summary.ending);
        if let Some(Ending::Voided(why)) = &ending {
            tracing::error!("match {id} is voided: {why}");
        }
        self.set_place(id, Place::Collected { voided: matches!(ending, Some(Ending::Voided(_))) });
        let keep = move |archive: &mut pulsegate_world::journal::Archive| {
            ending.map(|ending| archive.keep(id, &ending, &replay))
        };
        self.job_queue.archive(move |archive| Outcome::Sealed(id, keep(archive).unwrap_or(Ok(()))));
    }

    pub(in crate::host) fn take_sealed_away(&mut self, id: AreaId, written: bool, sends: &mut Sends) {
        let Some(room) = self.cluster.placing.as_mut().and_then(|placing| placing.rooms.get_mut(&id)) else { return };
        match room.place {
            _ if !written => room.place = Place::Ended,
            Place::Collected { voided: true } => {
                let told = room.voiding.take().map(|(_, told)| told);
                self.remove_voided(id, told.as_deref(), sends);
            }
            _ => self.remove_finished(id, sends),
        }
    }
}
