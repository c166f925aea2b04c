//! Pulsegate's stream, bucket and subjects in NATS, and the few calls that it makes on them.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context as _, ensure};
use async_nats::Client;
use async_nats::connection::State;
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::stream::{self, RawMessageError, RawMessageErrorKind, Stream};
use async_nats::jetstream::{self, Context};
use futures_util::StreamExt;
use pulsegate_host::cluster::Board;
use pulsegate_host::cluster::{Heard, LobbyKey, NodeId};
use pulsegate_wire::protocol::encode;
use pulsegate_wire::unpack::unpack;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::data::Stock;

const LOGS: &str = "PULSEGATE";
const LOG_SUBJECTS: &str = "pulsegate.log";
/// The lobby purges a match's log when it has the replay, so this only sweeps up after a crash.
pub const LOG_AGE_MAX: Duration = Duration::from_secs(24 * 3600);
const BUCKET: &str = "pulsegate";
const BUCKET_STREAM: &str = "KV_pulsegate";
const BUCKET_AGE_MAX: Duration = Duration::from_secs(60);
/// With more keys than this, the rest are not seen.
const BUCKET_KEYS_MAX: usize = 1024;
pub const LOBBY_KEY: &str = "lobby";

const ANSWER_WAIT: Duration = Duration::from_secs(2);
/// How often the bucket is read, and a failed call is made again.
pub const ROUND: Duration = Duration::from_millis(500);
/// Past this, messages are dropped. Each is repeated.
const UNSENT_MAX: usize = 1 << 14;

/// Cheap to clone.
#[derive(Clone)]
pub struct Broker {
    pub board: Arc<Board>,
    pub logs: Stream<()>,
    pub stock: Arc<Stock>,
    client: Client,
    jetstream: Context,
    bucket: Stream<()>,
    host: Sender<Heard>,
    unsent: Sender<(String, Vec<u8>)>,
}

pub struct Entry {
    pub key: String,
    pub revision: u64,
    value: bytes::Bytes,
}

impl Entry {
    /// None if the key was deleted by hand, or is not ours.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.value).ok()
    }
}

impl From<StreamMessage> for Entry {
    fn from(message: StreamMessage) -> Self {
        let key = message.subject.strip_prefix(&key_subject("")).unwrap_or_default().into();
        Self { key, revision: message.sequence, value: message.payload }
    }
}

fn key_subject(key: &str) -> String {
    format!("$KV.{BUCKET}.{key}")
}

pub fn log_subject(lobby: LobbyKey, name: std::fmt::Arguments) -> String {
    format!("{LOG_SUBJECTS}.{}.{name}", lobby.name())
}

pub fn lobby_subject(lobby: LobbyKey) -> String {
    format!("pulsegate.lobby.{}", lobby.name())
}

pub fn node_subject(node: NodeId) -> String {
    format!("pulsegate.node.{node:016x}")
}

pub fn unless_absent(found: Result<StreamMessage, RawMessageError>) -> anyhow::Result<Option<StreamMessage>> {
    match found {
        Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
        found => Ok(Some(found?)),
    }
}

impl Broker {
    pub async fn new(client: Client, board: Arc<Board>, host: Sender<Heard>) -> Self {
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(ANSWER_WAIT);
        let handle = async |name: &str| jetstream.get_stream_no_info(name).await.expect("a valid name");
        let (logs, bucket) = (handle(LOGS).await, handle(BUCKET_STREAM).await);
        let (unsent, queue) = channel(UNSENT_MAX);
        tokio::spawn(send_all(client.clone(), queue));
        Self { board, logs, stock: Arc::default(), client, jetstream, bucket, host, unsent }
    }

    /// Changes whenever NATS has been away.
    pub fn connection(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    /// Calls that are made while NATS is away would wait in the client, and all arrive when they are stale.
    pub fn check_connected(&self) -> anyhow::Result<()> {
        ensure!(self.client.connection_state() == State::Connected, "NATS cannot be reached");
        Ok(())
    }

    pub fn message_bytes_max(&self) -> usize {
        self.client.max_payload()
    }

    /// Leaves a stream or a bucket that is there as it is, so that an operator can give it replicas and limits.
    pub async fn prepare(&self) -> anyhow::Result<()> {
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
    pub async fn store(&self, subject: String, payload: Vec<u8>, after: Option<u64>) -> anyhow::Result<u64> {
        self.check_connected()?;
        let message = PublishMessage::build().payload(payload.into());
        let message = after.into_iter().fold(message, PublishMessage::expected_last_subject_sequence);
        Ok(self.jetstream.send_publish(subject, message).await?.await?.sequence)
    }

    /// As JSON, so that people can read the bucket.
    pub async fn put(&self, key: &str, value: &impl Serialize, revision: Option<u64>) -> anyhow::Result<()> {
        self.store(key_subject(key), serde_json::to_vec(value)?, revision).await.map(drop)
    }

    pub async fn get(&self, key: &str) -> anyhow::Result<Option<Entry>> {
        self.check_connected()?;
        Ok(unless_absent(self.bucket.get_last_raw_message_by_subject(&key_subject(key)).await)?.map(Entry::from))
    }

    /// Every key's newest entry. A key that is written meanwhile is met again further on.
    pub async fn entries(&self) -> anyhow::Result<Vec<Entry>> {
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

    /// Never waits, and may lose the message.
    pub fn send(&self, subject: String, message: &impl Serialize) {
        if self.check_connected().is_ok() {
            _ = self.unsent.try_send((subject, encode(message)));
        }
    }

    /// Tells the host of each message on a subject. The client subscribes again after an outage.
    pub async fn listen<T: DeserializeOwned>(self, subject: String, heard: impl Fn(T) -> Option<Heard>) {
        let mut messages = self.client.subscribe(subject).await.expect("a valid subject, and an open client");
        while let Some(message) = messages.next().await {
            match unpack(&message.payload).map(&heard) {
                Ok(Some(heard)) => self.tell(heard).await,
                Ok(None) => {}
                Err(error) => tracing::warn!("a message on {} cannot be read: {error}", message.subject),
            }
        }
    }

    pub async fn tell(&self, heard: Heard) {
        _ = self.host.send(heard).await;
    }

    pub async fn finish(self) {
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

async fn send_all(client: Client, mut queue: Receiver<(String, Vec<u8>)>) {
    while let Some((subject, payload)) = queue.recv().await {
        if let Err(error) = client.publish(subject, payload.into()).await {
            tracing::error!("a message to another machine cannot be sent: {error}");
        }
    }
}
