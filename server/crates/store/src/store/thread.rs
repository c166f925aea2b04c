//! SQLite's own thread, so that nothing else waits for the disk.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use pulsegate_base::clock::{Clock, Now, unix_ms};

use super::{Progress, Store, StoreError};

/// Twice the calls that HTTP lets wait, so that a storm of sign-ins leaves room for results.
pub(super) const QUEUED_JOBS_MAX: usize = 4096;
const JOBS_PER_COMMIT_MAX: usize = 256;
/// A game's handler may never return, and nothing can stop it. Past this, health says so.
const STUCK_AFTER: Duration = Duration::from_secs(20);
const PROBE_INTERVAL: Duration = Duration::from_secs(1);

/// The job was dropped without being run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the database's queue is full, or has stopped")]
pub struct Busy;

/// A handle to the thread. Jobs run in the order of their submission.
#[derive(Clone)]
pub struct StoreThread {
    queue: Arc<Mutex<Option<SyncSender<Job>>>>,
    thread: Arc<Mutex<Option<JoinHandle<()>>>>,
    clock: Arc<Mutex<Clock>>,
    published: Arc<Mutex<Published>>,
}

struct Published {
    problem: Option<StoreError>,
    progress: Progress,
    /// When the work that is running began.
    busy_since: Option<Instant>,
}

enum Job {
    Alone(Box<dyn FnOnce(&mut Store) + Send>),
    Grouped(Box<dyn Grouped>),
}

impl StoreThread {
    /// Moves the store to a new thread, and starts running time from where it was last saved.
    pub fn start(mut store: Store) -> std::io::Result<Self> {
        let mut clock = Clock::start(store.saved_time().map_err(std::io::Error::other)?, Instant::now(), unix_s());
        // Before anything gets a deadline. A failure shows in health, and the chores try again.
        _ = store.save_time(clock.read(Instant::now(), unix_s()));
        let clock = Arc::new(Mutex::new(clock));
        let (queue, jobs) = sync_channel(QUEUED_JOBS_MAX);
        let published = Arc::new(Mutex::new(Published { problem: None, progress: store.progress(), busy_since: None }));
        let worker = Worker { store, published: Arc::clone(&published) };
        let thread = std::thread::Builder::new().name("store".into()).spawn(move || worker.run(&jobs))?;
        Ok(Self {
            queue: Arc::new(Mutex::new(Some(queue))),
            thread: Arc::new(Mutex::new(Some(thread))),
            published,
            clock,
        })
    }

    /// The time by which this database's rows expire.
    pub fn now(&self) -> Now {
        self.clock.lock().unwrap().read(Instant::now(), unix_s())
    }

    /// Each write of `job` is on the disk when it returns, so the job may confirm it at once.
    pub fn submit(&self, job: Box<dyn FnOnce(&mut Store) + Send>) -> Result<(), Busy> {
        self.push(Job::Alone(job))
    }

    /// Like [`StoreThread::submit`], but shares a commit with the jobs queued next to it. `work` runs again, alone,
    /// if that commit fails, so it must touch nothing but the store. `done` gets the outcome that stands.
    pub fn submit_grouped<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut Store) -> T + Send + 'static,
        done: impl FnOnce(T) + Send + 'static,
    ) -> Result<(), Busy> {
        self.push(Job::Grouped(Box::new(Staged { work, done, outcome: None })))
    }

    /// What keeps the database from taking writes. It is checked every second, with or without jobs.
    pub fn problem(&self) -> Option<StoreError> {
        self.problem_at(Instant::now())
    }

    fn problem_at(&self, now: Instant) -> Option<StoreError> {
        let published = self.published.lock().unwrap();
        let stuck = published.busy_since.filter(|since| now.duration_since(*since) > STUCK_AFTER);
        let stuck = stuck.map(|_| format!("one job, such as a game's handler, has run for over {STUCK_AFTER:?}"));
        stuck.map(StoreError::Failed).or_else(|| published.problem.clone())
    }

    /// Covers every write that has been confirmed.
    pub fn progress(&self) -> Progress {
        self.published.lock().unwrap().progress
    }

    /// Refuses new jobs from every handle, runs those that are queued and closes the database.
    pub fn stop(&self) {
        self.queue.lock().unwrap().take();
        if let Some(thread) = self.thread.lock().unwrap().take() {
            thread.join().expect("the thread catches its jobs' panics");
        }
    }

    fn push(&self, job: Job) -> Result<(), Busy> {
        // Bound to a name, so that a refused job is dropped after the lock is.
        let sent = self.queue.lock().unwrap().as_ref().map(|queue| queue.try_send(job));
        sent.and_then(Result::ok).ok_or(Busy)
    }
}

