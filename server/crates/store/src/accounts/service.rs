//! Runs account requests where they delay nobody: rows on the store's thread, passwords on a pool of their own.

use std::net::IpAddr;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use pulsegate_wire::protocol::Refusal;

use super::{HashCost, Reply, Request, answer};
use crate::store::StoreThread;

/// Each holds 19 MiB while it hashes.
const HASH_THREADS: usize = 2;
/// A few seconds of work.
const QUEUED_HASHES_MAX: usize = 256;

type Hashing = Box<dyn FnOnce() + Send>;

/// The pool's threads end when the last clone is dropped.
#[derive(Clone)]
pub struct Service {
    store: StoreThread,
    hashers: SyncSender<Hashing>,
    cost: HashCost,
}

impl Service {
    /// Starts the threads that hash passwords. `cost` is that of new hashes.
    pub fn start(store: StoreThread, cost: HashCost) -> std::io::Result<Self> {
        let (hashers, queue) = sync_channel::<Hashing>(QUEUED_HASHES_MAX);
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..HASH_THREADS {
            let queue = Arc::clone(&queue);
            let jobs = std::iter::from_fn(move || queue.lock().unwrap().recv().ok());
            std::thread::Builder::new().name("passwords".into()).spawn(move || jobs.for_each(|job| job()))?;
        }
        Ok(Self { store, hashers, cost })
    }

    /// Never waits. `reply` is called exactly once, on any thread, after whatever it confirms is on the disk.
    pub fn call(&self, request: Request, from: IpAddr, reply: impl FnOnce(Result<Reply, Refusal>) + Send + 'static) {
        // A full queue drops its job, and with it `reply`, which then refuses.
        let reply = OwedReply(Some(Box::new(reply)));
        let (cost, now) = (self.cost, self.store.now());
        let Request::Check(check) = request else {
            _ = self.store.submit_grouped(
                move |store| answer(store, &request, from, now, cost, &mut rand::rng()),
                move |outcome| reply.send(outcome),
            );
            return;
        };
        let (looked_up, hashers) = (check.clone(), self.hashers.clone());
        _ = self.store.submit_grouped(
            move |store| looked_up.stored_hash(store, now),
            move |found| match found {
                Ok(hash) => _ = hashers.try_send(Box::new(move || reply.send(check.run(hash, cost, &mut rand::rng())))),
                Err(refusal) => reply.send(Err(refusal)),
            },
        );
    }
}

type Callback = Box<dyn FnOnce(Result<Reply, Refusal>) + Send>;

struct OwedReply(Option<Callback>);

impl OwedReply {
    fn send(mut self, outcome: Result<Reply, Refusal>) {
        self.0.take().expect("only sending and dropping take it")(outcome);
    }
}

impl Drop for OwedReply {
    fn drop(&mut self) {
        if let Some(reply) = self.0.take() {
            reply(Err(Refusal::new(Refusal::UNAVAILABLE, "The server is too busy right now. Try again shortly.")));
        }
    }
}
