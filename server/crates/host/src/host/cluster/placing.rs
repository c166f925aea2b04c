//! The lobby's part: a room is an area that is away, and is given to a node until one holds it.
//!
//! The journal has the choice before the node hears of it, and the lobby listens to that node alone. So whatever NATS
//! or the lobby loses, only one node's course of a room counts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pulsegate_base::stream::Conn;
use pulsegate_wire::protocol::{AccountId, AreaId, LOBBY};
use pulsegate_world::journal::{Ending, LogSpan, Placement, Summary};
use pulsegate_world::world::{Effect, GameData, Lifetime, News, Note, RoomMessage};

use super::passes::Passes;
use super::placed::{Place, Placed, STRIKES_MAX, is_later};
use super::postbox::{Outbound, answered_by};
use super::{Action, Home, Part, Pending, View};
use crate::cluster::{Batch, Census, Heard, Holding, NodeId, Post, Said, Signer, ToLobby, ToNode};
use crate::host::effects::Posted;

/// A new match that no node has taken by then is voided.
const UNPLACED_SECONDS_MAX: u32 = 30;

pub struct Placing {
    /// Of the rooms that it gives to nodes.
    lifetimes: &'static [Lifetime],
    census: Census,
    rooms: BTreeMap<AreaId, Placed>,
    /// New rooms, which are given to a node at the end of the step.
    opened: Vec<AreaId>,
    passes: Passes,
    out: Vec<Action>,
}

impl Part for Placing {
    fn open(&mut self, opening: &LogSpan) -> Home {
        let Some(room) = self.list(opening) else { return Home::Here };
        (room.place, room.unplaced_seconds) = (Place::Nowhere, Some(0));
        self.opened.push(opening.area());
        Home::Away
    }

    fn recover(&mut self, last: &LogSpan, placement: Option<Placement>) -> Home {
        // It finishes the matches that it began before it was a cluster's lobby.
        let has_begun_here = last.checkpoint.lifetime == Lifetime::Match && last.last_tick() > 0;
        let Some(room) = (!has_begun_here).then(|| self.list(last)).flatten() else { return Home::Here };
        match placement {
            Some(record) => {
                (room.place, room.record) = (Place::Asked, record);
                self.save(last.area());
            }
            None if room.is_persistent => room.place = Place::Nowhere,
            None => {}
        }
        Home::Away
    }

    fn takes_effect(&mut self, Posted(from, sequence, effect): &Posted) -> bool {
        let (LOBBY, Effect::Send { to, message }) = (*from, effect) else { return false };
        if !self.is_away(*to) {
            return false;
        }
        self.out.push(Action::Hold(*to, Pending::Send(Outbound::Effect(*sequence, effect.clone()))));
        if let RoomMessage::Roster(people) = message {
            self.out.push(Action::Seat(*to, people.clone()));
        }
        true
    }

    fn takes_note(&mut self, to: AreaId, note: &Note) -> bool {
        let is_answer = answered_by(note).is_some() && self.is_away(to);
        self.out.extend(is_answer.then(|| Action::Hold(to, Pending::Send(Outbound::Answer(note.clone())))));
        is_answer
    }

    /// Its node voids it if it can, so that its replay is kept.
    fn takes_void(&mut self, id: AreaId, why: &str, told: &str) -> bool {
        let is_alive = |room: &&mut Placed| room.holder().is_some_and(|node| self.census.get(node).is_some());
        let Some(room) = self.rooms.get_mut(&id).filter(is_alive) else { return false };
        room.record.voiding = Some((why.into(), told.into()));
        let node = room.record.node;
        self.save(id);
        self.send(node, ToNode::Void { area: id, why: why.into() });
        true
    }

    fn takes_sealed(&mut self, id: AreaId, written: bool) -> bool {
        let Some(room) = self.rooms.get_mut(&id) else { return false };
        match room.place {
            Place::Collected { .. } if !written => room.place = Place::Ended,
            Place::Collected { voided: true } => {
                self.out.push(Action::RemoveVoided(id, room.record.voiding.clone().map(|(_, told)| told)));
            }
            Place::Collected { voided: false } => self.out.push(Action::RemoveFinished(id)),
            _ => {}
        }
        true
    }

    fn froze(&mut self, id: AreaId, _: &str) {
        self.rooms.remove(&id);
    }

