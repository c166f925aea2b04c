//! The threads on which a host's background jobs run.

use std::io;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use pulsegate_host::host::{BackgroundJobs, Job, Owed, StoreJob};
use pulsegate_store::store::{Progress, StoreThread};

/// The host bounds what it queues. Dropping this waits for the jobs that are under way.
pub struct Threads {
    syncer: Queue,
    archivist: Queue,
    store: StoreThread,
}

impl Threads {
    pub fn start(store: StoreThread) -> io::Result<Self> {
        Ok(Self { syncer: Queue::start("journal sync")?, archivist: Queue::start("archive")?, store })
    }
}

impl BackgroundJobs for Threads {
    fn sync(&self, job: Job) {
        self.syncer.push(job);
    }

    fn archive(&self, job: Job) {
        self.archivist.push(job);
    }

    fn store(&self, job: StoreJob, done: Owed) {
        _ = self.store.submit_grouped(job, move |outcome| done.send(outcome));
    }

    fn store_progress(&self) -> Progress {
        self.store.progress()
    }
}

struct Queue(Option<(Sender<Job>, JoinHandle<()>)>);

impl Queue {
    fn start(name: &str) -> io::Result<Self> {
        let (queue, jobs) = channel::<Job>();
        let thread = std::thread::Builder::new().name(name.into()).spawn(move || jobs.iter().for_each(|job| job()))?;
        Ok(Self(Some((queue, thread))))
    }

    fn push(&self, job: Job) {
        let (queue, _) = self.0.as_ref().expect("until dropped");
        queue.send(job).expect("a background job's thread does not panic");
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let (queue, thread) = self.0.take().expect("dropped once");
        drop(queue);
        _ = thread.join();
    }
}
