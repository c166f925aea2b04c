//! How an area leaves the host: put away with its replay, voided, or frozen.

use pulsegate_base::stream::Sends;
use pulsegate_wire::protocol::matches::Parting;
use pulsegate_wire::protocol::{AreaId, LOBBY};
use pulsegate_world::journal::{Ending, Summary};
use pulsegate_world::world::{Lifetime, News};

use super::Host;
use super::area::{Area, AreaState};
use super::durability::Held;
use super::jobs::Outcome;
use super::worker::ShardCommand;

/// A match that was left sooner than this leaves no replay.
const WORTH_KEEPING_SECONDS: u32 = 3;
const VOIDED: &str = "The server could not go on with this match. It counts for nobody.";

impl Host {
    /// Journals the hashes that are new. A closed room that has had its last one is ready to be put away.
    pub(super) fn take_hashes(&mut self, hashes: &mut Vec<(AreaId, u32, u64)>) {
        let mut ready = Vec::new();
        hashes.retain(|&(id, tick, hash)| {
            let Some(area) = self.areas.get_mut(&id).filter(|area| area.stage != AreaState::Sealing) else {
                return false;
            };
            if let AreaState::Closed { answered: true } = area.stage {
                ready.push(id);
            }
            let is_new = tick > area.span.hashes.last().map_or(area.span.first_tick(), |(hashed, _)| *hashed);
            area.span.hashes.extend(is_new.then_some((tick, hash)));
            is_new
        });
        if !hashes.is_empty() {
            self.durability.journal.hashes(hashes);
        }
        for id in ready {
            self.areas.entry(id).and_modify(|area| area.stage = AreaState::Sealing);
            self.hold(Held::Seal(id));
        }
    }

    pub(super) fn seal(&mut self, id: AreaId) {
        let Some(area) = self.areas.get(&id) else { return };
        let long_enough = area.span.last_tick() >= WORTH_KEEPING_SECONDS * self.tick_rate;
        let is_kept = area.lifetime() == Lifetime::Match && (area.has_result || long_enough);
        let ending = if area.has_result { Ending::Finished } else { Ending::Abandoned };
        let summary = is_kept.then(|| summary(area, ending));
        if self.part.takes_ending(area, summary.as_ref()) {
            return;
        }
        if let Some(seal) = summary.map(|summary| sealing(area, summary)) {
            self.job_queue.archive(move |archive| Outcome::Sealed(id, seal(archive)));
        } else {
            self.job_queue.archive(move |archive| Outcome::Sealed(id, archive.discard(id)));
        }
    }

    pub(super) fn take_sealed(&mut self, id: AreaId, written: bool, sends: &mut Sends) {
        match self.areas.get_mut(&id) {
            Some(_) if self.part.takes_sealed(id, written) => {}
            Some(area) if !written => area.stage = AreaState::Closed { answered: true },
            Some(_) => self.remove_finished(id, sends),
            None => {}
        }
    }

    pub(super) fn remove_finished(&mut self, id: AreaId, sends: &mut Sends) {
        self.carry_spectators_on(id, sends);
        self.send_away(id, Parting::Finished, "The match has ended.", sends);
        self.remove(id);
        self.tell_lobby(News::Gone { area: id, voided: None });
    }

    /// Ends a running match so that it counts for nobody. False if there is none in this area, or it has its result.
    pub fn void(&mut self, id: AreaId, why: &str, sends: &mut Sends) -> bool {
        self.void_telling(id, why, VOIDED, sends)
    }

    /// Like [`Host::void`], with the words for its players.
    pub fn void_telling(&mut self, id: AreaId, why: &str, told: &str, sends: &mut Sends) -> bool {
        let is_undecided = |area: &Area| area.is_open() && area.lifetime() == Lifetime::Match && !area.has_result;
        let found = self.areas.get(&id).is_some_and(is_undecided);
        if found {
            self.void_match(id, why, told, sends);
        }
        found
    }

    /// Voids a match, keeping its replay as the reproduction, or freezes any other area.
    pub(super) fn give_up(&mut self, id: AreaId, why: &str, sends: &mut Sends) {
        const FROZEN: &str = "This world is closed until the operator has mended it. Nothing in it is lost.";
        let Some(area) = self.areas.get_mut(&id) else { return };
        if area.lifetime() == Lifetime::Match {
            self.void_match(id, why, VOIDED, sends);
        } else {
            tracing::error!("area {id} is frozen: {why}");
            area.stage = AreaState::Frozen { reason: why.into(), files: area.files().cloned() };
            area.inbox.clear();
            self.shard_pool.turn(area.shard).commands.push(ShardCommand::Unload(id));
            self.send_away(id, Parting::Voided, FROZEN, sends);
            self.part.froze(id, why);
            if id != LOBBY {
                self.tell_lobby(News::Frozen { area: id, reason: FROZEN.into() });
            }
        }
    }

    fn void_match(&mut self, id: AreaId, why: &str, told: &str, sends: &mut Sends) {
        if self.part.takes_void(id, why, told) {
            return;
        }
        tracing::error!("match {id} is voided: {why}");
        let area = &self.areas[&id];
        let summary = summary(area, Ending::Voided(why.into()));
        if self.part.takes_ending(area, Some(&summary)) {
            self.counts.voided += 1;
            return;
        }
        let seal = sealing(area, summary);
        self.job_queue.archive(move |archive| Outcome::Recorded(seal(archive)));
        self.remove_voided(id, Some(told), sends);
    }

    pub(super) fn remove_voided(&mut self, id: AreaId, told: Option<&str>, sends: &mut Sends) {
        let told = told.unwrap_or(VOIDED);
        self.counts.voided += 1;
        self.send_away(id, Parting::Voided, told, sends);
        self.remove(id);
        self.tell_lobby(News::Gone { area: id, voided: Some(told.into()) });
    }

    pub(super) fn remove(&mut self, id: AreaId) {
        let Some(area) = self.areas.remove(&id) else { return };
        self.seating.close(id);
        self.shard_pool.remove(area.shard, id);
        self.part.removed(id);
        self.durability.journal.gone(id);
        if area.lifetime() != Lifetime::Match {
            self.job_queue.archive(move |archive| Outcome::Recorded(archive.discard_spare(id)));
        }
    }
}

fn summary(area: &Area, ending: Ending) -> Summary {
    let (accounts, private) = (area.people.iter().map(|person| person.account).collect(), area.privacy().cloned());
    Summary { listing: area.listing(&area.people), last_tick: area.span.last_tick(), ending, accounts, private }
}

fn sealing(
    area: &Area,
    summary: Summary,
) -> impl FnOnce(&mut pulsegate_world::journal::Archive) -> std::io::Result<()> + use<> {
    let (files, last) = (area.files().cloned().unwrap_or_default(), area.span.clone());
    move |archive| archive.seal(summary, files, last)
}
