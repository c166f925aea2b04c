//! Writing and syncing the journal, and what must wait until it is synced.

use std::collections::{BTreeSet, VecDeque};
use std::io;

use pulsegate_base::stream::Sends;
use pulsegate_data::Files;
use pulsegate_store::store::Witness;
use pulsegate_wire::protocol::AreaId;
use pulsegate_world::journal::{Checkpoint, Writer};
use pulsegate_world::world::{Effect, Told};
use rand::RngExt;

use super::Host;
use super::cluster::Pending;
use super::effects::Posted;
use super::jobs::Outcome;

/// With the time that a sync takes, this keeps what a power cut loses under a second.
const SYNCS_PER_SECOND: u32 = 2;

/// Something that must not happen unless the tick that caused it outlasts a power cut.
pub enum Held {
    Effect(Posted),
    Confirmation(Told),
    Seal(AreaId),
    /// Concerning this room.
    Cluster(AreaId, Pending),
    Witness(Witness),
    Spare(Box<Checkpoint>, Option<Files>),
}

pub struct Durability {
    pub journal: Writer,
    /// Why the journal is not working.
    pub problem: Option<String>,
    /// Whether anything but empty lobby ticks has been written since the last sync began.
    pub has_play: bool,
    /// Each with the step that caused it.
    held: VecDeque<(u64, Held)>,
    syncing: bool,
    last_sync_step: u64,
    /// The step of the newest checkpoint, until a sync has covered it.
    pub unsynced_checkpoint: Option<u64>,
    /// Effects that the store could not take, to be tried again each second.
    pub unstored: Vec<Posted>,
    /// The areas whose results the store has failed to take, also while they are being tried again.
    pub late_results: BTreeSet<AreaId>,
}

impl Durability {
    pub fn new(journal: Writer) -> Self {
        let (held, unstored, late_results) = Default::default();
        Self {
            journal,
            problem: None,
            has_play: true,
            held,
            syncing: false,
            last_sync_step: 0,
            unsynced_checkpoint: None,
            unstored,
            late_results,
        }
    }

    pub fn waiting(&self) -> usize {
        let is_awaited = |held: &Held| !matches!(held, Held::Witness(_) | Held::Spare(..));
        self.held.iter().filter(|(_, held)| is_awaited(held)).count() + self.unstored.len()
    }

    /// For a room that a node has lost. If it comes back, it may have taken another course.
    pub fn forget(&mut self, id: AreaId) {
        self.held.retain(|(_, held)| !matches!(held, Held::Cluster(area, _) | Held::Seal(area) if *area == id));
    }

    fn fail(&mut self, error: &io::Error) {
        self.journal.abandon_segment();
        if self.problem.replace(error.to_string()).is_none() {
            tracing::error!("the journal cannot be written, so matches go on unprotected: {error}");
        }
    }
}

impl Host {
    pub(super) fn hold(&mut self, held: Held) {
        // A write also waits for its `Note::Wrote`, which is in the next tick.
        let is_write = match &held {
            Held::Effect(Posted(_, _, effect)) => matches!(effect, Effect::Write(_)),
            Held::Cluster(_, pending) => pending.is_write(),
            _ => false,
        };
        // Between two steps, the sync of the first may have begun already.
        let durable_after = (self.steps + u64::from(is_write)).max(self.durability.last_sync_step + 1);
        self.durability.held.push_back((durable_after, held));
    }

    /// Before the shards step, so that nobody is sent what a crash could take back.
    pub(super) fn write_journal(&mut self) {
        self.durability.journal.store_mark(self.job_queue.store_mark());
        for shard in 0..self.shard_pool.len() {
            self.durability.journal.pulse(&self.shard_pool.turn(shard).pulses);
        }
        if let Err(error) = self.durability.journal.flush() {
            self.durability.fail(&error);
        }
        // A new segment repeats only the ticks since each checkpoint, so if it can, it waits until the rest are safe.
        let times_full_max = if self.durability.unsynced_checkpoint.is_some() { 1 } else { 0 };
        if self.durability.journal.times_full() > times_full_max {
            self.begin_segment();
        }
    }

