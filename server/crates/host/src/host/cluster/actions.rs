//! What a part can have its host do, and the host's calls that concern a cluster.

use std::sync::Arc;

use pulsegate_base::stream::{Conn, Outgoing, Sends};
use pulsegate_data::Files;
use pulsegate_wire::protocol::login::Goodbye;
use pulsegate_wire::protocol::{AccountId, AreaId, LOBBY, Refusal};
use pulsegate_world::journal::{Checkpoint, Ending, LogSpan, Placement};
use pulsegate_world::offline::{Unrunnable, catching};
use pulsegate_world::world::{Effect, GameData, Lifetime, Note, Person, RoomMessage, Spec, Told};

use super::{Home, Part, Pending, View};
use crate::cluster::{Admission, Heard, Heartbeat, Piece, Said};
use crate::host::Host;
use crate::host::area::{Area, AreaState};
use crate::host::durability::Held;
use crate::host::effects::Posted;
use crate::host::jobs::Outcome;
use crate::host::restoring::{Restored, Restorer};
use crate::host::worker::ShardCommand;

/// With the lease before it, this keeps a player who does not come back from holding up the others for 15 seconds.
const PAUSE_SECONDS_MAX: u32 = 5;

pub enum Action {
    Say(Said),
    Hold(AreaId, Pending),
    Journal(AreaId, Placement),
    Note(AreaId, Note),
    Tell(Conn, Vec<u8>),
    GiveUp(AreaId, String),

    // The lobby.
    CarryOut(Posted),
    /// The roster of a room that is away.
    Seat(AreaId, Vec<Person>),
    /// Its tick, and the version of its game data.
    Progress(AreaId, u32, u64),
    /// Adds to the lobby's copy of a persistent room.
    Copy(AreaId, Vec<Piece>, Option<Files>),
    /// With its reason, and the words for its players.
    Void(AreaId, &'static str, &'static str),
    KeepReplay(AreaId, Option<Ending>, Vec<u8>),
    RemoveFinished(AreaId),
    RemoveVoided(AreaId, Option<String>),

    // A room node.
    Open(AreaId, Spec, Arc<GameData>),
    /// Runs a room up to its last tick under this term, off the tick: a dead node's rooms come all at once.
    Restore(u64, Vec<LogSpan>, Source),
    /// A message from the lobby.
    Deliver(AreaId, u64, Effect),
    Confirm(Told),
    OfferData(Vec<Arc<GameData>>),
    /// The host adds its load and its problem.
    Beat(Heartbeat),
    /// Stops the room at a checkpoint, from which any build can go on.
    Halt(AreaId),
    RunOn(AreaId),
    /// The room has ended. The area stays, so that a restart ends it again.
    Unload(AreaId),
    Remove(AreaId),
    Spectate(AccountId, AreaId),
    Assign(AccountId, AreaId),
    Unassign(AccountId),
    Dismiss(AccountId, Goodbye),
}

/// The game data of a room that is to be restored.
pub enum Source {
    Loaded(Option<Arc<GameData>>),
    Files(Option<Files>),
}

/// What has come of [`Action::Restore`].
pub struct Adopted {
    term: u64,
    last: LogSpan,
    files: Option<Files>,
    restored: Result<Restored, Unrunnable>,
}

impl Host {
    /// Acts on one thing from the connection, between steps. What that means for clients is added to `sends`.
    pub fn hear(&mut self, heard: Heard, sends: &mut Sends) {
        self.obey_part(sends);
        self.with_part(|part, view| part.hear(heard, view));
        self.obey_part(sends);
    }

    /// What the connection is to do, in order.
    pub fn said(&mut self) -> impl Iterator<Item = Said> {
        self.said.drain(..)
    }

    /// Sends the account's next link to the room of its pass.
    pub fn admit(&mut self, admission: &Admission) -> Result<(), Refusal> {
        self.with_part(|part, view| part.admit(admission, view))
    }

    pub(in crate::host) fn with_part<T>(&mut self, call: impl FnOnce(&mut dyn Part, &View) -> T) -> T {
        let Self { part, areas, seating, links, data, steps, unix_ms, tick_rate, counts, .. } = self;
        let (step, unix_ms, tick_rate, is_draining) = (*steps, *unix_ms, *tick_rate, counts.draining);
        call(&mut **part, &View { step, unix_ms, tick_rate, is_draining, areas, seating, links, data })
    }

