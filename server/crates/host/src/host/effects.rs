//! Carries out what leaves a shard. Any effect may come again after a recovery, so each is safe to repeat.

use std::sync::Arc;

use pulsegate_base::stream::Sends;
use pulsegate_store::store::StoreError;
use pulsegate_wire::protocol::{AreaId, LOBBY, Refusal};
use pulsegate_world::journal::{Checkpoint, LogSpan};
use pulsegate_world::world::{Effect, GameData, News, Note, Output, RoomMessage, Spec};
use rand::RngExt;
use serde_bytes::ByteBuf;

use super::Host;
use super::area::{Area, AreaState};
use super::durability::Held;
use super::jobs::Outcome;
use super::worker::ShardCommand;

/// More than the lobby opens, since closed rooms linger while a disk is full.
const AREAS_MAX: usize = 8192;

/// An effect with its sender and sequence number.
#[derive(Clone)]
pub struct Posted(pub AreaId, pub u64, pub Effect);

impl Host {
    pub(super) fn take_output(&mut self, output: Output, sends: &mut Sends) {
        let Output { told, confirmations, effects, heard, seats, parted, closed, refusals } = output;
        told.iter().for_each(|told| self.links.tell(told, sends));
        for told in confirmations {
            if !self.part.takes_confirmation(&told) {
                self.hold(Held::Confirmation(told));
            }
        }
        refusals.into_iter().for_each(|code| self.counts.refused(code));
        parted.into_iter().for_each(|(account, area)| self.leave(account, area));
        heard.into_iter().for_each(|(from, sequence)| self.note(from, Note::Answered { sequence }));
        for (id, answered) in closed {
            if let Some(area) = self.areas.get_mut(&id).filter(|area| area.is_loaded()) {
                area.stage = AreaState::Closed { answered };
            }
        }
        seats.into_iter().for_each(|change| self.follow_seat(change));
        effects.into_iter().for_each(|(from, sequence, effect)| self.carry_out(Posted(from, sequence, effect)));
    }

    pub(super) fn carry_out(&mut self, posted: Posted) {
        if let Posted(from, _, Effect::Save(_)) = posted {
            if let Some(area) = self.areas.get_mut(&from).filter(|area| !area.has_result) {
                area.has_result = true;
                area.is_deserted = self.seating.roster(from).is_empty() && !area.people.is_empty();
            }
        } else if let Posted(from, _, Effect::Write(_)) = posted {
            self.note(from, Note::Wrote);
        }
        if self.part.takes_effect(&posted) {
            return;
        }
        match posted {
            Posted(from, sequence, Effect::Open { area, spec }) => {
                self.note(from, Note::Answered { sequence });
                if area >= self.next_area {
                    self.next_area = area + 1;
                    self.open_room(area, spec);
                }
            }
            Posted(from, sequence, Effect::Send { to, message }) => {
                let roster = match (from, &message) {
                    (LOBBY, RoomMessage::Roster(people)) => Some(people.clone()),
                    _ => None,
                };
                if self.deliver(from, sequence, to, message) {
                    roster.into_iter().for_each(|people| self.follow_roster(to, &people));
                }
            }
            Posted(_, _, Effect::Ask { writes: false, .. }) => self.store(posted),
            Posted(from, sequence, Effect::Ask { .. }) if self.durability.problem.is_some() => {
                self.note(from, Note::Replied { sequence, reply: Err(cannot_confirm()) });
            }
            Posted(_, _, Effect::Save(_) | Effect::Ask { .. } | Effect::Write(_)) => self.hold(Held::Effect(posted)),
        }
    }

    /// False if the area takes no more items.
    pub(super) fn deliver(&mut self, from: AreaId, sequence: u64, to: AreaId, message: RoomMessage) -> bool {
        let takes_items = self.areas.get(&to).is_some_and(Area::takes_items);
        if takes_items {
            self.note(to, Note::RoomMessage { from, sequence, message });
        } else if !message.moves_payload() {
            // A payload stays with its sender until the frozen lobby runs again.
            self.note(from, Note::Answered { sequence });
        }
        takes_items
    }

    pub(super) fn open_room(&mut self, id: AreaId, spec: Spec) {
        match self.current(&spec.mode).filter(|_| self.areas.len() < AREAS_MAX) {
            Some((_, data)) => self.open_room_with(id, spec, data),
            None => self.tell_lobby(News::Gone { area: id, voided: Some("The server cannot open this match.".into()) }),
        }
    }

    pub(super) fn open_room_with(&mut self, id: AreaId, spec: Spec, data: Arc<GameData>) {
        let mode = self.modes.get(&spec.mode).expect("its data has been loaded");
        let opening = LogSpan::new(Checkpoint::opening(id, spec, mode, &data, self.tick_rate, self.random.random()));
        self.durability.journal.span(&opening, Some(&data.files));
        let home = self.part.open(&opening);
        self.settle(home, opening, data);
    }

    /// Has an area's shard load it from its checkpoint, which must have no ticks after it. Its players and
    /// spectators enter it anew.
    pub(super) fn load(&mut self, id: AreaId) {
        let Some(area) = self.areas.get_mut(&id) else { return };
        let (state, data) = (area.span.checkpoint.state.clone(), area.data.clone().expect("not frozen"));
        self.shard_pool.turn(area.shard).commands.push(ShardCommand::Load { area: id, state, data });
        for conn in self.seating.audience(id).to_vec() {
            self.enter_again(conn);
        }
    }

    pub(super) fn store(&mut self, posted: Posted) {
        let (job, game, now) = (posted.clone(), self.meta_game(), self.now());
        let failure = StoreError::Failed("it is too busy, or has met a bug".into());
        self.job_queue.store(Outcome::Stored(posted, Err(failure)), move |store| {
            let outcome = match &job {
                Posted(_, _, Effect::Save(result)) => game.save_result(store, now, result).map(|_| Ok(ByteBuf::new())),
                Posted(from, sequence, Effect::Write(write)) => game.take_write(store, now, (*from, *sequence), write),
                Posted(from, sequence, Effect::Ask { question, writes }) => {
                    game.answer(store, now, (*from, *sequence), question, *writes)
                }
                _ => unreachable!("only results, writes and questions go to the store"),
            };
            Outcome::Stored(job.clone(), outcome)
        });
    }

    pub(super) fn take_stored(&mut self, posted: Posted, outcome: Result<Result<ByteBuf, Refusal>, StoreError>) {
        match (posted, outcome) {
            (Posted(from, sequence, Effect::Save(result)), Ok(_)) => {
                self.counts.results += 1;
                self.durability.late_results.remove(&from);
                self.note(from, Note::Answered { sequence });
                self.tell_lobby(News::Saved(result));
            }
            (posted @ Posted(from, _, Effect::Save(_)), Err(_)) => {
                self.durability.late_results.insert(from);
                self.durability.unstored.push(posted);
            }
            (posted @ Posted(_, _, Effect::Write(_)), Err(_)) => self.durability.unstored.push(posted),
            (Posted(from, sequence, _), reply) => {
                self.note(from, Note::Replied { sequence, reply: reply.map_err(Refusal::from).flatten() });
            }
        }
    }
}

pub(super) fn cannot_confirm() -> Refusal {
    Refusal::new(Refusal::UNAVAILABLE, "The server cannot save anything right now. Try again shortly.")
}
