//! Work that waits for a disk or the database, and so happens off the tick.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use pulsegate_shared::protocol::AreaId;

use super::cluster::Adopted;
use super::effects::Posted;
use super::watching::Fetched;
use crate::catalog::Files;
use crate::journal::{Archive, Stretch};
use crate::store::{Busy, Store, StoreError};

/// Past this many unfinished jobs, recordings get gaps and watching is refused.
const ARCHIVE_JOBS_MAX: usize = 8192;

pub type Job = Box<dyn FnOnce() + Send>;
/// May be run again if its transaction fails.
pub type StoreJob = Box<dyn FnMut(&mut Store) -> Done + Send>;

/// Three queues, each of which runs its jobs in order. No method may wait.
pub trait Errands {
    fn sync(&self, job: Job);
    fn archive(&self, job: Job);
    /// Sends the job's outcome to `done` once its writes are on the disk.
    fn store(&self, job: StoreJob, done: Sender<Done>) -> Result<(), Busy>;
}

/// The outcome of an errand, for the host's next step.
pub struct Done(pub(super) Outcome);

pub(super) enum Outcome {
    /// The journal's segment, and the step that the sync covers.
    Synced(io::Result<u64>, u64),
    Recorded(io::Result<()>),
    Sealed(AreaId, io::Result<()>),
    Fetched(Fetched),
    Adopted(Box<Adopted>),
    Stored(Posted, Result<Vec<u8>, StoreError>),
}

/// The host's end of its errands.
pub(super) struct Courier {
    errands: Box<dyn Errands>,
    archive: Arc<Mutex<Archive>>,
    archive_jobs: usize,
    done: Sender<Done>,
    outcomes: Receiver<Done>,
    /// Why replays cannot be written.
    pub archive_problem: Option<String>,
}

impl Courier {
    pub fn new(errands: Box<dyn Errands>, archive: Archive) -> Self {
        let (done, outcomes) = channel();
        Self { errands, archive: Arc::new(Mutex::new(archive)), archive_jobs: 0, done, outcomes, archive_problem: None }
    }

    pub fn sync(&self, work: impl FnOnce() -> Outcome + Send + 'static) {
        let done = self.done.clone();
        self.errands.sync(Box::new(move || _ = done.send(Done(work()))));
    }

    pub fn store(&self, mut work: impl FnMut(&mut Store) -> Outcome + Send + 'static) -> Result<(), Busy> {
        self.errands.store(Box::new(move |store| Done(work(store))), self.done.clone())
    }

    pub fn archive(&mut self, work: impl FnOnce(&mut Archive) -> Outcome + Send + 'static) {
        let (done, archive) = (self.done.clone(), self.archive.clone());
        self.archive_jobs += 1;
        self.errands.archive(Box::new(move || _ = done.send(Done(work(&mut archive.lock().expect("no job panics"))))));
    }

    pub fn archive_jobs(&self) -> usize {
        self.archive_jobs
    }

    pub fn is_archive_behind(&self) -> bool {
        self.archive_jobs >= ARCHIVE_JOBS_MAX
    }

    pub fn record(&mut self, stretch: Stretch, files: Option<Files>) {
        if !self.is_archive_behind() {
            self.archive(|archive| Outcome::Recorded(archive.record(stretch, files)));
        }
    }

    pub fn next_outcome(&mut self) -> Option<Outcome> {
        let Done(outcome) = self.outcomes.try_recv().ok()?;
        match &outcome {
            Outcome::Recorded(written) | Outcome::Sealed(_, written) => {
                self.archive_jobs -= 1;
                self.archive_problem = written.as_ref().err().map(ToString::to_string);
            }
            Outcome::Fetched(_) | Outcome::Adopted(_) => self.archive_jobs -= 1,
            Outcome::Synced(..) | Outcome::Stored(..) => {}
        }
        Some(outcome)
    }
}
