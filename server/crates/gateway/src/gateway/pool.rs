//! The threads that share the gateway's work.

use std::io;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// The calling thread, and any others.
pub(super) struct WorkerPool(Option<ThreadPool>);

impl WorkerPool {
    pub fn new(count: usize) -> io::Result<Self> {
        let others = ThreadPoolBuilder::new().num_threads(count - 1).thread_name(|n| format!("gateway {}", n + 1));
        (count > 1).then(|| others.build()).transpose().map(Self).map_err(io::Error::other)
    }

    /// Works on all the pieces side by side, and returns when all are done.
    pub fn each<T: Send>(&self, pieces: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
        let (mut pieces, work) = (pieces.into_iter(), &work);
        let Some(others) = &self.0 else { return pieces.for_each(work) };
        others.in_place_scope(|scope| {
            let first = pieces.next();
            pieces.for_each(|piece| scope.spawn(move |_| work(piece)));
            first.map(work);
        });
    }
}