    pub(super) fn begin_segment(&mut self) {
        let areas = self.areas.values().map(|area| (&area.span, area.files()));
        match self.durability.journal.begin_segment(self.random.random(), self.next_area, areas) {
            Ok(()) => self.durability.has_play = true,
            Err(error) => self.durability.fail(&error),
        }
    }

    pub(super) fn retry_what_failed(&mut self) {
        if !self.durability.journal.is_working() {
            self.begin_segment();
        }
        if self.job_queue.archive_problem.is_some() && self.job_queue.archive_jobs() == 0 {
            self.job_queue.archive(|archive| Outcome::Recorded(archive.catch_up()));
        }
        for posted in std::mem::take(&mut self.durability.unstored) {
            self.store(posted);
        }
    }

    pub(super) fn sync_if_due(&mut self) {
        let (durability, step) = (&mut self.durability, self.steps);
        let is_time = step >= durability.last_sync_step + u64::from(self.tick_rate / SYNCS_PER_SECOND);
        if durability.syncing || !(durability.has_play && is_time) && durability.held.is_empty() {
            return;
        }
        // What this step has added since its write, such as a new room, may be in a witness that waits for this sync.
        if let Err(error) = durability.journal.flush() {
            durability.fail(&error);
        }
        if let Some(job) = durability.journal.sync_job() {
            (durability.syncing, durability.has_play, durability.last_sync_step) = (true, false, step);
            self.job_queue.sync(move || Outcome::Synced(job.run(), step));
        }
    }

    /// Writes every area into a new segment, so that it depends on no file that may have been tampered with.
    pub(super) fn save_all_now(&mut self) -> io::Result<()> {
        // The old segment only holds the way here, so its failure loses nothing.
        let journal = &mut self.durability.journal;
        if let Some(Ok(segment)) = journal.flush().ok().and_then(|()| journal.sync_job()).map(|job| job.run()) {
            journal.synced(segment);
        }
        journal.store_mark(self.job_queue.store_mark());
        self.begin_segment();
        let problem = self.durability.problem.clone().unwrap_or_default();
        self.durability.journal.sync_job().ok_or_else(|| io::Error::other(problem))?.run().map(drop)
    }

    pub(super) fn take_done(&mut self, sends: &mut Sends) {
        while let Some(outcome) = self.job_queue.next_outcome() {
            match outcome {
                Outcome::Synced(segment, step) => self.take_sync(segment, step, sends),
                Outcome::Stored(posted, outcome) => self.take_stored(posted, outcome),
                Outcome::Answered(answers) => self.take_answers(answers, sends),
                Outcome::ChoresDone => self.meta.is_doing_chores = false,
                Outcome::Sealed(area, outcome) => self.take_sealed(area, outcome.is_ok(), sends),
                Outcome::Fetched(fetched) => self.take_fetched(fetched, sends),
                Outcome::Vetted(asker, vetting) => self.take_vetted(asker, vetting, sends),
                Outcome::Adopted(adopted) => self.take_adopted(*adopted, sends),
                Outcome::Nothing | Outcome::Recorded(_) => {}
            }
        }
    }

    fn take_sync(&mut self, segment: io::Result<u64>, step: u64, sends: &mut Sends) {
        self.durability.syncing = false;
        match segment {
            Ok(segment) => self.durability.journal.synced(segment),
            Err(error) => return self.durability.fail(&error),
        }
        self.durability.unsynced_checkpoint.take_if(|checkpointed| *checkpointed <= step);
        if self.durability.journal.is_working() && self.durability.problem.take().is_some() {
            tracing::info!("the journal is being written again");
        }
        while let Some((_, held)) = self.durability.held.pop_front_if(|(caused, _)| *caused <= step) {
            match held {
                Held::Effect(posted) => self.store(posted),
                Held::Confirmation(told) => self.links.tell(&told, sends),
                Held::Seal(area) => self.seal(area),
                Held::Cluster(area, pending) => self.with_part(|part, view| part.synced(area, pending, view)),
                Held::Witness(witness) => self.store_witness(witness),
                Held::Spare(checkpoint, files) => self.keep_spare(*checkpoint, files),
            }
        }
    }
}
