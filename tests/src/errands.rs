//! A host's errands, run between ticks when the test says so.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::mpsc::Sender;

use pulsegate::host::{Done, Errands, Job, StoreJob};
use pulsegate::store::{Busy, Store};

#[derive(Clone, Default)]
pub struct Queues(pub Rc<RefCell<Waiting>>);

#[derive(Default)]
pub struct Waiting {
    sync: VecDeque<Job>,
    archive: VecDeque<Job>,
    store: VecDeque<(StoreJob, Sender<Done>)>,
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
            _ = done.send(job(store));
        }
    }

    /// As in a crash.
    pub fn forget(&self) {
        let waiting = &mut *self.0.borrow_mut();
        *waiting = Waiting { store_is_down: waiting.store_is_down, ..Waiting::default() };
    }
}

impl Errands for Queues {
    fn sync(&self, job: Job) {
        self.0.borrow_mut().sync.push_back(job);
    }

    fn archive(&self, job: Job) {
        self.0.borrow_mut().archive.push_back(job);
    }

    fn store(&self, job: StoreJob, done: Sender<Done>) -> Result<(), Busy> {
        let mut waiting = self.0.borrow_mut();
        (!waiting.store_is_down).then(|| waiting.store.push_back((job, done))).ok_or(Busy)
    }
}
