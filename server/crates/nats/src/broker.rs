//! Pulsegate's stream, bucket and subjects in NATS, and the few calls that it makes on them.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context as _, ensure};
use async_nats::Client;
use async_nats::connection::State;
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::stream::{self, RawMessageError, RawMessageErrorKind, Stream};
use async_nats::jetstream::{self, Context};
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::{Bus, Call, Entry, Stored};

const LOGS: &str = "PULSEGATE";
const LOG_SUBJECTS: &str = "pulsegate.log";
/// The lobby purges a match's log when it has the replay, so this only sweeps up after a crash.
pub const LOG_AGE_MAX: Duration = Duration::from_secs(24 * 3600);
const BUCKET: &str = "pulsegate";
const BUCKET_STREAM: &str = "KV_pulsegate";
const BUCKET_AGE_MAX: Duration = Duration::from_secs(60);
/// With more keys than this, the rest are not seen.
const BUCKET_KEYS_MAX: usize = 1024;

const ANSWER_WAIT: Duration = Duration::from_secs(2);
/// Past this, messages are dropped. Each is repeated.
const UNSENT_MAX: usize = 1 << 14;

/// The real [`Bus`].
pub struct Broker {
    client: Client,
    jetstream: Context,
    logs: Stream<()>,
    bucket: Stream<()>,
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

fn key_subject(key: &str) -> String {
    format!("$KV.{BUCKET}.{key}")
}

fn log_subject(log: &str) -> String {
    format!("{LOG_SUBJECTS}.{log}")
}

fn unless_absent(found: Result<StreamMessage, RawMessageError>) -> anyhow::Result<Option<StreamMessage>> {
    match found {
        Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
        found => Ok(Some(found?)),
    }
}

impl Broker {
    pub async fn new(client: Client) -> Self {
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(ANSWER_WAIT);
        let handle = async |name: &str| jetstream.get_stream_no_info(name).await.expect("a valid name");
        let (logs, bucket) = (handle(LOGS).await, handle(BUCKET_STREAM).await);
        let (unsent, queue) = channel(UNSENT_MAX);
        tokio::spawn(send_all(client.clone(), queue));
        Self { client, jetstream, logs, bucket, unsent, started: Instant::now() }
    }

    /// Leaves a stream or a bucket that is there as it is, so that an operator can give it replicas and limits.
    async fn make_what_is_missing(&self) -> anyhow::Result<()> {
        let subjects = vec![format!("{LOG_SUBJECTS}.>")];
        let logs = stream::Config { name: LOGS.into(), subjects, max_age: LOG_AGE_MAX, ..Default::default() };
        self.jetstream.get_or_create_stream(logs).await.context("JetStream cannot be used (is it turned on?)")?;
        // The client's own call for a bucket first asks for the account, and cannot read the answer of a 2.9 server.
        let bucket = stream::Config {
            name: BUCKET_STREAM.into(),
            subjects: vec![key_subject(">")],
            max_messages_per_subject: 1,
            max_age: BUCKET_AGE_MAX,
            discard: stream::DiscardPolicy::New,
            allow_rollup: true,
            allow_direct: true,
            deny_delete: true,
            ..Default::default()
        };
        self.jetstream.get_or_create_stream(bucket).await.context("the cluster's bucket cannot be made")?;
        Ok(())
    }

    /// Gives the message's sequence. With `after`, it is refused unless that is its subject's last.
    async fn store(&self, subject: String, payload: Vec<u8>, after: Option<u64>) -> anyhow::Result<u64> {
        self.check_connected()?;
        let message = PublishMessage::build().payload(payload.into());
        let message = after.into_iter().fold(message, PublishMessage::expected_last_subject_sequence);
        Ok(self.jetstream.send_publish(subject, message).await?.await?.sequence)
    }

    /// Every key's newest entry. A key that is written meanwhile is met again further on.
    async fn read_bucket(&self) -> anyhow::Result<Vec<Entry>> {
        self.check_connected()?;
        let (mut entries, mut from) = (std::collections::BTreeMap::new(), 1);
        for _ in 0..BUCKET_KEYS_MAX {
            let next = self.bucket.get_first_raw_message_by_subject(key_subject(">"), from).await;
            let Some(entry) = unless_absent(next)?.map(Entry::from) else { break };
            from = entry.revision + 1;
            entries.insert(entry.key.clone(), entry);
        }
        Ok(entries.into_values().collect())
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
        self.make_what_is_missing().boxed()
    }

    fn append<'a>(&'a self, log: &'a str, payload: Vec<u8>, after: u64) -> Call<'a, u64> {
        self.store(log_subject(log), payload, Some(after)).boxed()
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
        self.read_bucket().boxed()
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
