//! A room node's part: taking rooms, giving them up, and saying which it holds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pulsegate_wire::protocol::{AccountId, AreaId, Header, LOBBY, Refusal, decode};
use pulsegate_world::journal::{LogSpan, Placement, Summary};
use pulsegate_world::world::{GameData, Lifetime, News, Note, Told};

use super::actions::Source;
use super::hosted::{Chain, Hosted, Stage};
use super::postbox::{Outbound, answered_by};
use super::visitors::{Visitors, not_here};
use super::{Action, Home, Part, Pending, View};
use crate::cluster::{Admission, Found, Heard, Heartbeat, Holding, LEASE_MS, NodeId, Post, Said, ToLobby, ToNode};
use crate::host::area::{Area, AreaState};
use crate::host::effects::Posted;

const BEATS_PER_SECOND: u32 = 2;
/// With the time that an append takes, this keeps what a dead node loses under a second.
const APPENDS_PER_SECOND: u32 = 2;
/// A room whose last ticks its log has not taken by then plays on where it is.
const HAND_OVER_SECONDS_MAX: u32 = 3;

pub struct Hosting {
    node: NodeId,
    rooms: BTreeMap<AreaId, Hosted>,
    /// The rooms that have ended in this step, each with its summary if it leaves a replay.
    endings: BTreeMap<AreaId, Option<Summary>>,
    visitors: Visitors,
    /// The modes whose data has come from the lobby. For the others, this node's own stands in.
    supplied: BTreeSet<String>,
    /// Counts on from a random number.
    last_batch: u64,
    out: Vec<Action>,
}

impl Part for Hosting {
    fn has_lobby(&self) -> bool {
        false
    }

    fn recover(&mut self, last: &LogSpan, placement: Option<Placement>) -> Home {
        // The lobby has all of it that anyone was promised, and gives it out anew.
        if last.checkpoint.lifetime == Lifetime::Persistent {
            return Home::Nowhere;
        }
        let (area, term) = (last.area(), placement.map_or(0, |placement| placement.term));
        self.host(area, Hosted::new(term, None));
        self.say(Said::Resume { area, term });
        Home::Here
    }

    fn takes_effect(&mut self, Posted(from, sequence, effect): &Posted) -> bool {
        self.hold(*from, Outbound::Effect(*sequence, effect.clone()));
        true
    }

    fn takes_note(&mut self, to: AreaId, note: &Note) -> bool {
        let Some(sequence) = answered_by(note).filter(|_| to == LOBBY) else { return false };
        if let Some((&id, _)) = self.rooms.iter().find(|(_, room)| room.postbox.owes(sequence)) {
            self.hold(id, Outbound::Answer(note.clone()));
        }
        true
    }

    fn takes_confirmation(&mut self, told: &Told) -> bool {
        if let Ok(header) = decode::<Header>(&told.envelope) {
            self.hold(header.area, Outbound::Confirmation(told.clone()));
        }
        true
    }

    fn takes_span(&mut self, finished: &LogSpan) -> bool {
        self.rooms.entry(finished.area()).and_modify(|room| room.finish(finished));
        true
    }

    fn takes_ending(&mut self, area: &Area, summary: Option<&Summary>) -> bool {
        let id = area.span.area();
        self.endings.insert(id, summary.cloned());
        self.out.push(Action::Unload(id));
        true
    }

    fn froze(&mut self, id: AreaId, why: &str) {
        self.say(Said::ToLobby(ToLobby::Froze { area: id, why: why.into() }));
        self.let_go(id, false);
    }

    fn synced(&mut self, id: AreaId, pending: Pending, view: &View) {
        if let (Some(room), Pending::Send(outbound)) = (self.rooms.get_mut(&id), pending) {
            room.hold_until_logged(view.step, outbound);
        }
    }

    fn link_opened(&mut self, account: AccountId) {
        self.out.push(self.visitors.receive(account));
    }

    fn link_closed(&mut self, account: AccountId) {
        self.out.push(Action::Unassign(account));
    }

    fn hear(&mut self, heard: Heard, view: &View) {
        match heard {
            Heard::FromLobby(message) => self.take_from_lobby(message, view),
            Heard::NewLobby(advertisement) => {
                for id in self.rooms.keys().copied().collect::<Vec<_>>() {
                    tracing::warn!("room {id} is dropped, as the cluster has another lobby now");
                    self.let_go(id, true);
                }
                self.say(Said::Joined(advertisement));
            }
            Heard::Data(theirs) => {
                self.supplied.extend(theirs.iter().map(|data| data.offer.mode.name.clone()));
                let newest = |ours: &Arc<GameData>| {
                    theirs.iter().find(|data| data.offer.mode.name == ours.offer.mode.name).unwrap_or(ours).clone()
                };
                self.out.push(Action::OfferData(view.data.iter().map(newest).collect()));
            }
            Heard::Claimed { area, term, sequence, found } => {
                self.host(area, Hosted::new(term, None)).sequence = sequence;
                self.out.push(match found {
                    Found::Nothing(spec, data) => Action::Open(area, spec, data),
                    Found::Play(history, data) => Action::Restore(term, history, Source::Loaded(data)),
                });
            }
            Heard::Logged { area, step, sequence } => {
                self.rooms.entry(area).and_modify(|room| room.sequence = sequence);
                self.take_logged(area, step, view);
            }
            Heard::Fenced(id) => self.take_fenced(id),
            Heard::Sealed(id) => {
                match self.rooms.get_mut(&id).filter(|room| matches!(room.stage, Stage::Ending | Stage::Ended)) {
                    Some(room) => room.stage = Stage::Ended,
                    None => self.let_go(id, false),
                }
                self.visitors.dismiss(id, &mut self.out);
                self.say(Said::ToLobby(ToLobby::Ended(id)));
            }
            Heard::Census(_) | Heard::FromNode(..) | Heard::Collected(..) => {}
        }
    }

