//! The few calls that Pulsegate makes on a real NATS.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context as _, ensure};
use async_nats::Client;
use async_nats::connection::State;
use async_nats::jetstream::context::{PublishError, PublishErrorKind};
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::stream::{RawMessageError, RawMessageErrorKind, Stream};
use async_nats::jetstream::{self, Context};
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::Mutex;
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::heartbeats::Heartbeats;
use super::machine::LOBBY_KEY;
use super::streams::{BUCKET, LOGS, Streams, key_subject, log_subject};
use super::{Bus, Call, Entry, Stored};

/// The log that shows whether the stream takes messages again.
const PROBE: &str = "probe";
const ANSWER_WAIT: Duration = Duration::from_secs(2);
/// Past this, messages are dropped. Each is repeated.
const UNSENT_MAX: usize = 1 << 14;

/// The real [`Bus`].
pub struct Broker {
    client: Client,
    jetstream: Context,
    logs: Stream<()>,
    bucket: Stream<()>,
    streams: Streams,
    heartbeats: Mutex<Heartbeats>,
    /// The size of the largest append that has failed, until one as large has worked.
    refused_bytes: AtomicUsize,
    unsent: Sender<(String, Vec<u8>)>,
    started: Instant,
}

impl From<StreamMessage> for Stored {
    fn from(message: StreamMessage) -> Self {
        let age = SystemTime::from(message.time).elapsed().unwrap_or_default();
        Self { sequence: message.sequence, payload: message.payload.into(), age }
    }
}

impl From<StreamMessage> for Entry {
    fn from(message: StreamMessage) -> Self {
        let key = message.subject.strip_prefix(&key_subject("")).unwrap_or_default().into();
        Self { key, revision: message.sequence, value: message.payload.into() }
    }
}

fn unless_absent(found: Result<StreamMessage, RawMessageError>) -> anyhow::Result<Option<StreamMessage>> {
    match found {
        Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
        found => Ok(Some(found?)),
    }
}

impl Broker {
    pub async fn new(client: Client, replicas: Option<u8>) -> Self {
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(ANSWER_WAIT);
        let handle = async |name: &str| jetstream.get_stream_no_info(name).await.expect("a valid name");
        let (logs, bucket) = (handle(LOGS).await, handle(BUCKET).await);
        let (unsent, queue) = channel(UNSENT_MAX);
        tokio::spawn(send_all(client.clone(), queue));
        let (streams, (heartbeats, refused_bytes)) = (Streams::new(jetstream.clone(), replicas), Default::default());
        Self { client, jetstream, logs, bucket, streams, heartbeats, refused_bytes, unsent, started: Instant::now() }
    }

    /// Gives the message's sequence. With `after`, it is refused unless that is its subject's last.
    async fn store(&self, subject: String, payload: Vec<u8>, after: Option<u64>) -> anyhow::Result<u64> {
        self.check_connected()?;
        let message = PublishMessage::build().payload(payload.into());
        let message = after.into_iter().fold(message, PublishMessage::expected_last_subject_sequence);
        Ok(self.jetstream.send_publish(subject, message).await?.await?.sequence)
    }

    pub async fn finish(&self) {
        let send_the_rest = async {
            // There is room for all once the last has been taken.
            _ = self.unsent.reserve_many(UNSENT_MAX).await;
            _ = self.client.flush().await;
        };
        if self.check_connected().is_ok() {
            _ = tokio::time::timeout(ANSWER_WAIT, send_the_rest).await;
        }
    }
}

impl Bus for Broker {
    fn connection(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    fn check_connected(&self) -> anyhow::Result<()> {
        ensure!(self.client.connection_state() == State::Connected, "NATS cannot be reached");
        Ok(())
    }

    fn message_bytes_max(&self) -> usize {
        self.client.max_payload()
    }

    fn prepare(&self) -> Call<'_, ()> {
        Box::pin(async move {
            // They would pile up for as long as this fails.
            self.heartbeats.lock().await.catch_up(&self.client).await?;
            self.streams.prepare().await
        })
    }

