//! All that a machine asks of NATS, of the clock and of its runtime. The simulator puts its own in their place.

use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use serde::de::DeserializeOwned;

/// A call that NATS answers. After an error it may have been carried out or not.
pub type Call<'a, T> = BoxFuture<'a, anyhow::Result<T>>;

/// A stream of logs, a bucket and plain messages.
pub trait Bus: Send + Sync {
    /// Changes whenever NATS has been away.
    fn connection(&self) -> u64;
    /// Calls that are made while NATS is away would wait in the client, and all arrive when they are stale.
    fn check_connected(&self) -> anyhow::Result<()>;
    /// The most that one message may hold.
    fn message_bytes_max(&self) -> usize;
    /// Makes the stream and the bucket if they are missing.
    fn prepare(&self) -> Call<'_, ()>;
    /// Fails for as long as the stream refuses what this machine has tried to append, as when it is full.
    fn check_appends(&self) -> Call<'_, ()> {
        Box::pin(std::future::ready(Ok(())))
    }

    /// Gives the message's sequence in the stream. It is refused unless `after` is the last of its log, or 0 for none.
    fn append<'a>(&'a self, log: &'a str, payload: Vec<u8>, after: u64) -> Call<'a, u64>;
    /// A log's newest message.
    fn last<'a>(&'a self, log: &'a str) -> Call<'a, Option<Stored>>;
    /// The stream's message of this sequence, if it is one of this log.
    fn at<'a>(&'a self, log: &'a str, sequence: u64) -> Call<'a, Option<Stored>>;
    /// Deletes a log.
    fn purge<'a>(&'a self, log: &'a str) -> Call<'a, ()>;

    /// With a `revision`, it is refused unless the key has that, or is missing and that is 0.
    fn put<'a>(&'a self, key: &'a str, value: Vec<u8>, revision: Option<u64>) -> Call<'a, ()>;
    /// One key of the bucket.
    fn get<'a>(&'a self, key: &'a str) -> Call<'a, Option<Entry>>;
    /// Every key of the bucket.
    fn entries(&self) -> Call<'_, Vec<Entry>>;

    /// Never waits, and may lose the message.
    fn send(&self, subject: String, payload: Vec<u8>);
    /// It goes on after an outage.
    fn subscribe(&self, subject: String) -> BoxStream<'static, Vec<u8>>;

    /// By a clock that is never set.
    fn now(&self) -> Duration;
    /// By the same clock.
    fn sleep(&self, length: Duration) -> BoxFuture<'static, ()>;
    /// Runs a task beside the others.
    fn spawn(&self, task: BoxFuture<'static, ()>);
    /// Runs work that would hold up the tasks.
    fn spawn_blocking(&self, work: Box<dyn FnOnce() + Send>);
}

/// A message of the stream.
#[derive(Clone)]
pub struct Stored {
    /// Counts across all logs.
    pub sequence: u64,
    /// As it was appended.
    pub payload: Vec<u8>,
    /// How long ago that was.
    pub age: Duration,
}

/// A key of the bucket.
#[derive(Clone)]
pub struct Entry {
    /// Without the bucket's name.
    pub key: String,
    /// Another with each write.
    pub revision: u64,
    /// JSON, so that people can read the bucket.
    pub value: Vec<u8>,
}

impl Entry {
    /// None if the key was deleted by hand, or is not ours.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.value).ok()
    }
}