    fn end_step(&mut self, view: &View) {
        let mut endings = std::mem::take(&mut self.endings);
        for (&id, room) in &mut self.rooms {
            let Some(area) = view.areas.get(&id).filter(|_| !matches!(room.stage, Stage::Ending | Stage::Ended)) else {
                continue;
            };
            let (mut say, ending) = (|said| self.out.push(Action::Say(said)), endings.remove(&id));
            if ending.is_some() && room.chain.is_some() {
                room.stage = Stage::Ended;
                continue;
            } else if ending.is_some() {
                // Since a closed room's last hash comes after its last tick.
                room.cut_anew();
            } else if room.stage == Stage::Arriving {
                room.stage = Stage::Running;
                say(holds(id, room, view));
            }
            // Rooms take turns, so that each step appends for a few of them.
            let is_its_turn = (view.step + u64::from(id)).is_multiple_of((view.tick_rate / APPENDS_PER_SECOND).into());
            if room.is_due || is_its_turn || ending.is_some() {
                self.last_batch = self.last_batch.wrapping_add(1);
                room.append(area, self.last_batch, view).into_iter().for_each(&mut say);
            }
            let longest = u64::from(HAND_OVER_SECONDS_MAX * view.tick_rate);
            if let Some(summary) = ending {
                room.stage = Stage::Ending;
                say(Said::End(id, summary));
            } else if matches!(room.stage, Stage::Leaving(since) if view.step >= since + longest) {
                room.stage = Stage::Running;
                self.out.push(Action::RunOn(id));
            }
        }
        if view.step.is_multiple_of((view.tick_rate / BEATS_PER_SECOND).into()) {
            self.beat(view);
        }
    }

    fn actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.out)
    }

    fn admit(&mut self, admission: &Admission, view: &View) -> Result<(), Refusal> {
        view.areas.get(&admission.area).filter(|area| area.is_open()).ok_or_else(not_here)?;
        self.visitors.admit(admission)
    }

    fn awaits(&self, id: AreaId, term: u64) -> bool {
        self.rooms.get(&id).is_some_and(|room| room.term == term)
    }

    fn is_busy(&self) -> bool {
        !self.rooms.is_empty()
    }
}

fn holding(id: AreaId, room: &Hosted, view: &View) -> Holding {
    let (tick, data) = view.areas.get(&id).map(Area::progress).unwrap_or_default();
    let is_restoring = !view.areas.contains_key(&id);
    Holding { area: id, term: room.term, sequence: room.sequence, is_restoring, tick, data }
}

fn holds(id: AreaId, room: &Hosted, view: &View) -> Said {
    Said::ToLobby(ToLobby::Holds { holding: holding(id, room, view), beat_ms: view.unix_ms })
}

impl Hosting {
    pub fn new(node: NodeId, random: u64) -> Self {
        let (rooms, endings, visitors, supplied, out) = Default::default();
        Self { node, rooms, endings, visitors, supplied, last_batch: random, out }
    }

    fn say(&mut self, said: Said) {
        self.out.push(Action::Say(said));
    }

    fn hold(&mut self, id: AreaId, outbound: Outbound) {
        self.out.extend(self.rooms.contains_key(&id).then(|| Action::Hold(id, Pending::Send(outbound))));
    }

    fn host(&mut self, id: AreaId, room: Hosted) -> &mut Hosted {
        self.out.push(Action::Journal(id, Placement { term: room.term, ..Placement::default() }));
        self.rooms.entry(id).insert_entry(room).into_mut()
    }

