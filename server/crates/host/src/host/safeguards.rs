//! Keeps the spare copies and the database's witness up to date, by which a start notices [losses](super::losses).

use pulsegate_data::Files;
use pulsegate_store::store::Witness;
use pulsegate_world::journal::Checkpoint;
use pulsegate_world::world::Lifetime;

use super::Host;
use super::durability::Held;
use super::jobs::Outcome;
use super::losses::witness_of;

/// A journal that has lost less than this from its end cannot be told from one after a power cut.
const WITNESS_SECONDS: u32 = 5;
/// The least play between two spare copies of an area.
const SPARE_SECONDS: u32 = 60;

impl Host {
    /// Both wait for a sync, so that neither gets ahead of the journal.
    pub(super) fn renew_safeguards_if_due(&mut self) {
        let is_due = self.steps % u64::from(WITNESS_SECONDS * self.tick_rate) == 1;
        if !is_due || !self.part.has_lobby() || self.durability.problem.is_some() {
            return;
        }
        let mut held = vec![Held::Witness(self.witness())];
        for area in self.areas.values_mut().filter(|area| area.lifetime() != Lifetime::Match) {
            let tick = area.span.first_tick();
            if area.spared_tick.is_none_or(|spared| tick >= spared + SPARE_SECONDS * self.tick_rate) {
                area.spared_tick = Some(tick);
                held.push(Held::Spare(Box::new(area.span.checkpoint.clone()), area.files().cloned()));
            }
        }
        held.into_iter().for_each(|held| self.hold(held));
    }

    /// For a stop, once the journal is synced.
    pub(super) fn renew_safeguards_now(&mut self) {
        if !self.part.has_lobby() {
            return;
        }
        self.store_witness(self.witness());
        let lasting = self.areas.values().filter(|area| area.lifetime() != Lifetime::Match);
        let spares: Vec<_> = lasting.map(|area| (area.span.checkpoint.clone(), area.files().cloned())).collect();
        spares.into_iter().for_each(|(checkpoint, files)| self.keep_spare(checkpoint, files));
    }

    fn witness(&self) -> Witness {
        witness_of(self.areas.values().map(|area| &area.span))
    }

    pub(super) fn store_witness(&self, witness: Witness) {
        self.job_queue.store(Outcome::Nothing, move |store| {
            // So small a write could succeed on a nearly full disk, and have that called well.
            if store.problem().is_none() {
                _ = store.set_witness(&witness);
            }
            Outcome::Nothing
        });
    }

    pub(super) fn keep_spare(&mut self, checkpoint: Checkpoint, files: Option<Files>) {
        if self.areas.contains_key(&checkpoint.area) {
            let store = self.job_queue.store_mark();
            self.job_queue
                .archive(move |archive| Outcome::Recorded(archive.keep_spare(checkpoint, files.as_ref(), store)));
        }
    }
}