    fn removed(&mut self, id: AreaId) {
        if let Some(room) = self.rooms.get_mut(&id) {
            (room.place, room.unplaced_seconds) = (Place::Gone, None);
            self.out.push(Action::Hold(id, Pending::Purge));
        }
    }

    fn synced(&mut self, id: AreaId, pending: Pending, view: &View) {
        let Some(room) = self.rooms.get_mut(&id) else { return };
        let node = room.record.node;
        match pending {
            Pending::Send(outbound) => {
                let post = room.postbox.put(outbound);
                self.post(id, post);
            }
            Pending::Ask(term) if (room.place, room.record.term) == (Place::Chosen, term) => {
                room.place = Place::Asked;
                self.tend(id, view);
            }
            Pending::Ask(_) => {}
            Pending::Keep(node, batch) => self.send(node, ToNode::Kept { area: id, batch }),
            Pending::Purge => {
                self.rooms.remove(&id);
                self.out.push(Action::Say(Said::Purge(id)));
                if self.census.get(node).is_some() {
                    self.send(node, ToNode::Drop(id));
                }
            }
        }
    }

    fn attached(&mut self, conn: Conn, id: AreaId) {
        if self.is_away(id) {
            self.passes.owe(conn);
        }
    }

    fn account_deleted(&mut self, account: AccountId) {
        let worlds = self.rooms.values().filter(|room| room.is_persistent);
        for node in worlds.filter_map(Placed::holder).collect::<BTreeSet<_>>() {
            self.send(node, ToNode::AccountDeleted(account));
        }
    }

    fn data_changed(&mut self, data: &[Arc<GameData>]) {
        let for_nodes = data.iter().filter(|data| self.lifetimes.contains(&data.offer.lifetime));
        self.out.push(Action::Say(Said::Data(for_nodes.cloned().collect())));
    }

    fn hear(&mut self, heard: Heard, view: &View) {
        match heard {
            Heard::Census(census) => self.take_census(census, view),
            Heard::FromNode(node, message) => self.take_from_node(node, message, view),
            Heard::Collected(id, replay) => self.take_collected(id, replay),
            _ => {}
        }
    }

    fn end_step(&mut self, view: &View) {
        for id in std::mem::take(&mut self.opened) {
            self.tend(id, view);
        }
        self.passes.send(&self.rooms, &self.census, view, &mut self.out);
        if !view.step.is_multiple_of(view.tick_rate.into()) {
            return;
        }
        for (&id, room) in self.rooms.iter_mut().filter(|(_, room)| !room.is_persistent) {
            room.unplaced_seconds = room.unplaced_seconds.map(|seconds| seconds + 1);
            if room.unplaced_seconds > Some(UNPLACED_SECONDS_MAX) {
                let told = "No machine is free to run this match. Try again shortly.";
                self.out.push(Action::Void(id, "no room node has taken it in time", told));
            }
        }
    }

    fn actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.out)
    }

    fn is_busy(&self) -> bool {
        self.rooms.values().any(|room| room.place == Place::Gone)
    }

    fn census(&self) -> Option<&Census> {
        Some(&self.census)
    }

    fn holder_of(&self, id: AreaId) -> Option<NodeId> {
        self.rooms.get(&id)?.holder()
    }
}

impl Placing {
    pub fn new(signer: Signer, lifetimes: &'static [Lifetime]) -> Self {
        let (census, rooms, opened, out) = Default::default();
        Self { lifetimes, census, rooms, opened, passes: Passes::new(signer), out }
    }

    /// None for a room that runs on the lobby's machine.
    fn list(&mut self, span: &LogSpan) -> Option<&mut Placed> {
        let lifetime = Some(span.checkpoint.lifetime).filter(|lifetime| self.lifetimes.contains(lifetime))?;
        let room = self.rooms.entry(span.area()).or_default();
        room.is_persistent = lifetime == Lifetime::Persistent;
        Some(room)
    }

    fn is_away(&self, id: AreaId) -> bool {
        self.rooms.get(&id).is_some_and(|room| room.place != Place::Gone)
    }

    fn save(&mut self, id: AreaId) {
        self.out.extend(self.rooms.get(&id).map(|room| Action::Journal(id, room.record.clone())));
    }

    fn send(&mut self, node: NodeId, message: ToNode) {
        self.out.push(Action::Say(Said::ToNode(node, message)));
    }