    fn check_appends(&self) -> Call<'_, ()> {
        Box::pin(async move {
            let bytes @ 1.. = self.refused_bytes.load(Ordering::Relaxed) else { return Ok(()) };
            let probed = self.store(log_subject(PROBE), vec![0; bytes], None).await;
            probed.with_context(|| format!("the stream {LOGS} takes no messages, so no result is saved"))?;
            _ = self.refused_bytes.compare_exchange(bytes, 0, Ordering::Relaxed, Ordering::Relaxed);
            self.purge(PROBE).await
        })
    }

    fn append<'a>(&'a self, log: &'a str, payload: Vec<u8>, after: u64) -> Call<'a, u64> {
        let is_overtaken = |error: &PublishError| error.kind() == PublishErrorKind::WrongLastSequence;
        Box::pin(async move {
            let bytes = payload.len();
            self.store(log_subject(log), payload, Some(after)).await.inspect_err(|error| {
                if error.downcast_ref().is_some_and(|error| !is_overtaken(error)) {
                    self.refused_bytes.fetch_max(bytes, Ordering::Relaxed);
                }
            })
        })
    }

    fn last<'a>(&'a self, log: &'a str) -> Call<'a, Option<Stored>> {
        Box::pin(async move {
            self.check_connected()?;
            Ok(unless_absent(self.logs.get_last_raw_message_by_subject(&log_subject(log)).await)?.map(Stored::from))
        })
    }

    fn at<'a>(&'a self, log: &'a str, sequence: u64) -> Call<'a, Option<Stored>> {
        Box::pin(async move {
            self.check_connected()?;
            let found = unless_absent(self.logs.get_raw_message(sequence).await)?;
            Ok(found.filter(|message| message.subject.as_str() == log_subject(log)).map(Stored::from))
        })
    }

    fn purge<'a>(&'a self, log: &'a str) -> Call<'a, ()> {
        Box::pin(async move { Ok(self.logs.purge().filter(log_subject(log)).await.map(drop)?) })
    }

    fn put<'a>(&'a self, key: &'a str, value: Vec<u8>, revision: Option<u64>) -> Call<'a, ()> {
        Box::pin(async move { self.store(key_subject(key), value, revision).await.map(drop) })
    }

    fn get<'a>(&'a self, key: &'a str) -> Call<'a, Option<Entry>> {
        Box::pin(async move {
            self.check_connected()?;
            Ok(unless_absent(self.bucket.get_last_raw_message_by_subject(&key_subject(key)).await)?.map(Entry::from))
        })
    }

    fn entries(&self) -> Call<'_, Vec<Entry>> {
        Box::pin(async move {
            // Its answer follows every heartbeat that NATS had before it, so none is missed for being under way.
            let lobby = self.get(LOBBY_KEY).await?;
            let mut heartbeats = self.heartbeats.lock().await;
            heartbeats.catch_up(&self.client).await?;
            Ok(heartbeats.entries().chain(lobby).collect())
        })
    }

    fn send(&self, subject: String, payload: Vec<u8>) {
        if self.check_connected().is_ok() {
            _ = self.unsent.try_send((subject, payload));
        }
    }

    fn subscribe(&self, subject: String) -> BoxStream<'static, Vec<u8>> {
        let client = self.client.clone();
        let messages = async move { client.subscribe(subject).await.expect("a valid subject, and an open client") };
        messages.flatten_stream().map(|message| message.payload.into()).boxed()
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn sleep(&self, length: Duration) -> BoxFuture<'static, ()> {
        tokio::time::sleep(length).boxed()
    }

    fn spawn(&self, task: BoxFuture<'static, ()>) {
        tokio::spawn(task);
    }

    fn spawn_blocking(&self, work: Box<dyn FnOnce() + Send>) {
        tokio::task::spawn_blocking(work);
    }
}

async fn send_all(client: Client, mut queue: Receiver<(String, Vec<u8>)>) {
    while let Some((subject, payload)) = queue.recv().await {
        if let Err(error) = client.publish(subject, payload.into()).await {
            tracing::error!("a message to another machine cannot be sent: {error}");
        }
    }
}