    /// Adds an area that is at its checkpoint, or that is to run on another machine.
    pub(in crate::host) fn settle(&mut self, home: Home, span: LogSpan, data: Arc<GameData>) {
        let id = span.area();
        if home == Home::Away {
            self.areas.insert(id, Area::away(span, Some(data.files.clone())));
        } else {
            self.areas.insert(id, Area::new(self.shard_pool.place(id), AreaState::Running, span, Some(data)));
            self.load(id);
        }
    }

    /// One action can lead to more.
    pub(in crate::host) fn obey_part(&mut self, sends: &mut Sends) {
        while let actions = self.part.actions()
            && !actions.is_empty()
        {
            actions.into_iter().for_each(|action| self.act(action, sends));
        }
    }

    fn act(&mut self, action: Action, sends: &mut Sends) {
        match action {
            Action::Say(said) => self.said.push(said),
            Action::Hold(id, pending) => self.hold(Held::Cluster(id, pending)),
            Action::Journal(id, placement) => {
                self.areas.entry(id).and_modify(|area| area.has_result |= placement.has_result);
                self.durability.journal.placed(id, placement);
                self.durability.has_play = true;
            }
            Action::Note(id, note) => self.note(id, note),
            Action::Tell(conn, envelope) => sends.push(conn, Outgoing::Message(&envelope)),
            Action::GiveUp(id, why) => self.give_up(id, &why, sends),

            Action::CarryOut(posted) => self.carry_out(posted),
            Action::Seat(id, people) => {
                let Some(area) = self.areas.get_mut(&id) else { return };
                people.iter().for_each(|person| area.remember(person));
                self.seating.seat_unseen(id, &people);
                self.follow_roster(id, &people);
            }
            Action::Progress(id, reached, version) => {
                if let Some(Area { stage: AreaState::Away { tick, data, .. }, .. }) = self.areas.get_mut(&id) {
                    (*tick, *data) = (reached, version);
                }
            }
            Action::Copy(id, pieces, files) => self.copy(id, pieces, files),
            Action::Void(id, why, told) => _ = self.void_telling(id, why, told, sends),
            Action::KeepReplay(id, ending, replay) => self.job_queue.archive(move |archive| {
                Outcome::Sealed(id, ending.map_or(Ok(()), |ending| archive.keep(id, &ending, &replay)))
            }),
            Action::RemoveFinished(id) => self.remove_finished(id, sends),
            Action::RemoveVoided(id, told) => self.remove_voided(id, told.as_deref(), sends),

            Action::Open(id, spec, data) => {
                self.open_room_with(id, spec, data);
                self.welcome(id);
            }
            Action::Restore(term, history, source) => self.restore(term, history, source),
            Action::Deliver(id, sequence, Effect::Send { message, .. }) => {
                // Here a link is for the room of its pass, whatever other rooms have yet to hear.
                if let RoomMessage::Roster(people) = &message {
                    self.seating.set_roster(id, people.clone());
                }
                self.deliver(LOBBY, sequence, id, message);
            }
            Action::Deliver(..) => {}
            Action::Confirm(told) => self.links.tell(&told, sends),
            Action::OfferData(data) => self.offer_data(data),
            Action::Beat(beat) => {
                let bots: usize = self.shard_pool.reports().map(|report| report.bots).sum();
                let load = (beat.rooms.len() + self.links.count() + bots) as u32;
                let (shards, problem) = (self.shard_pool.len() as u32, self.problems().into_iter().next());
                self.said.push(Said::Beat(Heartbeat { load, shards, problem, ..beat }));
            }
            Action::Halt(id) => {
                let Some(area) = self.areas.get_mut(&id) else { return };
                area.stage = AreaState::Leaving;
                self.shard_pool.turn(area.shard).checkpoints.push((id, None));
            }
            Action::RunOn(id) => {
                let leaving = self.areas.get_mut(&id).filter(|area| area.stage == AreaState::Leaving);
                leaving.into_iter().for_each(|area| area.stage = AreaState::Running);
            }
            Action::Unload(id) => {
                let Some(area) = self.areas.get_mut(&id) else { return };
                area.stage = AreaState::Sealing;
                self.shard_pool.turn(area.shard).commands.push(ShardCommand::Unload(id));
            }
            Action::Remove(id) => {
                for conn in self.seating.audience(id).to_vec() {
                    self.detach(conn);
                }
                if !self.areas.contains_key(&id) {
                    // It was being restored, and the journal has its term.
                    self.durability.journal.gone(id);
                }
                self.remove(id);
                self.durability.forget(id);
            }
            Action::Spectate(account, id) => {
                if let Some(&conn) = self.links.by_account.get(&account) {
                    self.attach(conn, id, None);
                }
            }
            Action::Assign(account, id) => {
                self.seating.assign(account, id);
                self.seat_link(account);
            }
            Action::Unassign(account) => {
                self.seating.room_of(account).into_iter().for_each(|id| self.seating.unassign(account, id));
            }
            Action::Dismiss(account, goodbye) => _ = self.dismiss(account, goodbye, sends),
        }
    }

