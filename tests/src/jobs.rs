//! A host's background jobs, run between ticks when the test says so.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use pulsegate::host::{BackgroundJobs, Job, Owed, StoreJob};
use pulsegate::store::{Progress, Store};

#[derive(Clone, Default)]
pub struct Queues(pub Rc<RefCell<Waiting>>);

#[derive(Default)]
pub struct Waiting {
    sync: VecDeque<Job>,
    archive: VecDeque<Job>,
    store: VecDeque<(StoreJob, Owed)>,
    store_progress: Progress,
    pub store_is_down: bool,
}

impl Queues {
    /// Each queue runs for as long as `goes_on` says.
    pub fn run(&self, store: &mut Store, mut goes_on: impl FnMut() -> bool) {
        let waiting = &mut *self.0.borrow_mut();
        for queue in [&mut waiting.sync, &mut waiting.archive] {
            while let Some(job) = queue.pop_front_if(|_| goes_on()) {
                job();
            }
        }
        while let Some((mut job, done)) = waiting.store.pop_front_if(|_| goes_on()) {
            done.send(job(store));
        }
        waiting.store_progress = store.progress();
    }

    /// As in a crash.
    pub fn forget(&self) {
        let waiting = &mut *self.0.borrow_mut();
        *waiting = Waiting { store_is_down: waiting.store_is_down, ..Waiting::default() };
    }
}

impl BackgroundJobs for Queues {
    fn sync(&self, job: Job) {
        self.0.borrow_mut().sync.push_back(job);
    }

    fn archive(&self, job: Job) {
        self.0.borrow_mut().archive.push_back(job);
    }

    fn store(&self, job: StoreJob, done: Owed) {
        let mut waiting = self.0.borrow_mut();
        if !waiting.store_is_down {
            waiting.store.push_back((job, done));
        }
    }

    fn store_progress(&self) -> Progress {
        self.0.borrow().store_progress
    }
}