fn unix_s() -> i64 {
    (unix_ms() / 1000) as i64
}

trait Grouped: Send {
    fn run(&mut self, store: &mut Store);
    fn finish(self: Box<Self>);
}

struct Staged<W, D, T> {
    work: W,
    done: D,
    outcome: Option<T>,
}

impl<T: Send, W: FnMut(&mut Store) -> T + Send, D: FnOnce(T) + Send> Grouped for Staged<W, D, T> {
    fn run(&mut self, store: &mut Store) {
        self.outcome = Some((self.work)(store));
    }

    fn finish(self: Box<Self>) {
        (self.done)(self.outcome.expect("a job runs before it finishes"));
    }
}

struct Worker {
    store: Store,
    published: Arc<Mutex<Published>>,
}

impl Worker {
    fn run(mut self, jobs: &Receiver<Job>) {
        let mut next_probe = Instant::now() + PROBE_INTERVAL;
        loop {
            match jobs.recv_timeout(next_probe.saturating_duration_since(Instant::now())) {
                Ok(first) => self.run_batch(std::iter::once(first).chain(jobs.try_iter()).take(JOBS_PER_COMMIT_MAX)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if Instant::now() >= next_probe {
                self.guarded(Store::probe);
                next_probe = Instant::now() + PROBE_INTERVAL;
            }
        }
        if let Err(error) = self.store.rescue_if_removed() {
            tracing::error!("the database's files are gone, and cannot be written anew: {error}");
        }
    }

    fn run_batch(&mut self, jobs: impl Iterator<Item = Job>) {
        let mut group = Vec::new();
        for job in jobs {
            match job {
                Job::Grouped(job) => group.push(job),
                Job::Alone(job) => {
                    self.run_group(std::mem::take(&mut group));
                    self.guarded(job);
                }
            }
        }
        self.run_group(group);
    }

    fn run_group(&mut self, mut group: Vec<Box<dyn Grouped>>) {
        if group.is_empty() {
            return;
        }
        let run_all = |store: &mut Store| {
            group.iter_mut().for_each(|job| job.run(store));
            Ok(())
        };
        let committed = self.guarded(|store| store.transaction(run_all)) == Some(Ok(()));
        for mut job in group {
            // Alone, a job that only reads succeeds even though no write can.
            if committed || self.guarded(|store| job.run(store)).is_some() {
                self.guarded(|_| job.finish());
            }
        }
    }

    /// Runs `work` and publishes the store's health. A panic costs that work only.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Store) -> T) -> Option<T> {
        self.published.lock().unwrap().busy_since = Some(Instant::now());
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut self.store))).inspect_err(|_| self.store.roll_back());
        let mut published = self.published.lock().unwrap();
        (published.progress, published.busy_since) = (self.store.progress(), None);
        if published.problem.as_ref() != self.store.problem() {
            published.problem = self.store.problem().cloned();
            match &published.problem {
                Some(problem) => tracing::error!("{problem}"),
                None => tracing::info!("the database takes writes again"),
            }
        }
        outcome.ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_does_not_end_is_a_problem_until_it_does() {
        let thread = StoreThread::start(Store::in_memory().unwrap()).unwrap();
        let ((began, has_begun), (end, may_end)) = (sync_channel(0), sync_channel::<()>(0));
        thread.submit(Box::new(move |_| _ = (began.send(()), may_end.recv()))).unwrap();
        has_begun.recv().unwrap();
        let later = Instant::now() + 2 * STUCK_AFTER;
        assert!(thread.problem_at(later).unwrap().to_string().contains("handler"));
        drop(end);
        thread.stop();
        assert_eq!(thread.problem_at(later), None);
    }
}