    fn copy(&mut self, id: AreaId, pieces: Vec<Piece>, new_files: Option<Files>) {
        let Some(area) = self.areas.get_mut(&id) else { return };
        if let (AreaState::Away { files, .. }, Some(new_files)) = (&mut area.stage, new_files) {
            *files = Some(new_files);
        }
        // Only the last span is known to run on these files.
        let last_span = pieces.iter().rposition(Piece::is_span);
        for (index, piece) in pieces.into_iter().enumerate() {
            match piece {
                Piece::LogSpan(span) => {
                    area.span = *span;
                    self.durability.journal.span(&area.span, area.files().filter(|_| Some(index) == last_span));
                    self.durability.unsynced_checkpoint = Some(self.steps + 1);
                }
                Piece::Ticks(ticks) => {
                    area.span.extend(&ticks);
                    self.durability.journal.ticks(id, &ticks);
                }
            }
        }
    }

    fn restore(&mut self, term: u64, mut history: Vec<LogSpan>, source: Source) {
        let (modes, current) = (self.modes.clone(), self.data.clone());
        self.job_queue.archive(move |_| {
            let Checkpoint { spec, tick_rate, data: version, .. } = &history.last().expect("a span").checkpoint;
            // Setting up every mode would take longer than all the rest of a move.
            let modes = modes.only(&spec.mode);
            let data = match source {
                Source::Loaded(data) => data,
                Source::Files(files) => {
                    let is_it = |data: &&Arc<GameData>| data.version == *version && data.offer.mode.name == spec.mode;
                    let load = || catching(|| modes.get(&spec.mode)?.load(&files?, *tick_rate).ok()).ok().flatten();
                    current.iter().find(is_it).cloned().or_else(load)
                }
            };
            let mut data_of = |checkpoint: &Checkpoint| {
                data.clone().filter(|data| data.version == checkpoint.data).ok_or(Unrunnable::NoData)
            };
            let restored = Restorer::new(&modes, current).restore(&history, &mut data_of);
            let (last, files) = (history.pop().expect("a span"), data.map(|data| data.files.clone()));
            Outcome::Adopted(Box::new(Adopted { term, last, files, restored }))
        });
    }

    pub(in crate::host) fn take_adopted(&mut self, adopted: Adopted, sends: &mut Sends) {
        let Adopted { term, last, files, restored } = adopted;
        let id = last.area();
        if !self.part.awaits(id, term) || self.areas.contains_key(&id) {
            return;
        }
        match restored {
            Ok(restored) => {
                tracing::info!("room {id} is adopted at tick {}", restored.checkpoint.tick);
                let people = self.adopt(restored, PAUSE_SECONDS_MAX, None).people;
                self.seating.set_roster(id, people);
                let area = &self.areas[&id];
                self.durability.journal.span(&area.span, area.files());
                self.welcome(id);
                if last.checkpoint.lifetime == Lifetime::Persistent {
                    self.offer_to_running_rooms();
                }
            }
            Err(why) => {
                let frozen = AreaState::Frozen { reason: why.to_string(), files };
                self.areas.insert(id, Area::new(self.shard_pool.place(id), frozen, last, None));
                self.give_up(id, &why.to_string(), sends);
            }
        }
    }

    fn welcome(&mut self, id: AreaId) {
        self.next_area = self.next_area.max(id.saturating_add(1));
        self.note(id, self.restored_note());
    }
}
