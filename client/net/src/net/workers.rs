//! Blocking calls on a few threads that exist only while there is work, so that no client's tick waits for HTTP.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, mpsc};

/// How many calls to one server run at a time. Each client has at most one waiting.
const THREADS_MAX: usize = 16;

/// A call under way.
pub(crate) struct Call<T>(mpsc::Receiver<T>);

impl<T> Call<T> {
    /// Gives the result once.
    pub fn take(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}

#[derive(Clone, Default)]
pub(super) struct Workers(Arc<Mutex<Backlog>>);

#[derive(Default)]
struct Backlog {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    threads: usize,
}

impl Workers {
    pub fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Call<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let mut backlog = self.0.lock().expect("jobs run outside the lock");
        backlog.jobs.push_back(Box::new(move || drop(sender.send(job()))));
        if backlog.threads < THREADS_MAX {
            backlog.threads += 1;
            let workers = self.clone();
            std::thread::spawn(move || std::iter::from_fn(|| workers.next_job()).for_each(|job| job()));
        }
        Call(receiver)
    }

    /// A thread that is given nothing has been counted out, and must end.
    fn next_job(&self) -> Option<Box<dyn FnOnce() + Send>> {
        let mut backlog = self.0.lock().expect("jobs run outside the lock");
        let job = backlog.jobs.pop_front();
        backlog.threads -= usize::from(job.is_none());
        job
    }
}
