//! What the tasks of one machine share.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{AbortHandle, Abortable};
use futures_util::{FutureExt, StreamExt};
use pulsegate_host::cluster::{Board, Heard, LobbyKey, NodeId};
use pulsegate_wire::protocol::encode;
use pulsegate_wire::unpack::unpack;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc::Sender;
use tokio::sync::oneshot;

use super::Bus;
use super::data::Stock;
use super::parts::{Joiner, split};

pub const LOBBY_KEY: &str = "lobby";
/// How often the bucket is read, and a failed call is made again.
pub const ROUND: Duration = Duration::from_millis(500);

pub fn lobby_subject(lobby: LobbyKey) -> String {
    format!("pulsegate.lobby.{}", lobby.name())
}

pub fn node_subject(node: NodeId) -> String {
    format!("pulsegate.node.{node:016x}")
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Machine {
    pub bus: Arc<dyn Bus>,
    pub board: Arc<Board>,
    pub stock: Arc<Stock>,
    pub host: Sender<Heard>,
    /// 0 for the lobby.
    pub id: NodeId,
}

/// Dropping it leaves the task running.
pub struct Task(AbortHandle);

impl Task {
    pub fn abort(&self) {
        self.0.abort();
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_aborted()
    }
}

impl Machine {
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) -> Task {
        let (handle, registration) = AbortHandle::new_pair();
        let finished = handle.clone();
        self.bus.spawn(Abortable::new(task, registration).map(move |_| finished.abort()).boxed());
        Task(handle)
    }

    /// Fails if the work panics.
    pub async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
        let (done, outcome) = oneshot::channel();
        self.bus.spawn_blocking(Box::new(move || _ = done.send(work())));
        Ok(outcome.await?)
    }

    pub async fn put(&self, key: &str, value: &impl Serialize, revision: Option<u64>) -> anyhow::Result<()> {
        self.bus.put(key, serde_json::to_vec(value)?, revision).await
    }

    /// Never waits, and may lose the message.
    pub fn send(&self, subject: String, message: &impl Serialize) {
        for part in split(self.id, encode(message), self.bus.message_bytes_max()) {
            self.bus.send(subject.clone(), part);
        }
    }

    /// Tells the host of each message on a subject.
    pub async fn listen<T: DeserializeOwned>(self, subject: String, heard: impl Fn(T) -> Option<Heard>) {
        let (mut messages, mut joiner) = (self.bus.subscribe(subject.clone()), Joiner::default());
        while let Some(message) = messages.next().await {
            let Some(message) = joiner.take(message) else { continue };
            match unpack(&message).map(&heard) {
                Ok(Some(heard)) => self.tell(heard).await,
                Ok(None) => {}
                Err(error) => tracing::warn!("a message on {subject} cannot be read: {error}"),
            }
        }
    }

    pub async fn tell(&self, heard: Heard) {
        _ = self.host.send(heard).await;
    }
}
