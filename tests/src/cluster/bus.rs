//! One process's way to the simulated NATS, and a runtime for its tasks that runs only when the test says so.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use anyhow::{bail, ensure};
use futures_util::future::{BoxFuture, poll_fn};
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use pulsegate_nats::{Bus, Call, Entry, Stored};
use rand::RngExt;

use super::nats::{Nats, SimNats};

const ANSWER_WAIT: Duration = Duration::from_secs(2);

pub struct SimBus {
    nats: SimNats,
    is_cut_off: Arc<AtomicBool>,
    reconnections: AtomicU64,
    spawned: Mutex<Vec<BoxFuture<'static, ()>>>,
}

impl SimBus {
    pub fn new(nats: SimNats) -> Self {
        let (is_cut_off, reconnections, spawned) = Default::default();
        Self { nats, is_cut_off, reconnections, spawned }
    }

    pub fn set_cut_off(&self, is_cut_off: bool) {
        if self.is_cut_off.swap(is_cut_off, Relaxed) && !is_cut_off {
            self.reconnections.fetch_add(1, Relaxed);
        }
    }

    /// The way there or back.
    async fn travel(&self, connection: u64) -> anyhow::Result<()> {
        let delay = self.nats.lock().delay();
        self.sleep(delay.unwrap_or(ANSWER_WAIT)).await;
        if delay.is_none() || self.connection() != connection || self.check_connected().is_err() {
            bail!("the call has timed out");
        }
        Ok(())
    }

    fn call<'a, T: Send + 'a>(&'a self, work: impl FnOnce(&mut Nats) -> anyhow::Result<T> + Send + 'a) -> Call<'a, T> {
        Box::pin(async move {
            self.check_connected()?;
            let connection = self.connection();
            self.travel(connection).await?;
            let outcome = work(&mut self.nats.lock());
            self.travel(connection).await.and(outcome)
        })
    }
}

impl Bus for SimBus {
    fn connection(&self) -> u64 {
        self.nats.lock().starts + self.reconnections.load(Relaxed)
    }

    fn check_connected(&self) -> anyhow::Result<()> {
        ensure!(self.nats.lock().is_up && !self.is_cut_off.load(Relaxed), "NATS cannot be reached");
        Ok(())
    }

    fn message_bytes_max(&self) -> usize {
        self.nats.lock().message_bytes_max
    }

    fn prepare(&self) -> Call<'_, ()> {
        self.call(|nats| {
            nats.prepare();
            Ok(())
        })
    }

    fn append<'a>(&'a self, log: &'a str, payload: Vec<u8>, after: u64) -> Call<'a, u64> {
        self.call(move |nats| nats.append(log, &payload, after))
    }

    fn last<'a>(&'a self, log: &'a str) -> Call<'a, Option<Stored>> {
        self.call(|nats| nats.read(log, None))
    }

    fn at<'a>(&'a self, log: &'a str, sequence: u64) -> Call<'a, Option<Stored>> {
        self.call(move |nats| nats.read(log, Some(sequence)))
    }

    fn purge<'a>(&'a self, log: &'a str) -> Call<'a, ()> {
        self.call(|nats| nats.purge(log))
    }

    fn put<'a>(&'a self, key: &'a str, value: Vec<u8>, revision: Option<u64>) -> Call<'a, ()> {
        self.call(move |nats| nats.put(key, &value, revision))
    }

    fn get<'a>(&'a self, key: &'a str) -> Call<'a, Option<Entry>> {
        self.call(move |nats| Ok(nats.entries(Some(key))?.pop()))
    }

    fn entries(&self) -> Call<'_, Vec<Entry>> {
        self.call(|nats| nats.entries(None))
    }

    /// It arrives in a later tick, whichever machine steps first.
    fn send(&self, subject: String, payload: Vec<u8>) {
        if self.check_connected().is_err() {
            return;
        }
        let nats = &mut *self.nats.lock();
        assert!(payload.len() <= nats.message_bytes_max, "a message has {} bytes", payload.len());
        for _ in 0..1 + u8::from(nats.random.random_bool(nats.weather.duplication)) {
            let arrives = nats.delay().map(|delay| nats.now + delay);
            nats.mail.entry(subject.clone()).or_default().extend(arrives.map(|at| (at, payload.clone())));
        }
    }

    fn subscribe(&self, subject: String) -> BoxStream<'static, Vec<u8>> {
        let nats = self.nats.clone();
        nats.lock().mail.remove(&subject);
        let is_cut_off = self.is_cut_off.clone();
        let next = move |_: &mut Context| {
            let nats = &mut *nats.lock();
            let Some(mail) = nats.mail.get_mut(&subject) else { return Poll::Pending };
            if is_cut_off.load(Relaxed) {
                mail.clear();
            }
            let first = mail.iter().position(|(arrives, _)| *arrives < nats.now);
            first.map_or(Poll::Pending, |first| Poll::Ready(Some(mail.remove(first).1)))
        };
        stream::poll_fn(next).boxed()
    }

    fn now(&self) -> Duration {
        self.nats.lock().now
    }

    fn sleep(&self, length: Duration) -> BoxFuture<'static, ()> {
        let (nats, until) = (self.nats.clone(), self.now() + length);
        poll_fn(move |_| if nats.lock().now >= until { Poll::Ready(()) } else { Poll::Pending }).boxed()
    }

    fn spawn(&self, task: BoxFuture<'static, ()>) {
        self.spawned.lock().unwrap().push(task);
    }

    fn spawn_blocking(&self, work: Box<dyn FnOnce() + Send>) {
        work();
    }
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

/// Dropping it ends them wherever they are, as a kill does.
pub struct Tasks {
    pub bus: Arc<SimBus>,
    running: Vec<(BoxFuture<'static, ()>, Arc<Woken>)>,
}

impl Tasks {
    pub fn new(bus: Arc<SimBus>) -> Self {
        Self { bus, running: Vec::new() }
    }

    /// Until all of them wait. Time and mail wake no task, so after either `wakes_all` must be true.
    pub fn run(&mut self, mut wakes_all: bool) {
        loop {
            let spawned = std::mem::take(&mut *self.bus.spawned.lock().unwrap());
            self.running.extend(spawned.into_iter().map(|task| (task, Arc::new(Woken(true.into())))));
            let mut has_polled = false;
            self.running.retain_mut(|(task, woken)| {
                let is_due = woken.0.swap(false, Relaxed) || wakes_all;
                has_polled |= is_due;
                !is_due || task.poll_unpin(&mut Context::from_waker(&Waker::from(woken.clone()))).is_pending()
            });
            wakes_all = false;
            if !has_polled {
                return;
            }
        }
    }
}