    fn take_from_lobby(&mut self, message: ToNode, view: &View) {
        match message {
            ToNode::Take { area, spec, data, term, beat_ms } => {
                if self.makes_way_for(area, term, beat_ms, view) {
                    self.say(Said::Claim { area, spec, data, term });
                }
            }
            ToNode::TakeWorld { span, files, term, head, beat_ms } => {
                // A world follows edits, so it would take up this node's own data. The lobby asks again.
                let mode = &span.checkpoint.spec.mode;
                let stands_in =
                    !self.supplied.contains(mode) && view.data.iter().any(|data| data.offer.mode.name == *mode);
                if !stands_in && self.makes_way_for(span.area(), term, beat_ms, view) {
                    self.host(span.area(), Hosted::new(term, Some(Chain::after(head))));
                    self.out.push(Action::Restore(term, vec![*span], Source::Files(files)));
                }
            }
            ToNode::Kept { area, batch } => {
                if let Some(step) = self.rooms.get_mut(&area).and_then(|room| room.chain.as_mut()?.kept(batch)) {
                    self.take_logged(area, step, view);
                }
            }
            ToNode::Refused { area, batch } => {
                if self.rooms.get(&area).and_then(|room| room.chain.as_ref()).is_some_and(|it| it.awaits(batch)) {
                    self.take_fenced(area);
                }
            }
            ToNode::HandOver(id) => {
                let can_stop = |area: &Area| area.stage == AreaState::Running;
                if let Some(room) = self.rooms.get_mut(&id).filter(|_| view.areas.get(&id).is_some_and(can_stop)) {
                    (room.stage, room.is_due) = (Stage::Leaving(view.step), true);
                    self.out.push(Action::Halt(id));
                }
            }
            // Also one that has closed: the lobby takes nothing more from it.
            ToNode::Void { area, why } => {
                self.out.extend(view.areas.get(&area).filter(|it| it.is_loaded()).map(|_| Action::GiveUp(area, why)));
            }
            ToNode::AccountDeleted(account) => {
                let worlds = self.rooms.iter().filter(|(_, room)| room.chain.is_some());
                self.out.extend(worlds.map(|(id, _)| Action::Note(*id, Note::News(News::AccountDeleted(account)))));
            }
            ToNode::Spectators(spectators) => self.visitors.set_spectators(spectators, &mut self.out),
            ToNode::Drop(id) => self.let_go(id, true),
            ToNode::Post(id, post) if view.areas.contains_key(&id) => self.take_post(id, post),
            ToNode::Post(..) => {}
        }
    }

    /// Whether an order to take a room is to be followed. What it holds from an earlier term may have gone on elsewhere.
    fn makes_way_for(&mut self, id: AreaId, term: u64, beat_ms: u64, view: &View) -> bool {
        if let Some(room) = self.rooms.get(&id).filter(|room| room.term >= term) {
            self.say(holds(id, room, view));
            return false;
        }
        let takes = !view.is_draining && view.unix_ms.abs_diff(beat_ms) < LEASE_MS;
        if takes {
            self.let_go(id, false);
        }
        takes
    }

    fn take_post(&mut self, id: AreaId, post: Post) {
        let Some(room) = self.rooms.get_mut(&id) else { return };
        match post {
            Post::Answer(note) => self.out.extend(room.postbox.settle(&note).then(|| Action::Note(id, note))),
            Post::Effects(effects) => {
                let (new, answers) = room.postbox.receive(effects);
                answers.into_iter().for_each(|note| self.say(Said::ToLobby(ToLobby::Post(id, Post::Answer(note)))));
                self.out.extend(new.into_iter().map(|(sequence, effect)| Action::Deliver(id, sequence, effect)));
            }
        }
    }

    fn take_logged(&mut self, id: AreaId, step: u64, view: &View) {
        let Some(room) = self.rooms.get_mut(&id) else { return };
        for outbound in room.release(step) {
            self.out.push(match outbound {
                Outbound::Confirmation(told) => Action::Confirm(told),
                outbound => Action::Say(Said::ToLobby(ToLobby::Post(id, room.postbox.put(outbound)))),
            });
        }
        if matches!(room.stage, Stage::Leaving(since) if step > since) {
            tracing::info!("room {id} is handed over at tick {}", holding(id, room, view).tick);
            let released = ToLobby::Released { area: id, sequence: room.sequence, term: room.term };
            self.let_go(id, false);
            self.say(Said::ToLobby(released));
        }
    }

    fn take_fenced(&mut self, id: AreaId) {
        tracing::warn!("room {id} is dropped, as another node has adopted it");
        self.let_go(id, false);
    }

    /// Forgets a room, and all that it had yet to send.
    fn let_go(&mut self, id: AreaId, purge: bool) {
        if let Some(room) = self.rooms.remove(&id) {
            self.endings.remove(&id);
            self.visitors.dismiss(id, &mut self.out);
            self.out.push(Action::Remove(id));
            self.say(Said::Forget { area: id, purge: purge && room.chain.is_none() });
        }
    }

    /// From the tick's thread, so that a node whose ticks have stopped counts as dead.
    fn beat(&mut self, view: &View) {
        for (&id, room) in &self.rooms {
            let unanswered = room.postbox.unanswered().map(|post| ToLobby::Post(id, post));
            let word = if room.stage == Stage::Ended { Some(ToLobby::Ended(id)) } else { unanswered };
            self.out.extend(word.map(|word| Action::Say(Said::ToLobby(word))));
        }
        let rooms = self.rooms.iter().map(|(id, room)| holding(*id, room, view)).collect();
        let (node, beat_ms, draining) = (self.node, view.unix_ms, view.is_draining);
        self.out.push(Action::Beat(Heartbeat { node, beat_ms, draining, rooms, ..Heartbeat::default() }));
    }
}
