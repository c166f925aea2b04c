//! Work that waits for a disk or the database, and so happens off the tick.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use pulsegate_data::Files;
use pulsegate_store::store::{Progress, Store, StoreError, Vetting};
use pulsegate_wire::protocol::{AreaId, Refusal};
use pulsegate_world::journal::{Archive, LogSpan, StoreMark};
use pulsegate_world::offline::catching;
use serde_bytes::ByteBuf;

use super::cluster::Adopted;
use super::effects::Posted;
use super::meta::Answers;
use super::watching::{Asker, Fetched};

/// Past this many unfinished jobs, recordings get gaps and watching is refused.
const ARCHIVE_JOBS_MAX: usize = 8192;

/// Work for a background queue. It may wait for the disk.
pub type Job = Box<dyn FnOnce() + Send>;
/// May be run again if its transaction fails.
pub type StoreJob = Box<dyn FnMut(&mut Store) -> Done + Send>;

/// Three queues, each of which runs its jobs in order. No method may wait.
pub trait BackgroundJobs {
    /// Queues a job that makes the journal durable. Effects wait for these, so the queue is kept apart.
    fn sync(&self, job: Job);
    /// Queues slower work on files, such as writing or reading a replay.
    fn archive(&self, job: Job);
    /// Sends the job's outcome to `done` once its writes are on the disk. A job that cannot be run is dropped.
    fn store(&self, job: StoreJob, done: Owed);

    /// Covers every write that the store has confirmed.
    fn store_progress(&self) -> Progress;
}

/// The outcome of a background job, for the host's next step.
pub struct Done(pub(super) Outcome);

/// The way back for an outcome. If its job is refused or panics, dropping this reports the failure.
pub struct Owed {
    done: Sender<Done>,
    outcome: Outcome,
}

impl Owed {
    /// Hands the outcome to the host, in place of the failure that a drop would report.
    pub fn send(mut self, Done(outcome): Done) {
        self.outcome = outcome;
    }
}

impl Drop for Owed {
    fn drop(&mut self) {
        _ = self.done.send(Done(std::mem::replace(&mut self.outcome, Outcome::Nothing)));
    }
}

pub(super) enum Outcome {
    Nothing,
    /// The journal's segment, and the step that the sync covers.
    Synced(io::Result<u64>, u64),
    Recorded(io::Result<()>),
    Sealed(AreaId, io::Result<()>),
    Fetched(Fetched),
    Vetted(Asker, Result<Vetting, StoreError>),
    Adopted(Box<Adopted>),
    /// The outer error is the database's, and the inner one a handler's.
    Stored(Posted, Result<Result<ByteBuf, Refusal>, StoreError>),
    Answered(Answers),
    ChoresDone,
}

/// The host's end of its background jobs.
pub(super) struct JobQueue {
    jobs: Box<dyn BackgroundJobs>,
    archive: Arc<Mutex<Archive>>,
    archive_jobs: usize,
    done: Sender<Done>,
    outcomes: Receiver<Done>,
    /// Why replays cannot be written.
    pub archive_problem: Option<String>,
}

impl JobQueue {
    pub fn new(jobs: Box<dyn BackgroundJobs>, archive: Archive) -> Self {
        let (done, outcomes) = channel();
        Self { jobs, archive: Arc::new(Mutex::new(archive)), archive_jobs: 0, done, outcomes, archive_problem: None }
    }

    pub fn sync(&self, work: impl FnOnce() -> Outcome + Send + 'static) {
        let done = self.done.clone();
        self.jobs.sync(Box::new(move || _ = done.send(Done(work()))));
    }

    pub fn store(&self, failure: Outcome, mut work: impl FnMut(&mut Store) -> Outcome + Send + 'static) {
        self.jobs.store(Box::new(move |store| Done(work(store))), Owed { done: self.done.clone(), outcome: failure });
    }

    pub fn store_mark(&self) -> StoreMark {
        let (commits, last_id) = self.jobs.store_progress();
        StoreMark { commits, last_id }
    }

    pub fn archive(&mut self, work: impl FnOnce(&mut Archive) -> Outcome + Send + 'static) {
        let (done, archive) = (self.done.clone(), self.archive.clone());
        self.archive_jobs += 1;
        self.jobs.archive(Box::new(move || {
            let mut archive = archive.lock().expect("panics are caught");
            let outcome = catching(|| work(&mut archive));
            _ = done.send(Done(outcome.unwrap_or_else(|panic| Outcome::Recorded(Err(io::Error::other(panic))))));
        }));
    }

    pub fn archive_jobs(&self) -> usize {
        self.archive_jobs
    }

    pub fn is_archive_behind(&self) -> bool {
        self.archive_jobs >= ARCHIVE_JOBS_MAX
    }

    pub fn record(&mut self, span: LogSpan, files: Option<Files>) {
        if !self.is_archive_behind() {
            self.archive(|archive| Outcome::Recorded(archive.record(span, files)));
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
            Outcome::Nothing | Outcome::Synced(..) | Outcome::Stored(..) | Outcome::Vetted(..) => {}
            Outcome::Answered(_) | Outcome::ChoresDone => {}
        }
        Some(outcome)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pulsegate_store::store::StoreThread;
    use pulsegate_world::journal::Folder;

    impl BackgroundJobs for StoreThread {
        fn sync(&self, job: Job) {
            job();
        }

        fn archive(&self, job: Job) {
            job();
        }

        fn store(&self, job: StoreJob, done: Owed) {
            _ = self.submit_grouped(job, |outcome| done.send(outcome));
        }

        fn store_progress(&self) -> Progress {
            self.progress()
        }
    }

    #[test]
    fn a_job_that_panics_is_answered_with_its_failure() {
        let store = StoreThread::start(Store::in_memory().unwrap()).unwrap();
        let mut job_queue = JobQueue::new(Box::new(store.clone()), Archive::new(Arc::new(Folder("unused".into())), 0));
        job_queue.store(Outcome::Synced(Ok(0), 7), |_| panic!("a bug"));
        store.stop();
        assert!(matches!(job_queue.next_outcome(), Some(Outcome::Synced(_, 7))));
        job_queue.archive(|_| panic!("a bug"));
        assert!(job_queue.next_outcome().is_some());
        assert_eq!((job_queue.archive_jobs(), job_queue.archive_problem.as_deref()), (0, Some("a bug")));
    }
}