    fn post(&mut self, id: AreaId, post: Post) {
        if let Some(node) = self.holder_of(id) {
            self.send(node, ToNode::Post(id, post));
        }
    }

    fn repeat_post(&mut self, id: AreaId) {
        if let Some(post) = self.rooms.get(&id).and_then(|room| room.postbox.unanswered()) {
            self.post(id, post);
        }
    }

    /// Comes twice a second while NATS is there, and is when every order is repeated.
    fn take_census(&mut self, mut census: Census, view: &View) {
        let mut listed = BTreeSet::new();
        for beat in census.heartbeats() {
            for holding in &beat.rooms {
                listed.insert((beat.node, holding.area));
                self.take_holding(beat.node, holding, beat.beat_ms, view);
            }
        }
        for (&id, room) in &mut self.rooms {
            let node = room.record.node;
            if (room.is_with(node) || room.place == Place::Chosen) && !listed.contains(&(node, id)) {
                census.burden(node);
                let has_lost_it = census.get(node).is_some_and(|beat| is_later(beat.beat_ms, room.beat_ms));
                if has_lost_it && matches!(room.place, Place::Restoring | Place::Held) {
                    // Under the same term, so that a node which has it after all keeps it.
                    room.place = Place::Asked;
                }
            }
        }
        self.census = census;
        for id in self.rooms.keys().copied().collect::<Vec<_>>() {
            self.tend(id, view);
        }
        self.passes.name_spectators(|_| true, &self.rooms, &self.census, view, &mut self.out);
    }

    fn take_from_node(&mut self, node: NodeId, message: ToLobby, view: &View) {
        let is_its = |room: &&mut Placed| room.is_with(node);
        match message {
            ToLobby::Holds { holding, beat_ms } => self.take_holding(node, &holding, beat_ms, view),
            ToLobby::Released { area, term, .. } => {
                if let Some(room) = self.rooms.get_mut(&area).filter(is_its)
                    && [0, room.record.term].contains(&term)
                {
                    room.place = Place::Nowhere;
                    self.tend(area, view);
                }
            }
            ToLobby::Ended(area) => match self.rooms.get_mut(&area).filter(is_its) {
                Some(room) if room.is_persistent => self.out.push(Action::RemoveFinished(area)),
                Some(room) => {
                    room.place = Place::Ended;
                    self.tend(area, view);
                }
                None => {}
            },
            ToLobby::Froze { area, why } => {
                self.out.extend(self.rooms.get_mut(&area).filter(is_its).map(|_| Action::GiveUp(area, why)));
            }
            ToLobby::Batch(area, batch) => self.take_batch(node, area, batch, view),
            ToLobby::Post(area, post) => self.take_post(node, area, post),
        }
    }

    fn take_post(&mut self, node: NodeId, id: AreaId, post: Post) {
        // Its node may have got to a result before the order to void it got there.
        let counts = |room: &&mut Placed| room.holder() == Some(node) && room.record.voiding.is_none();
        let Some(room) = self.rooms.get_mut(&id).filter(counts) else { return };
        match post {
            Post::Answer(note) => self.out.extend(room.postbox.settle(&note).then(|| Action::Note(LOBBY, note))),
            Post::Effects(effects) => {
                let (new, answers) = room.postbox.receive(effects);
                if new.iter().any(|(_, effect)| matches!(effect, Effect::Save(_))) {
                    room.record.has_result = true;
                    self.save(id);
                }
                answers.into_iter().for_each(|note| self.post(id, Post::Answer(note)));
                self.out.extend(new.into_iter().map(|(number, effect)| Action::CarryOut(Posted(id, number, effect))));
            }
        }
    }

    /// The lobby's journal is a persistent room's log. So a backup holds the room, at one moment with the lobby.
    fn take_batch(&mut self, node: NodeId, id: AreaId, batch: Batch, view: &View) {
        let Some((room, area)) = self.rooms.get_mut(&id).zip(view.areas.get(&id)) else { return };
        if room.is_continued_by(node, &batch, &area.span) {
            room.record.head = batch.id;
            self.out.push(Action::Copy(id, batch.pieces, batch.files));
            self.save(id);
        } else if room.record.head != batch.id {
            return self.send(node, ToNode::Refused { area: id, batch: batch.id });
        }
        self.out.push(Action::Hold(id, Pending::Keep(node, batch.id)));
    }

    fn take_holding(&mut self, node: NodeId, holding: &Holding, beat_ms: u64, view: &View) {
        let id = holding.area;
        let Some(room) = self.rooms.get_mut(&id) else { return self.send(node, ToNode::Drop(id)) };
        if !room.believes(node, holding, beat_ms) {
            return;
        }
        let place = if holding.is_restoring { Place::Restoring } else { Place::Held };
        let before = std::mem::replace(&mut room.place, place);
        room.beat_ms = beat_ms;
        if before == Place::Unknown {
            (room.record.node, room.record.term) = (node, holding.term);
            self.out.push(Action::Journal(id, room.record.clone()));
        }
        if place == Place::Held {
            self.out.push(Action::Progress(id, holding.tick, holding.data));
        }
        if place == Place::Held && before != Place::Held {
            view.seating.audience(id).iter().for_each(|conn| self.passes.owe(*conn));
            if room.unplaced_seconds.take().is_none() {
                self.out.push(Action::Note(LOBBY, Note::News(News::Moved { area: id })));
            }
            self.repeat_post(id);
        }
    }

    /// Gives the order that the room's place calls for.
    fn tend(&mut self, id: AreaId, view: &View) {
        let Some((room, area)) = self.rooms.get_mut(&id).zip(view.areas.get(&id)) else { return };
        let (census, node) = (&mut self.census, room.record.node);
        match room.place {
            Place::Chosen | Place::StruckOut | Place::Collected { .. } | Place::Gone => {}
            Place::Unknown if !census.is_sure => {}
            Place::Ended => self.out.push(Action::Say(Said::Collect(id))),
            Place::Restoring if !census.is_dead(node) => {}
            Place::Held if !census.is_dead(node) => {
                // A persistent room need not wait for another node, since the lobby has all of it.
                let has_somewhere_to_go = room.is_persistent || census.least_loaded().is_some();
                let may_move = census.get(node).is_some_and(|beat| beat.draining) && has_somewhere_to_go;
                let voiding = room.record.voiding.clone().map(|(why, _)| ToNode::Void { area: id, why });
                if let Some(order) = voiding.or(may_move.then_some(ToNode::HandOver(id))) {
                    self.send(node, order);
                }
                self.repeat_post(id);
            }
            Place::Asked if census.takes_rooms(node) => {
                let (beat_ms, term) = (census.get(node).map_or(0, |beat| beat.beat_ms), room.record.term);
                let order = if room.is_persistent {
                    let (span, files) = (Box::new(area.span.clone()), area.files().cloned());
                    ToNode::TakeWorld { span, files, term, head: room.record.head, beat_ms }
                } else {
                    let spec = area.span.checkpoint.spec.clone();
                    let current = view.data.iter().find(|data| data.offer.mode.name == spec.mode);
                    let data = current.map_or(area.span.checkpoint.data, |data| data.version);
                    ToNode::Take { area: id, spec, data, term, beat_ms }
                };
                self.send(node, order);
            }
            // It may have taken the room just as NATS or the lobby went away.
            Place::Asked if census.get(node).is_none() && !census.is_sure => {}
            place => {
                let Some(next) = census.least_loaded() else { return };
                if matches!(place, Place::Restoring | Place::Held) {
                    if room.strike(area.progress().0, view.tick_rate) {
                        room.place = Place::StruckOut;
                        let why = format!("{STRIKES_MAX} nodes in a row have died holding it");
                        return self.out.push(Action::GiveUp(id, why));
                    }
                    tracing::warn!("node {node:016x} is silent, so room {id} goes to node {next:016x}");
                }
                census.burden(next);
                room.give_to(next, view.unix_ms);
                self.out.push(Action::Hold(id, Pending::Ask(room.record.term)));
                self.save(id);
            }
        }
    }

    fn take_collected(&mut self, id: AreaId, replay: Option<Vec<u8>>) {
        let Some(room) = self.rooms.get_mut(&id).filter(|room| room.place == Place::Ended) else { return };
        // NATS has lost the end. Its node writes that again, or takes the room up anew.
        let Some(replay) = replay else { return room.place = Place::Asked };
        let ending = Summary::decode(&replay).ok().map(|summary| summary.ending);
        if let Some(Ending::Voided(why)) = &ending {
            tracing::error!("match {id} is voided: {why}");
        }
        room.place = Place::Collected { voided: matches!(ending, Some(Ending::Voided(_))) };
        self.out.push(Action::KeepReplay(id, ending, replay));
    }
}
